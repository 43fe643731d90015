//! A client and a person who do everything right, while connections are cut, instances are stopped and the store is out.

use std::sync::Arc;
use std::time::Duration;

use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::{Error, Principal};
use serde_json::json;
use tokio::time::sleep;

use crate::adapter::{self, Ended, Message};
use crate::check;
use crate::fleet::{Fleet, Instance, Sabotage};

const NEVER: Duration = Duration::from_mins(5);

/// Runs one dialog to its effect.
pub(crate) async fn run(seed: u64, sabotage: Sabotage) -> Result<bool, String> {
    let mut dice = fastrand::Rng::with_seed(seed);
    let fleet = Fleet::new(&mut dice, sabotage);
    let mut instances = fleet.start_instances();
    let first_call = Message { forms_only: dice.bool(), ..Message::default() };
    let (mut message, mut link) = (first_call.clone(), None::<String>);

    for step in 0..60 {
        let (faulty, at) = (step < 12, dice.usize(..2));
        fleet.store.set_healthy(!faulty || link.is_none());
        if let Some(link) = link.as_ref().filter(|_| !faulty || dice.u8(..3) == 0) {
            click(&instances[dice.usize(..2)], link).await;
        }
        if faulty && link.is_some() && dice.u8(..5) == 0 {
            fleet.store.go_out_for(Duration::from_millis(dice.u64(..12_000)));
        }
        let is_a_join = message.state.is_none() && link.is_some();
        let cut_after = match dice.u8(..3) {
            0 if faulty && message.state.is_some() => Duration::from_millis(dice.u64(..12) * dice.u64(..12)),
            0 if faulty && is_a_join => Duration::from_millis(dice.u64(..24)),
            _ => NEVER,
        };
        let serve = |at: usize, cut_after| {
            tokio::spawn(Arc::clone(&fleet).serve(instances[at].clone(), message.clone(), cut_after))
        };
        let (call, twin) = (
            serve(at, cut_after),
            (faulty && link.is_some() && dice.u8(..3) == 0).then(|| serve(1 - at, NEVER)),
        );
        let mut replies = vec![call.await.unwrap()];
        if let Some(twin) = twin {
            replies.push(twin.await.unwrap());
        }
        let had_a_twin = replies.len() == 2;
        if replies[0].is_none() {
            if let Some(link) = link.as_ref().filter(|_| sabotage == Sabotage::CutsWithdraw) {
                drop(instances[at].staging.withdraw(link, &Principal::local()).await);
            }
            // The instance may have been stopped, gracefully.
            if fleet.restarts && dice.bool() {
                instances[at] = fleet.start_instance();
            }
        }

        // Of two calls with no state, one is a new dialog, which the person leaves alone.
        let is_new = |outcome: &Outcome<Ended>| matches!(outcome, Outcome::InputRequired { requests, .. } if requests.iter().any(|(key, _)| key == "order"));
        let mut heard: Vec<_> = replies
            .into_iter()
            .flatten()
            .flatten()
            .filter(|outcome| !(is_a_join && is_new(outcome)))
            .collect();
        heard.retain(|outcome| {
            !fails_with(outcome, "Nothing is lost") && !fails_with(outcome, "gone on in a later call")
        });
        // Nor is it the approved dialog where the new one fails in an outage, beside a call that has joined.
        if is_a_join && had_a_twin {
            heard.retain(|outcome| !fails_with(outcome, "could not keep track"));
        }
        let told = heard
            .iter()
            .filter(|outcome| matches!(outcome, Outcome::Done { output: Ended(Ok(_)), .. }))
            .count();
        check(!is_a_join || told < 2, "two calls were told of one effect")?;
        if sabotage == Sabotage::None {
            fleet.check_effects()?;
        }
        heard.sort_by_key(|outcome| !matches!(outcome, Outcome::CallAgain(_)));
        let Some(outcome) = heard.pop() else {
            sleep(Duration::from_secs(6)).await;
            continue;
        };
        if message.state.is_some() && matches!(sabotage, Sabotage::None | Sabotage::NoKeptReplies) {
            fleet.store.set_healthy(true);
            sleep(Duration::from_secs(if faulty { 18 } else { 0 })).await;
            let again = Arc::clone(&fleet).serve(instances[at].clone(), message, NEVER).await.unwrap();
            check(again.is_ok_and(|again| gist(&again) == gist(&outcome)), "a retry got another reply")?;
        }

        message = first_call.clone();
        match outcome {
            Outcome::Done { output, .. } => {
                return check(output.0.is_ok(), "an approval was lost").map(|()| true);
            }
            Outcome::CallAgain(told) => {
                link = told.links.first().map(|(_, url)| adapter::record(url)).or(link)
            }
            Outcome::InputRequired { requests, state } => {
                link =
                    requests.iter().find_map(|(_, request)| request.as_url().map(adapter::record)).or(link);
                let yes = json!({ "action": "accept", "content": { "amount": 7, "confirm": "yes" } });
                (message.state, message.responses) =
                    (Some(state), Some(requests.into_iter().map(|(key, _)| (key, yes.clone())).collect()));
            }
        }
    }
    Err("an approval was lost".to_owned())
}

/// The person clicks until the page says that it has worked, or that they have done so before.
async fn click(instance: &Instance, link: &str) {
    while let Err(Error::Unavailable(_)) = instance.staging.approve(link, &Principal::local()).await {
        sleep(Duration::from_secs(1)).await;
    }
}

fn fails_with(outcome: &Outcome<Ended>, words: &str) -> bool {
    matches!(outcome, Outcome::Done { output: Ended(Err(text)), .. } if text.contains(words))
}

fn gist(outcome: &Outcome<Ended>) -> String {
    match outcome {
        Outcome::Done { output, .. } => format!("{output:?}"),
        Outcome::InputRequired { requests, state } => format!(
            "{state} {:?}",
            requests.iter().map(|(key, request)| (key, request.as_url())).collect::<Vec<_>>()
        ),
        Outcome::CallAgain(told) => told.text.clone(),
    }
}
