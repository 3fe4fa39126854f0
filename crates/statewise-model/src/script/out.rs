//! `out`, the program's result. It notes which fields an expression missed, so that an error can be
//! laid at the right door.

use super::convert::{Freeze, build, freeze, to_js};
use super::exact::{guard_inexact, intercept, refuse_inexact, to_exact_js};
use super::scope::{Key, Scope};
use crate::compare::excerpt;
use rquickjs::object::{Accessor, Property};
use rquickjs::proxy::{ProxyHandler, ProxyProperty, ProxyReceiver, ProxyTarget};
use rquickjs::{Ctx, Exception, Object, Proxy, Value as Js};
use statewise_engine::{Fault, Value};
use std::rc::Rc;

pub(super) const FIELDS: [&str; 6] = ["status", "ok", "text", "json", "stderr", "headers"];

const LAST_LINES: usize = 12;

/// What a program did in one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Output {
    /// Its exit status, or that of its response.
    pub status: i32,
    /// What it wrote to standard output.
    pub stdout: String,
    /// If it has bytes that are no text: the same with each U+FFFD followed by its byte.
    pub spelt_out: Option<String>,
    /// What it wrote to standard error.
    pub stderr: String,
    /// Whether it wrote more to standard output than was kept.
    pub truncated: bool,
    /// The headers of a response, by names in lower case. Only HTTP has any.
    pub headers: Option<Vec<(String, String)>>,
    /// Whether the program was asked for JSON or says that it gives it, so that text may come quoted.
    pub speaks_json: bool,
}

pub(crate) fn without_final_newline(text: &str) -> &str {
    text.strip_suffix('\n').map_or(text, |line| line.strip_suffix('\r').unwrap_or(line))
}

impl Output {
    /// Standard output without its final newline.
    pub fn text(&self) -> &str {
        without_final_newline(&self.stdout)
    }

    /// The same, in which bytes that are no text do not all look alike.
    pub fn exact_text(&self) -> &str {
        without_final_newline(self.spelt_out.as_ref().unwrap_or(&self.stdout))
    }

    /// Whether the status means success.
    pub fn is_ok(&self) -> bool {
        if self.headers.is_some() { self.status < 400 } else { self.status == 0 }
    }

    /// The output as JSON if it is that, and otherwise as text.
    pub fn value(&self) -> Value {
        Value::from_json(&self.stdout).unwrap_or_else(|_| self.text().into())
    }

    /// The status, with what the program said about it.
    pub fn account(&self) -> String {
        self.with_last_words(&match self.text() {
            body if self.headers.is_none() || body.is_empty() => format!("status {}", self.status),
            body => format!("status {}: {}", self.status, excerpt(body.trim_end())),
        })
    }

    /// `how` the program ended, and the end of its standard error, where a crash explains itself.
    pub fn with_last_words(&self, how: &str) -> String {
        let lines: Vec<_> = self.stderr.trim_end().lines().collect();
        match excerpt(&lines[lines.len().saturating_sub(LAST_LINES)..].join("\n")) {
            words if words.is_empty() => how.to_owned(),
            words => format!("{how}, and on standard error:\n{words}"),
        }
    }

    pub(crate) fn json(&self) -> Result<Value, Fault> {
        Value::from_json(&self.stdout).map_err(|error| Fault {
            actual: Some(self.with_last_words(&excerpt(self.text()))),
            ..self.fault("json", format!("the output is not JSON: {error}"))
        })
    }

    pub(crate) fn fault(&self, check: &str, message: String) -> Fault {
        Fault {
            check: check.into(),
            message,
            expected: None,
            actual: Some(excerpt(self.text())),
            state: None,
        }
    }
}

pub(super) fn install<'js>(ctx: &Ctx<'js>, scope: &Rc<Scope>) -> rquickjs::Result<()> {
    let out = Object::new(ctx.clone())?;
    for field in FIELDS {
        let scope = scope.clone();
        out.prop(field, Accessor::new_get(move |ctx: Ctx<'js>| read(&ctx, &scope, field)))?;
    }
    freeze(ctx, &out)?;
    ctx.globals().prop("out", out)
}

fn read<'js>(ctx: &Ctx<'js>, scope: &Rc<Scope>, field: &str) -> rquickjs::Result<Js<'js>> {
    let output = scope.output.borrow().clone();
    let output = output.ok_or_else(|| scope.lack(ctx, "out"))?;
    let value = match field {
        "status" => Value::Int(output.status.into()),
        "ok" => Value::Bool(output.is_ok()),
        "headers" => return headers(ctx, scope, &output),
        "stderr" => Value::Text(without_final_newline(&output.stderr).into()),
        _ if output.truncated => {
            return Err(Exception::throw_range(
                ctx,
                "the output is past the limit of what is kept",
            ));
        }
        "text" => Value::Text(output.text().into()),
        _ => return scope.copy(ctx, Key::Json, || json(ctx, scope, &output)),
    };
    to_js(ctx, &value, Freeze::Nothing)
}

/// As in HTTP, the letter case of a name makes no difference.
fn headers<'js>(ctx: &Ctx<'js>, scope: &Rc<Scope>, output: &Output) -> rquickjs::Result<Js<'js>> {
    let given = output.headers.as_ref();
    let given =
        given.ok_or_else(|| Exception::throw_range(ctx, "only a `request` has `out.headers`"))?;
    let headers = Object::new_proto(ctx.clone(), Some(&watcher(ctx, scope, "Object")?))?;
    given.iter().try_for_each(|(name, value)| {
        headers.prop(name.as_str(), Property::from(value.as_str()).enumerable())
    })?;
    let get = |target: ProxyTarget<'js>, property: ProxyProperty<'js>, _: ProxyReceiver<'js>| {
        let name = property.0.as_string().map(|name| name.to_string()).transpose()?;
        match name.map(|name| name.to_lowercase()) {
            Some(name) if target.0.keys::<String>().flatten().any(|key| key == name) => {
                target.0.get::<_, Js>(name)
            }
            _ => target.0.get(property.0),
        }
    };
    let handler = ProxyHandler::new(ctx.clone())?.with_getter(get)?;
    Ok(Proxy::new(ctx.clone(), headers, handler)?.into_inner().into_value())
}

fn json<'js>(ctx: &Ctx<'js>, scope: &Rc<Scope>, output: &Output) -> rquickjs::Result<Js<'js>> {
    let mut value = output.json().map_err(|fault| scope.blame(ctx, fault))?;
    refuse_inexact(ctx, "the output", &value)?;
    if !matches!(value, Value::List(_) | Value::Map(_)) {
        scope.gap.replace(Some("is neither an object nor a list".into()));
        if scope.fills_gaps.get() {
            value = Value::Map(Vec::new());
        }
    }
    let watchers = [watcher(ctx, scope, "Object")?, watcher(ctx, scope, "Array")?];
    build(ctx, &value, scope.freeze_of_copies(), &|object, value| {
        let fields = if let Value::Map(fields) = value { &fields[..] } else { &[] };
        for (name, _) in fields.iter().filter(|(_, field)| *field == Value::Null) {
            watch_null(object, scope, name)?;
        }
        guard_inexact(object, value)?;
        object.set_prototype(Some(&watchers[usize::from(object.is_array())]))
    })
}

/// The `result` of one of a law's sequences. If it has a `text` but no `json`, reading that is a fault.
pub(super) fn side<'js>(
    ctx: &Ctx<'js>,
    scope: &Rc<Scope>,
    result: &Value,
) -> rquickjs::Result<Js<'js>> {
    let copy = to_exact_js(ctx, result)?;
    if let (Some(object), Some(Value::Text(text)), None) =
        (copy.as_object(), result.get("text"), result.get("json"))
    {
        let (scope, output) = (scope.clone(), Output { stdout: text.clone(), ..Output::default() });
        object.prop("json", Accessor::new_get(move |ctx: Ctx<'js>| json(&ctx, &scope, &output)))?;
    }
    Ok(copy)
}

/// Makes the reading of the field `name`, which is null, noticed.
fn watch_null<'js>(object: &Object<'js>, scope: &Rc<Scope>, name: &str) -> rquickjs::Result<()> {
    let (scope, key) = (scope.clone(), name.to_owned());
    intercept(object, name.to_owned(), move |ctx| {
        scope.gap.replace(Some(format!("has null for `{key}`")));
        let filler = if scope.fills_gaps.get() { Value::List(Vec::new()) } else { Value::Null };
        to_js(&ctx, &filler, Freeze::Nothing)
    })
}

/// A prototype that is asked only for what an object lacks.
fn watcher<'js>(ctx: &Ctx<'js>, scope: &Rc<Scope>, class: &str) -> rquickjs::Result<Object<'js>> {
    let prototype = |ctx: &Ctx<'js>, class: &str| {
        ctx.globals().get::<_, Object>(class)?.get::<_, Object>("prototype")
    };
    let scope = scope.clone();
    let get =
        move |target: ProxyTarget<'js>, property: ProxyProperty<'js>, _: ProxyReceiver<'js>| {
            let ctx = target.0.ctx();
            let inherited: Js = target.0.get(property.0.clone())?;
            let Some(name) = property.0.as_string().filter(|_| inherited.is_undefined()) else {
                return Ok(inherited);
            };
            let name = name.to_string()?;
            // Serialisers probe for these.
            if name == "toJSON" || name == "then" {
                return Ok(inherited);
            }
            scope.gap.replace(Some(match name.parse::<usize>() {
                Ok(_) => format!("has no item at index {name}"),
                Err(_) => format!("lacks the field `{name}`"),
            }));
            if !scope.fills_gaps.get() {
                return Ok(inherited);
            }
            let method: Js = prototype(ctx, "Array")?.get(name)?;
            Ok(if method.is_undefined() { Js::new_int(ctx.clone(), 1) } else { method })
        };
    let target = Object::new_proto(ctx.clone(), Some(&prototype(ctx, class)?))?;
    Ok(Proxy::new(ctx.clone(), target, ProxyHandler::new(ctx.clone())?.with_getter(get)?)?
        .into_inner())
}
