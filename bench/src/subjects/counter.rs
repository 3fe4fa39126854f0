//! A correct counter. Its steps cost next to nothing and its measure grows without using memory,
//! so the time and memory of a run are the tester's own.

use crate::subject::subject;

subject! {
    "counter";
    model: u64;
    real: u64 = 0;

    op add(amount: u8) { *model += u64::from(amount) } == { *real += u64::from(amount) }
    op increment() { *model += 1 } == { *real += 1 }
    op decrement() { *model = model.saturating_sub(1) } == { *real = real.saturating_sub(1) }
    op read() { *model } == { *real }

    measure total: u64 { *real }
}
