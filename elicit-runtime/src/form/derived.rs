//! What a derived struct implements, and how that becomes a [`Form`].

use once_cell::sync::OnceCell;

use super::descriptor::Descriptor;
use super::field::Field;
use super::handle::{Form, PageForm};
use super::invalid::Invalid;
use super::sheet::Sheet;

/// What the derive emits for a struct.
pub trait Derived: Sized {
    /// Generic only so that the compiler puts off evaluating it, and adds no notes to a field's own error.
    fn fields<Late>() -> &'static [Field];

    /// Moves the checked values into the struct.
    fn build(sheet: &mut Sheet<'_, '_>) -> Result<Self, Invalid>;
}

/// Where a derived form keeps its descriptor.
#[derive(Default)]
pub struct Cache(OnceCell<Descriptor>);

impl Cache {
    /// For a `static`.
    pub const fn new() -> Self {
        Self(OnceCell::new())
    }

    #[inline]
    fn get(&self, fields: &'static [Field]) -> &Descriptor {
        self.0.get_or_init(|| Descriptor::derived(fields))
    }

    /// The body of `Elicit::form`.
    pub fn form<T: Derived>(&'static self) -> Form<T> {
        Form {
            verify: Some(|sheet| T::build(sheet).map(drop)),
            ..Form::derived(self.get(T::fields::<()>()), T::build)
        }
    }

    /// The body of `ElicitPage::page`.
    pub fn page<T: Derived>(&'static self) -> PageForm<T> {
        PageForm { form: self.form() }
    }
}
