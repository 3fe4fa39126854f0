//! Points at the step after which the state was already bad.

use super::{BadStep, Ended, Inquiry};
use crate::{Domain, Effect, System};

/// The state is looked at after this many of the last steps.
const LOOKBACK: usize = 8;

impl<S: System> Inquiry<'_, '_, S> {
    /// The first step from which a readonly operation fails, having passed just before it.
    pub(super) fn find_bad_state(&mut self) -> Result<Option<BadStep>, Ended> {
        let (signature, steps) = (self.runner.signature.clone(), self.steps.clone());
        let given = |name: &str| {
            let named = steps
                .iter()
                .rev()
                .flat_map(|(op, args)| signature.operations[*op].parameters.iter().zip(args));
            named
                .filter(|(parameter, _)| parameter.name == name)
                .map(|(_, value)| value.clone())
                .next()
        };
        let looks: Vec<_> = (signature.operations.iter().enumerate())
            .filter(|(op, operation)| {
                operation.effect == Effect::Readonly
                    && signature.searched().any(|other| other == *op)
            })
            .filter_map(|(op, operation)| {
                let args = operation.parameters.iter().map(|parameter| {
                    given(&parameter.name)
                        .or_else(|| parameter.fixed.as_ref().map(Domain::simplest))
                });
                Some((op, args.collect::<Option<Vec<_>>>()?))
            })
            .collect();
        self.at_end = false;
        let mut passed = vec![false; looks.len()];
        for length in steps.len().saturating_sub(LOOKBACK)..steps.len() {
            for (look, passed) in looks.iter().zip(&mut passed) {
                let result =
                    self.run(&[&steps[..length], std::slice::from_ref(look)].concat(), drop)?;
                if *passed
                    && matches!(&result, Some(Some(found)) if found.trail.len() > length && found.fault.check != "readonly")
                {
                    return Ok(Some((length, self.runner.disclose(look.0, &look.1).to_string())));
                }
                *passed = matches!(result, Some(None));
            }
        }
        Ok(None)
    }
}
