//! A suite, and the tests that it streams.

use crate::access::Access;
use crate::methods::{self, Horizon, Problem};
use crate::size::estimate;
use crate::tree::{Place, Tree};
use crate::{Guarantee, Mealy, Method, Minimised, Options, Refusal, Size};

/// With a choice of two inputs, a suite outgrows any limit long before this.
const MOST_EXTRA_STATES: usize = 100;

/// A test suite, held as a prefix tree. No test is empty, or a prefix of another.
#[derive(Clone, Debug)]
pub struct Suite {
    basis: Basis,
    tree: Tree,
    guarantee: Guarantee,
}

/// The machine that the tests are derived from.
#[derive(Clone, Debug)]
enum Basis {
    Given(Mealy),
    Minimised(Minimised),
}

/// A sequence to run from reset.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// What to send.
    pub inputs: Vec<usize>,
    /// The right answer to each input.
    pub outputs: Vec<usize>,
}

impl Suite {
    /// Builds a suite for `machine`, which need not be minimal.
    ///
    /// # Errors
    ///
    /// If the suite would pass a limit. Most such suites are refused before any test is built.
    pub fn new(machine: &Mealy, options: &Options) -> Result<Self, Refusal> {
        let build = match options.method {
            Method::W => methods::w::build,
            Method::Wp => methods::wp::build,
            Method::Hsi => methods::hsi::build,
            Method::Smallest => methods::smallest::build,
            Method::Tour => {
                let (tree, basis) =
                    (methods::tour::build(machine, options)?, Basis::Given(machine.clone()));
                return Ok(Self { basis, tree, guarantee: Guarantee::TransitionsOnly });
            }
        };
        if options.extra_states > MOST_EXTRA_STATES {
            return Err(Refusal::TooManyExtraStates { most: MOST_EXTRA_STATES });
        }
        let minimised = machine.minimise();
        let (tree, guarantee) = as_complete_as_fits(&minimised.machine, options, build)?;
        Ok(Self { basis: Basis::Minimised(minimised), tree, guarantee })
    }

    /// What minimising has made of the machine. A tour takes it as it is.
    pub fn minimised(&self) -> Option<&Minimised> {
        if let Basis::Minimised(minimised) = &self.basis { Some(minimised) } else { None }
    }

    /// Whether a reachable state has no edge for some input, which the suite then never sends there.
    pub fn is_partial(&self) -> bool {
        let machine = self.machine();
        let lacks_input = |&state: &usize| machine.edges_from(state).count() < machine.inputs();
        Access::new(machine).order.iter().any(lacks_input)
    }

    fn machine(&self) -> &Mealy {
        match &self.basis {
            Basis::Given(machine) | Basis::Minimised(Minimised { machine, .. }) => machine,
        }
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
    pub fn tests(&self) -> impl Iterator<Item = Test> {
        Tests { suite: self, path: Vec::new(), next: self.tree.first_child(Tree::ROOT) }
    }
}

/// The tests that `build` gives for a minimal machine, and what they prove.
fn as_complete_as_fits(
    machine: &Mealy,
    options: &Options,
    build: fn(&Problem) -> Result<Tree, Refusal>,
) -> Result<(Tree, Guarantee), Refusal> {
    options.admit(estimate(machine, options))?;
    let mut problem = Problem::new(machine, options)?;
    let complete = Guarantee::Complete {
        model_states: machine.states(),
        implementation_states: machine.states() + options.extra_states,
        partial: machine.is_partial(),
    };
    if problem.distances.inseparable_pairs().next().is_none() {
        return Ok((build(&problem)?, complete));
    }
    // Longer traversals restore completeness, if they fit within the limit.
    if let Some(horizon) = Horizon::counting(options.extra_states, machine, &problem.distances) {
        let longer = Options { extra_states: horizon.length - 1, ..*options };
        let plain = std::mem::replace(&mut problem.horizon, horizon);
        if let Ok(tree) = longer.admit(estimate(machine, &longer)).and_then(|()| build(&problem)) {
            return Ok((tree, complete));
        }
        problem.horizon = plain;
    }
    Ok((build(&problem)?, Guarantee::Incomplete))
}

struct Tests<'a> {
    suite: &'a Suite,
    /// What the next test shares with the last.
    path: Vec<Place>,
    /// Where the next test branches off.
    next: Option<Place>,
}

impl Iterator for Tests<'_> {
    type Item = Test;

    fn next(&mut self) -> Option<Test> {
        let (machine, tree) = (self.suite.machine(), &self.suite.tree);
        let branch = self.next.take()?;
        self.path.extend(std::iter::successors(Some(branch), |&place| tree.first_child(place)));
        let inputs: Vec<_> = self.path.iter().map(|&place| tree.input(place)).collect();
        while self.next.is_none()
            && let Some(place) = self.path.pop()
        {
            self.next = tree.next_sibling(place);
        }
        let outputs = machine.run(&inputs).expect("a suite holds only defined sequences");
        Some(Test { inputs, outputs })
    }
}
