//! Where an argument comes from, said in each peer's own generators.

use chaos_theory::{Source, make};
use hegel::{TestCase, generators};
use proptest::prelude::{BoxedStrategy, Strategy, any};
use std::{marker::PhantomData, ops::Range};

pub trait Domain<T> {
    /// proptest-state-machine asks again while shrinking, when the state may have changed.
    fn admits(&self, _value: &T) -> bool {
        true
    }
    fn proptest(self) -> impl Strategy<Value = T> + 'static;
    fn hegel(self, case: &TestCase) -> T;
    fn chaos(self, source: &mut Source, label: &str) -> T;
}

/// Every value of a type, in the tester's default distribution.
#[derive(Default)]
pub struct Any<T>(PhantomData<T>);

/// An index into something of this length.
pub struct Below(pub usize);

macro_rules! whole_types {
    ($($type:ty => $strategy:expr;)*) => {$(
        impl Domain<$type> for Any<$type> {
            fn proptest(self) -> impl Strategy<Value = $type> + 'static {
                $strategy
            }
            fn hegel(self, case: &TestCase) -> $type {
                case.draw(generators::default::<$type>())
            }
            fn chaos(self, source: &mut Source, label: &str) -> $type {
                source.any(label)
            }
        }
    )*};
}

whole_types! {
    bool => any::<bool>();
    u8 => any::<u8>();
    u16 => any::<u16>();
    u32 => any::<u32>();
    u64 => any::<u64>();
    i32 => any::<i32>();
    String => ANY_STRING.with(Clone::clone);
}

thread_local! {
    /// The same as `any::<String>()`, which would compile its pattern anew for every value.
    static ANY_STRING: BoxedStrategy<String> = proptest::string::string_regex(any::<String>())
        .expect("proptest's own pattern is valid")
        .boxed();
}

macro_rules! ranges {
    ($($type:ty),*) => {$(
        impl Domain<$type> for Range<$type> {
            fn admits(&self, value: &$type) -> bool {
                self.contains(value)
            }
            fn proptest(self) -> impl Strategy<Value = $type> + 'static {
                self
            }
            fn hegel(self, case: &TestCase) -> $type {
                let integers = generators::integers::<$type>();
                case.draw(integers.min_value(self.start).max_value(self.end - 1))
            }
            fn chaos(self, source: &mut Source, label: &str) -> $type {
                source.any_of(label, make::int_in(self))
            }
        }
    )*};
}

ranges!(u8, u32, usize);

impl Domain<usize> for Below {
    fn admits(&self, index: &usize) -> bool {
        *index < self.0
    }
    fn proptest(self) -> impl Strategy<Value = usize> + 'static {
        0..self.0
    }
    fn hegel(self, case: &TestCase) -> usize {
        (0..self.0).hegel(case)
    }
    fn chaos(self, source: &mut Source, label: &str) -> usize {
        source.any_of(label, make::index(self.0))
    }
}

/// The domain of an argument as `subject!` declares it.
macro_rules! domain {
    ($type:ident) => {
        $crate::domain::Any::<$type>::default()
    };
    ($type:ident in $range:expr) => {
        $range
    };
    ($type:ident below $length:expr) => {
        $crate::domain::Below($length)
    };
}
pub(crate) use domain;
