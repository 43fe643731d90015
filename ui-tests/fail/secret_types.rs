use elicit_runtime::Elicit;
use secrecy::SecretString;

type Hidden = zeroize::Zeroizing<String>;

#[derive(Elicit)]
struct Wrapped(SecretString);

#[derive(Elicit)]
struct Connect {
    first: SecretString,
    second: Option<Hidden>,
    third: Wrapped,
    #[elicit(not_secret)]
    fourth: SecretString,
    #[elicit(options)]
    fifth: Vec<SecretString>,
}

#[derive(Elicit)]
#[elicit(page)]
struct Login {
    #[elicit(default = "hunter2")]
    password: SecretString,
}

fn main() {}
