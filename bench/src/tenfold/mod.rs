//! Each feature of the library on a usual input, and on one ten times the size.

mod cases;
mod machines;

use crate::report::table::{self, count, ratio};
use crate::{Result, cost::Cost, worker};
use cases::CASES;

const ROUNDS: usize = 3;

#[derive(clap::Args)]
pub struct Task {
    case: String,
    size: usize,
}

impl Task {
    pub fn perform(&self) -> Result<()> {
        let (.., run) = CASES.iter().find(|case| case.0 == self.case).ok_or("no such case")?;
        let folder = tempfile::tempdir()?;
        std::env::set_current_dir(&folder)?;
        machines::SIZE.get_or_init(|| self.size);
        Cost::report(|| (0, run().steps));
        Ok(())
    }
}

fn cheapest(case: &str, size: usize) -> Result<Cost> {
    let run = || worker::result_of(&["sized".to_owned(), case.to_owned(), size.to_string()]);
    (1..ROUNDS).try_fold(run()?, |best: Cost, _| Ok(best.min(run()?)))
}

pub fn compare() -> Result<()> {
    let mut rows = Vec::new();
    for (name, size, _) in CASES {
        eprintln!("{name}");
        let costs = [cheapest(name, size)?, cheapest(name, 10 * size)?];
        let steps = costs.map(|cost| count(Some(cost.steps as f64)));
        let [usual, large] = costs.map(|cost| cost.cpu_microseconds as f64 / 1e3);
        let [least, most] = costs.map(|cost| cost.peak_kilobytes as f64 / 1024.0);
        rows.push(vec![
            format!("`{name}`"),
            count(Some(size as f64)),
            if steps[0] == steps[1] { steps[0].clone() } else { steps.join(" → ") },
            format!("{usual:.1} → {large:.1}"),
            ratio(Some(large / usual)),
            format!("{least:.0} → {most:.0}"),
        ]);
    }
    let header = ["Name", "Usual size", "Steps", "CPU, ms", "Time", "Peak MiB"];
    table::print(&format!("Ten times the input, least CPU of {ROUNDS} runs"), &header, rows);
    Ok(())
}
