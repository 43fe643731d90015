use elicit_runtime::Elicit;

#[derive(Elicit)]
enum Plain {
    One,
}

#[derive(Elicit)]
struct Misplaced {
    #[elicit(own_text = "Other")]
    text: String,
    #[elicit(own_text = "Other")]
    plain: Plain,
    #[elicit(options, own_text = "A new one")]
    api_key: String,
    #[elicit(multiline)]
    count: u8,
    #[elicit(keep_spaces, format = "email")]
    email: String,
}

#[derive(Elicit)]
enum NoText {
    One,
    #[elicit(own_text = "Other")]
    Other,
    #[elicit(own_text = "More", title = "More")]
    More(String),
}

#[derive(Elicit)]
enum NotText {
    One,
    #[elicit(own_text = "Other")]
    Other(u8),
}

#[derive(Elicit)]
enum Secret {
    Saved,
    #[elicit(own_text = "A new password")]
    New(String),
}

#[derive(Elicit)]
struct Login {
    choice: Secret,
}

#[derive(Elicit)]
struct Limited {
    #[elicit(options, own_text = "Other", max_length = 5)]
    short: String,
    #[elicit(options, own_text = "Other", multiline)]
    long: Vec<String>,
}

#[derive(Elicit)]
enum Unmarked {
    One,
    Other(String),
    #[elicit(own_text = "More", max_length = 5)]
    More(String),
}

fn main() {}
