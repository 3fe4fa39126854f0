//! Passes that simplify arguments.

use super::gate::{Call, Gate, Halt};
use super::simpler::alternatives;
use super::steps::SHORT;
use crate::{Domain, System, Value};
use std::collections::BTreeMap;

/// Each value that is simplified on its own costs runs of the whole sequence. So the number of
/// them times its length is kept below this.
const SINGLE_VALUE_STEPS: usize = 256;

/// A number up to this is small already.
const FEW: u128 = 16;

/// Where a value stands: the step, the argument, and then the way into it.
#[derive(Clone, PartialEq)]
struct Place {
    step: usize,
    arg: usize,
    path: Vec<usize>,
}

impl Place {
    fn get<'a>(&self, calls: &'a [Call]) -> Option<(&'a Value, &'a Domain)> {
        let call = calls.get(self.step)?;
        let mut found = (call.args.get(self.arg)?, call.domains.get(self.arg)?);
        for index in &self.path {
            let (value, domain) = found;
            found = (
                (*index < value.part_count()).then(|| value.part(*index))?,
                domain.part(value, *index)?,
            );
        }
        Some(found)
    }

    fn set(&self, calls: &mut [Call], value: Value) {
        let root = &mut calls[self.step].args[self.arg];
        *self.path.iter().fold(root, |value, index| value.part_mut(*index)) = value;
    }
}

/// Every value in `calls`, each before its parts.
fn places(calls: &[Call]) -> Vec<Place> {
    let mut found = Vec::new();
    (0..calls.len()).for_each(|step| places_in(calls, step, &mut found));
    found
}

fn places_in(calls: &[Call], step: usize, found: &mut Vec<Place>) {
    let mut waiting: Vec<_> = (0..calls[step].args.len())
        .rev()
        .map(|arg| Place { step, arg, path: Vec::new() })
        .collect();
    while let Some(place) = waiting.pop() {
        let Some((value, _)) = place.get(calls) else { continue };
        waiting.extend(
            (0..value.part_count())
                .rev()
                .map(|index| Place { path: [&place.path[..], &[index]].concat(), ..place }),
        );
        found.push(place);
    }
}

impl<S: System> Gate<'_, '_, S> {
    fn try_values(
        &mut self,
        changes: impl IntoIterator<Item = (Place, Value)>,
    ) -> Result<bool, Halt> {
        let mut candidate = self.best.clone();
        for (place, value) in changes {
            if place.get(&candidate).is_some() {
                place.set(&mut candidate, value);
            }
        }
        self.accept(&candidate)
    }

    /// Simplifies all values of one name at once: to the simplest, or else to 0, 1, 2…
    pub(super) fn simplify_parameters(&mut self) -> Result<(), Halt> {
        let name = |gate: &Self, place: &Place| {
            gate.parameter(gate.best[place.step].op, place.arg).to_owned()
        };
        let mut names: Vec<_> = places(&self.best).iter().map(|place| name(self, place)).collect();
        names.sort();
        names.dedup();
        // Where this works, it spares a run for each name.
        if self.flatten(&places(&self.best))? {
            return Ok(());
        }
        let group = |gate: &Self, wanted: &str| -> Vec<_> {
            places(&gate.best).into_iter().filter(|place| name(gate, place) == wanted).collect()
        };
        let mut varied = Vec::new();
        for wanted in &names {
            let group = group(self, wanted);
            // In a long run, it is often enough that the first or the last value stands out.
            let is_long = group.len() > SHORT;
            if !(self.flatten(&group)?
                || is_long
                    && (self.flatten(&group[1..])? || self.flatten(&group[..group.len() - 1])?))
            {
                varied.push(wanted);
            }
        }
        let together: Vec<_> = places(&self.best)
            .into_iter()
            .filter(|place| varied.contains(&&name(self, place)))
            .collect();
        if !self.renumber(&together)? && varied.len() > 1 {
            for wanted in varied {
                self.renumber(&group(self, wanted))?;
            }
        }
        Ok(())
    }

    /// Gives each whole argument in `group` its simplest value.
    fn flatten(&mut self, group: &[Place]) -> Result<bool, Halt> {
        let simplest = |place: &Place| {
            let (value, domain) = place.get(&self.best).filter(|_| place.path.is_empty())?;
            (value.choice().is_none() && *value != domain.simplest())
                .then(|| (place.clone(), domain.simplest()))
        };
        let changes: Vec<_> = group.iter().filter_map(simplest).collect();
        Ok(!changes.is_empty() && self.try_values(changes)?)
    }

    /// Numbers the whole numbers in `group` from zero, keeping their equalities: in the order in
    /// which they appear, or else in their own.
    fn renumber(&mut self, group: &[Place]) -> Result<bool, Halt> {
        let number = |place: &Place| match place.get(&self.best)? {
            (Value::Int(number), Domain::Int(min, max)) => {
                Some((place.clone(), *number, 0.clamp(*min, *max)))
            }
            _ => None,
        };
        let numbers: Vec<_> = group.iter().filter_map(number).collect();
        let mut by_appearance = BTreeMap::new();
        for (_, number, _) in &numbers {
            let next = by_appearance.len() as i128;
            by_appearance.entry(*number).or_insert(next);
        }
        let by_size = by_appearance.keys().copied().zip(0..).collect();
        for ranks in [by_appearance, by_size] {
            if self.try_values(numbers.iter().map(|(place, number, zero)| {
                (place.clone(), Value::Int(zero.saturating_add(ranks[number])))
            }))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Simplifies values that are equal together, since they often matter only by being equal.
    pub(super) fn lower_equal_values(&mut self) -> Result<(), Halt> {
        let mut done = Vec::new();
        for place in places(&self.best).into_iter().rev().take(self.most_singly()) {
            let Some((value, _)) =
                place.get(&self.best).filter(|(value, _)| value.part_count() == 0)
            else {
                continue;
            };
            if done.contains(value) {
                continue;
            }
            done.push(value.clone());
            let equal =
                |other: &Place| other.get(&self.best).is_some_and(|(other, _)| other == value);
            let group: Vec<_> = places(&self.best).into_iter().filter(equal).collect();
            if group.len() > 1 {
                self.simplify(&group)?;
            }
        }
        Ok(())
    }

    pub(super) fn simplify_arguments(&mut self) -> Result<(), Halt> {
        // From the end, where the arguments that matter are. A list that shrinks gives up its parts.
        let mut left = self.most_singly();
        for step in (0..self.best.len()).rev() {
            let mut index = 0;
            while left > 0 && step < self.best.len() {
                let mut own = Vec::new();
                places_in(&self.best, step, &mut own);
                let complex = |place: &Place| {
                    place.get(&self.best).is_some_and(|(value, domain)| *value != domain.simplest())
                };
                let Some(next) = own.iter().skip(index).position(complex) else { break };
                self.simplify(&own[index + next..][..1])?;
                (index, left) = (index + next + 1, left - 1);
            }
        }
        Ok(())
    }

    /// How many values lie within the arguments.
    pub(super) fn parts(&self) -> usize {
        self.best.iter().flat_map(|call| &call.args).map(Value::nested_count).sum()
    }

    fn most_singly(&self) -> usize {
        (SINGLE_VALUE_STEPS / (1 + self.best.len() + self.parts() / 8)).clamp(4, 256)
    }

    /// Gives the places of `group`, which hold equal values, the simplest value that still fails.
    fn simplify(&mut self, group: &[Place]) -> Result<(), Halt> {
        let set = |gate: &mut Self, value: &Value| {
            gate.try_values(group.iter().map(|place| (place.clone(), value.clone())))
        };
        'again: while let Some((value, domain)) = group[0].get(&self.best) {
            if let (&Value::Int(number), &Domain::Int(min, max)) = (value, domain) {
                return lower(number, 0.clamp(min, max), max, |number| {
                    set(self, &Value::Int(number))
                });
            }
            for other in alternatives(value, domain) {
                if set(self, &other)? {
                    continue 'again;
                }
            }
            if let Some((&Value::Float(number), &Domain::Float(min, max))) =
                group[0].get(&self.best)
                && number.fract() == 0.0
                && number.abs() <= 1e15
            {
                return lower(
                    number as i128,
                    0f64.clamp(min.ceil(), max.floor()) as i128,
                    max as i128,
                    |number| set(self, &Value::Float(number as f64)),
                );
            }
            break;
        }
        Ok(())
    }
}

/// Finds the number nearest to `zero` that `fails` accepts, on the guess that all beyond some
/// threshold do. A few small ones go first, as they often work where the guess is wrong.
fn lower(
    mut number: i128,
    zero: i128,
    max: i128,
    mut fails: impl FnMut(i128) -> Result<bool, Halt>,
) -> Result<(), Halt> {
    if number == zero || fails(zero)? {
        return Ok(());
    }
    if number < 0 && number > i128::MIN && -number <= max && fails(-number)? {
        number = -number;
    }
    let at = |distance: u128| {
        if number > zero {
            zero.wrapping_add(distance as i128)
        } else {
            zero.wrapping_sub(distance as i128)
        }
    };
    let (mut passing, mut failing) = (0, number.abs_diff(zero));
    for distance in (1..3).filter(|_| failing > FEW) {
        if fails(at(distance))? {
            return Ok(());
        }
        passing = distance;
    }
    // A value that can go down neither by one nor by half is most likely exact.
    if failing / 2 > passing && fails(at(failing / 2))? {
        failing /= 2;
    } else if failing - 1 > passing && fails(at(failing - 1))? {
        (passing, failing) = (passing.max(failing / 2), failing - 1);
    } else {
        return Ok(());
    }
    while failing > passing + 1 {
        // Halving the magnitude first finds a low threshold in few runs.
        let middle = if failing / 8 > passing {
            (passing.max(1).isqrt() * failing.isqrt()).max(passing + 1)
        } else {
            passing + (failing - passing) / 2
        };
        if fails(at(middle))? { failing = middle } else { passing = middle }
    }
    Ok(())
}
