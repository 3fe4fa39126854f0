//! The model's `functions`, which all code may call and none may change.

use super::convert::freeze;
use super::names::RESERVED;
use super::syntax::{Form, Parsed, is_identifier};
use super::{HeldObject, Role, Script};
use crate::source::words;
use crate::{Expr, Function as Shared, ModelError};
use rquickjs::{CatchResultExt, Ctx, Exception, Function, Object, Persistent, Value as Js};
use std::collections::HashSet;

/// Freezing a set or a map does not stop these.
const CHANGING_METHODS: [&str; 6] =
    ["add", "set", "delete", "clear", "getOrInsert", "getOrInsertComputed"];

impl Script {
    /// Runs the declarations, and returns the regular expressions that they hold.
    pub(super) fn define(&self, functions: &[Shared]) -> Result<Vec<HeldObject>, ModelError> {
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
            let defined = self.engine.running(expr, |ctx| {
                let result = ctx.eval::<(), _>(source).catch(&ctx);
                self.lawful(result.map_err(|caught| self.slip(&caught)))
            });
            defined.map_err(|slip| slip.at(expr))?;
            texts.push((expr, form));
        }
        self.engine.close();
        self.engine.with(|ctx| {
            let mut patterns = Vec::new();
            for (expr, form) in texts {
                patterns.extend(self.seal(&ctx, expr)?);
                let parsed = Parsed { ctx: &ctx, form, text: &expr.value };
                self.names.check(&parsed, expr, Role::Function, &[])?;
            }
            Ok(patterns)
        })
    }

    /// Makes each regular expression of the functions forget where it last matched.
    pub(super) fn rewind_patterns(&self, ctx: &Ctx) {
        for pattern in &self.patterns {
            // One that the model has frozen itself has nothing to forget.
            let rewound = pattern.clone().restore(ctx).and_then(|it| it.set("lastIndex", 0));
            drop(rewound.catch(ctx));
        }
    }

    /// Makes what `expr` has declared at its top level unchangeable, apart from the regular
    /// expressions, which it returns.
    fn seal(&self, ctx: &Ctx, expr: &Expr) -> Result<Vec<HeldObject>, ModelError> {
        let mut values = Vec::new();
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
            values.extend(attempt(name.to_owned()));
        }
        Ok(freeze_deeply(ctx, values))
    }
}

/// Freezes objects, functions, lists, sets and maps, with all that they hold. A regular expression
/// writes to itself when it matches, so those are returned instead.
fn freeze_deeply<'js>(ctx: &Ctx<'js>, mut waiting: Vec<Js<'js>>) -> Vec<HeldObject> {
    let (mut passed, mut patterns) = (HashSet::from([ctx.globals()]), Vec::new());
    while let Some(value) = waiting.pop() {
        match value.into_object().filter(|object| passed.insert(object.clone())) {
            Some(object) if is_a(&object, "RegExp") => patterns.push(Persistent::save(ctx, object)),
            Some(object) => {
                waiting.extend(freeze_shallowly(ctx, &object).catch(ctx).unwrap_or_default())
            }
            None => {}
        }
    }
    patterns
}

fn is_a(object: &Object, class: &str) -> bool {
    object.ctx().globals().get::<_, Object>(class).is_ok_and(|class| object.is_instance_of(&class))
}

/// Returns what `object` holds.
fn freeze_shallowly<'js>(ctx: &Ctx<'js>, object: &Object<'js>) -> rquickjs::Result<Vec<Js<'js>>> {
    let mut held = Vec::new();
    if is_a(object, "Set") || is_a(object, "Map") {
        let refuse =
            |ctx: Ctx| Err::<(), _>(Exception::throw_type(&ctx, "this collection is read-only"));
        let refuse = Function::new(ctx.clone(), refuse)?;
        // This fails for one that is frozen already, whose members still count.
        let refused = CHANGING_METHODS.iter().try_for_each(|it| object.prop(*it, refuse.clone()));
        drop(refused.catch(ctx));
        let list: Function = ctx.globals().get::<_, Object>("Array")?.get("from")?;
        held.push(list.call((object.clone(),))?);
    }
    freeze(ctx, object)?;
    held.extend(object.values::<Js>().filter_map(|value| value.catch(ctx).ok()));
    Ok(held)
}
