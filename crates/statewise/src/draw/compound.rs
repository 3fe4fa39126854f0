//! Options, tuples, collections, ranges and pointers.

use super::derived::{payload, variant};
use super::{Draw, LONGEST};
use statewise_engine::{Domain, Value};
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet, LinkedList, VecDeque};
use std::hash::{BuildHasher, Hash};
use std::ops::{Bound, Range, RangeInclusive};
use std::rc::Rc;
use std::sync::Arc;

fn items(value: &Value) -> Option<&[Value]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join(", ")
}

/// The inside of an array expression. Only a plain number is sure to be `Copy`, as `[x; n]` needs.
fn elements(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    match &items[..] {
        [first, rest @ ..]
            if rest.len() > 3
                && first.parse::<f64>().is_ok()
                && rest.iter().all(|item| item == first) =>
        {
            format!("{first}; {}", items.len())
        }
        _ => items.join(", "),
    }
}

pub(crate) fn optional(inner: Domain) -> Domain {
    Domain::variants([("None".into(), None), ("Some".into(), Some(inner))])
}

macro_rules! enums {
    ($($type:ident<$($parameter:ident),+> $path:literal { $($unit:ident)? ; $($name:ident($inner:ident)),+ })+) => {$(
        impl<$($parameter: Draw),+> Draw for $type<$($parameter),+> {
            fn domain() -> Domain {
                Domain::variants([$((stringify!($unit).into(), None),)? $((stringify!($name).into(), Some($inner::domain()))),+])
            }

            fn from_value(value: &Value) -> Option<Self> {
                match payload(value)? {
                    $((stringify!($unit), _) => Some(Self::$unit),)?
                    $((stringify!($name), inner) => $inner::from_value(inner).map(Self::$name),)+
                    _ => None,
                }
            }

            fn to_value(&self) -> Value {
                match self {
                    $(Self::$unit => variant(stringify!($unit), None),)?
                    $(Self::$name(inner) => variant(stringify!($name), Some(inner.to_value())),)+
                }
            }

            fn to_rust(&self) -> String {
                match self {
                    $(Self::$unit => format!("{}{}", $path, stringify!($unit)),)?
                    $(Self::$name(inner) => format!("{}{}({})", $path, stringify!($name), inner.to_rust()),)+
                }
            }
        }
    )+};
}

enums! {
    Option<T> "" { None; Some(T) }
    Result<T, E> "" { ; Ok(T), Err(E) }
    Bound<T> "std::ops::Bound::" { Unbounded; Included(T), Excluded(T) }
}

macro_rules! tuples {
    ($(($($type:ident $index:tt),+))+) => {$(
        impl<$($type: Draw),+> Draw for ($($type,)+) {
            fn domain() -> Domain {
                Domain::Tuple([$($type::domain()),+].into())
            }

            fn from_value(value: &Value) -> Option<Self> {
                let items = items(value)?;
                Some(($($type::from_value(items.get($index)?)?,)+))
            }

            fn to_value(&self) -> Value {
                Value::List(vec![$(self.$index.to_value()),+])
            }

            fn to_rust(&self) -> String {
                let items = [$(self.$index.to_rust()),+];
                format!("({}{})", items.join(", "), if items.len() == 1 { "," } else { "" })
            }
        }
    )+};
}

tuples! {
    (A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5) (A 0, B 1, C 2, D 3, E 4, F 5, G 6) (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}

impl<T: Draw, const N: usize> Draw for [T; N] {
    fn domain() -> Domain {
        Domain::list(T::domain(), N, N)
    }

    fn from_value(value: &Value) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn to_rust(&self) -> String {
        format!("[{}]", elements(self.iter().map(T::to_rust)))
    }
}

macro_rules! sequences {
    ($([$($generics:tt)+] $type:ty => $rust:literal;)+) => {$(
        impl<$($generics)+> Draw for $type {
            fn domain() -> Domain {
                Domain::list(T::domain(), 0, LONGEST)
            }

            fn from_value(value: &Value) -> Option<Self> {
                items(value)?.iter().map(T::from_value).collect()
            }

            fn to_value(&self) -> Value {
                Value::List(self.iter().map(T::to_value).collect())
            }

            fn to_rust(&self) -> String {
                format!($rust, elements(self.iter().map(T::to_rust)))
            }
        }
    )+};
}

sequences! {
    [T: Draw] Vec<T> => "vec![{}]";
    [T: Draw] Box<[T]> => "vec![{}].into_boxed_slice()";
    [T: Draw] VecDeque<T> => "std::collections::VecDeque::from([{}])";
    [T: Draw] LinkedList<T> => "std::collections::LinkedList::from([{}])";
    [T: Draw + Ord] BTreeSet<T> => "std::collections::BTreeSet::from([{}])";
    [T: Draw + Ord] BinaryHeap<T> => "std::collections::BinaryHeap::from([{}])";
    [T: Draw + Eq + Hash, S: BuildHasher + Default] HashSet<T, S> => "[{}].into_iter().collect::<std::collections::HashSet<_, _>>()";
}

macro_rules! maps {
    ($([$($generics:tt)+] $type:ty => $rust:literal;)+) => {$(
        impl<$($generics)+> Draw for $type {
            fn domain() -> Domain {
                Vec::<(K, V)>::domain()
            }

            fn from_value(value: &Value) -> Option<Self> {
                items(value)?.iter().map(<(K, V)>::from_value).collect()
            }

            fn to_value(&self) -> Value {
                Value::List(self.iter().map(|(key, value)| Value::List(vec![key.to_value(), value.to_value()])).collect())
            }

            fn to_rust(&self) -> String {
                format!($rust, joined(self.iter().map(|(key, value)| format!("({}, {})", key.to_rust(), value.to_rust()))))
            }
        }
    )+};
}

maps! {
    [K: Draw + Ord, V: Draw] BTreeMap<K, V> => "std::collections::BTreeMap::from([{}])";
    [K: Draw + Eq + Hash, V: Draw, S: BuildHasher + Default] HashMap<K, V, S> => "[{}].into_iter().collect::<std::collections::HashMap<_, _, _>>()";
}

macro_rules! ranges {
    ($($type:ident $dots:tt |$range:ident| $ends:expr;)+) => {$(
        /// The start is never after the end, since most collections panic at that.
        impl<T: Draw + PartialOrd> Draw for $type<T> {
            fn domain() -> Domain {
                Domain::Span(Arc::new(T::domain()))
            }

            fn from_value(value: &Value) -> Option<Self> {
                let (start, end) = <(T, T)>::from_value(value)?;
                Some(if start > end { end $dots start } else { start $dots end })
            }

            fn to_value(&self) -> Value {
                let $range = self;
                Value::List($ends.map(T::to_value).into())
            }

            fn to_rust(&self) -> String {
                let $range = self;
                $ends.map(T::to_rust).join(stringify!($dots))
            }
        }
    )+};
}

ranges! {
    Range .. |range| [&range.start, &range.end];
    RangeInclusive ..= |range| [range.start(), range.end()];
}

macro_rules! pointers {
    ($($type:ident $path:literal),+) => {$(
        impl<T: Draw> Draw for $type<T> {
            fn domain() -> Domain {
                T::domain()
            }

            fn from_value(value: &Value) -> Option<Self> {
                T::from_value(value).map($type::new)
            }

            fn to_value(&self) -> Value {
                T::to_value(self)
            }

            fn to_rust(&self) -> String {
                format!("{}::new({})", $path, T::to_rust(self))
            }
        }
    )+};
}

pointers!(Box "Box", Rc "std::rc::Rc", Arc "std::sync::Arc");
