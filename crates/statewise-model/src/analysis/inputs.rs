//! The inputs that an analysis tries in a state: all of them, or else the likely ones.

use super::relevance::Relevance;
use crate::script::Problem;
use crate::source::words;
use crate::{Model, Oracle};
use statewise_engine::{Domain, Value};

/// The most values of one argument, and the most inputs of one operation, that are all tried.
pub(super) const MOST_VALUES: usize = 1024;
const MOST_ROWS: usize = 4096;

const MOST_SAMPLES: usize = 48;

/// The numbers and texts that stand in the models' conditions and actions, where behaviour is likely to change.
pub(super) fn landmarks(models: &[&Model]) -> Vec<Value> {
    let mut found = Vec::new();
    for code in models.iter().flat_map(|model| model.conditions().chain(model.actions())) {
        let numbers = words(&code.value)
            .filter_map(|(_, word)| word.parse().ok())
            .flat_map(|number: i128| [number, -number])
            .map(Value::Int);
        let texts = ['\'', '"']
            .into_iter()
            .flat_map(|quote| code.value.split(quote).skip(1).step_by(2))
            .map(Value::from);
        numbers.chain(texts).for_each(|value| add(&mut found, value));
    }
    found
}

fn add(values: &mut Vec<Value>, value: Value) {
    if !values.contains(&value) {
        values.push(value);
    }
}

fn samples(domain: &Domain, landmarks: &[Value]) -> Vec<Value> {
    let own = match domain {
        Domain::Int(min, max) => vec![Value::Int(*min), Value::Int(*max)],
        Domain::Float(min, max) => vec![Value::Float(*min), Value::Float(*max), Value::Float(0.5)],
        Domain::List(item, min, max) if *max > 0 => {
            let lists = |item: Value| {
                [(*min).max(1), *max].map(|length| Value::List(vec![item.clone(); length]))
            };
            samples(item, landmarks).into_iter().take(3).flat_map(lists).collect()
        }
        _ => vec!["b".into()],
    };
    let near = landmarks.iter().flat_map(|value| match value {
        Value::Int(number) => [0, 1, -1].map(|nudge| Value::Int(number + nudge)).to_vec(),
        other => vec![other.clone()],
    });
    let mut values = vec![domain.simplest()];
    own.into_iter()
        .chain(near)
        .filter_map(|value| domain.admit(&value))
        .for_each(|value| add(&mut values, value));
    values.truncate(MOST_SAMPLES);
    values
}

/// It errs towards no.
fn includes(outer: &Domain, inner: &Domain) -> bool {
    match (outer, inner) {
        (Domain::Int(min, max), Domain::Int(least, most)) => min <= least && most <= max,
        (Domain::Float(min, max), Domain::Float(least, most)) => min <= least && most <= max,
        (Domain::List(item, min, max), Domain::List(own, least, most)) => {
            min <= least && most <= max && includes(item, own)
        }
        (Domain::OneOf(values), Domain::OneOf(own)) => values == own,
        (Domain::Text(language), Domain::Text(own)) => {
            format!("{language:?}") == format!("{own:?}")
        }
        _ => false,
    }
}

impl Oracle {
    /// The argument lists to try for `op` in the current state, and whether no other could do anything new.
    pub(super) fn enabled_inputs(
        &self,
        op: usize,
        relevance: &Relevance,
        landmarks: &[Value],
    ) -> Result<(Vec<Vec<Value>>, bool), Problem> {
        self.inputs_where(op, landmarks, |name, _, _| relevance.includes(name))
    }

    /// The same, where an argument `matters` by its name, the arguments before it and its domain.
    pub(super) fn inputs_where(
        &self,
        op: usize,
        landmarks: &[Value],
        matters: impl Fn(&str, &[Value], &Domain) -> bool,
    ) -> Result<(Vec<Vec<Value>>, bool), Problem> {
        let (mut rows, mut complete) = (vec![Vec::new(); usize::from(self.is_enabled(op)?)], true);
        for (name, _) in &self.model.ops[op].args {
            let (mut longer, room) = (Vec::new(), MOST_VALUES.min(MOST_ROWS / rows.len().max(1)));
            for row in &rows {
                let domain = self.listed_domain(op, row)?;
                let values = match domain.members(room) {
                    _ if domain.is_empty() => Vec::new(),
                    _ if !matters(&name.value, row, &domain) => vec![domain.simplest()],
                    Some(members) => members,
                    None => {
                        complete = false;
                        let likely = samples(&domain, &self.landmarks_here(row, landmarks));
                        likely.into_iter().take(room.max(2)).collect()
                    }
                };
                longer.extend(values.into_iter().map(|value| [&row[..], &[value]].concat()));
            }
            longer.truncate(2 * MOST_ROWS);
            rows = longer;
        }
        Ok((rows, complete))
    }

    /// The domain of the argument that follows the `earlier` ones, with any existing things listed.
    fn listed_domain(&self, op: usize, earlier: &[Value]) -> Result<Domain, Problem> {
        Ok(match self.domain_of(op, earlier)? {
            Domain::Things(_) => Domain::OneOf(self.things_of(op, earlier.len(), earlier)?.into()),
            domain => domain,
        })
    }

    /// Whether the argument that follows the `earlier` ones plainly may have every value of `wanted`.
    pub(super) fn offers_all(&self, op: usize, earlier: &[Value], wanted: &Domain) -> bool {
        self.listed_domain(op, earlier).is_ok_and(|own| includes(&own, wanted))
    }

    /// The simple values among the variables and the `earlier` arguments, and then the `fixed` ones.
    fn landmarks_here(&self, earlier: &[Value], fixed: &[Value]) -> Vec<Value> {
        let vars = self.script.scope.vars.borrow();
        let current = vars.iter().map(|var| &**var).chain(earlier);
        current.filter(|value| value.nested_count() == 0).chain(fixed).cloned().collect()
    }

    /// Whether `args` are among those that `op` may have now.
    pub(super) fn fits(&self, op: usize, args: &[Value]) -> Result<bool, Problem> {
        for (index, arg) in args.iter().enumerate() {
            let fits = match self.domain_of(op, &args[..index])? {
                Domain::Things(_) => self.things_of(op, index, &args[..index])?.contains(arg),
                domain => domain.admit(arg).is_some(),
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
