//! A lock that should stay shut opens after 12 particular inputs. A wrong one starts over.

use crate::subject::subject;

const COMBINATION: [u8; 12] = [3, 1, 4, 1, 5, 7, 2, 6, 5, 3, 0, 6];

#[derive(Clone)]
struct Lock {
    position: usize,
}

impl Lock {
    /// Returns whether the lock is open.
    fn input(&mut self, digit: u8) -> bool {
        let is_right = COMBINATION.get(self.position) == Some(&digit);
        self.position = if is_right { self.position + 1 } else { 0 };
        self.position == COMBINATION.len()
    }
}

subject! {
    "lock";
    model: ();
    real: Lock = Lock { position: 0 };
    restore by clone;

    op input(digit: u8 in (0..8)) { false } == { real.input(digit) }

    measure position: usize { real.position }
    witness { input(digit) for digit in COMBINATION; }
}
