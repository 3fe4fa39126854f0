//! Passes for a sequence from which no single step can be deleted.

use super::gate::{Call, Gate, Halt};
use super::steps::SHORT;
use crate::{Domain, Rng, System, Value};

/// Random changes are given up after about this many steps without success.
const MOST_JIGGLE_STEPS: usize = 16_384;

impl<S: System> Gate<'_, '_, S> {
    /// Deletes two steps of which one undoes the other.
    pub(super) fn delete_pairs(&mut self) -> Result<bool, Halt> {
        let reach = if self.best.len() <= SHORT { SHORT } else { 1 };
        for second in self.movable().rev() {
            for first in (self.movable().start..second).rev().take(reach) {
                let (does, undoes) = (&self.best[first], &self.best[second]);
                let opposed = self.best.len() < 8
                    || does.op != undoes.op
                        && (does.moves && undoes.moves
                            || does.args.iter().any(|arg| undoes.args.contains(arg))
                            || first + 1 == second);
                if opposed && self.delete(|index, _| index == first || index == second)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Moves a step to the place of a later one on the same key, which may only have refreshed it.
    pub(super) fn fuse_steps(&mut self) -> Result<bool, Halt> {
        for second in self.movable().rev().take(2 + SHORT * SHORT / self.best.len()) {
            let later = &self.best[second];
            let same_key = |index: &usize| {
                self.best[*index].op != later.op
                    && later
                        .args
                        .first()
                        .is_some_and(|key| self.best[*index].args.first() == Some(key))
            };
            let Some(first) = (self.movable().start..second).find(same_key) else { continue };
            let mut candidate = self.best.clone();
            candidate[second] = candidate[first].clone();
            candidate.remove(first);
            if self.accept(&candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Pours the lists of each run of one operation into as few steps as will hold them.
    pub(super) fn pack_lists(&mut self) -> Result<bool, Halt> {
        let mut packed: Vec<Call> = Vec::new();
        for call in &self.best {
            let mut call = call.clone();
            if let Some(last) = packed.last_mut().filter(|last| last.op == call.op)
                && let Some(arg) =
                    call.domains.iter().position(|domain| matches!(domain, Domain::List(..)))
                && let (Value::List(into), Value::List(from), Domain::List(_, _, most)) =
                    (&mut last.args[arg], &mut call.args[arg], &last.domains[arg])
            {
                into.extend(from.drain(..from.len().min(most - into.len())));
                if from.is_empty() {
                    continue;
                }
            }
            packed.push(call);
        }
        Ok(packed.len() < self.best.len() && self.accept(&packed)?)
    }

    /// Replaces two steps of one operation by one, with their numbers added or their lists joined.
    pub(super) fn merge_steps(&mut self) -> Result<bool, Halt> {
        for first in self.movable().rev().take(2 + SHORT * SHORT / self.best.len().max(1)) {
            let op = self.best[first].op;
            let later = (first + 1..self.best.len()).filter(|index| self.best[*index].op == op);
            let args = 0..self.best[first].args.len();
            let pairs: Vec<_> = later
                .take(2)
                .flat_map(|second| args.clone().map(move |arg| (second, arg)))
                .collect();
            for (second, arg) in pairs {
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

    /// Deletes a step that later indices count, and lowers them by one. A step that chose what
    /// it made takes the thing that now stands in that place.
    pub(super) fn delete_and_renumber(&mut self) -> Result<bool, Halt> {
        for deleted in self.movable().rev().take(SHORT) {
            let mut candidate = self.without(|index, _| index == deleted);
            let mut lowered = false;
            for call in &mut candidate[deleted..] {
                for (arg, domain) in call.args.iter_mut().zip(&call.domains) {
                    if let Value::Pick(pick) = arg
                        && pick.choice.origin.take_if(|origin| origin.step == deleted).is_some()
                    {
                        lowered = true;
                    }
                    if let (Value::Int(number), Domain::Int(min, max)) = (arg, domain)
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

    /// Deletes some steps and changes the rest at random. It is the only way out where other values
    /// or another order would let fewer steps do. It tries harder once it has helped.
    pub(super) fn jiggle(&mut self) -> Result<bool, Halt> {
        let mut rng = Rng::new(self.accepted() as u64, self.best.len() as u64);
        let mut helped = false;
        loop {
            let length = self.best.len().max(1);
            let tries = if self.is_rugged {
                MOST_JIGGLE_STEPS / length
            } else {
                (2 * length).min(MOST_JIGGLE_STEPS / 4 / length)
            };
            if self.movable().len() < 4
                || !self.is_varied()
                || !self.try_jiggles(tries.min(4 * length * length), &mut rng)?
            {
                return Ok(helped);
            }
            (helped, self.is_rugged) = (true, true);
        }
    }

    /// Where most steps are alike it is their number that matters, and other passes have settled that.
    pub(super) fn is_varied(&self) -> bool {
        self.best.chunk_by(|a, b| (a.op, &a.args) == (b.op, &b.args)).count() * 3 > self.best.len()
    }

    fn try_jiggles(&mut self, tries: usize, rng: &mut Rng) -> Result<bool, Halt> {
        let movable = self.movable();
        for _ in 0..tries {
            let mut candidate = self.best.clone();
            let deletions = 1 << rng.below(movable.len().ilog2() as usize);
            let mut at = 0;
            for done in 0..deletions {
                let left = movable.len() - done;
                at = if done > 0 && !rng.one_in(4) { at.min(left - 1) } else { rng.below(left) };
                candidate.remove(movable.start + at);
            }
            let left = movable.len() - deletions;
            for _ in 0..1 + rng.below(2) {
                match rng.below(4) {
                    0 => {
                        let call = candidate.remove(movable.start + rng.below(left));
                        candidate.insert(movable.start + rng.below(left), call);
                    }
                    1 => self.swap_argument(candidate.len() - 1, &mut candidate, rng),
                    _ => self.swap_argument(rng.below(candidate.len()), &mut candidate, rng),
                }
            }
            // The damage may now take longer to show, and a run ends as soon as it does.
            let last = candidate[candidate.len() - 1].clone();
            if last.moves {
                candidate.resize((candidate.len() + left / 2).min(self.best.len() - 1), last);
            }
            if self.accept(&candidate)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Gives the step at `index` one argument that the best has under that name, or a number next to it.
    fn swap_argument(&self, index: usize, candidate: &mut [Call], rng: &mut Rng) {
        let call = &mut candidate[index];
        let Some(arg) = (!call.args.is_empty()).then(|| rng.below(call.args.len())) else { return };
        let is_namesake =
            |other: &Call, at: usize| self.parameter(other.op, at) == self.parameter(call.op, arg);
        let namesakes: Vec<_> = self
            .best
            .iter()
            .flat_map(|other| {
                (0..other.args.len()).filter(|at| is_namesake(other, *at)).map(|at| &other.args[at])
            })
            .collect();
        call.args[arg] = match *rng.choose(&namesakes) {
            Value::Int(number) => Value::Int(number.saturating_add(*rng.choose(&[0, 0, 0, 1, -1]))),
            other => other.clone(),
        };
    }

    /// Brings steps of one operation together, which reads better and lets other passes go on.
    pub(super) fn reorder(&mut self) -> Result<bool, Halt> {
        let mut sorted = self.best.clone();
        let movable = self.movable();
        if movable.len() < 2 {
            return Ok(false);
        }
        sorted[movable.clone()].sort_by_key(|call| call.op);
        self.accept(&sorted)
    }
}
