//! Approvals by somebody else, visits to a third party, and the list of what waits.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::Request;
use axum::http::request::Parts;
use elicit_runtime::dialog::{Approvers, Verdict};
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{Error, Principal, Staging};
use elicit_runtime::testing::{Client, ClientKind, Way};
use elicit_runtime::{Ask, Dialogs, Halt};
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::audit::Trail;
use crate::browser::{Browser, Page};
use crate::probe::{Health, Probe};
use crate::server::{Count, PAGES, Server, by_name, local, me};
use crate::support::person;
use crate::wire::{MIDDLE, NEWEST, Wire, text, tool};

const DAY: Duration = Duration::from_hours(24);
const REFUNDED: &str = r#"{"euros":900}"#;

/// Somebody at the pages.
pub(crate) struct Visitor(Browser, &'static str);

impl Visitor {
    pub(crate) fn new(dialogs: &Dialogs, name: &'static str) -> Self {
        Self(Browser::new(dialogs), name)
    }

    pub(crate) async fn get(&self, page: &str) -> Page {
        self.0.send(Request::get("/").header("cookie", self.1), page, String::new()).await
    }

    pub(crate) async fn post(&self, page: &str, body: String) -> Page {
        let request = Request::post("/").header("cookie", self.1).header("origin", "https://bank.example");
        let sent = self.0.send(request, page, body).await;
        match sent.headers.get("location") {
            Some(location) => self.get(location.to_str().unwrap()).await,
            None => sent,
        }
    }

    pub(crate) async fn submit(&self, page: &str, inputs: &str) -> Page {
        self.post(page, self.get(page).await.posting(inputs)).await
    }

    /// The headings of their list, and the records that it links to.
    async fn list(&self) -> (Vec<String>, Vec<String>) {
        let list = self.get("list").await;
        (list.texts("<h2>", "</h2>"), list.texts("<a id=\"request-", "\""))
    }
}

/// The record of a result that tells the model to call again.
pub(crate) fn waiting_link(reply: &Value) -> &str {
    text(reply).rsplit_once(&format!("\n{PAGES}/")).unwrap_or_else(|| panic!("no link in {reply}")).1
}

/// Ada asks for refunds, which she, Max and Mia are named to approve.
struct Office {
    probe: Arc<Probe>,
    staging: Staging,
    dialogs: Dialogs,
    server: Server,
    trail: Trail,
    mail: Arc<Mutex<Vec<String>>>,
}

impl Office {
    fn new(restarted: bool) -> Self {
        let (probe, trail, mail) = (Probe::new(), Trail::default(), Arc::<Mutex<Vec<_>>>::default());
        let staging = probe.builder().sweep_interval(Duration::from_hours(1)).build().unwrap();
        let named = |request: &Parts| Some(by_name(request)?.named("Ada <b>\u{202E}"));
        let dialogs =
            trail.of(Dialogs::authenticated(named).staging(staging.clone()).pages_at(PAGES).unwrap());
        let dialogs = if restarted { dialogs.restarted(Keys::new(&[1; 32])) } else { dialogs };
        let sent = Arc::clone(&mail);
        let approvers = Approvers::new(["ada", "max", "mia"].map(person), move |link| {
            sent.lock().unwrap().push(link);
            async { Ok(()) }
        });
        Self { server: refunds(&dialogs, approvers), probe, staging, dialogs, trail, mail }
    }

    async fn call(&self) -> Value {
        let mut wire = Wire::to(self.server.over_http("ada"), MIDDLE).await;
        wire.start("tools/call", json!({ "name": "tool", "_meta": { "progressToken": 1 } })).await;
        wire.reply().await
    }

    async fn request(&self) -> String {
        waiting_link(&self.call().await).to_owned()
    }

    fn visitor(&self, name: &'static str) -> Visitor {
        Visitor::new(&self.dialogs, name)
    }
}

fn refunds(dialogs: &Dialogs, approvers: Approvers) -> Server {
    Server::new(dialogs, move |ask: Ask, effects: Count| {
        let approvers = approvers.clone();
        async move {
            let refund = ask.approve_by("refund", "Refund", json!({ "euros": 900 }), &approvers).await?;
            effects.add();
            Ok::<_, Halt>(refund.to_string())
        }
    })
}

#[tokio::test(start_paused = true)]
async fn a_manager_may_take_a_week_and_the_callers_later_call_gets_the_outcome() {
    for office in [false, true].map(Office::new) {
        let told = office.call().await;
        assert!(text(&told).contains("somebody else's approval"));
        let record = waiting_link(&told);
        sleep(3 * DAY).await;
        assert_eq!(office.request().await, record);
        sleep(3 * DAY + Duration::from_mins(23 * 60 + 55)).await;

        let (max, clicked_ms) = (office.visitor("max"), office.staging.now());
        let page = max.get(record).await;
        assert_eq!(page.texts("class=\"requester\">", "</p>"), ["Requested by: Ada &#60;b&#62;U+202E"]);
        assert_eq!(max.submit(record, "decision=approve").await.heading().1, "Approved");
        assert!(office.visitor("ada").get(record).await.html.contains("Your request has been approved"));
        sleep(Duration::from_hours(23)).await;
        assert_eq!((text(&office.call().await), office.server.effects.get()), (REFUNDED, 1));
        assert_eq!(max.get(record).await.heading().1, "Carried out");

        assert_eq!(*office.mail.lock().unwrap(), [format!("{PAGES}/{record}")]);
        let [decision] = &office.trail.take()[..] else { panic!("not one decision") };
        assert_eq!((&decision.asked_by, &decision.decided_by), (&Some(person("ada")), &Some(person("max"))));
        assert_eq!(decision.at_ms, clicked_ms);
    }
}

#[tokio::test(start_paused = true)]
async fn a_denial_outlasts_its_record_and_a_request_that_nobody_decides_expires() {
    let office = Office::new(true);
    let record = office.request().await;
    office.visitor("mia").submit(&record, "decision=deny&reason=No+receipt").await;
    sleep(7 * DAY + Duration::from_hours(12)).await;
    assert!(text(&office.call().await).ends_with("the approver gave, in their words: \"No receipt\""));
    let [decision] = &office.trail.take()[..] else { panic!("not one decision") };
    assert_eq!((decision.verdict, &decision.decided_by), (Verdict::Refused, &Some(person("mia"))));

    let record = office.request().await;
    sleep(7 * DAY).await;
    assert_eq!(office.visitor("mia").get(&record).await.heading().1, "This link has expired");
    assert!(text(&office.call().await).starts_with("The link expired"));
}

#[tokio::test(start_paused = true)]
async fn nobody_approves_their_own_request_and_a_stranger_sees_nothing() {
    for office in [false, true].map(Office::new) {
        let (record, ada) = (office.request().await, office.visitor("ada"));
        assert!(!ada.get(&record).await.html.contains("value=\"approve\""));
        assert_eq!(ada.submit(&record, "decision=approve").await.status, 403);
        let stranger = office.visitor("eve").get(&record).await;
        assert!(stranger.status == 403 && !stranger.html.contains("Refund"));
        let token_of_max = office.visitor("max").get(&record).await.posting("decision=approve");
        assert_eq!(office.visitor("mia").post(&record, token_of_max).await.status, 403);

        // As a host's own page would, which knows nothing of approvers.
        office.staging.approve(&record, &person("ada")).await.unwrap();
        assert!(text(&office.call().await).contains("did not come from anybody who may give it"));

        let record = office.request().await;
        assert_eq!(ada.submit(&record, "decision=deny").await.heading().1, "This will not run");
        assert!(text(&office.call().await).contains("dismissed"));
        assert_eq!(office.server.effects.get(), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn two_approvers_at_once_make_one_decision() {
    let clicks = [("approve", "deny"), ("deny", "approve"), ("approve", "approve")];
    for ((first, second), lag) in
        clicks.into_iter().flat_map(|clicks| [0, 10, 30, 70, 500].map(|lag| (clicks, lag)))
    {
        let office = Office::new(true);
        let (record, max, mia) = (office.request().await, office.visitor("max"), office.visitor("mia"));
        let of_max = max.get(&record).await.posting(&format!("decision={first}"));
        let of_mia = mia.get(&record).await.posting(&format!("decision={second}"));
        office.probe.set(Health::Slow);
        let (for_max, for_mia) = tokio::join!(max.post(&record, of_max), async {
            sleep(Duration::from_millis(lag)).await;
            mia.post(&record, of_mia).await
        });
        office.call().await;

        let [decision] = &office.trail.take()[..] else { panic!("not one decision") };
        let (click, other) =
            if decision.decided_by == Some(person("max")) { (first, for_mia) } else { (second, for_max) };
        assert_eq!(decision.verdict == Verdict::Approved, click == "approve");
        assert_eq!(office.server.effects.get(), usize::from(click == "approve"));
        assert!(first == second || other.heading().1 == "That came too late", "{first} {lag}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_the_approver_who_said_yes_can_take_that_back() {
    let office = Office::new(true);
    let (record, max) = (office.request().await, office.visitor("max"));
    max.submit(&record, "decision=approve").await;
    assert!(!office.visitor("mia").get(&record).await.html.contains("<button"));
    assert_eq!(max.submit(&record, "decision=deny").await.heading().1, "This will not run");
    office.call().await;
    let [decision] = &office.trail.take()[..] else { panic!("not one decision") };
    assert_eq!((decision.verdict, &decision.decided_by), (Verdict::Dismissed, &Some(person("max"))));
}

#[tokio::test(start_paused = true)]
async fn a_link_that_cannot_be_passed_on_is_withdrawn() {
    for (restarted, fault) in
        [false, true].into_iter().flat_map(|life| ["fails", "hangs", "panics"].map(|fault| (life, fault)))
    {
        let mut office = Office::new(restarted);
        let mail = Arc::clone(&office.mail);
        let approvers = Approvers::new([person("max")], move |link| {
            mail.lock().unwrap().push(link);
            async move {
                match fault {
                    "fails" => Err("no mail today".into()),
                    "hangs" => std::future::pending().await,
                    _ => panic!("in the hook"),
                }
            }
        });
        office.server = refunds(&office.dialogs.clone().hold(Duration::from_secs(1)), approvers);
        assert!(text(&office.call().await).contains("could not pass the request on"));
        let link = office.mail.lock().unwrap().concat();
        assert_eq!(
            office.visitor("max").get(&link[PAGES.len() + 1..]).await.heading().1,
            "This will not run"
        );
    }
}

#[tokio::test]
async fn a_request_that_nobody_could_approve_says_why() {
    let of = |people: Vec<Principal>| Approvers::new(people, async |_| panic!("nobody is asked"));
    let (named, max) = (Office::new(false).dialogs, || vec![person("max")]);
    for (dialogs, approvers, why) in [
        (named.clone(), of(vec![person("ada")]), "nobody else may give it"),
        (named.clone(), of(vec![person("max"); 101]), "at most 100 people"),
        (named, of(max()).within(8 * DAY), "to a week"),
        (Dialogs::authenticated(by_name).pages_at(PAGES).unwrap(), of(max()), "`Principal::named`"),
    ] {
        let reply = Wire::to(refunds(&dialogs, approvers).over_http("ada"), NEWEST).await.call(tool()).await;
        assert!(text(&reply).contains(why), "{reply}");
    }
}

#[tokio::test(start_paused = true)]
async fn the_list_shows_each_person_what_waits_in_three_calls_of_the_store() {
    let office = Office::new(true);
    let refund = office.request().await;
    let mut wire =
        Wire::declaring(Server::payment(&office.dialogs).over_http("max"), NEWEST, json!({})).await;
    let payment = waiting_link(&wire.call(tool()).await).to_owned();

    let (ada, max) = (office.visitor("ada"), office.visitor("max"));
    office.probe.take_calls();
    assert_eq!(max.list().await, (vec!["Waiting for you".into()], vec![payment, refund.clone()]));
    assert_eq!(office.probe.take_calls().len(), 3);
    assert_eq!(ada.list().await, (vec!["Waiting for somebody else".into()], vec![refund.clone()]));
    assert_eq!(office.visitor("eve").list().await, (vec![], vec![]));

    office.visitor("mia").submit(&refund, "decision=deny").await;
    sleep(Duration::from_mins(10)).await;
    assert_eq!((max.list().await.1, ada.list().await.1), (vec![], vec![]));
    let signed_out = Browser::new(&office.dialogs).send(Request::get("/"), "list", String::new()).await;
    assert!(signed_out.headers["location"].to_str().unwrap().ends_with("pages%2Flist"));
}

fn sign_in(dialogs: &Dialogs, provider: &'static str) -> Server {
    Server::new(dialogs, move |ask: Ask, _| async move {
        let code: String =
            ask.visit("sign-in", "Connect", |state| format!("{provider}?state={state}")).await?;
        Ok::<_, Halt>(code.len().to_string())
    })
}

#[both_ways(start_paused = true)]
async fn a_visit_is_finished_once_by_its_own_person_and_the_client_hears_nothing_of_it() {
    for finishes in [true, false] {
        let dialogs = local().0;
        let mut wire = Wire::declaring(sign_in(&dialogs, "https://id.example/auth"), NEWEST, json!({})).await;
        let (told, visitor) = (wire.call(tool()).await, Visitor::new(&dialogs, "me"));
        let (record, page) = (waiting_link(&told), visitor.get(waiting_link(&told)).await);
        let state = page.between("href=\"https://id.example/auth?state=", "\"")[0];
        assert!(page.html.contains("Continue to id.example") && !state.contains(record));
        assert!(!Visitor::new(&dialogs, "eve").get(record).await.html.contains("id.example"));
        assert_eq!(visitor.submit(record, "decision=approve").await.status, 403);
        for (state, who) in [(state, person("eve")), (record, me()), ("", me())] {
            assert!(matches!(dialogs.finish_visit(state, &who, "theirs").await, Err(Error::NotFound)));
            assert!(matches!(dialogs.deny_visit(state, &who).await, Err(Error::NotFound)));
        }

        let ended = if finishes {
            dialogs.finish_visit(state, &me(), "CODE").await
        } else {
            dialogs.deny_visit(state, &me()).await
        };
        assert_eq!(ended.unwrap(), format!("{PAGES}/{record}"));
        assert!(dialogs.finish_visit(state, &me(), "a second").await.is_err());
        assert!(text(&wire.call(tool()).await).starts_with(if finishes {
            "4"
        } else {
            "The request was denied"
        }));
        assert!(["id.example", "CODE", state].iter().all(|secret| !wire.heard.contains(secret)));
    }
}

#[both_ways]
async fn a_visit_leads_only_to_a_safe_address() {
    for address in ["javascript:alert(1)", "http://id.example/", "https://id.example@evil.example/", "/auth"]
    {
        let reply = Wire::to(sign_in(&local().0, address), NEWEST).await.call(tool()).await;
        assert!(text(&reply).starts_with("The address of a visit must be"), "{address}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_script_plays_approvers_and_visits_on_every_client() {
    for (way, &kind) in Way::all().flat_map(|way| ClientKind::ALL.iter().map(move |kind| (way, kind))) {
        let client = Client::new(Office::new(false).server.over_http("ada"), way).kind(kind);
        let mut client =
            client.approve_as("refund", person("max")).deny_as("refund", person("mia"), "No receipt");
        assert_eq!(client.call_tool("tool", json!({})).await.text(), REFUNDED);
        assert!(client.call_tool("tool", json!({})).await.text().contains("No receipt"));

        let client = Client::new(sign_in(&local().0, "https://id.example/"), way).kind(kind);
        let call = client.finish_visit("sign-in", json!("CODE")).call_tool("tool", json!({})).await;
        assert!(
            call.text() == "4" && call.questions[0].1["address"].as_str().unwrap().starts_with("https://id.")
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_page_says_carried_out_for_as_long_as_its_record_lasts() {
    let office = Office::new(true);
    let (record, max) = (office.request().await, office.visitor("max"));
    max.submit(&record, "decision=approve").await;
    office.call().await;
    sleep(7 * DAY).await;
    assert_eq!(max.get(&record).await.heading().1, "Carried out");
}
