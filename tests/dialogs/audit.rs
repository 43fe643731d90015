//! The hook that hears of each decision, before its effect.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::dialog::{Channel, Decision, Verdict};
use elicit_runtime::staging::Fields;
use elicit_runtime::testing::{Client, Way};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::json;
use tokio::time::sleep;

use crate::server::{Count, Server, Table, consent, fleet, link, local, me};
use crate::teams::{Visitor, waiting_link};
use crate::wire::{NEWEST, Wire, tool};

/// A slow audit table, which can be made to fail.
#[derive(Clone, Default)]
pub(crate) struct Trail(Arc<(Mutex<Vec<Decision>>, AtomicBool)>);

impl Trail {
    pub(crate) fn of(&self, dialogs: Dialogs) -> Dialogs {
        let trail = self.clone();
        dialogs.on_decision(move |decision| trail.clone().insert(decision))
    }

    async fn insert(self, decision: Decision) -> Result<(), Halt> {
        sleep(Duration::from_millis(5)).await;
        if self.0.1.load(Ordering::SeqCst) {
            return Err("the table is full".into());
        }
        self.0.0.lock().unwrap().push(decision);
        Ok(())
    }

    pub(crate) fn fail(&self, fails: bool) {
        self.0.1.store(fails, Ordering::SeqCst);
    }

    pub(crate) fn take(&self) -> Vec<Decision> {
        std::mem::take(&mut self.0.0.lock().unwrap())
    }

    fn verdicts(&self) -> Vec<(Verdict, Channel)> {
        self.take().iter().map(|decision| (decision.verdict, decision.channel)).collect()
    }
}

#[derive(Elicit)]
#[elicit(page)]
struct Key {
    api_key: String,
}

#[tokio::test(start_paused = true)]
async fn each_decision_is_told_once_and_before_the_handler_reads_it_and_no_answer_is_in_it() {
    for way in Way::all() {
        let (trail, dialogs) = (Trail::default(), local().0);
        let heard = trail.clone();
        let server = Server::new(&trail.of(dialogs), move |ask: Ask, _| {
            let heard = heard.clone();
            async move {
                let count = || heard.0.0.lock().unwrap().len();
                ask.form::<Table>("table", "Who is coming?").await?;
                assert!(count() >= 1);
                assert_eq!(ask.page::<Key>("key", "Connect").await?.api_key, "SECRET");
                assert!(count() >= 2);
                tokio::try_join!(
                    ask.approve("pay", "Pay", json!({ "euros": 5 })),
                    ask.confirm("sure", "Book it?")
                )?;
                assert_eq!(count(), 4);
                ask.id()
            }
        });
        let client = Client::new(server, way).accept("table", json!({ "name": "SECRET" }));
        let mut client = client.submit("key", json!({ "api_key": "SECRET" })).approve("pay").confirm("sure");
        let dialog = client.call_tool("tool", json!({})).await.text().to_owned();

        let mut decisions = trail.take();
        decisions.sort_by(|one, other| one.key.cmp(&other.key));
        let seen = decisions.iter().map(|it| {
            (&*it.key, &*it.message, it.fields.as_ref().map(Fields::as_json), it.verdict, it.channel)
        });
        let expected = [
            ("key", "Connect", None, Verdict::Answered, Channel::Page),
            ("pay", "Pay", Some(r#"{"euros":5}"#), Verdict::Approved, Channel::Page),
            ("sure", "Book it?", None, Verdict::Approved, Channel::Client),
            ("table", "Who is coming?", None, Verdict::Answered, Channel::Client),
        ];
        assert_eq!(seen.collect::<Vec<_>>(), expected, "{way:?}");
        assert_eq!(decisions.iter().map(|decision| &decision.id).collect::<BTreeSet<_>>().len(), 4);
        for decision in decisions {
            assert_eq!((decision.dialog, &*decision.target), (dialog.clone(), "tool"));
            assert_eq!((decision.asked_by, decision.decided_by), (Some(me()), Some(me())));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_refusal_is_told_though_no_handler_runs_to_read_it() {
    for way in Way::all() {
        let trail = Trail::default();
        let client = Client::new(Server::payment(&trail.of(local().0)), way);
        let mut client = client.deny_because("pay", "Too much").decline("pay").cancel("pay");
        client.call_tool("tool", json!({})).await;
        let [denial] = &trail.take()[..] else { panic!("{way:?}") };
        assert_eq!(
            (denial.verdict, denial.channel, denial.reason.as_deref()),
            (Verdict::Refused, Channel::Page, Some("Too much"))
        );
        assert_eq!(denial.fields.as_ref().unwrap().as_json(), r#"{"amount":120.5}"#);

        client.call_tool("tool", json!({})).await;
        client.call_tool("tool", json!({})).await;
        assert_eq!(
            trail.verdicts(),
            [(Verdict::Refused, Channel::Client), (Verdict::Dismissed, Channel::Client)],
            "{way:?}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_hook_that_fails_hangs_or_panics_lets_nothing_through() {
    let hook = async |decision: Decision| match &*decision.message {
        "fails" => Err(Halt::from("the password is hunter2")),
        "hangs" => std::future::pending().await,
        _ => panic!("in the hook"),
    };
    for (way, fault) in Way::all().flat_map(|way| ["fails", "hangs", "panics"].map(|fault| (way, fault))) {
        let server = Server::new(&local().0.on_decision(hook), move |ask: Ask, effects: Count| async move {
            let confirmed = ask.optional().confirm("sure", fault).await;
            let approved = ask.optional().approve("pay", fault, json!({})).await;
            confirmed.or(approved.map(drop))?;
            effects.effect().await
        });
        let call = Client::new(server.clone(), way)
            .confirm("sure")
            .approve("pay")
            .call_tool("tool", json!({}))
            .await;
        assert!(
            call.text().starts_with("The server could not record") && server.effects.get() == 0,
            "{way:?} {call:?}"
        );
    }
}

#[both_ways(start_paused = true)]
async fn a_page_whose_approval_went_unrecorded_says_that_nothing_will_run() {
    let (dialogs, staging) = local();
    let trail = Trail::default();
    trail.fail(true);
    let mut wire = Wire::to(Server::payment(&trail.of(dialogs.clone())), NEWEST).await;
    let asked = wire.call(tool()).await;
    staging.approve(link(&asked), &me()).await.unwrap();
    wire.call(consent(&asked)).await;
    assert_eq!(Visitor::new(&dialogs, "me").get(link(&asked)).await.heading().1, "This will not run");
}

#[both_ways(start_paused = true)]
async fn a_decision_has_the_time_of_its_click_and_neither_a_resent_retry_nor_a_timeout_is_one() {
    let (dialogs, staging) = local();
    let trail = Trail::default();
    let dialogs = trail.of(dialogs);
    let mut wire = Wire::to(Server::payment(&dialogs), NEWEST).await;
    let (asked, clicked_ms) = (wire.call(tool()).await, staging.now());
    Visitor::new(&dialogs, "me").submit(link(&asked), "decision=approve").await;
    sleep(Duration::from_mins(5)).await;
    wire.call(consent(&asked)).await;
    wire.call(consent(&asked)).await;

    let asked = wire.call(tool()).await;
    sleep(Duration::from_mins(11)).await;
    wire.call(consent(&asked)).await;
    assert_eq!(trail.take().iter().map(|decision| decision.at_ms).collect::<Vec<_>>(), [clicked_ms]);
}

#[tokio::test(start_paused = true)]
async fn a_question_that_was_asked_before_there_was_a_hook_is_told_too() {
    let ((dialogs, staging), trail) = (fleet(), Trail::default());
    let told = Wire::declaring(Server::payment(&dialogs), NEWEST, json!({})).await.call(tool()).await;
    staging.approve(waiting_link(&told), &me()).await.unwrap();
    Wire::declaring(Server::payment(&trail.of(dialogs)), NEWEST, json!({})).await.call(tool()).await;
    assert_eq!(trail.verdicts(), [(Verdict::Approved, Channel::Page)]);
}
