//! What later modules make of a form's schema, kept beside it.

use std::any::Any;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use super::json::Node;
use super::{Form, FormError, Revision, render};

#[derive(Clone, Copy)]
pub(crate) enum Memo {
    Digest,
    #[cfg(feature = "rmcp")]
    Rmcp,
}

pub(super) type Memos = [Kept; 2];

#[derive(Clone, Default)]
pub(super) struct Kept {
    used: OnceCell<()>,
    made: OnceCell<Arc<dyn Any + Send + Sync>>,
}

impl<T> Form<T> {
    /// What `make` gives for the schema. That is kept only from the second use on, since a form with
    /// suggestions or live options is mostly used once.
    pub(crate) fn memo<M: Clone + Send + Sync + 'static>(
        &self,
        revision: Revision,
        memo: Memo,
        make: impl FnOnce(Node<'static>) -> M,
    ) -> Result<M, FormError> {
        let kept = &self.descriptor.rendered(revision).memos[memo as usize];
        if let Some(made) = kept.made.get().and_then(|made| made.downcast_ref::<M>()) {
            return Ok(made.clone());
        }
        let result = make(render::schema(self.fields(), revision)?);
        if kept.used.set(()).is_err() {
            kept.made.get_or_init(|| Arc::new(result.clone()));
        }
        Ok(result)
    }
}
