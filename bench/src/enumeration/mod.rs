//! Time and memory to visit every state of a machine, beside stateright's breadth-first checker.

mod checker;
mod commit;
mod counters;
mod grid;
mod task;

pub use task::Task;

use crate::report::table::{self, count, ratio};
use crate::{Result, cli::name_of, cost::Cost};
use checker::Checker;
use clap::ValueEnum;
use task::{Shape, Size};

const ROUNDS: usize = 3;

pub fn compare() -> Result<()> {
    let mut rows = Vec::new();
    for &shape in Shape::value_variants() {
        eprintln!("{}", name_of(shape));
        let (small, large) = (cheapest(shape, Size::Small)?, cheapest(shape, Size::Large)?);
        for ((&checker, small), large) in Checker::value_variants().iter().zip(small).zip(large) {
            let time_a_step = |cost: Cost| cost.cpu_microseconds as f64 / cost.steps as f64;
            rows.push(vec![
                name_of(shape),
                name_of(checker),
                count(Some(large.states as f64)),
                count(Some(large.steps as f64)),
                format!("{:.2}", large.cpu_microseconds as f64 / 1e6),
                format!("{:.2}", large.wall_microseconds as f64 / 1e6),
                count(Some(large.peak_kilobytes as f64 / 1024.0)),
                count(Some(small.states as f64)),
                format!("{:.3}", small.cpu_microseconds as f64 / 1e6),
                ratio(Some(time_a_step(large) / time_a_step(small))),
            ]);
        }
    }
    let header = [
        "Machine",
        "Checker",
        "States",
        "Steps",
        "CPU, s",
        "Wall, s",
        "Peak, MB",
        "Small: states",
        "Small: CPU, s",
        "CPU a step, large against small",
    ];
    table::print(&format!("Visiting every state, least CPU of {ROUNDS} runs"), &header, rows);
    Ok(())
}

/// The cost of each checker. They take turns, so that a busy spell slows them alike.
fn cheapest(shape: Shape, size: Size) -> Result<Vec<Cost>> {
    let mut costs = round(shape, size)?;
    for _ in 1..ROUNDS {
        for (best, cost) in costs.iter_mut().zip(round(shape, size)?) {
            *best = best.min(cost);
        }
    }
    Ok(costs)
}

fn round(shape: Shape, size: Size) -> Result<Vec<Cost>> {
    let tasks = Checker::value_variants().iter().map(|&checker| Task { shape, size, checker });
    let costs: Vec<_> = tasks.map(|task| task.in_new_process()).collect::<Result<_>>()?;
    let counts: Vec<_> = costs.iter().map(|cost| (cost.states, cost.steps)).collect();
    if counts.iter().any(|count| *count != counts[0]) {
        return Err(format!("states and steps differ on {}: {counts:?}", name_of(shape)).into());
    }
    Ok(costs)
}
