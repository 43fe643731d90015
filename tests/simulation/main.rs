//! Seeded simulations of dialogs: random handlers on every revision, and one handler against a faulty client,
//! cut connections, a failing store, restarts and jumping clocks.
//!
//! `ELICIT_RUNS` sets the number of runs, and `ELICIT_SEED` the first seed.

mod adapter;
mod audit;
mod equivalence;
mod faithful;
mod fleet;
mod hostile;
mod identical;
mod programs;
mod store;

use fleet::Sabotage;

fn seeds() -> std::ops::Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let first = setting("ELICIT_SEED", 0);
    first..first + setting("ELICIT_RUNS", 300)
}

fn paused<T>(run: impl Future<Output = T>) -> T {
    tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .start_paused(true)
        .build()
        .unwrap()
        .block_on(run)
}

fn check(holds: bool, broken: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(broken.to_owned()) }
}

/// How many runs reached the effect, or else the first promise that was broken.
fn simulate(run: impl AsyncFn(u64) -> Result<bool, String>) -> Result<usize, String> {
    seeds().try_fold(0, |effects, seed| {
        Ok(effects + usize::from(paused(run(seed)).map_err(|broken| format!("seed {seed}: {broken}"))?))
    })
}

#[test]
fn whatever_a_client_does_no_effect_runs_twice_or_without_its_answers_and_every_dialog_ends() {
    let (effects, runs) =
        (simulate(async |seed| hostile::run(seed, Sabotage::None).await).unwrap(), seeds().count());
    println!("{effects} of {runs} runs reached the effect");
    assert!(runs < 100 || effects > runs / 10, "the faults leave too few dialogs alive to prove anything");
}

#[test]
fn no_cut_shutdown_or_outage_loses_an_approval() {
    assert_eq!(simulate(async |seed| faithful::run(seed, Sabotage::None).await), Ok(seeds().count()));
}

#[test]
fn identical_calls_share_one_request_leave_nothing_armed_and_are_told_the_truth() {
    let (effects, runs) =
        (simulate(async |seed| identical::run(seed, Sabotage::None).await).unwrap(), seeds().count());
    assert!(runs < 100 || effects > runs / 2, "too few runs reached the effect to prove anything");
}

#[test]
fn a_process_that_dies_while_it_gives_a_dead_run_up_leaves_no_second_request() {
    paused(identical::run(2823, Sabotage::None)).unwrap();
}

#[test]
fn each_promise_to_identical_calls_is_broken_once_its_protection_is_taken_out() {
    let cases = [
        (Sabotage::NotesHaveNoVersions, "identical calls had two open requests"),
        (Sabotage::WithdrawalsAreLost, "an approval was left armed behind a finished call"),
        (Sabotage::ClosedStreamsGoUnnoticed, "an effect began with no call to hear it"),
        (Sabotage::NotesAreLeftOut, "a reply passed an earlier outcome off as its own"),
        (Sabotage::ErrorsLookLikeResults, "a page told of an effect that there was not"),
    ];
    for (sabotage, promise) in cases {
        let is_broken = |seed| paused(identical::run(seed, sabotage)).is_err_and(|broken| broken == promise);
        assert!((0..2000).any(is_broken), "{promise}");
    }
}

#[test]
fn each_promise_is_broken_once_its_protection_is_taken_out() {
    let cases = [
        (false, Sabotage::NotesHaveNoVersions, "an effect ran twice"),
        (false, Sabotage::NoSteps, "an effect ran twice"),
        (false, Sabotage::PendingRecordsRedeem, "an effect ran without its answers"),
        (false, Sabotage::AuditFaultsAreHidden, "an effect ran without its audit event"),
        (true, Sabotage::CutsWithdraw, "an approval was lost"),
        (true, Sabotage::OutagesAreFinal, "an approval was lost"),
        (true, Sabotage::NoKeptReplies, "a retry got another reply"),
        (true, Sabotage::NotesHaveNoVersions, "two calls were told of one effect"),
    ];
    for (is_faithful, sabotage, promise) in cases {
        let run = |seed| {
            if is_faithful {
                paused(faithful::run(seed, sabotage))
            } else {
                paused(hostile::run(seed, sabotage))
            }
        };
        assert!(
            (0..2000).any(|seed| run(seed).is_err_and(|broken| broken == promise)),
            "{sabotage:?}: {promise}"
        );
    }
}
