//! Runs compiled code, and decides whether an error is the model's or the program's.

use super::convert::{Freeze, Unfit, from_js, to_js};
use super::scope::Key;
use super::syntax::Form;
use super::{Code, Problem, Role, Script};
use crate::compare::excerpt;
use crate::{Expr, ModelError};
use rquickjs::function::Args;
use rquickjs::{CatchResultExt, CaughtError, Ctx, Value as Js};
use statewise_engine::{Fault, Value};
use std::rc::Rc;

/// QuickJS has no codes for its errors. These words only choose a hint.
const SIGNS_OF_A_CHANGE: [&str; 4] =
    ["read-only", "not extensible", "could not delete", "no setter"];

/// An error in running code, before it is laid at anyone's door.
pub(super) struct Slip {
    message: String,
    cause: Cause,
}

enum Cause {
    Model,
    /// Something missing from the output could explain it.
    Absence,
    /// The code has asked for what only the program could give.
    NoProgram,
    Program(Box<Fault>),
}

impl Script {
    /// Runs `code`. An action's changes to the variables are kept only if it succeeds.
    pub(crate) fn run<'a>(
        &self,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value> + Clone,
    ) -> Result<Value, Problem> {
        self.attempt(code, args.clone()).map_err(|slip| match slip.cause {
            Cause::Program(fault) => Problem::Program(*fault),
            Cause::NoProgram => Problem::Unknown(slip.at(&code.expr)),
            Cause::Absence => match self.gap_behind(&slip, code, args) {
                Some(fault) => Problem::Program(fault),
                None => self.mistake(slip, code),
            },
            Cause::Model => self.mistake(slip, code),
        })
    }

    /// What the program has shown may be the cause, so the error has that too.
    fn mistake(&self, slip: Slip, code: &Code) -> Problem {
        let seen = self.scope.seen.borrow();
        let read = (seen.iter().map(|(name, value)| (format!("seen.{name}"), value)))
            .filter(|(name, _)| code.expr.value.contains(name));
        let hints = read.map(|(name, value)| format!("`{name}` is {}", excerpt(&value.to_json())));
        slip.at(&code.expr).hints(hints).into()
    }

    pub(crate) fn holds(&self, code: &Code, args: &[Value]) -> Result<bool, Problem> {
        self.run(code, args).map(|value| matches!(value, Value::Bool(true)))
    }

    /// The output is to blame only if the error changes once its gaps are filled.
    fn gap_behind<'a>(
        &self,
        slip: &Slip,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value>,
    ) -> Option<Fault> {
        let (gap, output) = (self.scope.gap.take()?, self.scope.output.borrow().clone()?);
        self.scope.fills_gaps.set(true);
        let again = self.attempt(code, args);
        self.scope.fills_gaps.set(false);
        let message = format!("the output {gap}, which the model cannot use");
        let is_changed = again.err().is_none_or(|again| again.message != slip.message);
        is_changed.then(|| output.fault("json field", message))
    }

    fn attempt<'a>(
        &self,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value>,
    ) -> Result<Value, Slip> {
        let acts = code.role.form() == Form::Statements;
        self.scope.acts.set(acts);
        self.scope.gap.take();
        self.scope.lacked.set(None);
        let result = self.engine.running(&code.expr, |ctx| {
            self.rewind_patterns(&ctx);
            let result = self.call(&ctx, code, args).catch(&ctx);
            let result = self.lawful(result.map_err(|caught| self.slip(&caught)))?;
            let value = if acts { self.commit(&ctx) } else { read_result(code.role, &result) };
            // Reading a value runs its getters.
            value.or_else(|slip| self.lawful(Err(slip)))
        });
        self.scope.copies.borrow_mut().clear();
        result
    }

    /// `result`, unless the code has done something that no `catch` of its own makes good.
    pub(super) fn lawful<T>(&self, result: Result<T, Slip>) -> Result<T, Slip> {
        if let Some(message) = self.engine.trespass() {
            return Err(Slip { message, cause: Cause::Model });
        }
        let Some(name) = self.scope.lacked.get() else { return result };
        let message = format!("`{name}` is read before the program has run");
        Err(Slip { message, cause: Cause::NoProgram })
    }

    fn call<'a, 'js>(
        &self,
        ctx: &Ctx<'js>,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value>,
    ) -> rquickjs::Result<Js<'js>> {
        let mut list = Args::new_unsized(ctx.clone());
        if code.role == Role::Observation {
            list.push_arg(self.file_functions.clone().restore(ctx)?)?;
        }
        for (index, arg) in args.into_iter().enumerate() {
            list.push_arg(match (code.role, index) {
                (Role::Relation, 0 | 1) => super::out::side(ctx, &self.scope, arg)?,
                _ => to_js(ctx, arg, Freeze::Nothing)?,
            })?;
        }
        code.function.clone().restore(ctx)?.call_arg(list)
    }

    /// Takes over what an action has made of its copies of the variables. Its own value is null.
    fn commit(&self, ctx: &Ctx) -> Result<Value, Slip> {
        let mut changes = Vec::new();
        // A getter may ask for further copies.
        let copies = self.scope.copies.borrow().clone();
        for (key, held) in copies {
            let Key::Var(index) = key else { continue };
            let copy = held.restore(ctx).expect("the copy belongs to this runtime");
            let value = from_js(&copy).map_err(|unfit| {
                let Unfit { path, what, .. } = &unfit;
                unfit.slip(format!("this leaves `{}{path}` as {what}", self.names.vars[index]))
            })?;
            changes.push((index, value));
        }
        let mut vars = self.scope.vars.borrow_mut();
        for (index, value) in changes {
            if *vars[index] != value {
                vars[index] = Rc::new(value);
            }
        }
        Ok(Value::Null)
    }

    pub(super) fn slip(&self, caught: &CaughtError) -> Slip {
        let (message, cause) = match caught {
            CaughtError::Exception(exception) => {
                let name: String = exception.get("name").unwrap_or_default();
                let cause = match self.scope.fault_behind(exception.as_value()) {
                    Some(fault) => Cause::Program(fault.into()),
                    None if name == "TypeError" => Cause::Absence,
                    None => Cause::Model,
                };
                (format!("{name}: {}", exception.message().unwrap_or_default()), cause)
            }
            CaughtError::Value(value) => {
                let thrown = from_js(value).map_or_else(|unfit| unfit.what, |it| it.to_string());
                (format!("this threw {thrown}"), Cause::Model)
            }
            CaughtError::Error(error) => (error.to_string(), Cause::Model),
        };
        Slip { message, cause }
    }
}

fn read_result(role: Role, result: &Js) -> Result<Value, Slip> {
    match from_js(result) {
        Ok(value) if !role.is_condition() || matches!(value, Value::Bool(_)) => Ok(value),
        Ok(value) => {
            let value = excerpt(&value.to_string());
            let message = format!("a condition must be true or false, and this is {value}");
            Err(Slip { message, cause: Cause::Model })
        }
        Err(unfit) => Err(unfit.slip(match unfit.path.as_str() {
            "" => format!("the value is {}", unfit.what),
            path => format!("the value's `{path}` is {}", unfit.what),
        })),
    }
}

impl Unfit {
    fn slip(&self, message: String) -> Slip {
        Slip { message, cause: if self.absent { Cause::Absence } else { Cause::Model } }
    }
}

impl Slip {
    pub(super) fn at(self, expr: &Expr) -> ModelError {
        let hint = "only `do` and `before` may change anything, and only variables; `toSorted()` and `[...list]` make copies";
        let changes = SIGNS_OF_A_CHANGE.iter().any(|sign| self.message.contains(sign));
        let large =
            "an integer beyond 2^53 is a BigInt, which can be compared but not kept or added to";
        let is_large = self.message.to_lowercase().contains("bigint");
        let hints = [changes.then_some(hint), is_large.then_some(large)];
        ModelError::new(&expr.place, self.message)
            .hints(hints.into_iter().flatten().map(Into::into))
    }
}
