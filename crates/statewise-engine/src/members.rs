//! Lists a domain whole, where it is small.

use crate::domain::{span, variant};
use crate::{Domain, Value};

impl Domain {
    /// Every member, simplest first, if there are at most `limit`.
    pub fn members(&self, limit: usize) -> Option<Vec<Value>> {
        let members: Vec<Value> = match self {
            _ if self.is_empty() => Vec::new(),
            Domain::Int(min, max) if max.abs_diff(*min) < limit as u128 => {
                let mut numbers: Vec<_> = (*min..=*max).collect();
                numbers.sort_by_key(|n| (n.unsigned_abs(), *n < 0));
                numbers.into_iter().map(Value::Int).collect()
            }
            Domain::Float(min, max) if min == max => vec![Value::Float(*min)],
            Domain::Int(..) | Domain::Float(..) | Domain::Things(_) => return None,
            Domain::Text(language) => {
                language.members(limit)?.into_iter().map(Value::Text).collect()
            }
            Domain::OneOf(values) => values.to_vec(),
            Domain::List(_, min, max) if max - min >= limit => return None,
            Domain::List(item, min, max) => {
                let mut lists = Vec::new();
                for length in *min..=*max {
                    let room = limit.checked_sub(lists.len())?;
                    lists.extend(product(std::iter::repeat_n(&**item, length), room)?);
                }
                lists.into_iter().map(Value::List).collect()
            }
            Domain::Tuple(parts) => {
                product(parts.iter(), limit)?.into_iter().map(Value::List).collect()
            }
            Domain::Span(bound) => {
                let pairs = product([&**bound; 2].into_iter(), limit.saturating_mul(2))?;
                let in_order = |pair: Vec<Value>| {
                    Some(Value::List(pair.clone())).filter(|given| *given == span(pair))
                };
                pairs.into_iter().filter_map(in_order).collect()
            }
            Domain::Record(fields) => {
                let named = |row| Value::map(fields.iter().map(|(name, _)| name).zip(row));
                let rows = product(fields.iter().map(|(_, field)| field), limit)?;
                rows.into_iter().map(named).collect()
            }
            Domain::Variants(variants) => {
                let mut members = Vec::new();
                for (name, payload) in variants.iter() {
                    let rows = product(payload.iter(), limit.checked_sub(members.len())?)?;
                    members.extend(rows.into_iter().map(|mut row| variant(name, row.pop())));
                }
                members
            }
        };
        (members.len() <= limit).then_some(members)
    }
}

/// Every way to take one member of each of `domains`, if there are at most `limit`.
fn product<'a>(domains: impl Iterator<Item = &'a Domain>, limit: usize) -> Option<Vec<Vec<Value>>> {
    let mut rows = vec![Vec::new()];
    for domain in domains {
        let members = domain.members(limit / rows.len().max(1))?;
        let extend = |row: &Vec<Value>, member: &Value| {
            [row.as_slice(), std::slice::from_ref(member)].concat()
        };
        rows =
            rows.iter().flat_map(|row| members.iter().map(|member| extend(row, member))).collect();
    }
    Some(rows)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Alphabet, Rng};
    use std::collections::HashSet;
    use std::sync::Arc;

    #[test]
    fn the_members_are_just_what_sampling_gives() {
        let small = Domain::Int(-1, 1);
        let maybe = Domain::variants([("no".into(), None), ("yes".into(), Some(small.clone()))]);
        let text = Alphabet { chars: Some(vec!['a', 'é']), min: 0, max: 2 };
        for (domain, count) in [
            (Domain::Float(1.5, 1.5), 1),
            (Domain::Text(Arc::new(text)), 7),
            (Domain::list(Domain::bool(), 1, 2), 6),
            (Domain::Tuple([small.clone(), maybe.clone()].into()), 12),
            (Domain::Span(Arc::new(small.clone())), 6),
            (Domain::Record([("n".into(), small), ("m".into(), maybe.clone())].into()), 12),
            (maybe, 4),
        ] {
            let members = domain.members(count).unwrap();
            let mut rng = Rng::new(1, 0);
            let sampled: HashSet<_> = (0..500).map(|_| domain.sample(&mut rng)).collect();
            assert_eq!((members.len(), &members[0]), (count, &domain.simplest()));
            assert_eq!(HashSet::from_iter(members), sampled);
            assert_eq!(domain.members(count - 1), None);
        }
    }
}
