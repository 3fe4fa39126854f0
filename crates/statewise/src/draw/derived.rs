//! What the code of `#[derive(Draw)]` calls.

use statewise_engine::{Domain, Value};
use std::cell::RefCell;

pub use statewise_engine::variant;

/// How often, all told, the types around a value may repeat.
const MOST_REPEATS: usize = 3;

thread_local! {
    /// The types whose domains are being built.
    static OPEN: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// The domain of `T`, or none once `T` stands too deep within itself.
pub fn nested<T>(domain: impl FnOnce() -> Domain) -> Domain {
    let name = std::any::type_name::<T>();
    if OPEN.with_borrow(|open| {
        open.contains(&name)
            && (0..open.len()).filter(|index| open[..*index].contains(&open[*index])).count()
                >= MOST_REPEATS
    }) {
        return Domain::empty();
    }
    OPEN.with_borrow_mut(|open| open.push(name));
    let domain = domain();
    OPEN.with_borrow_mut(Vec::pop);
    domain
}

/// A variant's name and payload.
pub fn payload(value: &Value) -> Option<(&str, &Value)> {
    match value {
        Value::Text(name) => Some((name, value)),
        Value::Map(fields) => fields.first().map(|(name, payload)| (name.as_str(), payload)),
        _ => None,
    }
}

/// The field of a struct or a variant that has this `name`, or stands at this `index` if they have no names.
pub fn field<'a>(value: &'a Value, name: &str, index: usize) -> Option<&'a Value> {
    match value {
        Value::List(items) => items.get(index),
        Value::Map(fields) => {
            fields.iter().find(|(known, _)| known == name).map(|(_, field)| field)
        }
        _ => None,
    }
}
