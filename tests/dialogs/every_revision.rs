//! What holds whether questions are sent as requests or in rounds.

use std::collections::BTreeSet;

use elicit_runtime::form::{Field, Form};
use elicit_runtime::protocol::{Mode, Revision};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use rmcp::ErrorData;
use serde_json::{Value, json};

use crate::server::{Count, Server, Table, local, table, this_way};
use crate::wire::{MIDDLE, NEWEST, OLDEST, Wire, accept, action, text, tool, yes};

#[tokio::test]
async fn one_handler_serves_every_revision() {
    for &revision in Revision::ALL {
        let server = Server::booking(&local().0);
        let mut wire = Wire::to(server.clone(), revision).await;
        let dialog = wire.script([table("Ada", 4), yes()]).await;
        assert_eq!((text(&dialog.end), server.runs.get(), server.effects.get()), ("Ada for 4", 1, 1));
        assert_eq!(dialog.questions[0]["requestedSchema"], Table::form().schema(NEWEST).unwrap().to_value());
        assert!(
            wire.heard.find(r#""name":{"#).unwrap() < wire.heard.find(r#""guests":{"#).unwrap(),
            "fields keep their order"
        );
    }
}

#[both_ways]
async fn a_confirmation_is_a_required_choice_with_no_first_and_no_default() {
    for &revision in Revision::ALL {
        let server = Server::booking(&local().0);
        let dialog = Wire::to(server.clone(), revision)
            .await
            .script([table("Ada", 4), accept(json!({ "confirm": "no" }))])
            .await;
        let field = json!({ "type": "string", "title": "Go ahead?", "enum": ["no", "yes"] });
        assert_eq!(
            dialog.questions[1]["requestedSchema"],
            json!({ "type": "object", "properties": { "confirm": field }, "required": ["confirm"] })
        );
        assert_eq!((text(&dialog.end), server.effects.get()), (&*Halt::Declined.to_string(), 0));
    }
}

#[both_ways]
async fn a_refusal_ends_the_call_with_a_result_for_the_model() {
    for &revision in Revision::ALL {
        for (refusal, halt) in [("decline", Halt::Declined), ("cancel", Halt::Cancelled)] {
            let dialog =
                Wire::to(Server::booking(&local().0), revision).await.script([action(refusal)]).await;
            assert_eq!(
                (text(&dialog.end), &dialog.end["result"]["isError"]),
                (&*halt.to_string(), &json!(true))
            );
        }
    }
}

#[both_ways]
async fn an_invalid_answer_is_asked_again_with_corrections_and_its_valid_values() {
    for revision in [MIDDLE, NEWEST] {
        let results = [
            accept(json!({ "name": 7, "guests": 5 })),
            accept(json!({ "name": "Ada" })),
            table("Ada", 5),
            yes(),
        ];
        let dialog = Wire::to(Server::booking(&local().0), revision).await.script(results).await;
        let [_, second, third, _] = &dialog.questions[..] else { panic!() };
        assert_eq!(second["message"], "Who is coming?\n\nPlease correct this: Name must be text.");
        assert_eq!(second["requestedSchema"]["properties"]["guests"]["default"], 5);
        // The person saw 5, so a blank must not become the default of 2.
        assert_eq!(third["message"], "Who is coming?\n\nPlease correct this: Guests is required.");
        assert_eq!(third["requestedSchema"]["properties"]["name"]["default"], "Ada");
        assert_eq!(text(&dialog.end), "Ada for 5");
    }
}

#[both_ways]
async fn a_field_that_was_cleared_is_not_filled_in_again() {
    #[derive(Elicit)]
    struct Note {
        #[elicit(default = "Hello")]
        _greeting: Option<String>,
        _count: u8,
    }
    let server = Server::new(&local().0, async |ask: Ask, _| ask.form::<Note>("note", "m").await.map(drop));
    let dialog =
        Wire::to(server, NEWEST).await.script([accept(json!({ "_greeting": "" })), action("cancel")]).await;
    let defaults = dialog
        .questions
        .iter()
        .map(|question| &question["requestedSchema"]["properties"]["_greeting"]["default"]);
    assert_eq!(json!(defaults.collect::<Vec<_>>()), json!(["Hello", null]));
}

#[both_ways]
async fn a_client_that_never_answers_properly_is_stopped_after_three_attempts() {
    for &revision in Revision::ALL {
        for result in [accept(json!({ "guests": 1 })), accept(json!({ "name": ["SUBMITTED"] }))] {
            let server = Server::booking(&local().0);
            let mut wire = Wire::to(server.clone(), revision).await;
            let dialog = wire.dialog(async |_| result.clone()).await;
            assert_eq!((dialog.questions.len(), server.effects.get()), (3, 0));
            assert!(
                text(&dialog.end).starts_with("No valid answer came in three attempts")
                    && !wire.heard.contains("SUBMITTED")
            );
        }
    }
}

#[both_ways]
async fn loaded_forms_suggestions_and_live_options_reach_the_client_and_bind_it() {
    #[derive(Elicit)]
    struct Pick {
        #[elicit(options)]
        branch: String,
        #[elicit(max = u64::MAX)]
        _size: Option<u64>,
    }
    let server = Server::new(&local().0, async |ask: Ask, _| {
        let pick = ask
            .form_with("pick", "m", &Pick::form().options("branch", ["a", "b"])?.suggest("branch", "b")?)
            .await?;
        let values = ask.form_with("more", "m", &Form::new([Field::integer("n")])?).await?;
        Ok::<_, Halt>(format!("{} {}", pick.branch, json!(values)))
    });
    for revision in [MIDDLE, NEWEST] {
        let results = [json!({ "branch": "c" }), json!({ "branch": "a" }), json!({ "n": 1.0 })].map(accept);
        let dialog = Wire::to(server.clone(), revision).await.script(results).await;
        assert_eq!(
            dialog.questions[0]["requestedSchema"]["properties"]["branch"],
            json!({ "type": "string", "title": "Branch", "enum": ["a", "b"], "default": "b" })
        );
        assert_eq!(text(&dialog.end), r#"a {"n":1}"#);
    }
}

#[both_ways]
async fn using_a_key_twice_is_an_error() {
    let server = Server::new(&local().0, async |ask: Ask, _| {
        ask.confirm("same", "One?").await?;
        ask.confirm("same", "One?").await
    });
    for &revision in Revision::ALL {
        let dialog = Wire::to(server.clone(), revision).await.script([yes()]).await;
        assert_eq!(dialog.end["error"]["code"], -32603);
        assert!(text(&dialog.end).contains(r#"one key for two questions or steps: "same""#));
    }
}

#[both_ways]
async fn nothing_proceeds_because_there_is_no_way_to_ask() {
    for &revision in Revision::ALL {
        let server = Server::booking(&this_way(Dialogs::local_user()));
        for capabilities in [json!({}), json!({ "elicitation": { "url": {} } })] {
            let end = Wire::declaring(server.clone(), revision, capabilities).await.call(tool()).await;
            if revision == NEWEST {
                let required = json!({ "requiredCapabilities": { "elicitation": { "form": {} } } });
                assert_eq!((&end["error"]["code"], &end["error"]["data"]), (&json!(-32021), &required));
            } else {
                assert!(
                    end["result"]["isError"] == true && text(&end).starts_with("This client cannot show"),
                    "{end}"
                );
            }
            assert!(text(&end).contains("`local_pages`"));
        }
        assert_eq!(server.effects.get(), 0);
    }
}

#[both_ways]
async fn supports_tells_what_this_call_can_ask() {
    let handler = async |ask: Ask, _| {
        let list = Form::new([Field::multi_select("x", ["a"])])?;
        let halted = !ask.supports(&list)
            && matches!(ask.form_with("list", "m", &list).await, Err(Halt::Unsupported(_)));
        Ok::<_, Halt>(format!("{} {} {halted}", ask.supports(Mode::Form), ask.supports(Mode::Url)))
    };
    let (both, forms) = (json!({ "elicitation": { "form": {}, "url": {} } }), json!({ "elicitation": {} }));
    let cases = [
        (local().0, OLDEST, &both, "true true false"),
        (local().0, MIDDLE, &both, "true true false"),
        (local().0, NEWEST, &forms, "true true false"),
        (local().0, NEWEST, &json!({}), "true true false"),
        (this_way(Dialogs::local_user()), NEWEST, &json!({}), "false false true"),
        (this_way(Dialogs::local_user()), NEWEST, &both, "true false false"),
        (
            this_way(Dialogs::anonymous()).pages_at("https://a.example").unwrap(),
            NEWEST,
            &both,
            "true false false",
        ),
    ];
    for (dialogs, revision, capabilities, expected) in cases {
        assert_eq!(
            text(
                &Wire::declaring(Server::new(&dialogs, handler), revision, capabilities.clone())
                    .await
                    .call(tool())
                    .await
            ),
            expected
        );
    }
}

#[tokio::test]
async fn a_halt_mixes_with_other_errors_in_both_directions() {
    let dialogs = local().0;
    let as_error_data =
        Server::new(&dialogs, async |ask: Ask, _| Ok::<_, ErrorData>(ask.confirm("a", "m").await?));
    let boxed = Server::new(&dialogs, async |ask: Ask, _| {
        let inner = async { Ok::<_, Box<dyn std::error::Error + Send + Sync>>(ask.confirm("a", "m").await?) };
        inner.await.map_err(Halt::from).map_err(|halt| format!("{halt:?}"))
    });
    let from_error_data = Server::new(&dialogs, async |_, _| {
        Err::<(), Halt>(ErrorData::invalid_params("mine", Some(json!(1))).into())
    });
    let own = Server::new(&dialogs, async |_, _| "x".parse::<u8>().map(drop).map_err(Halt::failed));
    for &revision in Revision::ALL {
        let end = async |server: &Server| {
            Wire::to(server.clone(), revision).await.script([action("decline")]).await.end
        };
        assert_eq!(end(&as_error_data).await["result"]["content"][0]["text"], Halt::Declined.to_string());
        assert_eq!(text(&end(&boxed).await), "Declined");
        assert_eq!(
            end(&from_error_data).await["error"],
            json!({ "code": -32602, "message": "mine", "data": 1 })
        );
        assert_eq!(end(&own).await["result"]["content"][0]["text"], "invalid digit found in string");
    }
}

#[both_ways]
async fn a_question_from_a_spawned_task_fails_at_once() {
    let server = Server::new(&local().0, async |ask: Ask, _| {
        tokio::spawn(async move { ask.confirm("a", "m").await }).await.unwrap()
    });
    let moved = Server::new(&local().0, async |ask: Ask, _| {
        let mut question = Box::pin(async move { ask.confirm("a", "m").await });
        assert!(tokio::select! { biased; _ = &mut question => false, () = async {} => true });
        let (done, result) = tokio::sync::oneshot::channel();
        tokio::spawn(async move { done.send(question.await) });
        // Either the task fails first, or the round ends first and the task fails after it.
        result.await.unwrap()
    });
    for &revision in Revision::ALL {
        assert!(
            text(&Wire::to(server.clone(), revision).await.call(tool()).await)
                .contains("outside its handler's task")
        );
    }
    let tasks = || tokio::runtime::Handle::current().metrics().num_alive_tasks();
    let mut wire = Wire::to(moved, NEWEST).await;
    wire.call(tool()).await;
    tokio::task::yield_now().await;
    let before = tasks();
    for _ in 0..20 {
        wire.call(tool()).await;
    }
    crate::support::eventually(async || tasks() <= before).await;
}

#[both_ways]
async fn a_dialog_has_one_id_in_all_of_its_rounds() {
    let seen = std::sync::Arc::new(std::sync::Mutex::new(BTreeSet::new()));
    let ids = seen.clone();
    let server = Server::new(&local().0, move |ask: Ask, _: Count| {
        ids.lock().unwrap().insert(ask.id().unwrap());
        async move { ask.confirm("a", "m").await }
    });
    for &revision in Revision::ALL {
        assert_eq!(Wire::to(server.clone(), revision).await.script([yes()]).await.end["error"], Value::Null);
    }
    assert_eq!(seen.lock().unwrap().len(), 3);
}

#[both_ways]
async fn what_only_the_client_can_correct_stops_the_call_and_nobody_is_asked_again() {
    let malformed = "The client sent a malformed answer";
    let cases = [
        (json!({}), malformed),
        (action("SUBMITTED"), malformed),
        (accept(json!([])), malformed),
        (accept(json!({ "name": { "SUBMITTED": 1 } })), malformed),
        (json!({ "action": "decline", "content": [] }), "The person declined"),
    ];
    for &revision in Revision::ALL {
        for (result, start) in &cases {
            for server in [Server::booking(&local().0), Server::payment(&local().0)] {
                let mut wire = Wire::to(server, revision).await;
                let end = wire.script([result.clone()]).await.end;
                assert!(text(&end).starts_with(start) && !wire.heard.contains("SUBMITTED"), "{end}");
            }
        }
    }
}

#[both_ways]
async fn the_questions_of_a_join_arrive_in_the_order_asked() {
    for &revision in Revision::ALL {
        let dialogs = local().0;
        let server = Server::new(&dialogs, async |ask: Ask, _| {
            let ask = &ask;
            let each = (0..40)
                .map(|number: u8| async move { ask.confirm(&number.to_string(), number.to_string()).await });
            futures_util::future::try_join_all(each).await.map(|_| "done".to_owned())
        });
        let dialog = Wire::to(server, revision).await.dialog(async |_| yes()).await;
        let messages: Vec<u8> = dialog
            .questions
            .iter()
            .map(|question| question["message"].as_str().unwrap().parse().unwrap())
            .collect();
        assert_eq!((messages, text(&dialog.end)), ((0..40).collect(), "done"));
    }
}

#[test]
fn a_halt_comes_back_out_of_anyhow() {
    use anyhow::Context;
    let wrapped = Err::<(), _>(Halt::Denied).context("while paying").unwrap_err();
    assert!(matches!(Halt::from(wrapped), Halt::Denied));
    assert_eq!(Halt::from(anyhow::anyhow!("no funds")).to_string(), "no funds");
}

#[test]
fn no_error_of_serde_json_quotes_a_value() {
    let error = || serde_json::from_str::<u8>(r#""SECRET""#).unwrap_err();
    for halt in [error().into(), Halt::failed(error()), anyhow::Error::from(error()).into()] {
        assert_eq!(halt.to_string(), "the JSON does not have the expected shape (line 1, column 8)");
    }
}

#[both_ways]
async fn a_client_that_accepts_a_confirmation_with_no_content_three_times_is_offered_the_page() {
    for &revision in Revision::ALL {
        let (dialogs, staging) = local();
        let server = Server::new(&dialogs, async |ask: Ask, _| {
            ask.confirm("sure", "m").await.map(|()| "done".to_owned())
        });
        let person = async |question: &Value| {
            if question["mode"] == "url" {
                staging.approve(crate::server::record(question), &crate::server::me()).await.unwrap();
            }
            action("accept")
        };
        let dialog = Wire::to(server, revision).await.dialog(person).await;
        assert_eq!((text(&dialog.end), dialog.questions.len()), ("done", 4));
    }
}
