//! Plain random draws, which learn nothing and reuse nothing.

use crate::domain::{span, variant};
use crate::{Domain, Rng, Runner, Stop, System, Value};

/// Texts and lists are at most this much longer than they must be, as most domains allow any length.
const EXTRA_LENGTH: usize = 8;

impl Domain {
    /// A member at random: uniform over numbers and listed values, and short where it has a length.
    /// Of existing things it gives the position. The domain must not be empty.
    #[inline]
    pub fn sample(&self, rng: &mut Rng) -> Value {
        match self {
            Domain::Int(min, max) => {
                Value::Int(min.wrapping_add_unsigned(rng.up_to(max.abs_diff(*min))))
            }
            Domain::Things(count) => Value::Int(rng.below(*count) as i128),
            other => other.sample_compound(rng),
        }
    }

    fn sample_compound(&self, rng: &mut Rng) -> Value {
        match self {
            Domain::Int(..) | Domain::Things(_) => self.sample(rng),
            Domain::Float(min, max) => {
                let share = rng.fraction();
                Value::Float((min * (1.0 - share) + max * share).clamp(*min, *max))
            }
            Domain::Text(language) => Value::Text(language.draw(rng, EXTRA_LENGTH)),
            Domain::OneOf(values) => rng.choose(values).clone(),
            Domain::List(item, min, max) => {
                let length = min + rng.below((max - min).min(EXTRA_LENGTH) + 1);
                (0..length).map(|_| item.sample(rng)).collect()
            }
            Domain::Tuple(parts) => parts.iter().map(|part| part.sample(rng)).collect(),
            Domain::Span(bound) => span(vec![bound.sample(rng), bound.sample(rng)]),
            Domain::Record(fields) => {
                Value::map(fields.iter().map(|(name, field)| (name, field.sample(rng))))
            }
            Domain::Variants(variants) => {
                let (name, payload) = rng.choose(variants);
                variant(name, payload.as_ref().map(|payload| payload.sample(rng)))
            }
        }
    }
}

impl<S: System> Runner<S> {
    /// A random value for the next argument of `op`, unless there is none.
    #[inline]
    pub fn sample(&mut self, op: usize, rng: &mut Rng) -> Result<Option<Value>, Stop> {
        let parameter = &self.signature.operations[op].parameters[self.trail.pending().len()];
        if let Some(domain) = &parameter.fixed {
            return Ok((!domain.is_empty()).then(|| domain.sample(rng)));
        }
        match self.domain(op)? {
            domain if domain.is_empty() => Ok(None),
            Domain::Things(count) => self.pick(op, rng.below(count)).map(Some),
            domain => Ok(Some(domain.sample(rng))),
        }
    }
}
