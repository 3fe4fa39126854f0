//! How far apart two arguments are: 0 if they are equal, and at most 1.

use crate::{Domain, Value};

/// Comparing texts takes the square of their length, so only their starts are compared.
const LONGEST_TEXT: usize = 32;

/// The square of the distance between two rows of arguments, which have these `domains`.
pub(super) fn squared(domains: &[Domain], a: &[Value], b: &[Value]) -> f64 {
    domains.iter().zip(a).zip(b).map(|((domain, a), b)| distance(domain, a, b).powi(2)).sum()
}

fn distance(domain: &Domain, a: &Value, b: &Value) -> f64 {
    let share = |gap: f64, whole: f64| if gap == 0.0 { 0.0 } else { (gap / whole).min(1.0) };
    let of_parts = |count: usize| {
        let part = |index: usize| match domain
            .part(a, index)
            .filter(|_| index < a.part_count().min(b.part_count()))
        {
            Some(domain) => distance(domain, a.part(index), b.part(index)).powi(2),
            None => 1.0,
        };
        share((0..count).map(part).sum(), count as f64).sqrt()
    };
    match (domain, a, b) {
        (Domain::Int(min, max), Value::Int(a), Value::Int(b)) => {
            share(a.abs_diff(*b) as f64, max.abs_diff(*min) as f64)
        }
        // Halves, so that the widest range stays finite.
        (Domain::Float(min, max), Value::Float(a), Value::Float(b)) => {
            share((a / 2.0 - b / 2.0).abs(), max / 2.0 - min / 2.0)
        }
        (Domain::Things(count), Value::Pick(a), Value::Pick(b)) => {
            share(a.choice.position.abs_diff(b.choice.position) as f64, *count as f64)
        }
        _ if a == b => 0.0,
        (Domain::Text(_), Value::Text(a), Value::Text(b)) => edits(a, b),
        (Domain::Variants(_), ..) if domain.position(a) != domain.position(b) => 1.0,
        (
            Domain::OneOf(_)
            | Domain::Things(_)
            | Domain::Int(..)
            | Domain::Float(..)
            | Domain::Text(_),
            ..,
        ) => 1.0,
        _ => of_parts(a.part_count().max(b.part_count())),
    }
}

/// The edit distance of two different texts, as a share of the longer.
fn edits(a: &str, b: &str) -> f64 {
    let mut row: [usize; LONGEST_TEXT + 1] = std::array::from_fn(|index| index);
    let (mut height, width) = (0, b.chars().take(LONGEST_TEXT).count());
    for x in a.chars().take(LONGEST_TEXT) {
        height += 1;
        let mut diagonal = std::mem::replace(&mut row[0], height);
        for (index, y) in b.chars().take(LONGEST_TEXT).enumerate() {
            let least =
                (diagonal + usize::from(x != y)).min(row[index] + 1).min(row[index + 1] + 1);
            diagonal = std::mem::replace(&mut row[index + 1], least);
        }
    }
    row[width].max(1) as f64 / height.max(width) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Alphabet, Rng, variant};
    use std::sync::Arc;

    fn text() -> Domain {
        Domain::Text(Arc::new(Alphabet { chars: None, min: 0, max: 40 }))
    }

    #[test]
    fn every_kind_has_a_distance_that_tells_values_apart() {
        let small = Domain::Int(-3, 3);
        let domains = [
            Domain::Int(i128::MIN, i128::MAX),
            Domain::Float(f64::MIN, f64::MAX),
            text(),
            Domain::bool(),
            Domain::list(small.clone(), 0, 3),
            Domain::Tuple([small.clone(), text()].into()),
            Domain::Span(Arc::new(small.clone())),
            Domain::Record([("n".to_owned(), small.clone())].into()),
            Domain::variants([("none".to_owned(), None), ("some".to_owned(), Some(small))]),
        ];
        let mut rng = Rng::new(1, 0);
        for domain in domains.iter().cycle().take(2000) {
            let (a, b) = (domain.sample(&mut rng), domain.sample(&mut rng));
            let apart = distance(domain, &a, &b);
            assert!((0.0..=1.0).contains(&apart) && (apart == 0.0) == (a == b), "{a} {b}: {apart}");
            assert_eq!(apart, distance(domain, &b, &a));
        }
    }

    #[test]
    fn nearer_values_have_smaller_distances() {
        assert_eq!(distance(&Domain::Int(0, 100), &Value::Int(10), &Value::Int(35)), 0.25);
        assert_eq!(distance(&text(), &"kitten".into(), &"sitting".into()), 3.0 / 7.0);
        let maybe = Domain::variants([
            ("none".to_owned(), None),
            ("some".to_owned(), Some(Domain::Int(0, 10))),
        ]);
        let some = |number| variant("some", Some(Value::Int(number)));
        assert!(
            distance(&maybe, &some(0), &some(5))
                < distance(&maybe, &some(0), &variant("none", None))
        );
    }
}
