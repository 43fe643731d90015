use elicit_runtime::Elicit;

#[derive(Elicit)]
struct Person {
    name: String,
    #[elicit(rename = "name")]
    nickname: String,
    #[elicit(min = 1)]
    #[elicit(min = 2)]
    age: u8,
}

#[derive(Elicit)]
#[elicit(rename_all = "lowercase")]
enum Unit {
    Mb,
    MB,
}

fn main() {}
