//! Witnesses that share their starts, so that a million of them take little room.

use crate::Value;
use std::sync::Arc;

/// An operation with its arguments.
pub(crate) type Input = (usize, Vec<Value>);

/// A sequence from reset, held by its last step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path(Option<Arc<Link>>);

#[derive(Debug)]
struct Link {
    before: Path,
    input: Arc<Input>,
}

impl Path {
    pub(crate) fn then(&self, input: Arc<Input>) -> Path {
        Path(Some(Arc::new(Link { before: self.clone(), input })))
    }

    /// Becomes `other`. Counting references takes atomic operations, so it looks first.
    #[inline]
    pub(crate) fn share(&mut self, other: &Path) {
        if self.0.as_ref().map(Arc::as_ptr) != other.0.as_ref().map(Arc::as_ptr) {
            *self = other.clone();
        }
    }

    /// All but its last step, and that step.
    pub(crate) fn split_last(&self) -> Option<(&Path, &Input)> {
        self.0.as_deref().map(|link| (&link.before, &*link.input))
    }

    pub(crate) fn steps(&self) -> Vec<&Input> {
        let links = std::iter::successors(self.split_last(), |(before, _)| before.split_last());
        let mut steps: Vec<_> = links.map(|(_, input)| input).collect();
        steps.reverse();
        steps
    }
}

impl Drop for Path {
    // Link by link, since recursion would overflow the stack on a long one.
    fn drop(&mut self) {
        while let Some(mut link) = self.0.take().and_then(Arc::into_inner) {
            self.0 = link.before.0.take();
        }
    }
}
