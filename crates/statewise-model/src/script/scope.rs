//! The names that expressions see. The state lives in Rust; JavaScript gets copies of what it
//! touches, so that nothing outlives a step except through the variables.

use super::convert::{Freeze, freeze, from_js, to_js};
use super::out::Output;
use crate::Chart;
use crate::chart::run::Position;
use crate::compare::same;
use rquickjs::object::{Accessor, Property};
use rquickjs::{Ctx, Exception, Function, Object, Persistent, Value as Js};
use statewise_engine::{Fault, Step, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub(super) type Held = Persistent<Js<'static>>;

/// A value, and its frozen copy.
type Frozen = (Rc<Value>, Held);

/// What a copy is a copy of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Key {
    Var(usize),
    Old(usize),
    Seen,
    Json,
    /// The exception that stands for a fault of the program.
    Blame,
}

#[derive(Default)]
pub(crate) struct Scope {
    pub vars: RefCell<Vec<Rc<Value>>>,
    /// The variables as they were before the step.
    pub old: RefCell<Vec<Rc<Value>>>,
    pub seen: RefCell<Vec<(String, Value)>>,
    pub output: RefCell<Option<Rc<Output>>>,
    pub position: RefCell<Position>,
    /// The events that the code has raised, and that the chart has not yet taken up.
    pub raised: RefCell<Vec<String>>,
    /// Whether the running code is an observation, which may probe.
    pub observes: Cell<bool>,
    /// The probes of the current state with their results, and the one that is yet to be sent.
    pub probed: RefCell<Vec<(Step, Value)>>,
    pub wanted: RefCell<Option<Step>>,
    /// Whether the model runs alone, so that nothing can be observed.
    pub blind: Cell<bool>,
    /// What the running code has asked for, that only the program could give.
    pub(super) lacked: Cell<Option<&'static str>>,
    /// Whether the running code is an action, which may change variables.
    pub(super) acts: Cell<bool>,
    /// The copies made for the running code.
    pub(super) copies: RefCell<Vec<(Key, Held)>>,
    /// Frozen copies of the variables, kept for as long as they are current.
    pub(super) frozen: RefCell<Vec<Option<Frozen>>>,
    /// What the running code last missed in the output.
    pub(super) gap: RefCell<Option<String>>,
    /// Whether missing fields get a stand-in, to see if an error was their doing.
    pub(super) fills_gaps: Cell<bool>,
    /// The program's fault behind [`Key::Blame`].
    fault: RefCell<Option<Fault>>,
}

impl Scope {
    /// The running code's one copy of `key`.
    pub(super) fn copy<'js>(
        &self,
        ctx: &Ctx<'js>,
        key: Key,
        make: impl FnOnce() -> rquickjs::Result<Js<'js>>,
    ) -> rquickjs::Result<Js<'js>> {
        match self.held(key) {
            Some(held) => held.restore(ctx),
            None => make().inspect(|copy| self.hold(ctx, key, copy.clone())),
        }
    }

    fn held(&self, key: Key) -> Option<Held> {
        self.copies.borrow().iter().find(|(known, _)| *known == key).map(|(_, held)| held.clone())
    }

    fn hold<'js>(&self, ctx: &Ctx<'js>, key: Key, copy: Js<'js>) {
        let mut copies = self.copies.borrow_mut();
        copies.retain(|(known, _)| *known != key);
        copies.push((key, Persistent::save(ctx, copy)));
    }

    pub(super) fn freeze_of_copies(&self) -> Freeze {
        if self.acts.get() { Freeze::Nothing } else { Freeze::Objects }
    }

    /// Throws an exception that stands for the program's `fault`.
    pub(super) fn blame(&self, ctx: &Ctx, fault: Fault) -> rquickjs::Error {
        let _ = Exception::throw_syntax(ctx, &fault.message);
        let exception = ctx.catch();
        self.hold(ctx, Key::Blame, exception.clone());
        self.fault.replace(Some(fault));
        ctx.throw(exception)
    }

    /// The program's fault that `exception` stands for, if any.
    pub(super) fn fault_behind(&self, exception: &Js) -> Option<Fault> {
        let blame = self.held(Key::Blame)?.restore(exception.ctx()).ok()?;
        self.fault.take().filter(|_| blame == *exception)
    }

    /// Throws because `name` cannot be had without the program.
    pub(super) fn lack(&self, ctx: &Ctx, name: &'static str) -> rquickjs::Error {
        self.lacked.set(Some(name));
        Exception::throw_reference(ctx, name)
    }

    /// Defines `inState` and `raise`, if there is a chart.
    pub(super) fn install_chart<'js>(
        self: &Rc<Self>,
        ctx: &Ctx<'js>,
        chart: &Chart,
    ) -> rquickjs::Result<()> {
        if chart.is_empty() {
            return Ok(());
        }
        let states: std::collections::HashMap<_, _> =
            chart.real_states().map(|state| (chart.name(state).to_owned(), state)).collect();
        let scope = self.clone();
        let in_state = move |ctx: Ctx<'js>, name: String| match states.get(&name) {
            Some(state) => Ok(scope.position.borrow().active.contains(state)),
            None => Err(Exception::throw_reference(&ctx, &format!("there is no state `{name}`"))),
        };
        let scope = self.clone();
        let raise = move |ctx: Ctx<'js>, event: String| {
            scope.acts.get().then(|| scope.raised.borrow_mut().push(event)).ok_or_else(|| {
                Exception::throw_reference(&ctx, "only an action may raise an event")
            })
        };
        ctx.globals().set("inState", Function::new(ctx.clone(), in_state)?)?;
        ctx.globals().set("raise", Function::new(ctx.clone(), raise)?)
    }

    fn var<'js>(&self, ctx: &Ctx<'js>, index: usize) -> rquickjs::Result<Js<'js>> {
        let value = self.vars.borrow()[index].clone();
        if self.acts.get() {
            return self.copy(ctx, Key::Var(index), || to_js(ctx, &value, Freeze::Nothing));
        }
        if let Some((of, held)) = &self.frozen.borrow()[index]
            && Rc::ptr_eq(of, &value)
        {
            return held.clone().restore(ctx);
        }
        let copy = to_js(ctx, &value, Freeze::Everything)?;
        self.frozen.borrow_mut()[index] = Some((value, Persistent::save(ctx, copy.clone())));
        Ok(copy)
    }

    /// Defines the variables, `old`, `seen` and `same`.
    pub(super) fn install<'js>(
        self: &Rc<Self>,
        ctx: &Ctx<'js>,
        names: &[String],
    ) -> rquickjs::Result<()> {
        let (globals, old) = (ctx.globals(), Object::new(ctx.clone())?);
        self.frozen.replace(vec![None; names.len()]);
        for (index, name) in names.iter().enumerate() {
            let (getter, setter, earlier) = (self.clone(), self.clone(), self.clone());
            let refusal = format!("only `do` and `before` may assign to `{name}`");
            let set = move |ctx: Ctx<'js>, value: Js<'js>| {
                if !setter.acts.get() {
                    return Err(Exception::throw_reference(&ctx, &refusal));
                }
                setter.hold(&ctx, Key::Var(index), value);
                Ok(())
            };
            globals.prop(
                name.as_str(),
                Accessor::new(move |ctx: Ctx<'js>| getter.var(&ctx, index), set),
            )?;
            let get_old = move |ctx: Ctx<'js>| {
                earlier.copy(&ctx, Key::Old(index), || {
                    to_js(&ctx, &earlier.old.borrow()[index], earlier.freeze_of_copies())
                })
            };
            old.prop(name.as_str(), Accessor::new_get(get_old).enumerable())?;
        }
        freeze(ctx, &old)?;
        globals.prop("old", old)?;

        let scope = self.clone();
        let seen = move |ctx: Ctx<'js>| {
            if scope.blind.get() {
                return Err(scope.lack(&ctx, "seen"));
            }
            scope.copy(&ctx, Key::Seen, || {
                to_js(&ctx, &Value::Map(scope.seen.borrow().clone()), scope.freeze_of_copies())
            })
        };
        globals.prop("seen", Accessor::new_get(seen))?;

        let compare = |ctx: Ctx<'js>, a: Js<'js>, b: Js<'js>| {
            let read = |side: &Js| {
                from_js(side).map_err(|unfit| {
                    format!("`same` was given a value{} that is {}", unfit.path, unfit.what)
                })
            };
            read(&a)
                .and_then(|a| Ok(same(&a, &read(&b)?)))
                .map_err(|message| Exception::throw_type(&ctx, &message))
        };
        globals.prop("same", Function::new(ctx.clone(), compare)?)?;

        let random = |ctx: Ctx<'js>| -> rquickjs::Result<()> {
            Err(Exception::throw_reference(
                &ctx,
                "a model has no randomness of its own: make it an argument",
            ))
        };
        globals
            .get::<_, Object>("Math")?
            .prop("random", Property::from(Function::new(ctx.clone(), random)?))
    }
}
