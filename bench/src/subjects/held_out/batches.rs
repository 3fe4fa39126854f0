//! Two measures at once: when both the stored and the staged values are many, a commit merges
//! them in one pass, which forgets the staged values above the highest stored one.

use crate::subject::subject;

const WORTH_MERGING: usize = 24;

#[derive(Clone, Debug, Default)]
struct Bag {
    /// In ascending order.
    stored: Vec<u16>,
    staged: Vec<u16>,
}

impl Bag {
    fn commit(&mut self) {
        for value in self.staged.drain(..) {
            self.stored.insert(self.stored.partition_point(|&other| other < value), value);
        }
    }

    fn faulty_commit(&mut self) {
        if self.stored.len().min(self.staged.len()) < WORTH_MERGING {
            return self.commit();
        }
        self.staged.sort_unstable();
        let mut staged = self.staged.drain(..).peekable();
        for value in std::mem::take(&mut self.stored) {
            self.stored.extend(std::iter::from_fn(|| staged.next_if(|&new| new <= value)));
            self.stored.push(value);
        }
    }
}

subject! {
    "batches";
    model: Bag;
    real: Bag = Bag::default();

    op stage(value: u16) { model.staged.push(value) } == { real.staged.push(value) }
    op unstage() { model.staged.pop() } == { real.staged.pop() }
    op commit() { model.commit() } == { real.faulty_commit() }
    op roll_back() { model.staged.clear() } == { real.staged.clear() }
    op pop_highest() { model.stored.pop() } == { real.stored.pop() }
    op contains(value: u16)
        { model.stored.contains(&value) } == { real.stored.binary_search(&value).is_ok() }

    invariant { model.stored.len() } == { real.stored.len() }
    measure stored: usize { real.stored.len() }
    measure staged: usize { real.staged.len() }
    witness {
        stage(0) for _ in 0..WORTH_MERGING; commit();
        stage(1) for _ in 0..WORTH_MERGING; commit();
    }
}
