//! `file`, `json`, `files`, `sql` and `probe`: how `observe` looks at the program's state.

use super::convert::from_js;
use super::exact::{refuse_inexact, to_exact_js};
use super::scope::Scope;
use super::stall::Beacon;
use crate::compare::excerpt;
use rquickjs::function::Opt;
use rquickjs::{Ctx, Exception, Function, Object, Value as Js};
use statewise_engine::{Argument, Fault, Step, Value};
use std::rc::Rc;
use std::sync::Arc;

pub(super) const NAMES: [&str; 5] = ["file", "json", "files", "sql", "probe"];

/// The program's folder and database in the current state. An error says why a request is not allowed.
pub trait Files {
    /// The text of the file at `path`, if there is one.
    fn read(&self, path: &str) -> Result<Option<String>, String>;

    /// The paths of the files that match `glob`, in order.
    fn list(&self, glob: &str) -> Result<Vec<String>, String>;

    /// The rows that `query` gives, as a list of maps.
    fn query(&self, query: &str) -> Result<Value, String>;
}

/// For a model that runs without a folder.
pub struct NoFiles;

impl Files for NoFiles {
    fn read(&self, _: &str) -> Result<Option<String>, String> {
        Err("there is no folder to look at".into())
    }

    fn list(&self, glob: &str) -> Result<Vec<String>, String> {
        self.read(glob).map(|_| Vec::new())
    }

    fn query(&self, _: &str) -> Result<Value, String> {
        Err("there is no database to look at".into())
    }
}

/// An object with the functions.
pub(super) fn functions<'js>(
    ctx: &Ctx<'js>,
    scope: &Rc<Scope>,
    files: &Rc<dyn Files>,
    beacon: &Arc<Beacon>,
) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    for name in NAMES {
        let (scope, files, beacon) = (scope.clone(), files.clone(), beacon.clone());
        let function = move |ctx: Ctx<'js>, text: String, Opt(more): Opt<Js<'js>>| {
            if scope.blind.get() {
                return Err(scope.lack(&ctx, name));
            }
            let refused = |reason: String| Exception::throw_range(&ctx, &reason);
            let value = match name {
                "files" => files.list(&text).map_err(refused)?.iter().collect(),
                "sql" => beacon.pausing(|| files.query(&text)).map_err(refused)?,
                "probe" => probe(&scope, text, more).map_err(refused)?,
                _ => match files.read(&text).map_err(refused)? {
                    Some(content) if name == "json" => {
                        parse(&text, &content).map_err(|fault| scope.blame(&ctx, fault))?
                    }
                    content => content.map_or(Value::Null, Value::Text),
                },
            };
            refuse_inexact(&ctx, &format!("the result of `{name}`"), &value)?;
            to_exact_js(&ctx, &value)
        };
        object.set(name, Function::new(ctx.clone(), function)?)?;
    }
    Ok(object)
}

fn parse(path: &str, content: &str) -> Result<Value, Fault> {
    Value::from_json(content).map_err(|error| Fault {
        check: "json file".into(),
        message: format!("the file {path} is not JSON: {error}"),
        actual: Some(excerpt(content)),
        ..Fault::default()
    })
}

/// The result of a probe that has been sent. Any other is asked for, and the code is stopped.
fn probe(scope: &Scope, op: String, args: Option<Js>) -> Result<Value, String> {
    if !scope.observes.get() {
        return Err("only `observe` may call `probe`; elsewhere, read `seen`".into());
    }
    let args = match args.as_ref().map(from_js) {
        None => Vec::new(),
        Some(Ok(Value::Map(args))) => args,
        _ => {
            return Err(
                "the arguments of a probe are an object, as in `probe('get', {key: 1})`".into()
            );
        }
    };
    let step =
        Step { op, args: args.into_iter().map(|(name, value)| Argument { name, value }).collect() };
    let known = scope.probed.borrow().iter().find(|(sent, _)| *sent == step).cloned();
    known.map(|(_, value)| value).ok_or_else(|| {
        scope.wanted.borrow_mut().get_or_insert(step);
        "the probe is yet to be sent".into()
    })
}
