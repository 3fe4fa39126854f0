//! Finds misspelt and misplaced names before any step runs.

use super::syntax::Parsed;
use super::{Role, out};
use crate::source::words;
use crate::{Expr, ModelError, suggest};
use rquickjs::{CatchResultExt, Ctx, Filter};

/// Names that every expression has, and that a model may not take.
pub(super) const RESERVED: [&str; 4] = ["out", "old", "seen", "same"];

/// JavaScript's own names that cannot be defined again, or that our own code needs.
pub(super) const BUILT_IN: [&str; 6] = ["NaN", "Infinity", "Object", "Array", "Math", "globalThis"];

/// What a model has declared.
pub(super) struct Names {
    pub vars: Vec<String>,
    pub observed: Vec<String>,
}

fn is_global(ctx: &Ctx, name: &str) -> bool {
    // A top-level `const` is no property of the global object.
    ctx.globals().contains_key(name).unwrap_or(false)
        || super::syntax::is_identifier(ctx, name) && ctx.eval::<(), _>(name).catch(ctx).is_ok()
}

impl Names {
    pub(super) fn check(
        &self,
        parsed: &Parsed,
        expr: &Expr,
        role: Role,
        parameters: &[&str],
    ) -> Result<(), ModelError> {
        let mut checked = parameters.to_vec();
        for (_, name) in parsed.names() {
            if checked.contains(&name) {
                continue;
            }
            checked.push(name);
            let error = |message: String| ModelError::new(&expr.place, message).focus(name);
            let fields: Vec<&str> = match name {
                "out" => out::FIELDS.into(),
                "old" => self.vars.iter().map(String::as_str).collect(),
                "seen" => self.observed.iter().map(String::as_str).collect(),
                _ if is_global(parsed.ctx, name) || parsed.free_uses(name).is_empty() => continue,
                _ => {
                    return Err(error(format!("unknown name `{name}`"))
                        .hints(self.advise(parsed.ctx, name, role, parameters)));
                }
            };
            for offset in parsed.free_uses(name) {
                if name == "out" && !role.follows_program() {
                    return Err(error(
                        "`out` is known only in `status`, `do`, `output` and `expect`".into(),
                    ));
                }
                let after =
                    parsed.text[offset + name.len()..].strip_prefix('.').unwrap_or_default();
                if let Some((0, field)) =
                    words(after).next().filter(|(_, field)| !fields.contains(field))
                {
                    let known = match &fields[..] {
                        [] => format!("`{name}` has no fields in this model"),
                        _ => format!("its fields are `{}`", fields.join("`, `")),
                    };
                    let hint = suggest(field, fields).unwrap_or(known);
                    return Err(error(format!("`{name}` has no field `{field}`"))
                        .focus(field)
                        .hint(hint));
                }
            }
        }
        Ok(())
    }

    fn advise(&self, ctx: &Ctx, name: &str, role: Role, parameters: &[&str]) -> Vec<String> {
        if self.observed.iter().any(|observed| observed == name) {
            return vec![format!("did you mean `seen.{name}`?")];
        }
        if name == "Date" {
            return vec!["a model has no clock: keep the time in a variable".into()];
        }
        let globals: Vec<String> =
            ctx.globals().own_keys(Filter::new().string()).flatten().collect();
        let known = (parameters.iter().copied())
            .chain(self.vars.iter().chain(&globals).map(String::as_str));
        let general = match role {
            Role::Template => "for a literal `${`, write `$${`".to_owned(),
            Role::Before | Role::Action => {
                format!("declare a variable under `vars`; text needs quotes: '{name}'")
            }
            _ => format!("text needs quotes inside YAML's own, as in `output: \"'{name}'\"`"),
        };
        suggest(name, known).into_iter().chain([general]).collect()
    }
}
