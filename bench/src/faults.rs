//! Runs the chosen testers on the chosen faults.

use crate::cli::{Options, selects};
use crate::report::{self, FaultResults, Sample};
use crate::run::{BUDGET, Run};
use crate::{Result, cache, subjects, testers::Tester, worker::Task};

pub fn compare(options: &Options) -> Result<()> {
    for name in &options.faults {
        subjects::named(name)?;
    }
    let mut results = Vec::new();
    for (group, fault) in subjects::faults() {
        if !selects(&options.groups, &group) || !selects(&options.faults, &fault.name) {
            continue;
        }
        eprintln!("{}", fault.name);
        let samples = options.testers().map(|tester| sample(fault.name, tester, options));
        results.push(FaultResults {
            name: fault.name,
            group,
            shortest_known: (fault.shortest_known)(),
            samples: samples.collect::<Result<_>>()?,
        });
    }
    report::print(&results);
    Ok(())
}

fn sample(fault: &str, tester: Tester, options: &Options) -> Result<Sample> {
    let mut sample = Sample { tester, runs: Vec::new() };
    for seed in options.first_seed..options.first_seed + options.seeds {
        sample.runs.push(run(fault, tester, seed, options)?);
        // Misses take most of the benchmark's time, and more seeds could not move this median.
        let is_hopeless = sample.finds() == 0 && sample.runs.len() as u64 * 2 > options.seeds;
        if is_hopeless && tester.is_peer() && !options.every_seed {
            break;
        }
    }
    Ok(sample)
}

fn run(fault: &str, tester: Tester, seed: u64, options: &Options) -> Result<Run> {
    let task = |budget| Task { subject: fault.to_owned(), tester, seed, budget, setting: None };
    if !tester.is_peer() {
        return task(options.steps).in_new_process();
    }
    match cache::load(&task(BUDGET)) {
        Some(run) if !options.rerun_peers => Ok(run),
        _ => cache::run_and_save(&task(BUDGET)),
    }
}
