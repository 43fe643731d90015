use elicit_runtime::Elicit;

#[derive(Elicit)]
#[elicit(page)]
struct Login {
    password: String,
}

fn through_the_client<T: Elicit>() {}

fn ask() {
    through_the_client::<Login>();
}

fn main() {}
