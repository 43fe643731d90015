//! Suggested values and live options.

use elicit_runtime::Elicit;
use elicit_runtime::form::{Field, Flaw, Form, Revision, Rule};
use elicit_runtime::protocol::Request;
use serde_json::json;

use crate::{rule, schema};

#[derive(Elicit, Debug, PartialEq)]
enum Speed {
    Slow,
    Fast,
}

#[derive(Elicit, Debug, PartialEq)]
struct Deploy {
    #[elicit(options)]
    branch: String,
    #[elicit(options, max_items = 2)]
    regions: Vec<String>,
    #[elicit(min = 1, default = 2)]
    replicas: u8,
    speed: Option<Speed>,
}

fn offered() -> Form<Deploy> {
    let regions = vec![("eu".to_owned(), "Europe"), ("us".to_owned(), "America")];
    Deploy::form().options("branch", ["main", "next"]).unwrap().options("regions", regions).unwrap()
}

#[test]
fn answers_are_checked_against_the_options_that_were_offered() {
    assert_eq!(schema(&offered())["properties"]["branch"]["enum"], json!(["main", "next"]));
    let deploy = offered().read_content(r#"{"branch":"next","regions":["us"]}"#).unwrap();
    assert_eq!(
        deploy,
        Deploy { branch: "next".into(), regions: vec!["us".into()], replicas: 2, speed: None }
    );
    assert_eq!(rule(offered().read_content(r#"{"branch":"old"}"#)), Rule::Option);
    assert_eq!(rule(offered().read_content(r#"{"branch":"main","regions":["Europe"]}"#)), Rule::Option);
}

#[test]
fn a_field_with_nothing_offered_cannot_be_asked_or_answered() {
    let _ = offered();
    let error = Request::form("Deploy", Deploy::form()).unwrap_err();
    assert_eq!(
        error.to_string(),
        "field `branch`: there is nothing to choose from; offer at least one option"
    );
    assert_eq!(rule(Deploy::form().read_content(r#"{"branch":"main"}"#)), Rule::Option);
}

#[test]
fn a_bad_offer_or_suggestion_is_refused() {
    let cases = [
        (Deploy::form().options("branch", Vec::<String>::new()), Flaw::NoOptions),
        (Deploy::form().options("speed", ["a"]), Flaw::OptionsMisplaced),
        (Deploy::form().options("twig", ["a"]), Flaw::UnknownField),
        (offered().suggest("twig", "a"), Flaw::UnknownField),
        (offered().suggest("branch", "old"), Flaw::Default(Rule::Option)),
        (
            offered().suggest("branch", "main").unwrap().options("branch", ["next"]),
            Flaw::Default(Rule::Option),
        ),
        (offered().suggest("replicas", 0), Flaw::Default(Rule::Min)),
        (offered().suggest("replicas", "3"), Flaw::Default(Rule::Type)),
    ];
    for (form, flaw) in cases {
        assert_eq!(form.unwrap_err().flaw(), flaw);
    }
}

#[test]
fn a_suggestion_is_shown_and_never_stands_in_for_an_answer() {
    let form = offered()
        .suggest("branch", "main")
        .unwrap()
        .suggest("speed", Speed::Fast)
        .unwrap()
        .suggest("regions", ["eu"])
        .unwrap();
    let fields = &schema(&form)["properties"];
    assert_eq!(
        json!([fields["branch"]["default"], fields["speed"]["default"], fields["regions"]["default"]]),
        json!(["main", "Fast", ["eu"]])
    );
    assert_eq!(rule(form.read_content("{}")), Rule::Required);
    let deploy = form.read_content(r#"{"branch":"next"}"#).unwrap();
    assert_eq!((deploy.speed, deploy.regions), (None, vec![]));
}

#[test]
fn a_suggestion_that_differs_from_the_default_makes_the_field_required() {
    let (same, other) =
        (offered().suggest("replicas", 2.0).unwrap(), offered().suggest("replicas", 5).unwrap());
    assert_eq!(same.read_content(r#"{"branch":"main"}"#).unwrap().replicas, 2);
    assert_eq!(schema(&other)["required"], json!(["branch", "replicas"]));
    assert_eq!(rule(other.read_content(r#"{"branch":"main"}"#)), Rule::Required);
}

#[test]
fn a_repeated_live_option_counts_once_and_keeps_its_first_title() {
    let form = offered().options("branch", [("a", "First"), ("b", "B"), ("a", "Second")]).unwrap();
    let expected = json!([{ "const": "a", "title": "First" }, { "const": "b", "title": "B" }]);
    assert_eq!(schema(&form)["properties"]["branch"]["oneOf"], expected);

    let many = (0..100).map(|at| (at % 20).to_string());
    let form = Form::new([Field::select("x", many)]).unwrap();
    assert_eq!(form.fields()[0].options().len(), 20);
    assert_eq!(form.read_content(r#"{"x":"19"}"#).unwrap().get("x").unwrap(), "19");

    let too_few = Form::new([Field::multi_select("x", ["a", "a"]).min_items(2)]);
    assert_eq!(too_few.unwrap_err().flaw(), Flaw::TooFewOptions);
}

#[test]
fn a_field_that_may_be_blank_can_be_offered_nothing_and_is_then_not_shown() {
    #[derive(Elicit, Debug, PartialEq)]
    struct Ticket {
        #[elicit(options)]
        milestone: Option<String>,
        #[elicit(options)]
        labels: Vec<String>,
        title: String,
    }
    let unoffered = Ticket::form().options("labels", [""; 0]).unwrap();
    assert_eq!(unoffered.schema(Revision::V2026_07_28).unwrap_err().field(), Some("milestone"));

    let form = unoffered.options("milestone", [""; 0]).unwrap();
    for &revision in Revision::ALL {
        let properties = form.schema(revision).unwrap().to_value()["properties"].take();
        assert_eq!(properties, json!({ "title": { "type": "string", "title": "Title" } }));
    }
    let ticket = form.read_content(r#"{"title":"Bug"}"#).unwrap();
    assert_eq!(ticket, Ticket { milestone: None, labels: vec![], title: "Bug".into() });
    assert_eq!(rule(form.read_content(r#"{"title":"Bug","milestone":"v1"}"#)), Rule::Option);
}
