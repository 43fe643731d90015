use elicit_runtime::Elicit;

struct Address;

#[derive(Elicit)]
struct Signup {
    #[elicit(minimum = 18)]
    age: u8,
    address: Address,
    #[elicit(min = 5, max = 1)]
    seats: u8,
    password: String,
}

fn main() {}
