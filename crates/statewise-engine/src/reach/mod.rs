//! R_k, breadth first: every state that short sequences reach, each with its shortest witness.

mod menu;
mod numbers;
mod path;

pub(crate) use menu::Menu;
pub(crate) use path::{Input, Path};

use crate::runner::Saved;
use crate::search::{Go, Walk};
use crate::{Signature, Stop, System, grouped, hash_of};
use numbers::Numbers;
use path::Paths;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// Bounds the memory, at about 60 bytes a state.
const MOST_STATES: usize = 1 << 22;

/// What makes two states one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Identity {
    /// The fingerprint that is in view after every step.
    InView,
    /// The fingerprint. Without one, each sequence is a state of its own.
    Exact,
    /// The fingerprint, or else all that can be observed.
    Observed,
    /// The same, where each operation sets something. If not all can be observed, its last input counts too.
    Setting,
}

/// An input that has been tried, with the numbers of the states before and after it.
pub(crate) struct Tried {
    /// There is none for the reset.
    pub from: Option<(usize, Arc<Input>)>,
    pub to: Option<usize>,
    pub is_new: bool,
}

pub(crate) struct Reach<S: System> {
    signature: Arc<Signature>,
    menu: Menu,
    identity: Identity,
    /// The most steps in a sequence.
    limit: Option<usize>,
    numbers: Numbers,
    paths: Paths,
    /// The state whose inputs are being tried, and those after it.
    waiting: VecDeque<Option<Saved<S>>>,
    /// The inputs left to try in it, last first, once they are listed.
    untried: Option<Vec<Arc<Input>>>,
    spare: Vec<Arc<Input>>,
    /// Whether the system is in that state.
    is_there: bool,
    inputs_tried: u64,
    /// The depth at which something was first left out.
    gap: Option<usize>,
    overflowed: bool,
    strayed: bool,
    /// Whether a witness has led to a state that looks new.
    has_varied: bool,
    has_guessed: bool,
}

impl<S: System> Reach<S> {
    /// With a `seed`, large domains are sampled.
    pub(crate) fn new(
        signature: &Signature,
        ops: Vec<usize>,
        identity: Identity,
        limit: Option<usize>,
        seed: Option<u64>,
    ) -> Self {
        Reach {
            signature: Arc::new(signature.clone()),
            menu: Menu::new(ops, seed),
            identity,
            limit,
            numbers: Numbers::new(),
            paths: Paths::default(),
            waiting: VecDeque::new(),
            untried: None,
            spare: Vec::new(),
            is_there: false,
            inputs_tried: 0,
            gap: None,
            overflowed: false,
            strayed: false,
            has_varied: false,
            has_guessed: false,
        }
    }

    pub(crate) fn name(&self, op: usize) -> &str {
        &self.signature.operations[op].name
    }

    pub(crate) fn state_count(&self) -> usize {
        self.paths.len()
    }

    fn current(&self) -> usize {
        self.paths.len() - self.waiting.len()
    }

    /// The depth of the current state. All inputs have been tried at the depths before it.
    pub(crate) fn depth(&self) -> usize {
        self.paths.level_count().saturating_sub(1)
    }

    /// Every sequence up to this length has been run, or one that is as good.
    pub(crate) fn proven_length(&self) -> usize {
        self.gap.map_or(self.depth(), |gap| gap.min(self.depth()))
    }

    /// How many states have a witness shorter than `depth`.
    pub(crate) fn states_before(&self, depth: usize) -> usize {
        self.paths.shorter_than(depth)
    }

    /// How many states leave room for another step.
    pub(crate) fn states_within_limit(&self) -> usize {
        self.limit.map_or(self.paths.len(), |limit| self.states_before(limit))
    }

    /// Whether nothing has been left out so far.
    pub(crate) fn is_whole(&self) -> bool {
        self.gap.is_none()
    }

    /// Whether no input leads to a state that has not been reached.
    pub(crate) fn is_closed(&self) -> bool {
        self.is_whole() && self.waiting.is_empty() && self.paths.len() > 0
    }

    /// Whether states can be told to be the same.
    pub(crate) fn merges(&self) -> bool {
        !self.numbers.is_empty()
    }

    /// The operations whose inputs were too many.
    pub(crate) fn sampled(&self) -> impl Iterator<Item = &str> {
        self.menu.sampled.iter().map(|op| self.name(*op))
    }

    /// What was left out, and why.
    pub(crate) fn gaps(&self) -> Vec<String> {
        let sampled: Vec<_> = self.sampled().collect();
        let gaps = [
            (!sampled.is_empty()).then(|| {
                format!(
                    "the inputs of `{}` are more than {}, and were sampled",
                    sampled.join("`, `"),
                    grouped(menu::MOST_INPUTS as u64)
                )
            }),
            self.overflowed.then(|| {
                format!("states past the first {} were not kept", grouped(MOST_STATES as u64))
            }),
            self.strayed.then(|| {
                "a witness did not lead to its state again, so the program is not deterministic"
                    .into()
            }),
            self.has_varied.then(|| {
                "one sequence led to states that look different, as with random ids or times, so the count is too high".into()
            }),
        ];
        gaps.into_iter().flatten().collect()
    }

    /// At the start of a depth, about how many inputs it has.
    pub(crate) fn cost_of_next_depth(&mut self) -> Option<u64> {
        self.move_on();
        let is_starting =
            self.untried.is_none() && self.current() == self.states_before(self.depth());
        let will_run = self.current() > 0 && self.limit.is_none_or(|limit| self.depth() < limit);
        (is_starting && will_run)
            .then(|| self.inputs_tried * self.waiting.len() as u64 / self.current() as u64)
    }

    /// Notes that something else has used the system.
    pub(crate) fn displace(&mut self) {
        self.is_there = false;
    }

    /// Goes to the state of this number, for some other use. Returns whether its witness still leads there.
    pub(crate) fn visit(&mut self, walk: &mut Walk<S>, state: usize) -> Go<bool> {
        self.is_there = false;
        walk.follow(
            &self.paths.get(state),
            state.checked_sub(self.current()).and_then(|index| self.waiting[index].as_ref()),
        )
    }

    fn needs_exactness(&self) -> bool {
        matches!(self.identity, Identity::InView | Identity::Exact)
    }

    /// Whether states that it has taken for one are sure to be so.
    pub(crate) fn is_exact(&self) -> bool {
        !self.has_guessed
    }

    fn leave_out(&mut self) {
        self.gap.get_or_insert(self.depth());
    }

    /// Tries one more input with `apply`, unless none is left.
    pub(crate) fn advance<'a, 'p>(
        &mut self,
        walk: &mut Walk<'a, 'p, S>,
        apply: impl FnOnce(&mut Walk<'a, 'p, S>, usize) -> Go<()>,
    ) -> Go<Option<Tried>> {
        if self.paths.len() == 0 {
            walk.follow(&Path::default(), None)?;
            let (to, is_new) = self.discover(walk, None)?;
            self.is_there = true;
            return Ok(Some(Tried { from: None, to, is_new }));
        }
        let Some(input) = self.next_input(walk)? else { return Ok(None) };
        let from = self.current();
        self.is_there = false;
        self.inputs_tried += 1;
        apply(walk, input.0)?;
        let (to, is_new) = self.discover(walk, Some(&input))?;
        // A step that changes nothing saves the way back, where that would be a replay.
        self.is_there = to == Some(from) && self.needs_exactness() && self.waiting[0].is_none();
        Ok(Some(Tried { from: Some((from, input)), to, is_new }))
    }

    /// Leaves the current state, if it has no input left.
    fn move_on(&mut self) {
        if let Some(spare) = self.untried.take_if(|untried| untried.is_empty()) {
            (self.spare, self.is_there) = (spare, false);
            self.waiting.pop_front();
            self.paths.move_on();
        }
    }

    /// Goes to the first state that has an input left, and makes that the pending one.
    fn next_input(&mut self, walk: &mut Walk<S>) -> Go<Option<Arc<Input>>> {
        loop {
            self.move_on();
            let Some(saved) = self
                .waiting
                .front()
                .filter(|_| self.limit.is_none_or(|limit| self.depth() < limit))
            else {
                return Ok(None);
            };
            walk.keep_pace()?;
            if !walk.runner.trusts_snapshots && self.merges() && self.needs_exactness() {
                self.gap = Some(0);
            }
            if !self.is_there && !walk.follow(self.paths.current(), saved.as_ref())? {
                (self.strayed, self.untried) = (true, Some(Vec::new()));
                self.leave_out();
                continue;
            }
            self.is_there = true;
            if self.untried.is_none() {
                if self.identity == Identity::Observed && self.waiting[0].is_none() {
                    self.compare_with_first_visit(walk)?;
                }
                let mut inputs = std::mem::take(&mut self.spare);
                self.menu.list(walk.runner, &mut inputs)?;
                inputs.reverse();
                self.untried = Some(inputs);
                if !self.menu.sampled.is_empty() {
                    self.leave_out();
                }
            }
            let Some(input) = self.untried.as_mut().and_then(Vec::pop) else { continue };
            if walk.runner.offer(input.0, &input.1)? {
                return Ok(Some(input));
            }
            self.strayed = true;
            self.leave_out();
        }
    }

    /// Notes if the current state, which has been replayed, does not look as it did.
    fn compare_with_first_visit(&mut self, walk: &mut Walk<S>) -> Result<(), Stop> {
        let runner = &mut *walk.runner;
        if !self.has_varied
            && !runner.awaits_init()
            && let Some(observation) = runner.system.observe(&mut runner.tally)?
            && self.numbers.get(observation.whole) != Some(self.current() as u32)
        {
            self.has_varied = true;
            self.leave_out();
        }
        Ok(())
    }

    /// The number of the state that `input` or the reset has led to, and whether it is new.
    fn discover(
        &mut self,
        walk: &mut Walk<S>,
        input: Option<&Arc<Input>>,
    ) -> Result<(Option<usize>, bool), Stop> {
        let runner = &mut *walk.runner;
        let key = match self.identity {
            _ if runner.awaits_init() => None,
            Identity::InView => runner.system.view().fingerprint,
            Identity::Exact => runner.system.fingerprint()?,
            Identity::Observed | Identity::Setting => {
                runner.system.observe(&mut runner.tally)?.map(|observation| {
                    self.has_guessed |= !observation.is_exact;
                    if observation.is_exact || self.identity == Identity::Observed {
                        return observation.whole;
                    }
                    let steps =
                        self.paths.current().steps().into_iter().chain(input.map(|it| &**it));
                    let last_inputs = BTreeMap::from_iter(steps.map(|(op, args)| (op, args)));
                    hash_of(&(observation.whole, last_inputs))
                })
            }
        };
        let (number, is_full) = (self.paths.len(), self.paths.len() == MOST_STATES);
        if let Some(known) = key.and_then(|key| self.numbers.get(key)) {
            return Ok((Some(known as usize), false));
        }
        match key {
            _ if is_full => {
                self.overflowed = true;
                self.gap.get_or_insert(self.paths.level_count());
                return Ok((None, false));
            }
            Some(key) => self.numbers.insert(key, number as u32),
            None if self.identity == Identity::InView => self.gap = Some(0),
            None => {}
        }
        let will_run = self.limit.is_none_or(|limit| self.paths.level_count() < limit);
        self.paths.push(input);
        self.waiting.push_back(if will_run && !runner.awaits_init() {
            runner.save()
        } else {
            None
        });
        Ok((Some(number), true))
    }
}
