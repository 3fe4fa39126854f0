//! Tells a real difference between two runs from what varies by itself.
//!
//! The expected run comes first, then the actual one, and then the expected one again. So a clock
//! that has moved between the first two has also moved between the first and the third.

use super::shape::{ORDER, Shape};
use statewise_engine::{Stop, Value};
use std::collections::{BTreeMap, BTreeSet};

/// The further runs of the expected side, the first time that something differs.
const FIRST_ROUNDS: usize = 4;

/// The further runs of both sides where something differs that has varied before. A choice among
/// few values, such as a duration in milliseconds, often comes out the same twice.
const WARY_ROUNDS: usize = 10;

/// The further runs of the expected side where an order differs, and something else has varied. Two
/// items that are sorted by random ids keep their order in every other run.
const ORDER_ROUNDS: usize = 24;

/// The further runs of both sides once an operation is known to fail, and only its shrinking is at stake.
const HASTY_ROUNDS: usize = 2;

/// A place with such a name is taken for a duration, if the program does not give the same twice.
const DURATIONS: [&str; 7] =
    ["took", "elapsed", "duration", "time", "latency", "ms`", "after \"in\""];

const MOST_PLACES_NAMED: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Expected,
    Actual,
}

/// Really runs a side once more. There is no result if its steps could not be taken this time.
pub type Rerun<'a> = dyn FnMut(Side) -> Result<Option<Value>, Stop> + 'a;

#[derive(Default)]
pub struct Variation {
    /// What has been seen to vary, by operation.
    places: BTreeMap<String, BTreeSet<String>>,
    /// The operations for which a difference has stood up to every further run.
    differed: BTreeSet<String>,
    /// Whether the verdict will be reported as it is.
    pub is_final: bool,
}

impl Variation {
    /// Whether `actual` really differs from `expected`, for `op`. It `may_be_old` if it rests on known results.
    pub fn differs(
        &mut self,
        op: &str,
        [expected, mut actual]: [Value; 2],
        may_be_old: bool,
        rerun: &mut Rerun,
    ) -> Result<bool, Stop> {
        let mut shape = Shape::of(&expected);
        if shape.fits(&actual) {
            return Ok(false);
        }
        for round in 0.. {
            if let Some(again) = rerun(Side::Expected)? {
                shape.widen(&again);
            }
            let places = self.places.entry(op.to_owned()).or_default();
            places.extend(shape.holes());
            if shape.fits(&actual) {
                return Ok(false);
            }
            let mut both = shape.clone();
            both.widen(&actual);
            let is_duration =
                |place: &String| DURATIONS.iter().any(|word| place.to_lowercase().contains(word));
            let differences = both.holes();
            let has_varied = differences.difference(places).all(is_duration);
            let may_be_shuffled =
                !places.is_empty() && differences.iter().any(|place| place.starts_with(ORDER));
            let rounds = match (has_varied, self.differed.contains(op)) {
                (true, true) if !self.is_final => HASTY_ROUNDS,
                (_, false) if may_be_shuffled => ORDER_ROUNDS,
                (true, _) => WARY_ROUNDS,
                (false, true) => 0,
                (false, false) => FIRST_ROUNDS,
            };
            if round >= rounds {
                break;
            } else if has_varied || may_be_old && round == 0 {
                let Some(again) = rerun(Side::Actual)? else { return Ok(false) };
                places.extend(differences.into_iter().filter(|_| has_varied && shape.fits(&again)));
                actual = again;
            }
        }
        self.differed.insert(op.to_owned());
        Ok(true)
    }

    /// Says what was masked.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.places.iter().filter(|(_, places)| !places.is_empty()).map(|(op, places)| {
            let mut named: Vec<_> = places.iter().take(MOST_PLACES_NAMED).cloned().collect();
            named.extend((places.len() > named.len()).then(|| "and more".into()));
            format!("in `{op}`, this varied by itself and was masked: {}", named.join("; "))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a list in the order b, a differs from one that is a, b for its first `steady` runs.
    fn order_differs(steady: usize) -> bool {
        let mut ids = 0_usize..;
        let mut list = |names: [&str; 2]| -> Value {
            let item = |name: &str| Value::map([("id", ids.next().into()), ("name", name.into())]);
            names.map(item).into_iter().collect()
        };
        let (first, mut runs) = ([list(["a", "b"]), list(["b", "a"])], 0);
        let mut rerun = |side| {
            runs += usize::from(side == Side::Expected);
            let is_steady = side == Side::Expected && runs < steady;
            Ok(Some(list(if is_steady { ["a", "b"] } else { ["b", "a"] })))
        };
        Variation::default().differs("list", first, false, &mut rerun).unwrap()
    }

    #[test]
    fn an_order_that_random_ids_may_have_set_needs_many_runs_to_count() {
        assert!(!order_differs(20));
        assert!(order_differs(usize::MAX));
    }
}
