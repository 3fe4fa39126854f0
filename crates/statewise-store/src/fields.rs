//! Typed access to the fields of a result, with an error that names the one at fault.

use statewise_engine::{Argument, Step, Value};

/// Larger counts come from no run, and their sums could overflow.
const MOST_COUNTED: u64 = 1 << 53;

/// What is wrong, and the keys and indices that lead there.
#[derive(Debug)]
pub struct Damage {
    place: String,
    problem: String,
}

/// What was read, or why it could not be.
pub type Read<T> = Result<T, Damage>;

impl Damage {
    /// A `problem` with the value that is being read.
    pub fn new(problem: impl Into<String>) -> Damage {
        Damage { place: String::new(), problem: problem.into() }
    }

    /// The same, as seen from the object that has it in `key`.
    pub fn within(self, key: &str) -> Damage {
        Damage { place: format!(".{key}{}", self.place), ..self }
    }
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "at `{}`, {}", self.place.trim_start_matches('.'), self.problem)
    }
}

/// What a field of a result can hold.
pub trait Field: Sized {
    /// Takes it from the field's `value`.
    fn read(value: &Value) -> Read<Self>;
}

/// A field that is absent reads as null, which is an empty list or object too.
pub fn get<T: Field>(object: &Value, key: &str) -> Read<T> {
    match object {
        Value::Map(_) => {
            T::read(object.get(key).unwrap_or(&Value::Null)).map_err(|damage| damage.within(key))
        }
        _ => needs("an object"),
    }
}

/// Refuses a value that is not of this `sort`.
pub fn needs<T>(sort: &str) -> Read<T> {
    Err(Damage::new(format!("{sort} is needed")))
}

/// The fields of an object, in order.
pub struct Named<T>(pub Vec<(String, T)>);

/// The first `N` items of a list. The others are not looked at.
pub struct First<T, const N: usize>(pub Vec<T>);

/// A whole number that is never added to another, such as a seed. A plain `u64` is a count.
pub struct Wide(pub u64);

impl<T: Field> Field for Named<T> {
    fn read(value: &Value) -> Read<Self> {
        let field = |(name, value): &(String, Value)| {
            Ok((name.clone(), T::read(value).map_err(|damage| damage.within(name))?))
        };
        match value {
            Value::Null => Ok(Named(Vec::new())),
            Value::Map(fields) => fields.iter().map(field).collect::<Read<_>>().map(Named),
            _ => needs("an object"),
        }
    }
}

impl<T: Field, const N: usize> Field for First<T, N> {
    fn read(value: &Value) -> Read<Self> {
        let item = |(index, item)| {
            T::read(item).map_err(|it| Damage { place: format!("[{index}]{}", it.place), ..it })
        };
        match value {
            Value::Null => Ok(First(Vec::new())),
            Value::List(items) => {
                items.iter().take(N).enumerate().map(item).collect::<Read<_>>().map(First)
            }
            _ => needs("a list"),
        }
    }
}

impl<T: Field> Field for Vec<T> {
    fn read(value: &Value) -> Read<Self> {
        First::<T, { usize::MAX }>::read(value).map(|all| all.0)
    }
}

impl<T: Field> Field for Option<T> {
    fn read(value: &Value) -> Read<Self> {
        (*value != Value::Null).then(|| T::read(value)).transpose()
    }
}

impl Field for Value {
    fn read(value: &Value) -> Read<Self> {
        Ok(value.clone())
    }
}

impl Field for String {
    fn read(value: &Value) -> Read<Self> {
        if let Value::Text(text) = value { Ok(text.clone()) } else { needs("text") }
    }
}

impl Field for bool {
    fn read(value: &Value) -> Read<Self> {
        if let Value::Bool(flag) = value { Ok(*flag) } else { needs("true or false") }
    }
}

impl Field for Wide {
    fn read(value: &Value) -> Read<Self> {
        let whole = if let Value::Int(number) = value { u64::try_from(*number).ok() } else { None };
        whole.map_or_else(|| needs("a whole number from 0 up"), |number| Ok(Wide(number)))
    }
}

impl Field for u64 {
    fn read(value: &Value) -> Read<Self> {
        let Wide(count) = Wide::read(value)?;
        if count <= MOST_COUNTED { Ok(count) } else { needs("a smaller number") }
    }
}

impl Field for usize {
    fn read(value: &Value) -> Read<Self> {
        usize::try_from(u64::read(value)?).or_else(|_| needs("a smaller number"))
    }
}

impl Field for f64 {
    fn read(value: &Value) -> Read<Self> {
        match value {
            Value::Float(number) => Ok(*number),
            Value::Int(number) => Ok(*number as f64),
            _ => needs("a number"),
        }
    }
}

impl<A: Field, B: Field> Field for (A, B) {
    fn read(value: &Value) -> Read<Self> {
        match value {
            Value::List(pair) if pair.len() == 2 => Ok((A::read(&pair[0])?, B::read(&pair[1])?)),
            _ => needs("a pair"),
        }
    }
}

impl Field for Step {
    fn read(step: &Value) -> Read<Self> {
        let Named(args) = get(step, "args")?;
        let args = args.into_iter().map(|(name, value)| Argument { name, value }).collect();
        Ok(Step { op: get(step, "op")?, args })
    }
}
