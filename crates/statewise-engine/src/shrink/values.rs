//! Passes that simplify arguments.

use super::gate::{Call, Gate, Halt};
use super::simpler::alternatives;
use crate::{Domain, System, Value};

/// At most this many values are simplified one by one; each costs runs of the whole sequence.
const MOST_SINGLY: usize = 96;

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
    fn visit(place: Place, calls: &[Call], found: &mut Vec<Place>) {
        let Some((value, _)) = place.get(calls) else { return };
        found.push(place.clone());
        for index in 0..value.part_count() {
            visit(Place { path: [&place.path[..], &[index]].concat(), ..place }, calls, found);
        }
    }
    let mut found = Vec::new();
    for (step, call) in calls.iter().enumerate() {
        (0..call.args.len())
            .for_each(|arg| visit(Place { step, arg, path: Vec::new() }, calls, &mut found));
    }
    found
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

    /// Simplifies all values of one name at once: to the simplest, or else to 0, 1, 2… in their order.
    pub(super) fn simplify_parameters(&mut self) -> Result<(), Halt> {
        let name = |gate: &Self, place: &Place| {
            gate.parameter(gate.best[place.step].op, place.arg).to_owned()
        };
        let mut names: Vec<_> = places(&self.best).iter().map(|place| name(self, place)).collect();
        names.sort();
        names.dedup();
        for wanted in names {
            let group: Vec<_> = places(&self.best)
                .into_iter()
                .filter(|place| name(self, place) == wanted)
                .collect();
            let simplest = |place: &Place| {
                let (value, domain) = place.get(&self.best).filter(|_| place.path.is_empty())?;
                value.choice().is_none().then(|| (place.clone(), domain.simplest()))
            };
            if !self.try_values(group.iter().filter_map(simplest).collect::<Vec<_>>())? {
                self.compact(&group)?;
            }
        }
        self.compact(&places(&self.best)).map(drop)
    }

    /// Renumbers the whole numbers in `group` from zero, keeping their order and equalities.
    fn compact(&mut self, group: &[Place]) -> Result<bool, Halt> {
        let number = |place: &Place| match place.get(&self.best)? {
            (Value::Int(number), Domain::Int(min, max)) => {
                Some((place.clone(), *number, 0.clamp(*min, *max)))
            }
            _ => None,
        };
        let numbers: Vec<_> = group.iter().filter_map(number).collect();
        let mut distinct: Vec<_> = numbers.iter().map(|(_, number, _)| *number).collect();
        distinct.sort_unstable();
        distinct.dedup();
        let renumbered = |(place, number, zero): (Place, i128, i128)| {
            (
                place,
                Value::Int(
                    zero.saturating_add(distinct.partition_point(|other| *other < number) as i128),
                ),
            )
        };
        self.try_values(numbers.into_iter().map(renumbered))
    }

    /// Simplifies values that are equal together, since they often matter only by being equal.
    pub(super) fn lower_equal_values(&mut self) -> Result<(), Halt> {
        let mut done = Vec::new();
        for place in places(&self.best).into_iter().rev().take(MOST_SINGLY) {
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
        let mut index = 0;
        let mut tried = 0;
        while tried < MOST_SINGLY
            && let Some(place) = places(&self.best).into_iter().nth(index)
        {
            let plain =
                place.get(&self.best).is_some_and(|(value, domain)| *value == domain.simplest());
            if !plain {
                self.simplify(&[place])?;
                tried += 1;
            }
            index += 1;
        }
        Ok(())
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
    for distance in (1..3).filter(|distance| *distance < failing) {
        if fails(at(distance))? {
            return Ok(());
        }
        passing = distance;
    }
    // A value that cannot go down by one or two is most likely exact.
    if failing > passing + 1
        && !fails(at(failing - 1))?
        && !(failing > passing + 2 && fails(at(failing / 2))?)
    {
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
