//! SQLite's maths functions, which the bundled library is built without.

use rusqlite::Connection;
use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};

type Unary = (&'static str, fn(f64) -> f64);
type Binary = (&'static str, fn(f64, f64) -> f64);

/// These leave an integer as it is.
const ROUNDING: [Unary; 4] =
    [("ceil", f64::ceil), ("ceiling", f64::ceil), ("floor", f64::floor), ("trunc", f64::trunc)];

const UNARY: [Unary; 20] = [
    ("acos", f64::acos),
    ("acosh", f64::acosh),
    ("asin", f64::asin),
    ("asinh", f64::asinh),
    ("atan", f64::atan),
    ("atanh", f64::atanh),
    ("cos", f64::cos),
    ("cosh", f64::cosh),
    ("degrees", f64::to_degrees),
    ("exp", f64::exp),
    ("ln", |x| positive(x).ln()),
    ("log", |x| positive(x).log10()),
    ("log10", |x| positive(x).log10()),
    ("log2", |x| positive(x).log2()),
    ("radians", f64::to_radians),
    ("sin", f64::sin),
    ("sinh", f64::sinh),
    ("sqrt", f64::sqrt),
    ("tan", f64::tan),
    ("tanh", f64::tanh),
];

const BINARY: [Binary; 5] = [
    ("atan2", f64::atan2),
    ("log", |base, x| positive(x).ln() / positive(base.ln())),
    ("mod", |x, y| x % y),
    ("pow", f64::powf),
    ("power", f64::powf),
];

/// SQLite makes a null of NaN.
fn positive(number: f64) -> f64 {
    if number > 0.0 { number } else { f64::NAN }
}

fn number(call: &Context, index: usize) -> Option<f64> {
    match call.get_raw(index) {
        ValueRef::Integer(number) => Some(number as f64),
        ValueRef::Real(number) => Some(number),
        other => other.as_str().ok()?.trim().parse().ok().filter(|number: &f64| number.is_finite()),
    }
}

pub fn add_to(connection: &Connection) -> rusqlite::Result<()> {
    let flags = FunctionFlags::default()
        | FunctionFlags::SQLITE_DETERMINISTIC
        | FunctionFlags::SQLITE_INNOCUOUS;
    for (name, round) in ROUNDING {
        connection.create_scalar_function(name, 1, flags, move |call| match call.get_raw(0) {
            ValueRef::Integer(whole) => Ok(Value::Integer(whole)),
            _ => Ok(number(call, 0).map(round).into()),
        })?;
    }
    for (name, f) in UNARY {
        connection.create_scalar_function(
            name,
            1,
            flags,
            move |call| Ok(number(call, 0).map(f)),
        )?;
    }
    for (name, f) in BINARY {
        connection.create_scalar_function(name, 2, flags, move |call| {
            Ok(number(call, 0).zip(number(call, 1)).map(|(x, y)| f(x, y)))
        })?;
    }
    connection.create_scalar_function("pi", 0, flags, |_| Ok(std::f64::consts::PI))
}
