//! The tables that compare the strategies.

use super::estimate::{Estimate, Steps};
use super::{BUDGET, Row, Setting};
use crate::report::geometric_mean;
use crate::report::table::{self, count, ratio, share};

/// More would make a table too wide to read.
const SETTINGS_A_TABLE: usize = 6;

impl Row {
    fn of_default(&self) -> &Estimate {
        &self.estimates[0]
    }
}

pub fn print(rows: &[Row]) {
    println!(
        "Figures are the median steps to the first failure, with an interval of at least 95% from \
         order statistics. A miss is a run censored at {} steps. Where there are misses, the runs \
         that found the fault follow, out of all runs. Restoring a snapshot is free, and a \
         replayed step counts like any other.\n",
        count(Some(BUDGET as f64)),
    );
    let settings: Vec<_> = Setting::all().into_iter().enumerate().collect();
    print_summary(&settings, rows);
    for some in settings.chunks(SETTINGS_A_TABLE) {
        print_by_fault(some, rows);
    }
    print_defeats(&settings, rows);
}

fn print_summary(settings: &[(usize, Setting)], rows: &[Row]) {
    let header = [
        "Setting",
        "Found in the median",
        "Steps against the default",
        "The same, where both found it",
        "Clearly better",
        "Clearly worse",
    ];
    let lines = settings.iter().map(|&(column, setting)| {
        let pairs = || rows.iter().map(|row| (&row.estimates[column], row.of_default()));
        let is_found = |estimate: &Estimate| estimate.median != Steps::Missed;
        let cost = |(own, default): (&Estimate, &Estimate)| {
            own.median.spent() as f64 / default.median.spent() as f64
        };
        let both_found = pairs().filter(|(own, default)| is_found(own) && is_found(default));
        vec![
            setting.to_string(),
            share(pairs().filter(|(own, _)| is_found(own)).count(), rows.len()),
            ratio(geometric_mean(&pairs().map(cost).collect::<Vec<_>>())),
            ratio(geometric_mean(&both_found.map(cost).collect::<Vec<_>>())),
            pairs().filter(|(own, default)| own.clearly_beats(default)).count().to_string(),
            pairs().filter(|(own, default)| default.clearly_beats(own)).count().to_string(),
        ]
    });
    table::print("Summary: geometric means, with a miss counted as the budget", &header, lines);
}

fn print_by_fault(settings: &[(usize, Setting)], rows: &[Row]) {
    let names: Vec<_> = settings.iter().map(|(_, setting)| setting.to_string()).collect();
    let header: Vec<_> = ["Fault"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let lines = rows.iter().map(|row| {
        let cells = settings.iter().map(|&(column, _)| row.estimates[column].to_string());
        [row.fault.to_owned()].into_iter().chain(cells).collect()
    });
    table::print("Steps to the first failure", &header, lines);
}

fn print_defeats(settings: &[(usize, Setting)], rows: &[Row]) {
    let lines = rows.iter().filter_map(|row| {
        let all = settings.iter().map(|&(column, setting)| (setting, row.estimates[column]));
        let winners: Vec<_> = all.filter(|(_, own)| own.clearly_beats(row.of_default())).collect();
        let (_, best) = winners.iter().min_by_key(|(_, own)| own.median)?;
        let mut names: Vec<_> =
            winners.iter().map(|(name, own)| (own.median, name.to_string())).collect();
        names.sort();
        let names: Vec<_> = names.into_iter().map(|(_, name)| name).collect();
        Some(vec![
            row.fault.to_owned(),
            row.of_default().to_string(),
            best.to_string(),
            names.join(", "),
        ])
    });
    let title = "Where the default is beaten, with intervals that do not overlap";
    table::print(title, &["Fault", "Default", "Best", "Beaten by, best first"], lines);
}
