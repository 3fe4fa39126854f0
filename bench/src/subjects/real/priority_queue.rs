//! priority-queue 1.0.3: `remove` breaks the heap order. Fixed in 1.0.5.

use crate::subject::subject;
use priority_queue::PriorityQueue;
use std::{collections::BTreeMap, mem::replace};

/// The priority, then the item: breaking ties leaves one right answer to `pop`.
type Rank = (u8, u8);

fn highest(model: &BTreeMap<u8, Rank>) -> Option<(&u8, &Rank)> {
    model.iter().max_by_key(|&(_, rank)| rank)
}

subject! {
    "priority-queue";
    model: BTreeMap<u8, Rank>;
    real: PriorityQueue<u8, Rank> = PriorityQueue::new();
    restore by clone;

    op push(item: u8, priority: u8)
        { model.insert(item, (priority, item)) } == { real.push(item, (priority, item)) }
    op pop()
        { highest(model).map(|(&item, _)| item).and_then(|item| model.remove_entry(&item)) }
        == { real.pop() }
    op peek() { highest(model) } == { real.peek() }
    op remove(item: u8) { model.remove_entry(&item) } == { real.remove(&item) }
    op change_priority(item: u8, priority: u8)
        { model.get_mut(&item).map(|rank| replace(rank, (priority, item))) }
        == { real.change_priority(&item, (priority, item)) }
    op get_priority(item: u8) { model.get(&item) } == { real.get_priority(&item) }

    invariant { model.len() } == { real.len() }
    measure len: usize { real.len() }
    witness {
        push(item, item) for item in [9, 5, 8, 4, 3, 7];
        remove(4); push(8, 0); pop(); pop();
    }
}
