//! Counts the steps of the one run in this process, and ends the process when they are spent.
//!
//! The state is global because statewise runs a machine on a thread of its own. Only one thread
//! steps at a time, so a plain load and store do, and cost less than an atomic addition.

use crate::{
    run::{Finding, Run},
    usage,
};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{mem, process, thread, time::Duration};

/// A peer's shrinking ends at whichever of these comes first: on long sequences it could take
/// minutes a seed. The time limit catches shrinkers that work hard between steps.
pub const SHRINKING_STEPS: u64 = 1_000_000;
pub const SHRINKING_CPU_MILLISECONDS: u64 = 2_000;

const NEVER: u64 = u64::MAX;

static STEPS: AtomicU64 = AtomicU64::new(0);
static LIMIT: AtomicU64 = AtomicU64::new(NEVER);
static SHRINKING_ALLOWANCE: AtomicU64 = AtomicU64::new(NEVER);
static FIRST_FAILURE: AtomicU64 = AtomicU64::new(NEVER);
static SHORTEST_FAILURE: AtomicU64 = AtomicU64::new(NEVER);

pub fn limit_search(steps: u64) {
    LIMIT.store(steps, Relaxed);
}

pub fn forbid_shrinking() {
    SHRINKING_ALLOWANCE.store(0, Relaxed);
}

pub fn limit_shrinking() {
    SHRINKING_ALLOWANCE.store(SHRINKING_STEPS, Relaxed);
    thread::spawn(|| {
        wait_until(|| shortest_failure().is_some());
        let deadline = usage::own_cpu_milliseconds() + SHRINKING_CPU_MILLISECONDS;
        wait_until(|| usage::own_cpu_milliseconds() >= deadline);
        cut_short()
    });
}

fn wait_until(condition: impl Fn() -> bool) {
    while !condition() {
        thread::sleep(Duration::from_millis(20));
    }
}

#[inline]
pub fn count_step() {
    let steps = STEPS.load(Relaxed);
    if steps >= LIMIT.load(Relaxed) {
        cut_short();
    }
    STEPS.store(steps + 1, Relaxed);
}

/// Notes a panic in `check` as the failure of a sequence of `length` steps, and lets it pass on.
#[inline]
pub fn watch(length: u64, check: impl FnOnce()) {
    let failure = Failure { length };
    check();
    mem::forget(failure);
}

struct Failure {
    length: u64,
}

impl Drop for Failure {
    fn drop(&mut self) {
        if FIRST_FAILURE.load(Relaxed) == NEVER {
            let steps = STEPS.load(Relaxed);
            FIRST_FAILURE.store(steps, Relaxed);
            LIMIT.store(steps.saturating_add(SHRINKING_ALLOWANCE.load(Relaxed)), Relaxed);
        }
        SHORTEST_FAILURE.fetch_min(self.length, Relaxed);
    }
}

pub fn shortest_failure() -> Option<u64> {
    Some(SHORTEST_FAILURE.load(Relaxed)).filter(|&length| length != NEVER)
}

/// The peers catch every panic, so leaving the process is the one way to stop them mid-run.
#[cold]
fn cut_short() -> ! {
    print_and_exit(shortest_failure(), true)
}

/// Ends a run that the tester itself finished.
pub fn finish(shrunk_length: Option<u64>) -> ! {
    print_and_exit(shrunk_length, false)
}

fn print_and_exit(shrunk_length: Option<u64>, cut_short: bool) -> ! {
    let steps_to_failure = FIRST_FAILURE.load(Relaxed);
    let run = Run {
        steps: STEPS.load(Relaxed),
        cpu_milliseconds: usage::own_cpu_milliseconds(),
        peak_kilobytes: usage::peak_kilobytes(),
        finding: shrunk_length.map(|shrunk_length| Finding {
            steps_to_failure,
            shrunk_length,
            cut_short,
        }),
    };
    // Never unlocked, so that no other thread can print after the result.
    let _output = std::io::stdout().lock();
    println!("\n{run}");
    process::exit(0)
}
