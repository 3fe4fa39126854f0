use statewise_engine::Rng;

/// Items to draw in proportion to their weights.
#[derive(Clone, Debug)]
pub(crate) struct Weighted<T> {
    /// Each item, its weight, and the sum of the weights up to and including it.
    entries: Vec<(T, f64, f64)>,
}

impl<T> Weighted<T> {
    /// Items without weight are left out.
    pub(crate) fn new(items: impl IntoIterator<Item = (T, f64)>) -> Self {
        let items = items.into_iter().filter(|(_, weight)| *weight > 0.0);
        let mut weighted =
            Weighted { entries: items.map(|(it, weight)| (it, weight, 0.0)).collect() };
        weighted.accumulate();
        weighted
    }

    fn accumulate(&mut self) {
        let mut total = 0.0;
        for (_, weight, sum) in &mut self.entries {
            total += *weight;
            *sum = total;
        }
    }

    pub(crate) fn total(&self) -> f64 {
        self.entries.last().map_or(0.0, |entry| entry.2)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&T, f64)> {
        self.entries.iter().map(|(item, weight, _)| (item, *weight))
    }

    #[inline(always)]
    pub(crate) fn draw(&self, rng: &mut Rng) -> Option<&T> {
        let (last, others) = self.entries.split_last()?;
        let point = rng.fraction() * last.2;
        Some(&self.entries[others.partition_point(|entry| entry.2 <= point)].0)
    }
}

impl<T: PartialEq> Weighted<T> {
    pub(crate) fn contains(&self, item: &T) -> bool {
        self.entries.iter().any(|entry| entry.0 == *item)
    }

    pub(crate) fn remove(&mut self, item: &T) {
        self.entries.retain(|entry| entry.0 != *item);
        self.accumulate();
    }
}
