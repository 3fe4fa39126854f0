/// Counts the work done.
#[derive(Clone, Debug)]
pub struct Tally {
    pub(crate) steps: u64,
    /// How often each operation ran, and how often it was recalled.
    pub(crate) by_op: Box<[(u64, u64)]>,
    pub(crate) recalled: u64,
    /// The cost of all steps, run or recalled, by which the search shares out its time.
    pub(crate) effort: u64,
}

impl Tally {
    /// The effort of a step that really runs. A recalled one costs 1.
    pub(crate) const STEP: u64 = 32;

    pub(crate) fn new(operations: usize) -> Tally {
        Tally { steps: 0, by_op: vec![(0, 0); operations].into(), recalled: 0, effort: 0 }
    }

    /// The steps that have really run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// `op` really runs on the program.
    #[inline(always)]
    pub fn ran(&mut self, op: usize) {
        self.steps += 1;
        self.by_op[op].0 += 1;
        self.effort += Tally::STEP;
    }

    /// `op` has been done, and was no step of its own: it is made of others, or it asks nothing of the program.
    pub fn did(&mut self, op: usize) {
        self.by_op[op].0 += 1;
        self.effort += 1;
    }

    /// The result of `op` was known, so the program did not run.
    pub fn recalled(&mut self, op: usize) {
        self.by_op[op].1 += 1;
        self.recalled += 1;
        self.effort += 1;
    }
}
