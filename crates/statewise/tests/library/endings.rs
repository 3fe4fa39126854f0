//! What is checked at the end of a sequence: `#[finally]`, and `Drop`.

use crate::{failure, steps};
use statewise::{Check, Strategy};

/// Its final check fails at `WRONG`.
#[derive(Default)]
struct Ring<const WRONG: u8>(u8);

#[statewise::machine]
impl<const WRONG: u8> Ring<WRONG> {
    #[op]
    fn turn(&mut self) {
        self.0 = (self.0 + 1) % 8;
    }

    #[finally]
    fn is_sound(&self) -> bool {
        self.0 != WRONG
    }
}

#[test]
fn sequences_end_at_every_length() {
    assert_eq!(steps::<Ring<0>>(), "");
    assert_eq!(steps::<Ring<3>>(), "turn turn turn");
    assert_eq!(failure::<Ring<7>>().steps().len(), 7);
}

#[test]
fn enumeration_notices_a_panic_in_drop() {
    #[derive(Default)]
    struct Fragile(u8);

    impl Drop for Fragile {
        fn drop(&mut self) {
            assert_ne!(self.0, 3);
        }
    }

    #[statewise::machine]
    impl Fragile {
        #[op]
        fn turn(&mut self) {
            self.0 = (self.0 + 1) % 8;
        }

        #[fingerprint]
        fn all(&self) -> u8 {
            self.0
        }
    }
    let outcome = Check::<Fragile>::new().strategy(Strategy::Enumerate).run();
    assert_eq!(outcome.failure().map(|failure| failure.steps().len()), Some(3));
}

#[test]
fn each_setting_of_the_preferences_gets_the_final_checks() {
    #[derive(Default)]
    struct Units(u8);

    #[statewise::machine]
    impl Units {
        #[op(preference)]
        fn set(&mut self, #[from(0..4)] to: u8) {
            self.0 = to;
        }

        #[op]
        fn show(&self) {}

        #[fingerprint]
        fn all(&self) -> u8 {
            self.0
        }

        #[finally]
        fn is_sound(&self) -> bool {
            self.0 != 2
        }
    }
    assert_eq!(steps::<Units>(), "set(2)");
}
