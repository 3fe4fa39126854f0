//! What `#[from(…)]` may hold: a generator, or things to choose among.
//!
//! Which one it is, and whether a parameter's type can be drawn, is settled by method resolution:
//! a method on a value is preferred to one of the same name on a reference to it.

use crate::Draw;
use crate::generate::Generator;
use statewise_engine::{Domain, Value};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// Constant choices up to this many are listed once, instead of being walked at every step.
const MOST_LISTED: usize = 4096;

/// An iterator is cut off here, so that an endless one does not hang.
const MOST_THINGS: usize = 1 << 24;

/// Stands for the type `T` in method resolution.
pub struct Probe<T>(PhantomData<T>);

impl<T> Probe<T> {
    #[allow(clippy::new_without_default)]
    #[inline(always)]
    pub fn new() -> Self {
        Probe(PhantomData)
    }

    #[inline(always)]
    pub fn of(_: &T) -> Self {
        Self::new()
    }
}

/// What can be done with an argument of type `T`.
pub struct Argue<T> {
    /// Tells one thing from another.
    describe: fn(&T) -> Value,
    decode: fn(&Value) -> Option<T>,
    to_rust: fn(&T) -> String,
    drawable: bool,
}

impl<T> Argue<T> {
    fn opaque(describe: fn(&T) -> Value) -> Self {
        Argue { describe, decode: |_| None, to_rust: |_| String::new(), drawable: false }
    }

    /// `value` as the guards of a design read it.
    pub fn reading(&self, value: &T) -> Value {
        (self.describe)(value)
    }

    /// `value` as a Rust expression, unless it can only be named by its position.
    pub fn literal(&self, value: &Value, drifts: bool) -> Option<String> {
        let steady = !drifts || value.choice().is_none();
        (self.decode)(value.plain()).filter(|_| steady).map(|value| (self.to_rust)(&value))
    }
}

pub trait ViaDraw<T: Draw>: Sized {
    fn argue(self) -> Argue<T> {
        Argue { describe: T::to_value, decode: T::from_value, to_rust: T::to_rust, drawable: true }
    }

    /// The argument, unless it is one of the existing things and must be taken from among them.
    #[inline(always)]
    fn decode(self, value: &Value) -> Option<T> {
        if let Value::Pick(_) = value { None } else { T::from_value(value) }
    }
}

impl<T: Draw> ViaDraw<T> for Probe<T> {}

pub trait ViaDebug<T: Debug>: Sized {
    fn argue(self) -> Argue<T> {
        Argue::opaque(|thing| {
            // Text is itself, and not its quotation.
            let text = format!("{thing:?}");
            Value::from_json(&text)
                .ok()
                .filter(|value| matches!(value, Value::Text(_)))
                .unwrap_or(Value::Text(text))
        })
    }
}

impl<T: Debug> ViaDebug<T> for &Probe<T> {}

pub trait ViaNothing<T>: Sized {
    fn argue(self) -> Argue<T> {
        Argue::opaque(|_| Value::Null)
    }
}

impl<T> ViaNothing<T> for &mut Probe<T> {}

pub trait ViaPick<T>: Sized {
    fn decode(self, _: &Value) -> Option<T> {
        None
    }
}

impl<T> ViaPick<T> for &Probe<T> {}

pub enum Question<'a> {
    /// The domain of a parameter that does not depend on the state.
    Constant,
    /// The same for a field, which cannot be chosen by position.
    Nested,
    Domain,
    Things(Range<usize>),
    Take(&'a Value),
}

pub enum Answer<T> {
    Domain(Domain),
    Things(Vec<Value>),
    Taken(Option<T>),
}

impl<T> Answer<T> {
    pub fn fixed(self) -> Option<Domain> {
        if let Answer::Domain(domain) = self { Some(domain) } else { None }
    }

    #[inline(always)]
    pub fn domain(self) -> Domain {
        if let Answer::Domain(domain) = self { domain } else { Domain::empty() }
    }

    pub fn things(self) -> Vec<Value> {
        if let Answer::Things(things) = self { things } else { Vec::new() }
    }

    pub fn taken(self) -> T {
        if let Answer::Taken(Some(thing)) = self {
            thing
        } else {
            crate::panics::misuse("the chosen argument is no longer on offer")
        }
    }
}

/// The value of the expression in `#[from(…)]`, for a parameter of type `T`.
pub struct Offer<T, S>(Option<S>, PhantomData<T>);

impl<T, S> Offer<T, S> {
    #[inline(always)]
    pub fn new(source: S) -> Self {
        Offer(Some(source), PhantomData)
    }
}

pub trait ByGenerator<T> {
    fn answer(self, question: Question, argue: impl Fn() -> Argue<T>) -> Answer<T>;
}

impl<T, G: Generator<T>> ByGenerator<T> for Offer<T, G> {
    #[inline(always)]
    fn answer(self, question: Question, _: impl Fn() -> Argue<T>) -> Answer<T> {
        match (self.0, question) {
            (Some(generator), Question::Constant | Question::Nested | Question::Domain) => {
                Answer::Domain(generator.domain())
            }
            _ => Answer::Taken(None),
        }
    }
}

pub trait ByChoice<T, S> {
    fn answer(self, question: Question, argue: impl Fn() -> Argue<T>) -> Answer<T>
    where
        S: Choices<T>;
}

impl<T, S> ByChoice<T, S> for &mut Offer<T, S> {
    fn answer(self, question: Question, argue: impl Fn() -> Argue<T>) -> Answer<T>
    where
        S: Choices<T>,
    {
        let Some(choices) = self.0.take() else { return Answer::Taken(None) };
        let (items, argue) = (choices.items().take(MOST_THINGS), argue());
        let describe = |item| (argue.describe)(&S::argument(item));
        let count = match items.size_hint() {
            (least, Some(most)) if least == most => Some(most),
            _ => None,
        };
        match question {
            Question::Nested => Answer::Domain(Domain::OneOf(items.map(describe).collect())),
            Question::Constant if argue.drawable => {
                let listed: Vec<_> = items.take(MOST_LISTED + 1).map(describe).collect();
                if listed.len() > MOST_LISTED {
                    Answer::Taken(None)
                } else {
                    Answer::Domain(Domain::OneOf(listed.into()))
                }
            }
            Question::Constant => Answer::Taken(None),
            Question::Domain => {
                Answer::Domain(Domain::Things(count.unwrap_or_else(|| items.count())))
            }
            Question::Things(positions) => Answer::Things(
                items.skip(positions.start).take(positions.len()).map(describe).collect(),
            ),
            Question::Take(wanted) => Answer::Taken(take(items, S::argument, wanted, &argue)),
        }
    }
}

/// The `wanted` one of `items`. A collection that is built afresh may have another order each time.
fn take<I, T>(
    mut items: impl Iterator<Item = I>,
    argument: fn(I) -> T,
    wanted: &Value,
    argue: &Argue<T>,
) -> Option<T> {
    let is_wanted = |thing: &T| (argue.describe)(thing) == *wanted.plain();
    let position = wanted.choice().map(|choice| choice.position);
    // A value that owns nothing is as good as the item itself, and spares the walk to it.
    if !std::mem::needs_drop::<T>()
        && let Some(thing) = (argue.decode)(wanted.plain())
    {
        return Some(thing);
    } else if argue.drawable {
        let there = position.and_then(|position| items.nth(position)).map(argument);
        return there.filter(is_wanted).or_else(|| (argue.decode)(wanted.plain()));
    }
    let before = Vec::from_iter(items.by_ref().take(position?));
    let there = items.next().map(argument);
    if there.as_ref().is_some_and(is_wanted) {
        return there;
    }
    // A description may change by itself, as that of a clock does.
    before.into_iter().chain(items).map(argument).find(is_wanted).or(there)
}

#[diagnostic::on_unimplemented(
    message = "an argument of type `{T}` cannot come from `{Self}`",
    label = "this must be a range of `{T}`, a slice or an iterator of it, or a generator",
    note = "items that are references are cloned, which needs `Clone`"
)]
pub trait Choices<T> {
    type Item;
    fn items(self) -> impl Iterator<Item = Self::Item>;
    fn argument(item: Self::Item) -> T;
}

#[diagnostic::do_not_recommend]
impl<T, I: IntoIterator<Item: IntoArgument<T>>> Choices<T> for I {
    type Item = I::Item;

    fn items(self) -> impl Iterator<Item = I::Item> {
        self.into_iter()
    }

    fn argument(item: I::Item) -> T {
        item.into_argument()
    }
}

#[diagnostic::on_unimplemented(
    message = "an argument of type `{T}` cannot come from items of type `{Self}`"
)]
pub trait IntoArgument<T> {
    fn into_argument(self) -> T;
}

impl<T> IntoArgument<T> for T {
    fn into_argument(self) -> T {
        self
    }
}

impl<T: Clone> IntoArgument<T> for &T {
    fn into_argument(self) -> T {
        self.clone()
    }
}

macro_rules! owned {
    ($([$($generics:tt)*] $borrowed:ty => $owned:ty, |$item:ident| $copy:expr;)+) => {$(
        impl<$($generics)*> IntoArgument<$owned> for $borrowed {
            fn into_argument(self) -> $owned {
                let $item = self;
                $copy
            }
        }
    )+};
}

owned! {
    [] &str => String, |text| text.into();
    [] &&str => String, |text| (*text).into();
    [] &str => PathBuf, |text| text.into();
    [] &Path => PathBuf, |path| path.into();
    [T: Clone] &[T] => Vec<T>, |items| items.into();
    [T: Clone, const N: usize] &[T; N] => Vec<T>, |items| items.into();
    [K: Clone, V: Clone] (&K, &V) => (K, V), |pair| (pair.0.clone(), pair.1.clone());
}

/// The machine, for a `#[from]` that reads it.
#[inline(always)]
pub fn made<M>(machine: Option<&M>) -> &M {
    if let Some(machine) = machine {
        machine
    } else {
        crate::panics::misuse("there is no machine yet")
    }
}

/// The expression `owned` for a parameter that takes it by `borrow`, which may be empty.
pub fn borrowed(borrow: &str, owned: String) -> String {
    // A range binds more loosely than a borrow.
    if !borrow.is_empty() && owned.contains("..") {
        format!("{borrow}({owned})")
    } else {
        format!("{borrow}{owned}")
    }
}

/// The one of `choices` at `position`. A printed failure names a thing so if it has no literal.
///
/// # Panics
///
/// If there are not that many.
#[track_caller]
pub fn nth<T, S: Choices<T>>(choices: S, position: usize) -> T {
    S::argument(
        choices
            .items()
            .nth(position)
            .expect("there are fewer choices than when the failure was found"),
    )
}
