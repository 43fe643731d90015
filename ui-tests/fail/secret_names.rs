use elicit_runtime::Elicit;

#[derive(Elicit)]
struct AccessToken(String);

#[derive(Elicit)]
struct Connect {
    api_key: String,
    cvv: u16,
    #[elicit(rename = "clientSecret")]
    first: String,
    #[elicit(title = "Your password")]
    second: Option<String>,
    third: AccessToken,
}

fn main() {}
