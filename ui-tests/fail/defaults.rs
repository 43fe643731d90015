use elicit_runtime::Elicit;

#[derive(Elicit)]
enum Seating {
    Indoor,
    #[elicit(skip)]
    Kitchen,
}

#[derive(Elicit)]
#[elicit(default = 8)]
struct Guests(u8);

fn free(_: &u8) -> Result<(), &'static str> {
    Ok(())
}

#[derive(Elicit)]
struct Booking {
    #[elicit(min = 1, default = 0)]
    rooms: u8,
    #[elicit(default = 256)]
    floor: u8,
    #[elicit(default = "too long", max_length = 3)]
    code: String,
    #[elicit(format = "date", default = "2027-02-29")]
    day: String,
    #[elicit(default = "2")]
    beds: u8,
    #[elicit(default = Seating::Kitchen)]
    seating: Seating,
    #[elicit(default = [Seating::Indoor, Seating::Indoor])]
    places: Vec<Seating>,
    #[elicit(max = 4)]
    guests: Guests,
    #[elicit(default = 1, check = free)]
    table: u8,
    #[elicit(default = "none")]
    voucher: uuid::Uuid,
    #[elicit(options, default = "main")]
    branch: String,
    #[elicit(default = Some(3))]
    cots: Option<u8>,
}

fn main() {}
