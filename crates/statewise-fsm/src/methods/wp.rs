//! The partial W method: the longest traversals get only as much of the characterising set as
//! identifies their state.

use super::{Problem, traversal};
use crate::Refusal;
use crate::identify::CharacterisingSet;
use crate::tree::Tree;

pub(crate) fn build(problem: &Problem) -> Result<Tree, Refusal> {
    let set = CharacterisingSet::new(problem)?;
    traversal::build(problem, &set.whole(), &set.identifiers())
}
