use statewise_engine::Value;
use std::ops::RangeInclusive;

/// Values and ranges, each with how often it is drawn against the others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Histogram {
    /// The bars with their weights. A range's weight is that of all its values together.
    pub bars: Vec<(Bar, f64)>,
}

/// What one bar of a histogram stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Bar {
    /// One value.
    Value(Value),
    /// Whole numbers from the first to the second, inclusive.
    Int(i128, i128),
    /// Finite numbers from the first to the second, inclusive.
    Float(f64, f64),
}

impl Histogram {
    /// A histogram without any bar yet.
    pub fn new() -> Histogram {
        Histogram::default()
    }

    /// Adds a value or an inclusive range.
    pub fn bar(mut self, bar: impl Into<Bar>, weight: impl Into<f64>) -> Histogram {
        self.bars.push((bar.into(), weight.into()));
        self
    }
}

impl<T: Into<Bar>> From<T> for Histogram {
    fn from(bar: T) -> Histogram {
        Histogram::new().bar(bar, 1)
    }
}

macro_rules! bars {
    ($value:ident: $($type:ty => $bar:expr,)+) => {$(
        impl From<$type> for Bar {
            fn from($value: $type) -> Bar {
                $bar
            }
        }
    )+};
}

macro_rules! whole_bars {
    ($($type:ty)+) => {$(
        bars! { value:
            $type => Bar::Value(Value::Int(value as i128)),
            RangeInclusive<$type> => Bar::Int(*value.start() as i128, *value.end() as i128),
        }
    )+};
}

whole_bars!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

bars! { value:
    Value => Bar::Value(value),
    bool => Bar::Value(value.into()),
    &str => Bar::Value(value.into()),
    String => Bar::Value(Value::Text(value)),
    f64 => Bar::Value(Value::Float(value)),
    RangeInclusive<f64> => Bar::Float(*value.start(), *value.end()),
}
