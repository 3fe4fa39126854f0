//! A profile that has been checked against a system, with its names resolved.

use super::Weighted;
use super::arguments::Source;
use super::bars::check_weight;
use crate::wording::{listed, quoted};
use crate::{Bar, Histogram, KindOfUse, Profile, ProfileError, Weights};
use statewise_engine::{Rng, Signature, Value};

type Checked<T> = Result<T, ProfileError>;

pub(crate) struct Plan {
    /// They add up to 1.
    pub shares: Vec<f64>,
    pub kinds: Vec<KindPlan>,
}

pub(crate) struct KindPlan {
    lengths: Option<Weighted<(u64, u64)>>,
    pub(super) until: Option<String>,
    pub(super) finishes_at_dead_end: bool,
    pub(super) is_stressed: bool,
    pub(super) weights: Weighted<usize>,
    pub(super) states: Vec<(String, Weighted<usize>)>,
    pub(super) first: Option<Weighted<usize>>,
    /// By operation.
    pub(super) after: Vec<Option<Weighted<usize>>>,
    /// By operation and parameter.
    pub(super) args: Vec<Vec<Source>>,
}

impl KindPlan {
    pub(super) fn draw_length(&self, rng: &mut Rng) -> Option<u64> {
        let (min, max) = self.lengths.as_ref()?.draw(rng)?;
        Some(min + rng.up_to((max - min).into()) as u64)
    }
}

impl Plan {
    /// With a `stress` factor, the plan of the profile's extremes.
    pub(crate) fn new(
        profile: &Profile,
        signature: &Signature,
        states: &[String],
        stress: Option<f64>,
    ) -> Checked<Plan> {
        if profile.kinds.is_empty() {
            return Err(ProfileError::new("it needs at least one kind of use"));
        }
        let planner = Planner { signature, states, stress };
        let named: Vec<_> = profile.kinds.iter().map(|kind| (kind.name.clone(), kind)).collect();
        let kinds = each(&named, |_, kind| planner.kind(kind))?;
        let shares = profile.kinds.iter().map(|kind| planner.weight(kind.share));
        let total: f64 = shares.clone().sum();
        Ok(Plan { shares: shares.map(|share| share / total).collect(), kinds })
    }

    /// Whether any kind of use gives `op` a weight anywhere.
    pub(crate) fn weighs(&self, op: usize) -> bool {
        self.kinds.iter().any(|kind| {
            let by_state = kind.states.iter().map(|(_, weights)| weights);
            let by_place = kind.first.iter().chain(kind.after.iter().flatten());
            by_state.chain(by_place).chain([&kind.weights]).any(|weights| weights.contains(&op))
        })
    }
}

/// Checks each entry under its key, which must be its own.
fn each<T, U>(
    entries: &[(String, T)],
    mut check: impl FnMut(&str, &T) -> Checked<U>,
) -> Checked<Vec<U>> {
    let checked = entries.iter().enumerate().map(|(index, (key, value))| {
        let is_repeated = entries[..index].iter().any(|(earlier, _)| earlier == key);
        if is_repeated { Err(ProfileError::new("it is given twice")) } else { check(key, value) }
            .map_err(|error| error.under(key))
    });
    checked.collect()
}

fn unknown(what: &str, name: &str, known: Vec<&String>) -> ProfileError {
    let known = if known.is_empty() { "none".to_owned() } else { listed(known) };
    ProfileError::new(format!("there is no {what} {}; the system has {known}", quoted(name)))
}

struct Planner<'a> {
    signature: &'a Signature,
    states: &'a [String],
    stress: Option<f64>,
}

impl Planner<'_> {
    fn kind(&self, kind: &KindOfUse) -> Checked<KindPlan> {
        let under = |key| move |error: ProfileError| error.under(key);
        if !check_weight(kind.share).is_ok_and(|share| share > 0.0) {
            return Err(ProfileError::new("a share must be a number above 0").under("share"));
        } else if kind.steps.is_none() && kind.until.is_none() {
            return Err(ProfileError::new("it needs `steps` or `until`, to end a trial"));
        }
        let mut after = vec![None; self.signature.operations.len()];
        each(&kind.after, |op, weights| {
            after[self.op(op)?] = Some(self.table(weights)?);
            Ok(())
        })
        .map_err(under("after"))?;
        let given = |weights: &Weights| (!weights.is_empty()).then(|| self.table(weights));
        let lengths = kind.steps.as_ref().map(|steps| self.lengths(steps));
        let until = kind.until.as_ref().map(|state| self.state(state));
        let in_state = |state: &str, it: &Weights| Ok((self.state(state)?, self.table(it)?));
        Ok(KindPlan {
            lengths: lengths.transpose().map_err(under("steps"))?,
            until: until.transpose().map_err(under("until"))?,
            finishes_at_dead_end: kind.finishes_at_dead_end,
            is_stressed: self.stress.is_some(),
            weights: given(&kind.weights)
                .unwrap_or_else(|| Ok(self.declared_weights()))
                .map_err(under("weights"))?,
            states: each(&kind.states, in_state).map_err(under("states"))?,
            first: given(&kind.first).transpose().map_err(under("first"))?,
            after,
            args: self.sources(&kind.args).map_err(under("args"))?,
        })
    }

    /// Stress makes all that can happen equally likely.
    fn weight(&self, weight: f64) -> f64 {
        if self.stress.is_some() && weight > 0.0 { 1.0 } else { weight }
    }

    fn op(&self, name: &str) -> Checked<usize> {
        let names = self.signature.operations.iter().map(|operation| &operation.name);
        match names.clone().position(|known| known == name) {
            None => Err(unknown("operation", name, names.collect())),
            op if op == self.signature.init => {
                Err(ProfileError::new("it is the constructor, which begins every trial by itself"))
            }
            Some(op) => Ok(op),
        }
    }

    fn state(&self, name: &str) -> Checked<String> {
        if !self.states.iter().any(|known| known == name) && self.op(name).is_ok() {
            let message =
                "it is an operation, and a state belongs here, as in `Idle: { start: 3 }`";
            return Err(ProfileError::new(message));
        }
        let found = self.states.iter().find(|known| *known == name).cloned();
        found.ok_or_else(|| unknown("state", name, self.states.iter().collect()))
    }

    fn table(&self, weights: &Weights) -> Checked<Weighted<usize>> {
        let entry = |op: &str, it: &f64| Ok((self.op(op)?, self.weight(check_weight(*it)?)));
        let table = Weighted::new(each(weights, entry)?);
        if table.total() > 0.0 {
            Ok(table)
        } else {
            Err(ProfileError::new("no operation has any weight"))
        }
    }

    fn declared_weights(&self) -> Weighted<usize> {
        let ops = self.signature.searched();
        Weighted::new(ops.map(|op| (op, self.weight(self.signature.operations[op].weight))))
    }

    fn lengths(&self, steps: &Histogram) -> Checked<Weighted<(u64, u64)>> {
        let range = |bar: &Bar| {
            let (min, max) = match *bar {
                Bar::Value(Value::Int(only)) => (only, only),
                Bar::Int(min, max) => (min, max),
                _ => return None,
            };
            u64::try_from(min).ok().filter(|min| *min > 0).zip(u64::try_from(max).ok())
        };
        let mistake = || ProfileError::new("a length must be a whole number from 1 up");
        let bars = steps.checked(|bar| range(bar).map(drop).ok_or_else(mistake))?;
        let lengths = bars.iter().filter_map(|(bar, weight)| Some((range(bar)?, weight)));
        let Some(factor) = self.stress else { return Ok(Weighted::new(lengths)) };
        let longest = lengths.map(|((_, max), _)| max).fold(1, u64::max);
        let length = (longest as f64 * factor).round() as u64;
        Ok(Weighted::new([((length, length), 1.0)]))
    }

    fn sources(&self, args: &[(String, Histogram)]) -> Checked<Vec<Vec<Source>>> {
        let operations = &self.signature.operations;
        let mut sources: Vec<_> =
            operations.iter().map(|it| vec![Source::Domain; it.parameters.len()]).collect();
        let places: Vec<_> = (operations.iter().enumerate())
            .flat_map(|(op, it)| {
                let parameters = it.parameters.iter().enumerate();
                parameters.map(move |(at, p)| (op, at, p, format!("{}.{}", it.name, p.name)))
            })
            .collect();
        each(args, |key, histogram| {
            let named: Vec<_> = (places.iter())
                .filter(|(_, _, parameter, full)| full == key || parameter.name == key)
                .collect();
            if named.is_empty() {
                return Err(unknown("parameter", key, places.iter().map(|it| &it.3).collect()));
            }
            let bars = histogram.checked(|bar| {
                let mut domains = named.iter().map(|place| place.2.fixed.as_ref());
                let fits = domains.any(|fixed| fixed.is_none_or(|it| !bar.within(it).is_empty()));
                fits.then_some(()).ok_or_else(|| ProfileError::new("it is outside the domain"))
            })?;
            let bars = if self.stress.is_some() { bars.stressed() } else { bars };
            for (op, at, parameter, full) in named {
                if full != key && args.iter().any(|(other, _)| other == full) {
                    continue;
                }
                sources[*op][*at] = match parameter.fixed.as_ref().map(|it| bars.within(it)) {
                    None => Source::Changing(bars.clone()),
                    Some((cut, is_narrower)) if cut.total() > 0.0 => {
                        Source::Fixed(cut, is_narrower)
                    }
                    Some(_) => {
                        let message = format!("no value is in the domain of {}", quoted(full));
                        return Err(ProfileError::new(message));
                    }
                };
            }
            Ok(())
        })?;
        Ok(sources)
    }
}
