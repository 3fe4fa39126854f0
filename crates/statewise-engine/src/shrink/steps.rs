//! Passes that delete, merge and reorder steps.

use super::gate::{Call, Gate, Halt};
use crate::{System, Value};
use std::collections::HashMap;
use std::ops::Range;

/// Passes that try every pair of steps run only on sequences up to this long.
const SHORT: usize = 24;

impl<S: System> Gate<'_, '_, S> {
    /// The indices of the steps that may be deleted.
    pub(super) fn movable(&self) -> Range<usize> {
        let (head, tail) = self.pinned();
        head..self.best.len().saturating_sub(tail).max(head)
    }

    fn without(&self, deleted: impl Fn(usize, &Call) -> bool) -> Vec<Call> {
        let movable = self.movable();
        let kept =
            self.best.iter().filter(|call| !(movable.contains(&call.id) && deleted(call.id, call)));
        kept.cloned().collect()
    }

    fn delete(&mut self, deleted: impl Fn(usize, &Call) -> bool) -> Result<bool, Halt> {
        self.accept(&self.without(deleted))
    }

    /// Keeps only the last 1, 2, 4… steps. Short candidates are cheap, and often enough.
    pub(super) fn keep_suffix(&mut self) -> Result<(), Halt> {
        let mut kept = 0;
        while kept * 4 <= self.movable().len() {
            let cut = self.movable().end - kept;
            if self.delete(|index, _| index < cut)? {
                break;
            }
            kept = kept * 4 + 3;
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

    /// Drops every step of one operation, the commonest first.
    pub(super) fn drop_operations(&mut self) -> Result<(), Halt> {
        let mut ops: Vec<_> = self.movable().map(|index| self.best[index].op).collect();
        ops.sort_unstable();
        let mut counts: Vec<_> = crate::repeats(&ops).map(|(op, count)| (count, *op)).collect();
        counts.sort_unstable();
        for (_, op) in counts.into_iter().rev() {
            self.delete(|_, call| call.op == op)?;
        }
        Ok(())
    }

    /// Deletes chunks of halving sizes, from the end backwards.
    pub(super) fn delete_chunks(&mut self) -> Result<(), Halt> {
        let mut chunk = self.movable().len().div_ceil(2);
        while chunk > 0 {
            let mut end = self.movable().end;
            while end > self.movable().start {
                let start = end.saturating_sub(chunk);
                self.delete(|index, _| (start..end).contains(&index))?;
                end = start.min(self.movable().end);
            }
            chunk = if chunk == 1 { 0 } else { chunk.min(self.movable().len()).div_ceil(2) };
        }
        Ok(())
    }

    /// Deletes two steps of which one undoes the other.
    pub(super) fn delete_pairs(&mut self) -> Result<bool, Halt> {
        let reach = if self.best.len() <= SHORT { SHORT } else { 1 };
        for second in self.movable().rev() {
            for first in (self.movable().start..second).rev().take(reach) {
                let differ = self.best[first].op != self.best[second].op;
                if differ && self.delete(|index, _| index == first || index == second)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Replaces two steps of one operation by one, with their numbers added or their lists joined.
    pub(super) fn merge_steps(&mut self) -> Result<bool, Halt> {
        for first in self.movable().rev().take(SHORT) {
            let op = self.best[first].op;
            let Some(second) =
                (first + 1..self.best.len()).find(|index| self.best[*index].op == op)
            else {
                continue;
            };
            for arg in 0..self.best[first].args.len() {
                let merged = match (&self.best[first].args[arg], &self.best[second].args[arg]) {
                    (Value::Int(a), Value::Int(b)) => Value::Int(a.saturating_add(*b)),
                    (Value::List(a), Value::List(b)) => Value::List([&a[..], b].concat()),
                    _ => continue,
                };
                let mut candidate = self.best.clone();
                candidate[second].args[arg] = merged;
                candidate.remove(first);
                if self.accept(&candidate)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Deletes a step that later indices count, and lowers them by one.
    pub(super) fn delete_and_renumber(&mut self) -> Result<bool, Halt> {
        for deleted in self.movable().rev().take(SHORT) {
            let mut candidate = self.without(|index, _| index == deleted);
            let mut lowered = false;
            for call in &mut candidate[deleted..] {
                for (arg, domain) in call.args.iter_mut().zip(&call.domains) {
                    if let (Value::Int(number), crate::Domain::Int(min, max)) = (arg, domain)
                        && *number > *min
                        && max.abs_diff(*min) <= self.best.len() as u128
                    {
                        *number -= 1;
                        lowered = true;
                    }
                }
            }
            if lowered && self.accept(&candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Brings steps of one operation together, which reads better and lets other passes go on.
    pub(super) fn reorder(&mut self) -> Result<bool, Halt> {
        let mut sorted = self.best.clone();
        let movable = self.movable();
        if movable.len() < 2 {
            return Ok(false);
        }
        sorted[movable.clone()].sort_by_key(|call| call.op);
        if self.accept(&sorted)? {
            return Ok(true);
        }
        for second in movable.skip(1).rev().take(SHORT) {
            let mut candidate = self.best.clone();
            candidate.swap(second - 1, second);
            if candidate[second].op != candidate[second - 1].op && self.accept(&candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
