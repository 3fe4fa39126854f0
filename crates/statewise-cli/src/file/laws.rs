//! Reads `laws`. Each becomes an operation, whose arguments are those of its steps.

use super::keys;
use super::kinds;
use super::layout::Layout;
use super::model::{each, operation};
use super::node::{Data, Node};
use super::program::Reader;
use crate::driver::{Json, Law, LawStep, Program, Sending, Via};
use statewise_engine::Effect;
use statewise_model::{Located, ModelError, Name, Op, Template};

const FORM: &str = "a law is two sequences, as in `undo: [[add, remove_last], []]`, or a map with `left` and `right`";

impl Reader<'_> {
    pub fn laws(
        &self,
        layout: &Layout,
        program: &Program,
    ) -> Result<Vec<(Op, Sending)>, ModelError> {
        layout.laws.0.iter().map(|(name, node)| self.law(name, node, program)).collect()
    }

    fn law(
        &self,
        name: &Name,
        node: &Node,
        program: &Program,
    ) -> Result<(Op, Sending), ModelError> {
        let [left, right, args, when, expect] = match &node.data {
            Data::List(pair) if pair.len() == 2 => [pair.first(), pair.last(), None, None, None],
            Data::Map(_) => node.fields(&keys::LAW)?,
            _ => [None; 5],
        };
        let (Some(left), Some(right)) = (left, right) else {
            return Err(node.error("this is no law").hint(FORM));
        };
        let mut op =
            Op::new(Located { value: format!("law {}", name.value), place: name.place.clone() });
        op.when = when.map(|when| when.expr(self.source)).transpose()?;
        op.args = each(args.map_or(Ok(&[][..]), |args| args.entries("arguments"))?, |node| {
            kinds::read(node, self.source)
        })?;
        let mut sequence = |node: &Node| {
            node.items()
                .iter()
                .map(|step| self.law_step(step, &mut op))
                .collect::<Result<Vec<_>, _>>()
        };
        let sequences = [sequence(left)?, sequence(right)?];
        let expect =
            expect.map(|expect| expect.expr(self.source).map(Template::hole)).transpose()?;

        let is_reading = |op: &Op| op.effect == Effect::Readonly && op.args.is_empty();
        let is_visible = !program.has_memory()
            || program.database.is_some()
            || !self.model.observe.is_empty()
            || self.model.ops.iter().any(is_reading);
        if sequences.iter().all(Vec::is_empty) {
            return Err(node.error("both sequences are empty, so this law cannot fail"));
        } else if expect.is_none() && !is_visible {
            let hint =
                "mark an operation without arguments that shows it as `readonly`, or add `observe`";
            return Err(ModelError::new(
                &name.place,
                "this law compares states, but nothing shows what the program holds in memory",
            )
            .hint(hint));
        }
        let law = Law { name: name.value.clone(), sequences, expect, written: node.literal()? };
        Ok((op, Sending { via: Some(Via::Law(law)), ..Sending::default() }))
    }

    /// An argument that the step does not give is the `law`'s of that name, which it gains if it must.
    fn law_step(&self, node: &Node, law: &mut Op) -> Result<LawStep, ModelError> {
        let (index, given) = operation(node, self.model)?;
        let op = &self.model.ops[index];
        if let Some((name, _)) =
            given.iter().find(|(name, _)| op.args.iter().all(|(own, _)| own.value != name.value))
        {
            return Err(ModelError::new(
                &name.place,
                format!("`{}` has no argument `{}`", op.name.value, name.value),
            ));
        }
        let mut args = Vec::new();
        for (name, kind) in &op.args {
            if let Some((_, node)) = given.iter().find(|(own, _)| own.value == name.value) {
                args.push(self.json(node)?);
                continue;
            }
            if law.args.iter().all(|(own, _)| own.value != name.value) {
                law.args.push((name.clone(), kind.clone()));
            }
            args.push(Json::Text(Template::hole(name.clone())));
        }
        Ok(LawStep { op: index, args })
    }
}
