//! Running a machine from a test.

mod settings;
mod supervised;

use crate::json::JsonFile;
use crate::retry::verify_script;
use crate::{Machine, Strategy, report};
use settings::DEFAULT_TIME;
use statewise_engine::{Ending, Outcome, Verdict};
use statewise_store::Shelf;
use std::io::Write;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

/// Replays the saved failures of `M`, searches for a new one, and saves what it finds.
///
/// The budget is 100,000 steps, cut off at 10 s. [`Check`] has the settings.
///
/// # Panics
///
/// Unless the machine passes. A failure is printed as Rust that can be pasted into a test.
#[track_caller]
pub fn check<M: Machine + 'static>() {
    Check::<M>::new().assert();
}

/// A run of `M` with its settings.
#[must_use = "nothing is tested until `.assert()` or `.run()`"]
pub struct Check<M> {
    seed: Option<u64>,
    steps: Option<u64>,
    time: Option<Duration>,
    timeout: Option<Duration>,
    design: Option<PathBuf>,
    json: Option<PathBuf>,
    strategy: Option<Strategy>,
    depth: Option<usize>,
    region_steps: Option<u64>,
    machine: PhantomData<fn() -> M>,
}

impl<M: Machine + 'static> Default for Check<M> {
    fn default() -> Self {
        Check::new()
    }
}

impl<M: Machine + 'static> Check<M> {
    /// The default settings.
    pub fn new() -> Self {
        Check {
            seed: None,
            steps: None,
            time: None,
            timeout: None,
            design: None,
            json: None,
            strategy: None,
            depth: None,
            region_steps: None,
            machine: PhantomData,
        }
    }

    /// The seed of every random choice. By default each run has a new one.
    pub fn seed(self, seed: u64) -> Self {
        Check { seed: Some(seed), ..self }
    }

    /// The most steps that the search takes. This lifts the default time limit.
    pub fn steps(self, steps: u64) -> Self {
        Check { steps: Some(steps), ..self }
    }

    /// The most time that the search takes. This lifts the default limit on steps.
    pub fn time(self, time: Duration) -> Self {
        Check { time: Some(time), ..self }
    }

    /// The time after which one step counts as hanging. The default is 10 s.
    pub fn timeout(self, timeout: Duration) -> Self {
        Check { timeout: Some(timeout), ..self }
    }

    /// Holds the machine against the chart in this file, whose path is relative to `Cargo.toml`.
    #[cfg(feature = "design")]
    pub fn design(self, path: impl AsRef<std::path::Path>) -> Self {
        Check { design: Some(crate_folder().join(path)), ..self }
    }

    /// Writes the result to this file, whose path is relative to `Cargo.toml`. `statewise merge`
    /// makes a page or JUnit XML of it.
    pub fn json(self, path: impl AsRef<std::path::Path>) -> Self {
        Check { json: Some(crate_folder().join(path)), ..self }
    }

    /// How steps are chosen.
    pub fn strategy(self, strategy: Strategy) -> Self {
        Check { strategy: Some(strategy), ..self }
    }

    /// The k of R_k for an enumeration or an exploration, or the length of a sequence for random
    /// testing and ART, where the default is 100.
    pub fn depth(self, depth: usize) -> Self {
        Check { depth: Some(depth), ..self }
    }

    /// The most steps to spend on finding what matters in each shrunk failure. The default is
    /// 10,000 for [`assert`](Check::assert), and none for [`run`](Check::run).
    pub fn region_steps(self, steps: u64) -> Self {
        Check { region_steps: Some(steps), ..self }
    }

    /// Acts like [`check`]. The `STATEWISE_*` environment variables override the settings.
    ///
    /// # Panics
    ///
    /// Unless the machine passes.
    #[track_caller]
    pub fn assert(self) {
        let name = std::any::type_name::<M>();
        let mut shelf = Shelf::new(&crate_folder(), name);
        let (scenarios, notes) =
            match shelf.load(|subject| !name.ends_with(&format!("::{subject}"))) {
                Ok(loaded) => loaded,
                Err(error) => panic!("statewise {error}"),
            };
        let check = Check::from_environment().or(self);
        let (mut outcome, host) = check.search(Some(shelf), scenarios);
        outcome.notes.extend(notes);
        if check.design.is_none() {
            verify_script::<M>(&mut outcome, check.step_timeout());
        }
        if outcome.ending == Ending::Time && check.time.is_none() {
            outcome.notes.push(report::cut_off(&outcome, DEFAULT_TIME));
        }
        let files = host.save(&mut outcome);
        check.json_file().write::<M>(&mut outcome, &files, 1, Vec::new);
        if outcome.verdict() != Verdict::Passed {
            panic!("{}", report::complaint::<M>(&outcome, &files));
        }
        // `eprint!` would be captured, and never shown for a test that passes.
        let _ = std::io::stderr().write_all(report::remarks::<M>(&outcome).as_bytes());
    }

    /// Searches until the first failure is shrunk, and saves no failure. The `STATEWISE_*`
    /// environment variables fill in what has not been set.
    #[must_use = "look at the outcome, or call `.assert()`"]
    #[track_caller]
    pub fn run(self) -> Outcome {
        let check = self.or(Check::from_environment());
        let mut outcome = check.search(None, Vec::new()).0;
        check.json_file().write::<M>(&mut outcome, &[], 1, Vec::new);
        outcome
    }

    pub(crate) fn json_file(&self) -> JsonFile {
        JsonFile { path: self.json.clone(), design: self.design.clone() }
    }
}

fn crate_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}
