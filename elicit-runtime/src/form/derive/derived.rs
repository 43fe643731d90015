//! What a derived struct implements, and how that becomes a [`Form`].

use std::borrow::Cow;
use std::mem;

use once_cell::sync::OnceCell;

use crate::form::answer::{Invalid, Slots};
use crate::form::descriptor::Descriptor;
use crate::form::field::Field;
use crate::form::form::{Form, Shared};
use crate::form::page_form::PageForm;

/// A struct that can be asked for through the client. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a form that can go through the client",
    note = "add `#[derive(Elicit)]` to a struct with named fields",
    note = "a struct marked `#[elicit(page)]` may hold secrets, so only `ask.page` takes it"
)]
pub trait Elicit: Sized {
    /// The form for this struct.
    fn form() -> Form<Self>;
}

/// A struct that is asked for on the server's own page, and so may hold secrets.
/// Derive it with `#[derive(Elicit)]` and `#[elicit(page)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a page form",
    note = "add `#[derive(Elicit)]` and `#[elicit(page)]` to a struct with named fields"
)]
pub trait ElicitPage: Sized {
    /// The page form for this struct.
    fn page() -> PageForm<Self>;
}

/// What the derive emits for a struct.
pub trait Derived: Sized {
    /// Generic only so that the compiler puts off evaluating it, and adds no notes to a field's own error.
    fn fields<Late>() -> &'static [Field];

    /// Moves the checked values into the struct.
    fn build(slots: &mut Slots<'_, '_>) -> Result<Self, Invalid>;
}

/// Where a derived form keeps its descriptor.
#[derive(Default)]
pub struct Cache(OnceCell<Descriptor>);

impl Cache {
    /// For a `static`.
    pub const fn new() -> Self {
        Self(OnceCell::new())
    }

    fn get(&'static self, fields: &'static [Field]) -> Shared {
        Shared::Derived(self.0.get_or_init(|| Descriptor::derived(fields)))
    }

    /// The body of `Elicit::form`.
    pub fn form<T: Derived>(&'static self) -> Form<T> {
        Form {
            descriptor: self.get(T::fields::<()>()),
            build: T::build,
            verify: Some(verify::<T>),
            added: None,
        }
    }

    /// The body of `ElicitPage::page`.
    pub fn page<T: Derived>(&'static self) -> PageForm<T> {
        PageForm { form: self.form(), details: None }
    }
}

fn verify<T: Derived>(slots: &mut Slots<'_, '_>) -> Result<(), Invalid> {
    if let Err(invalid) = T::build(slots) { Err(invalid) } else { Ok(()) }
}

/// What an enum's variant that is marked `own_text` can hold.
#[diagnostic::on_unimplemented(message = "own text is a `String`, not a `{Self}`", label = "write `String`")]
pub trait OwnText: From<String> {}

impl OwnText for String {}

/// Takes the text of a slot.
pub fn own_text<T: OwnText>(text: &mut Cow<'_, str>) -> T {
    mem::take(text).into_owned().into()
}
