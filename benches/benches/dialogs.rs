//! Sealing a state, and a whole call of two questions.

use std::hint::black_box;
use std::time::Duration;

use elicit_benches::profile::ANSWER;
use elicit_benches::race::{Races, Side};
use elicit_benches::tools::{Server, States, without_annotations};
use elicit_benches::wire::{Client, results, runtime};
use elicit_runtime::Dialogs;
use elicit_runtime::protocol::Revision;
use elicit_runtime::seal::Keys;
use rmcp::model::{InputRequiredResult, RequestStateCodec, SealOptions};

fn main() {
    let races = &mut Races::lasting(Duration::from_secs(4));
    seal(races);
    dialog(races);
}

fn seal(races: &mut Races) {
    let (key, context, state) = ([7; 32], [9; 64], || black_box(ANSWER.as_bytes()));
    let (keys, codec) = (Keys::new(&key), RequestStateCodec::try_new(key).unwrap());
    let options = SealOptions::new().associated_data(&context);
    let ours = || keys.open(&context, &keys.seal(&context, state()).unwrap()).unwrap();
    let peer = || codec.open_with(&codec.seal_with(state(), &options), &context).unwrap();
    assert_eq!([ours(), peer()], [state(); 2]);
    races.run("seal", [Side::new("ours", ours), Side::new("rmcp's codec", peer)]);
}

async fn sign_up(
    client: &mut Client,
    results: &[(&str, String)],
    mut see: impl FnMut(InputRequiredResult),
) -> String {
    client.call("sign_up");
    for (key, result) in results {
        let asked = client.questions().await;
        client.retry("sign_up", asked.request_state.as_deref(), key, result);
        see(asked);
    }
    client.text().await
}

fn dialog(races: &mut Races) {
    let (runtime, results) = (&runtime(), &results());
    let _inside = runtime.enter();
    let mut transcripts = Vec::new();
    let servers = [
        ("ours", Server::with_dialogs(&Dialogs::local_user())),
        ("by hand, replayable", Server::by_hand(States::Replayable)),
        ("by hand, single use", Server::by_hand(States::SingleUse)),
    ];
    let sides = servers.map(|(name, server)| {
        let (mut client, mut questions) = (Client::new(server, Revision::V2026_07_28), Vec::new());
        let text = runtime.block_on(sign_up(&mut client, results, |asked| {
            let requests = asked.input_requests.into_iter().flatten();
            questions.extend(requests.map(|(key, request)| (key, without_annotations(&request))));
        }));
        transcripts.push((questions, text));
        Side::new(name, move || runtime.block_on(sign_up(&mut client, results, drop)))
    });
    assert_eq!([&transcripts[1], &transcripts[2]], [&transcripts[0]; 2]);
    races.run("dialog", sides);
}
