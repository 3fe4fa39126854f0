//! The witnesses of a breadth-first search. They share their starts, and those of one length lie side
//! by side, so that a million of them take little room and few allocations.

use crate::Value;
use std::sync::Arc;

/// An operation with its arguments.
pub(crate) type Input = (usize, Vec<Value>);

/// The last step of a witness, and where the rest lies in the level before.
type Link = (usize, Arc<Input>);

/// Witnesses of one length, above 0.
#[derive(Debug)]
struct Level {
    before: Option<Arc<Level>>,
    links: Box<[Link]>,
}

impl Drop for Level {
    // Level by level, since recursion would overflow the stack on a long witness.
    fn drop(&mut self) {
        while let Some(mut level) = self.before.take().and_then(Arc::into_inner) {
            self.before = level.before.take();
        }
    }
}

/// A sequence from reset.
#[derive(Clone, Debug, Default)]
pub(crate) struct Path {
    level: Option<Arc<Level>>,
    index: usize,
}

impl Path {
    #[inline]
    pub(crate) fn is(&self, other: &Path) -> bool {
        let place = |path: &Path| (path.level.as_ref().map(Arc::as_ptr), path.index);
        place(self) == place(other)
    }

    /// Becomes `other`. Counting references takes atomic operations, so it looks first.
    #[inline]
    pub(crate) fn share(&mut self, other: &Path) {
        self.index = other.index;
        if !self.is(other) {
            self.level = other.level.clone();
        }
    }

    pub(crate) fn last(&self) -> Option<&Input> {
        Some(&self.level.as_ref()?.links[self.index].1)
    }

    pub(crate) fn steps(&self) -> Vec<&Input> {
        let mut index = self.index;
        let levels = std::iter::successors(self.level.as_deref(), |level| level.before.as_deref());
        let mut steps = Vec::from_iter(levels.map(|level| {
            let (before, input) = &level.links[index];
            index = *before;
            &**input
        }));
        steps.reverse();
        steps
    }
}

/// The witness of each state by its number. State 0 is the one at reset.
#[derive(Default)]
pub(super) struct Paths {
    /// Each complete level, as the number of its first state and the witness of that.
    levels: Vec<(usize, Path)>,
    /// The states that follow them.
    growing: Vec<Link>,
    len: usize,
    /// The witness of the state that the search has come to, which is in the last complete level.
    current: Path,
}

impl Paths {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// How many lengths have all their witnesses.
    pub(super) fn level_count(&self) -> usize {
        self.levels.len()
    }

    /// How many witnesses are shorter than `length`.
    pub(super) fn shorter_than(&self, length: usize) -> usize {
        match self.levels.get(length) {
            Some((first, _)) => *first,
            None if length == self.levels.len() => self.len - self.growing.len(),
            None => self.len,
        }
    }

    pub(super) fn current(&self) -> &Path {
        &self.current
    }

    /// Adds the state that `input` leads to from the current one, or without one that at reset.
    pub(super) fn push(&mut self, input: Option<&Arc<Input>>) {
        match input {
            Some(input) => self.growing.push((self.current.index, input.clone())),
            None => self.levels.push((0, Path::default())),
        }
        self.len += 1;
    }

    /// Makes the next state the current one.
    pub(super) fn move_on(&mut self) {
        self.current.index += 1;
        if self.current.level.as_ref().is_none_or(|level| level.links.len() == self.current.index) {
            let first = self.len - self.growing.len();
            let links = std::mem::take(&mut self.growing).into();
            self.current = self.after_complete_levels(links);
            self.levels.push((first, self.current.clone()));
        }
    }

    /// The first of these `links`.
    fn after_complete_levels(&self, links: Box<[Link]>) -> Path {
        Path {
            level: Some(Arc::new(Level { before: self.current.level.clone(), links })),
            index: 0,
        }
    }

    pub(super) fn get(&self, state: usize) -> Path {
        if let Some(index) = state.checked_sub(self.len - self.growing.len()) {
            return self.after_complete_levels([self.growing[index].clone()].into());
        }
        let (first, path) = &self.levels[self.levels.partition_point(|(it, _)| *it <= state) - 1];
        Path { level: path.level.clone(), index: state - first }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_state_has_its_own_way_whether_or_not_its_level_is_complete() {
        let mut paths = Paths::default();
        paths.push(None);
        for ops in [&[1, 2][..], &[], &[3, 4]] {
            ops.iter().for_each(|op| paths.push(Some(&Arc::new((*op, Vec::new())))));
            paths.move_on();
        }
        paths.push(Some(&Arc::new((5, Vec::new()))));
        let ops = |state| Vec::from_iter(paths.get(state).steps().iter().map(|(op, _)| *op));
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(ops),
            [&[][..], &[1], &[2], &[2, 3], &[2, 4], &[2, 3, 5]]
        );
        assert_eq!([0, 1, 2, 3, 4].map(|length| paths.shorter_than(length)), [0, 1, 3, 5, 6]);
    }
}
