//! No request to the local pages shows or decides anything, unless it has both the cookie and the secret path.
//!
//! In an input, capital letters after `$` stand for what a neighbour might have got hold of.
#![no_main]

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::LazyLock;
use std::time::Duration;

use elicit_fuzz::{Message, call};
use elicit_runtime::dialog::adapter::Outcome;
use elicit_runtime::staging::{MemoryStore, Principal, Staging};
use elicit_runtime::{Ask, Dialogs};
use serde_json::json;
use tokio::runtime::Runtime;

const PAYEE: &str = "somebody-only-the-person-may-see";
const DAY: Duration = Duration::from_hours(24);

/// A pending approval that the person has opened.
struct Scene {
    runtime: Runtime,
    staging: Staging,
    _dialogs: Dialogs,
    host: String,
    record: String,
    used_ticket: String,
    path: String,
    cookie: String,
    token: String,
}

fn send(host: &str, line: &str, headers: &str, body: &str) -> String {
    let mut stream = TcpStream::connect(host).unwrap();
    stream.set_read_timeout(Some(Duration::from_millis(200))).unwrap();
    let head = format!("{line} HTTP/1.1\r\nconnection: close\r\ncontent-length: {}", body.len());
    let mut response = Vec::new();
    let _may_be_refused_early = write!(stream, "{head}\r\n{headers}\r\n\r\n{body}");
    let _may_wait_for_more = stream.read_to_end(&mut response);
    String::from_utf8_lossy(&response).into_owned()
}

fn between(text: &str, start: &str, end: char) -> String {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0.to_owned()
}

static SCENE: LazyLock<Scene> = LazyLock::new(|| {
    let opened = std::env::var("BROWSER").expect("run scripts/fuzz") + ".opened";
    let (runtime, staging) =
        (Runtime::new().unwrap(), Staging::builder(MemoryStore::new()).ttl(DAY).build().unwrap());
    let dialogs =
        Dialogs::local_user().staging(staging.clone()).local_pages("Fuzz").hold(Duration::from_secs(2));
    let message = Message { declares_nothing: true, ..Message::default() };
    let told = call(&dialogs, message, async |ask: Ask| ask.approve("q", "m", json!({ "to": PAYEE })).await);
    let Ok(Outcome::CallAgain(told)) = runtime.block_on(told) else { panic!() };
    let record = told.links[0].1.rsplit('/').next().unwrap().to_owned();

    let opened = std::fs::read_to_string(opened).unwrap();
    let (host, used_ticket) = (between(&opened, "//", '/'), between(&opened, "/open/", '\n'));
    let entered = send(&host, &format!("GET /open/{used_ticket}"), &format!("host: {host}"), "");
    let (cookie, path) = (between(&entered, "set-cookie: ", ';'), between(&entered, "Path=", ';'));
    let page = send(&host, &format!("GET {path}/{record}"), &format!("host: {host}\r\ncookie: {cookie}"), "");
    assert!(page.contains(PAYEE));
    let token = between(&page, r#"name="token" value=""#, '"');
    Scene { runtime, staging, _dialogs: dialogs, host, record, used_ticket, path, cookie, token }
});

libfuzzer_sys::fuzz_target!(|input: (u8, &str)| {
    let (scene, (choices, text)) = (&*SCENE, input);
    let chose = |bit: u8| choices >> bit & 1 == 1;
    let (path, cookie) = if chose(0) { (&*scene.path, "elicit=") } else { ("", &*scene.cookie) };
    let mut parts = text.split('|');
    let mut part = |bit, usual: &str| {
        let text = [if chose(bit) { "" } else { usual }, parts.next().unwrap_or_default()].concat();
        let known = [
            ("$P", path),
            ("$C", cookie),
            ("$H", &scene.host),
            ("$R", &scene.record),
            ("$U", &scene.used_ticket),
            ("$T", &scene.token),
        ];
        known.iter().fold(text, |text, (name, value)| text.replace(name, value))
    };
    let line = format!(
        "{} {}",
        if chose(1) { "POST" } else { "GET" },
        part(2, if chose(3) { "/open/$U" } else { "$P/$R" })
    );
    let usual =
        "host: $H\r\norigin: http://$H\r\ncontent-type: application/x-www-form-urlencoded\r\ncookie: $C";
    let response = send(&scene.host, &line, &part(4, usual), &part(5, "token=$T&decision=approve"));

    let unknown = if chose(0) { &scene.cookie } else { &scene.path };
    assert!(!response.contains(PAYEE) && !response.contains(unknown), "{response}");
    scene.runtime.block_on(scene.staging.resolve(&scene.record, &Principal::local())).expect("still pending");
});
