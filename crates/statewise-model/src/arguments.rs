//! From the kind of an argument to its domain in the current state.

use crate::plain_text::PlainText;
use crate::script::{Code, MAX_SAFE, Problem, Role, Script};
use crate::source::words;
use crate::{Expr, Kind, ModelError};
use statewise_engine::{Choice, Domain, Value};
use std::sync::Arc;

/// Unbounded numbers stay within 32 bits, so that the model's sums of them stay exact.
const WIDEST: f64 = i32::MAX as f64;

const DEFAULT_LIST_LENGTH: f64 = 8.0;
const LONGEST_LIST: f64 = 100_000.0;

impl Kind {
    pub(crate) fn compile(
        &self,
        script: &Script,
        earlier: &[&str],
    ) -> Result<Kind<Code>, ModelError> {
        let compile = |expr: &Expr| script.compile(expr, Role::Input, earlier);
        let bound = |expr: &Option<Expr>| expr.as_ref().map(compile).transpose();
        Ok(match self {
            Kind::Range { min, max, whole } => {
                Kind::Range { min: bound(min)?, max: bound(max)?, whole: *whole }
            }
            Kind::Text => Kind::Text,
            Kind::Pattern(pattern) => Kind::Pattern(pattern.clone()),
            Kind::OneOf(values) => Kind::OneOf(values.clone()),
            Kind::From(list) => Kind::From(compile(list)?),
            Kind::List { item, min, max } => Kind::List {
                item: Box::new(item.compile(script, earlier)?),
                min: bound(min)?,
                max: bound(max)?,
            },
        })
    }
}

impl Kind<Code> {
    /// Whether the domain is the same in every state.
    pub(crate) fn is_fixed(&self) -> bool {
        let numeric = |code: &Code| {
            words(&code.expr.value).all(|(_, word)| word.starts_with(|c: char| c.is_ascii_digit()))
        };
        match self {
            Kind::Range { min, max, .. } => min.iter().chain(max).all(numeric),
            Kind::List { item, min, max } => item.is_fixed() && min.iter().chain(max).all(numeric),
            Kind::From(_) => false,
            Kind::Text | Kind::Pattern(_) | Kind::OneOf(_) => true,
        }
    }

    pub(crate) fn domain(&self, script: &Script, earlier: &[Value]) -> Result<Domain, Problem> {
        match self {
            Kind::From(list) => Ok(Domain::Things(items(script, list, earlier)?.len())),
            other => other.nested_domain(script, earlier),
        }
    }

    fn nested_domain(&self, script: &Script, earlier: &[Value]) -> Result<Domain, Problem> {
        let bound = |code: &Option<Code>| {
            code.as_ref().map(|code| number(script, code, earlier)).transpose()
        };
        Ok(match self {
            Kind::Range { min, max, whole } => {
                let (min, max) = match (bound(min)?, bound(max)?) {
                    (None, None) => (-WIDEST - 1.0, WIDEST),
                    (min, max) => {
                        let min = min.unwrap_or(0.0);
                        (min, max.unwrap_or(if min < WIDEST { WIDEST } else { MAX_SAFE as f64 }))
                    }
                };
                if *whole {
                    Domain::Int(min.ceil() as i128, max.floor() as i128)
                } else {
                    Domain::Float(min, max)
                }
            }
            Kind::Text => Domain::Text(Arc::new(PlainText)),
            Kind::Pattern(pattern) => Domain::Text(pattern.clone()),
            Kind::OneOf(values) => Domain::OneOf(values[..].into()),
            Kind::From(list) => {
                let picked =
                    |(position, item)| Value::picked(item, Choice { position, origin: None });
                Domain::OneOf(
                    items(script, list, earlier)?.into_iter().enumerate().map(picked).collect(),
                )
            }
            Kind::List { item, min: least, max: most } => {
                let min = bound(least)?.unwrap_or(0.0);
                let max = bound(most)?.unwrap_or(min + DEFAULT_LIST_LENGTH);
                let item = item.nested_domain(script, earlier)?;
                let is_too_long =
                    max > LONGEST_LIST || min.min(max) * fewest_items(&item) > LONGEST_LIST;
                if let Some(code) = most.as_ref().or(least.as_ref()).filter(|_| is_too_long) {
                    return Err(ModelError::new(
                        &code.expr.place,
                        format!("a list may have at most {LONGEST_LIST} items in all"),
                    )
                    .into());
                }
                if max < 0.0 {
                    Domain::empty()
                } else {
                    Domain::list(item, min.ceil() as usize, max as usize)
                }
            }
        })
    }
}

/// How many items a value of `domain` has at the least, through all its lists. Any other value is one.
fn fewest_items(domain: &Domain) -> f64 {
    match domain {
        Domain::List(item, min, _) => (*min as f64 * fewest_items(item)).max(1.0),
        _ => 1.0,
    }
}

fn number(script: &Script, code: &Code, earlier: &[Value]) -> Result<f64, Problem> {
    match script.run(code, earlier)? {
        Value::Int(number) => Ok(number as f64),
        Value::Float(number) => Ok(number),
        other => Err(ModelError::new(
            &code.expr.place,
            format!("a bound must be a number, and this is {other}"),
        )
        .into()),
    }
}

/// The items that `from` offers.
pub(crate) fn items(
    script: &Script,
    code: &Code,
    earlier: &[Value],
) -> Result<Vec<Value>, Problem> {
    match script.run(code, earlier)? {
        Value::List(items) => Ok(items),
        other => {
            let hint = matches!(other, Value::Map(_))
                .then(|| "`Object.keys(…)` lists an object's keys".to_owned());
            Err(ModelError::new(
                &code.expr.place,
                format!("`from` needs a list, and this is {other}"),
            )
            .hints(hint)
            .into())
        }
    }
}
