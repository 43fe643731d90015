//! Any `Accept-Language`, and any translation that the catalogue takes, give a page whose only markup is ours.
#![no_main]

use axum::http::{HeaderValue, Request};
use elicit_fuzz::{EverythingOnAPage, Message, SITE, block_on, call, pages, send};
use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::language::Catalogue;
use elicit_runtime::staging::Staging;
use elicit_runtime::{Ask, Dialogs};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (wanted, messages) = text.split_once('\n').unwrap_or((text, ""));
    let catalogue = Catalogue::default().messages(wanted, messages);
    let catalogue = catalogue.or_else(|_| Catalogue::default().messages("en", messages)).unwrap_or_default();
    let Ok(wanted) = HeaderValue::from_bytes(wanted.as_bytes()) else { return };

    let dialogs =
        Dialogs::local_user().staging(Staging::memory()).catalogue(catalogue).pages_at(SITE).unwrap();
    let handler = async |ask: Ask| ask.page::<EverythingOnAPage>("q", "m").await;
    block_on(async {
        let Ok(Outcome::InputRequired { requests, .. }) = call(&dialogs, Message::default(), handler).await
        else {
            panic!()
        };
        let request = Request::get(requests[0].1.as_url().unwrap()).header("accept-language", wanted);
        assert_eq!(send(&pages(&dialogs), request, Vec::new()).await.0, 200);
    });
});
