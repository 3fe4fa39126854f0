//! `file`, `json` and `files`: how `observe` looks at the program's folder.

use super::convert::{Freeze, to_js};
use super::scope::Scope;
use crate::compare::excerpt;
use rquickjs::{Ctx, Exception, Function, Object};
use statewise_engine::{Fault, Value};
use std::rc::Rc;

pub(super) const NAMES: [&str; 3] = ["file", "json", "files"];

/// The program's folder in the current state. An error says why a request is not allowed.
pub trait Files {
    /// The text of the file at `path`, if there is one.
    fn read(&self, path: &str) -> Result<Option<String>, String>;

    /// The paths of the files that match `glob`, in order.
    fn list(&self, glob: &str) -> Result<Vec<String>, String>;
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
}

/// An object with the three functions.
pub(super) fn functions<'js>(
    ctx: &Ctx<'js>,
    scope: &Rc<Scope>,
    files: &Rc<dyn Files>,
) -> rquickjs::Result<Object<'js>> {
    let object = Object::new(ctx.clone())?;
    for name in NAMES {
        let (scope, files) = (scope.clone(), files.clone());
        let function = move |ctx: Ctx<'js>, path: String| {
            if scope.blind.get() {
                return Err(scope.lack(&ctx, name));
            }
            let refused = |reason: String| Exception::throw_range(&ctx, &reason);
            let value = if name == "files" {
                Value::List(
                    files.list(&path).map_err(refused)?.into_iter().map(Value::Text).collect(),
                )
            } else {
                match files.read(&path).map_err(refused)? {
                    None => Value::Null,
                    Some(text) if name == "file" => Value::Text(text),
                    Some(text) => Value::from_json(&text).map_err(|error| {
                        let message = format!("the file {path} is not JSON: {error}");
                        scope.blame(
                            &ctx,
                            Fault {
                                check: "json file".into(),
                                message,
                                expected: None,
                                actual: Some(excerpt(&text)),
                                state: None,
                            },
                        )
                    })?,
                }
            };
            to_js(&ctx, &value, Freeze::Nothing)
        };
        object.set(name, Function::new(ctx.clone(), function)?)?;
    }
    Ok(object)
}
