//! What the trials of a profile look like, before any is run on the program.

use crate::trial::{Fate, KindPlan, Plan, Trial};
use crate::wording::{listed, percent, quoted, short};
use crate::{Error, Profile, Settings};
use statewise_engine::{Host, Rng, Runner, Shortcuts, Stop, System, Value, counted};
use std::fmt;

/// Each kind gets this many trials, which puts a frequency within about 3 points.
const TRIALS: u64 = 1_000;

/// No further round of trials begins after this many steps. A limit of time would make the
/// estimates differ between runs with one seed.
const ENOUGH_STEPS: f64 = 50_000.0;

/// A longer trial would hold up the run that it is to preview.
const LONGEST_TRIAL: usize = 200_000;

/// Estimates from drawn trials. They describe the profile, and say nothing about the program.
#[derive(Clone, Debug, PartialEq)]
pub struct Preview {
    /// The trials that were drawn of each kind of use.
    pub trials_of_each_kind: u64,
    /// The means over all kinds, by their shares.
    pub overall: Expectation,
    /// The means of each kind, by its name.
    pub kinds: Vec<(String, Expectation)>,
}

/// The means of one trial.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    /// Its steps, without the constructor.
    pub length: f64,
    /// How often each named state is active, after the reset or a step.
    pub visits: Vec<(String, f64)>,
    /// The chance of a dead end, or of not reaching the ending state.
    pub unfinished: f64,
}

/// Draws trials on `system`, with the seed and the stress of `settings`. A failure only ends its trial.
pub fn preview<S: System>(
    system: S,
    profile: &Profile,
    settings: &Settings,
    host: &dyn Host,
) -> Result<Preview, Error> {
    let states = system.state_names();
    let mut runner = Runner::new(system);
    runner.allow(Shortcuts::None);
    let plan = Plan::new(profile, &runner.signature, &states, settings.stress)?;
    let visits = states.into_iter().map(|state| (state, 0.0)).collect();
    let nothing = Expectation { length: 0.0, visits, unfinished: 0.0 };
    let mut sums = vec![nothing.clone(); plan.kinds.len()];

    let mut rounds = 0;
    // Counting down keeps these streams apart from those of the real trials.
    let mut rngs = (0..=u64::MAX).rev().map(|stream| Rng::new(settings.seed, stream));
    while rounds < TRIALS && sums.iter().map(|sum| sum.length).sum::<f64>() < ENOUGH_STEPS {
        for ((kind, sum), rng) in plan.kinds.iter().zip(&mut sums).zip(&mut rngs) {
            sum.add_trial(&mut runner, kind, rng, host).map_err(|stop| match stop {
                Stop::Broken(error) => Error::System(error),
                _ => Error::Interrupted,
            })?;
        }
        rounds += 1;
    }

    let mut overall = nothing.clone();
    let mut kinds = Vec::new();
    for ((kind, share), sum) in profile.kinds.iter().zip(&plan.shares).zip(&sums) {
        let mean = sum.divided_by(rounds as f64);
        overall.add(&mean, *share);
        kinds.push((kind.name.clone(), mean));
    }
    Ok(Preview { trials_of_each_kind: rounds, overall, kinds })
}

impl Expectation {
    fn add_trial<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        kind: &KindPlan,
        rng: Rng,
        host: &dyn Host,
    ) -> Result<(), Stop> {
        let end = Trial::new(runner, kind, rng).run(|runner| {
            for (state, visits) in &mut self.visits {
                *visits += f64::from(runner.system.is_in(state));
            }
            !host.interrupted() && runner.trail.len() <= LONGEST_TRIAL
        });
        if runner.trail.len() > LONGEST_TRIAL {
            let steps = counted(LONGEST_TRIAL as u64, "step");
            return Err(Stop::Broken(format!("a trial has more than {steps}")));
        }
        let constructors = usize::from(runner.signature.init.is_some());
        self.length += runner.trail.len().saturating_sub(constructors) as f64;
        self.unfinished += f64::from(matches!(end?, Fate::DeadEnd | Fate::Endless));
        Ok(())
    }

    fn divided_by(&self, trials: f64) -> Expectation {
        Expectation {
            length: self.length / trials,
            visits: self.visits.iter().map(|(state, sum)| (state.clone(), sum / trials)).collect(),
            unfinished: self.unfinished / trials,
        }
    }

    fn add(&mut self, other: &Expectation, share: f64) {
        self.length += share * other.length;
        self.unfinished += share * other.unfinished;
        self.visits.iter_mut().zip(&other.visits).for_each(|(sum, it)| sum.1 += share * it.1);
    }

    fn to_json(&self) -> Value {
        let visits = self.visits.iter().map(|(state, visits)| (state, Value::Float(*visits)));
        Value::map([
            ("length", Value::Float(self.length)),
            ("visits", Value::map(visits)),
            ("unfinished", Value::Float(self.unfinished)),
        ])
    }
}

impl Preview {
    /// The estimates as JSON.
    pub fn to_json(&self) -> Value {
        Value::map([
            ("trials_of_each_kind", self.trials_of_each_kind.into()),
            ("overall", self.overall.to_json()),
            ("kinds", Value::map(self.kinds.iter().map(|(name, it)| (name, it.to_json())))),
        ])
    }
}

impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let trials = counted(self.trials_of_each_kind, "trial");
        writeln!(f, "Expected in one trial, as estimated from {trials} of each kind of use:")?;
        writeln!(f, "  steps: {}", short(self.overall.length, 1))?;
        let (met, unmet): (Vec<_>, Vec<_>) = self.overall.visits.iter().partition(|it| it.1 > 0.0);
        for (name, kind) in self.kinds.iter().filter(|_| self.kinds.len() > 1) {
            writeln!(f, "  steps in {}: {}", quoted(name), short(kind.length, 1))?;
        }
        for (state, visits) in met {
            let decimals = if *visits < 0.1 { 6 } else { 2 };
            writeln!(f, "  visits to {}: {}", quoted(state), short(*visits, decimals))?;
        }
        if !unmet.is_empty() {
            writeln!(f, "  not visited in these trials: {}", listed(unmet.iter().map(|it| &it.0)))?;
        }
        for (name, kind) in self.kinds.iter().filter(|(_, kind)| kind.unfinished > 0.0) {
            let (share, name) = (percent(kind.unfinished), quoted(name));
            writeln!(f, "  {share} of {name} cannot finish, and will count against the bound")?;
        }
        Ok(())
    }
}
