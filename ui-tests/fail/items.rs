use elicit_runtime::Elicit;

#[derive(Elicit)]
struct Generic<T> {
    value: T,
}

#[derive(Elicit)]
struct Borrowed<'a> {
    name: &'a str,
}

#[derive(Elicit)]
struct Empty {}

#[derive(Elicit)]
struct Unit;

#[derive(Elicit)]
struct Pair(u8, u8);

#[derive(Elicit)]
enum Never {}

#[derive(Elicit)]
enum Payment {
    Cash,
    Card(String),
    Bank { account: String },
}

#[derive(Elicit)]
union Bits {
    number: u32,
}

fn main() {}
