//! Notices a step that hangs. The machine runs on a thread of its own, which cannot be stopped but
//! can be left behind.
//!
//! Copying each step to where the watchdog could lock it would cost more than the step. So the
//! worker lends its trail by pointer for the time that the user's code runs.

use crate::panics;
use statewise_engine::{Fault, Stop, Trail};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// The watchdog looks this often within a time-out. It counts looks, so a suspended process has not hung.
const LOOKS: u32 = 20;

/// As much as a main thread has, twice over.
const STACK: usize = 16 << 20;

const SEIZED: u64 = u64::MAX - 1;

pub(crate) const DESCRIPTION_HANGS: &str = "a `when`, a `#[from]` or the `#[fingerprint]` hangs";

/// Aligned so that the watches of two jobs never share a line of the cache.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Watch {
    /// Goes up by one when the user's code starts and when it ends, so it is odd while that runs.
    ticks: AtomicU64,
    trail: AtomicPtr<Trail>,
    /// Whether code that only describes the machine is running, which has no trail to lend.
    describing: AtomicBool,
    /// Held while the watchdog copies the trail.
    copying: Mutex<()>,
}

impl Watch {
    /// Runs the user's code, which has `trail` behind it, with its panics caught.
    #[inline(always)]
    pub(crate) fn guard(
        &self,
        trail: &Trail,
        code: impl FnOnce() -> Result<(), Box<Fault>>,
    ) -> Result<(), Stop> {
        let tick = self.ticks.load(Relaxed);
        if tick == SEIZED {
            return Err(Stop::Interrupted);
        }
        self.trail.store(trail as *const Trail as *mut Trail, Relaxed);
        self.ticks.store(tick + 1, Release);
        let result = catch_unwind(AssertUnwindSafe(code));
        if self.ticks.swap(tick + 2, AcqRel) == SEIZED {
            drop(self.copying.lock());
            self.ticks.store(SEIZED, Relaxed);
            return Err(Stop::Interrupted);
        }
        match result {
            Ok(Ok(())) => Ok(()),
            Ok(Err(fault)) => Err(Stop::Failed(fault)),
            Err(payload) => Err(panics::explain(payload)),
        }
    }

    #[inline(always)]
    pub(crate) fn describes(&self, running: bool) {
        self.describing.store(running, Relaxed);
    }

    /// A copy of the trail, if the user's code is still at `tick`. The worker then goes no further.
    #[allow(unsafe_code)]
    fn seize(&self, tick: u64) -> Option<Trail> {
        let _copying = self.copying.lock();
        (tick % 2 == 1)
            .then(|| self.ticks.compare_exchange(tick, SEIZED, Acquire, Relaxed).ok())??;
        // SAFETY: The tick was odd, so the worker is inside `guard`, whose shared borrow of the trail
        // it stored before that tick. It cannot leave without seeing `SEIZED` and waiting for
        // `copying`, since the user's code cannot unwind past `catch_unwind`.
        Some(unsafe { &*self.trail.load(Relaxed) }.whole())
    }
}

/// Runs `work` on its own thread. If the user's code hangs in it, returns the steps up to there,
/// or none if it was code that only describes the machine.
pub(crate) fn supervise<T: Send + 'static>(
    timeout: Duration,
    work: impl FnOnce(&Watch) -> T + Send + 'static,
) -> Result<T, Option<Trail>> {
    supervise_jobs(timeout, 1, |watches| work(&watches[0]))
}

/// The same for `work` that starts further threads, with a watch for each of its `jobs`.
pub(crate) fn supervise_jobs<T: Send + 'static>(
    timeout: Duration,
    jobs: usize,
    work: impl FnOnce(&[Watch]) -> T + Send + 'static,
) -> Result<T, Option<Trail>> {
    let watches: Arc<[Watch]> = (0..jobs).map(|_| Watch::default()).collect();
    let (shared, (sender, receiver)) = (watches.clone(), channel());
    // Tools such as snapshot libraries take the test's name from its thread.
    let name = std::thread::current().name().unwrap_or("statewise").to_owned();
    let worker = std::thread::Builder::new().name(name).stack_size(STACK).spawn(move || {
        panics::silence_thread();
        let _ =
            sender.send(catch_unwind(AssertUnwindSafe(|| work(&shared))).map_err(panics::explain));
    });
    let worker = worker.expect("a thread can be started");
    let mut sightings = vec![(0, 0); jobs];
    loop {
        match receiver.recv_timeout(timeout / LOOKS) {
            Ok(Ok(result)) => {
                let _ = worker.join();
                return Ok(result);
            }
            Ok(Err(Stop::Failed(fault))) => {
                panic!("statewise could not go on: it {}", fault.message)
            }
            Ok(Err(stop)) => panic!("statewise could not go on: {stop:?}"),
            Err(RecvTimeoutError::Disconnected) => {
                panic!("statewise could not go on: its thread is gone")
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        for (watch, (last, looks)) in watches.iter().zip(&mut sightings) {
            let tick = watch.ticks.load(Relaxed);
            (*last, *looks) = (tick, if tick == *last { *looks + 1 } else { 0 });
            if *looks >= LOOKS
                && let Some(trail) = watch.seize(tick)
            {
                return Err(Some(trail));
            } else if *looks >= LOOKS && watch.describing.load(Relaxed) {
                return Err(None);
            }
        }
    }
}
