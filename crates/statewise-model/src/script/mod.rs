//! Compiles and runs a model's JavaScript, with the language's traps closed.

mod convert;
mod files;
mod names;
mod out;
mod scope;
mod syntax;

pub(crate) use convert::MAX_SAFE;
pub use files::{Files, NoFiles};
pub use out::Output;
pub use syntax::Syntax;

use crate::{Expr, Function as Shared, Model, ModelError, Name};
use convert::{Freeze, Unfit, from_js, to_js};
use names::{Names, RESERVED};
use rquickjs::context::intrinsic as js;
use rquickjs::function::Args;
use rquickjs::{CatchResultExt, CaughtError, Context, Ctx, Function, Object, Persistent, Runtime};
use scope::{Key, Scope};
use statewise_engine::{Fault, Value};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};
use syntax::{Form, Parsed};

const TIME_LIMIT: Duration = Duration::from_secs(2);
const MEMORY_LIMIT: usize = 512 << 20;

/// Everything but clocks and what would outlive a step.
type Language =
    (js::Eval, js::RegExpCompiler, js::RegExp, js::Json, js::Proxy, js::MapSet, js::TypedArrays);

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

/// An error in running code, before it is laid at anyone's door.
#[derive(PartialEq)]
struct Slip {
    message: String,
    /// Whether something missing from the output could have caused it.
    absent: bool,
}

pub(crate) struct Script {
    pub scope: Rc<Scope>,
    names: Names,
    /// Large charts repeat a few texts many times.
    compiled: RefCell<HashMap<(String, Role, String), Callable>>,
    file_functions: Option<Persistent<Object<'static>>>,
    /// When the running code was first seen to take a while.
    started: Rc<Cell<Option<Instant>>>,
    context: Context,
}

impl Drop for Script {
    fn drop(&mut self) {
        // The runtime's own functions hold the scope, and it must be empty before the runtime goes.
        self.scope.copies.take();
        self.scope.frozen.take();
    }
}

impl Script {
    pub(crate) fn new(model: &Model, files: &Rc<dyn Files>) -> Result<Script, ModelError> {
        let runtime = Runtime::new().expect("there is memory for a JavaScript runtime");
        let context = Context::custom::<Language>(&runtime)
            .expect("there is memory for a JavaScript context");
        let started = Rc::new(Cell::new(None));
        let watch = Rc::clone(&started);
        runtime.set_memory_limit(MEMORY_LIMIT);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            let since = watch.get().unwrap_or_else(Instant::now);
            watch.set(Some(since));
            since.elapsed() > TIME_LIMIT
        })));
        let names = Names {
            vars: model.vars.iter().map(|(name, _)| name.value.clone()).collect(),
            observed: model.observe.iter().map(|(name, _)| name.value.clone()).collect(),
        };
        let mut script = Script {
            scope: Rc::default(),
            names,
            compiled: RefCell::default(),
            file_functions: None,
            started,
            context,
        };
        model.vars.iter().try_for_each(|(name, _)| script.check_new_name(name, &[]))?;
        script
            .scope
            .vars
            .replace(model.vars.iter().map(|(_, value)| Rc::new(value.value.clone())).collect());
        script.scope.old.replace(script.scope.vars.borrow().clone());
        script.file_functions = Some(script.context.with(|ctx| {
            script
                .install(&ctx, model, files)
                .map(|functions| Persistent::save(&ctx, functions))
                .expect("the built-in names can be defined")
        }));
        script.define(&model.functions)?;
        Ok(script)
    }

    fn install<'js>(
        &self,
        ctx: &Ctx<'js>,
        model: &Model,
        files: &Rc<dyn Files>,
    ) -> rquickjs::Result<Object<'js>> {
        let functions = files::functions(ctx, &self.scope, files)?;
        // A variable may take one of these names, and then only `observe` has the function.
        for name in files::NAMES {
            ctx.globals().set(name, functions.get::<_, Function>(name)?)?;
        }
        out::install(ctx, &self.scope)?;
        self.scope.install_chart(ctx, &model.chart)?;
        self.scope.install(ctx, &self.names.vars)?;
        Ok(functions)
    }

    /// Refuses a name that expressions could not use, or that is `taken`.
    pub(crate) fn check_new_name(&self, name: &Name, taken: &[String]) -> Result<(), ModelError> {
        let error = |reason: &str| {
            Err(ModelError::new(&name.place, format!("`{}` {reason}", name.value))
                .hint("choose another name"))
        };
        let word = name.value.as_str();
        if RESERVED.contains(&word)
            || ["NaN", "Infinity", "Object", "Array", "Math"].contains(&word)
        {
            error("already has a meaning in expressions")
        } else if taken.iter().any(|other| other == word) {
            error("is also a variable")
        } else if !self.context.with(|ctx| syntax::is_identifier(&ctx, word)) {
            error("cannot be a name in JavaScript")
        } else {
            Ok(())
        }
    }

    pub(crate) fn var_names(&self) -> &[String] {
        &self.names.vars
    }

    fn define(&self, functions: &[Shared]) -> Result<(), ModelError> {
        let mut texts = Vec::new();
        for function in functions {
            let (expr, form, source) = match function {
                Shared::Script(expr) => {
                    (expr, Form::Statements, format!("{}\n; undefined", expr.value))
                }
                Shared::Named(name, expr) => {
                    self.check_new_name(name, &self.names.vars)?;
                    (
                        expr,
                        Form::Expression,
                        format!(
                            "const {} = {}(); undefined",
                            name.value,
                            Form::Expression.wrap("", &expr.value)
                        ),
                    )
                }
            };
            self.started.set(None);
            self.context.with(|ctx| {
                ctx.eval::<(), _>(source).catch(&ctx).map_err(|caught| self.slip(&caught).at(expr))
            })?;
            texts.push((expr, form));
        }
        self.context.with(|ctx| {
            // Otherwise code could keep state where no snapshot sees it.
            convert::freeze(&ctx, &ctx.globals()).expect("the global object can be frozen");
            texts.into_iter().try_for_each(|(expr, form)| {
                self.seal(&ctx, expr)?;
                self.names.check(
                    &Parsed { ctx: &ctx, form, text: &expr.value },
                    expr,
                    Role::Function,
                    &[],
                )
            })
        })
    }

    /// Makes what `expr` has declared at its top level unchangeable.
    fn seal(&self, ctx: &Ctx, expr: &Expr) -> Result<(), ModelError> {
        let attempt = |source: String| {
            ctx.eval::<rquickjs::Value, _>(source).inspect_err(|_| drop(ctx.catch())).ok()
        };
        let own = |name: &&str| {
            !RESERVED.contains(name) && !self.names.vars.iter().any(|var| var == name)
        };
        for name in crate::source::words(&expr.value)
            .map(|(_, word)| word)
            .filter(own)
            .filter(|name| syntax::is_identifier(ctx, name))
        {
            if attempt(format!("{name} = {name}")).is_some() {
                let error = ModelError::new(
                    &expr.place,
                    format!("`{name}` could hold state that no reset clears"),
                );
                return Err(error.focus(name).hint("move it to `vars`, or make it a `const`"));
            }
            attempt(name.to_owned()).iter().for_each(convert::freeze_deeply);
        }
        Ok(())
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
        self.started.set(None);
        self.context.with(|ctx| {
            let function =
                ctx.eval::<Function, _>(role.form().wrap(&header, &expr.value)).catch(&ctx);
            let function = function.map_err(|caught| match role {
                Role::Result => self
                    .slip(&caught)
                    .at(expr)
                    .hint("text needs quotes inside YAML's own, as in `output: \"'all done'\"`"),
                _ => self.slip(&caught).at(expr),
            })?;
            let parsed = Parsed { ctx: &ctx, form: role.form(), text: &expr.value };
            if role.is_condition() && parsed.is_assignment() {
                return Err(ModelError::new(&expr.place, "a condition must not assign")
                    .hint("to compare, write `==`"));
            }
            self.names.check(&parsed, expr, role, parameters)?;
            let function = self
                .compiled
                .borrow_mut()
                .entry(key)
                .or_insert(Persistent::save(&ctx, function))
                .clone();
            Ok(Code { expr: expr.clone(), role, function })
        })
    }

    pub(crate) fn compile_if(
        &self,
        expr: &Option<Expr>,
        role: Role,
        parameters: &[&str],
    ) -> Result<Option<Code>, ModelError> {
        expr.as_ref().map(|expr| self.compile(expr, role, parameters)).transpose()
    }

    /// Runs `code`. An action's changes to the variables are kept only if it succeeds.
    pub(crate) fn run<'a>(
        &self,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value> + Clone,
    ) -> Result<Value, Problem> {
        let scope = &self.scope;
        let slip = match self.attempt(code, args.clone()) {
            Ok(value) => return Ok(value),
            Err(slip) => slip,
        };
        if let Some(fault) =
            scope.fault.take().filter(|fault| slip.message.ends_with(&fault.message))
        {
            return Err(Problem::Program(fault));
        }
        if scope.needs_program.take() {
            return Err(Problem::Unknown(slip.at(&code.expr)));
        }
        // The output is to blame only if the error changes once its gaps are filled.
        if let Some((gap, output)) =
            scope.gap.take().filter(|_| slip.absent).zip(scope.output.borrow().clone())
        {
            scope.fills_gaps.set(true);
            let again = self.attempt(code, args);
            scope.fills_gaps.set(false);
            if again.err().as_ref() != Some(&slip) {
                return Err(Problem::Program(output.fault(
                    "json field",
                    format!("the output {gap}, which the model cannot use"),
                )));
            }
        }
        Err(slip.at(&code.expr).into())
    }

    pub(crate) fn holds(&self, code: &Code, args: &[Value]) -> Result<bool, Problem> {
        self.run(code, args).map(|value| value == Value::Bool(true))
    }

    fn attempt<'a>(
        &self,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value>,
    ) -> Result<Value, Slip> {
        let acts = code.role.form() == Form::Statements;
        self.started.set(None);
        self.scope.acts.set(acts);
        self.scope.gap.take();
        self.scope.needs_program.set(false);
        let result = self.context.with(|ctx| {
            let result =
                self.call(&ctx, code, args).catch(&ctx).map_err(|caught| self.slip(&caught))?;
            if acts {
                return self.commit(&ctx).map(|()| Value::Null);
            }
            match from_js(&result) {
                Ok(value) if !code.role.is_condition() || matches!(value, Value::Bool(_)) => {
                    Ok(value)
                }
                Ok(value) => Err(Slip {
                    message: format!(
                        "a condition must be true or false, and this is {}",
                        crate::compare::excerpt(&value.to_string())
                    ),
                    absent: false,
                }),
                Err(unfit) => Err(Slip::of("the value", unfit)),
            }
        });
        self.scope.copies.borrow_mut().clear();
        result
    }

    fn call<'a, 'js>(
        &self,
        ctx: &Ctx<'js>,
        code: &Code,
        args: impl IntoIterator<Item = &'a Value>,
    ) -> rquickjs::Result<rquickjs::Value<'js>> {
        let mut list = Args::new_unsized(ctx.clone());
        if code.role == Role::Observation {
            list.push_arg(
                self.file_functions.clone().map(|functions| functions.restore(ctx)).transpose()?,
            )?;
        }
        for arg in args {
            list.push_arg(to_js(ctx, arg, Freeze::Nothing)?)?;
        }
        code.function.clone().restore(ctx)?.call_arg(list)
    }

    fn commit(&self, ctx: &Ctx) -> Result<(), Slip> {
        let mut changes = Vec::new();
        let copies = self.scope.copies.borrow().clone();
        for (key, held) in copies {
            let Key::Var(index) = key else { continue };
            let copy = held.restore(ctx).expect("the copy belongs to this runtime");
            changes.push((
                index,
                from_js(&copy).map_err(|unfit| Slip::of(&self.names.vars[index], unfit))?,
            ));
        }
        let mut vars = self.scope.vars.borrow_mut();
        for (index, value) in changes {
            if *vars[index] != value {
                vars[index] = Rc::new(value);
            }
        }
        Ok(())
    }

    fn slip(&self, caught: &CaughtError) -> Slip {
        if self.started.get().is_some_and(|since| since.elapsed() > TIME_LIMIT) {
            let message = format!(
                "this ran for more than {} s; does it loop for ever?",
                TIME_LIMIT.as_secs()
            );
            return Slip { message, absent: false };
        }
        let message = match caught {
            CaughtError::Exception(exception) => {
                let name: String = exception.get("name").unwrap_or_default();
                format!("{name}: {}", exception.message().unwrap_or_default())
            }
            CaughtError::Value(value) => format!(
                "this threw {}",
                from_js(value).map_or_else(|unfit| unfit.what, |value| value.to_string())
            ),
            CaughtError::Error(error) => error.to_string(),
        };
        Slip { absent: message.starts_with("TypeError"), message }
    }
}

impl Slip {
    fn of(subject: &str, unfit: Unfit) -> Slip {
        let message = match (subject, unfit.path.as_str()) {
            ("the value", "") => format!("the value is {}", unfit.what),
            ("the value", path) => format!("the value's `{path}` is {}", unfit.what),
            (name, path) => format!("this leaves `{name}{path}` as {}", unfit.what),
        };
        Slip { message, absent: unfit.absent }
    }

    fn at(self, expr: &Expr) -> ModelError {
        let changes = ["read-only", "not extensible", "could not delete", "no setter"]
            .iter()
            .any(|sign| self.message.contains(sign));
        let hint = changes.then(|| "only `do` and `before` may change anything, and only variables; `toSorted()` and `[...list]` make copies".to_owned());
        ModelError::new(&expr.place, self.message).hints(hint)
    }
}
