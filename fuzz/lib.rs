//! What the fuzz targets share: forms with every kind of field, and a dialog with no SDK.
#![expect(dead_code, reason = "the forms are only read into")]

use std::sync::LazyLock;

use elicit_runtime::dialog::adapter::{BoxFuture, Call, Client, NoResult, Outcome};
use elicit_runtime::protocol::{Capabilities, Request, Revision, WireError};
use elicit_runtime::{Ask, Dialogs, Elicit, Halt};
use serde_json::Value;

#[derive(Elicit)]
enum Size {
    S,
    M,
    #[elicit(title = "Large")]
    L,
}

macro_rules! every_field {
    ($(#[$attribute:meta])* $name:ident) => {
        #[derive(Elicit)]
        $(#[$attribute])*
        pub struct $name {
            #[elicit(min_length = 1, max_length = 5)]
            text: Option<String>,
            #[elicit(format = "email")]
            mail: Option<String>,
            #[elicit(format = "uri")]
            uri: Option<String>,
            day: Option<jiff::civil::Date>,
            time: Option<jiff::Timestamp>,
            #[elicit(min = -3, default = 2)]
            int: i8,
            big: Option<std::num::NonZeroU64>,
            float: Option<f32>,
            #[elicit(default = true)]
            flag: bool,
            one: Option<Size>,
            #[elicit(max_items = 2)]
            many: Vec<Size>,
        }
    };
}
every_field!(Everything);
every_field!(
    #[elicit(page)]
    EverythingOnAPage
);

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    static RUNTIME: LazyLock<tokio::runtime::Runtime> =
        LazyLock::new(|| tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap());
    RUNTIME.block_on(future)
}

/// One call on 2026-07-28, with a result for the question `q`.
pub async fn call<T>(
    dialogs: &Dialogs,
    mut state: Option<String>,
    result: Value,
    handler: impl AsyncFnOnce(Ask) -> Result<T, Halt>,
) -> Result<Outcome<Result<T, Halt>>, WireError> {
    let round = dialogs.round(Call {
        method: "tools/call",
        target: "fuzz",
        arguments: None,
        state: &mut state,
        responses: &mut Some([("q".to_owned(), result)].into()),
        http: None,
        revision: Some(Revision::V2026_07_28),
        capabilities: Capabilities::declared(true, true),
        client: Box::new(Silent),
    });
    round.run(async |ask| handler(ask?).await).await
}

struct Silent;

impl Client for Silent {
    fn cancelled(&self) -> BoxFuture<'_, ()> {
        Box::pin(std::future::pending())
    }

    fn request<'a>(
        &'a self,
        _: &'a str,
        _: &'a Request<()>,
        _: Revision,
    ) -> BoxFuture<'a, Result<String, NoResult>> {
        unreachable!()
    }

    fn notify(&self, _: Value) -> BoxFuture<'_, ()> {
        unreachable!()
    }

    fn progress(&self) -> BoxFuture<'_, ()> {
        unreachable!()
    }
}
