//! Names that only look secret.
#![expect(dead_code, reason = "compiling is the test")]

use elicit_runtime::Elicit;

#[derive(Elicit)]
struct Token(String);

#[derive(Elicit)]
#[elicit(not_secret)]
struct GameToken(String);

#[derive(Elicit)]
enum Credential {
    Password,
    Passkey,
}

#[derive(Elicit)]
struct Harmless {
    username: String,
    email: String,
    secret_name: String,
    token_url: String,
    password_hint: String,
    public_key: String,
    sort_key: String,
    idempotency_key: String,
    keyboard: String,
    tokenizer: String,
    secretary: String,
    shipping_address: String,
    country_code: String,
    max_tokens: u32,
    token_count: u32,
    password_length: u32,
    rotate_password: bool,
    pin_message: bool,
    credential: Credential,
    #[elicit(options)]
    api_key: String,
    #[elicit(not_secret, title = "Secret Santa")]
    secret_santa: String,
    #[elicit(not_secret)]
    word: Token,
    piece: GameToken,
}

#[test]
fn every_field_is_asked_for() {
    assert_eq!(Harmless::form().fields().len(), 23);
}
