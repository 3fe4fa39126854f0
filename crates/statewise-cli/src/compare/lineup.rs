//! The versions of a program that one run holds against each other.

use crate::arguments::Target;
use crate::driver::{Program, Sending, Via};
use crate::file::ModelFile;
use statewise_engine::{Scenario, Step, counted};
use statewise_model::{Located, Model, NOWHERE, Op};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// On average. An upgrade that comes at once has no data to lose.
const STEPS_BEFORE_UPGRADE: f64 = 8.0;

const UPGRADE: &str = "upgrade";

pub struct Lineup {
    /// With an operation for each law, and one for the upgrade.
    pub model: Arc<Model>,
    pub program: Program,
    /// The version that runs until the upgrade.
    pub old: Option<Program>,
    /// The version whose results the program's must agree with.
    pub reference: Option<Program>,
    /// How many answers all jobs have held against the reference's.
    pub(super) compared: AtomicU64,
}

impl Lineup {
    pub fn new(file: &ModelFile, target: &Target) -> Result<Lineup, String> {
        let (mut model, mut program) = file.with_laws();
        if target.upgrade_from.is_some() {
            if program.url.is_some() && program.resident.is_none() {
                return Err("--upgrade-from needs a program that statewise starts, and the model has only `system.url`".into());
            }
            let mut name = UPGRADE.to_owned();
            while model.ops.iter().any(|op| op.name.value == name) {
                name += " version";
            }
            let mut upgrade = Op::new(Located { value: name, place: NOWHERE });
            let others: f64 = model.ops.iter().map(|op| op.weight).sum();
            if others > 0.0 {
                upgrade.weight = others / STEPS_BEFORE_UPGRADE;
            }
            Arc::make_mut(&mut model).ops.push(upgrade);
            program.ops.push(Sending { via: Some(Via::Upgrade), ..Sending::default() });
        }
        let version = |text: &String| {
            if text.starts_with("http://") || text.starts_with("https://") {
                return Err("the other version is run several times over, so give the command that starts it on `${port}`, and not a URL".into());
            }
            let mut version = program.with_version(file.command(text)?);
            if !target.other_prepare.is_empty() {
                let commands = target.other_prepare.iter().filter(|text| !text.is_empty());
                version.prepare =
                    commands.map(|text| file.command(text)).collect::<Result<_, _>>()?;
            }
            match version.is_reached_as(&program) {
                true => Ok(version),
                false => Err(format!(
                    "no operation would run {text}: it stands for `system.command`, and each has a `command` of its own"
                )),
            }
        };
        let old = target.upgrade_from.as_ref().map(version).transpose()?;
        let mut reference = target
            .against
            .as_ref()
            .map(version)
            .transpose()?
            .or_else(|| old.as_ref().map(|_| program.clone()));
        // The program has the fixed address.
        reference.iter_mut().for_each(|reference| reference.url = None);
        Ok(Lineup { model, program, old, reference, compared: AtomicU64::new(0) })
    }

    /// How many copies of the program one job has.
    pub fn copies(&self) -> usize {
        1 + usize::from(self.reference.is_some())
    }

    /// A note for each of `scenarios` that was saved with an upgrade, if this run has none.
    pub fn missing_upgrades(&self, scenarios: &[Scenario]) -> Vec<String> {
        let is_missing = |step: &Step| {
            step.op.trim_end_matches(" version") == UPGRADE
                && self.model.ops.iter().all(|op| op.name.value != step.op)
        };
        let unfit = scenarios.iter().filter(|scenario| scenario.steps.iter().any(is_missing));
        unfit.map(|scenario| format!("{} needs --upgrade-from", scenario.name)).collect()
    }

    /// Whether the program was never put to work. One that keeps running may be driven by files and restarts alone.
    pub fn is_idle(&self) -> bool {
        let mut ops = self.program.ops.iter().zip(&self.model.ops);
        let needs_answers = !self.program.has_memory()
            || ops.any(|(sending, op)| sending.is_answered() && op.weight > 0.0);
        needs_answers && !self.program.has_answered.load(Relaxed)
    }

    /// Why a run without a failure has still not tested what it was to.
    pub fn omission(&self) -> Option<&'static str> {
        let has_compared = self.reference.is_none() || self.compared.load(Relaxed) > 0;
        match self.program.database {
            _ if !has_compared && self.old.is_some() => Some("no sequence got past the upgrade"),
            _ if !has_compared => Some("no step was compared with the reference"),
            Some(_) if !self.program.has_used_database.load(Relaxed) => {
                Some("the database never had a table; does the program use `${database}`?")
            }
            _ => None,
        }
    }

    /// What a pass has compared.
    pub fn account(&self) -> Option<String> {
        let answers = counted(self.compared.load(Relaxed), "answer");
        let other = if self.old.is_some() {
            "after an upgrade agreed with a run of the new version throughout"
        } else {
            "agreed with the reference"
        };
        self.reference.as_ref().map(|_| format!("{answers} {other}"))
    }

    /// What an upgrade takes for granted.
    pub fn assumption(&self) -> Option<String> {
        let shared = self
            .old
            .as_ref()?
            .prepare
            .iter()
            .any(|old| self.program.prepare.iter().any(|new| new.is_like(old)));
        shared.then(|| "`system.prepare`, which also ran before the old version, is no migration of the new one (if it is, name the old one's with --other-prepare)".into())
    }
}
