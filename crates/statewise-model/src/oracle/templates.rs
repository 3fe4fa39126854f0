//! Compiles templates, and fills them in the current state.

use crate::script::Role;
use crate::template::spell;
use crate::{ModelError, Op, Oracle, Template, TemplateId};
use statewise_engine::{Stop, Value};

impl Oracle {
    /// Compiles a template that may read the arguments of `op` and the names in `extra`.
    /// An argument or a variable hides an extra name.
    pub fn compile(
        &mut self,
        template: &Template,
        op: Option<usize>,
        extra: &[&str],
    ) -> Result<TemplateId, ModelError> {
        self.compile_as(Role::Template, template, op, extra)
    }

    /// Compiles the `expect` of the law `op`. Its extra names are `left` and `right`.
    pub fn compile_relation(
        &mut self,
        expect: &Template,
        op: usize,
    ) -> Result<TemplateId, ModelError> {
        self.compile_as(Role::Relation, expect, Some(op), &["left", "right"])
    }

    fn compile_as(
        &mut self,
        role: Role,
        template: &Template,
        op: Option<usize>,
        extra: &[&str],
    ) -> Result<TemplateId, ModelError> {
        let args = op.map(|op| &self.model.ops[op]).map_or_else(Vec::new, Op::arg_names);
        let hidden = |name: &&str| {
            args.contains(name) || self.script.var_names().iter().any(|var| var == name)
        };
        let extra: Vec<_> = extra
            .iter()
            .map(|name| if hidden(name) { format!("${name}") } else { name.to_string() })
            .collect();
        let parameters: Vec<_> =
            extra.iter().map(String::as_str).chain(args.iter().copied()).collect();
        self.templates.push(template.compile(&self.script, role, &parameters)?);
        Ok(TemplateId(self.templates.len() - 1))
    }

    /// The text of a template, with each value as `encoding` spells it after the text so far.
    pub fn encode(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
        encoding: fn(&str, &Value) -> String,
    ) -> Result<String, Stop> {
        let text =
            self.templates[template.0].encode(&self.script, extra.iter().chain(args), encoding);
        text.map_err(|problem| self.stop(problem))
    }

    /// The text of a template, or the value of one that is a lone hole.
    pub fn fill(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
    ) -> Result<Value, Stop> {
        self.templates[template.0]
            .fill(&self.script, extra.iter().chain(args))
            .map_err(|problem| self.stop(problem))
    }

    /// The text of a template, given the values of its extra names and of the arguments.
    pub fn text(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
    ) -> Result<String, Stop> {
        self.fill(template, extra, args).map(|value| spell(&value))
    }

    /// The words of a template: one, or one for each item if it is a lone hole that holds a list.
    pub fn words(
        &self,
        template: TemplateId,
        extra: &[Value],
        args: &[Value],
    ) -> Result<Vec<String>, Stop> {
        Ok(match self.fill(template, extra, args)? {
            Value::List(items) => items.iter().map(spell).collect(),
            other => vec![spell(&other)],
        })
    }
}
