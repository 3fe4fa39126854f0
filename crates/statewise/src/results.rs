//! What the return types of a machine's methods mean.

use crate::offer::Probe;
use statewise_engine::{Fault, MeasureKind, hash_of};
use std::fmt::Debug;
use std::hash::Hash;
use std::time::Duration;

fn returned_error(name: &str, error: &dyn Debug) -> Box<Fault> {
    Box::new(Fault {
        check: format!("error of {name}"),
        message: format!("`{name}` returned an error: {error:?}"),
        ..Fault::default()
    })
}

#[diagnostic::on_unimplemented(
    message = "an operation cannot return `{Self}`, as nothing would check it",
    label = "return nothing, or a `Result` whose error is `Debug`",
    note = "compare the value inside the operation, with `assert_eq!`"
)]
pub trait Returned {
    /// The statement that makes `call`, and fails if it does.
    fn statement(call: String) -> String;
    fn verdict(self, name: &str) -> Result<(), Box<Fault>>;
}

impl Returned for () {
    fn statement(call: String) -> String {
        format!("{call};")
    }

    #[inline(always)]
    fn verdict(self, _: &str) -> Result<(), Box<Fault>> {
        Ok(())
    }
}

impl<T, E: Debug> Returned for Result<T, E> {
    fn statement(call: String) -> String {
        format!("{call}.unwrap();")
    }

    fn verdict(self, name: &str) -> Result<(), Box<Fault>> {
        self.map(drop).map_err(|error| returned_error(name, &error))
    }
}

#[diagnostic::on_unimplemented(
    message = "a check cannot return `{Self}`",
    label = "return `bool`, nothing, or a `Result` of either"
)]
pub trait Holds {
    fn statement(call: String) -> String;
    fn verdict(self, name: &str) -> Result<(), Box<Fault>>;
}

impl Holds for () {
    fn statement(call: String) -> String {
        format!("{call};")
    }

    #[inline(always)]
    fn verdict(self, _: &str) -> Result<(), Box<Fault>> {
        Ok(())
    }
}

impl Holds for bool {
    fn statement(call: String) -> String {
        format!("assert!({call});")
    }

    #[inline(always)]
    fn verdict(self, name: &str) -> Result<(), Box<Fault>> {
        if self {
            Ok(())
        } else {
            Err(Box::new(Fault {
                check: format!("check {name}"),
                message: format!("`{name}` does not hold"),
                ..Fault::default()
            }))
        }
    }
}

impl<T: Holds, E: Debug> Holds for Result<T, E> {
    fn statement(call: String) -> String {
        T::statement(format!("{call}.unwrap()"))
    }

    fn verdict(self, name: &str) -> Result<(), Box<Fault>> {
        self.map_err(|error| returned_error(name, &error))?.verdict(name)
    }
}

#[diagnostic::on_unimplemented(
    message = "`#[init]` cannot return `{Self}`",
    label = "return `Self`, or a `Result` of it whose error is `Debug`"
)]
pub trait Constructed<M> {
    /// What follows the call to give the machine.
    const SUFFIX: &str;
    fn verdict(self, name: &str) -> Result<M, Box<Fault>>;
}

impl<M> Constructed<M> for M {
    const SUFFIX: &str = "";

    fn verdict(self, _: &str) -> Result<M, Box<Fault>> {
        Ok(self)
    }
}

impl<M, E: Debug> Constructed<M> for Result<M, E> {
    const SUFFIX: &str = ".unwrap()";

    fn verdict(self, name: &str) -> Result<M, Box<Fault>> {
        self.map_err(|error| returned_error(name, &error))
    }
}

#[diagnostic::on_unimplemented(
    message = "statewise cannot make a new `{Self}`",
    label = "implement `Default` for it, or mark a constructor with `#[init]`"
)]
pub trait Starts: Sized {
    fn start() -> Self;
}

#[diagnostic::do_not_recommend]
impl<M: Default> Starts for M {
    fn start() -> M {
        M::default()
    }
}

pub fn start<M: Starts>() -> M {
    M::start()
}

/// A measure that has an order. Method resolution prefers it to [`ByLabel`].
pub trait ByNumber<T> {
    fn kind(self) -> MeasureKind;
    fn read(self, value: T) -> i64;
}

macro_rules! numbers {
    ($value:ident: $($($type:ty),+ => $number:expr;)+) => {$($(
        impl ByNumber<$type> for Probe<$type> {
            fn kind(self) -> MeasureKind {
                MeasureKind::Number
            }

            #[inline(always)]
            fn read(self, $value: $type) -> i64 {
                $number
            }
        }
    )+)+};
}

numbers! { value:
    u8, u16, u32, i8, i16, i32, i64, isize => value as i64;
    u64, u128, usize => if value > i64::MAX as _ { i64::MAX } else { value as i64 };
    i128 => value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
    // In sixteenths, so that a share between 0 and 1 can steer too.
    f32, f64 => (value * 16.0) as i64;
    Duration => value.as_millis().min(i64::MAX as u128) as i64;
}

#[diagnostic::on_unimplemented(
    message = "a measure cannot be a `{Self}`",
    label = "return a number, or a label that implements `Hash`"
)]
pub trait Label {
    fn code(&self) -> i64;
}

#[diagnostic::do_not_recommend]
impl<T: Hash> Label for T {
    fn code(&self) -> i64 {
        hash_of(self) as i64
    }
}

pub trait ByLabel<T>: Sized {
    fn kind(self) -> MeasureKind {
        MeasureKind::Label
    }

    fn read(self, value: T) -> i64
    where
        T: Label,
    {
        value.code()
    }
}

impl<T> ByLabel<T> for &Probe<T> {}
