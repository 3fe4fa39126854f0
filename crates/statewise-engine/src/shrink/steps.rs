//! Passes that delete steps.

use super::gate::{Call, Gate, Halt};
use crate::System;
use crate::search::Witnesses;
use std::collections::HashMap;
use std::ops::Range;

/// A run of a longer sequence than this is too dear to try every small change.
pub(super) const SHORT: usize = 24;

/// In a long sequence, chunks of one make-up are given up on after this many have had to stay.
const SAMPLES: usize = 3;

impl<S: System> Gate<'_, '_, S> {
    /// The indices of the steps that may be deleted.
    pub(super) fn movable(&self) -> Range<usize> {
        let (head, tail) = self.pinned();
        head..self.best.len().saturating_sub(tail).max(head)
    }

    pub(super) fn without(&self, deleted: impl Fn(usize, &Call) -> bool) -> Vec<Call> {
        let movable = self.movable();
        let kept =
            self.best.iter().filter(|call| !(movable.contains(&call.id) && deleted(call.id, call)));
        kept.cloned().collect()
    }

    pub(super) fn delete(&mut self, deleted: impl Fn(usize, &Call) -> bool) -> Result<bool, Halt> {
        self.accept(&self.without(deleted))
    }

    /// Keeps only the steps that share an argument with the last, as those on one key do.
    pub(super) fn keep_related(&mut self) -> Result<(), Halt> {
        for wanted in
            self.best.last().map_or(Vec::new(), |last| last.args.iter().take(2).cloned().collect())
        {
            let related = |call: &Call| call.args.iter().any(|arg| arg.plain() == wanted.plain());
            if self.best.iter().filter(|call| related(call)).count() * 2 <= self.best.len()
                && self.delete(|_, call| !related(call))?
            {
                break;
            }
        }
        Ok(())
    }

    /// Keeps only the last few steps, and then twice as many. Short candidates are cheap, and often enough.
    pub(super) fn keep_suffix(&mut self) -> Result<(), Halt> {
        let mut kept = 0;
        while kept * 2 <= self.movable().len() {
            let cut = self.movable().end - kept;
            if self.delete(|index, _| index < cut)? {
                break;
            }
            kept = kept * 2 + 3;
        }
        Ok(())
    }

    /// Cuts the steps between two states that look the same, all at once.
    pub(super) fn cut_loops(&mut self) -> Result<(), Halt> {
        let last: HashMap<u64, usize> = self.best.iter().map(|call| (call.view, call.id)).collect();
        let mut kept = vec![false; self.best.len()];
        let mut index = self.movable().start;
        while index < self.best.len() {
            index = last[&self.best[index].view];
            kept[index] = true;
            index += 1;
        }
        if !self.delete(|index, _| !kept[index])? {
            // The last time that the state looked as it did at first is likely a real return to it.
            let start = self.best.get(self.movable().start).map_or(0, |call| last[&call.view]);
            self.delete(|index, _| index < start)?;
        }
        Ok(())
    }

    /// Replaces the start by a shorter way that the search knows to a state which looks the same.
    pub(super) fn swap_in_witness(&mut self, witnesses: &Witnesses) -> Result<(), Halt> {
        let known = self.best.iter().filter_map(|call| Some((call.id, witnesses.get(&call.cell)?)));
        let best = known
            .filter(|(id, witness)| witness.len + 1 + self.best.len() / 4 < *id)
            .max_by_key(|(id, witness)| id - witness.len);
        if let Some((cut, witness)) = best {
            let start = Call::all_of(&witness.trail).take(witness.len);
            self.accept(&start.chain(self.best[cut..].iter().cloned()).collect::<Vec<_>>())?;
        }
        Ok(())
    }

    /// How many of the steps that may be deleted each operation has, the commonest first.
    fn census(&self) -> Vec<(usize, usize)> {
        let mut ops: Vec<_> = self.movable().map(|index| self.best[index].op).collect();
        ops.sort_unstable();
        let mut counts: Vec<_> = crate::repeats(&ops).map(|(op, count)| (count, *op)).collect();
        counts.sort_unstable_by(|a, b| b.cmp(a));
        counts
    }

    /// Whether it is long, and mostly of one or two operations.
    pub(super) fn is_monotonous(&self) -> bool {
        self.best.len() > SHORT
            && self.census().iter().take(2).map(|(count, _)| count).sum::<usize>() * 8
                > self.best.len() * 7
    }

    /// Drops whole kinds of operation: first all but the commonest, and then each that is common.
    pub(super) fn drop_operations(&mut self) -> Result<(), Halt> {
        let counts = self.census();
        let [(_, commonest), others @ ..] = &counts[..] else { return Ok(()) };
        if !others.is_empty() && !self.delete(|_, call| call.op != *commonest)? {
            for (count, op) in others {
                if *count > 2 && count * 8 >= self.best.len() || self.best.len() > 4 * SHORT {
                    self.delete(|_, call| call.op == *op)?;
                }
            }
        }
        Ok(())
    }

    /// Deletes chunks of halving sizes. Early steps go first, as they are the least likely to matter.
    pub(super) fn delete_chunks(&mut self) -> Result<(), Halt> {
        let mut chunk = self.movable().len().max(2);
        while chunk > 1 {
            chunk = if self.movable().len() < 8 { 1 } else { chunk.min(self.movable().len()) / 2 };
            let mut refusals = HashMap::new();
            let mut start = self.movable().start;
            while start < self.movable().end {
                let range = start..(start + chunk).min(self.movable().end);
                let refused = refusals.entry(make_up(&self.best[range.clone()])).or_insert(0);
                let worth_a_try = *refused < SAMPLES.max(SHORT * SHORT / self.best.len());
                if worth_a_try && self.delete(|index, _| range.contains(&index))? {
                    *refused = 0;
                } else {
                    (*refused, start) = (*refused + 1, range.end);
                }
            }
        }
        Ok(())
    }
}

/// Which kinds of step there are in `chunk`.
fn make_up(chunk: &[Call]) -> Vec<(usize, bool)> {
    let mut kinds: Vec<_> = chunk.iter().map(|call| (call.op, call.moves)).collect();
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}
