use std::fmt;
use std::hash::{Hash, Hasher};

/// An argument of a step. Apart from [`Value::Pick`], it has the shape of JSON.
#[derive(Clone, Debug)]
pub enum Value {
    /// No value.
    Null,
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i128),
    /// A finite number.
    Float(f64),
    /// Text.
    Text(String),
    /// Values in order.
    List(Vec<Value>),
    /// Named values in order.
    Map(Vec<(String, Value)>),
    /// One of the things that existed when the step ran. Only at the top of an argument does it have an origin.
    Pick(Box<Pick>),
}

/// A thing that was chosen, and how to find it again.
#[derive(Clone, Debug, PartialEq)]
pub struct Pick {
    /// What the thing was in this run.
    pub value: Value,
    /// How to find it in a run where it has another value.
    pub choice: Choice,
}

/// Which of the existing things a step chose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// Its place among the things on offer, from 0.
    pub position: usize,
    /// The step that made it, where that can be told.
    pub origin: Option<Origin>,
}

/// Where a thing came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    /// The index in the sequence of the step that made it.
    pub step: usize,
    /// Which of that step's new things it is, from 0.
    pub nth: usize,
}

impl Value {
    /// The value itself, without the record of how it was chosen.
    #[inline(always)]
    pub fn plain(&self) -> &Value {
        match self {
            Value::Pick(pick) => &pick.value,
            other => other,
        }
    }

    /// How the value was chosen, if it is one of the existing things.
    pub fn choice(&self) -> Option<Choice> {
        match self {
            Value::Pick(pick) => Some(pick.choice),
            _ => None,
        }
    }

    /// The thing `value`, chosen as `choice` says.
    pub fn picked(value: Value, choice: Choice) -> Value {
        Value::Pick(Box::new(Pick { value, choice }))
    }

    /// How many values lie directly inside this one.
    pub(crate) fn part_count(&self) -> usize {
        match self {
            Value::List(items) => items.len(),
            Value::Map(fields) => fields.len(),
            _ => 0,
        }
    }

    pub(crate) fn part(&self, index: usize) -> &Value {
        match self {
            Value::List(items) => &items[index],
            Value::Map(fields) => &fields[index].1,
            _ => unreachable!("only lists and maps have parts"),
        }
    }

    pub(crate) fn part_mut(&mut self, index: usize) -> &mut Value {
        match self {
            Value::List(items) => &mut items[index],
            Value::Map(fields) => &mut fields[index].1,
            _ => unreachable!("only lists and maps have parts"),
        }
    }

    /// How many values lie inside this one, at any depth.
    pub fn nested_count(&self) -> usize {
        (0..self.part_count()).map(|index| 1 + self.part(index).nested_count()).sum()
    }

    /// Roughly the bytes that the value occupies.
    pub(crate) fn footprint(&self) -> usize {
        size_of::<Value>()
            + match self {
                Value::Text(text) => text.len(),
                Value::Pick(pick) => size_of::<Choice>() + pick.value.footprint(),
                _ => (0..self.part_count()).map(|i| self.part(i).footprint()).sum(),
            }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Null, Value::Null) => true,
            (Value::Bool(a), Value::Bool(b)) => a == b,
            (Value::Int(a), Value::Int(b)) => a == b,
            // A program can tell -0.0 from 0.0.
            (Value::Float(a), Value::Float(b)) => a.to_bits() == b.to_bits(),
            (Value::Text(a), Value::Text(b)) => a == b,
            (Value::List(a), Value::List(b)) => a == b,
            (Value::Map(a), Value::Map(b)) => a == b,
            (Value::Pick(a), Value::Pick(b)) => a == b,
            _ => false,
        }
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Value::Null => {}
            Value::Bool(flag) => flag.hash(state),
            Value::Int(number) => {
                state.write_u64(*number as u64);
                state.write_u64((*number >> 64) as u64);
            }
            Value::Float(number) => number.to_bits().hash(state),
            Value::Text(text) => text.hash(state),
            Value::List(items) => items.hash(state),
            Value::Map(fields) => fields.hash(state),
            Value::Pick(pick) => pick.value.hash(state),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.write_str("null"),
            Value::Bool(flag) => write!(f, "{flag}"),
            Value::Int(number) => write!(f, "{number}"),
            Value::Float(number) => write!(f, "{number:?}"),
            Value::Text(text) => write!(f, "{text:?}"),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(Value::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Value::Map(fields) => {
                let show =
                    |(name, value): &(String, Value)| format!("{}: {value}", name.escape_debug());
                write!(f, "{{{}}}", fields.iter().map(show).collect::<Vec<_>>().join(", "))
            }
            Value::Pick(pick) => pick.value.fmt(f),
        }
    }
}
