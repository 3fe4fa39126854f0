use crate::invariants::claim::Claim;
use crate::invariants::path::{Gap, follow};
use crate::invariants::term::Term;
use crate::invariants::{javascript, rust};
use statewise_engine::Value;

/// A condition that has held in every state seen.
#[derive(Clone, Debug)]
pub struct Invariant {
    /// Unique in its list. It is a plain YAML key and a Rust identifier.
    pub name: String,
    /// The design state to which it is limited.
    pub state: Option<String>,
    /// The distinct rows of values in which it said something. Past 14,000, repeats may count.
    pub support: u64,
    pub(crate) claim: Claim,
    pub(crate) terms: Vec<Term>,
}

impl Invariant {
    /// Whether it holds in a state, as it does if its design state is not active.
    ///
    /// A shape that the miner never saw refutes it: another type, a missing field, a null that it
    /// does not guard against, or a number too large for JavaScript to be exact.
    pub fn holds(&self, design_states: &[&str], values: &[Value]) -> bool {
        if self.state.as_deref().is_some_and(|state| !design_states.contains(&state)) {
            return true;
        }
        let mut atoms = [Vec::new(), Vec::new()];
        let mut fit = true;
        for (term, atoms) in self.terms.iter().zip(&mut atoms) {
            match (follow(&values[term.root], &term.hops, atoms), &self.claim) {
                (Err(Gap::Null(0)), Claim::Null(null)) => return *null,
                (Err(Gap::Null(left)), _) if term.nullable[term.hops.len() - left] => return true,
                (Err(_), _) => fit = false,
                (Ok(()), claim) => fit &= matches!(claim, Claim::Null(_)) || term.fits(atoms),
            }
        }
        fit && self.claim.holds(&atoms[0], &atoms[1])
    }

    /// A condition for a model's `invariants`. On the shapes seen, it agrees with [`Self::holds`].
    pub fn javascript(&self) -> String {
        javascript::condition(self.state.as_deref(), &self.claim, &self.terms)
    }

    /// A Rust `bool` expression, without the design state.
    ///
    /// It is meant for values that are integers of any type, booleans, or labels. A label is shown
    /// to the miner as the text that `Debug` gives for it.
    pub fn rust(&self) -> String {
        rust::condition(&self.claim, &self.terms)
    }
}

/// The `invariants` key of a model, with one line for each.
pub fn yaml(invariants: &[Invariant]) -> String {
    let line = |invariant: &Invariant| {
        let code = invariant.javascript();
        let plain = code.starts_with(|c: char| c.is_ascii_alphabetic())
            && !code.contains(char::is_control)
            && ![": ", " #"].iter().any(|sign| code.contains(sign));
        let scalar = if plain { code } else { Value::Text(code).to_json() };
        format!("  {}: {scalar}\n", invariant.name)
    };
    match invariants {
        [] => "invariants: {}\n".into(),
        _ => format!("invariants:\n{}", invariants.iter().map(line).collect::<String>()),
    }
}
