//! Chooses an input at random, or as FSCS-ART does.

use super::distance::squared;
use crate::runner::Runner;
use crate::{Domain, Rng, Signature, Stop, System, Value};

/// The usual size of the candidate set; more gains little.
const CANDIDATES: usize = 10;

/// Choosing takes time for each earlier input, so an operation's older ones are forgotten.
const MOST_REMEMBERED: usize = 1024;

/// Earlier arguments can empty a later one's domain, so an operation gets several draws.
const DRAWS: usize = 16;

/// The inputs that have been run, by operation.
#[derive(Default)]
pub(super) struct History(Vec<(usize, Vec<Vec<Value>>)>);

pub(super) struct Chooser {
    pub rng: Rng,
    /// The operations that have a weight, with it.
    weights: Vec<(usize, f64)>,
    open: Vec<(usize, f64)>,
}

impl Chooser {
    pub(super) fn new(signature: &Signature, rng: Rng) -> Chooser {
        let weights =
            signature.searched().map(|op| (op, signature.operations[op].weight)).collect();
        Chooser { rng, weights, open: Vec::new() }
    }

    /// Chooses the next step's operation, and makes its arguments the pending ones. With a `history`
    /// it adapts to that: an operation that has not run is the farthest input of all.
    ///
    /// Otherwise operations keep their weights, as one with few inputs would never be far from itself.
    pub(super) fn choose<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        mut history: Option<&mut History>,
    ) -> Result<Option<usize>, Stop> {
        self.open.clone_from(&self.weights);
        while !self.open.is_empty() {
            let is_new = |op: usize| {
                history
                    .as_ref()
                    .is_some_and(|history| history.0.get(op).is_none_or(|(runs, _)| *runs == 0))
            };
            let any_new = self.open.iter().any(|(op, _)| is_new(*op));
            let weight =
                |(op, weight): &(usize, f64)| if any_new && !is_new(*op) { 0.0 } else { *weight };
            let mut ticket = self.rng.fraction() * self.open.iter().map(weight).sum::<f64>();
            let wins = |entry: &(usize, f64)| {
                ticket -= weight(entry);
                ticket < 0.0
            };
            let (op, _) = self.open.swap_remove(self.open.iter().position(wins).unwrap_or(0));
            if runner.enabled(op)? && self.choose_args(runner, op, history.as_deref_mut())? {
                return Ok(Some(op));
            }
        }
        Ok(None)
    }

    /// Makes arguments for `op` the pending ones, if there are any.
    pub(super) fn choose_args<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        op: usize,
        history: Option<&mut History>,
    ) -> Result<bool, Stop> {
        let Some(History(by_op)) = history else { return self.draw(runner, op, None) };
        by_op.resize_with(by_op.len().max(op + 1), Default::default);
        let (runs, earlier) = &mut by_op[op];
        let is_moot = earlier.is_empty() || runner.signature.operations[op].parameters.is_empty();
        let (mut best, mut domains) = (None, Vec::new());
        for _ in 0..if is_moot { 1 } else { CANDIDATES } {
            if !self.draw(runner, op, Some(&mut domains))? {
                break;
            }
            let record = best.as_ref().map_or(-1f64, |(distance, _)| *distance);
            let mut nearest = f64::MAX;
            for input in &*earlier {
                nearest = nearest.min(squared(&domains, runner.trail.pending(), input));
                if nearest <= record.max(0.0) {
                    break;
                }
            }
            if nearest > record {
                best = Some((nearest, runner.trail.pending().to_vec()));
            }
            runner.trail.drop_pending();
        }
        let Some((_, args)) = best else { return Ok(false) };
        runner.trail.args.extend_from_slice(&args);
        match earlier.get_mut(*runs % MOST_REMEMBERED) {
            Some(oldest) => *oldest = args,
            None => earlier.push(args),
        }
        *runs += 1;
        Ok(true)
    }

    fn draw<S: System>(
        &mut self,
        runner: &mut Runner<S>,
        op: usize,
        mut domains: Option<&mut Vec<Domain>>,
    ) -> Result<bool, Stop> {
        let count = runner.signature.operations[op].parameters.len();
        for _ in 0..if count == 0 { 1 } else { DRAWS } {
            domains.iter_mut().for_each(|domains| domains.clear());
            while runner.trail.pending().len() < count {
                if let Some(domains) = &mut domains {
                    domains.push(runner.domain(op)?);
                }
                let Some(value) = runner.sample(op, &mut self.rng)? else { break };
                runner.trail.choose(value);
            }
            if runner.trail.pending().len() == count
                && runner.system.accepts(op, runner.trail.pending())?
            {
                return Ok(true);
            }
            runner.trail.drop_pending();
        }
        Ok(false)
    }
}
