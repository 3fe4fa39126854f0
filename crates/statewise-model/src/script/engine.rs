//! QuickJS, within limits, and without what would make a step depend on anything but the state.

use super::stall::Beacon;
use crate::{Expr, Model};
use rquickjs::context::intrinsic as js;
use rquickjs::{Context, Ctx, Runtime};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(2);
const MEMORY_LIMIT: usize = 512 << 20;

/// Everything but clocks and weak references. QuickJS compiles `async` and `import()` even without
/// `Promise`, and then aborts the process.
type Language = (
    js::Eval,
    js::RegExpCompiler,
    js::RegExp,
    js::Json,
    js::Proxy,
    js::MapSet,
    js::TypedArrays,
    js::Promise,
);

/// Nothing would run a queued job. With `__proto__` gone, `table[key] = value` stores any key.
const REMOVALS: &str = "
    delete globalThis.Promise;
    delete globalThis.queueMicrotask;
    delete Object.prototype.__proto__";

/// Frozen prototypes would forbid `table.constructor = value`, so they are only closed.
const CLOSING: &str = "
    for (const { value } of Object.values(Object.getOwnPropertyDescriptors(globalThis))) {
        Object.preventExtensions(value);
        Object.preventExtensions(value?.prototype);
    }
    Object.freeze(globalThis)";

pub(super) fn overdue() -> String {
    format!("this ran for more than {} s; does it loop for ever?", TIME_LIMIT.as_secs())
}

/// What the running code has done, as QuickJS's callbacks see it.
#[derive(Default)]
struct Watch {
    /// When it was first seen to take a while.
    started: Cell<Option<Instant>>,
    is_overdue: Cell<bool>,
    has_promised: Cell<bool>,
}

pub(super) struct Engine {
    watch: Rc<Watch>,
    pub beacon: Arc<Beacon>,
    context: Context,
}

impl Engine {
    pub(super) fn new(model: &Arc<Model>) -> Engine {
        let runtime = Runtime::new().expect("there is memory for a JavaScript runtime");
        let context = Context::custom::<Language>(&runtime)
            .expect("there is memory for a JavaScript context");
        context.with(|ctx| ctx.eval::<(), _>(REMOVALS)).expect("built-in names can be deleted");
        let watch = Rc::<Watch>::default();
        let (timer, promises) = (watch.clone(), watch.clone());
        runtime.set_memory_limit(MEMORY_LIMIT);
        runtime.set_interrupt_handler(Some(Box::new(move || {
            let since = timer.started.get().unwrap_or_else(Instant::now);
            timer.started.set(Some(since));
            timer.is_overdue.set(since.elapsed() > TIME_LIMIT);
            timer.is_overdue.get()
        })));
        runtime.set_promise_hook(Some(Box::new(move |_, _, _, _| promises.has_promised.set(true))));
        Engine { watch, beacon: Beacon::new(model), context }
    }

    /// Does `work`, which has the whole time limit to itself.
    pub(super) fn with<R>(&self, work: impl FnOnce(Ctx) -> R) -> R {
        self.watch.started.set(None);
        self.watch.is_overdue.set(false);
        self.watch.has_promised.set(false);
        self.context.with(work)
    }

    /// The same for `work` that runs `expr`.
    pub(super) fn running<R>(&self, expr: &Expr, work: impl FnOnce(Ctx) -> R) -> R {
        self.beacon.showing(&expr.place, || self.with(work))
    }

    /// What the current work has done that it must not, whether or not that ended it.
    pub(super) fn trespass(&self) -> Option<String> {
        if self.watch.is_overdue.get() {
            return Some(overdue());
        }
        let message = "a model cannot wait, so it has no `async` functions and no promises";
        self.watch.has_promised.get().then(|| message.to_owned())
    }

    /// From here on, code cannot add to the global or built-in objects, where no reset would reach.
    pub(super) fn close(&self) {
        self.with(|ctx| ctx.eval::<(), _>(CLOSING)).expect("the built-in objects can be closed");
    }
}
