use elicit_runtime::Elicit;
use elicit_runtime::form::Revision;

#[derive(Elicit)]
pub struct Profile {
    #[elicit(min_length = 1, max_length = 80)]
    name: String,
    #[elicit(format = "email")]
    email: String,
    #[elicit(format = "uri")]
    website: String,
    #[elicit(format = "date")]
    start_date: String,
    #[elicit(min = 1, max = 500)]
    seats: u16,
    #[elicit(min = 0.0, max = 100.0)]
    discount: f64,
    newsletter: bool,
    plan: Plan,
    #[elicit(min_items = 1, max_items = 3)]
    topics: Vec<Topic>,
    #[elicit(max_length = NUMBER)]
    note: Option<String>,
}

#[derive(Elicit)]
enum Plan {
    Free,
    Team,
    Business,
}

#[derive(Elicit)]
enum Topic {
    Billing,
    Releases,
    Security,
    Events,
}

pub fn ask(answer: &str) -> Option<(serde_json::Value, Profile)> {
    let form = Profile::form();
    Some((form.schema(Revision::V2026_07_28).ok()?.to_value(), form.read_content(answer).ok()?))
}
