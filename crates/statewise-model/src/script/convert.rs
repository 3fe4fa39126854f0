//! Values into and out of JavaScript. Only what JSON can hold exactly comes out.

use rquickjs::object::Property;
use rquickjs::{Array, Ctx, Function, IntoJs, Object, Type, Value as Js};
use statewise_engine::Value;

/// Past this, JavaScript cannot tell a whole number from its neighbours.
pub const MAX_SAFE: i128 = (1 << 53) - 1;

pub(super) const INEXACT: &str = "an integer beyond 2^53, which JavaScript cannot hold exactly";

const DEEPEST: usize = 200;

/// The most bytes in a copy. Parts that are shared are copied each time, so it can far exceed the original.
const LARGEST: usize = 128 << 20;

/// How much of a copy is made unchangeable.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freeze {
    Nothing,
    /// Lists stay open, so that an expression may sort its own copy.
    Objects,
    Everything,
}

/// Why a JavaScript value cannot be kept or compared.
pub(super) struct Unfit {
    /// Such as "undefined".
    pub what: String,
    /// The way to it, such as `[2].id`.
    pub path: String,
    /// Whether a missing field would explain it.
    pub absent: bool,
}

pub(super) fn is_inexact(value: &Value) -> bool {
    matches!(value, Value::Int(number) if number.unsigned_abs() > MAX_SAFE as u128)
}

pub(super) fn freeze<'js>(ctx: &Ctx<'js>, object: &Object<'js>) -> rquickjs::Result<()> {
    ctx.globals().get::<_, Object>("Object")?.get::<_, Function>("freeze")?.call((object.clone(),))
}

pub(super) fn to_js<'js>(
    ctx: &Ctx<'js>,
    value: &Value,
    frozen: Freeze,
) -> rquickjs::Result<Js<'js>> {
    build(ctx, value, frozen, &|_, _| Ok(()))
}

/// A copy of `value`, in which `finish` sees each list and object before it is frozen.
pub(super) fn build<'js>(
    ctx: &Ctx<'js>,
    value: &Value,
    frozen: Freeze,
    finish: &dyn Fn(&Object<'js>, &Value) -> rquickjs::Result<()>,
) -> rquickjs::Result<Js<'js>> {
    let object = match value {
        Value::Null => return Ok(Js::new_null(ctx.clone())),
        Value::Bool(flag) => return flag.into_js(ctx),
        // A BigInt compares exactly, and refuses the sums that would round.
        Value::Int(number) if is_inexact(value) => {
            return ctx.globals().get::<_, Function>("BigInt")?.call((number.to_string(),));
        }
        Value::Int(number) => return Ok(Js::new_number(ctx.clone(), *number as f64)),
        Value::Float(number) => return Ok(Js::new_number(ctx.clone(), *number)),
        Value::Text(text) => return text.as_str().into_js(ctx),
        Value::Pick(pick) => return build(ctx, &pick.value, frozen, finish),
        Value::List(items) => {
            let array = Array::new(ctx.clone())?;
            for (index, item) in items.iter().enumerate() {
                array.set(index, build(ctx, item, frozen, finish)?)?;
            }
            array.into_object()
        }
        Value::Map(fields) => {
            let object = Object::new(ctx.clone())?;
            for (name, field) in fields {
                // Defined and not assigned, or a field named `__proto__` would vanish.
                object.prop(
                    name.as_str(),
                    Property::from(build(ctx, field, frozen, finish)?)
                        .writable()
                        .enumerable()
                        .configurable(),
                )?;
            }
            object
        }
    };
    finish(&object, value)?;
    if frozen == Freeze::Everything || frozen == Freeze::Objects && !object.is_array() {
        freeze(ctx, &object)?;
    }
    Ok(object.into_value())
}

pub(super) fn from_js(js: &Js) -> Result<Value, Unfit> {
    read(js, 0, &mut { LARGEST })
}

fn read(js: &Js, depth: usize, room: &mut usize) -> Result<Value, Unfit> {
    let unfit = |what: &str, absent| Unfit { what: what.to_owned(), path: String::new(), absent };
    let unreadable = |error: rquickjs::Error| {
        let thrown = js.ctx().catch().into_exception().and_then(|thrown| thrown.message());
        match (error.is_exception(), thrown) {
            (true, Some(message)) => unfit(&format!("unreadable, since {message}"), false),
            (true, None) => unfit("an object with a getter that throws", false),
            (false, _) => unfit("text that holds half of a character", false),
        }
    };
    let within = |step: String| {
        move |inner: Unfit| Unfit {
            path: if depth < 8 { step + &inner.path } else { String::new() },
            ..inner
        }
    };
    if depth > DEEPEST {
        return Err(unfit("a value that contains itself, or is nested too deeply", false));
    }
    let mut take = |bytes| {
        room.checked_sub(bytes)
            .map(|left| *room = left)
            .ok_or_else(|| unfit("larger than the limit of 128 MiB", false))
    };
    take(size_of::<Value>())?;
    Ok(match js.type_of() {
        Type::Null => Value::Null,
        Type::Bool => Value::Bool(js.as_bool() == Some(true)),
        Type::Int | Type::Float => match js.as_number().unwrap_or(f64::NAN) {
            number if number.is_nan() => return Err(unfit("NaN", true)),
            number if number.is_infinite() => return Err(unfit("infinite", false)),
            number if number.abs() > MAX_SAFE as f64 => return Err(unfit(INEXACT, false)),
            number if number.fract() == 0.0 => Value::Int(number as i128),
            number => Value::Float(number),
        },
        Type::String => {
            let text: String = js.get().map_err(unreadable)?;
            take(text.len()).map(|()| Value::Text(text))?
        }
        Type::Array => {
            let items = js.as_array().into_iter().flat_map(Array::iter::<Js>).enumerate();
            let item = |(index, item): (usize, rquickjs::Result<Js>)| {
                read(&item.map_err(unreadable)?, depth + 1, room)
                    .map_err(|inner| within(format!("[{index}]"))(inner))
            };
            Value::List(items.map(item).collect::<Result<_, _>>()?)
        }
        Type::Object if js.as_object().is_some_and(is_plain) => {
            let fields = js.as_object().into_iter().flat_map(Object::props::<String, Js>);
            let field = |field: rquickjs::Result<(String, Js)>| {
                let (name, value) = field.map_err(unreadable)?;
                let value = read(&value, depth + 1, room)
                    .map_err(|inner| within(format!(".{name}"))(inner))?;
                Ok((name, value))
            };
            Value::Map(fields.map(field).collect::<Result<_, _>>()?)
        }
        Type::Undefined | Type::Uninitialized => return Err(unfit("undefined", true)),
        Type::Function | Type::Constructor => return Err(unfit("a function", false)),
        Type::BigInt => return Err(unfit("a BigInt: keep it as a number or as text", false)),
        _ => {
            return Err(unfit(
                "not plain data: use an array for a Set, and an object for a Map",
                false,
            ));
        }
    })
}

/// Whether `object` is a literal's or the program's output's, and no instance of a class.
fn is_plain(object: &Object) -> bool {
    object
        .get_prototype()
        .is_none_or(|prototype| prototype.is_proxy() || prototype.get_prototype().is_none())
}
