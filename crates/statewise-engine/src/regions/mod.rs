//! Failure regions: what may vary in a shrunk failure while it still fails. All of it is sampled.

mod bad_state;
mod describe;

use crate::pace::Pace;
use crate::runner::{Fit, Found, Kind, Runner};
use crate::wording::listed;
use crate::{Domain, Rng, Shortcuts, Stop, System, Value};

/// A domain with up to this many members is tried whole, and a larger one at some random values.
const FEW: usize = 8;

fn samples<S: System>() -> usize {
    if S::DEAR_STEPS { 3 } else { 24 }
}

/// One argument, in steps that are equal or that must agree on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// The parameter's name, or several names.
    pub argument: String,
    /// The steps, numbered from 1.
    pub steps: Vec<usize>,
    /// What it takes to fail, such as "fails from 256".
    pub finding: String,
}

/// The number of a step, and the readonly step that fails after it.
type BadStep = (usize, String);

/// A parameter in a run of equal steps.
#[derive(Clone)]
struct Slot {
    steps: std::ops::Range<usize>,
    parameter: usize,
    name: String,
    value: Value,
    domain: Domain,
}

/// Its budget is spent, or the run is over.
struct Ended(Option<Stop>);

struct Inquiry<'a, 'p, S: System> {
    runner: &'a mut Runner<S>,
    pace: &'a Pace<'p>,
    steps: Vec<(usize, Vec<Value>)>,
    kind: Kind,
    at_end: bool,
    last_step: u64,
    rng: Rng,
}

/// The regions of `found`, and the step after which its state looks bad, as far as `budget` steps can tell.
pub(crate) fn find<S: System>(
    runner: &mut Runner<S>,
    pace: &Pace,
    found: &Found,
    budget: u64,
) -> Result<(Vec<Region>, Option<BadStep>), Stop> {
    let mut inquiry = Inquiry {
        steps: found.trail.iter().map(|(op, args)| (op, args.to_vec())).collect(),
        kind: found.kind(),
        at_end: found.at_end,
        last_step: runner.tally.steps + budget,
        rng: Rng::new(pace.settings.seed, found.trail.len() as u64),
        runner,
        pace,
    };
    inquiry.runner.allow(Shortcuts::All);
    let (mut regions, mut bad) = (Vec::new(), None);
    match inquiry.vary(&mut regions).and_then(|()| inquiry.find_bad_state().map(|step| bad = step))
    {
        Err(Ended(Some(Stop::Interrupted))) => Err(Stop::Interrupted),
        _ => Ok((regions, bad)),
    }
}

fn numbers(slots: &[Slot]) -> Vec<usize> {
    let mut steps: Vec<_> =
        slots.iter().flat_map(|slot| slot.steps.clone()).map(|index| index + 1).collect();
    steps.dedup();
    steps
}

fn name_steps(steps: &[usize]) -> String {
    let runs = steps.chunk_by(|a, b| a + 1 == *b).flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{first} to {last}")],
        few => few.iter().map(ToString::to_string).collect(),
    });
    format!("step{} {}", if steps.len() > 1 { "s" } else { "" }, listed(runs, "and"))
}

impl std::fmt::Display for Region {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.argument, self.finding)
    }
}

impl<S: System> Inquiry<'_, '_, S> {
    /// Runs `steps` up to a failure, and shows `each` domain. There is no answer if one does not fit.
    fn run(
        &mut self,
        steps: &[(usize, Vec<Value>)],
        mut each: impl FnMut(Domain),
    ) -> Result<Option<Option<Found>>, Ended> {
        if self.pace.host.interrupted() {
            return Err(Ended(Some(Stop::Interrupted)));
        } else if self.runner.tally.steps >= self.last_step {
            return Err(Ended(None));
        }
        let mut result = self.runner.reset();
        for (op, args) in steps {
            if result.is_err() {
                break;
            }
            match self.runner.fit(*op, args, Fit::Strict, &mut each) {
                Ok(Ok(())) => result = self.runner.apply(*op),
                Ok(Err(_)) => return Ok(None),
                Err(stop) => result = Err(stop),
            }
        }
        let at_end = self.at_end && result.is_ok();
        let result = if at_end { self.runner.finish() } else { result };
        match self.runner.judge(result, at_end) {
            Ok(judged) => Ok(Some(judged.err())),
            // A value that the model cannot take says nothing against the failure.
            Err(Stop::Broken(_)) => Ok(None),
            Err(stop) => Err(Ended(Some(stop))),
        }
    }

    /// Whether it fails in the same way with `value` in these `slots`, if the steps can be taken then.
    fn fails_with(&mut self, slots: &[Slot], value: &Value) -> Result<Option<bool>, Ended> {
        self.fails_after(&[(slots, value)])
    }

    /// The same for several such `changes` at once.
    fn fails_after(&mut self, changes: &[(&[Slot], &Value)]) -> Result<Option<bool>, Ended> {
        let mut steps = self.steps.clone();
        for (slots, value) in changes {
            for slot in *slots {
                let changed = &mut steps[slot.steps.clone()];
                changed.iter_mut().for_each(|(_, args)| args[slot.parameter] = (*value).clone());
            }
        }
        Ok(self
            .run(&steps, drop)?
            .map(|found| found.is_some_and(|found| found.kind() == self.kind)))
    }

    /// The arguments that could have another value.
    fn slots(&mut self) -> Result<Vec<Slot>, Ended> {
        let (steps, mut domains) = (self.steps.clone(), Vec::new());
        if steps.iter().all(|(_, args)| args.is_empty()) {
            return Ok(Vec::new());
        }
        self.run(&steps, |domain| domains.push(domain))?;
        let (mut slots, mut start, mut offset) = (Vec::new(), 0, 0);
        for ((op, args), times) in crate::repeats(&steps) {
            // Two or three equal steps may each matter in their own way.
            let length = if times > 3 { times } else { 1 };
            for part in (start..start + times).step_by(length).map(|first| first..first + length) {
                for (parameter, (value, domain)) in
                    args.iter().zip(domains.iter().skip(offset)).enumerate()
                {
                    let name =
                        self.runner.signature.operations[*op].parameters[parameter].name.clone();
                    let is_free = value.choice().is_none() && domain.members(1).is_none();
                    slots.extend(is_free.then(|| Slot {
                        steps: part.clone(),
                        parameter,
                        name,
                        value: value.clone(),
                        domain: domain.clone(),
                    }));
                }
                offset += args.len() * part.len();
            }
            start += times;
        }
        Ok(slots)
    }

    /// Values to try for `slot` other than those that are `taken`, with the nearest first.
    fn others(&mut self, slot: &Slot, taken: &[&Value]) -> Vec<Value> {
        let domain = &slot.domain;
        let mut values = domain.members(FEW).unwrap_or_else(|| {
            let edges = match (domain, &slot.value) {
                (Domain::Int(min, max), Value::Int(own)) => [
                    own.saturating_add(1),
                    own.saturating_add(2),
                    own.saturating_sub(1),
                    *max,
                    *min,
                ]
                .map(|number| Value::Int(number.clamp(*min, *max)))
                .into(),
                (Domain::Float(min, max), _) => {
                    vec![Value::Float(*max), Value::Float(*min), domain.simplest()]
                }
                _ => vec![domain.simplest()],
            };
            edges
                .into_iter()
                .chain((0..samples::<S>()).map(|_| domain.sample(&mut self.rng)))
                .collect()
        });
        let mut seen = std::collections::HashSet::new();
        values.retain(|value| {
            *value != slot.value && !taken.contains(&value) && seen.insert(value.clone())
        });
        values
    }

    fn vary(&mut self, regions: &mut Vec<Region>) -> Result<(), Ended> {
        let all = self.slots()?;
        let rivals = |slot: &Slot| {
            all.iter()
                .filter(|other| other.name == slot.name && other.value != slot.value)
                .cloned()
                .collect::<Vec<_>>()
        };
        let (mut groups, mut bound): (Vec<Vec<Slot>>, Vec<Slot>) = Default::default();
        for slot in &all {
            let has_equal = all.iter().filter(|other| other.value == slot.value).count() > 1;
            let other = self
                .others(slot, &rivals(slot).iter().map(|rival| &rival.value).collect::<Vec<_>>())
                .into_iter()
                .next();
            match other.filter(|_| has_equal) {
                Some(other)
                    if self.fails_with(std::slice::from_ref(slot), &other)? != Some(true) =>
                {
                    bound.push(slot.clone())
                }
                _ => groups.push(vec![slot.clone()]),
            }
        }
        // Equal arguments that cannot change alone may be able to together: those of one name, or else all.
        for by_name in [true, false] {
            for slot in bound.clone() {
                let is_alike = |other: &Slot| {
                    other.value == slot.value && (!by_name || other.name == slot.name)
                };
                let alike: Vec<_> = bound.iter().filter(|other| is_alike(other)).cloned().collect();
                let is_first = alike.len() > 1
                    && (&alike[0].steps, alike[0].parameter) == (&slot.steps, slot.parameter);
                let other = self
                    .others(
                        &slot,
                        &rivals(&slot).iter().map(|rival| &rival.value).collect::<Vec<_>>(),
                    )
                    .into_iter()
                    .next();
                if let Some(other) = other.filter(|_| is_first)
                    && self.fails_with(&alike, &other)? == Some(true)
                {
                    bound.retain(|other| !is_alike(other));
                    groups.push(alike);
                }
            }
        }
        groups.extend(bound.into_iter().map(|slot| vec![slot]));
        groups.sort_by_key(|group| (group[0].steps.start, group[0].parameter));
        for group in groups {
            let mut names: Vec<_> = group.iter().map(|slot| &slot.name).collect();
            names.sort();
            names.dedup();
            let Some(finding) = self.describe(&group, &rivals(&group[0]))? else { continue };
            let steps = numbers(&group);
            let namesakes = all.iter().filter(|slot| slot.name == group[0].name).count();
            let finding = match group.len() {
                1 if namesakes == 1 => finding,
                1 => format!("{finding}, in {}", name_steps(&steps)),
                _ => format!("{finding}, the same in {}", name_steps(&steps)),
            };
            regions.push(Region { argument: listed(names, "and"), steps, finding });
        }
        Ok(())
    }
}
