//! Compiles and runs a model's JavaScript, with the language's traps closed.

mod convert;
mod engine;
mod exact;
mod files;
mod functions;
mod names;
mod out;
mod run;
mod scope;
mod stall;
mod syntax;

pub use convert::MAX_SAFE;
pub use files::{Files, NoFiles};
pub use out::Output;
pub use stall::{BETWEEN_LOOKS, look_for_stall};
pub use syntax::Syntax;
pub(crate) use syntax::begins_assignment;

use crate::{Chart, Expr, Model, ModelError, Name};
use engine::Engine;
use names::{BUILT_IN, Names, RESERVED};
use rquickjs::{CatchResultExt, Ctx, Function, Object, Persistent};
use scope::Scope;
use stall::Beacon;
use statewise_engine::Fault;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use syntax::{Form, Parsed};

/// What a piece of JavaScript is for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// `when`, or an invariant.
    Guard,
    /// A bound or a list of choices.
    Input,
    Template,
    Observation,
    Before,
    Action,
    /// `status` or `output`.
    Result,
    Expect,
    /// A law's `expect`, whose first arguments are the results of its two sequences.
    Relation,
    Function,
}

impl Role {
    fn form(self) -> Form {
        if matches!(self, Role::Before | Role::Action) {
            Form::Statements
        } else {
            Form::Expression
        }
    }

    fn is_condition(self) -> bool {
        matches!(self, Role::Guard | Role::Expect)
    }

    fn follows_program(self) -> bool {
        matches!(self, Role::Action | Role::Result | Role::Expect | Role::Function)
    }
}

type Callable = Persistent<Function<'static>>;
type HeldObject = Persistent<Object<'static>>;

/// A compiled piece of JavaScript. It must be dropped before its [`Script`].
#[derive(Clone)]
pub(crate) struct Code {
    pub expr: Expr,
    role: Role,
    function: Callable,
}

/// Why code gave no value.
pub(crate) enum Problem {
    Model(ModelError),
    Program(Fault),
    /// It needs the program's result or state, and there is none. Where one is due, that is this mistake.
    Unknown(ModelError),
    /// A probe did not come back.
    Stopped(statewise_engine::Stop),
}

impl From<ModelError> for Problem {
    fn from(error: ModelError) -> Problem {
        Problem::Model(error)
    }
}

pub(crate) struct Script {
    pub scope: Rc<Scope>,
    names: Names,
    /// Large charts repeat a few texts many times.
    compiled: RefCell<HashMap<(String, Role, String), Callable>>,
    file_functions: HeldObject,
    /// The regular expressions among the model's `functions`.
    patterns: Vec<HeldObject>,
    /// Last, so that all of its values are dropped before it.
    engine: Engine,
}

impl Drop for Script {
    fn drop(&mut self) {
        // The runtime's own functions hold the scope, and it must be empty before the runtime goes.
        self.scope.copies.take();
        self.scope.frozen.take();
    }
}

impl Script {
    pub(crate) fn new(model: &Arc<Model>, files: &Rc<dyn Files>) -> Result<Script, ModelError> {
        let names = Names {
            vars: model.vars.iter().map(|(name, _)| name.value.clone()).collect(),
            observed: model.observe.iter().map(|(name, _)| name.value.clone()).collect(),
        };
        let (engine, scope) = (Engine::new(model), Rc::<Scope>::default());
        engine.with(|ctx| model.vars.iter().try_for_each(|(name, _)| check_name(&ctx, name)))?;
        scope.vars.replace(model.vars.iter().map(|(_, it)| Rc::new(it.value.clone())).collect());
        scope.old.replace(scope.vars.borrow().clone());
        let file_functions = engine.with(|ctx| {
            let functions = install(&ctx, &scope, &model.chart, &names.vars, files, &engine.beacon);
            Persistent::save(&ctx, functions.expect("the built-in names can be defined"))
        });
        let (compiled, patterns) = Default::default();
        let mut script = Script { scope, names, compiled, file_functions, patterns, engine };
        script.patterns = script.define(&model.functions)?;
        Ok(script)
    }

    /// Refuses a name that expressions could not use, or that a variable has.
    pub(crate) fn check_new_name(&self, name: &Name) -> Result<(), ModelError> {
        if self.names.vars.contains(&name.value) {
            return Err(unusable(name, "is also a variable"));
        }
        self.engine.with(|ctx| check_name(&ctx, name))
    }

    pub(crate) fn var_names(&self) -> &[String] {
        &self.names.vars
    }

    /// Compiles `expr` as a function of `parameters`.
    pub(crate) fn compile(
        &self,
        expr: &Expr,
        role: Role,
        parameters: &[&str],
    ) -> Result<Code, ModelError> {
        let header = match role {
            Role::Observation => format!("{{ {} }}", files::NAMES.join(", ")),
            _ => parameters.join(", "),
        };
        let key = (expr.value.clone(), role, header.clone());
        if let Some(function) = self.compiled.borrow().get(&key) {
            return Ok(Code { expr: expr.clone(), role, function: function.clone() });
        }
        let function = self.engine.with(|ctx| {
            let source = role.form().wrap(&header, &expr.value);
            let function = ctx.eval::<Function, _>(source).catch(&ctx).map_err(|caught| {
                let hint = "text needs quotes inside YAML's own, as in `output: \"'all done'\"`";
                self.slip(&caught).at(expr).hints((role == Role::Result).then(|| hint.to_owned()))
            })?;
            let parsed = Parsed { ctx: &ctx, form: role.form(), text: &expr.value };
            if role.is_condition() && parsed.is_assignment() {
                return Err(ModelError::new(&expr.place, "a condition must not assign")
                    .hint("to compare, write `==`"));
            }
            self.names.check(&parsed, expr, role, parameters)?;
            Ok(Persistent::save(&ctx, function))
        })?;
        self.compiled.borrow_mut().insert(key, function.clone());
        Ok(Code { expr: expr.clone(), role, function })
    }

    pub(crate) fn compile_if(
        &self,
        expr: &Option<Expr>,
        role: Role,
        parameters: &[&str],
    ) -> Result<Option<Code>, ModelError> {
        expr.as_ref().map(|expr| self.compile(expr, role, parameters)).transpose()
    }
}

/// Defines the names that all code has, and returns the functions for `observe`.
fn install<'js>(
    ctx: &Ctx<'js>,
    scope: &Rc<Scope>,
    chart: &Chart,
    vars: &[String],
    files: &Rc<dyn Files>,
    beacon: &Arc<Beacon>,
) -> rquickjs::Result<Object<'js>> {
    let functions = files::functions(ctx, scope, files, beacon)?;
    // A variable may take one of these names, and then only `observe` has the function.
    for name in files::NAMES {
        ctx.globals().set(name, functions.get::<_, Function>(name)?)?;
    }
    out::install(ctx, scope)?;
    scope.install_chart(ctx, chart)?;
    scope.install(ctx, vars)?;
    Ok(functions)
}

fn check_name(ctx: &Ctx, name: &Name) -> Result<(), ModelError> {
    let word = name.value.as_str();
    if RESERVED.contains(&word) || BUILT_IN.contains(&word) {
        Err(unusable(name, "already has a meaning in expressions"))
    } else if !syntax::is_identifier(ctx, word) {
        Err(unusable(name, "cannot be a name in JavaScript"))
    } else {
        Ok(())
    }
}

fn unusable(name: &Name, reason: &str) -> ModelError {
    ModelError::new(&name.place, format!("`{}` {reason}", name.value)).hint("choose another name")
}
