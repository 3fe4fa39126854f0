//! The F-measure, or steps to the first failure, of each of statewise's strategies.

pub mod erased;
mod estimate;
mod report;
mod setting;

pub use setting::Setting;

use crate::cli::{Options, selects};
use crate::subjects::{self, Group};
use crate::{Result, testers::Tester, worker::Task};
use estimate::{Estimate, FEWEST_RUNS, Steps};

/// An adaptive choice takes tens of microseconds, so misses decide how long the job takes.
const BUDGET: u64 = 5_000;

/// About how many steps the runs of one setting on one fault may take together.
const STEPS_AN_ESTIMATE: u64 = 15_000;
const MOST_RUNS: u64 = 101;
const PILOT_RUNS: u64 = 2;

struct Row {
    fault: &'static str,
    /// In the order of [`Setting::all`].
    estimates: Vec<Estimate>,
}

pub fn compare(options: &Options) -> Result<()> {
    for name in &options.faults {
        subjects::named(name)?;
    }
    let usual = subjects::faults().filter(|(group, _)| match options.groups[..] {
        [] => matches!(group, Group::Planted | Group::Real),
        _ => options.groups.contains(group),
    });
    let microwave = subjects::MICROWAVE.iter().filter(|_| options.groups.is_empty());
    let faults = usual.map(|(_, fault)| fault).chain(microwave).map(|fault| fault.name);
    let mut rows = Vec::new();
    for fault in faults.filter(|fault| selects(&options.faults, fault)) {
        eprintln!("{fault}");
        let estimates =
            Setting::all().into_iter().map(|setting| estimate(fault, setting, options.first_seed));
        rows.push(Row { fault, estimates: estimates.collect::<Result<_>>()? });
    }
    report::print(&rows);
    Ok(())
}

/// Cheap runs get more seeds. Pilot runs decide how many and are then left out, since an interval
/// is exact only if the number of its runs does not depend on their results.
fn estimate(fault: &str, setting: Setting, first_seed: u64) -> Result<Estimate> {
    let mut runs = (first_seed..).map(|seed| run(fault, setting, seed));
    let pilots = runs.by_ref().take(PILOT_RUNS as usize);
    let pilot_steps: u64 = pilots.map(|steps| Ok(steps?.spent())).sum::<Result<_>>()?;
    let affordable = STEPS_AN_ESTIMATE * PILOT_RUNS / pilot_steps;
    // Every comparison rests on the search, whose steps are cheap.
    let count =
        if setting.is_search() { MOST_RUNS } else { affordable.clamp(FEWEST_RUNS, MOST_RUNS) };
    // An odd number has a middle run.
    Ok(Estimate::of(runs.take(count as usize | 1).collect::<Result<_>>()?))
}

fn run(fault: &str, setting: Setting, seed: u64) -> Result<Steps> {
    let (subject, setting) = (fault.to_owned(), Some(setting));
    let task = Task { subject, tester: Tester::Statewise, seed, budget: BUDGET, setting };
    let finding = task.in_new_process()?.finding;
    Ok(finding.map_or(Steps::Missed, |found| Steps::Found(found.steps_to_failure)))
}
