use elicit_runtime::Elicit;

struct Address {
    street: String,
}

#[derive(Elicit)]
struct Contact {
    name: String,
}

#[derive(Elicit)]
struct Order {
    address: Address,
    contact: Option<Contact>,
    labels: std::collections::HashMap<String, String>,
    position: (f64, f64),
    huge: u128,
}

fn main() {}
