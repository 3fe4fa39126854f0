//! The tree of prefixes: what each sequence that has run did at its last step.

use crate::hash::{Prehashed, mix};
use std::collections::HashMap;

/// Stands for the check at the end of a sequence.
const END: u64 = u64::MAX;

/// A sequence from reset, by its hash.
#[derive(Clone, Copy, Default)]
pub(super) struct Prefix(u64);

impl Prefix {
    /// It with one more step, which has this hash.
    pub(super) fn then(self, step: u64) -> Prefix {
        Prefix(mix(self.0, step))
    }

    pub(super) fn ended(self) -> Prefix {
        self.then(END)
    }
}

#[derive(Default)]
pub(super) struct Prefixes {
    fails: HashMap<u64, bool, Prehashed>,
    /// Whether one has been seen both to pass and to fail.
    pub unsteady: bool,
}

impl Prefixes {
    pub(super) fn note(&mut self, prefix: Prefix, fails: bool) {
        self.unsteady |= self.fails.insert(prefix.0, fails).is_some_and(|earlier| earlier != fails);
    }

    /// The steps that run can differ from those proposed, so a proposal gets an entry of its own.
    pub(super) fn note_proposal(&mut self, proposal: Prefix) {
        self.fails.insert(!proposal.0, false);
    }

    /// The sequence of these `steps`, unless running it could show nothing new. It `ends` with a final check, or not.
    pub(super) fn untried(&self, steps: impl Iterator<Item = u64>, ends: bool) -> Option<Prefix> {
        let (mut prefix, mut has_run) = (Prefix::default(), true);
        for step in steps {
            prefix = prefix.then(step);
            match self.fails.get(&prefix.0).filter(|_| has_run) {
                Some(true) => return None,
                verdict => has_run = verdict.is_some(),
            }
        }
        let is_known = has_run && (!ends || self.fails.contains_key(&prefix.ended().0));
        (!is_known && !self.fails.contains_key(&!prefix.0)).then_some(prefix)
    }
}

/// statewise tests its own cache, against a list of whole sequences.
#[cfg(test)]
mod tests {
    use super::*;
    use statewise::generate::list;

    #[derive(Default)]
    struct Cache {
        prefixes: Prefixes,
        verdicts: HashMap<Vec<u64>, bool>,
        proposals: Vec<Vec<u64>>,
        unsteady: bool,
    }

    fn prefix(steps: &[u64]) -> Prefix {
        steps.iter().fold(Prefix::default(), |prefix, step| prefix.then(*step))
    }

    #[statewise::machine]
    impl Cache {
        #[op]
        fn run(&mut self, #[from(list(0..2, 1..4))] steps: Vec<u64>, fails: bool, ends: bool) {
            let steps = [steps, Vec::from_iter(ends.then_some(END))].concat();
            for length in 1..=steps.len() {
                let fails = fails && length == steps.len();
                self.prefixes.note(prefix(&steps[..length]), fails);
                self.unsteady |=
                    self.verdicts.insert(steps[..length].to_vec(), fails) == Some(!fails);
            }
        }

        #[op]
        fn propose(&mut self, #[from(list(0..2, 1..4))] steps: Vec<u64>) {
            self.prefixes.note_proposal(prefix(&steps));
            self.proposals.push(steps);
        }

        #[op]
        fn ask(&self, #[from(list(0..2, 1..4))] steps: Vec<u64>, ends: bool) {
            let fails_on_the_way =
                (1..=steps.len()).any(|length| self.verdicts.get(&steps[..length]) == Some(&true));
            let whole = [steps.clone(), Vec::from_iter(ends.then_some(END))].concat();
            let is_known = fails_on_the_way
                || self.verdicts.contains_key(&whole)
                || self.proposals.contains(&steps);
            assert_eq!(self.prefixes.untried(steps.into_iter(), ends).is_none(), is_known);
        }

        #[invariant]
        fn notices_a_changed_verdict(&self) -> bool {
            self.prefixes.unsteady == self.unsteady
        }
    }

    #[test]
    fn it_skips_just_what_would_show_nothing_new() {
        let outcome = statewise::Check::<Cache>::new().seed(1).steps(20_000).run();
        assert_eq!(outcome.verdict(), statewise::Verdict::Passed, "{:#?}", outcome.failures);
    }
}
