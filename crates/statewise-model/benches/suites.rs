//! Compares the sizes of our suites with the peers':
//!
//!     cargo bench -p statewise-model --bench suites -- FOLDER
//!
//! FOLDER holds Mealy machines in DOT, and `peers.tsv` with the columns model, k, tool, method,
//! tests, symbols, cpu_s, rss_mb and status.

use statewise_model::{Format, Method, Model, Op, Options, Source, import, plan};
use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

#[derive(Default)]
struct Peers {
    cheapest: Option<f64>,
    wp: Option<f64>,
    seconds_of_s: Option<f64>,
}

type Fallible<T> = Result<T, Box<dyn Error>>;

fn peers(table: &str) -> Fallible<BTreeMap<(&str, usize), Peers>> {
    let mut cases: BTreeMap<_, Peers> = BTreeMap::new();
    for line in table.lines().skip(1) {
        let fields: Vec<_> = line.split('\t').collect();
        let [model, k, tool, method, tests, symbols, seconds, _, "ok"] = fields[..] else {
            continue;
        };
        let (case, cost) = (
            cases.entry((model, k.parse()?)).or_default(),
            tests.parse::<f64>()? + symbols.parse::<f64>()?,
        );
        case.cheapest = Some(case.cheapest.map_or(cost, |least| least.min(cost)));
        match (&*tool.to_lowercase(), &*method.to_lowercase()) {
            ("fsmlib", "wp") => case.wp = Some(cost),
            ("fsmlib", "s") => case.seconds_of_s = Some(seconds.parse()?),
            _ => {}
        }
    }
    Ok(cases)
}

/// The cost of a suite, and the seconds that it took to read the machine and build it.
fn measure(path: &Path, method: Method, extra_states: usize) -> Fallible<(f64, f64)> {
    let start = Instant::now();
    let source = Source::new(path.display().to_string(), std::fs::read_to_string(path)?);
    let chart = import(Format::Dot, &source.text).map_err(|error| source.render(&error))?;
    let ops = chart.inputs(std::iter::empty()).into_iter().map(Op::new).collect();
    let model = Arc::new(Model { ops, chart, skips: true, ..Model::new(source) });
    let size = plan(&model, &[], &Options { method, extra_states, ..Options::default() })?.size();
    Ok((size.cost(1) as f64, start.elapsed().as_secs_f64()))
}

fn summarise(figure: &str, ratios: &[f64]) {
    let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    let [least, most] =
        [f64::min, f64::max].map(|pick| ratios.iter().copied().fold(f64::NAN, pick));
    println!(
        "{figure}: {mean:.3} (geometric mean of {}), from {least:.3} to {most:.3}",
        ratios.len()
    );
}

fn main() -> Fallible<()> {
    let folder = std::env::args()
        .skip(1)
        .find(|word| word != "--bench")
        .ok_or("give the folder of the models, as an absolute path")?;
    let table = std::fs::read_to_string(Path::new(&folder).join("peers.tsv"))?;
    let (mut smallest, mut wp, mut speed) = (Vec::new(), Vec::new(), Vec::new());
    println!("| Model | k | Cost | Cheapest peer | Seconds |\n|---|--:|--:|--:|--:|");
    for ((model, k), peers) in peers(&table)? {
        let path = Path::new(&folder).join(format!("{model}.dot"));
        let (cost, seconds) = measure(&path, Method::Smallest, k)?;
        println!(
            "| {model} | {k} | {cost} | {} | {seconds:.3} |",
            peers.cheapest.unwrap_or_default()
        );
        smallest.extend(peers.cheapest.map(|peer| cost / peer));
        speed.extend(peers.seconds_of_s.filter(|peer| *peer > 1.0).map(|peer| peer / seconds));
        if let Some(peer) = peers.wp {
            wp.push(measure(&path, Method::Wp, k)?.0 / peer);
        }
    }
    summarise("Cost of smallest against the cheapest peer", &smallest);
    summarise("Cost of wp against FSMlib's", &wp);
    summarise("Speed against FSMlib's S where that takes over 1 s", &speed);
    Ok(())
}
