//! The weights of the heuristics. Which are best differs from machine to machine, so they are
//! searched for. None of them bears on completeness.

/// A small generator with a fixed seed, so that a machine always gets the same suite.
#[derive(Default)]
pub(super) struct Rng(u64);

impl Rng {
    pub(super) fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (((self.0 >> 32) * bound as u64) >> 32) as usize
    }

    /// A number from 0 up to 1.
    pub(super) fn unit(&mut self) -> f32 {
        self.below(1 << 16) as f32 / 65_536.0
    }
}

/// Each weight runs from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    /// Prove first the transitions beneath which tests end, which frees those tests.
    pub release: f32,
    /// Prove first the transitions at whose source tests end.
    pub supply: f32,
    /// Prove first the transitions whose tests can be extended afterwards.
    pub fertility: f32,
    /// Prove first the transitions near the start, where a new test is cheap.
    pub shallowness: f32,
    /// Prove first the transitions of states that many others enter.
    pub popularity: f32,
    /// How much it counts where an identifier leaves its test.
    pub foresight: f32,
    /// How much it counts that an identifier needs more words at the basis.
    pub support: f32,
    /// How much it counts that an identifier needs more words earlier in the traversal.
    pub ancestry: f32,
    /// How reluctant a test is to make a detour.
    pub thrift: f32,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            release: 0.7,
            supply: 0.7,
            fertility: 0.7,
            shallowness: 0.7,
            popularity: 0.2,
            foresight: 0.5,
            support: 0.7,
            ancestry: 0.7,
            thrift: 0.2,
        }
    }
}

impl Tuning {
    /// Draws a few of the weights afresh.
    pub(super) fn varied(mut self, rng: &mut Rng) -> Self {
        let weights = [
            &mut self.release,
            &mut self.supply,
            &mut self.fertility,
            &mut self.shallowness,
            &mut self.popularity,
            &mut self.foresight,
            &mut self.support,
            &mut self.ancestry,
            &mut self.thrift,
        ];
        for _ in 0..3 {
            *weights[rng.below(weights.len())] = (1.2 * rng.unit() - 0.1).clamp(0.0, 1.0);
        }
        self
    }
}
