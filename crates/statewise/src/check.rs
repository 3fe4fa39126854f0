//! Running a machine from a test.

use crate::builder::Builder;
use crate::json::JsonFile;
use crate::retry::{hang, verify_script};
use crate::watchdog::supervise;
use crate::{Machine, Strategy, report};
use statewise_engine::{
    Ending, Failure, Host, Outcome, Progress, Scenario, Settings, Trail, Verdict,
};
use statewise_store::Shelf;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const DEFAULT_STEPS: u64 = 100_000;
const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

const DEFAULT_REGION_STEPS: u64 = 10_000;

/// Where there is a time limit, shrinking a failure may take as long again, and at least this.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(30);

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

struct TestHost {
    start: Instant,
    shelf: Option<Shelf>,
    /// What is known of the run, should it hang.
    steps: AtomicU64,
    drafts: Mutex<Vec<Failure>>,
}

impl TestHost {
    fn new(shelf: Option<Shelf>) -> Arc<TestHost> {
        Arc::new(TestHost {
            start: Instant::now(),
            shelf,
            steps: AtomicU64::new(0),
            drafts: Mutex::default(),
        })
    }
}

impl Host for TestHost {
    fn elapsed(&self) -> Duration {
        self.start.elapsed()
    }

    fn progress(&self, _: usize, progress: Progress) {
        self.steps.store(progress.steps, Relaxed);
    }

    fn found(&self, draft: &Failure) {
        self.shelf.iter().for_each(|shelf| shelf.save_draft(draft));
        self.drafts.lock().expect("no holder panics").push(draft.clone());
    }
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
        if let Some(failure) = outcome
            .failures
            .first_mut()
            .filter(|failure| failure.is_confirmed() && failure.fault.check != "timeout")
            && check.design.is_none()
        {
            verify_script::<M>(failure, check.timeout.unwrap_or(DEFAULT_TIMEOUT));
        }
        if outcome.ending == Ending::Time && check.time.is_none() {
            outcome.notes.push(report::cut_off(&outcome, DEFAULT_TIME));
        }
        let files = host.shelf.as_ref().map_or_else(Vec::new, |shelf| shelf.save(&mut outcome));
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

    #[track_caller]
    fn from_environment() -> Self {
        let number = |text: &str| text.replace(['_', ','], "").parse().ok();
        let time = |text: &str| {
            humantime::parse_duration(text).ok().or(number(text).map(Duration::from_secs))
        };
        Check {
            seed: variable("STATEWISE_SEED", "a whole number", number),
            steps: variable("STATEWISE_STEPS", "a whole number", number),
            time: variable("STATEWISE_TIME", "a time such as 90s or 10m", time),
            timeout: variable("STATEWISE_TIMEOUT", "a time such as 90s or 10m", time),
            ..Check::new()
        }
    }

    /// These settings, and `other`'s where there are none. Steps and time are one setting, the budget.
    fn or(self, other: Self) -> Self {
        let (steps, time) = if self.steps.is_some() || self.time.is_some() {
            (self.steps, self.time)
        } else {
            (other.steps, other.time)
        };
        Check {
            seed: self.seed.or(other.seed),
            steps,
            time,
            timeout: self.timeout.or(other.timeout),
            design: self.design.or(other.design),
            json: self.json.or(other.json),
            strategy: self.strategy.or(other.strategy),
            depth: self.depth.or(other.depth),
            region_steps: self.region_steps.or(other.region_steps),
            ..self
        }
    }

    /// A strategy that has an end of its own gets no budget by default, or only one of time.
    fn settings(&self) -> Settings {
        let (steps, time) = match (self.steps, self.time, self.strategy) {
            (None, None, Some(Strategy::Enumerate)) => (None, Some(DEFAULT_TIME)),
            (None, None, Some(Strategy::Sarte(sarte))) if sarte.sequences.is_some() => (None, None),
            #[cfg(feature = "design")]
            (None, None, Some(Strategy::Suite { .. })) => (None, None),
            (None, None, _) => (Some(DEFAULT_STEPS), Some(DEFAULT_TIME)),
            (steps, time, _) => (steps, time),
        };
        Settings {
            seed: self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) % 1_000_000),
            steps,
            time,
            shrink_time: time.map(|time| time.max(LEAST_SHRINK_TIME)),
            depth: self.depth,
            ..Settings::default()
        }
    }

    /// What trials take from these settings. The environment `overrides` them, or fills them in.
    /// Its budget is for searches, and would only cut trials short.
    #[cfg(feature = "reliability")]
    #[track_caller]
    pub(crate) fn terms(self, overrides: bool) -> crate::reliability::Terms {
        let (time, environment) = (self.time, Check::from_environment());
        let check = if overrides { environment.or(self) } else { self.or(environment) };
        crate::reliability::Terms {
            seed: check.settings().seed,
            time,
            timeout: check.timeout.unwrap_or(DEFAULT_TIMEOUT),
            json: check.json_file(),
            design: check.design,
            folder: crate_folder(),
        }
    }

    /// Does `work` on a thread of its own. If the machine hangs there, returns the steps up to that.
    fn supervised<T: Send + 'static>(
        &self,
        host: &Arc<TestHost>,
        work: impl FnOnce(Builder<M>, &dyn Host) -> T + Send + 'static,
    ) -> Result<T, Option<Trail>> {
        let (host, design) = (host.clone(), self.design.clone());
        supervise(self.timeout.unwrap_or(DEFAULT_TIMEOUT), move |watch| {
            work(Builder { design: design.as_deref(), watch, machine: PhantomData }, &*host)
        })
    }

    /// Does `work` that has an end of its own, and panics if it cannot be done.
    #[cfg(feature = "explore")]
    #[track_caller]
    pub(crate) fn work<T: Send + 'static>(
        self,
        work: impl FnOnce(Builder<M>, &Settings, &dyn Host) -> Result<T, String> + Send + 'static,
    ) -> T {
        let check =
            Check { strategy: Some(Strategy::Enumerate), ..self.or(Check::from_environment()) };
        let settings = check.settings();
        match check
            .supervised(&TestHost::new(None), move |builder, host| work(builder, &settings, host))
        {
            Ok(Ok(done)) => done,
            Ok(Err(error)) => panic!(
                "{}",
                report::complaint::<M>(&Outcome::empty(0, Ending::Broken(error, Vec::new())), &[])
            ),
            Err(trail) => {
                let steps = M::signature().steps(&trail.unwrap_or_default());
                panic!(
                    "{} hangs after these steps: {}",
                    report::short_name::<M>(),
                    steps.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    fn search(&self, shelf: Option<Shelf>, scenarios: Vec<Scenario>) -> (Outcome, Arc<TestHost>) {
        let region_steps =
            self.region_steps.unwrap_or(if shelf.is_some() { DEFAULT_REGION_STEPS } else { 0 });
        let settings =
            Settings { side_failures: shelf.is_some(), scenarios, region_steps, ..self.settings() };
        let (seed, strategy, host) = (settings.seed, self.strategy, TestHost::new(shelf));
        let timeout = self.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let searched =
            self.supervised(&host, move |builder, host| match builder.strategy(strategy) {
                Ok(strategy) => statewise_engine::test(
                    |_| builder.subject(),
                    &Settings { strategy, ..settings },
                    host,
                ),
                Err(error) => Outcome::empty(seed, Ending::Broken(error, Vec::new())),
            });
        let outcome = searched.unwrap_or_else(|trail| {
            let mut outcome = Outcome::empty(seed, Ending::Failure);
            outcome.steps = host.steps.load(Relaxed);
            outcome.failures = std::mem::take(&mut host.drafts.lock().expect("no holder panics"));
            match trail {
                None => {
                    outcome.ending =
                        Ending::Broken("a `when` or a `#[from]` hangs".into(), Vec::new())
                }
                Some(trail) if trail.is_empty() && !outcome.failures.is_empty() => outcome
                    .notes
                    .push("after this failure, dropping or making the machine hung".into()),
                Some(trail) => outcome.failures.insert(0, hang::<M>(&trail, timeout)),
            }
            outcome
        });
        (outcome, host)
    }
}

fn crate_folder() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from).unwrap_or_default()
}

#[track_caller]
fn variable<T>(name: &str, kind: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
    let text = std::env::var(name).ok().filter(|text| !text.is_empty())?;
    let Some(value) = parse(text.trim()) else { panic!("{name} must be {kind}, and is {text:?}") };
    Some(value)
}
