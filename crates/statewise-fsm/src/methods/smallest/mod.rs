//! The smallest suite that can be found quickly. It proves one transition at a time, so that later
//! words can follow any test that ends where proved transitions lead, in place of a reset and a
//! witness. The proof is made several times with different weights, and the cheapest is kept.

mod agenda;
mod catalogue;
mod evidence;
mod proof;
mod tuning;

use super::{Problem, traversal};
use crate::identify::{Search, harmonised};
use crate::tree::Tree;
use crate::{Refusal, Size, Word};
use catalogue::Catalogue;
use proof::Proof;
use tuning::{Rng, Tuning};

/// Effort is counted in steps and never in time, so that the suite is the same on every computer.
/// This many take some tens of milliseconds, which nobody minds.
const LEAST_EFFORT: u64 = 2_000_000;

/// A larger suite is worth more effort, as a multiple of what its first proof took.
const EFFORT_IN_PROOFS: u64 = 4;

/// No further proof starts that would take the effort beyond this, about half a second.
const MOST_EFFORT: u64 = 60_000_000;

/// Further proofs gain little, and fewer still are needed for a machine with few transitions.
const MOST_PROOFS: usize = 64;

struct Attempt {
    tuning: Tuning,
    size: Size,
    tests: Vec<Vec<u32>>,
    /// For each state, the share of the tests that came to an end in it and were extended.
    usage: Vec<f32>,
    work: u64,
}

pub(crate) fn build(problem: &Problem) -> Result<Tree, Refusal> {
    let identifiers = harmonised(&mut Search::new(problem))?;
    // At best no witness is needed, and some words overlap.
    problem.options.admit_forecast(problem.estimate(&identifiers, false).symbols / 2)?;
    let mut tree = Tree::new();
    for test in best_attempt(problem, &identifiers)?.tests {
        tree.extend(Tree::ROOT, &test.iter().map(|&input| input as usize).collect::<Word>());
    }
    // Where no test can be extended, the order of the proof can make it dearer than plain HSI.
    if problem.cost(problem.estimate(&identifiers, true)) < problem.cost(tree.size())
        && let Ok(plain) = traversal::build(problem, &identifiers, &identifiers)
    {
        tree = std::cmp::min_by_key(tree, plain, |tree| problem.cost(tree.size()));
    }
    problem.options.admit(tree.size())?;
    Ok(tree)
}

fn best_attempt(problem: &Problem, identifiers: &[Vec<Word>]) -> Result<Attempt, Refusal> {
    let machine = problem.machine;
    let mut catalogue = Catalogue::new(identifiers);
    let can_be_left = |state| machine.edges_from(state).any(|edge| edge.target != state);
    let usage: Vec<_> = (0..machine.states()).map(|state| f32::from(can_be_left(state))).collect();
    let mut best = attempt(problem, &catalogue, &usage, Tuning::default())?;

    let effort = (EFFORT_IN_PROOFS * best.work).clamp(LEAST_EFFORT, MOST_EFFORT);
    let mut rng = Rng::default();
    let mut spent = best.work;
    for round in 0..MOST_PROOFS.min(machine.states() * machine.inputs()) {
        if spent + best.work > MOST_EFFORT || spent > effort {
            break;
        }
        let mut tuning = best.tuning;
        if round == 0 {
            catalogue.enrich(problem, &best.usage, &mut rng, effort / 3);
        } else {
            tuning = tuning.varied(&mut rng);
        }
        let Ok(next) = attempt(problem, &catalogue, &best.usage, tuning) else { break };
        spent += next.work;
        best = std::cmp::min_by_key(next, best, |attempt| problem.cost(attempt.size));
    }
    Ok(best)
}

fn attempt(
    problem: &Problem,
    catalogue: &Catalogue,
    usage: &[f32],
    tuning: Tuning,
) -> Result<Attempt, Refusal> {
    let evidence = Proof::new(problem, catalogue, usage, tuning).complete()?;
    let (size, usage, work) = (evidence.size, evidence.usage(), evidence.work());
    Ok(Attempt { tuning, size, usage, work, tests: evidence.into_tests() })
}
