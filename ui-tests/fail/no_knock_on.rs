use elicit_runtime::Elicit;

#[derive(Elicit)]
enum Payment {
    Cash,
    Card(String),
}

#[derive(Elicit)]
struct Wrapper<T>(T);

#[derive(Elicit)]
struct Order {
    #[elicit(default = Payment::Cash)]
    payment: Payment,
    #[elicit(min = 1, default = 2)]
    count: Option<Wrapper<u8>>,
    #[elicit(max = 300)]
    floor: u8,
}

fn order(answer: &str) -> Option<u8> {
    Some(Order::form().read_content(answer).ok()?.floor)
}

fn main() {}
