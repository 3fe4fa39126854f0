//! imbl 1.0.1: adding at the front of a `Vector` panics after concatenations. Fixed in 2.0.0.
//!
//! `push_front` itself panics after `prepend(4097)`, three of `prepend(1)` and 129 of itself. A
//! concatenation at the front panics much sooner, and that is what the testers find.
//!
//! It is not restored by clone, because the model grows to megabytes.

use crate::subject::subject;
use imbl::Vector;
use std::collections::VecDeque;

/// Enough for a tree of more than one level.
const LONGEST_PIECE: u32 = 5_000;

subject! {
    "imbl";
    model: VecDeque<u32>;
    real: Vector<u32> = Vector::new();

    op push_front(value: u32) { model.push_front(value) } == { real.push_front(value) }
    op push_back(value: u32) { model.push_back(value) } == { real.push_back(value) }
    op pop_front() { model.pop_front() } == { real.pop_front() }
    op pop_back() { model.pop_back() } == { real.pop_back() }
    op get(index: usize below (model.len())) when (!model.is_empty())
        { model.get(index) } == { real.get(index) }
    op append(count: u32 in (0..LONGEST_PIECE))
        { model.extend(0..count) } == { real.append((0..count).collect()) }
    op prepend(count: u32 in (0..LONGEST_PIECE)) {
        model.extend(0..count);
        model.rotate_right(count as usize)
    } == {
        let rest = std::mem::replace(real, (0..count).collect());
        real.append(rest)
    }

    invariant { model.len() } == { real.len() }
    measure len: usize { real.len() }
    witness { append(4225); pop_front(); prepend(1); push_front(0); prepend(1); }
}
