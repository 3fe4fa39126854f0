//! What would be left behind if the process ended now, without unwinding.

use crate::{signals, terminal};
use std::collections::BTreeMap;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard};
use std::thread;
use std::time::Duration;

/// Long enough for a job that is starting a program to list it.
const TIME_TO_SETTLE: Duration = Duration::from_millis(500);
const TIME_TO_REMOVE: Duration = Duration::from_secs(10);

/// In the order of their removal, since a process may write to the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Processes,
    Folder,
    Databases,
}

type Removal = Box<dyn FnOnce() + Send>;

struct List {
    removals: BTreeMap<(Kind, u64), Removal>,
    count: u64,
    is_closing: bool,
}

static LIST: Mutex<List> =
    Mutex::new(List { removals: BTreeMap::new(), count: 0, is_closing: false });

fn list() -> MutexGuard<'static, List> {
    LIST.lock().expect("no holder panics")
}

/// An entry in the list. Its owner drops it once it has removed the thing itself.
pub struct Leftover(Kind, u64);

impl Leftover {
    pub fn new(kind: Kind, removal: impl FnOnce() + Send + 'static) -> Leftover {
        let mut list = list();
        list.count += 1;
        let number = list.count;
        list.removals.insert((kind, number), Box::new(removal));
        Leftover(kind, number)
    }
}

impl Drop for Leftover {
    fn drop(&mut self) {
        let mut list = list();
        list.removals.remove(&(self.0, self.1));
        let is_closing = list.is_closing;
        drop(list);
        // A job that went on could report a second end of the run.
        if is_closing {
            loop {
                thread::park();
            }
        }
    }
}

pub(super) fn exist() -> bool {
    !list().removals.is_empty()
}

/// Removes them all. The process must end next.
pub(super) fn clear_away() {
    list().is_closing = true;
    // No job may take the end of its program for a failure.
    signals::interrupt();
    if exist() {
        thread::sleep(TIME_TO_SETTLE);
    }
    let mut removals = std::mem::take(&mut list().removals).into_iter().peekable();
    for (kind, name) in
        [(Kind::Processes, "processes"), (Kind::Folder, "folders"), (Kind::Databases, "databases")]
    {
        // Side by side and with a bound, since each may wait for a server.
        let (running, end) = mpsc::channel::<()>();
        while let Some((_, removal)) = removals.next_if(|((other, _), _)| *other == kind) {
            let running = running.clone();
            thread::spawn(move || {
                removal();
                drop(running);
            });
        }
        drop(running);
        if end.recv_timeout(TIME_TO_REMOVE) == Err(RecvTimeoutError::Timeout) {
            terminal::warn(&format!("{name} of this run may be left behind"));
        }
    }
}
