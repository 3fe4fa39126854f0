//! The cheapest suite that can be found.

use super::{Problem, hsi, wp};
use crate::Refusal;
use crate::tree::Tree;

pub(crate) fn build(problem: &Problem) -> Result<Tree, Refusal> {
    let cost = |tree: &Tree| tree.size().cost(problem.options.reset_cost);
    match (hsi::build(problem), wp::build(problem)) {
        (Ok(hsi), Ok(wp)) => Ok(std::cmp::min_by_key(hsi, wp, cost)),
        (hsi, wp) => hsi.or(wp),
    }
}
