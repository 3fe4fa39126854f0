//! The tables that compare the testers on the faults.

mod figures;
pub mod table;

pub use figures::{FaultResults, Sample, geometric_mean};

use crate::meter::{SHRINKING_CPU_MILLISECONDS, SHRINKING_STEPS};
use crate::testers::{
    PEERS,
    Tester::{self, Statewise, StatewiseNoMeasures},
};
use crate::{cli::name_of, run::BUDGET, subjects::Group};
use clap::ValueEnum;
use figures::fewest_search_steps;
use table::{count, or_dash, ratio, share};

pub fn print(results: &[FaultResults]) {
    println!(
        "Figures are medians over the seeds. A miss counts as {} steps; figures on shrinking are \
         over the seeds that found the fault. A gain is the peer's steps divided by those of \
         statewise. A peer's shrinking is cut short after {} steps or {SHRINKING_CPU_MILLISECONDS} \
         ms of CPU, and `+` marks where most of it was.\n",
        count(Some(BUDGET as f64)),
        count(Some(SHRINKING_STEPS as f64)),
    );
    print_peers(results);
    print_search(results);
    if results.iter().any(|fault| fault.of(Statewise).is_some()) {
        print_shrinking(results);
        print_summary("Summary, with measures", Statewise, results);
    }
    if results.iter().any(|fault| fault.of(StatewiseNoMeasures).is_some()) {
        print_summary("Summary, without measures", StatewiseNoMeasures, results);
    }
}

fn print_peers(results: &[FaultResults]) {
    let settings = PEERS.map(|(_, settings)| settings).concat();
    let names: Vec<_> = settings.iter().map(|&setting| name_of(setting)).collect();
    let mut header = vec!["Fault", "Shortest known"];
    header.extend(names.iter().map(String::as_str));
    let rows = results.iter().map(|fault| {
        let mut row = vec![fault.name.to_owned(), count(Some(fault.shortest_known as f64))];
        row.extend(settings.iter().map(|&setting| or_dash(fault.of(setting).and_then(peer_cell))));
        row
    });
    let title =
        "Peers: steps to the first failure (seeds that found it) / shrunk length / shrinking steps";
    table::print(title, &header, rows);
}

fn peer_cell(sample: &Sample) -> Option<String> {
    let length = count(Some(sample.shrunk_length()?));
    let (search, finds) = (count(sample.search_steps()), sample.finds());
    Some(format!("{search} ({finds}) / {length} / {}", shrinking_cell(sample)))
}

fn shrinking_cell(sample: &Sample) -> String {
    count(sample.shrinking_steps()) + if sample.is_mostly_cut_short() { "+" } else { "" }
}

fn print_search(results: &[FaultResults]) {
    let mut header = vec!["Fault", "Group", "statewise", "Without measures"];
    header.extend(PEERS.map(|(name, _)| name));
    header.extend(["Gain on the best peer", "Found in 100,000 steps"]);
    let rows = results.iter().map(|fault| {
        let best_of = |testers: &[Tester]| {
            count(fewest_search_steps(testers.iter().filter_map(|&tester| fault.of(tester))))
        };
        let finds = |ours: &Sample| share(ours.finds_within_default_budget(), ours.runs.len());
        let mut row = vec![fault.name.to_owned(), name_of(fault.group)];
        row.extend([best_of(&[Statewise]), best_of(&[StatewiseNoMeasures])]);
        row.extend(PEERS.map(|(_, settings)| best_of(&settings)));
        row.extend([ratio(fault.search_gain(Statewise)), or_dash(fault.of(Statewise).map(finds))]);
        row
    });
    table::print("Steps to the first failure, each peer on its better setting", &header, rows);
}

fn print_shrinking(results: &[FaultResults]) {
    let header = [
        "Fault",
        "Shortest known",
        "Shrunk length",
        "Without measures",
        "Shrinking steps",
        "Cheapest peer as short",
        "Its steps",
        "Gain",
    ];
    let rows = results.iter().map(|fault| {
        let length = |tester| count(fault.of(tester).and_then(Sample::shrunk_length));
        let rival = fault.shrinking_rival(Statewise);
        vec![
            fault.name.to_owned(),
            count(Some(fault.shortest_known as f64)),
            length(Statewise),
            length(StatewiseNoMeasures),
            or_dash(fault.of(Statewise).map(shrinking_cell)),
            or_dash(rival.map(|rival| name_of(rival.tester))),
            or_dash(rival.map(shrinking_cell)),
            ratio(fault.shrinking_gain(Statewise)),
        ]
    });
    table::print("Shrinking", &header, rows);
}

fn print_summary(title: &str, tester: Tester, results: &[FaultResults]) {
    let header = [
        "Group",
        "Found in 100,000 steps on 9 seeds of 10",
        "Search gain, geometric mean",
        "Worst search gain",
        "Shrunk to the shortest known",
        "Shrinking gain, geometric mean",
        "Faults with a peer as short",
    ];
    let singly = Group::value_variants().chunks(1);
    let rows = singly.chain([&[Group::Planted, Group::Real][..]]).filter_map(|groups| {
        let faults: Vec<_> = results.iter().filter(|fault| groups.contains(&fault.group)).collect();
        let names: Vec<_> = groups.iter().map(|&group| name_of(group)).collect();
        let all_ran = groups.iter().all(|&group| faults.iter().any(|fault| fault.group == group));
        all_ran.then(|| summary_row(names.join(" and "), tester, &faults))
    });
    table::print(title, &header, rows);
}

fn summary_row(name: String, tester: Tester, faults: &[&FaultResults]) -> Vec<String> {
    let found =
        faults.iter().filter(|fault| fault.of(tester).is_some_and(Sample::is_found_reliably));
    let shortest = faults.iter().filter(|fault| fault.reaches_shortest_known(tester));
    let search: Vec<_> = faults.iter().filter_map(|fault| fault.search_gain(tester)).collect();
    let shrinking: Vec<_> =
        faults.iter().filter_map(|fault| fault.shrinking_gain(tester)).collect();
    vec![
        name,
        share(found.count(), faults.len()),
        ratio(geometric_mean(&search)),
        ratio(search.iter().copied().reduce(f64::min)),
        share(shortest.count(), faults.len()),
        ratio(geometric_mean(&shrinking)),
        share(shrinking.len(), faults.len()),
    ]
}
