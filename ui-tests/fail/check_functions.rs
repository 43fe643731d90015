use elicit_runtime::Elicit;

fn leaks(name: &str) -> Result<(), String> {
    Err(format!("{name} is taken"))
}

struct Connection;

#[derive(Elicit)]
struct Account {
    #[elicit(check = leaks)]
    name: String,
    #[elicit(skip)]
    connection: Connection,
}

fn main() {}
