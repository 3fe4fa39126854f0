//! What makes one value simpler than another, and which simpler values are worth a try.

use crate::domain::variant;
use crate::{Domain, Value};

/// Appends numbers that order the members of `domain`: fewer and lower ones are simpler.
pub(super) fn rank(value: &Value, domain: &Domain, ranks: &mut Vec<u128>) {
    let position = domain.position(value);
    ranks.extend(position.map(|position| position as u128));
    match value {
        _ if matches!(domain, Domain::OneOf(_)) => {}
        Value::Pick(pick) => ranks.push(pick.choice.position as u128),
        Value::Int(number) => ranks
            .push(number.unsigned_abs().saturating_mul(2).saturating_add((*number < 0) as u128)),
        Value::Float(number) => {
            let decimals =
                number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len())
                    as u128;
            ranks.push(
                decimals << 65
                    | (number.abs().to_bits() as u128) << 1
                    | number.is_sign_negative() as u128,
            );
        }
        Value::Text(text) if position.is_none() => ranks.extend(text.chars().map(rank_char)),
        _ => {
            for index in 0..value.part_count() {
                ranks.push(0);
                if let Some(part) = domain.part(value, index) {
                    rank(value.part(index), part, ranks);
                }
            }
        }
    }
}

fn rank_char(c: char) -> u128 {
    let class = [c.is_ascii_lowercase(), c.is_ascii_alphanumeric(), c.is_ascii_graphic(), true];
    (class.iter().take_while(|member| !**member).count() as u128) << 32 | c as u128
}

/// Simpler values to try in place of `value`, boldest first. Whole numbers are searched instead,
/// and the parts of a value are simplified on their own.
pub(super) fn alternatives(value: &Value, domain: &Domain) -> Vec<Value> {
    let mut found = match (value, domain) {
        (Value::Pick(pick), Domain::Things(_)) => {
            let earlier = (0..pick.choice.position).take(8);
            // Without an origin or a value, a choice falls back on its position.
            return earlier
                .map(|position| {
                    Value::picked(Value::Null, crate::Choice { position, origin: None })
                })
                .collect();
        }
        (_, Domain::OneOf(values)) => {
            values[..domain.position(value).unwrap_or(0)].iter().take(16).cloned().collect()
        }
        (_, Domain::Variants(variants)) => {
            let other = |(name, payload): &(String, Option<Domain>)| {
                variant(name, payload.as_ref().map(Domain::simplest))
            };
            variants.iter().take(16).map(other).collect()
        }
        (Value::Float(number), _) => {
            let scales = [1.0, 10.0, 100.0, 1000.0];
            let rounded = scales.into_iter().flat_map(|scale| {
                [f64::floor, f64::ceil].map(|round| round(number * scale) / scale)
            });
            // Within these magnitudes, a whole number is searched like an integer.
            let large = [1e3, 1e9, 1e15, number.abs().sqrt().round()]
                .map(|magnitude| magnitude.copysign(*number));
            [1.0, number.abs()]
                .into_iter()
                .chain(large)
                .chain(rounded)
                .chain([0.5])
                .map(Value::Float)
                .collect()
        }
        (Value::Text(text), _) => {
            let chars: Vec<char> = text.chars().collect();
            let mut texts: Vec<_> = ["a", "b", "c"].map(|text| text.chars().collect()).into();
            if let [only] = chars[..] {
                texts.extend(
                    char::from_u32((only as u32).saturating_sub(1)).map(|below| vec![below]),
                );
            }
            texts.extend(shortened(&chars));
            texts.push(vec!['a'; chars.len()]);
            for index in 0..chars.len().min(32) {
                texts.extend(
                    ['a', 'b', '0', 'A']
                        .map(|c| [&chars[..index], &[c], &chars[index + 1..]].concat()),
                );
            }
            texts.into_iter().map(|chars| Value::Text(chars.into_iter().collect())).collect()
        }
        (Value::List(items), Domain::List(item, ..)) if !items.is_empty() => {
            let plain = vec![item.simplest(); items.len()];
            std::iter::once(plain).chain(shortened(items)).map(Value::List).collect()
        }
        _ => Vec::new(),
    };
    found.insert(0, domain.simplest());
    found
        .into_iter()
        .filter_map(|other| domain.admit(&other))
        .filter(|other| other != value)
        .collect()
}

/// `items` without one chunk: halves first, and single items last.
fn shortened<T: Clone>(items: &[T]) -> Vec<Vec<T>> {
    let mut lists = Vec::new();
    let mut chunk = items.len().div_ceil(2);
    while chunk > 0 {
        // A long list gets a few cuts of each size, which is enough to find the length that matters.
        let starts = (0..=items.len() - chunk).rev().step_by(chunk).take(16);
        lists.extend(starts.map(|start| [&items[..start], &items[start + chunk..]].concat()));
        chunk /= 2;
    }
    lists
}
