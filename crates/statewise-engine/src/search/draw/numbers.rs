//! Draws numbers.

use super::habits::Source;
use super::{Draw, RECALLED_STEPS};
use crate::Value;

/// A domain with fewer values than this is drawn from evenly.
const FEW: u128 = 16;

impl Draw<'_> {
    pub(super) fn int(&mut self, min: i128, max: i128) -> i128 {
        let (width, bits) = (max.wrapping_sub(min) as u128, self.rng.bits() as usize);
        if let Some(turn) = self.turn
            && width < FEW
        {
            return min + turn as i128 % (width as i128 + 1);
        }
        if bits & 255 < self.reuse
            && let Some(&Value::Int(earlier)) = self.earlier_leaf()
        {
            let number = match bits >> 8 & 31 {
                0 | 1 => earlier.wrapping_add(1),
                2 => earlier.wrapping_sub(1),
                3 => earlier.wrapping_add(self.rng.below(9) as i128 - 4),
                _ => earlier,
            };
            if min <= number && number <= max {
                self.is_new = number != earlier;
                return number;
            }
        }
        let zero = if min > 0 {
            min
        } else if max < 0 {
            max
        } else {
            0
        };
        let source = match (self.source(), bits >> 13 & 15) {
            (Source::Stepping(step), _) => return self.step(step as i128, min, zero, max),
            _ if width < FEW => Source::Even,
            (Source::Mixed, 0..6) => Source::Dense(4),
            (Source::Mixed, 6..11) => Source::Even,
            (Source::Mixed, 11..14) => Source::Wide,
            (Source::Mixed, _) => Source::Edge,
            (source, _) => source,
        };
        let size = match source {
            Source::Dense(bits) => 1 << bits,
            Source::Wide => {
                2 << self.rng.below(127 - (width | 1).leading_zeros() as usize).min(126)
            }
            Source::Edge => return self.edge(min, max),
            _ => return min.wrapping_add(self.rng.up_to(width) as i128),
        };
        let downwards = zero == max || (zero > min && bits >> 17 & 3 == 0);
        let room =
            (if downwards { zero.wrapping_sub(min) } else { max.wrapping_sub(zero) }) as u128;
        let distance = self.rng.up_to(if room < size { room } else { size - 1 }) as i128;
        if downwards { zero.wrapping_sub(distance) } else { zero.wrapping_add(distance) }
    }

    #[inline(always)]
    fn step(&mut self, step: i128, min: i128, zero: i128, max: i128) -> i128 {
        let next = match self.families[self.family].style.last {
            Some(last) => last.wrapping_add(step),
            None if step < 0 => max,
            None => self.highest_made(max).map_or(zero, |highest| highest + step),
        };
        let next = if next < min {
            max
        } else if next > max {
            min
        } else {
            next
        };
        self.families[self.family].style.last = Some(next);
        next
    }

    /// The highest recent number of this name that leaves room to count on from.
    fn highest_made(&self, max: i128) -> Option<i128> {
        let recent = self.families[self.family].made.iter().rev().take(RECALLED_STEPS);
        recent
            .filter_map(|index| {
                if let Value::Int(number) = self.args[index.index] { Some(number) } else { None }
            })
            .filter(|number| *number < max / 2)
            .max()
    }

    /// A value at which programs change behaviour.
    fn edge(&mut self, min: i128, max: i128) -> i128 {
        let magnitude = (min.unsigned_abs() | max.unsigned_abs() | 1).ilog2().min(126) as usize;
        let nudge = *self.rng.choose(&[0, 0, 1, -1]);
        let number = match self.rng.below(8) {
            0 | 1 => min.saturating_add(nudge.max(0)),
            2 | 3 => max.saturating_add(nudge.min(0)),
            4 | 5 => *self.rng.choose(&[0, 1, -1]),
            6 if !self.measures.is_empty() => *self.rng.choose(self.measures) as i128 + nudge,
            _ => (1 << self.rng.below(magnitude + 1)) + nudge,
        };
        number.clamp(min, max)
    }

    pub(super) fn float(&mut self, min: f64, max: f64) -> f64 {
        const WIDEST: i128 = 1 << 31;
        let number = match self.rng.below(16) {
            0 => *self.rng.choose(&[min, max, -0.0, f64::MIN_POSITIVE, f64::EPSILON]),
            1 | 2 => f64::from_bits(self.rng.bits()),
            3..9 => self.int(-WIDEST, WIDEST) as f64 / *self.rng.choose(&[2.0, 4.0, 10.0, 100.0]),
            9..13 => self.int(-WIDEST, WIDEST) as f64,
            _ => f64::NAN,
        };
        if (min..=max).contains(&number) {
            return number;
        }
        let share = self.rng.fraction();
        (min * (1.0 - share) + max * share).clamp(min, max)
    }
}
