//! How values are drawn during one stretch.

use crate::Rng;

/// Where new numbers come from.
#[derive(Clone, Copy, Default)]
pub(super) enum Source {
    /// One of the next four, afresh for each number.
    #[default]
    Mixed,
    /// The first `2^bits` from zero, so that values collide and ranges overlap.
    Dense(u32),
    /// Any magnitude, equally often.
    Wide,
    /// Any value, equally often.
    Even,
    /// Limits, powers of two, and the size of the state.
    Edge,
    /// The previous one plus this, as ids and timestamps come. With 0, the same again.
    Stepping(i8),
}

/// How the parameters of one name are drawn during a stretch.
#[derive(Clone, Copy, Default)]
pub(in crate::search) struct Style {
    pub(super) source: Source,
    /// The stretch that it was chosen for.
    pub(super) stamp: u64,
    /// The last number that `Stepping` gave.
    pub(super) last: Option<i128>,
}

#[derive(Clone, Copy, PartialEq)]
pub(in crate::search) enum Temper {
    /// What serves most programs best.
    Even,
    /// Some extreme, which serves a few programs far better.
    Odd,
    /// New values, often in order, to grow a collection.
    Pushing,
    /// New values in no order.
    Filling,
}

pub(in crate::search) struct Habits {
    /// Whether each operation is thought to add things. Those need new values, and the others old ones.
    pub makes: Box<[bool]>,
    /// The measure that is thought to count those things.
    pub size: Option<usize>,
    pub(super) stamp: u64,
    pub(super) temper: Temper,
    /// How often, of 256, a reused value is one that has only just been used.
    pub(super) focus: usize,
    /// The base-2 logarithm of the length that the sequence is heading for.
    pub(super) scale: u32,
    source: Source,
    /// The usual rates of reuse, of 256: for operations that make things, and for the others.
    rates: (usize, usize),
}

impl Habits {
    pub(super) fn new(operations: usize) -> Habits {
        Habits {
            makes: vec![false; operations].into(),
            size: None,
            stamp: 1,
            temper: Temper::Even,
            focus: 128,
            scale: 3,
            source: Source::Mixed,
            rates: (128, 128),
        }
    }

    /// Starts a stretch of a sequence that will be about `length` steps long.
    pub(in crate::search) fn begin(&mut self, rng: &mut Rng, temper: Temper, length: usize) {
        self.stamp += 1;
        self.temper = temper;
        self.scale = (length | 4).ilog2();
        self.source = self.any_source(rng);
        (self.focus, self.rates) = match temper {
            Temper::Even => (if rng.one_in(8) { 200 } else { 64 }, (48, 208)),
            Temper::Odd => (
                *rng.choose(&[16, 64, 128, 224]),
                (*rng.choose(&[0, 48, 128, 208]), *rng.choose(&[64, 160, 208, 248])),
            ),
            Temper::Pushing | Temper::Filling => (0, (0, 255)),
        };
    }

    /// Lets each parameter choose its style again.
    pub(in crate::search) fn restyle(&mut self) {
        self.stamp += 1;
    }

    fn any_source(&self, rng: &mut Rng) -> Source {
        use Source::{Dense, Edge, Even, Mixed, Stepping, Wide};
        let dense = Dense(1 + rng.below(self.scale as usize + 1) as u32);
        match self.temper {
            Temper::Even if rng.one_in(5) => *rng.choose(&[Dense(3), Edge, Even]),
            Temper::Even => Mixed,
            Temper::Filling => *rng.choose(&[Even, Even, Mixed, Dense(6)]),
            Temper::Odd => *rng.choose(&[
                dense,
                dense,
                dense,
                dense,
                Mixed,
                Wide,
                Even,
                Even,
                Edge,
                Edge,
                Stepping(1),
                Stepping(-1),
            ]),
            Temper::Pushing => *rng.choose(&[
                Stepping(1),
                Stepping(1),
                Stepping(1),
                Stepping(1),
                Stepping(-1),
                Even,
                Even,
                Wide,
            ]),
        }
    }

    pub(super) fn style(&self, rng: &mut Rng) -> Style {
        let source = if self.temper == Temper::Pushing || rng.one_in(4) {
            self.any_source(rng)
        } else {
            self.source
        };
        Style { source, stamp: self.stamp, last: None }
    }

    /// How often, of 256, a parameter of `op` reuses a value.
    pub(super) fn reuse(&self, op: usize, rng: &mut Rng) -> usize {
        let contrary = self.temper == Temper::Odd && rng.one_in(6);
        if self.makes[op] != contrary { self.rates.0 } else { self.rates.1 }
    }
}
