//! Tries other values for one argument, and puts what it takes to fail into words.

use super::{Ended, FEW, Inquiry, Slot, name_steps, numbers, samples};
use crate::wording::listed;
use crate::{Domain, System, Value};

/// The values that have been tried for a group of slots.
struct Tries<'g> {
    group: &'g [Slot],
    failing: Vec<Value>,
    passing: Vec<Value>,
    /// Whether some value kept a step from being taken.
    is_hemmed: bool,
}

fn ints(values: &[Value]) -> impl Iterator<Item = i128> {
    values
        .iter()
        .filter_map(|value| if let Value::Int(number) = value { Some(*number) } else { None })
}

impl Tries<'_> {
    /// The least and the greatest number that fails, if none between them passes.
    fn span(&self) -> Option<(i128, i128)> {
        let (least, most) = ints(&self.failing).min().zip(ints(&self.failing).max())?;
        ints(&self.passing).all(|number| !(least..most).contains(&number)).then_some((least, most))
    }

    /// The nearest numbers that pass, below and above a span.
    fn borders(&self, (least, most): (i128, i128)) -> [Option<i128>; 2] {
        [
            ints(&self.passing).filter(|number| *number < least).max(),
            ints(&self.passing).filter(|number| *number > most).min(),
        ]
    }
}

fn size(value: &Value) -> usize {
    if let Value::Text(text) = value { text.chars().count() } else { value.part_count() }
}

impl<S: System> Inquiry<'_, '_, S> {
    fn attempt(&mut self, tries: &mut Tries, value: Value) -> Result<bool, Ended> {
        if tries.failing.contains(&value) || tries.passing.contains(&value) {
            return Ok(tries.failing.contains(&value));
        }
        let fails = self.fails_with(tries.group, &value)?;
        match fails {
            Some(true) => tries.failing.push(value),
            Some(false) => tries.passing.push(value),
            None => tries.is_hemmed = true,
        }
        Ok(fails == Some(true))
    }

    /// What it takes of the value in `group` to fail, if any other could be tried. Its `rivals` have the
    /// same name, and other values.
    pub(super) fn describe(
        &mut self,
        group: &[Slot],
        rivals: &[Slot],
    ) -> Result<Option<String>, Ended> {
        let (slot, is_small) = (&group[0], group[0].domain.members(FEW).is_some());
        let mut tries = Tries {
            group,
            failing: vec![slot.value.clone()],
            passing: Vec::new(),
            is_hemmed: false,
        };
        let taken: Vec<_> = rivals.iter().map(|rival| &rival.value).filter(|_| !is_small).collect();
        for value in self.others(slot, &taken) {
            self.attempt(&mut tries, value)?;
        }
        if let (Domain::Int(min, max), false) = (&slot.domain, is_small) {
            self.find_edges(&mut tries, (*min, *max))?;
        }
        let Tries { failing, passing, is_hemmed, .. } = &tries;
        let is_rival = |value: &Value| rivals.iter().any(|rival| rival.value == *value);
        let finding = match (tries.span().map(|span| (span, tries.borders(span))), &passing[..]) {
            (_, []) if failing.len() == 1 => return Ok(None),
            (_, []) => {
                let mut excluded = Vec::new();
                for rival in rivals.iter().take(FEW).filter(|_| !is_small) {
                    excluded.extend(
                        (self.fails_with(group, &rival.value)? == Some(false))
                            .then(|| rival.clone()),
                    );
                }
                if excluded.is_empty() {
                    "any value".into()
                } else {
                    format!("any value but that of {}", name_steps(&numbers(&excluded)))
                }
            }
            _ if is_small
                && passing.iter().all(is_rival)
                && (failing.len() > 1 || self.fails_swapped(group, rivals)?) =>
            {
                let excluded = rivals.iter().filter(|rival| passing.contains(&rival.value));
                let excluded: Vec<_> = excluded.cloned().collect();
                format!("any value but that of {}", name_steps(&numbers(&excluded)))
            }
            _ if is_small => format!("only {}", listed(failing, "or")),
            (Some(((low, _), [_, None])), _) => format!("fails from {low}"),
            (Some(((_, high), [None, _])), _) => format!("fails up to {high}"),
            (Some(((low, high), _)), _) if low < high => format!("fails from {low} to {high}"),
            (_, [other, ..]) if failing.len() > 1 => format!(
                "some values, such as {}, but not {other}",
                listed(failing.iter().take(2), "and")
            ),
            _ if size(&slot.value) > 1
                && passing.iter().all(|value| size(value) < size(&slot.value)) =>
            {
                format!(
                    "no shorter value that was tried fails, and this has the length {}",
                    size(&slot.value)
                )
            }
            _ => format!("only {} of the values tried", slot.value),
        };
        Ok(Some(finding + if *is_hemmed { ", as far as the other steps allow" } else { "" }))
    }

    /// Whether it still fails if `group` and its `rivals` trade values. With two values to choose from,
    /// nothing else tells those that must differ from those that must be as they are.
    fn fails_swapped(&mut self, group: &[Slot], rivals: &[Slot]) -> Result<bool, Ended> {
        let changes = [(group, &rivals[0].value), (rivals, &group[0].value)];
        Ok(self.fails_after(&changes)? == Some(true))
    }

    /// Bisects towards the numbers that pass, as long as those that fail look like one range.
    fn find_edges(&mut self, tries: &mut Tries, (min, max): (i128, i128)) -> Result<(), Ended> {
        let Some(span) = tries.span().filter(|_| !tries.passing.is_empty()) else { return Ok(()) };
        let [below, above] = tries.borders(span);
        let (low, high) = (self.edge(tries, span.0, below)?, self.edge(tries, span.1, above)?);
        // Bisection finds an edge in any pattern, so each side of it gets a check of its own.
        let beside = [low.saturating_sub(2), high.saturating_add(2)]
            .into_iter()
            .filter(|number| (min..=max).contains(number));
        let parts =
            [(min, low), (low, high), (high, max)].into_iter().filter(|(from, to)| from < to);
        let drawn: Vec<_> = parts
            .flat_map(|(from, to)| vec![Domain::Int(from, to); samples::<S>()])
            .map(|part| part.sample(&mut self.rng))
            .collect();
        beside
            .map(Value::Int)
            .chain(drawn)
            .try_for_each(|value| self.attempt(tries, value).map(drop))
    }

    /// The last number that fails on the way from one that `fails` to one that `passes`.
    fn edge(
        &mut self,
        tries: &mut Tries,
        mut fails: i128,
        passes: Option<i128>,
    ) -> Result<i128, Ended> {
        let Some(mut passes) = passes else { return Ok(fails) };
        // An edge is mostly near, so the stride grows from 1 until it overshoots.
        let mut stride = 1;
        while fails.abs_diff(passes) > 1 {
            let step = stride.min(fails.abs_diff(passes) / 2);
            let next = if passes > fails {
                fails.saturating_add_unsigned(step)
            } else {
                fails.saturating_sub_unsigned(step)
            };
            *if self.attempt(tries, Value::Int(next))? { &mut fails } else { &mut passes } = next;
            stride = stride.saturating_mul(4);
        }
        Ok(fails)
    }
}
