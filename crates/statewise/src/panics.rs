//! Keeps the panics of a machine quiet and remembers where they came from. Any other panic goes to
//! the hook that was there before.

use statewise_engine::{Fault, Stop};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, PanicHookInfo};
use std::sync::Once;

thread_local! {
    /// Whether this thread runs a machine.
    static SEARCHING: Cell<bool> = const { Cell::new(false) };
    static LAST_PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The payload of a panic that is the test's doing, and not the program's.
struct Misuse(&'static str);

pub(crate) fn misuse(reason: &'static str) -> ! {
    panic::resume_unwind(Box::new(Misuse(reason)))
}

pub(crate) fn install_hook() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if crate::runtime::claim_panic(|| fault(place(info), info.payload())) {
                return;
            }
            // The thread's locals are gone if it panics while it ends.
            match SEARCHING.try_with(Cell::get) {
                Ok(true) => LAST_PLACE.set(Some(place(info))),
                _ => previous(info),
            }
        }));
    });
}

/// Keeps this thread's panics quiet from now on.
pub(crate) fn silence_thread() {
    install_hook();
    SEARCHING.set(true);
}

fn place(info: &PanicHookInfo) -> String {
    info.location().map_or_else(String::new, ToString::to_string)
}

fn fault(place: String, payload: &(dyn Any + Send)) -> Fault {
    let text =
        payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
    let text = text.unwrap_or("the panic has no message");
    match place.as_str() {
        // Another hook has replaced ours, or the panic came from another thread.
        "" => Fault {
            check: "panic".into(),
            message: format!("panicked: {text}"),
            ..Fault::default()
        },
        _ => Fault {
            message: format!("panicked at {place}:\n{text}"),
            check: place,
            ..Fault::default()
        },
    }
}

/// What a caught panic means.
pub(crate) fn explain(payload: Box<dyn Any + Send>) -> Stop {
    let place = LAST_PLACE.take().unwrap_or_default();
    match payload.downcast::<Fault>().map_err(|payload| payload.downcast::<Misuse>()) {
        Ok(of_task) => Stop::Failed(of_task),
        Err(Ok(misuse)) => Stop::Broken(misuse.0.into()),
        Err(Err(payload)) => fault(place, &*payload).into(),
    }
}

/// Ends the current step with the `fault` of one of its tasks.
pub(crate) fn raise(fault: Fault) -> ! {
    if SEARCHING.get() {
        panic::resume_unwind(Box::new(fault))
    } else {
        panic!("a task {}", fault.message)
    }
}

/// A caught panic in code that only describes the machine, which says nothing about the program.
pub(crate) fn blame_test(what: &str, payload: Box<dyn Any + Send>) -> Stop {
    match explain(payload) {
        Stop::Failed(fault) => Stop::Broken(format!("{what} {}", fault.message)),
        other => other,
    }
}
