//! Ctrl-C, and the other signals that ask us to stop.

use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a signal to stop only sets [`interrupted`], so that there is time to clean up.
pub fn catch() {
    for signal in
        [SIGINT, SIGTERM, SIGQUIT].into_iter().chain((!is_ignored(SIGHUP)).then_some(SIGHUP))
    {
        signal_hook::flag::register(signal, INTERRUPTED.clone())
            .expect("these signals can be caught");
    }
    // While this is ignored, no child's end can be waited for.
    if is_ignored(SIGCHLD) {
        signal_hook::flag::register(SIGCHLD, Arc::default()).expect("this signal can be caught");
    }
}

/// Whether we were started with `signal` ignored, as by `nohup`. Only Linux tells without unsafe code.
fn is_ignored(signal: i32) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status
        .lines()
        .find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|mask| mask >> (signal - 1) & 1 == 1)
}

/// Stops the run as a signal would.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
