//! The model's `functions`, which all code may call and none may change.

use super::convert::freeze;
use super::names::RESERVED;
use super::syntax::{Form, Parsed, is_identifier};
use super::{Role, Script};
use crate::source::words;
use crate::{Expr, Function as Shared, ModelError};
use rquickjs::{CatchResultExt, Ctx, Exception, Function, Object, Value as Js};
use std::collections::HashSet;

/// Freezing a set or a map does not stop these.
const CHANGING_METHODS: [&str; 6] =
    ["add", "set", "delete", "clear", "getOrInsert", "getOrInsertComputed"];

impl Script {
    pub(super) fn define(&self, functions: &[Shared]) -> Result<(), ModelError> {
        let mut texts = Vec::new();
        for function in functions {
            let (expr, form, source) = match function {
                Shared::Script(expr) => (expr, Form::Statements, expr.value.clone()),
                Shared::Named(name, expr) => {
                    self.check_new_name(name)?;
                    let maker = Form::Expression.wrap("", &expr.value);
                    (expr, Form::Expression, format!("const {} = {maker}()", name.value))
                }
            };
            let defined = self.engine.with(|ctx| {
                let result = ctx.eval::<(), _>(source).catch(&ctx);
                self.lawful(result.map_err(|caught| self.slip(&caught)))
            });
            defined.map_err(|slip| slip.at(expr))?;
            texts.push((expr, form));
        }
        self.engine.close();
        self.engine.with(|ctx| {
            texts.into_iter().try_for_each(|(expr, form)| {
                self.seal(&ctx, expr)?;
                let parsed = Parsed { ctx: &ctx, form, text: &expr.value };
                self.names.check(&parsed, expr, Role::Function, &[])
            })
        })
    }

    /// Makes what `expr` has declared at its top level unchangeable.
    fn seal(&self, ctx: &Ctx, expr: &Expr) -> Result<(), ModelError> {
        let attempt = |source: String| ctx.eval::<Js, _>(source).catch(ctx).ok();
        let mut passed: HashSet<_> =
            self.names.vars.iter().map(String::as_str).chain(RESERVED).collect();
        for (_, name) in words(&expr.value) {
            if !passed.insert(name) || !is_identifier(ctx, name) {
                continue;
            }
            if attempt(format!("{name} = {name}")).is_some() {
                let message = format!("`{name}` could hold state that no reset clears");
                return Err(ModelError::new(&expr.place, message)
                    .focus(name)
                    .hint("move it to `vars`, or make it a `const`"));
            }
            attempt(name.to_owned()).into_iter().for_each(freeze_deeply);
        }
        Ok(())
    }
}

/// Freezes objects, functions, lists, sets and maps, with all that they hold.
fn freeze_deeply(root: Js) {
    let ctx = root.ctx().clone();
    let (mut passed, mut waiting) = (HashSet::from([ctx.globals()]), vec![root]);
    while let Some(value) = waiting.pop() {
        if let Some(object) = value.into_object().filter(|object| passed.insert(object.clone())) {
            waiting.extend(freeze_shallowly(&ctx, &object).catch(&ctx).unwrap_or_default());
        }
    }
}

/// Returns what `object` holds.
fn freeze_shallowly<'js>(ctx: &Ctx<'js>, object: &Object<'js>) -> rquickjs::Result<Vec<Js<'js>>> {
    let class = |name: &str| ctx.globals().get::<_, Object>(name);
    let is_a = |name| class(name).is_ok_and(|class| object.is_instance_of(&class));
    // A pattern writes to itself when it matches.
    if is_a("RegExp") {
        return Ok(Vec::new());
    }
    let mut held = Vec::new();
    if is_a("Set") || is_a("Map") {
        let refuse =
            |ctx: Ctx| Err::<(), _>(Exception::throw_type(&ctx, "this collection is read-only"));
        let refuse = Function::new(ctx.clone(), refuse)?;
        // This fails for one that is frozen already, whose members still count.
        let refused = CHANGING_METHODS.iter().try_for_each(|it| object.prop(*it, refuse.clone()));
        drop(refused.catch(ctx));
        held.push(class("Array")?.get::<_, Function>("from")?.call((object.clone(),))?);
    }
    freeze(ctx, object)?;
    held.extend(object.values::<Js>().filter_map(|value| value.catch(ctx).ok()));
    Ok(held)
}
