use elicit_runtime::Elicit;

#[derive(Elicit)]
#[elicit(min = 1, max = 12)]
struct Guests(u8);

#[derive(Elicit)]
#[elicit(format = "email")]
struct Email(String);

type Percent = u8;

#[derive(Elicit)]
struct Booking {
    #[elicit(min = 1)]
    name: String,
    #[elicit(max_length = 2)]
    age: u8,
    #[elicit(max_items = 2)]
    note: String,
    #[elicit(format = "date")]
    year: u16,
    #[elicit(format = "phone")]
    phone: String,
    #[elicit(min = 10, max = 2)]
    rooms: u8,
    #[elicit(min_length = 5, max_length = 4)]
    code: String,
    #[elicit(min_length = -1)]
    street: String,
    #[elicit(max = 300)]
    discount: Percent,
    #[elicit(min = 0)]
    nights: std::num::NonZeroU8,
    #[elicit(min = 0.5)]
    beds: u8,
    #[elicit(max = f64::INFINITY)]
    budget: f64,
    #[elicit(max = 20)]
    guests: Guests,
    #[elicit(format = "uri")]
    contact: Email,
    #[elicit(format = "date", max_length = 8)]
    day: String,
}

fn main() {}
