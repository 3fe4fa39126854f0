//! A model as data.

use crate::source::{mentions, unplaced, words};
use crate::{Chart, Expr, Located, Name, Pattern, Source, Syntax};
use statewise_engine::{Effect, Step, Value};
use std::sync::Arc;

/// What is right for a program.
#[derive(Clone, Debug)]
pub struct Model {
    /// The text that errors point into.
    pub source: Source,
    /// Each variable with its value at reset.
    pub vars: Vec<(Name, Located<Value>)>,
    /// JavaScript that all expressions may call.
    pub functions: Vec<Function>,
    /// The operations.
    pub ops: Vec<Op>,
    /// Named expressions over the program's real state.
    pub observe: Vec<(Name, Expr)>,
    /// Named conditions that hold in every state.
    pub invariants: Vec<(Name, Expr)>,
    /// The steps that follow every reset.
    pub setup: Vec<Located<Step>>,
    /// The design FSM. It may be empty.
    pub chart: Chart,
    /// Whether an operation that the chart mentions is sent only where it has an enabled transition.
    pub skips: bool,
    /// What comparisons of outputs leave out.
    pub ignore: crate::Ignore,
}

/// With these, code can read a variable that it does not name.
const WAYS_TO_ANY_NAME: [&str; 3] = ["globalThis", "eval", "Function"];

/// Whether `code` has a free name that is `wanted`.
fn uses(code: &str, wanted: impl Fn(&str) -> bool) -> bool {
    words(code).any(|(_, word)| wanted(word))
        && !Syntax::default().names(code, |word, _| wanted(word)).is_empty()
}

impl Model {
    /// A model that says nothing yet.
    pub fn new(source: Source) -> Model {
        let chart = Chart::default();
        Model {
            source,
            vars: Vec::new(),
            functions: Vec::new(),
            ops: Vec::new(),
            observe: Vec::new(),
            invariants: Vec::new(),
            setup: Vec::new(),
            chart,
            skips: false,
            ignore: crate::Ignore::default(),
        }
    }

    /// The model as a subtype must obey it: its guards are preconditions, and what it says of its
    /// own program's representation is left out.
    pub fn as_parent(&self) -> Model {
        let mut model = Model { observe: Vec::new(), skips: true, ..self.clone() };
        let sees = |code: &Expr| mentions(&code.value, "seen");
        model.invariants.retain(|(_, condition)| !sees(condition));
        model.chart.states.iter_mut().for_each(|state| state.holds.clear());
        let expects = model
            .ops
            .iter_mut()
            .map(|op| &mut op.expect)
            .chain(model.chart.transitions.iter_mut().map(|transition| &mut transition.expect));
        expects.for_each(|expect| *expect = expect.take().filter(|expect| !sees(expect)));
        // What else reads an observation still needs it.
        if model.code().any(sees) {
            model.observe.clone_from(&self.observe);
        }
        model
    }

    /// The model without anything that says what is right, so that it only follows the program.
    pub fn without_checks(&self) -> Model {
        let mut model = Model { invariants: Vec::new(), ..self.clone() };
        for op in &mut model.ops {
            (op.status, op.output, op.expect) = (vec![unplaced("'any'".into())], None, None);
        }
        for transition in &mut model.chart.transitions {
            (transition.status, transition.output, transition.expect) = (Vec::new(), None, None);
        }
        model.chart.states.iter_mut().for_each(|state| state.holds.clear());
        model
    }

    /// Whether it says anything of results or states, beyond statuses.
    pub fn has_checks(&self) -> bool {
        self.code().count() > self.behaviour().count() + self.statuses().count()
    }

    /// Whether `code` may read `name`, by itself or through a function.
    pub(crate) fn may_read(&self, code: &str, name: &str) -> bool {
        let is_it = |word: &str| word == name || WAYS_TO_ANY_NAME.contains(&word);
        let is_in_functions =
            self.functions.iter().any(|it| words(&it.text()).any(|(_, word)| is_it(word)));
        uses(code, |word| word == name)
            || WAYS_TO_ANY_NAME.iter().any(|way| mentions(code, way))
            || is_in_functions && self.may_call(code)
    }

    /// Whether `code` may use something that the `functions` declare.
    pub(crate) fn may_call(&self, code: &str) -> bool {
        let functions = self.functions.iter().map(Function::text).collect::<Vec<_>>().join("\n");
        // A method that they add to a built-in type is called without a name of theirs.
        let calls_a_method = mentions(&functions, "prototype") && code.contains('.');
        calls_a_method
            || uses(code, |word| {
                self.vars.iter().all(|(var, _)| var.value != word)
                    && word != "seen"
                    && mentions(&functions, word)
            })
    }

    /// If the model says of no step what it shows, the same with a predicate for each innermost
    /// state, which a written suite then asks by name.
    pub fn with_visible_states(&self) -> Option<Model> {
        let silent = self.statuses().next().is_none()
            && self.ops.iter().all(|op| op.output.is_none())
            && self.chart.transitions.iter().all(|transition| transition.output.is_none())
            && self.chart.states.iter().all(|state| state.holds.is_empty());
        let mut model = (silent && !self.chart.is_empty()).then(|| self.clone())?;
        for state in self.chart.real_states().filter(|state| self.chart.is_leaf(*state)) {
            let state = &mut model.chart.states[state];
            state.holds.push((state.name.clone(), unplaced("true".into())));
        }
        Some(model)
    }

    /// Whether `op` is there for `setup` alone.
    pub(crate) fn is_only_setup(&self, op: &Op) -> bool {
        op.weight == 0.0 && self.setup.iter().any(|step| step.value.op == op.name.value)
    }

    /// The expressions that decide what may happen, and the invariants of the model itself.
    pub(crate) fn conditions(&self) -> impl Iterator<Item = &Expr> {
        let of_ops = self
            .ops
            .iter()
            .flat_map(|op| op.when.iter().chain(op.args.iter().flat_map(|(_, kind)| kind.code())));
        let invariants = self
            .invariants
            .iter()
            .map(|(_, condition)| condition)
            .filter(|condition| !mentions(&condition.value, "seen"));
        of_ops
            .chain(self.chart.transitions.iter().flat_map(|transition| &transition.when))
            .chain(invariants)
    }

    /// The statements that change variables.
    pub(crate) fn actions(&self) -> impl Iterator<Item = &Expr> {
        let of_ops = self.ops.iter().flat_map(|op| [&op.before, &op.action]);
        let of_states = self
            .chart
            .states
            .iter()
            .flat_map(|state| [&state.entry, &state.initial_action, &state.exit]);
        of_ops
            .chain(of_states)
            .chain(self.chart.transitions.iter().map(|transition| &transition.action))
            .flatten()
    }

    /// All that can affect where the model goes.
    pub fn behaviour(&self) -> impl Iterator<Item = &Expr> {
        self.conditions().chain(self.actions()).chain(
            self.functions.iter().map(|(Function::Named(_, code) | Function::Script(code))| code),
        )
    }

    pub(crate) fn statuses(&self) -> impl Iterator<Item = &Expr> {
        self.ops
            .iter()
            .flat_map(|op| &op.status)
            .chain(self.chart.transitions.iter().flat_map(|transition| &transition.status))
    }

    /// All of its JavaScript, apart from `observe`.
    pub(crate) fn code(&self) -> impl Iterator<Item = &Expr> {
        let results = self.ops.iter().flat_map(|op| [&op.output, &op.expect]).chain(
            self.chart
                .transitions
                .iter()
                .flat_map(|transition| [&transition.output, &transition.expect]),
        );
        let named =
            self.invariants.iter().chain(self.chart.states.iter().flat_map(|state| &state.holds));
        self.behaviour()
            .chain(self.statuses())
            .chain(results.flatten())
            .chain(named.map(|(_, condition)| condition))
    }
}

/// Shared JavaScript.
#[derive(Clone, Debug)]
pub enum Function {
    /// A name and an expression whose value is a function.
    Named(Name, Expr),
    /// Declarations.
    Script(Expr),
}

impl Function {
    /// All of its words, with its name.
    pub(crate) fn text(&self) -> String {
        match self {
            Function::Named(name, code) => format!("{} {}", name.value, code.value),
            Function::Script(code) => code.value.clone(),
        }
    }
}

/// An operation, apart from how it is sent to the program.
#[derive(Clone, Debug)]
pub struct Op {
    /// Its name in steps.
    pub name: Name,
    /// How often the search chooses it.
    pub weight: f64,
    /// What it does to the program's state.
    pub effect: Effect,
    /// Its arguments, in the order in which they are drawn.
    pub args: Vec<(Name, Kind)>,
    /// Whether it may be sent.
    pub when: Option<Expr>,
    /// Statements that run before the program does.
    pub before: Option<Expr>,
    /// The accepted statuses. If there are none, only success is accepted.
    pub status: Vec<Expr>,
    /// Statements that run after the program has.
    pub action: Option<Expr>,
    /// The one right output.
    pub output: Option<Expr>,
    /// A condition on the result.
    pub expect: Option<Expr>,
}

impl Op {
    /// An operation that has no arguments and promises only success.
    pub fn new(name: Name) -> Op {
        Op {
            name,
            weight: 1.0,
            effect: Effect::Any,
            args: Vec::new(),
            when: None,
            before: None,
            status: Vec::new(),
            action: None,
            output: None,
            expect: None,
        }
    }

    pub(crate) fn arg_names(&self) -> Vec<&str> {
        self.args.iter().map(|(name, _)| name.value.as_str()).collect()
    }
}

impl Kind {
    fn code(&self) -> Vec<&Expr> {
        match self {
            Kind::Range { min, max, .. } => min.iter().chain(max).collect(),
            Kind::List { item, min, max } => min.iter().chain(max).chain(item.code()).collect(),
            Kind::From(list) => vec![list],
            Kind::Text | Kind::Pattern(_) | Kind::OneOf(_) => Vec::new(),
        }
    }
}

/// Where an argument comes from. `E` is an expression, as written or as compiled.
#[derive(Clone, Debug)]
pub enum Kind<E = Expr> {
    /// A number between two bounds, which have defaults.
    Range {
        /// The least.
        min: Option<E>,
        /// The greatest.
        max: Option<E>,
        /// Whether only whole numbers are drawn.
        whole: bool,
    },
    /// Text that is safe as a word of a command and as a file name.
    Text,
    /// Text that matches a pattern.
    Pattern(Arc<Pattern>),
    /// One of these.
    OneOf(Vec<Value>),
    /// One of the items of a list that the state gives.
    From(E),
    /// A list.
    List {
        /// The kind of its items.
        item: Box<Kind<E>>,
        /// The least length.
        min: Option<E>,
        /// The greatest length.
        max: Option<E>,
    },
}
