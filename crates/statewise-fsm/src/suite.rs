//! A suite, and the tests that it streams.

use crate::methods::{self, Horizon, Problem};
use crate::size::MOST_EXTRA_STATES;
use crate::tree::{Place, Tree};
use crate::{Guarantee, Mealy, Method, Options, Refusal, Size, estimate};

/// A test suite, held as a prefix tree. No test is empty, or a prefix of another.
#[derive(Clone, Debug)]
pub struct Suite {
    machine: Mealy,
    tree: Tree,
    guarantee: Guarantee,
}

/// A sequence to run from reset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// What to send.
    pub inputs: Vec<usize>,
    /// The right answer to each input.
    pub outputs: Vec<usize>,
    /// How many inputs at the start are the same as in the test before.
    pub shared: usize,
}

impl Suite {
    /// Builds a suite for `machine`, which need not be minimal.
    ///
    /// # Errors
    ///
    /// If the suite would pass a limit. Most such suites are refused before any test is built.
    pub fn new(machine: &Mealy, options: &Options) -> Result<Self, Refusal> {
        if options.extra_states > MOST_EXTRA_STATES && options.method != Method::Tour {
            return Err(Refusal::TooManyExtraStates { most: MOST_EXTRA_STATES });
        }
        options.admit(estimate(machine, options))?;
        let build = match options.method {
            Method::W => methods::w::build,
            Method::Wp => methods::wp::build,
            Method::Hsi => methods::hsi::build,
            Method::Smallest => methods::smallest::build,
            Method::Tour => {
                let tree = methods::tour::build(machine, options)?;
                let guarantee = Guarantee::TransitionsOnly;
                return Ok(Self { machine: machine.clone(), tree, guarantee });
            }
        };
        let minimised = machine.minimise();
        let (machine, originals) = (minimised.machine, minimised.originals);
        let mut problem = Problem::new(&machine, options)?;
        let mut guarantee = Guarantee::Complete {
            model_states: machine.states(),
            implementation_states: machine.states() + options.extra_states,
            partial: machine.is_partial(),
        };
        let mut tree = None;
        let inseparable = problem.distances.inseparable_pairs().next();
        if let Some((a, b)) = inseparable {
            // Longer traversals restore completeness, if they fit within the limit.

            if let Some(horizon) =
                Horizon::counting(options.extra_states, &machine, &problem.distances)
            {
                let longer = Options { extra_states: horizon.length - 1, ..*options };
                let plain = std::mem::replace(&mut problem.horizon, horizon);
                tree =
                    longer.admit(estimate(&machine, &longer)).and_then(|()| build(&problem)).ok();
                problem.horizon = plain;
            }
            if tree.is_none() {
                guarantee = Guarantee::Incomplete { inseparable: (originals[a], originals[b]) };
            }
        }
        let tree = tree.map_or_else(|| build(&problem), Ok)?;
        Ok(Self { machine, tree, guarantee })
    }

    /// The exact counts of tests and symbols.
    pub fn size(&self) -> Size {
        self.tree.size()
    }

    /// What passing every test proves.
    pub fn guarantee(&self) -> Guarantee {
        self.guarantee
    }

    /// The tests in order of their inputs, so that those with a common prefix come together.
    pub fn tests(&self) -> Tests<'_> {
        Tests { suite: self, path: Vec::new(), next: self.tree.first_child(Tree::ROOT) }
    }
}

/// The iterator of [`Suite::tests`].
#[derive(Clone, Debug)]
pub struct Tests<'a> {
    suite: &'a Suite,
    /// What the next test shares with the last.
    path: Vec<Place>,
    /// Where the next test branches off.
    next: Option<Place>,
}

impl Iterator for Tests<'_> {
    type Item = Test;

    fn next(&mut self) -> Option<Test> {
        let Suite { machine, tree, .. } = self.suite;
        let shared = self.path.len();
        let branch = self.next.take()?;
        self.path.extend(std::iter::successors(Some(branch), |&place| tree.first_child(place)));
        let inputs: Vec<_> = self.path.iter().map(|&place| tree.input(place)).collect();
        while self.next.is_none()
            && let Some(place) = self.path.pop()
        {
            self.next = tree.next_sibling(place);
        }
        let outputs = machine.run(&inputs).expect("a suite holds only defined sequences");
        Some(Test { inputs, outputs, shared })
    }
}
