//! Random testing and ART: sequences of one length, each from reset.

use super::Tester;
use super::adaptive::{Chooser, History};
use crate::search::{Go, Walk};
use crate::{Rng, Signature, System};

const USUAL_LENGTH: usize = 100;

pub(super) struct Sampling {
    chooser: Chooser,
    /// Only ART has one. It lasts from one sequence to the next.
    history: Option<History>,
    length: usize,
}

impl Sampling {
    pub(super) fn new(
        signature: &Signature,
        rng: Rng,
        length: Option<usize>,
        adapts: bool,
    ) -> Sampling {
        Sampling {
            chooser: Chooser::new(signature, rng),
            history: adapts.then(History::default),
            length: length.unwrap_or(USUAL_LENGTH),
        }
    }
}

/// Starts a sequence, with a constructor's arguments chosen like any others.
pub(super) fn begin<S: System>(
    walk: &mut Walk<S>,
    chooser: &mut Chooser,
    history: Option<&mut History>,
) -> Go<bool> {
    let Some(init) = walk.runner.signature.init else { return walk.restart().map(|()| true) };
    walk.keep_pace()?;
    walk.runner.reset()?;
    let chosen = chooser.choose_args(walk.runner, init, history)?;
    if chosen {
        walk.runner.apply(init)?;
    }
    Ok(chosen)
}

impl<S: System> Tester<S> for Sampling {
    fn advance(&mut self, walk: &mut Walk<S>) -> Go<()> {
        if !begin(walk, &mut self.chooser, self.history.as_mut())? {
            return Ok(());
        }
        for _ in 0..self.length {
            walk.keep_pace()?;
            let Some(op) = self.chooser.choose(walk.runner, self.history.as_mut())? else { break };
            walk.test(op)?;
        }
        walk.finish()
    }

    fn has_an_end(&self) -> bool {
        false
    }
}
