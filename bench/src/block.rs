//! A check on ART: where failures fill a square, it should need fewer tests than random testing.

use crate::{Result, report::table};
use statewise::{Check, Strategy, parts::Rng};
use std::{ops::Range, sync::RwLock};

const SIDE: u32 = 1_000_000;
const FAILURE_RATES: [f64; 2] = [0.01, 0.001];
const SEEDS: u64 = 1_000;

/// So many that a miss is out of the question, and the mean needs no censoring.
const BUDGET: u64 = 1_000_000;

/// The normal quantile for a 95% interval.
const Z: f64 = 1.96;

/// statewise's own choices come from the low streams of a seed.
const PLACEMENT_STREAM: u64 = u64::MAX;

/// Global, because statewise makes the machine, on a thread of its own.
static BLOCK: RwLock<[Range<u32>; 2]> = RwLock::new([0..0, 0..0]);

#[derive(Default)]
struct Plane;

#[statewise::machine]
impl Plane {
    #[op]
    fn visit(&self, #[from(0..SIDE)] x: u32, #[from(0..SIDE)] y: u32) {
        let [columns, rows] = &*BLOCK.read().expect("no writer panics");
        assert!(!(columns.contains(&x) && rows.contains(&y)));
    }
}

struct Mean {
    value: f64,
    standard_error: f64,
}

impl Mean {
    fn of(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|each| (each - value).powi(2)).sum();
        Self { value, standard_error: (squares / (count - 1.0) / count).sqrt() }
    }

    /// By the delta method, for independent means.
    fn over(&self, other: &Self) -> Self {
        let relative = |mean: &Self| mean.standard_error / mean.value;
        let value = self.value / other.value;
        Self { value, standard_error: value * relative(self).hypot(relative(other)) }
    }

    fn cell(&self, decimals: usize) -> String {
        format!("{:.decimals$} ± {:.decimals$}", self.value, Z * self.standard_error)
    }
}

pub fn compare() -> Result<()> {
    let mut rows = Vec::new();
    for rate in FAILURE_RATES {
        // Seeds of their own make the two means independent.
        let random = f_measure(Strategy::Random, rate, 0..SEEDS)?;
        let art = f_measure(Strategy::Art, rate, SEEDS..2 * SEEDS)?;
        rows.push(vec![rate.to_string(), random.cell(1), art.cell(1), art.over(&random).cell(2)]);
    }
    table::print(
        &format!("Mean tests to hit a square, over {SEEDS} seeds, with 95% intervals"),
        &["Failure rate", "Random", "ART", "ART against random"],
        rows,
    );
    Ok(())
}

fn f_measure(strategy: Strategy, rate: f64, seeds: Range<u64>) -> Result<Mean> {
    let tests = seeds.map(|seed| {
        place_block(rate, seed);
        let outcome = Check::<Plane>::new().strategy(strategy).seed(seed).steps(BUDGET).run();
        Ok(outcome.steps_to_failure.ok_or("the square was never hit")? as f64)
    });
    Ok(Mean::of(&tests.collect::<Result<Vec<_>>>()?))
}

fn place_block(rate: f64, seed: u64) {
    let side = (f64::from(SIDE) * rate.sqrt()).round() as u32;
    let mut rng = Rng::new(seed, PLACEMENT_STREAM);
    *BLOCK.write().expect("no writer panics") = std::array::from_fn(|_| {
        let start = rng.below((SIDE - side + 1) as usize) as u32;
        start..start + side
    });
}
