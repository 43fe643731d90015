//! Our requests as rmcp's.

use std::collections::BTreeMap;

use rmcp::model::{
    ElicitRequest, ElicitRequestParams, ElicitationSchema, EnumSchema, MultiSelectEnumSchema,
    PrimitiveSchemaDefinition, SingleSelectEnumSchema,
};
use serde_json::{Value, from_value};

use crate::form::json::Node;
use crate::form::load::{Keywords, strings};
use crate::form::{Flaw, FormError, Memo};
use crate::protocol::{Request, RequestError, Revision};

/// A request as rmcp's own type, for a handler that uses the [`protocol`](crate::protocol) module directly.
pub fn to_request<T>(request: &Request<T>, revision: Revision) -> Result<ElicitRequest, RequestError> {
    let message = request.message().to_owned();
    let params = match request.as_form() {
        Some(form) => {
            let requested_schema =
                form.memo(revision, Memo::Rmcp, typed)?.ok_or(FormError::from(Flaw::Syntax))?;
            ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema }
        }
        None => {
            request.to_json(revision)?;
            // rmcp's client wants an id on every revision.
            let (url, elicitation_id) = (
                request.as_url().unwrap_or_default().to_owned(),
                request.id().unwrap_or_default().to_owned(),
            );
            ElicitRequestParams::UrlElicitationParams { meta: None, message, url, elicitation_id }
        }
    };
    Ok(ElicitRequest::new(params))
}

fn typed(schema: Node<'_>) -> Option<ElicitationSchema> {
    let mut keywords = Keywords::of(schema).ok()?;
    let Node::Object(properties) = keywords.take("properties")? else { return None };
    let mut schema = ElicitationSchema::new(BTreeMap::new());
    schema.required = keywords.take("required").and_then(strings);
    schema.property_order = Some(properties.iter().map(|(name, _)| name.to_string()).collect());
    for (name, field) in properties {
        schema.properties.insert(name.into_owned(), definition(field.into_value())?);
    }
    Some(schema)
}

/// Names the variant, since rmcp would copy the field and try each in turn.
fn definition(mut field: Value) -> Option<PrimitiveSchemaDefinition> {
    use PrimitiveSchemaDefinition::{Boolean, Enum, Integer, Number, String};
    let single = |select| Enum(EnumSchema::Single(select));
    let multi = |select| Enum(EnumSchema::Multi(select));
    let has = |keyword| field.get(keyword).is_some();
    let definition = match field["type"].as_str()? {
        "boolean" => from_value(field).map(Boolean),
        "number" => from_value(field).map(Number),
        "integer" => {
            // rmcp holds these keywords as `i64`. Larger ones are not sent, and answers are still held to them.
            field.as_object_mut()?.retain(|_, value| !value.is_number() || value.is_i64());
            from_value(field).map(Integer)
        }
        "array" if field["items"]["anyOf"].is_array() => {
            from_value(field).map(MultiSelectEnumSchema::Titled).map(multi)
        }
        "array" => from_value(field).map(MultiSelectEnumSchema::Untitled).map(multi),
        _ if has("enumNames") => from_value(field).map(EnumSchema::Legacy).map(Enum),
        _ if has("oneOf") => from_value(field).map(SingleSelectEnumSchema::Titled).map(single),
        _ if has("enum") => from_value(field).map(SingleSelectEnumSchema::Untitled).map(single),
        _ => from_value(field).map(String),
    };
    definition.ok()
}
