/// How a [`Check`](crate::Check) chooses its steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// The guided search, which is the default.
    Search,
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
