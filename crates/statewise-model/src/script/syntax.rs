//! Questions about JavaScript text, answered by asking the compiler whether a variation of it
//! compiles. That spares a second parser, which could disagree with the first.

use crate::source::{mentions, words};
use rquickjs::context::intrinsic;
use rquickjs::{Context, Ctx, Runtime};

/// Whether a text is an expression or statements.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Expression,
    Statements,
}

impl Form {
    /// A function that runs `text`.
    pub(crate) fn wrap(self, parameters: &str, text: &str) -> String {
        match self {
            Form::Expression => format!(
                "(function({parameters}) {{ return ({}\n); }})",
                text.trim_end().trim_end_matches(';')
            ),
            Form::Statements => format!("(function({parameters}) {{ {text}\n}})"),
        }
    }
}

/// A JavaScript compiler, for asking about code that has not been compiled for a model.
pub struct Syntax(Context);

impl Default for Syntax {
    fn default() -> Syntax {
        let context = Runtime::new().and_then(|runtime| {
            Context::custom::<(intrinsic::Eval, intrinsic::RegExpCompiler)>(&runtime)
        });
        Syntax(context.expect("there is memory for a JavaScript context"))
    }
}

impl Syntax {
    pub(crate) fn is_expression(&self, text: &str) -> bool {
        self.0.with(|ctx| compiles(&ctx, Form::Expression, text))
    }

    pub(crate) fn is_statements(&self, text: &str) -> bool {
        self.0.with(|ctx| compiles(&ctx, Form::Statements, text))
    }

    /// Whether the statements `text` have a variable of their own called `name`.
    pub(crate) fn declares(&self, text: &str, name: &str) -> bool {
        mentions(text, name)
            && self.is_statements(text)
            && !self.is_statements(&format!("let {name}; {text}"))
    }

    /// The names in `text` that are `wanted`, given what follows them, with their offsets. Fields,
    /// strings and comments are left out.
    pub(crate) fn names<'t>(
        &self,
        text: &'t str,
        wanted: impl Fn(&str, &str) -> bool,
    ) -> Vec<(usize, &'t str)> {
        let form = if self.is_expression(text) { Form::Expression } else { Form::Statements };
        let offsets: Vec<_> = self.0.with(|ctx| {
            let parsed = Parsed { ctx: &ctx, form, text };
            let is_wanted = |(offset, word): &(usize, &str)| {
                wanted(word, text[offset + word.len()..].trim_start())
                    && parsed.is_code(*offset, word.len())
            };
            parsed.names().filter(is_wanted).map(|(offset, word)| (offset, word.len())).collect()
        });
        offsets
            .into_iter()
            .map(|(offset, length)| (offset, &text[offset..offset + length]))
            .collect()
    }
}

/// Whether `text` begins with the sign of a plain assignment.
pub(crate) fn begins_assignment(text: &str) -> bool {
    text.strip_prefix('=').is_some_and(|rest| !rest.starts_with(['=', '>']))
}

fn compiles(ctx: &Ctx, form: Form, text: &str) -> bool {
    // The `throw` is reached only if all of it compiles. Nothing else runs, even if the text
    // closes the function.
    let _ = ctx.eval::<(), _>(format!("throw 0; {}", form.wrap("", text)));
    ctx.catch().is_int()
}

/// Whether `name` may be declared.
pub(crate) fn is_identifier(ctx: &Ctx, name: &str) -> bool {
    words(name).next() == Some((0, name))
        && name != "undefined"
        && compiles(ctx, Form::Statements, &format!("let {name};"))
}

/// Text that compiles, to be asked about.
pub(crate) struct Parsed<'a, 'js> {
    pub ctx: &'a Ctx<'js>,
    pub form: Form,
    pub text: &'a str,
}

impl<'a> Parsed<'a, '_> {
    fn compiles_with(&self, offset: usize, length: usize, replacement: &str) -> bool {
        compiles(
            self.ctx,
            self.form,
            &[&self.text[..offset], replacement, &self.text[offset + length..]].concat(),
        )
    }

    /// Whether the text at `offset` is code. A string, a comment or a pattern can hold an `@`.
    fn is_code(&self, offset: usize, length: usize) -> bool {
        !self.compiles_with(offset, length, "@")
    }

    /// The words that are not a field or part of a longer name, with their offsets.
    pub(crate) fn names(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let text = self.text;
        words(text).filter(move |(offset, word)| {
            let before = text[..*offset].trim_end();
            let field = before.ends_with('.') && !before.ends_with("...");
            !field
                && !text[..*offset].ends_with('$')
                && !text[offset + word.len()..].starts_with('$')
        })
    }

    /// The offsets at which the text uses `name`, if it surely does not declare it.
    /// Only a use can be swapped for a member expression. That must not begin with a keyword, as
    /// QuickJS takes `const { this.b } = c` for `const { this: b } = c`.
    pub(crate) fn free_uses(&self, name: &str) -> Vec<usize> {
        if !is_identifier(self.ctx, name) {
            return Vec::new();
        }
        // Each question compiles the whole text, so this stops at the first declaration.
        self.names()
            .filter(|(offset, word)| *word == name && self.is_code(*offset, name.len()))
            .map(|(offset, _)| self.compiles_with(offset, name.len(), "a.b").then_some(offset))
            .collect::<Option<_>>()
            .unwrap_or_default()
    }

    /// Whether the expression as a whole is an assignment.
    pub(crate) fn is_assignment(&self) -> bool {
        self.text.match_indices('=').any(|(offset, _)| {
            let (target, rest) = self.text.split_at(offset);
            begins_assignment(rest)
                && compiles(
                    self.ctx,
                    Form::Expression,
                    target.trim_end_matches(['+', '-', '*', '|', '&', '?']),
                )
                && self.is_code(offset, 1)
        })
    }
}
