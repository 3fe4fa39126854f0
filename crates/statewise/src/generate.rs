//! Generators, for `#[from(…)]`. A range of numbers or durations is one, and so is a tuple of them.
//!
//! ```
//! use statewise::generate::{any, list, option, text};
//! # #[derive(Default)] struct Store;
//!
//! #[statewise::machine]
//! impl Store {
//!     #[op]
//!     fn put_all(
//!         &mut self,
//!         #[from(list((text("ab/", 1..=4), any()), 0..20))] pairs: Vec<(String, u32)>,
//!         #[from(option(1..60))] seconds_to_live: Option<u8>,
//!     ) {
//!         assert!(pairs.len() < 20 && seconds_to_live != Some(0));
//!     }
//! }
//! # statewise::Check::<Store>::new().steps(500).assert();
//! ```

use crate::Draw;
use crate::offer::Choices;
use statewise_engine::{Alphabet, Domain};
use std::ops::{Bound, Range, RangeBounds, RangeFrom, RangeInclusive, RangeTo, RangeToInclusive};
use std::sync::Arc;

/// Some of the values of `T`, from which statewise draws and within which it shrinks.
pub trait Generator<T> {
    /// The values, in the form that [`Draw::from_value`] reads.
    fn domain(self) -> Domain;
}

/// A type whose ranges are generators.
pub trait Ranged: Draw {
    /// The values between two bounds.
    fn between(start: Bound<&Self>, end: Bound<&Self>) -> Domain;
}

macro_rules! ranges {
    ($($range:ident),+) => {$(
        impl<T: Ranged> Generator<T> for $range<T> {
            #[inline(always)]
            fn domain(self) -> Domain {
                T::between(self.start_bound(), self.end_bound())
            }
        }

        impl<T: Ranged> Generator<T> for &$range<T> {
            fn domain(self) -> Domain {
                T::between(self.start_bound(), self.end_bound())
            }
        }
    )+};
}

ranges!(Range, RangeInclusive, RangeFrom, RangeTo, RangeToInclusive);

macro_rules! tuples {
    ($(($($generator:ident $type:ident $index:tt),+))+) => {$(
        impl<$($type, $generator: Generator<$type>),+> Generator<($($type,)+)> for ($($generator,)+) {
            fn domain(self) -> Domain {
                Domain::Tuple([$(self.$index.domain()),+].into())
            }
        }
    )+};
}

tuples!((G A 0, H B 1) (G A 0, H B 1, I C 2) (G A 0, H B 1, I C 2, J D 3));

/// The generator that the functions of this module return.
pub struct Values<T>(Domain, std::marker::PhantomData<T>);

impl<T> Generator<T> for Values<T> {
    fn domain(self) -> Domain {
        self.0
    }
}

fn values<T>(domain: Domain) -> Values<T> {
    Values(domain, std::marker::PhantomData)
}

/// The least and the greatest length, if there is any. An open end lies as far off as it does for a plain `Vec`.
fn lengths(range: &impl RangeBounds<usize>) -> Option<(usize, usize)> {
    let min = match range.start_bound() {
        Bound::Included(min) => *min,
        Bound::Excluded(below) => below + 1,
        Bound::Unbounded => 0,
    };
    let max = match range.end_bound() {
        Bound::Included(max) => *max,
        Bound::Excluded(above) => above.checked_sub(1)?,
        Bound::Unbounded => min + crate::draw::LONGEST,
    };
    (min <= max).then_some((min, max))
}

/// Any value of `T`, as without `#[from]`.
pub fn any<T: Draw>() -> Values<T> {
    values(T::domain())
}

/// One of `choices`, simplest first.
pub fn one_of<T: Draw, S: Choices<T>>(choices: S) -> Values<T> {
    values(Domain::OneOf(choices.items().map(|choice| S::argument(choice).to_value()).collect()))
}

/// `None`, or `Some` of a value of `inner`.
pub fn option<T: Draw>(inner: impl Generator<T>) -> Values<Option<T>> {
    values(crate::draw::optional(inner.domain()))
}

/// A `Vec` or another collection, made from a number of items that lies in `length`.
/// A set or a map ends up smaller if items are equal.
pub fn list<T, C: Draw + FromIterator<T> + IntoIterator<Item = T>>(
    item: impl Generator<T>,
    length: impl RangeBounds<usize>,
) -> Values<C> {
    values(
        lengths(&length)
            .map_or(Domain::empty(), |(min, max)| Domain::list(item.domain(), min, max)),
    )
}

/// Text made of the characters of `alphabet`, simplest first.
pub fn text(alphabet: &str, length: impl RangeBounds<usize>) -> Values<String> {
    let domain = |(min, max)| {
        Domain::Text(Arc::new(Alphabet { chars: Some(alphabet.chars().collect()), min, max }))
    };
    values(lengths(&length).filter(|_| !alphabet.is_empty()).map_or(Domain::empty(), domain))
}

/// A range whose two ends are values of `end`, in order. It may be empty.
pub fn span<T: Draw, R: Draw + RangeBounds<T>>(end: impl Generator<T>) -> Values<R> {
    values(Domain::Span(Arc::new(end.domain())))
}
