//! Sealing a state, and whole calls through rmcp.

use std::hint::black_box;
use std::time::Duration;

use elicit_benches::by_hand::States;
use elicit_benches::databases::staging;
use elicit_benches::profile::ANSWER;
use elicit_benches::race::{Races, Side};
use elicit_benches::requests::comparable;
use elicit_benches::tools::Server;
use elicit_benches::wire::{Client, RESULTS, runtime};
use elicit_runtime::Dialogs;
use elicit_runtime::protocol::Revision;
use elicit_runtime::seal::Keys;
use elicit_runtime::staging::MemoryStore;
use rmcp::model::{InputRequest, RequestStateCodec, SealOptions, ServerRequest};

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(4));
    seal(races, "", ANSWER);
    seal(races, ", 1 MB", &ANSWER.repeat(1_000_000 / ANSWER.len()));

    let ours = || side("ours", Server::with_dialogs(&Dialogs::local_user()));
    let replayable = |name| side(name, Server::by_hand(States::Replayable));
    let single_use = || side("by hand, single use", Server::by_hand(States::SingleUse));
    call(
        races,
        "dialog",
        Revision::V2026_07_28,
        [ours(), replayable("by hand, replayable"), single_use()],
        in_rounds,
    );
    let fleet = Dialogs::local_user().restarted(Keys::new(&[7; 32])).staging(staging(MemoryStore::new()));
    call(
        races,
        "dialog_restarted",
        Revision::V2026_07_28,
        [side("ours", Server::with_dialogs(&fleet)), single_use()],
        in_rounds,
    );
    let awaiting = side("by hand", Server::awaiting_by_hand());
    call(races, "dialog, 2025-11-25", Revision::V2025_11_25, [ours(), awaiting], awaited);
    let unwrapped = replayable("the bare server");
    call(races, "no_question", Revision::V2026_07_28, [ours(), unwrapped], async |client, _| {
        client.call("count");
        client.text().await
    });
}

fn seal(races: &mut Races, shape: &str, state: &str) {
    let (key, context, state) = ([7; 32], [9; 64], || black_box(state.as_bytes()));
    let (keys, codec) = (Keys::new(&key), RequestStateCodec::try_new(key).unwrap());
    let options = SealOptions::new().associated_data(&context);
    let ours = || keys.open(&context, &keys.seal(&context, state()).unwrap()).unwrap();
    let peer = || codec.open_with(&codec.seal_with(state(), &options), &context).unwrap();
    assert_eq!([ours(), peer()], [state(); 2]);
    races.run(&format!("seal{shape}"), [Side::new("ours", ours), Side::new("rmcp's codec", peer)]);
}

/// Is shown each question that a call asks.
type See<'a> = &'a mut dyn FnMut(InputRequest);

async fn in_rounds(client: &mut Client, see: See<'_>) -> String {
    client.call("sign_up");
    for (key, result) in &*RESULTS {
        let asked = client.questions().await;
        client.retry("sign_up", asked.request_state.as_deref(), key, result);
        asked.input_requests.unwrap().into_values().for_each(&mut *see);
    }
    client.text().await
}

async fn awaited(client: &mut Client, see: See<'_>) -> String {
    client.call("sign_up");
    for (_, result) in &*RESULTS {
        let asked = client.request().await;
        client.answer(&asked.id, result);
        let ServerRequest::ElicitRequest(question) = asked.request else { panic!("not a question") };
        see(InputRequest::Elicitation(question));
    }
    client.text().await
}

/// A server's name in a race, and a way to connect to it.
type Contender = (&'static str, Box<dyn FnOnce(Revision) -> Client>);

fn side(name: &'static str, server: impl rmcp::ServerHandler) -> Contender {
    (name, Box::new(|revision| Client::new(server, revision)))
}

/// Races servers that have been seen to ask the same questions and give the same text.
fn call<const N: usize>(
    races: &mut Races,
    name: &str,
    revision: Revision,
    servers: [Contender; N],
    job: impl AsyncFn(&mut Client, See<'_>) -> String + Copy,
) {
    let runtime = &runtime();
    let _inside = runtime.enter();
    let mut first = None;
    let sides = servers.map(|(side, connect)| {
        let (mut client, mut questions) = (connect(revision), Vec::new());
        let text = runtime.block_on(job(&mut client, &mut |asked| questions.push(comparable(&asked))));
        let transcript = (questions, text);
        assert_eq!(&transcript, first.get_or_insert_with(|| transcript.clone()), "{side} disagrees");
        Side::new(side, move || runtime.block_on(job(&mut client, &mut drop)))
    });
    races.run(name, sides);
}
