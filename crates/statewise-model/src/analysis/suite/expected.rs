//! What the model says that one step must give.

use crate::Oracle;
use crate::compare::sorted;
use crate::script::Problem;
use statewise_engine::Value;

pub(super) type States = Vec<Option<Vec<String>>>;

/// The result of a step.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expected {
    /// The one right output, if there is one.
    pub output: Option<Value>,
    /// The accepted statuses.
    pub statuses: Vec<Value>,
    /// For each group of representation states that is checked here, those of which one must hold.
    /// If there are none, none of the group may.
    pub states: States,
    /// Whether there is more to the result than this says: an `expect`, or several outputs.
    pub is_open: bool,
}

impl Expected {
    pub(super) fn of_output(output: Option<Value>) -> Expected {
        Expected {
            output: output.map(canonical),
            statuses: vec![Value::Int(0)],
            states: Vec::new(),
            is_open: false,
        }
    }
}

/// Outputs that one answer of the program would satisfy must not separate states.
fn canonical(output: Value) -> Value {
    match output {
        Value::Text(text) => text.strip_suffix('\n').unwrap_or(&text).into(),
        other => sorted(&other),
    }
}

impl Oracle {
    /// Takes a step without the program, and says what it must give.
    pub(super) fn expected(&self, op: usize, args: &[Value]) -> Result<Expected, Problem> {
        let chosen = self.simulate_choice(op, args)?;
        let mut accepted = self.accepted_statuses(op, args, &chosen)?;
        accepted.dedup();
        self.take_effect(op, args, &chosen)?;
        let outputs = self.outputs(op, &chosen).map(|code| self.script.run(code, args));
        let mut outputs = outputs.collect::<Result<Vec<_>, _>>()?;
        outputs.dedup();
        Ok(Expected {
            statuses: accepted.concat(),
            states: self.expected_states(),
            is_open: accepted.len() > 1
                || outputs.len() > 1
                || self.expects(op, &chosen).next().is_some(),
            ..Expected::of_output(outputs.pop())
        })
    }

    pub(super) fn expected_states(&self) -> States {
        self.representation.expected(&self.script.scope.position.borrow().active)
    }
}
