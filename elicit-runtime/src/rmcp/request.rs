//! Our requests as rmcp's.

use rmcp::model::{ElicitRequest, ElicitRequestParams};

use super::schema::typed;
use crate::dialog::Memo;
use crate::form::{Flaw, FormError};
use crate::protocol::{Request, RequestError, Revision};

/// A request as rmcp's own type, for a handler that uses the [`protocol`](crate::protocol) module directly.
pub fn to_request<T>(request: &Request<T>, revision: Revision) -> Result<ElicitRequest, RequestError> {
    let message = request.message().to_owned();
    let params = match request.as_form() {
        Some(form) => {
            let requested_schema =
                form.descriptor.memo(revision, Memo::Rmcp, typed)?.ok_or(FormError::from(Flaw::Syntax))?;
            ElicitRequestParams::FormElicitationParams { meta: None, message, requested_schema }
        }
        None => {
            request.to_json(revision)?;
            // rmcp's client wants an id on every revision.
            let (url, elicitation_id) = (
                request.as_url().unwrap_or_default().to_owned(),
                request.id().unwrap_or_default().to_owned(),
            );
            ElicitRequestParams::UrlElicitationParams { meta: None, message, url, elicitation_id }
        }
    };
    Ok(ElicitRequest::new(params))
}
