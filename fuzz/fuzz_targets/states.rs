//! A state with any text spliced in is refused, and the real one carries any result through its rounds.
#![no_main]

use elicit_fuzz::{Ended, Everything, Message, block_on, call, dialogs};
use elicit_runtime::Ask;
use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::Staging;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|input: (bool, u8, u8, &str)| {
    let (restarted, start, length, text) = input;
    let dialogs = dialogs(&Staging::memory(), restarted);
    let handler = async |ask: Ask| ask.form::<Everything>("q", "m").await.and(ask.confirm("next", "m").await);
    let result =
        serde_json::from_str(&format!(r#"{{"action":"accept","content":{{{text}}}}}"#)).unwrap_or(json!({}));
    block_on(async {
        let mut message = Message { result, ..Message::default() };
        while let Outcome::InputRequired { state: real, .. } =
            call(&dialogs, message.clone(), handler).await.unwrap()
        {
            let mut forged = real.clone();
            let start = usize::from(start).min(real.len());
            forged.replace_range(start..(start + usize::from(length)).min(real.len()), text);
            if forged != real {
                let outcome =
                    call(&dialogs, Message { state: Some(forged), ..Message::default() }, async |_| Ok(()))
                        .await;
                assert!(matches!(outcome, Err(_) | Ok(Outcome::Done { output: Ended(false), .. })));
            }
            message.state = Some(real);
        }
    });
});
