//! Histograms made ready for drawing.

use super::Weighted;
use crate::{Bar, Histogram, ProfileError};
use statewise_engine::{Domain, Rng, Value};

/// `value` as a member of `domain`. As in a scenario, written text need not be text that is drawn.
pub(crate) fn admit(domain: &Domain, value: &Value) -> Option<Value> {
    match (domain, value) {
        (Domain::Text(language), Value::Text(text)) => language.allows(text).then(|| value.clone()),
        _ => domain.admit(value),
    }
}

pub(super) fn check_weight(weight: f64) -> Result<f64, ProfileError> {
    // The limit keeps every sum of weights finite.
    if (0.0..=1e100).contains(&weight) {
        Ok(weight)
    } else {
        Err(ProfileError::new(format!("a weight must be a number from 0 up, and not {weight}")))
    }
}

impl Histogram {
    /// Checks each bar, also by `check`.
    pub(super) fn checked(
        &self,
        check: impl Fn(&Bar) -> Result<(), ProfileError>,
    ) -> Result<Weighted<Bar>, ProfileError> {
        for (index, (bar, weight)) in self.bars.iter().enumerate() {
            let is_ordered = match bar {
                Bar::Value(_) => true,
                Bar::Int(min, max) => min <= max,
                Bar::Float(min, max) => min <= max && min.is_finite() && max.is_finite(),
            };
            let result = match is_ordered {
                true => check_weight(*weight).and_then(|_| check(bar)),
                false => Err(ProfileError::new("a range needs finite ends, with `min` first")),
            };
            result.map_err(|error| if self.bars.len() > 1 { error.under(index) } else { error })?;
        }
        let bars = Weighted::new(self.bars.iter().cloned());
        if bars.total() > 0.0 {
            Ok(bars)
        } else {
            Err(ProfileError::new("no value has any weight"))
        }
    }
}

impl Bar {
    #[inline]
    pub(super) fn draw(&self, rng: &mut Rng) -> Value {
        match self {
            Bar::Value(value) => value.clone(),
            Bar::Int(min, max) => Domain::Int(*min, *max).sample(rng),
            Bar::Float(min, max) => Domain::Float(*min, *max).sample(rng),
        }
    }

    /// The parts of the bar that are in `domain`, each with its fraction of the bar.
    pub(super) fn within(&self, domain: &Domain) -> Vec<(Bar, f64)> {
        let size = |min: i128, max: i128| max.abs_diff(min) as f64 + 1.0;
        match (self, domain) {
            (Bar::Value(value), _) => {
                admit(domain, value).map(|member| (Bar::Value(member), 1.0)).into_iter().collect()
            }
            (&Bar::Int(min, max), &Domain::Int(low, high)) if min.max(low) <= max.min(high) => {
                let (low, high) = (min.max(low), max.min(high));
                vec![(Bar::Int(low, high), size(low, high) / size(min, max))]
            }
            (&Bar::Int(min, max), Domain::OneOf(members)) => (members.iter())
                .filter(|it| matches!(it.plain(), Value::Int(n) if (min..=max).contains(n)))
                .map(|member| (Bar::Value(member.clone()), size(min, max).recip()))
                .collect(),
            (&Bar::Int(min, max), Domain::Float(..)) => {
                Bar::Float(min as f64, max as f64).within(domain)
            }
            (&Bar::Float(min, max), _) if min == max => Bar::from(min).within(domain),
            (&Bar::Float(min, max), &Domain::Float(low, high)) if min.max(low) < max.min(high) => {
                let (low, high) = (min.max(low), max.min(high));
                // Halved, since the width of the widest range is not finite.
                vec![(Bar::Float(low, high), (high / 2.0 - low / 2.0) / (max / 2.0 - min / 2.0))]
            }
            _ => Vec::new(),
        }
    }
}

impl Weighted<Bar> {
    /// The histogram given that the value is in `domain`, and whether that leaves anything out.
    pub(super) fn within(&self, domain: &Domain) -> (Weighted<Bar>, bool) {
        let parts = self.iter().flat_map(|(bar, weight)| {
            bar.within(domain).into_iter().map(move |(part, fraction)| (part, weight * fraction))
        });
        let within = Weighted::new(parts);
        let is_narrower = within.total() < self.total() * (1.0 - 1e-9);
        (within, is_narrower)
    }

    /// Rare bars made as likely as common ones, and each end of a range as likely as its inside.
    pub(super) fn stressed(&self) -> Weighted<Bar> {
        let with_ends = |bar: &Bar| match *bar {
            Bar::Value(_) => vec![bar.clone()],
            Bar::Int(min, max) => vec![Bar::Int(min, min), bar.clone(), Bar::Int(max, max)],
            Bar::Float(min, max) => vec![min.into(), bar.clone(), max.into()],
        };
        Weighted::new(self.iter().flat_map(|(bar, _)| with_ends(bar)).map(|bar| (bar, 1.0)))
    }
}
