//! What a derived form renders.
#![expect(dead_code, reason = "these forms are only rendered")]

use std::num::NonZero;

use elicit_runtime::Elicit;
use elicit_runtime::form::{Flaw, Revision};
use serde_json::json;

use crate::schema;

#[derive(Elicit)]
enum Size {
    Small,
    Large,
}

#[derive(Elicit)]
#[elicit(rename_all = "kebab-case")]
enum Seating {
    AtTheBar,
    #[elicit(title = "On the terrace")]
    Terrace,
    #[elicit(skip)]
    Kitchen,
}

#[derive(Elicit)]
pub(crate) struct Booking {
    /// Name for
    /// the reservation
    ///
    /// As on your card.
    #[elicit(min_length = 1, max_length = 80)]
    name: String,
    #[elicit(min = 1, max = 12, default = 2)]
    guests: u8,
    #[elicit(default = Seating::Terrace)]
    seating: Seating,
    #[elicit(title = "High chair?", description = "For a child")]
    chair: bool,
    #[elicit(format = "email")]
    contact_email: Option<String>,
    #[elicit(skip)]
    table: u32,
}

#[test]
fn a_schema_has_the_fields_in_order_and_only_the_keywords_of_the_spec() {
    let expected = concat!(
        r#"{"type":"object","properties":{"#,
        r#""name":{"type":"string","title":"Name","description":"Name for the reservation\n\nAs on your card.","minLength":1,"maxLength":80},"#,
        r#""guests":{"type":"integer","title":"Guests","minimum":1,"maximum":12,"default":2},"#,
        r#""seating":{"type":"string","title":"Seating","oneOf":[{"const":"at-the-bar","title":"At the bar"},{"const":"terrace","title":"On the terrace"}],"default":"terrace"},"#,
        r#""chair":{"type":"boolean","title":"High chair?","description":"For a child","default":false},"#,
        r#""contact_email":{"type":"string","title":"Contact email","format":"email"}"#,
        r#"},"required":["name","chair"]}"#
    );
    for revision in [Revision::V2025_11_25, Revision::V2026_07_28] {
        assert_eq!(Booking::form().schema(revision).unwrap().to_string(), expected);
    }
}

#[test]
fn the_oldest_revision_gets_enum_names_and_defaults_on_booleans_only() {
    let fields = &Booking::form().schema(Revision::V2025_06_18).unwrap().to_value()["properties"];
    let seating = json!({ "type": "string", "title": "Seating", "enum": ["at-the-bar", "terrace"], "enumNames": ["At the bar", "On the terrace"] });
    assert_eq!(fields["seating"], seating);
    assert_eq!(fields["guests"].get("default"), None);
    assert_eq!(fields["chair"]["default"], false);
}

#[derive(Elicit)]
pub(crate) struct Lists {
    #[elicit(min_items = 1, max_items = 2)]
    sizes: Vec<Size>,
    #[elicit(default = [Seating::Terrace, Seating::AtTheBar])]
    seats: Vec<Seating>,
    more: Vec<Size>,
    size: Size,
}

#[test]
fn options_are_plain_unless_one_has_a_title() {
    let schema = schema(&Lists::form());
    let fields = &schema["properties"];
    assert_eq!(fields["size"], json!({ "type": "string", "title": "Size", "enum": ["Small", "Large"] }));
    let items = json!({ "type": "string", "enum": ["Small", "Large"] });
    assert_eq!(
        fields["sizes"],
        json!({ "type": "array", "title": "Sizes", "minItems": 1, "maxItems": 2, "items": items })
    );
    assert_eq!(
        fields["seats"]["items"]["anyOf"][1],
        json!({ "const": "terrace", "title": "On the terrace" })
    );
    assert_eq!(fields["seats"]["default"], json!(["terrace", "at-the-bar"]));
    assert_eq!(schema["required"], json!(["sizes", "size"]));
}

#[test]
fn the_oldest_revision_has_no_multi_select() {
    let error = Lists::form().schema(Revision::V2025_06_18).unwrap_err();
    assert_eq!((error.flaw(), error.field()), (Flaw::NoMultiSelect, Some("sizes")));
}

#[test]
fn a_types_own_bound_is_sent_only_where_javascript_reads_it_exactly() {
    const TENTH: f32 = 0.1;
    const WIDE: usize = 40;
    #[derive(Elicit)]
    struct Numbers {
        a: i8,
        b: u32,
        c: u64,
        d: i64,
        e: NonZero<u16>,
        f: f64,
        #[elicit(min = TENTH, max = 2.5, default = TENTH)]
        g: f32,
        #[elicit(min = -1e3, max = i64::MAX)]
        h: i64,
        #[elicit(min = -(2 * 3), max = WIDE + 2, default = 6 * 7)]
        i: i16,
    }
    let expected = [
        ("a", json!({ "type": "integer", "minimum": -128, "maximum": 127 })),
        ("b", json!({ "type": "integer", "minimum": 0, "maximum": u32::MAX })),
        ("c", json!({ "type": "integer", "minimum": 0 })),
        ("d", json!({ "type": "integer" })),
        ("e", json!({ "type": "integer", "minimum": 1, "maximum": 65535 })),
        ("f", json!({ "type": "number" })),
        ("g", json!({ "type": "number", "minimum": 0.1, "maximum": 2.5, "default": 0.1 })),
        ("h", json!({ "type": "integer", "minimum": -1000, "maximum": i64::MAX })),
        ("i", json!({ "type": "integer", "minimum": -6, "maximum": 42, "default": 42 })),
    ];
    let schema = schema(&Numbers::form());
    for (name, mut field) in expected {
        field["title"] = name.to_uppercase().into();
        assert_eq!(schema["properties"][name], field);
    }
}

#[test]
fn names_follow_rename_and_titles_follow_the_rust_name() {
    #[derive(Elicit, serde::Serialize)]
    #[elicit(rename_all = "camelCase")]
    #[serde(rename_all = "UPPERCASE")]
    struct Names {
        first_name: String,
        #[elicit(rename = "q")]
        search_query: String,
        #[serde(rename = "ignored")]
        r#type: String,
        address_line_2: String,
    }
    let form = Names::form();
    let names: Vec<_> =
        form.fields().iter().map(|field| format!("{}: {}", field.name(), field.title())).collect();
    assert_eq!(
        names,
        ["firstName: First name", "q: Search query", "type: Type", "addressLine2: Address line 2"]
    );
}

#[test]
fn a_title_is_made_from_any_case_convention() {
    let titles = [
        ("zipCode", "Zip code"),
        ("homepageURL", "Homepage URL"),
        ("MAX_SIZE", "Max size"),
        ("größe-cm", "Größe cm"),
        ("école", "École"),
        ("s3_bucket", "S3 bucket"),
        ("api_url", "API URL"),
        ("_", "_"),
    ];
    for (name, title) in titles {
        assert_eq!(elicit_runtime::form::Field::text(name).title(), title);
    }
}

#[test]
fn a_schema_is_rendered_once() {
    let (a, b) = (Booking::form(), Booking::form());
    assert!(std::ptr::eq(a.schema(Revision::V2026_07_28).unwrap(), b.schema(Revision::V2026_07_28).unwrap()));
}

#[test]
fn bounds_and_defaults_take_constant_expressions() {
    const BITS: u32 = 40;
    const ON: bool = true;
    #[derive(Elicit)]
    struct Limits {
        #[elicit(min = 1 << BITS, max = 5 * 1024 * 1024 * 1024 * 1024)]
        bytes: u64,
        #[elicit(default = 1.0 / 4.0, max = BITS / 2)]
        share: f64,
        #[elicit(default = ON && BITS > 8)]
        wide: bool,
    }
    let fields = &schema(&Limits::form())["properties"];
    let found = [
        ("bytes", "minimum"),
        ("bytes", "maximum"),
        ("share", "default"),
        ("share", "maximum"),
        ("wide", "default"),
    ];
    assert_eq!(
        json!(found.map(|(field, keyword)| &fields[field][keyword])),
        json!([1_u64 << 40, 5_u64 << 40, 0.25, 20, true])
    );
}

#[test]
fn a_description_keeps_its_list_and_loses_a_block_comments_stars() {
    #[derive(Elicit)]
    struct Described {
        /// Pick one:
        /// - fast
        /// - slow, which
        ///   is cheaper
        list: String,
        /**
         * A block
         * comment
         */
        block: String,
    }
    let form = Described::form();
    let descriptions: Vec<_> = form.fields().iter().filter_map(|field| field.description()).collect();
    assert_eq!(descriptions, ["Pick one:\n- fast\n- slow, which is cheaper", "A block comment"]);
}
