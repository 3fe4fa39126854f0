//! Types that can be arguments.

mod compound;
pub(crate) mod derived;
mod scalar;

pub(crate) use compound::optional;

use statewise_engine::{Domain, Value};

/// The most items of a collection, or characters of a text, that are drawn unless asked for.
pub(crate) const LONGEST: usize = 256;

/// A type whose values statewise can draw, shrink, save and print.
///
/// [`#[derive(Draw)]`](macro@crate::Draw) implements it for structs and enums.
#[diagnostic::on_unimplemented(
    message = "statewise cannot draw a `{Self}`",
    label = "add `#[derive(statewise::Draw)]` to the type, or say where it comes from with `#[from(…)]`"
)]
pub trait Draw: Sized {
    /// The values to draw from.
    fn domain() -> Domain;

    /// Reads a member of the domain, or a result of [`Draw::to_value`].
    fn from_value(value: &Value) -> Option<Self>;

    /// The form in which it is saved.
    fn to_value(&self) -> Value;

    /// A Rust expression that gives it.
    fn to_rust(&self) -> String;
}
