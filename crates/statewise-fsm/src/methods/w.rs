//! The W method: the whole characterising set after every traversal.

use super::{Problem, traversal};
use crate::Refusal;
use crate::identify::CharacterisingSet;
use crate::tree::Tree;

pub(crate) fn build(problem: &Problem) -> Result<Tree, Refusal> {
    let whole = CharacterisingSet::new(problem)?.whole();
    traversal::build(problem, &whole, &whole)
}
