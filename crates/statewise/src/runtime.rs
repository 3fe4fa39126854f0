//! Runs a machine's `async` methods, and notices panics in the tasks that they start.

use crate::panics;
use statewise_engine::Fault;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::Poll;
use std::time::{Duration, Instant};

/// After each step, tasks on other threads get this long to come to rest.
const LONGEST_SETTLING: Duration = Duration::from_millis(20);

type BlockOn = dyn Fn(Pin<&mut dyn Future<Output = ()>>);

/// The runtime of one sequence.
pub struct Runtime {
    block_on: Option<Box<BlockOn>>,
    tasks: Option<Arc<Tasks>>,
}

struct Tasks {
    id: u64,
    /// The id of the runtime whose task the calling thread is in.
    current: fn() -> Option<u64>,
    /// Whether the current runtime's other threads have nothing to do.
    idle: fn() -> bool,
    panic: Mutex<Option<Fault>>,
}

/// The runtimes that exist. Their threads are not ours, so the panic hook must look them up.
static WATCHED: Mutex<Vec<Arc<Tasks>>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Notes the current panic if it is in a task of a machine's runtime, and says whether it is.
pub(crate) fn claim_panic(fault: impl FnOnce() -> Fault) -> bool {
    let owner = lock(&WATCHED).iter().find(|tasks| (tasks.current)() == Some(tasks.id)).cloned();
    let Some(tasks) = owner else { return false };
    lock(&tasks.panic).get_or_insert_with(fault);
    true
}

impl Runtime {
    /// For a machine without `async` methods.
    pub fn none() -> Runtime {
        Runtime { block_on: None, tasks: None }
    }

    /// A runtime that runs a future to its end with `block_on`.
    pub fn new(block_on: impl Fn(Pin<&mut dyn Future<Output = ()>>) + 'static) -> Runtime {
        Runtime { block_on: Some(Box::new(block_on)), tasks: None }
    }

    /// Makes a panic in one of the runtime's tasks fail the step. Within the runtime, `id` names it,
    /// `current` names it only in a task, and `idle` says whether its other threads are at rest.
    pub fn watch_tasks(
        mut self,
        id: fn() -> Option<u64>,
        current: fn() -> Option<u64>,
        idle: fn() -> bool,
    ) -> Runtime {
        panics::install_hook();
        self.tasks = self
            .run(async { id() })
            .map(|id| Arc::new(Tasks { id, current, idle, panic: Mutex::default() }));
        lock(&WATCHED).extend(self.tasks.clone());
        self
    }

    /// Runs `future`, and then the tasks that are ready.
    ///
    /// # Panics
    ///
    /// If `future` or one of the tasks does.
    pub fn run<T>(&self, future: impl Future<Output = T>) -> T {
        let Some(block_on) = &self.block_on else {
            panics::misuse("an async method needs a runtime")
        };
        let mut output = None;
        let ended = catch_unwind(AssertUnwindSafe(|| {
            block_on(pin!(async {
                output = Some(future.await);
                self.settle().await;
            }));
        }));
        // A task's panic comes first, since awaiting that task makes the step panic too.
        if let Some(fault) = self.tasks.as_ref().and_then(|tasks| lock(&tasks.panic).take()) {
            panics::raise(fault);
        }
        ended.unwrap_or_else(|payload| resume_unwind(payload));
        output.unwrap_or_else(|| {
            panics::misuse("the runtime's `block_on` did not run the future to its end")
        })
    }

    /// Runs code that is not `async` inside the runtime, if there is one. Tasks get no turn.
    #[inline(always)]
    pub(crate) fn within<T>(&self, code: impl FnOnce() -> T) -> T {
        let Some(block_on) = &self.block_on else { return code() };
        let mut output = None;
        block_on(pin!(async { output = Some(code()) }));
        output.unwrap_or_else(|| {
            panics::misuse("the runtime's `block_on` did not run the future to its end")
        })
    }

    async fn settle(&self) {
        let mut yielded = false;
        let yield_once = |context: &mut std::task::Context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut yielded, true) { Poll::Ready(()) } else { Poll::Pending }
        };
        poll_fn(yield_once).await;
        let start = Instant::now();
        while self.tasks.as_ref().is_some_and(|tasks| !(tasks.idle)())
            && start.elapsed() < LONGEST_SETTLING
        {
            std::thread::yield_now();
        }
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        // Tasks can panic while they are shut down, and that should stay quiet too.
        self.block_on = None;
        if let Some(tasks) = &self.tasks {
            lock(&WATCHED).retain(|watched| !Arc::ptr_eq(watched, tasks));
        }
    }
}
