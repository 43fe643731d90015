use elicit_runtime::Elicit;

#[derive(Elicit)]
#[elicit(title = "Booking", rename_all = "Title Case")]
struct Booking {
    #[elicit(maxLength = 80)]
    name: String,
    #[elicit(pattern = "^[0-9]+$")]
    phone: String,
    #[elicit(length(min = 1))]
    street: String,
    #[elicit(colour = "red")]
    city: String,
    #[elicit(page)]
    country: String,
    #[elicit(min = "1", title = 4, default)]
    guests: u8,
    #[elicit(check = "is_free", not_secret = true)]
    table: u8,
    #[elicit(skip, max = 3)]
    floor: u8,
    #[elicit(min = 1 max = 2)]
    rooms: u8,
    #[elicit = "Note"]
    note: String,
}

#[derive(Elicit)]
enum Seating {
    #[elicit(default)]
    Indoor,
    #[elicit(rename = "")]
    Terrace,
}

fn main() {}
