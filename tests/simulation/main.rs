//! A seeded simulation of dialogs against a faulty client, a failing store, restarts and jumping clocks.
//!
//! `ELICIT_RUNS` sets the number of runs, and `ELICIT_SEED` the first seed.

mod client;
mod fleet;
mod store;

use std::ops::Range;

use client::Simulation;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// How many runs reached the effect, or else the first promise that was broken.
fn simulate(seeds: Range<u64>, claims_nonces: bool) -> Result<u64, String> {
    let mut effects = 0;
    for seed in seeds {
        let runtime =
            tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        let run = runtime.block_on(async { Simulation::new(seed, claims_nonces).run().await });
        effects += u64::from(run.map_err(|broken| format!("seed {seed}: {broken}"))?);
    }
    Ok(effects)
}

#[test]
fn no_effect_runs_twice_or_without_its_answers_and_every_dialog_ends() {
    let (first, runs) = (setting("ELICIT_SEED", 0), setting("ELICIT_RUNS", 500));
    let effects = simulate(first..first + runs, true).unwrap();
    println!("{effects} of {runs} runs reached the effect");
    assert!(runs < 100 || effects > runs / 10, "the faults leave too few dialogs alive to prove anything");
}

#[test]
fn without_the_nonce_claim_an_effect_runs_twice() {
    assert!(simulate(0..500, false).unwrap_err().ends_with("an effect ran twice"));
}
