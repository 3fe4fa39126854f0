//! Indices into existing things: the check that a node is not moved below itself gives up after
//! ten levels.

use crate::subject::subject;

const LEVELS_CHECKED: usize = 10;

#[derive(Clone, Debug)]
struct Forest {
    parents: Vec<Option<usize>>,
}

impl Default for Forest {
    fn default() -> Self {
        Self { parents: vec![None] }
    }
}

impl Forest {
    fn len(&self) -> usize {
        self.parents.len()
    }

    /// The node, and then its ancestors.
    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    fn move_below(&mut self, node: usize, parent: usize, levels: usize) -> bool {
        let is_allowed = self.lineage(parent).take(levels).all(|above| above != node);
        if is_allowed {
            self.parents[node] = Some(parent);
        }
        is_allowed
    }
}

subject! {
    "outline";
    model: Forest;
    real: Forest = Forest::default();

    op add_root() { model.parents.push(None) } == { real.parents.push(None) }
    op add_child(parent: usize below (model.len()))
        { model.parents.push(Some(parent)) } == { real.parents.push(Some(parent)) }
    op move_below(node: usize below (model.len()), parent: usize below (model.len()))
        { model.move_below(node, parent, usize::MAX) }
        == { real.move_below(node, parent, LEVELS_CHECKED) }
    op detach(node: usize below (model.len()))
        { model.parents[node].take() } == { real.parents[node].take() }
    op depth(node: usize below (model.len()))
        { model.lineage(node).count() } == { real.lineage(node).count() }

    measure len: usize { real.len() }
    witness { add_child(parent) for parent in 0..LEVELS_CHECKED; move_below(0, LEVELS_CHECKED); }
}
