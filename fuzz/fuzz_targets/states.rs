//! A state with any text spliced in is refused, and the real one carries any result through its rounds.
#![no_main]

use elicit_fuzz::{Everything, block_on, call};
use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::Staging;
use elicit_runtime::{Ask, Dialogs};
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|input: (u8, u8, &str)| {
    let (start, length, text) = input;
    let dialogs = Dialogs::local_user().staging(Staging::memory());
    let handler = async |ask: Ask| ask.form::<Everything>("q", "m").await.and(ask.confirm("next", "m").await);
    let result =
        serde_json::from_str(&format!(r#"{{"action":"accept","content":{{{text}}}}}"#)).unwrap_or(json!({}));
    block_on(async {
        let mut state = None;
        while let Outcome::InputRequired { state: real, .. } =
            call(&dialogs, state, result.clone(), handler).await.unwrap()
        {
            let mut forged = real.clone();
            let start = usize::from(start).min(real.len());
            forged.replace_range(start..(start + usize::from(length)).min(real.len()), text);
            if forged != real {
                let outcome = call(&dialogs, Some(forged), Value::Null, async |_| Ok(())).await;
                assert!(matches!(outcome, Err(_) | Ok(Outcome::Done { output: Err(_), .. })));
            }
            state = Some(real);
        }
        tokio::task::yield_now().await;
    });
});
