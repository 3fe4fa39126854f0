//! How often a machine fails when it is used as a [`Profile`] says.
//!
//! ```
//! use statewise::Check;
//! use statewise::reliability::KindOfUse;
//!
//! #[derive(Default)]
//! struct Stack(Vec<u8>);
//!
//! #[statewise::machine]
//! impl Stack {
//!     #[op]
//!     fn push(&mut self, item: u8) {
//!         self.0.push(item);
//!     }
//!
//!     #[op(when = !self.0.is_empty())]
//!     fn pop(&mut self) {
//!         assert!(self.0.pop().is_some());
//!     }
//! }
//!
//! let typical = KindOfUse::new("typical").steps(5..=20).weights([("push", 3), ("pop", 1)]);
//! let run = Check::<Stack>::new().reliability(typical).failure_rate(1e-3).jobs(2).run();
//! assert_eq!(run.reliability.trials(), 2_995);
//! assert!(run.reliability.upper_bound().unwrap() < 1e-3);
//! ```

pub use statewise_reliability::{
    Bar, Expectation, Fitted, Histogram, Interval, KindOfUse, Life, LogError, Preview, Profile,
    Reliability, Run, Weights,
};

use crate::builder::Builder;
use crate::host::TestHost;
use crate::json::JsonFile;
use crate::retry::{hang, verify_script};
use crate::subject::Subject;
use crate::watchdog::{DESCRIPTION_HANGS, supervise_jobs};
use crate::{Check, Machine, panics, report};
use statewise_engine::{Ending, Host, Outcome, Verdict};
use statewise_reliability::{Error, Notice, Settings};
use statewise_store::Shelf;
use std::io::Write;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

const SHRINK_TIME: Duration = Duration::from_secs(30);

/// Trials of `M`, drawn from a profile. Give it a [`failure_rate`](Trials::failure_rate) to show,
/// a number of [`trials`](Trials::trials), or a [`life_test`](Trials::life_test).
#[must_use = "nothing is tested until `.assert()` or `.run()`"]
pub struct Trials<M> {
    check: Check<M>,
    profile: Profile,
    settings: Settings,
}

/// What a [`Check`] contributes to trials.
pub(crate) struct Terms {
    pub seed: u64,
    pub time: Option<Duration>,
    pub timeout: Duration,
    pub design: Option<PathBuf>,
    pub json: JsonFile,
    pub folder: PathBuf,
}

/// Makes the system of a job, on that job's thread.
type Build<'a, M> = &'a (dyn Fn(usize) -> Result<Subject<'a, M>, String> + Sync);

impl<M: Machine + 'static> Check<M> {
    /// Tests by `profile`. The seed, time, timeout, design and JSON file carry over; the settings of a search
    /// have no part in trials.
    pub fn reliability(self, profile: impl Into<Profile>) -> Trials<M> {
        Trials { check: self, profile: profile.into(), settings: Settings::default() }
    }

    /// Fits a profile to JSON Lines or CSV in which each row has a sequence id and an operation.
    /// It runs the log's sequences on the machine, to note the states that they never show.
    ///
    /// # Panics
    ///
    /// If the machine cannot be built, or hangs.
    #[track_caller]
    pub fn fit(self, log: impl Into<Vec<u8>>) -> Result<Fitted, LogError> {
        let log = log.into();
        watched::<M, _>(&self.terms(false), 1, &TestHost::new(None), move |build, _| {
            Ok(statewise_reliability::fit_on(&log, build(0).map_err(Error::System)?))
        })
    }
}

impl<M: Machine + 'static> Trials<M> {
    /// Passes only if the share of sequences that fail is shown to be below `rate`. Unless it is
    /// given, the number of trials follows from this.
    pub fn failure_rate(mut self, rate: f64) -> Self {
        self.settings.failure_rate = Some(rate);
        self
    }

    /// The confidence of every figure. The default is 0.95.
    pub fn confidence(mut self, confidence: f64) -> Self {
        self.settings.confidence = confidence;
        self
    }

    /// Runs exactly this many trials, or in a life test at most this many.
    pub fn trials(mut self, trials: u64) -> Self {
        self.settings.trials = Some(trials);
        self
    }

    /// Estimates the mean trials to failure from this many runs, each up to its first failure.
    pub fn life_test(mut self, runs: u64) -> Self {
        self.settings.life_test = Some(runs);
        self
    }

    /// Pushes the profile to its extremes, with trials `factor` times as long as its longest.
    pub fn stress(mut self, factor: f64) -> Self {
        self.settings.stress = Some(factor);
        self
    }

    /// Also gives the bound under these shares of the named kinds of use.
    pub fn other_shares(
        mut self,
        shares: impl IntoIterator<Item = (impl Into<String>, impl Into<f64>)>,
    ) -> Self {
        let named = shares.into_iter().map(|(name, share)| (name.into(), share.into()));
        self.settings.other_shares = named.collect();
        self
    }

    /// How many machines run at once, each on its own thread. The default is 1, since machines
    /// may share a static or a file.
    pub fn jobs(mut self, jobs: usize) -> Self {
        self.settings.jobs = jobs;
        self
    }

    /// The expected length of a trial and its visits to each state, from trials of the machine
    /// that count towards no figure.
    ///
    /// # Panics
    ///
    /// As [`run`](Trials::run) does.
    #[track_caller]
    pub fn preview(self) -> Preview {
        let Trials { check, profile, settings } = self;
        let terms = check.terms(false);
        let settings = Settings { seed: terms.seed, ..settings };
        watched::<M, _>(&terms, 1, &TestHost::new(None), move |build, host| {
            let subject = build(0).map_err(Error::System)?;
            statewise_reliability::preview(subject, &profile, &settings, host)
        })
    }

    /// Runs the trials and shrinks what fails. It saves no failure and prints nothing.
    ///
    /// # Panics
    ///
    /// If there is a mistake in the settings, the profile or the test, or if the machine hangs.
    #[must_use = "look at the result, or call `.assert()`"]
    #[track_caller]
    pub fn run(self) -> Run {
        let terms = self.check.terms(false);
        run::<M>(&terms, self.profile, self.settings, &TestHost::new(None), |_| {}).0
    }

    /// Runs the trials, saves the failures as [`check`](crate::check) does, and prints the figures.
    ///
    /// # Panics
    ///
    /// Unless the target is shown or, without a target, every trial passes.
    #[track_caller]
    pub fn assert(self) {
        let terms = self.check.terms(true);
        let host = TestHost::new(Some(Shelf::new(&terms.folder, std::any::type_name::<M>())));
        let (mut run, files) = run::<M>(&terms, self.profile, self.settings, &host, |notice| {
            if !matches!(notice, Notice::Progress(_)) {
                say::<M>(&notice.to_string());
            }
        });
        // The figures say better why a run was cut short.
        run.outcome.ending = Ending::Steps;
        let text = format!("{}\n{}", run.reliability, report::complaint::<M>(&run.outcome, &files));
        assert!(run.verdict() == Verdict::Passed, "{text}");
        say::<M>(&text);
    }
}

/// `eprint!` would be captured, and never shown for a test that passes.
fn say<M>(text: &str) {
    let line = format!("statewise: {}: {text}\n", report::short_name::<M>());
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Returns the run, and where its failures are saved.
#[track_caller]
fn run<M: Machine + 'static>(
    terms: &Terms,
    profile: Profile,
    settings: Settings,
    host: &Arc<TestHost>,
    notify: fn(Notice),
) -> (Run, Vec<Option<PathBuf>>) {
    let settings =
        Settings { seed: terms.seed, time: terms.time, shrink_time: Some(SHRINK_TIME), ..settings };
    let jobs = settings.jobs;
    let mut run = watched::<M, _>(terms, jobs, host, move |build, host| {
        statewise_reliability::run(build, &profile, &settings, host, notify)
    });
    if host.shelf.is_some() && terms.design.is_none() {
        verify_script::<M>(&mut run.outcome, terms.timeout);
    }
    let files = host.save(&mut run.outcome);
    let fields = if terms.json.path.is_some() { run.json_fields() } else { Vec::new() };
    terms.json.write::<M>(&mut run.outcome, &files, jobs, || fields);
    if let Ending::Broken(..) = run.outcome.ending {
        panic!("{}", report::complaint::<M>(&run.outcome, &files));
    }
    (run, files)
}

/// Does `work` with a watch on each of its `jobs`, and panics if it cannot be done.
#[track_caller]
fn watched<M: Machine + 'static, T: Send + 'static>(
    terms: &Terms,
    jobs: usize,
    host: &Arc<TestHost>,
    work: impl FnOnce(Build<M>, &dyn Host) -> Result<T, Error> + Send + 'static,
) -> T {
    let (design, shared) = (terms.design.clone(), host.clone());
    let done = supervise_jobs(terms.timeout, jobs, move |watches| {
        let build = |job: usize| {
            panics::silence_thread();
            let (design, watch) = (design.as_deref(), &watches[job]);
            Builder::<M> { design, watch, machine: PhantomData }.subject()
        };
        work(&build, &*shared)
    });
    if done.is_err() {
        host.abandon();
    }
    let broken = |error| Outcome::empty(terms.seed, Ending::Broken(error, Vec::new()));
    let mut outcome = match done {
        Ok(Ok(done)) => return done,
        Ok(Err(error)) => broken(error.to_string()),
        Err(None) => broken(DESCRIPTION_HANGS.into()),
        Err(Some(trail)) => {
            let mut outcome = Outcome::empty(terms.seed, Ending::Failure);
            outcome.failures.push(hang::<M>(&trail, terms.timeout));
            outcome.notes.push("a hang ends the trials, so there are no figures".into());
            outcome
        }
    };
    // Drafts of other failures stay on the shelf, as nothing has taken their place.
    let fresh = host.shelf.as_ref().map(|_| Shelf::new(&terms.folder, std::any::type_name::<M>()));
    let files = fresh.map_or_else(Vec::new, |shelf| shelf.save(&mut outcome));
    terms.json.write::<M>(&mut outcome, &files, jobs, Vec::new);
    panic!("{}", report::complaint::<M>(&outcome, &files))
}
