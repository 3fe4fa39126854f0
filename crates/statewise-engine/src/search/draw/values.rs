//! Draws text, and values with parts.

use super::Draw;
use super::habits::{Source, Temper};
use crate::domain::{span, variant};
use crate::{Domain, Rng, Value};

impl Draw<'_> {
    pub(super) fn value(&mut self, domain: &Domain, depth: u32) -> Value {
        if let Some(value) = self.again(domain, depth) {
            return value;
        }
        match domain {
            Domain::Int(min, max) => Value::Int(self.nested_int(*min, *max)),
            Domain::Float(min, max) => Value::Float(self.float(*min, *max)),
            Domain::Text(language) => {
                let size = match self.habits.temper {
                    Temper::Pushing => 12,
                    _ if self.rng.one_in(64) => usize::MAX,
                    _ => self.size(0),
                };
                Value::Text(language.draw(self.rng, size))
            }
            Domain::OneOf(values) => values[self.alternative(values.len())].clone(),
            Domain::List(item, min, max) => {
                // A bound that the user has set is worth reaching, however far off it is.
                let size = if depth == 0 && self.rng.one_in(32) {
                    max - min
                } else {
                    self.size(depth).min(max - min)
                };
                let length = min + if self.rng.one_in(2) { size } else { self.rng.below(size + 1) };
                self.turn = None;
                Value::List((0..length).map(|_| self.value(item, depth + 1)).collect())
            }
            Domain::Tuple(parts) => {
                Value::List(parts.iter().map(|part| self.value(part, depth + 1)).collect())
            }
            Domain::Span(bound) => {
                let start = self.value(bound, depth + 1);
                let end = match (&start, &**bound) {
                    (Value::Int(start), Domain::Int(_, max)) if self.rng.one_in(2) => {
                        let size = self.size(0).max(4);
                        Value::Int(start.saturating_add(1 + self.rng.below(size) as i128).min(*max))
                    }
                    _ => self.value(bound, depth + 1),
                };
                span(vec![start, end])
            }
            Domain::Record(fields) => Value::Map(
                fields
                    .iter()
                    .map(|(name, field)| (name.clone(), self.value(field, depth + 1)))
                    .collect(),
            ),
            Domain::Variants(variants) => {
                let (name, payload) = &variants[self.alternative(variants.len())];
                variant(name, payload.as_ref().map(|payload| self.value(payload, depth + 1)))
            }
            Domain::Things(_) => unreachable!("things are chosen by position, and never nested"),
        }
    }

    /// An earlier value, or one nearly like it, if it is time for one and it fits.
    fn again(&mut self, domain: &Domain, depth: u32) -> Option<Value> {
        let earlier = match domain {
            Domain::Int(..) => None,
            _ if self.turn.is_some() || !self.reuses() => None,
            Domain::Text(_) | Domain::Float(..) => self.earlier_leaf(),
            // Parts are reused on their own as well, so the whole is reused less often.
            _ if depth == 0 && self.rng.one_in(2) => self.earlier(),
            _ => None,
        }?;
        let varied = self.rng.one_in(6).then(|| domain.admit(&vary(earlier, self.rng)?)).flatten();
        varied.or_else(|| domain.admit(earlier).inspect(|_| self.is_new &= depth > 0))
    }

    fn nested_int(&mut self, min: i128, max: i128) -> i128 {
        let held = self.siblings.count.min(self.siblings.numbers.len());
        let sibling = (held > 0 && self.rng.one_in(2) && self.reuses())
            .then(|| self.siblings.numbers[self.rng.below(held)] as i128);
        let number = sibling
            .filter(|number| (min..=max).contains(number))
            .unwrap_or_else(|| self.int(min, max));
        self.siblings.numbers[self.siblings.count % self.siblings.numbers.len()] = number as i64;
        self.siblings.count += 1;
        // One old part does not make the whole old.
        self.is_new = true;
        number
    }

    /// How long a text or a list may be: mostly short, and now and then long.
    fn size(&mut self, depth: u32) -> usize {
        let most = match self.source() {
            Source::Dense(bits) => bits.min(3),
            _ if self.rng.one_in(16) => 8,
            _ => 4,
        };
        1 << self.rng.below(most.checked_shr(depth).unwrap_or(0) as usize + 1)
    }

    /// Which of `count` listed alternatives to take.
    fn alternative(&mut self, count: usize) -> usize {
        self.turn.map_or_else(|| self.rng.below(count), |turn| turn % count)
    }
}

/// A text that is nearly `value`: longer, shorter, or in the other case.
fn vary(value: &Value, rng: &mut Rng) -> Option<Value> {
    let Value::Text(text) = value else { return None };
    let mut text = text.clone();
    match rng.below(4) {
        0 => drop(text.pop()),
        1 if text.chars().any(char::is_lowercase) => text = text.to_uppercase(),
        1 => text = text.to_lowercase(),
        _ => text.push(*rng.choose(&['a', 'b', '0'])),
    }
    Some(Value::Text(text))
}
