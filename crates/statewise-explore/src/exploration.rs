//! Finds the reachable states, guesses invariants from them, and then tries to refute the guesses.

use crate::{Invariant, Miner};
use statewise_engine::{Explorer, Extent, Host, Outcome, Reachable, Settings, System, Value};
use std::cell::RefCell;
use std::rc::Rc;

/// The least and the most steps of each further search, if steps are dear or cheap.
const DEAR_SEARCH: (u64, u64) = (150, 1000);
const CHEAP_SEARCH: (u64, u64) = (20_000, 200_000);

/// Each further search gets this share of the time.
const TIME_SHARE: u32 = 6;

/// What the readings of a system are.
pub struct Readings {
    /// Each as an expression.
    pub names: Vec<String>,
    /// How many of them are the program's. The model's come after those.
    pub own: usize,
    /// Whether a condition can be written on a reading that starts with this value.
    pub is_usable: fn(&Value) -> bool,
}

/// What an exploration found.
#[derive(Debug)]
pub struct Exploration {
    /// The states.
    pub reachable: Reachable,
    /// The names of the readings in its descriptions.
    pub names: Vec<String>,
    /// How many of those are the program's. The model's come after them.
    pub own_readings: usize,
    /// What held in every state that was seen. It is observed, and not proved.
    pub invariants: Vec<Invariant>,
    /// What held in the nearest states, but not in some state that a further search met.
    pub(crate) refuted: Vec<Invariant>,
    /// The steps of that search.
    pub(crate) refuting_steps: u64,
    /// The work done, and any step that failed.
    pub outcome: Outcome,
}

struct Evidence {
    readings: Readings,
    /// With the readings that it is given, once a first state has shown which are usable.
    miner: Option<(Miner, Vec<usize>)>,
    standing: Vec<Invariant>,
    refuted: Vec<Invariant>,
}

impl Evidence {
    fn see(&mut self, states: &[String], values: &[Value]) {
        let Readings { names, own, is_usable } = &self.readings;
        let (miner, used) = self.miner.get_or_insert_with(|| {
            let used: Vec<_> =
                (0..values.len()).filter(|index| is_usable(&values[*index])).collect();
            let of_model: Vec<_> = (0..used.len()).filter(|index| used[*index] >= *own).collect();
            (Miner::new(used.iter().map(|index| names[*index].clone()).collect(), &of_model), used)
        });
        let states: Vec<_> = states.iter().map(String::as_str).collect();
        let values: Vec<_> = used.iter().map(|index| values[*index].clone()).collect();
        miner.observe(&states, &values);
        self.refuted
            .extend(self.standing.extract_if(.., |invariant| !invariant.holds(&states, &values)));
    }

    fn guess(&mut self) {
        self.standing = self.miner.iter().flat_map(|(miner, _)| miner.invariants()).collect();
    }
}

/// Explores `system` within the depth and the budget of `settings`. The searches that try to refute
/// invariants come on top.
pub fn explore<S: System>(
    system: S,
    readings: Readings,
    settings: &Settings,
    host: &dyn Host,
) -> Exploration {
    let (names, own_readings) = (readings.names.clone(), readings.own);
    let evidence = Rc::new(RefCell::new(Evidence {
        readings,
        miner: None,
        standing: Vec::new(),
        refuted: Vec::new(),
    }));
    let watched = evidence.clone();
    let mut explorer = Explorer::new(
        system,
        settings,
        host,
        Box::new(move |states, values| watched.borrow_mut().see(states, values)),
    );
    let (spent, reachable) = (explorer.outcome().steps, &explorer.reachable);
    let is_closed = reachable.extent == Extent::Closed;
    let is_all = is_closed && reachable.is_exact;
    if is_closed && let Some((miner, _)) = &mut evidence.borrow_mut().miner {
        miner.complete();
    }
    evidence.borrow_mut().guess();
    if !is_all && (is_closed || !names.is_empty()) {
        let (least, most) = if S::DEAR_STEPS { DEAR_SEARCH } else { CHEAP_SEARCH };
        let (steps, time) =
            (Some((spent / 4).clamp(least, most)), settings.time.map(|time| time / TIME_SHARE));
        let search = |round: u64| Settings {
            steps,
            time,
            seed: settings.seed.wrapping_add(round),
            ..settings.clone()
        };
        // What a refuted guess has hidden gets its own turn, and nothing is shown that has not had one.
        explorer.search(&search(1));
        evidence.borrow_mut().guess();
        explorer.search(&search(2));
    }
    let (reachable, mut outcome) = explorer.finish();
    outcome.seed = settings.seed;
    let Evidence { standing, refuted, .. } = &mut *evidence.borrow_mut();
    Exploration {
        reachable,
        names,
        own_readings,
        invariants: std::mem::take(standing),
        refuted: std::mem::take(refuted),
        refuting_steps: outcome.steps - spent,
        outcome,
    }
}
