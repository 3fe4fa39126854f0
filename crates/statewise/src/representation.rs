//! Holds a machine's representation states against each other, and against a design if there is one.

use crate::{Machine, Predicate};
use statewise_engine::{Breach, Coverage, Fault, Move, Signature, Stop, Trail, Value, hash_of};
use std::any::Any;
use std::collections::{BTreeSet, HashMap};

/// A design FSM that follows a machine.
pub(crate) trait Follower {
    /// Follows a reset, or a step with its arguments. `readings` are the measures and then the predicates.
    fn follow(
        &mut self,
        step: Option<(usize, &[Value])>,
        readings: &[Value],
    ) -> Result<Option<Breach>, Stop>;
    fn state(&self) -> Option<String>;
    fn label(&self) -> i64;
    fn taken(&self) -> Vec<usize>;
    fn fingerprint(&self) -> u64;
    fn state_names(&self) -> Vec<String>;
    fn is_in(&self, state: &str) -> bool;
    fn save(&self) -> Box<dyn Any>;
    fn restore(&mut self, saved: &dyn Any);
    fn coverage(&self) -> Coverage;
    fn leads(&self, signature: &Signature) -> Vec<Trail>;
}

pub(crate) struct Representation {
    predicates: Vec<Predicate>,
    by_name: HashMap<&'static str, usize>,
    /// The predicates of each group.
    groups: Vec<Vec<usize>>,
    design: Option<Box<dyn Follower>>,
    /// Which predicates hold now.
    holding: Vec<bool>,
    sightings: Vec<u64>,
    /// The predicate before, if any, with the operation; and the one after.
    moves: BTreeSet<(Option<(usize, usize)>, usize)>,
    /// The last state error, from which its assertion is written.
    pub breach: Option<Breach>,
}

/// A representation's state, to go with a clone of its machine.
pub(crate) struct Saved(Vec<bool>, Option<Box<dyn Any>>);

impl Representation {
    /// There is none for a machine without predicates and without a design.
    pub(crate) fn new<M: Machine>(design: Option<Box<dyn Follower>>) -> Option<Representation> {
        let predicates = M::predicates();
        let (holding, sightings) = (vec![false; predicates.len()], vec![0; predicates.len()]);
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (index, predicate) in predicates.iter().enumerate() {
            match groups.iter_mut().find(|group| predicates[group[0]].group == predicate.group) {
                Some(group) => group.push(index),
                None => groups.push(vec![index]),
            }
        }
        (!predicates.is_empty() || design.is_some()).then(|| Representation {
            by_name: predicates.iter().map(|predicate| predicate.name).zip(0..).collect(),
            predicates,
            groups,
            design,
            holding,
            sightings,
            moves: BTreeSet::new(),
            breach: None,
        })
    }

    /// The design state, which a failure of the next step belongs to.
    pub(crate) fn design_state(&self) -> Option<String> {
        self.design.as_ref()?.state()
    }

    /// The design's transitions that the last step took.
    pub(crate) fn taken(&self) -> Vec<usize> {
        self.design.as_ref().map_or_else(Vec::new, |design| design.taken())
    }

    /// The design state, or else the predicates that hold.
    pub(crate) fn name(&self) -> String {
        let holding = self.predicates.iter().zip(&self.holding).filter(|(_, holds)| **holds);
        self.design_state().unwrap_or_else(|| {
            holding.map(|(predicate, _)| predicate.name).collect::<Vec<_>>().join(" and ")
        })
    }

    /// Identifies the state of the design, if there is one.
    pub(crate) fn fingerprint(&self) -> Option<u64> {
        self.design.as_ref().map(|design| design.fingerprint())
    }

    pub(crate) fn state_names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.design.iter().flat_map(|design| design.state_names()).collect();
        names.retain(|name| !self.by_name.contains_key(name.as_str()));
        self.predicates.iter().map(|predicate| predicate.name.to_owned()).chain(names).collect()
    }

    pub(crate) fn is_in(&self, state: &str) -> bool {
        match self.by_name.get(state) {
            Some(predicate) => self.holding[*predicate],
            None => self.design.as_ref().is_some_and(|design| design.is_in(state)),
        }
    }

    /// Sequences that should cover what the design still lacks.
    pub(crate) fn leads(&self, signature: &Signature) -> Vec<Trail> {
        self.design.as_ref().map_or_else(Vec::new, |design| design.leads(signature))
    }

    /// Makes the last of the `measures` tell this state from the others.
    pub(crate) fn show(&self, measures: &mut [i64]) {
        measures[measures.len() - 1] = self.label();
    }

    /// Checks `machine` after a reset or a step.
    pub(crate) fn check<M: Machine>(
        &mut self,
        machine: &M,
        step: Option<(usize, &[Value])>,
    ) -> Result<(), Stop> {
        let before = std::mem::replace(&mut self.holding, machine.holding());
        for now in (0..self.holding.len()).filter(|index| self.holding[*index]) {
            self.sightings[now] += 1;
            let was = (0..before.len()).find(|index| {
                before[*index] && self.predicates[*index].group == self.predicates[now].group
            });
            self.moves.insert((was.zip(step.map(|(op, _)| op)), now));
        }
        self.breach = match &mut self.design {
            Some(design) => {
                let readings = machine
                    .readings()
                    .into_iter()
                    .chain(self.holding.iter().copied().map(Value::Bool));
                design.follow(step, &readings.collect::<Vec<_>>())?
            }
            None => self.groups.iter().find_map(|group| self.partition_of(group)),
        };
        self.breach.as_ref().map_or(Ok(()), |breach| {
            Err(Fault { expected: None, actual: None, ..breach.fault() }.into())
        })
    }

    fn partition_of(&self, group: &[usize]) -> Option<Breach> {
        let holding = || group.iter().filter(|predicate| self.holding[**predicate]);
        if holding().count() == 1 {
            return None;
        }
        let name = |predicate: &usize| self.predicates[*predicate].name;
        Breach::find(&Vec::from_iter(group.iter().map(name)), &Vec::from_iter(holding().map(name)))
    }

    /// Tells the current representation and design states from the others.
    fn label(&self) -> i64 {
        self.design.as_ref().map_or_else(|| hash_of(&self.holding) as i64, |design| design.label())
    }

    /// The assertion that the last state error breaks.
    pub(crate) fn assertion(&self) -> Option<String> {
        let Breach { expected, holding } = self.breach.as_ref()?;
        let calls = |names: &[String], joint| {
            names.iter().map(|name| format!("machine.{name}()")).collect::<Vec<_>>().join(joint)
        };
        Some(match (&holding[..], &expected[..]) {
            ([_, _, ..], _) => format!("assert!(!({}));", calls(holding, " && ")),
            (_, []) => format!("assert!(!{});", calls(holding, "")),
            _ => format!("assert!({});", calls(expected, " || ")),
        })
    }

    pub(crate) fn save(&self) -> Saved {
        Saved(self.holding.clone(), self.design.as_ref().map(|design| design.save()))
    }

    pub(crate) fn restore(&mut self, saved: &Saved) {
        self.holding.clone_from(&saved.0);
        self.design.iter_mut().zip(&saved.1).for_each(|(design, saved)| design.restore(&**saved));
    }

    pub(crate) fn coverage(&self, op_name: impl Fn(usize) -> String) -> Coverage {
        let name = |predicate: usize| self.predicates[predicate].name.to_owned();
        let named = |(from, to): &(Option<(usize, usize)>, usize)| Move {
            group: self.predicates[*to].group.to_owned(),
            from: from.map(|(was, op)| (name(was), op_name(op))),
            to: name(*to),
        };
        Coverage {
            representation: (0..self.sightings.len())
                .map(|index| (name(index), self.sightings[index]))
                .collect(),
            moves: self.moves.iter().map(named).collect(),
            ..self.design.as_ref().map(|design| design.coverage()).unwrap_or_default()
        }
    }
}
