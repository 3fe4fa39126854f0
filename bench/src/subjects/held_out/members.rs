//! Grow, then drain: a set that has outgrown its list moves back when nearly empty, and finds the
//! list still holding its old members.

use crate::subject::subject;
use std::collections::BTreeSet;

const LONGEST_LIST: usize = 40;
const SMALLEST_TREE: usize = 5;

#[derive(Default)]
struct Members {
    list: Vec<u32>,
    tree: Option<BTreeSet<u32>>,
}

impl Members {
    fn len(&self) -> usize {
        self.tree.as_ref().map_or(self.list.len(), BTreeSet::len)
    }

    fn contains(&self, id: u32) -> bool {
        self.tree.as_ref().map_or_else(|| self.list.contains(&id), |tree| tree.contains(&id))
    }

    fn lowest(&self) -> Option<u32> {
        self.tree.as_ref().map_or_else(|| self.list.iter().min(), BTreeSet::first).copied()
    }

    fn insert(&mut self, id: u32) {
        if let Some(tree) = &mut self.tree {
            tree.insert(id);
        } else if !self.contains(id) {
            self.list.push(id);
            if self.list.len() > LONGEST_LIST {
                // The fault: the list should be drained.
                self.tree = Some(self.list.iter().copied().collect());
            }
        }
    }

    fn remove(&mut self, id: u32) {
        match &mut self.tree {
            Some(tree) => _ = tree.remove(&id),
            None => self.list.retain(|&other| other != id),
        }
        if let Some(tree) = self.tree.take_if(|tree| tree.len() < SMALLEST_TREE) {
            self.list.extend(tree);
        }
    }
}

subject! {
    "members";
    model: BTreeSet<u32>;
    real: Members = Members::default();

    op insert(id: u32) { model.insert(id); } == { real.insert(id) }
    op remove(id: u32) { model.remove(&id); } == { real.remove(id) }
    op pop_lowest() { model.pop_first() } == { real.lowest().inspect(|&id| real.remove(id)) }
    op contains(id: u32) { model.contains(&id) } == { real.contains(id) }
    op lowest() { model.first().copied() } == { real.lowest() }
    op clear() { model.clear() } == { *real = Members::default() }

    invariant { model.len() } == { real.len() }
    measure len: usize { real.len() }
    witness { insert(id) for id in 0..41; pop_lowest() for _ in 0..37; }
}
