//! What a design can work out without the code: its suite, and leads for the search.

use super::Design;
use crate::analysis::suite::{lone_oracle, plan_unless};
use crate::source::unplaced;
use crate::{Kind, MAX_SAFE, Model, Options, Plan};
use statewise_engine::{Domain, Parameter, Signature, Trail, Value};
use std::sync::Arc;

/// A suite tries every value of an argument that has up to this many.
const FEW_VALUES: usize = 16;

fn few_values(parameter: &Parameter) -> Option<Vec<Value>> {
    parameter.fixed.as_ref()?.members(FEW_VALUES)
}

/// What a model can try for a parameter. Null leaves the choice to the engine.
fn kind_of(parameter: &Parameter) -> Kind {
    let bound = |bound: &i128| Some(unplaced((*bound).clamp(-MAX_SAFE, MAX_SAFE).to_string()));
    match (few_values(parameter), &parameter.fixed) {
        (Some(members), _) => Kind::OneOf(members),
        (_, Some(Domain::Int(min, max))) => {
            Kind::Range { min: bound(min), max: bound(max), whole: true }
        }
        (_, domain) => Kind::OneOf(vec![domain.as_ref().map_or(Value::Null, Domain::simplest)]),
    }
}

impl Design {
    /// The chart as a model that runs without the code, unless it reads a measure. Only the code
    /// knows when an undrawn step is allowed, so the model takes none.
    fn lone_model(&self, signature: &Signature) -> Result<Arc<Model>, &str> {
        if let Some((name, _)) = self.oracle.model.vars[..self.measures].first() {
            return Err(&name.value);
        }
        let mut model = Model { skips: true, ..(*self.oracle.model).clone() };
        for (index, (op, operation)) in model.ops.iter_mut().zip(&signature.operations).enumerate()
        {
            let is_drawn = self.oracle.charted.mentioned[index] && signature.init != Some(index);
            op.weight = if is_drawn { operation.weight } else { 0.0 };
            for ((_, kind), parameter) in op.args.iter_mut().zip(&operation.parameters) {
                *kind = kind_of(parameter);
            }
        }
        Ok(Arc::new(model))
    }

    /// The chart's suite.
    pub fn plan(&self, signature: &Signature, options: &Options) -> Result<Plan, String> {
        let model = self.lone_model(signature).map_err(|measure| {
            format!("a suite is derived without the code, so the chart cannot read the measure `{measure}`; give it a variable of its own")
        })?;
        let (mut obstacle, mut notes) = (None, Vec::new());
        for (index, (op, operation)) in model.ops.iter().zip(&signature.operations).enumerate() {
            let (name, constructs) = (&operation.name, signature.init == Some(index));
            if constructs
                || op.weight > 0.0
                    && operation.parameters.iter().any(|parameter| few_values(parameter).is_none())
            {
                obstacle = Some(format!("`{name}` has too many inputs"));
            } else if !self.oracle.charted.mentioned[index] {
                notes.push(format!("the chart does not draw `{name}`, so the suite leaves it out"));
            }
        }
        let mut plan = plan_unless(&model, &[], options, obstacle)?;
        plan.notes.extend(notes);
        Ok(plan)
    }

    /// Sequences from reset that should take the transitions not yet taken.
    pub fn leads(&self, signature: &Signature) -> Vec<Trail> {
        let model = self.lone_model(signature).ok().filter(|_| signature.init.is_none());
        model.and_then(|model| lone_oracle(&model).ok()).map_or_else(Vec::new, |mut oracle| {
            oracle.charted.takings.clone_from(&self.oracle.charted.takings);
            oracle.leads()
        })
    }
}
