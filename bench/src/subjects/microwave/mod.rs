//! The faulty microwave controller of Hamlet's *Theory of Software Testing With Persistent State*.

mod door;
mod output;
mod oven;
mod specification;

pub const FAULTS: &[crate::subject::Entry] = &[output::ENTRY, door::ENTRY];

/// The waits before a signal, in seconds.
const WAITS: std::ops::Range<u32> = 0..10;

/// What a user can do. The timer's signal, T, comes by itself.
#[derive(Clone, Copy)]
enum Signal {
    /// A
    AddTenSeconds,
    /// B
    Start,
    /// E
    StopOrClear,
    /// D
    MoveDoor,
}

#[cfg(test)]
mod tests {
    use super::{Signal::*, oven::Oven, specification::Specification};

    /// A digit is the wait before the next signal. Returns the code's output and the right one.
    fn outputs(sequence: &str) -> (u32, u32) {
        let (mut oven, mut specification) = (Oven::default(), Specification::default());
        let (mut wait, mut last) = (0, (0, 0));
        for letter in sequence.chars() {
            let mut send = |signal| (oven.send(wait, signal), specification.send(wait, signal));
            last = match letter {
                'A' => send(AddTenSeconds),
                'B' => send(Start),
                'E' => send(StopOrClear),
                'D' => send(MoveDoor),
                'T' => (oven.await_timer(), specification.await_timer()),
                _ => last,
            };
            wait = letter.to_digit(10).unwrap_or(0);
        }
        last
    }

    #[test]
    fn the_papers_sequences_give_its_outputs() {
        assert_eq!(outputs("DDAABT"), (20, 20));
        assert_eq!(outputs("DDAB3D1DB2ED"), (5, 5));
        assert_eq!(outputs("ABT9E"), (30, 10));
        assert_eq!(outputs("DAB9E"), (9, 0));
        assert_eq!(outputs("E"), (1, 0));
    }
}
