//! A fixture on the `protocol` functions, for the scenario that answers without having been asked.
//! A dialog ignores such an answer.

use elicit_runtime::protocol::{Request, RequestError, Response, Revision};
use elicit_runtime::rmcp::to_request;
use elicit_runtime::{Elicit, Halt};
use rmcp::handler::server::tool::InputResponses;
use rmcp::model::{CallToolResponse, CallToolResult, ContentBlock, InputRequest, InputRequiredResult};
use rmcp::{ServerHandler, tool, tool_handler, tool_router};

use crate::conformance::Name;

pub(crate) fn name_request() -> Result<Request<Name>, RequestError> {
    Request::form("Who is there?", Name::form())
}

pub(crate) struct Stateless;

#[tool_router]
impl Stateless {
    /// Asks one question, and keeps no state
    #[tool]
    fn test_input_required_result_elicitation(
        InputResponses(responses): InputResponses,
    ) -> Result<CallToolResponse, Halt> {
        let request = name_request()?;
        match request.response(&responses, "user_name") {
            Response::Accepted(Name { name }) => {
                Ok(CallToolResult::success(vec![ContentBlock::text(format!("Hello, {name}!"))]).into())
            }
            Response::Declined => Err(Halt::Declined),
            Response::Cancelled => Err(Halt::Cancelled),
            Response::Missing | Response::Invalid(_) | Response::Consented => {
                let request = InputRequest::Elicitation(to_request(&request, Revision::V2026_07_28)?);
                Ok(InputRequiredResult::from_input_requests([("user_name".to_owned(), request)].into())
                    .into())
            }
        }
    }
}

#[tool_handler(name = "stateless")]
impl ServerHandler for Stateless {}
