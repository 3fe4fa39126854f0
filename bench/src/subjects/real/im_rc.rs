//! im-rc 14.3.0: `Vector::ptr_eq` is true for a changed clone. Fixed in 15.0.0.

use crate::subject::subject;
use im_rc::Vector;
use std::{collections::VecDeque, mem::replace};

#[derive(Clone, Debug, Default)]
struct WithClone<T> {
    items: T,
    clone: T,
}

subject! {
    "im-rc";
    model: WithClone<VecDeque<u64>>;
    real: WithClone<Vector<u64>> = WithClone::default();
    restore by clone;

    op push_back(value: u64) { model.items.push_back(value) } == { real.items.push_back(value) }
    op push_front(value: u64) { model.items.push_front(value) } == { real.items.push_front(value) }
    op pop_back() { model.items.pop_back() } == { real.items.pop_back() }
    op pop_front() { model.items.pop_front() } == { real.items.pop_front() }
    op set(index: usize below (model.items.len()), value: u64) when (!model.items.is_empty())
        { replace(&mut model.items[index], value) } == { real.items.set(index, value) }
    op take_clone() { model.clone = model.items.clone() } == { real.clone = real.items.clone() }
    // Equal vectors need not share memory, so only a claim that they do can be wrong.
    op ptr_eq() { false } == { real.items.ptr_eq(&real.clone) && model.items != model.clone }

    invariant { model.items.len() } == { real.items.len() }
    measure len: usize { real.items.len() }
    witness { push_back(0) for _ in 0..65; take_clone(); push_back(0); ptr_eq(); }
}
