//! Requests as rmcp's own type, and the race to build one.

use elicit_runtime::form::FormError;
use elicit_runtime::protocol::{Request, Revision};
use elicit_runtime::rmcp::to_request;
use elicit_runtime::{Elicit, Form};
use rmcp::model::{ElicitRequest, ElicitRequestParams, ElicitationSchema};
use rmcp::schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::race::{Races, Side};
use crate::tools::PROFILE_MESSAGE;

pub fn rmcp_request(message: &str, requested_schema: ElicitationSchema) -> ElicitRequest {
    let message = message.to_owned();
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema })
}

/// The names of a request's fields in order, and the request without its `_meta` and the two keywords that
/// schemars puts at the root of a schema.
pub fn comparable(request: &impl Serialize) -> (Vec<String>, Value) {
    let mut request = json!(request);
    request["params"].as_object_mut().unwrap().remove("_meta");
    let schema = request["params"]["requestedSchema"].as_object_mut().unwrap();
    schema.retain(|keyword, _| keyword != "$schema" && keyword != "title");
    (schema["properties"].as_object().unwrap().keys().cloned().collect(), request)
}

/// Races `request` for a form as it was derived. `shape` ends the name.
pub fn race_request<T: Elicit + JsonSchema>(races: &mut Races, shape: &str) {
    let peer = || ElicitationSchema::from_type::<T>().unwrap();
    race(races, shape, T::form, &[("rmcp's from_type", &peer)]);
}

/// Races `request` for a form that each call changes: ours by `change`, and the peers' schema by `patch`.
pub fn race_changed_request<T: Elicit + JsonSchema>(
    races: &mut Races,
    shape: &str,
    change: impl Fn(Form<T>) -> Result<Form<T>, FormError>,
    patch: impl Fn(&mut ElicitationSchema),
) {
    let derive = || ElicitationSchema::from_type::<T>().unwrap();
    let patched = |mut schema| {
        patch(&mut schema);
        schema
    };
    let kept = derive();
    let peers: [Peer<'_>; 2] =
        [("rmcp's from_type", &|| patched(derive())), ("a kept schema", &|| patched(kept.clone()))];
    race(races, shape, || change(T::form()).unwrap(), &peers);
}

type Peer<'a> = (&'static str, &'a dyn Fn() -> ElicitationSchema);

fn race<T>(races: &mut Races, shape: &str, form: impl Fn() -> Form<T>, peers: &[Peer<'_>]) {
    let ours =
        || to_request(&Request::form(PROFILE_MESSAGE, form()).unwrap(), Revision::V2026_07_28).unwrap();
    let mut sides = vec![Side::new("ours", ours)];
    for &(name, schema) in peers {
        let peer = move || rmcp_request(PROFILE_MESSAGE, schema());
        assert_eq!(comparable(&ours()), comparable(&peer()), "{name} disagrees");
        sides.push(Side::new(name, peer));
    }
    races.run(&format!("request{shape}"), sides);
}
