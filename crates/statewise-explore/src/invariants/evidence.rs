//! How much must have been seen before something is reported.

/// The least evidence for each kind of claim.
pub(crate) struct Thresholds {
    /// Rows for a constant, or for an equality of two terms that take few values.
    pub rows: u64,
    /// Rows in which a bound, or each member of a set, was met.
    pub hits: u64,
    /// The share that a bound must have of the hits that an even spread would give it.
    pub share: f64,
    /// Distinct points on a line. Any two lie on one.
    pub line_points: usize,
    /// Distinct points, or lists, in one order. Each halves the odds of chance.
    pub order_points: usize,
    /// Times that values said to differ would have been equal by chance.
    pub collisions: f64,
}

/// For a sample of the states. Chance passes each test roughly once in a hundred times.
pub(crate) const SAMPLED: Thresholds =
    Thresholds { rows: 7, hits: 5, share: 0.5, line_points: 4, order_points: 7, collisions: 5.0 };

/// For all the states. Whatever held is true, so these only keep out coincidences of tiny sets.
pub(crate) const COMPLETE: Thresholds =
    Thresholds { rows: 1, hits: 1, share: 0.0, line_points: 3, order_points: 3, collisions: 2.0 };

/// Counts distinct hashes, up to `LIMIT`.
#[derive(Default)]
pub(crate) struct Distinct<const LIMIT: usize>(Vec<u64>);

/// As many points as any threshold asks for.
pub(crate) type Points = Distinct<{ SAMPLED.order_points }>;

impl<const LIMIT: usize> Distinct<LIMIT> {
    pub(crate) fn add(&mut self, hash: impl FnOnce() -> u64) {
        if !self.is_full() {
            let hash = hash();
            if let Err(place) = self.0.binary_search(&hash) {
                self.0.insert(place, hash);
            }
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.count() == LIMIT
    }
}
