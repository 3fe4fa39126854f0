//! A stack bounded at 1,000 accepts one more.

use crate::subject::subject;

const BOUND: usize = 1_000;

fn push_if(has_room: bool, stack: &mut Vec<u8>, value: u8) -> bool {
    if has_room {
        stack.push(value);
    }
    has_room
}

subject! {
    "stack";
    model: Vec<u8>;
    real: Vec<u8> = Vec::new();
    restore by clone;

    op push(value: u8)
        { push_if(model.len() < BOUND, model, value) }
        == { push_if(real.len() <= BOUND, real, value) }
    op pop() { model.pop() } == { real.pop() }
    op top() { model.last() } == { real.last() }
    op clear() { model.clear() } == { real.clear() }

    measure len: usize { real.len() }
    witness { push(0) for _ in 0..=BOUND; }
}
