//! A form as the text that a record holds, so that any process of a fleet can show it and check its answers.
//!
//! The serde types here are a stored format. Version 1 has no `version`, and holds a schema beside what a schema
//! does not say. Version 2 holds whole fields. Version 3 also has details, which an older reader would leave unshown.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use crate::form::answer::Build;
use crate::form::descriptor::Descriptor;
use crate::form::field::{Blank, Literal};
use crate::form::form::Checked;
use crate::form::rules::{Number, Rules};
use crate::form::schema::parse_schema;
use crate::form::{Choice, Field, Flaw, Form, FormError, Format, Kind, PageForm, Revision};
use crate::staging::Fields;

/// The code of the forms that this process has asked. Code cannot travel with a record, so a process that
/// lacks it leaves those checks to the waiting handler.
struct KnownCode {
    /// The checks and parsers of derived structs, under [`Stored::code`].
    structs: BTreeMap<String, Build<()>>,
    /// The rules of [`Form::check`], under [`Stored::closure`], for as long as their form lives.
    closures: BTreeMap<u64, Weak<Checked>>,
}

fn code() -> MutexGuard<'static, KnownCode> {
    static CODE: Mutex<KnownCode> =
        Mutex::new(KnownCode { structs: BTreeMap::new(), closures: BTreeMap::new() });
    CODE.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: Option<u32>,
    /// The Rust type with its fields' names and kinds, which is all that its code relies on.
    code: String,
    /// A random name for the rules that were added for this asking.
    closure: Option<u64>,
    /// Only in version 1.
    #[serde(skip_serializing)]
    schema: Option<Box<RawValue>>,
    fields: Vec<StoredField>,
    #[serde(default)]
    closed: bool,
    answer_limit: Option<usize>,
    /// What was wrong with the last answer.
    corrections: Option<String>,
    /// The JSON text of what is shown above the inputs.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    details: Option<Box<RawValue>>,
}

/// A form as its record holds it.
pub(crate) struct StagedForm {
    pub form: Form<()>,
    /// What was wrong with the last answer.
    pub corrections: Option<String>,
    pub details: Option<Box<RawValue>>,
}

#[derive(Serialize, Deserialize)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
struct StoredField {
    /// Version 1 has this in its schema.
    content: Option<Content>,
    #[serde(with = "StoredBlank")]
    blank: Blank,
    #[serde(with = "StoredRules")]
    rules: Rules,
    parsed: bool,
    secret: bool,
    #[serde(default)]
    multiline: bool,
    #[serde(default)]
    keep_spaces: bool,
    #[serde(default)]
    own_text: bool,
}

/// The words and values of a field.
#[derive(Serialize, Deserialize)]
struct Content {
    name: String,
    ident: Option<String>,
    title: String,
    description: Option<String>,
    /// The value and the title of each.
    options: Vec<(String, String)>,
    default: Option<Value>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Blank")]
enum StoredBlank {
    Refused,
    Absent,
    Default,
    Empty,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rules")]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
struct StoredRules {
    #[serde(with = "StoredKind")]
    kind: Kind,
    #[serde(with = "optional_format")]
    format: Option<Format>,
    fewest: u32,
    most: u32,
    #[serde(with = "StoredNumber")]
    min: Number,
    #[serde(with = "StoredNumber")]
    max: Number,
    min_stated: bool,
    max_stated: bool,
    #[serde(default)]
    min_exclusive: bool,
    #[serde(default)]
    max_exclusive: bool,
    constant: Option<bool>,
    nonzero: bool,
    single: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Kind")]
enum StoredKind {
    Text,
    Integer,
    Number,
    Boolean,
    Select,
    MultiSelect,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Number")]
enum StoredNumber {
    Integer(i128),
    Float(f64),
}

/// serde's `remote` does not reach through an `Option`.
mod optional_format {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::form::Format;

    #[derive(Serialize, Deserialize)]
    #[serde(remote = "Format")]
    enum StoredFormat {
        Email,
        Uri,
        Date,
        DateTime,
    }

    #[derive(Serialize, Deserialize)]
    struct Present(#[serde(with = "StoredFormat")] Format);

    #[expect(clippy::ref_option, clippy::trivially_copy_pass_by_ref, reason = "serde's signature")]
    pub(super) fn serialize<S: Serializer>(
        format: &Option<Format>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        format.map(Present).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Format>, D::Error> {
        Ok(Option::deserialize(deserializer)?.map(|Present(format)| format))
    }
}

impl StoredField {
    fn of(field: &Field) -> Self {
        let option = |option: &Choice| (option.value().to_owned(), option.title().into_owned());
        let content = Content {
            name: field.name().to_owned(),
            ident: field.ident.as_deref().map(str::to_owned),
            title: field.title().into_owned(),
            description: field.description().map(str::to_owned),
            options: field.options().iter().map(option).collect(),
            default: field.suggestion(),
        };
        let &Field { blank, rules, parsed, multiline, keep_spaces, .. } = field;
        let (secret, own_text) = (field.is_secret(), field.own_text.is_some());
        Self { content: Some(content), blank, rules, parsed, secret, multiline, keep_spaces, own_text }
    }

    /// `in_schema` is this field as version 1's schema has it.
    fn into_field(self, in_schema: Option<&Field>) -> Option<Field> {
        let Self { content, blank, rules, parsed, secret, multiline, keep_spaces, own_text } = self;
        let field = match content {
            None => in_schema?.clone(),
            Some(Content { name, ident, title, description, options, default }) => Field {
                ident: ident.map(Into::into),
                description: description.map(Into::into),
                default: default.and_then(|value| Literal::from_json(parse_schema((&value).into()).ok()?)),
                ..Field::select(name, options).titled(title)
            },
        };
        // The box for own text is the next field, which has its title.
        let own_text = own_text.then(Default::default);
        Some(Field { blank, rules, parsed, secret: Some(secret), multiline, keep_spaces, own_text, ..field })
    }
}

/// What a record needs of a form's Rust type. What holds this in place of the type is compiled once for all forms.
pub(crate) struct FormCode {
    type_name: &'static str,
    verify: Option<Build<()>>,
    added: Option<Arc<Checked>>,
}

impl<T> Form<T> {
    /// The same fields with none of the code, for what only sends or shows them.
    pub(crate) fn erased(self) -> Form<()> {
        Form::with(self.descriptor, |slots| slots.verdict())
    }

    /// The fields and the code, neither of which has `T` in its type.
    pub(crate) fn taken_apart(&self) -> (Form<()>, FormCode) {
        let added = self.added.as_ref().map(|(checked, _)| Arc::clone(checked));
        (
            self.clone().erased(),
            FormCode { type_name: std::any::type_name::<T>(), verify: self.verify, added },
        )
    }
}

impl FormCode {
    /// A form with this code as a record holds it, with what to correct. Two calls may differ in a random name.
    pub(crate) fn to_text(
        &self,
        form: &Form<()>,
        corrections: Option<String>,
        details: Option<&Fields>,
    ) -> Result<String, FormError> {
        form.check_schema(Revision::V2026_07_28)?;
        let shape: Vec<_> = form.fields().iter().map(|field| (field.name(), field.kind())).collect();
        let stored = Stored {
            version: Some(if details.is_some() { 3 } else { 2 }),
            code: format!("{} {shape:?}", self.type_name),
            closure: self.added.as_ref().and_then(|_| getrandom::u64().ok()),
            schema: None,
            fields: form.fields().iter().map(StoredField::of).collect(),
            closed: form.descriptor.closed,
            answer_limit: Some(form.descriptor.answer_limit),
            corrections,
            details: details
                .map(|it| serde_json::from_str(it.as_json()))
                .transpose()
                .map_err(|_| Flaw::Syntax)?,
        };
        let mut code = code();
        code.structs.extend(self.verify.map(|verify| (stored.code.clone(), verify)));
        if let (Some(name), Some(checked)) = (stored.closure, &self.added) {
            code.closures.retain(|_, closure| closure.strong_count() > 0);
            code.closures.insert(name, Arc::downgrade(checked));
        }
        drop(code);
        Ok(serde_json::to_string(&stored).map_err(|_| Flaw::Syntax)?)
    }
}

impl<T> PageForm<T> {
    /// Shows `details`, a struct or a map, above the inputs, as an approval shows its fields. The page's button then
    /// says "Approve". If JSON cannot hold the details as they are, the question halts before anybody is asked.
    ///
    /// ```
    /// use elicit_runtime::{Ask, Diff, Elicit, ElicitPage, Halt};
    /// use serde_json::json;
    ///
    /// #[derive(Elicit)]
    /// #[elicit(page)]
    /// struct Review {
    ///     summary: String,
    /// }
    ///
    /// async fn commit(ask: Ask, summary: &str, change: Diff) -> Result<Review, Halt> {
    ///     let form = Review::page().prefill(&json!({ "summary": summary })).showing(json!({ "change": change }));
    ///     ask.page_with("review", "Commit this change", &form).await
    /// }
    /// ```
    pub fn showing(self, details: impl Serialize) -> Self {
        let details = Fields::new(&details).map(Fields::into_json).map_err(|error| error.to_string());
        Self { details: Some(details), ..self }
    }

    /// The form as its page shows it, which is without a suggestion for any secret.
    pub(crate) fn shown(&self) -> Form<T> {
        let mut form = self.form.clone();
        for at in 0..form.fields().len() {
            if form.fields()[at].is_secret() && form.fields()[at].default.is_some() {
                form.descriptor.to_mut().show(at, None);
            }
        }
        form
    }
}

impl StagedForm {
    /// What [`FormCode::to_text`] wrote. A later version is refused.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        let stored: Stored = serde_json::from_str(text).ok()?;
        let in_schema = match stored.version.unwrap_or(1) {
            1 => {
                let schema = parse_schema(stored.schema.as_ref()?.get().into()).ok()?;
                Form::load(schema, &|_| true).ok()?.fields().to_vec()
            }
            2 | 3 => Vec::new(),
            _ => return None,
        };
        let fields = stored
            .fields
            .into_iter()
            .enumerate()
            .map(|(at, field)| field.into_field(in_schema.get(at)).map(Field::indexed));
        let mut descriptor = Descriptor::new(fields.collect::<Option<Vec<_>>>()?);
        descriptor.closed = stored.closed;
        descriptor.answer_limit = stored.answer_limit.unwrap_or(descriptor.answer_limit);

        let mut form = Form::untyped(descriptor).erased();
        let code = code();
        form.build = code.structs.get(&stored.code).copied().unwrap_or(form.build);
        if let Some(checked) = stored.closure.and_then(|name| code.closures.get(&name)?.upgrade()) {
            form.added = Some((checked, |checked, slots| checked(slots).map(drop)));
        }
        Some(Self { form, corrections: stored.corrections, details: stored.details })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::form::{Objection, Rule, Values};

    fn text_of<T>(form: &Form<T>) -> String {
        let (form, code) = form.taken_apart();
        code.to_text(&form, None, None).unwrap()
    }

    fn reopened<T>(form: &Form<T>) -> Form<()> {
        StagedForm::from_text(&text_of(form)).unwrap().form
    }

    #[test]
    fn a_later_version_is_refused() {
        let text = text_of(&Form::new([Field::text("note")]).unwrap());
        assert!(StagedForm::from_text(&text).is_some());
        assert!(StagedForm::from_text(&text.replace(r#""version":2"#, r#""version":4"#)).is_none());
    }

    #[test]
    fn a_form_comes_back_as_it_was() {
        let form = Form::new([
            Field::text("note").multiline().described("Anything else").optional(),
            Field::text("mail").formatted(Format::Email).suggest("a@example.com"),
            Field::integer("count").min(1).max(u64::MAX),
            Field::multi_select("sizes", [("s", "Small"), ("l", "Large")]).suggest(["l"]),
        ]);
        let form = form.unwrap().answer_limit(99);
        assert_eq!(text_of(&reopened(&form)).replace("()", std::any::type_name::<Values>()), text_of(&form));
        assert!(reopened(&form).fields()[0].is_multiline());
    }

    #[test]
    fn a_form_keeps_the_rules_that_no_schema_can_carry() {
        let fields = json!({
            "litres": { "type": "number", "exclusiveMinimum": 0 },
            "agreed": { "type": "boolean", "const": true },
        });
        let loaded = Form::from_json(
            &json!({ "type": "object", "properties": fields, "additionalProperties": false }),
        );
        let built = Form::new([
            Field::select("none", [""; 0]).optional(),
            Field::select("x", ["a"]).own_text("Other"),
        ]);
        let contents = [json!({}), json!({ "litres": 0, "agreed": false }), json!({ "x_other": "b" })];
        for form in [loaded.unwrap(), built.unwrap()] {
            for content in &contents {
                assert_eq!(reopened(&form).read_content(content), form.check_content(content), "{content}");
            }
        }
    }

    #[test]
    fn a_page_runs_an_added_rule_while_its_form_lives() {
        let form = Form::new([Field::text("name")]).unwrap();
        let form = form.check(|_| Err(Objection::to("name", "is taken")));
        let text = text_of(&form);
        let read = || StagedForm::from_text(&text).unwrap().form.read_content(&json!({ "name": "a" }));
        assert_eq!(read().unwrap_err().failures()[0].rule(), Rule::Check("is taken"));
        drop(form);
        assert_eq!(read(), Ok(()));
    }
}
