use statewise_engine::Sarte;

/// How a [`Check`](crate::Check) chooses its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The guided search. It is the default, unless an operation is a preference.
    Search,
    /// Operations by their weights, and arguments uniformly.
    Random,
    /// Adaptive random testing: of ten random inputs, the one farthest from those before it.
    Art,
    /// Several inputs in each state, and then on to a state that one of them led to.
    Sarte(Sarte),
    /// Every input in every state within [`depth`](crate::Check::depth) steps, nearest first.
    Enumerate,
    /// Each setting that the `#[op(preference)]` operations reach, and the other operations there.
    Preferences,
    /// Every test of the design's suite. It has no budget unless you set one, and does not pass if
    /// that cuts it short.
    #[cfg(feature = "design")]
    Suite {
        /// How the suite is built.
        method: crate::Method,
        /// How many states the code may have beyond the design's.
        extra_states: usize,
    },
}
