//! The ways to visit every state of a machine.

use stateright::{Checker as _, Model, Property};
use statewise::{Check, Ending, Extent, Machine, Strategy};
use std::{fmt::Debug, hash::Hash, marker::PhantomData, time::Duration};

/// It lifts the default limits, and is never reached.
const TIME_LIMIT: Duration = Duration::from_secs(3_600);

/// A statewise machine as stateright sees it. Both run the same methods on the same type.
pub trait Space:
    Machine + Clone + Debug + Default + Hash + PartialEq + Send + Sync + 'static
{
    type Action: Clone + Debug + PartialEq;

    fn list_actions(&self, actions: &mut Vec<Self::Action>);
    fn act(&mut self, action: Self::Action);
    fn is_sound(&self) -> bool;
}

struct Peer<S>(PhantomData<S>);

impl<S: Space> Model for Peer<S> {
    type State = S;
    type Action = S::Action;

    fn init_states(&self) -> Vec<S> {
        vec![S::default()]
    }

    fn actions(&self, state: &S, actions: &mut Vec<S::Action>) {
        state.list_actions(actions);
    }

    fn next_state(&self, state: &S, action: S::Action) -> Option<S> {
        let mut next = state.clone();
        next.act(action);
        Some(next)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::always("sound", |_, state: &S| state.is_sound())]
    }
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Checker {
    Enumerate,
    Explore,
    Stateright,
    StaterightTwoThreads,
}

impl Checker {
    /// Returns the number of states, and of steps taken.
    pub fn visit_all<S: Space>(self) -> (usize, u64) {
        let check = Check::<S>::new().seed(0).time(TIME_LIMIT);
        match self {
            Self::Enumerate => {
                let outcome = check.strategy(Strategy::Enumerate).run();
                let Ending::Exhausted(states) = outcome.ending else {
                    panic!("the enumeration ended with {:?}", outcome.ending)
                };
                (states, outcome.steps)
            }
            Self::Explore => {
                let exploration = check.explore();
                assert_eq!(exploration.extent(), Extent::Closed);
                (exploration.states(), exploration.outcome().steps)
            }
            Self::Stateright => breadth_first::<S>(1),
            Self::StaterightTwoThreads => breadth_first::<S>(2),
        }
    }
}

fn breadth_first<S: Space>(threads: usize) -> (usize, u64) {
    let checker = Peer::<S>(PhantomData).checker().threads(threads).spawn_bfs().join();
    checker.assert_properties();
    // No step leads to the initial state, which stateright counts too.
    (checker.unique_state_count(), checker.state_count() as u64 - 1)
}
