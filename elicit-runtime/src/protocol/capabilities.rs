//! What a client can be asked.

use serde_json::Value;

/// The two ways to ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// A form that the client shows, and whose answer it sees.
    Form,
    /// A link that the client offers to open.
    Url,
}

impl Mode {
    pub(super) const fn name(self) -> &'static str {
        match self {
            Self::Form => "form",
            Self::Url => "url",
        }
    }
}

/// The modes that a client declared. Its `ClientCapabilities`, as a `&Value`, convert to this.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    /// The client shows forms.
    pub form: bool,
    /// The client opens links.
    pub url: bool,
}

impl Capabilities {
    /// For a client that declared `elicitation`, with these modes in it. Naming neither means forms only.
    pub const fn declared(form: bool, url: bool) -> Self {
        Self { form: form || !url, url }
    }

    /// Whether the client declared this mode.
    pub const fn has(self, mode: Mode) -> bool {
        match mode {
            Mode::Form => self.form,
            Mode::Url => self.url,
        }
    }
}

/// This runs in every call, and among so few members a search is quicker than hashing the name.
fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    object.as_object()?.iter().find_map(|(key, value)| (key == name).then_some(value))
}

impl From<&Value> for Capabilities {
    fn from(capabilities: &Value) -> Self {
        let Some(modes) = member(capabilities, "elicitation").filter(|modes| modes.is_object()) else {
            return Self::default();
        };
        match (member(modes, "form"), member(modes, "url")) {
            (None, None) => Self::declared(false, false),
            (form, url) => {
                Self { form: form.is_some_and(Value::is_object), url: url.is_some_and(Value::is_object) }
            }
        }
    }
}
