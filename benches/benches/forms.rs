//! The ten-field form: reading, requesting, loading and checking.

use std::time::Duration;

use elicit_benches::loaded::Case;
use elicit_benches::peers::{race_checking, race_loading, race_reading};
use elicit_benches::profile::{ANSWER, Profile};
use elicit_benches::race::Races;
use elicit_benches::requests::race_request;

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(3));
    race_reading::<Profile>(races, "", ANSWER);
    race_request::<Profile>(races, "");

    let Case { schema, answer } = Case::profile();
    race_loading(races, "", &schema);
    race_checking(races, "", &schema, &answer);
}
