use garde::Validate;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema, Validate)]
#[garde(allow_unvalidated)]
pub struct Profile {
    #[garde(length(chars, min = 1, max = 80))]
    name: String,
    #[garde(email)]
    email: String,
    #[garde(url)]
    website: String,
    #[schemars(extend("format" = "date"))]
    start_date: String,
    #[garde(range(min = 1, max = 500))]
    seats: u16,
    #[garde(range(min = 0.0, max = 100.0))]
    discount: f64,
    newsletter: bool,
    plan: Plan,
    #[garde(length(min = 1, max = 3))]
    topics: Vec<Topic>,
    #[garde(length(chars, max = NUMBER))]
    note: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
enum Plan {
    Free,
    Team,
    Business,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(inline)]
enum Topic {
    Billing,
    Releases,
    Security,
    Events,
}

pub fn ask(answer: &str) -> Option<(serde_json::Value, Profile)> {
    let profile: Profile = serde_json::from_str(answer).ok()?;
    profile.validate().ok()?;
    Some((schemars::schema_for!(Profile).to_value(), profile))
}
