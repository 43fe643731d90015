//! Keeps what is made from a form's schema, such as its digest, for the next time that the form is asked.

use std::any::Any;
use std::sync::Arc;

use once_cell::sync::OnceCell;

use crate::digest::{Digest, Hasher};
use crate::form::descriptor::Descriptor;
use crate::form::schema::render;
use crate::form::{Form, FormError, Revision};
use crate::json::Node;

/// What is made from a schema.
#[derive(Clone, Copy)]
pub(crate) enum Memo {
    Digest,
    NeedsReshaping,
    #[cfg(feature = "rmcp")]
    Rmcp,
}

type Memos = [Memoized; 3];

#[derive(Default)]
struct Memoized {
    used: OnceCell<()>,
    made: OnceCell<Arc<dyn Any + Send + Sync>>,
}

impl Descriptor {
    /// What `make` gives for the schema.
    pub(crate) fn memo<M: Clone + Send + Sync + 'static>(
        &self,
        revision: Revision,
        memo: Memo,
        make: impl FnOnce(Node<'static>) -> M,
    ) -> Result<M, FormError> {
        self.kept(revision, memo, || render::schema(&self.fields, revision).map(make))
    }

    /// What `make` gives. That is kept only from the second use on, since a form with
    /// suggestions or live options is mostly used once.
    pub(super) fn kept<M: Clone + Send + Sync + 'static>(
        &self,
        revision: Revision,
        memo: Memo,
        make: impl FnOnce() -> Result<M, FormError>,
    ) -> Result<M, FormError> {
        let attached = self.rendered(revision).attached.get_or_init(|| Arc::new(Memos::default()));
        let unkept = Memoized::default();
        let kept = attached.downcast_ref::<Memos>().map_or(&unkept, |memos| &memos[memo as usize]);
        if let Some(made) = kept.made.get().and_then(|made| made.downcast_ref::<M>()) {
            return Ok(made.clone());
        }
        let result = make()?;
        if kept.used.set(()).is_err() {
            kept.made.get_or_init(|| Arc::new(result.clone()));
        }
        Ok(result)
    }
}

/// The digest of a form's schema. It is part of a stored format.
pub(super) fn digest_of(form: &Form<()>) -> Result<Digest, FormError> {
    form.descriptor.memo(Revision::V2026_07_28, Memo::Digest, |schema| {
        Hasher::new("elicit schema v1").unordered(&schema.into_value()).finish()
    })
}
