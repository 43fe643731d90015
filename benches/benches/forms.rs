//! The ten-field form: reading, requesting, loading and checking.

use std::time::Duration;

use elicit_benches::loaded::Case;
use elicit_benches::peers::{race_checking, race_loading, race_reading};
use elicit_benches::profile::{ANSWER, Profile};
use elicit_benches::race::{Races, Side};
use elicit_benches::tools::{PROFILE_MESSAGE, rmcp_request, without_annotations};
use elicit_runtime::Elicit;
use elicit_runtime::protocol::{Request, Revision};
use elicit_runtime::rmcp::to_request;
use rmcp::model::ElicitationSchema;

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(3));
    race_reading::<Profile>(races, "", ANSWER);

    let ours = || {
        let request = Request::form(PROFILE_MESSAGE, Profile::form()).unwrap();
        to_request(&request, Revision::V2026_07_28).unwrap()
    };
    let peer = || rmcp_request(PROFILE_MESSAGE, ElicitationSchema::from_type::<Profile>().unwrap());
    assert_eq!(without_annotations(&ours()), without_annotations(&peer()));
    races.run("request", [Side::new("ours", ours), Side::new("rmcp's from_type", peer)]);

    let Case { schema, answer } = Case::profile();
    race_loading(races, "", &schema);
    race_checking(races, "", &schema, &answer);
}
