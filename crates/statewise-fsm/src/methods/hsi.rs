//! The HSI method: harmonised state identifiers after every traversal.

use super::{Problem, traversal};
use crate::Refusal;
use crate::identify::{Search, harmonised};
use crate::tree::Tree;

pub(crate) fn build(problem: &Problem) -> Result<Tree, Refusal> {
    let identifiers = harmonised(&mut Search::new(problem))?;
    traversal::build(problem, &identifiers, &identifiers)
}
