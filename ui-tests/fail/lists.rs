use elicit_runtime::Elicit;

#[derive(Elicit)]
enum Size {
    Small,
    Large,
}

type Maybe = Option<String>;

#[derive(Elicit)]
struct Order {
    tags: Vec<String>,
    amounts: Vec<u32>,
    rows: Vec<Vec<Size>>,
    gaps: Vec<Option<Size>>,
    note: Option<Maybe>,
    #[elicit(min_items = 3)]
    sizes: Vec<Size>,
    #[elicit(options)]
    size: Size,
    #[elicit(options, max_length = 8)]
    branch: String,
}

fn main() {}
