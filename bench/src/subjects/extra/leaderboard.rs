//! Steps that get dearer: a leaderboard lays out all its pages after every change, and silently
//! leaves out the scores that do not fit in six.

use crate::subject::subject;

const PAGE: usize = 64;

#[derive(Default)]
struct Leaderboard {
    scores: Vec<u32>,
    pages: [Vec<u32>; 6],
}

impl Leaderboard {
    fn change<T>(&mut self, change: impl FnOnce(&mut Vec<u32>) -> T) -> T {
        let result = change(&mut self.scores);
        self.scores.sort();
        let mut chunks = self.scores.chunks(PAGE);
        // The fault: nothing looks at the chunks that are left over.
        self.pages.fill_with(|| chunks.next().unwrap_or_default().to_vec());
        result
    }

    fn shown(&self) -> impl DoubleEndedIterator<Item = &u32> {
        self.pages.iter().flatten()
    }
}

fn rank(scores: &[u32], score: u32) -> usize {
    scores.partition_point(|&other| other < score)
}

subject! {
    "leaderboard";
    model: Vec<u32>;
    real: Leaderboard = Leaderboard::default();

    op add(score: u32)
        { model.insert(rank(model, score), score) } == { real.change(|scores| scores.push(score)) }
    op remove_highest() { model.pop() } == { real.change(Vec::pop) }
    op at(place: usize below (model.len() + 1)) { model.get(place) } == { real.shown().nth(place) }
    op rank(score: u32)
        { rank(model, score) } == { real.shown().filter(|&&other| other < score).count() }
    op highest() { model.last() } == { real.shown().next_back() }

    measure len: usize { real.scores.len() }
    witness { add(0) for _ in 0..=6 * PAGE; at(6 * PAGE); }
}
