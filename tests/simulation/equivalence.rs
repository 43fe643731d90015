//! A random handler means the same whether its questions are requests or rounds, and whether it is suspended or restarted.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use elicit_runtime::Dialogs;
use elicit_runtime::dialog::adapter::{CancellationToken, Outcome};
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::{MemoryStore, Principal, Staging};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::adapter::{self, Ended, Message, serve};
use crate::programs::{Event, Node, PATIENCE, World, block};
use crate::{check, paused, seeds};

#[derive(Clone, Copy, PartialEq)]
enum Way {
    Requests,
    Suspended,
    Restarted,
    /// The negative control: restarted, with its reads and effects outside `ask.once`.
    RestartedWithNoSteps,
}

#[derive(Debug, PartialEq)]
struct Played {
    effects: Vec<String>,
    ended: Ended,
}

/// The person's result for a question, or `None` if they ignore it.
async fn answer(world: &World, staging: &Staging, key: &str, record: Option<String>) -> Option<Value> {
    if key.ends_with("-ignored") {
        return None;
    }
    let is_late = key.ends_with("-late");
    if is_late {
        // Only just, since the next question cannot be shown before this round is back, and its time runs meanwhile.
        sleep(PATIENCE + Duration::from_millis(100)).await;
    }
    let refuses = !is_late && world.draw((key, "answer"), 7) == 0;
    if refuses {
        world.log(Event::Refused(key.to_owned()));
    }
    // A late click finds its link withdrawn.
    match record {
        Some(record) if refuses => drop(staging.deny(record, &Principal::local()).await),
        Some(record) => drop(staging.approve(record, &Principal::local()).await),
        None if refuses => return Some(json!({ "action": "decline" })),
        None => {}
    }
    Some(json!({ "action": "accept", "content": { "confirm": "yes" } }))
}

async fn play(seed: u64, way: Way) -> Result<Played, String> {
    let program: Arc<[Node]> = block(&mut fastrand::Rng::with_seed(seed), 2, true).into();
    let started = Instant::now();
    let world = Arc::new(World {
        seed,
        in_steps: way == Way::Restarted,
        started,
        reads: Mutex::default(),
        events: Mutex::default(),
    });
    let staging = Staging::builder(MemoryStore::new())
        .clock(move || started.elapsed().as_millis().try_into().unwrap())
        .build()
        .unwrap();
    let dialogs = Dialogs::local_user().staging(staging.clone()).pages_at("https://pages.example").unwrap();
    let dialogs = if matches!(way, Way::Requests | Way::Suspended) {
        dialogs
    } else {
        dialogs.restarted(Keys::new(&[1; 32]))
    };

    let mut message = Message::default();
    if way == Way::Requests {
        let (world, staging) = (Arc::clone(&world), staging.clone());
        message.person = Some(Arc::new(move |key, record| {
            let (world, staging) = (Arc::clone(&world), staging.clone());
            Box::pin(async move {
                match answer(&world, &staging, &key, record).await {
                    Some(result) => result,
                    None => std::future::pending().await,
                }
            })
        }));
    }
    let ended = loop {
        let (running, program) = (Arc::clone(&world), Arc::clone(&program));
        let handler =
            |ask| async move { running.run(&ask, &program, String::new()).await.map(|()| "done".to_owned()) };
        match serve(&dialogs, message.clone(), CancellationToken::new(), handler)
            .await
            .map_err(|error| error.to_string())?
        {
            // Only in rounds can a refusal come between two calls, which a second line then says.
            Outcome::Done { output, .. } => {
                break Ended(output.0.map_err(|text| text.lines().take(1).collect()));
            }
            Outcome::CallAgain(told) => {
                for (key, url) in told.links {
                    answer(&world, &staging, &key, Some(adapter::record(&url))).await;
                }
                (message.state, message.responses) = (None, None);
            }
            Outcome::InputRequired { requests, state } => {
                let responses = message.responses.insert([].into());
                for (sent_as, request) in requests {
                    let result = answer(
                        &world,
                        &staging,
                        &adapter::key(&sent_as),
                        request.as_url().map(adapter::record),
                    )
                    .await;
                    responses.extend(result.map(|result| (sent_as, result)));
                }
                message.state = Some(state);
            }
        }
    };

    let events = world.events.lock().unwrap();
    for (at, event) in events.iter().enumerate() {
        let (Event::Refused(key), later) = (event, &events[at..]) else { continue };
        let has_effect = later.iter().any(|event| matches!(event, Event::Effect(_)));
        check(
            !has_effect || later.contains(&Event::Read(key.clone())),
            "an effect followed a refusal that was not read",
        )?;
    }
    let mut effects: Vec<_> = events
        .iter()
        .filter_map(|event| if let Event::Effect(key) = event { Some(key.clone()) } else { None })
        .collect();
    effects.sort();
    Ok(Played { effects, ended })
}

fn compare(seed: u64, way: Way) -> Result<bool, String> {
    let (reference, played) = (paused(play(seed, Way::Requests))?, paused(play(seed, way))?);
    // A refusal ends a restarted dialog at once, where a branch beside it would have gone on.
    let is_a_part = played.effects.is_sorted_by(|a, b| a < b)
        && played.effects.iter().all(|effect| reference.effects.contains(effect));
    let stopped_safely =
        way != Way::Suspended && played.ended.0.is_err() && reference.ended.0.is_err() && is_a_part;
    check(played == reference || stopped_safely, &format!("{played:?} differs from {reference:?}"))?;
    Ok(reference.ended.0.is_ok() && reference.effects.len() > 1)
}

fn compare_all(way: Way) -> Result<(), String> {
    let mut lively = 0;
    for seed in seeds() {
        lively += u64::from(compare(seed, way).map_err(|broken| format!("seed {seed}: {broken}"))?);
    }
    let runs = seeds().count() as u64;
    check(runs < 100 || lively > runs / 5, "too few handlers got far enough to prove anything")
}

#[test]
fn a_suspended_handler_does_in_rounds_what_it_does_with_requests() {
    compare_all(Way::Suspended).unwrap();
}

#[test]
fn a_restarted_handler_with_steps_does_the_same_or_stops_safely() {
    compare_all(Way::Restarted).unwrap();
}

#[test]
fn with_no_steps_a_restarted_handler_does_not() {
    assert!(compare_all(Way::RestartedWithNoSteps).unwrap_err().starts_with("seed"));
}
