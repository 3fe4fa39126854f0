//! The result of checking a model by itself.

use crate::RESULT_VERSION;
use crate::fields::{Field, Read, get};
use statewise_engine::{Step, Value, Verdict};

/// What `statewise check` found.
#[derive(Clone, Debug)]
pub struct CheckResult {
    /// The model file.
    pub subject: String,
    /// How it stands to a parent, and that parent's name, if the two were compared.
    pub relation: Option<(String, String)>,
    /// What is surely wrong.
    pub mistakes: Vec<Remark>,
    /// What a bounded search could not settle.
    pub undecided: Vec<Remark>,
    /// How many states of the model were visited.
    pub states: usize,
    /// Why the answer is not exhaustive, if it is not.
    pub bounds: Vec<String>,
    /// The variables whose values were not told apart.
    pub left_out: Vec<String>,
}

/// One thing that is, or may be, wrong with a model.
#[derive(Clone, Debug)]
pub struct Remark {
    /// Its sort, or the rule of subtyping that it breaks.
    pub kind: String,
    /// What is wrong.
    pub message: String,
    /// The file and the line.
    pub place: Option<(String, usize)>,
    /// Its witness.
    pub steps: Option<Vec<Step>>,
}

impl CheckResult {
    /// What it says about the model.
    pub fn verdict(&self) -> Verdict {
        match (self.mistakes.len(), self.undecided.len()) {
            (0, 0) => Verdict::Passed,
            (0, _) => Verdict::Inconclusive,
            _ => Verdict::Failed,
        }
    }

    /// The result as JSON.
    pub fn to_json(&self) -> Value {
        let mut fields = vec![
            ("version", RESULT_VERSION.into()),
            ("verdict", self.verdict().name().into()),
            ("subject", (&self.subject).into()),
            ("steps", Value::Int(0)),
            ("model_states", self.states.into()),
            ("exhaustive", self.bounds.is_empty().into()),
            ("bounds", self.bounds.iter().collect()),
            ("left_out", self.left_out.iter().collect()),
            ("failures", self.mistakes.iter().map(Remark::to_json).collect()),
            ("undecided", self.undecided.iter().map(Remark::to_json).collect()),
        ];
        if let Some((relation, parent)) = &self.relation {
            fields.extend([
                ("relation", (self.verdict() != Verdict::Inconclusive).then_some(relation).into()),
                ("parent", parent.into()),
            ]);
        }
        Value::map(fields)
    }
}

impl Remark {
    fn to_json(&self) -> Value {
        let steps = |steps: &Vec<Step>| steps.iter().map(Step::to_value).collect::<Value>();
        Value::map([
            ("message", (&self.message).into()),
            ("check", (&self.kind).into()),
            ("file", self.place.as_ref().map(|(file, _)| file).into()),
            ("line", self.place.as_ref().map(|(_, line)| *line).into()),
            ("steps", self.steps.as_ref().map(steps).into()),
        ])
    }
}

impl Field for CheckResult {
    fn read(json: &Value) -> Read<Self> {
        // A relation that is undecided has no name.
        let relation = get::<Option<String>>(json, "relation")?.unwrap_or_default();
        Ok(CheckResult {
            subject: get(json, "subject")?,
            relation: get::<Option<_>>(json, "parent")?.map(|parent| (relation, parent)),
            mistakes: get(json, "failures")?,
            undecided: get(json, "undecided")?,
            states: get(json, "model_states")?,
            bounds: get(json, "bounds")?,
            left_out: get(json, "left_out")?,
        })
    }
}

impl Field for Remark {
    fn read(json: &Value) -> Read<Self> {
        Ok(Remark {
            kind: get(json, "check")?,
            message: get(json, "message")?,
            place: get::<Option<_>>(json, "file")?.zip(get(json, "line")?),
            steps: get(json, "steps")?,
        })
    }
}
