//! Statecharts as data. Every format is read into this one type, whose meaning is SCXML's.

pub(crate) mod events;
mod json;
pub(crate) mod run;

use crate::script::begins_assignment;
use crate::{Expr, Located, ModelError, Name, Place, Syntax};
use statewise_engine::Value;

/// The index of the state that holds all others. It has no name, and is never drawn.
pub const ROOT: usize = 0;

/// A design FSM.
#[derive(Clone, Debug)]
pub struct Chart {
    /// [`ROOT`] first, and every state after its parent. States are named by their index here.
    pub states: Vec<State>,
    /// Among those of one state, the first that is enabled is taken.
    pub transitions: Vec<Transition>,
    /// The variables that the chart's own file declares, with their values at reset.
    pub vars: Vec<(Name, Located<Value>)>,
    /// Constructs that affect behaviour but cannot be run. The chart can still be drawn.
    pub unsupported: Vec<ModelError>,
    /// Whether an input without a transition is undefined, as in a Mealy machine, and not ignored.
    pub is_partial: bool,
    /// Whether a guard may give any value, which counts as it would in JavaScript's `if`.
    pub has_truthy_guards: bool,
}

/// A state, or a history pseudo-state.
#[derive(Clone, Debug)]
pub struct State {
    /// Unique within the chart.
    pub name: Name,
    /// Only [`ROOT`] is its own parent.
    pub parent: usize,
    /// In the order in which they are written.
    pub children: Vec<usize>,
    /// How its children are active.
    pub kind: StateKind,
    /// Where entering it leads: states inside it, or for a history state the default ones.
    /// If there are none, the first child that is no history state.
    pub initial: Vec<usize>,
    /// Statements that run after `entry` when `initial` is followed.
    pub initial_action: Option<Expr>,
    /// Statements that run when it is entered. Those of [`ROOT`] run once, at reset.
    pub entry: Option<Expr>,
    /// Statements that run when it is left.
    pub exit: Option<Expr>,
    /// Its representation states: named conditions on the program's real state.
    pub holds: Vec<(Name, Expr)>,
}

/// What sort of state one is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateKind {
    /// One of its children is active, if it has any.
    Plain,
    /// All of its children are active. Each is a region.
    Parallel,
    /// Entering it raises `done.state.PARENT`. It is no dead end.
    Final,
    /// A plain state without children that is left at once, by eventless transitions. It is drawn as a diamond.
    Choice,
    /// Leads to where its parent was when that was last left.
    History {
        /// Whether it remembers all levels, and not just the parent's children.
        deep: bool,
    },
}

/// A way out of a state.
#[derive(Clone, Debug)]
pub struct Transition {
    /// The state that it leaves.
    pub source: usize,
    /// The operations or raised events that trigger it. Without any it is taken as soon as it can be.
    /// Each matches just that name, unless it ends in `*`: `a.*` matches `a` and `a.b`, and `*` all.
    pub events: Vec<Name>,
    /// Its guard.
    pub when: Option<Expr>,
    /// Without any, no state is left or entered. Several lie in different regions.
    pub targets: Vec<usize>,
    /// Whether it stays inside its source, if its targets lie there.
    pub internal: bool,
    /// Statements that run between leaving and entering. `raise(name)` queues an event.
    pub action: Option<Expr>,
    /// The accepted statuses, in place of the operation's.
    pub status: Vec<Expr>,
    /// The one right output, in place of the operation's.
    pub output: Option<Expr>,
    /// A condition on the result, beside the operation's.
    pub expect: Option<Expr>,
    /// Where it is written.
    pub place: Place,
}

impl Default for Chart {
    fn default() -> Chart {
        let root = State::new(Name { value: String::new(), place: 0..0 }, ROOT, StateKind::Plain);
        Chart {
            states: vec![root],
            transitions: Vec::new(),
            vars: Vec::new(),
            unsupported: Vec::new(),
            is_partial: false,
            has_truthy_guards: false,
        }
    }
}

impl State {
    fn new(name: Name, parent: usize, kind: StateKind) -> State {
        State {
            name,
            parent,
            kind,
            children: Vec::new(),
            initial: Vec::new(),
            initial_action: None,
            entry: None,
            exit: None,
            holds: Vec::new(),
        }
    }
}

impl Transition {
    /// An eventless transition from `source` that does nothing.
    pub fn new(source: usize, place: Place) -> Transition {
        Transition {
            source,
            events: Vec::new(),
            when: None,
            targets: Vec::new(),
            internal: false,
            action: None,
            status: Vec::new(),
            output: None,
            expect: None,
            place,
        }
    }
}

impl Chart {
    /// Adds a state as the last child of `parent`, and returns its index. The name must be new.
    pub fn add_state(&mut self, name: Name, parent: usize, kind: StateKind) -> usize {
        let index = self.states.len();
        self.states.push(State::new(name, parent, kind));
        self.states[parent].children.push(index);
        index
    }

    /// The state called `name`.
    pub fn find(&self, name: &str) -> Option<usize> {
        (1..self.states.len()).find(|state| self.name(*state) == name)
    }

    /// The name of `state`.
    pub fn name(&self, state: usize) -> &str {
        &self.states[state].name.value
    }

    /// The states around `state`, from its parent out to [`ROOT`].
    pub fn ancestors(&self, state: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(state), |state| {
            (*state != ROOT).then(|| self.states[*state].parent)
        })
        .skip(1)
    }

    /// Whether `state` lies within `outer`, at any depth.
    pub fn is_inside(&self, state: usize, outer: usize) -> bool {
        self.ancestors(state).any(|ancestor| ancestor == outer)
    }

    /// Where entering `state` leads by default. A parallel state's other regions are entered too.
    pub fn initial_of(&self, state: usize) -> Vec<usize> {
        match &self.states[state] {
            State { initial, .. } if !initial.is_empty() => initial.clone(),
            State { kind: StateKind::History { .. }, .. } => self.default_of_history(state),
            _ => self.substates(state).take(1).collect(),
        }
    }

    /// Where a history state leads before it remembers anything.
    pub(crate) fn default_of_history(&self, history: usize) -> Vec<usize> {
        let State { initial, parent, .. } = &self.states[history];
        let usable = |states: &&Vec<usize>| {
            !states.is_empty() && !states.iter().any(|state| self.is_history_of(*state, *parent))
        };
        [initial, &self.states[*parent].initial]
            .into_iter()
            .find(usable)
            .cloned()
            .unwrap_or_else(|| self.substates(*parent).take(1).collect())
    }

    /// Whether the variable `name` gets its first value from code, which runs at reset.
    pub fn computes(&self, name: &str) -> bool {
        let is_blank =
            |(var, first): &(Name, Located<Value>)| var.value == name && first.value == Value::Null;
        let is_assigned = |word: &str, after: &str| word == name && begins_assignment(after);
        let assigns = |code: &Expr| !Syntax::default().names(&code.value, is_assigned).is_empty();
        self.vars.iter().any(is_blank) && self.states[ROOT].entry.as_ref().is_some_and(assigns)
    }

    /// Whether it has no states.
    pub fn is_empty(&self) -> bool {
        self.states.len() == 1
    }

    pub(crate) fn is_history(&self, state: usize) -> bool {
        matches!(self.states[state].kind, StateKind::History { .. })
    }

    /// A history state that led to such a one, of its own parent, might never reach a real state.
    pub(crate) fn is_history_of(&self, state: usize, parent: usize) -> bool {
        self.is_history(state) && self.states[state].parent == parent
    }

    pub(crate) fn is_leaf(&self, state: usize) -> bool {
        self.substates(state).next().is_none()
    }

    /// Every state that can be active and has a name.
    pub(crate) fn real_states(&self) -> impl Iterator<Item = usize> {
        (1..self.states.len()).filter(|state| !self.is_history(*state))
    }

    /// Whether all of `states` can be active at once, each in a region of its own.
    pub fn can_be_active_together(&self, states: &[usize]) -> bool {
        let apart = |a: usize, b: usize| {
            let common = self.ancestors(a).find(|outer| self.is_inside(b, *outer));
            a != b
                && !self.is_inside(a, b)
                && !self.is_inside(b, a)
                && common.is_some_and(|common| self.states[common].kind == StateKind::Parallel)
        };
        states.iter().enumerate().all(|(index, a)| states[..index].iter().all(|b| apart(*a, *b)))
    }

    /// With every place moved by `offset`, for a chart whose text has been linked to a model's.
    pub fn shifted(mut self, offset: usize) -> Chart {
        let shift = |place: &mut Place| *place = place.start + offset..place.end + offset;
        for State { name, initial_action, entry, exit, holds, .. } in &mut self.states {
            let holds = holds.iter_mut().flat_map(|(name, condition)| [name, condition]);
            [initial_action, entry, exit]
                .into_iter()
                .flatten()
                .chain(holds)
                .chain([name])
                .for_each(|text| shift(&mut text.place));
        }
        for Transition { events, when, action, status, output, expect, place, .. } in
            &mut self.transitions
        {
            [when, action, output, expect]
                .into_iter()
                .flatten()
                .chain(events)
                .chain(status)
                .for_each(|text| shift(&mut text.place));
            shift(place);
        }
        self.vars
            .iter_mut()
            .flat_map(|(name, value)| [&mut name.place, &mut value.place])
            .for_each(shift);
        Chart {
            unsupported: self.unsupported.into_iter().map(|error| error.shifted(offset)).collect(),
            ..self
        }
    }

    /// The children of `state` that can be active, which history states cannot.
    pub fn substates(&self, state: usize) -> impl Iterator<Item = usize> {
        self.states[state].children.iter().copied().filter(|child| !self.is_history(*child))
    }

    /// A transition as `Source: event [guard] → Target`.
    pub(crate) fn describe(&self, index: usize) -> String {
        let transition = &self.transitions[index];
        let events: Vec<_> =
            transition.events.iter().map(|event| event.value.trim_end_matches(".*")).collect();
        let one_line = |when: &Expr| {
            format!(" [{}]", when.value.split_whitespace().collect::<Vec<_>>().join(" "))
        };
        let targets: Vec<_> = transition.targets.iter().map(|target| self.name(*target)).collect();
        format!(
            "{}: {}{}{}{}",
            if transition.source == ROOT { "anywhere" } else { self.name(transition.source) },
            if events.is_empty() { "always".to_owned() } else { events.join(", ") },
            transition.when.as_ref().map_or_else(String::new, one_line),
            if targets.is_empty() { "" } else { " → " },
            targets.join(" and ")
        )
    }
}
