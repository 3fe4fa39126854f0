//! Keeps JavaScript from rounding the integers that a program gives, such as ids and times.

use super::convert::{Freeze, INEXACT, build, is_inexact};
use rquickjs::function::This;
use rquickjs::object::{Accessor, Property};
use rquickjs::{Ctx, Exception, Object, Value as Js};
use statewise_engine::Value;

/// A copy of `value`, none of whose members can be read with digits lost.
pub(super) fn to_exact_js<'js>(ctx: &Ctx<'js>, value: &Value) -> rquickjs::Result<Js<'js>> {
    build(ctx, value, Freeze::Nothing, &guard_inexact)
}

/// Throws if `value`, which is called `name`, would lose digits.
pub(super) fn refuse_inexact(ctx: &Ctx, name: &str, value: &Value) -> rquickjs::Result<()> {
    if !is_inexact(value) {
        return Ok(());
    }
    Err(Exception::throw_range(ctx, &format!("{name} is {INEXACT}; take it from the text")))
}

/// Makes it an error to read those members of `object`, the copy of `value`, that have lost digits.
pub(super) fn guard_inexact<'js>(object: &Object<'js>, value: &Value) -> rquickjs::Result<()> {
    let guard = |key: String, name: String, member: &Value| {
        let member = member.clone();
        intercept(object, key, move |ctx| {
            refuse_inexact(&ctx, &name, &member).map(|()| Js::new_null(ctx))
        })
    };
    match value {
        Value::List(items) => (items.iter().enumerate())
            .filter(|(_, item)| is_inexact(item))
            .try_for_each(|(index, item)| guard(index.to_string(), format!("item {index}"), item)),
        Value::Map(fields) => (fields.iter().filter(|(_, field)| is_inexact(field)))
            .try_for_each(|(name, field)| guard(name.clone(), format!("`{name}`"), field)),
        _ => Ok(()),
    }
}

/// Has `get` give the member `key` of `object`, until that is assigned.
pub(super) fn intercept<'js>(
    object: &Object<'js>,
    key: String,
    get: impl Fn(Ctx<'js>) -> rquickjs::Result<Js<'js>> + 'js,
) -> rquickjs::Result<()> {
    let own = key.clone();
    let set = move |this: This<Object<'js>>, value: Js<'js>| {
        this.prop(own.as_str(), Property::from(value).writable())
    };
    object.prop(key, Accessor::new(get, set).enumerable().configurable())
}
