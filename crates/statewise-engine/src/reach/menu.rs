//! Lists the inputs of a state: all of them where they are few, and otherwise a fixed sample.

use super::Input;
use crate::hash::Prehashed;
use crate::runner::Runner;
use crate::{Domain, Rng, Stop, System, Value, fingerprint_of, hash_of};
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

/// The most inputs that one operation may have in one state.
pub(crate) const MOST_INPUTS: usize = 1024;

/// In a sample, a domain with more members than this gives a few, and an operation gives this many inputs.
const SMALL_DOMAIN: usize = 4;
const MOST_SAMPLED_INPUTS: usize = 32;

/// Bounds the memory for inputs that may be needed again.
const MOST_KNOWN_INPUTS: usize = 1 << 16;

/// The inputs of an operation, and whether they are all.
type Rows = (Vec<Arc<Input>>, bool);

pub(crate) struct Menu {
    ops: Vec<usize>,
    /// Without a seed, an operation with too many inputs gets none.
    seed: Option<u64>,
    /// The inputs of each, by their [`key`].
    known: Vec<HashMap<u64, Rows, Prehashed>>,
    known_count: usize,
    /// The operations whose inputs have been too many.
    pub sampled: Vec<usize>,
}

/// The simplest member, one beside it, and a random one. Parameters of one name get the same.
fn sample(domain: &Domain, name: &str, seed: u64) -> Vec<Value> {
    let mut rng = Rng::new(seed, hash_of(name));
    let mut members = vec![domain.simplest()];
    members.extend(match (domain, &members[0]) {
        (Domain::Int(_, max), Value::Int(simplest)) if simplest < max => {
            Some(Value::Int(simplest + 1))
        }
        _ => None,
    });
    for _ in 0..SMALL_DOMAIN {
        let member = domain.sample(&mut rng);
        if members.len() < 3 && !members.contains(&member) {
            members.push(member);
        }
    }
    members
}

impl Menu {
    pub(crate) fn new(ops: Vec<usize>, seed: Option<u64>) -> Menu {
        Menu {
            known: vec![HashMap::default(); ops.len()],
            known_count: 0,
            ops,
            seed,
            sampled: Vec::new(),
        }
    }

    /// Adds the inputs that are enabled now.
    pub(crate) fn list<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        inputs: &mut Vec<Arc<Input>>,
    ) -> Result<(), Stop> {
        for (op, known) in self.ops.iter().zip(&mut self.known) {
            if !runner.enabled(*op)? {
                continue;
            }
            let (rows, whole) = match key(runner, *op)?.map(|key| known.entry(key)) {
                Some(Entry::Occupied(entry)) => entry.into_mut(),
                Some(Entry::Vacant(entry))
                    if self.known_count < MOST_KNOWN_INPUTS || *entry.key() == FIXED =>
                {
                    let rows = rows(runner, *op, self.seed)?;
                    self.known_count += 1 + rows.0.len();
                    entry.insert(rows)
                }
                _ => &mut rows(runner, *op, self.seed)?,
            };
            if !*whole && !self.sampled.contains(op) {
                self.sampled.push(*op);
            }
            for row in &*rows {
                if runner.system.accepts(*op, &row.1)? {
                    inputs.push(row.clone());
                }
            }
        }
        Ok(())
    }
}

const FIXED: u64 = 0;

/// Identifies the inputs of `op`, where no more than its first parameter depends on the state.
fn key<S: System>(runner: &mut Runner<S>, op: usize) -> Result<Option<u64>, Stop> {
    let parameters = &runner.signature.operations[op].parameters;
    match parameters.iter().rposition(|parameter| parameter.fixed.is_none()) {
        None => return Ok(Some(FIXED)),
        // A thing that is traced has an origin, which differs from state to state.
        Some(0) if !runner.origins().active => {}
        Some(_) => return Ok(None),
    }
    Ok(match runner.domain(op)? {
        Domain::Int(min, max) => Some(fingerprint_of(&(false, min, max))),
        Domain::Things(count) if count <= MOST_INPUTS => {
            Some(fingerprint_of(&(true, runner.things(op, 0..count)?)))
        }
        _ => None,
    })
}

fn rows<S: System>(runner: &mut Runner<S>, op: usize, seed: Option<u64>) -> Result<Rows, Stop> {
    let mut rows = Vec::new();
    let whole = complete(runner, op, None, &mut rows)?;
    runner.trail.drop_pending();
    if !whole {
        rows.clear();
    }
    if let Some(seed) = seed.filter(|_| !whole) {
        complete(runner, op, Some(seed), &mut rows)?;
        runner.trail.drop_pending();
        let mut rng = Rng::new(seed, op as u64);
        while rows.len() > MOST_SAMPLED_INPUTS {
            rows.remove(1 + rng.below(rows.len() - 1));
        }
    }
    Ok((rows, whole))
}

/// Adds every way to complete the pending arguments of `op`, or with a `seed` a sample of them.
/// Returns false if they are too many.
fn complete<S: System>(
    runner: &mut Runner<S>,
    op: usize,
    seed: Option<u64>,
    rows: &mut Vec<Arc<Input>>,
) -> Result<bool, Stop> {
    let pending = runner.trail.pending();
    let index = pending.len();
    if index == runner.signature.operations[op].parameters.len() {
        rows.push(Arc::new((op, pending.to_vec())));
        return Ok(rows.len() <= MOST_INPUTS);
    }
    let domain = runner.domain(op)?;
    let parameter = &runner.signature.operations[op].parameters[index];
    let range = if let Domain::Things(count) = domain {
        &Domain::Int(0, count as i128 - 1)
    } else {
        &domain
    };
    let members = match seed {
        Some(seed) => {
            range.members(SMALL_DOMAIN).or_else(|| Some(sample(range, &parameter.name, seed)))
        }
        None => range.members(MOST_INPUTS),
    };
    let Some(members) = members else { return Ok(false) };
    // One look at them all, since the next may have them in another order.
    let mut things = match domain {
        Domain::Things(count) if count == members.len() => runner.things(op, 0..count)?,
        _ => Vec::new(),
    }
    .into_iter();
    for member in members {
        let arg = match (&domain, member) {
            (Domain::Things(_), Value::Int(position)) => match things.next() {
                Some(thing) => runner.picked(op, position as usize, thing),
                None => runner.pick(op, position as usize)?,
            },
            (_, member) => member,
        };
        runner.trail.choose(arg);
        if !complete(runner, op, seed, rows)? {
            return Ok(false);
        }
        runner.trail.args.pop();
    }
    Ok(true)
}
