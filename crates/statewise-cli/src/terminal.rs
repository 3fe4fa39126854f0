//! Standard output, the progress line, and Ctrl-C.

use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use statewise_engine::{Progress, grouped};
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// From now on, a signal to stop only sets [`interrupted`], so that there is time to clean up.
pub fn catch_signals() {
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

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// `text` with its control characters spelt out, so that a program's output cannot drive the terminal.
fn harmless(text: &str) -> String {
    let spell = |c: char| {
        if c.is_control() && c != '\n' && c != '\t' {
            c.escape_debug().collect()
        } else {
            c.to_string()
        }
    };
    text.chars().map(spell).collect()
}

// A reader that has gone away is no reason to stop before cleaning up, so write errors are dropped.

pub fn print(text: &str) {
    let _ = writeln!(std::io::stdout(), "{}", harmless(text));
}

pub fn print_json(json: &statewise_engine::Value) {
    let _ = writeln!(std::io::stdout(), "{}", json.to_spaced_json(2));
}

pub fn complain(error: &str) {
    inform(&format!("error: {error}"));
}

/// Says something beside the output, which may be piped elsewhere.
pub fn inform(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", harmless(&text.replace("\r\n", "\n")));
}

pub fn warn(warning: &str) {
    inform(&format!("warning: {warning}"));
}

/// One line on standard error, shown only on a terminal and cleared when dropped.
pub struct ProgressLine {
    bar: ProgressBar,
    jobs: Mutex<Vec<Progress>>,
}

impl ProgressLine {
    pub fn new(jobs: usize) -> ProgressLine {
        let style = ProgressStyle::with_template("{elapsed:>4}  {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new_spinner().with_style(style);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        ProgressLine { bar, jobs: Mutex::new(vec![Progress::default(); jobs]) }
    }

    pub fn update(&self, job: usize, progress: Progress) {
        if self.bar.is_hidden() {
            return;
        }
        let mut jobs = self.jobs.lock().expect("no holder panics");
        jobs[job] = progress;
        let steps = grouped(jobs.iter().map(|job| job.steps).sum());
        // Jobs see many of the same states, so the largest count is the one that is surely true.
        let states = grouped(jobs.iter().map(|job| job.states as u64).max().unwrap_or(0));
        self.bar.set_message(match jobs.iter().find_map(|job| job.shrinking) {
            Some(length) => format!("{steps} steps; shrinking a failure of {length} steps"),
            None => format!("{steps} steps, {states} states"),
        });
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
