use crate::{Language, Value};
use std::sync::Arc;

/// The values that an argument may take.
#[derive(Clone, Debug)]
pub enum Domain {
    /// Whole numbers from the first to the second, inclusive.
    Int(i128, i128),
    /// Finite numbers from the first to the second, inclusive.
    Float(f64, f64),
    /// Text.
    Text(Arc<dyn Language>),
    /// One of these, simplest first.
    OneOf(Arc<[Value]>),
    /// A list of items, with the least and the greatest length.
    List(Arc<Domain>, usize, usize),
    /// A list with one value of each domain.
    Tuple(Arc<[Domain]>),
    /// A list of two values, of which a number is never above the one that follows it.
    Span(Arc<Domain>),
    /// A map with one value of each named domain.
    Record(Arc<[(String, Domain)]>),
    /// A variant's name alone, or a map from its name to its payload.
    Variants(Arc<[(String, Option<Domain>)]>),
    /// One of this many existing things, which [`crate::System::things`] lists. Never nested.
    Things(usize),
}

impl Domain {
    /// False and true.
    pub fn bool() -> Domain {
        Domain::OneOf([Value::Bool(false), Value::Bool(true)].into())
    }

    /// The domain without values.
    pub fn empty() -> Domain {
        Domain::Things(0)
    }

    /// Lists of `item`, of which only the empty one exists if `item` has no values.
    pub fn list(item: Domain, min: usize, max: usize) -> Domain {
        let max = if item.is_empty() { 0 } else { max };
        Domain::List(Arc::new(item), min, max)
    }

    /// The variants that have values.
    pub fn variants(variants: impl IntoIterator<Item = (String, Option<Domain>)>) -> Domain {
        let inhabited =
            |(_, payload): &(_, Option<Domain>)| !payload.as_ref().is_some_and(Domain::is_empty);
        Domain::Variants(variants.into_iter().filter(inhabited).collect())
    }

    /// Whether there is no value, which disables the operation.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        match self {
            Domain::Int(min, max) => *min > *max,
            Domain::Things(count) => *count == 0,
            other => other.lacks_values(),
        }
    }

    fn lacks_values(&self) -> bool {
        match self {
            Domain::Float(min, max) => min.partial_cmp(max).is_none_or(|order| order.is_gt()),
            Domain::OneOf(values) => values.is_empty(),
            Domain::List(_, min, max) => min > max,
            Domain::Tuple(parts) => parts.iter().any(Domain::is_empty),
            Domain::Span(bound) => bound.is_empty(),
            Domain::Record(fields) => fields.iter().any(|(_, field)| field.is_empty()),
            Domain::Variants(variants) => variants.is_empty(),
            Domain::Int(..) | Domain::Things(_) | Domain::Text(_) => false,
        }
    }

    /// The value that a shrunk failure should show. The domain must not be empty.
    pub fn simplest(&self) -> Value {
        match self {
            Domain::Int(min, max) => Value::Int(0.clamp(*min, *max)),
            Domain::Float(min, max) => Value::Float(0f64.clamp(*min, *max)),
            Domain::Text(language) => Value::Text(language.simplest()),
            Domain::OneOf(values) => values[0].clone(),
            Domain::List(item, min, _) => Value::List((0..*min).map(|_| item.simplest()).collect()),
            Domain::Tuple(parts) => Value::List(parts.iter().map(Domain::simplest).collect()),
            Domain::Span(bound) => Value::List(vec![bound.simplest(); 2]),
            Domain::Record(fields) => Value::Map(
                fields.iter().map(|(name, field)| (name.clone(), field.simplest())).collect(),
            ),
            Domain::Variants(variants) => {
                let (name, payload) = &variants[0];
                variant(name, payload.as_ref().map(Domain::simplest))
            }
            Domain::Things(_) => Value::Null,
        }
    }

    /// The domain of the part at `index` of the member `value`, unless members are indivisible.
    pub(crate) fn part(&self, value: &Value, index: usize) -> Option<&Domain> {
        match self {
            Domain::List(item, ..) | Domain::Span(item) => Some(item),
            Domain::Tuple(parts) => parts.get(index),
            Domain::Record(fields) => fields.get(index).map(|(_, field)| field),
            Domain::Variants(variants) => variants[self.position(value)?].1.as_ref(),
            _ => None,
        }
    }

    /// Which of the listed values or variants `value` is.
    pub(crate) fn position(&self, value: &Value) -> Option<usize> {
        match (self, value) {
            (Domain::OneOf(values), _) => {
                values.iter().position(|listed| listed.plain() == value.plain()).or_else(|| {
                    // A thing whose value differs in each run is known by its place.
                    values
                        .first()?
                        .choice()
                        .and(value.choice())
                        .map(|choice| choice.position.min(values.len() - 1))
                })
            }
            (Domain::Variants(variants), Value::Text(name)) => {
                variants.iter().position(|(known, payload)| known == name && payload.is_none())
            }
            (Domain::Variants(variants), Value::Map(fields)) if fields.len() == 1 => variants
                .iter()
                .position(|(known, payload)| *known == fields[0].0 && payload.is_some()),
            _ => None,
        }
    }

    /// `value` as a member, if it is one. It may be spelt as a file would: a whole number for a
    /// float, or fields in another order.
    pub fn admit(&self, value: &Value) -> Option<Value> {
        let parts = |items: &[Value]| -> Option<Vec<Value>> {
            (items.iter().enumerate()).map(|(i, item)| self.part(value, i)?.admit(item)).collect()
        };
        match (self, value.plain()) {
            (Domain::Int(min, max), Value::Int(n)) => {
                (min <= n && n <= max).then_some(Value::Int(*n))
            }
            (Domain::Float(min, max), Value::Float(n)) => {
                (min <= n && n <= max).then_some(Value::Float(*n))
            }
            (Domain::Float(..), Value::Int(n)) => self.admit(&Value::Float(*n as f64)),
            (Domain::Text(language), Value::Text(text)) => {
                language.contains(text).then(|| Value::Text(text.clone()))
            }
            (Domain::OneOf(values), _) => Some(values[self.position(value)?].clone()),
            (Domain::List(_, min, max), Value::List(items))
                if (*min..=*max).contains(&items.len()) =>
            {
                parts(items).map(Value::List)
            }
            (Domain::Tuple(each), Value::List(items)) if each.len() == items.len() => {
                parts(items).map(Value::List)
            }
            (Domain::Span(_), Value::List(items)) if items.len() == 2 => parts(items).map(span),
            (Domain::Record(fields), Value::Map(given)) if fields.len() == given.len() => fields
                .iter()
                .map(|(name, field)| {
                    let (_, value) = given.iter().find(|(key, _)| key == name)?;
                    Some((name.clone(), field.admit(value)?))
                })
                .collect::<Option<_>>()
                .map(Value::Map),
            (Domain::Variants(variants), value) => match &variants[self.position(value)?] {
                (name, Some(payload)) => Some(variant(name, Some(payload.admit(value.part(0))?))),
                (name, None) => Some(variant(name, None)),
            },
            _ => None,
        }
    }
}

/// A member of [`Domain::Variants`].
pub fn variant(name: &str, payload: Option<Value>) -> Value {
    match payload {
        Some(payload) => Value::Map(vec![(name.to_owned(), payload)]),
        None => Value::Text(name.to_owned()),
    }
}

/// A member of [`Domain::Span`], from its two bounds in any order.
pub(crate) fn span(mut bounds: Vec<Value>) -> Value {
    match bounds[..] {
        [Value::Int(start), Value::Int(end)] if start > end => bounds.reverse(),
        [Value::Float(start), Value::Float(end)] if start > end => bounds.reverse(),
        _ => {}
    }
    Value::List(bounds)
}
