//! From runs to the figures that are compared.

use crate::{run::Run, subjects::Group, testers::Tester};

/// The budget of `statewise::check`.
const DEFAULT_BUDGET: u64 = 100_000;

/// One tester's runs on one fault, a run for each seed.
pub struct Sample {
    pub tester: Tester,
    pub runs: Vec<Run>,
}

impl Sample {
    pub fn search_steps(&self) -> Option<f64> {
        self.median(|run| Some(run.search_steps()))
    }

    pub fn shrunk_length(&self) -> Option<f64> {
        self.median(|run| Some(run.finding?.shrunk_length))
    }

    pub fn shrinking_steps(&self) -> Option<f64> {
        self.median(Run::shrinking_steps)
    }

    pub fn finds(&self) -> usize {
        self.runs.iter().filter_map(|run| run.finding).count()
    }

    pub fn finds_within_default_budget(&self) -> usize {
        self.runs.iter().filter(|run| run.search_steps() <= DEFAULT_BUDGET).count()
    }

    pub fn is_found_reliably(&self) -> bool {
        self.finds_within_default_budget() * 10 >= self.runs.len() * 9
    }

    pub fn is_mostly_cut_short(&self) -> bool {
        let findings = self.runs.iter().filter_map(|run| run.finding);
        findings.filter(|found| found.cut_short).count() * 2 > self.finds()
    }

    /// Over the runs that have the figure.
    fn median(&self, figure: impl Fn(&Run) -> Option<u64>) -> Option<f64> {
        let mut values: Vec<_> = self.runs.iter().filter_map(figure).collect();
        values.sort_unstable();
        let upper = *values.get(values.len() / 2)?;
        Some((values[(values.len() - 1) / 2] + upper) as f64 / 2.0)
    }
}

pub struct FaultResults {
    pub name: &'static str,
    pub group: Group,
    pub shortest_known: usize,
    pub samples: Vec<Sample>,
}

impl FaultResults {
    pub fn of(&self, tester: Tester) -> Option<&Sample> {
        self.samples.iter().find(|sample| sample.tester == tester)
    }

    pub fn peers(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().filter(|sample| sample.tester.is_peer())
    }

    /// How many times fewer steps than the best peer the tester needs to find the fault.
    pub fn search_gain(&self, tester: Tester) -> Option<f64> {
        Some(fewest_search_steps(self.peers())? / self.of(tester)?.search_steps()?)
    }

    /// The peer that shrinks in the fewest steps to a length no greater than the tester's.
    pub fn shrinking_rival(&self, tester: Tester) -> Option<&Sample> {
        let length = self.of(tester)?.shrunk_length()?;
        self.peers()
            .filter(|peer| peer.shrunk_length().is_some_and(|theirs| theirs <= length))
            .min_by_key(|peer| peer.shrinking_steps().map(|steps| steps as u64))
    }

    /// How many times fewer steps than its rival the tester spends shrinking.
    pub fn shrinking_gain(&self, tester: Tester) -> Option<f64> {
        // A failure that needs no shrinking may cost no steps, and a ratio needs some.
        let steps = |sample: &Sample| Some(sample.shrinking_steps()?.max(1.0));
        Some(steps(self.shrinking_rival(tester)?)? / steps(self.of(tester)?)?)
    }

    pub fn reaches_shortest_known(&self, tester: Tester) -> bool {
        let length = self.of(tester).and_then(Sample::shrunk_length);
        length.is_some_and(|length| length <= self.shortest_known as f64)
    }
}

pub fn fewest_search_steps<'a>(samples: impl Iterator<Item = &'a Sample>) -> Option<f64> {
    samples.filter_map(Sample::search_steps).reduce(f64::min)
}

pub fn geometric_mean(ratios: &[f64]) -> Option<f64> {
    let logarithms = ratios.iter().map(|ratio| ratio.ln());
    (!ratios.is_empty()).then(|| (logarithms.sum::<f64>() / ratios.len() as f64).exp())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{BUDGET, Finding};

    fn found(steps_to_failure: u64, shrinking_steps: u64, shrunk_length: u64) -> Run {
        let finding = Some(Finding { steps_to_failure, shrunk_length, cut_short: false });
        Run { steps: steps_to_failure + shrinking_steps, finding, ..Run::default() }
    }

    #[test]
    fn a_miss_counts_as_the_budget_and_has_no_length() {
        let runs = vec![Run::default(), found(10, 5, 3), Run::default()];
        let sample = Sample { tester: Tester::Chaos, runs };
        assert_eq!(sample.search_steps(), Some(BUDGET as f64));
        assert_eq!(sample.shrunk_length(), Some(3.0));
    }

    #[test]
    fn the_best_searcher_is_no_shrinking_rival_if_its_result_is_longer() {
        let runs = [
            (Tester::Statewise, found(10, 20, 3)),
            (Tester::Chaos, found(50, 1, 4)),
            (Tester::Hegel, found(900, 80, 3)),
            (Tester::Proptest, found(900, 60, 3)),
        ];
        let samples = runs.map(|(tester, run)| Sample { tester, runs: vec![run] }).into();
        let results = FaultResults { name: "", group: Group::Extra, shortest_known: 3, samples };
        assert_eq!(results.search_gain(Tester::Statewise), Some(5.0));
        assert_eq!(results.shrinking_gain(Tester::Statewise), Some(3.0));
    }
}
