//! Text with `${EXPR}` holes, and commands made of such words.

use crate::script::{Code, Problem, Role, Script};
use crate::source::mentions;
use crate::{Expr, ModelError, Place, Syntax};
use statewise_engine::Value;

/// Stands for a hole while a command is split into words. No command can hold it.
const HOLE: char = '\0';

/// Each `}` that might close a hole costs a compilation.
const MOST_BRACES: usize = 1000;

/// Text with holes.
#[derive(Clone, Debug)]
pub struct Template {
    /// The text around the holes: one piece more than there are holes.
    pieces: Vec<String>,
    pub(crate) holes: Vec<Expr>,
    /// Whether it is one hole without quotes, so that a list there gives several words.
    lone: bool,
    /// Where it is written.
    pub place: Place,
}

/// A template that an [`crate::Oracle`] has compiled.
#[derive(Clone, Copy, Debug)]
pub struct TemplateId(pub(crate) usize);

impl Template {
    /// Reads text in which `${EXPR}` is a hole and `$${` is a literal `${`.
    pub fn parse(syntax: &Syntax, text: &Expr) -> Result<Template, ModelError> {
        let (mut pieces, mut holes) = (Vec::new(), Vec::new());
        let (mut piece, mut rest) = (String::new(), text.value.as_str());
        while let Some((before, after)) = rest.split_once("${") {
            rest = after;
            if let Some(before) = before.strip_suffix('$') {
                piece += &format!("{before}${{");
                continue;
            }
            let mut ends = after.match_indices('}').map(|(end, _)| end).take(MOST_BRACES);
            let end = ends.find(|end| syntax.is_expression(&after[..*end])).ok_or_else(|| {
                ModelError::new(
                    &text.place,
                    "`${` is not followed by a JavaScript expression and `}`",
                )
                .hint("for a literal `${`, write `$${`")
            })?;
            pieces.push(std::mem::take(&mut piece) + before);
            holes.push(Expr { value: after[..end].to_owned(), place: text.place.clone() });
            rest = &after[end + 1..];
        }
        pieces.push(piece + rest);
        Ok(Template { lone: pieces == ["", ""], pieces, holes, place: text.place.clone() })
    }

    /// `text` as it is, whatever it holds.
    pub fn literal(text: &Expr) -> Template {
        Template {
            pieces: vec![text.value.clone()],
            holes: Vec::new(),
            lone: false,
            place: text.place.clone(),
        }
    }

    /// The value of `expr`.
    pub fn hole(expr: Expr) -> Template {
        Template {
            pieces: vec![String::new(); 2],
            place: expr.place.clone(),
            holes: vec![expr],
            lone: true,
        }
    }

    /// Splits `text` into words as a shell would, before any hole is filled.
    pub fn parse_words(syntax: &Syntax, text: &Expr) -> Result<Vec<Template>, ModelError> {
        let whole = Template::parse(syntax, text)?;
        let words = shlex::split(&whole.pieces.join(&HOLE.to_string()))
            .filter(|_| !text.value.contains(HOLE));
        let words = words.ok_or_else(|| {
            ModelError::new(&text.place, "this cannot be split into words: a quote is not closed")
        })?;
        if words.iter().map(|word| word.matches(HOLE).count()).sum::<usize>() < whole.holes.len() {
            let message = "a word that starts with `#` begins a comment, which drops a `${…}` here";
            return Err(ModelError::new(&text.place, message).hint("put the word in quotes"));
        }
        let bare = whole.pieces.iter().map(|before| !before.ends_with(['"', '\'']));
        let mut holes = whole.holes.into_iter().zip(bare);
        let word = |word: &String| {
            let pieces: Vec<_> = word.split(HOLE).map(str::to_owned).collect();
            let (holes, bare): (Vec<_>, Vec<_>) = holes.by_ref().take(pieces.len() - 1).unzip();
            Template {
                lone: pieces == ["", ""] && bare == [true],
                pieces,
                holes,
                place: text.place.clone(),
            }
        };
        Ok(words.iter().map(word).collect())
    }

    /// The text, if every hole is just one of the `known` names.
    pub fn constant(&self, known: &[(&str, &str)]) -> Option<String> {
        let mut text = self.pieces[0].clone();
        for (hole, piece) in self.holes.iter().zip(&self.pieces[1..]) {
            text += known.iter().find(|(name, _)| *name == hole.value.trim())?.1;
            text += piece;
        }
        Some(text)
    }

    /// The expression in its first hole, if it has one.
    pub fn code(&self) -> &str {
        self.holes.first().map_or("", |hole| &hole.value)
    }

    /// The text before the first hole.
    pub fn start(&self) -> &str {
        &self.pieces[0]
    }

    /// Whether it is one hole and nothing else, so that the value keeps its type.
    pub fn is_lone(&self) -> bool {
        self.lone
    }

    /// Whether `other` is the same text, wherever it is written.
    pub fn is_like(&self, other: &Template) -> bool {
        let code = |hole: &Expr| hole.value.trim().to_owned();
        self.pieces == other.pieces && self.holes.iter().map(code).eq(other.holes.iter().map(code))
    }

    /// Whether a hole reads the field `name` of `object`.
    pub fn reads(&self, object: &str, name: &str) -> bool {
        self.holes.iter().any(|hole| mentions(&hole.value, object) && mentions(&hole.value, name))
    }

    /// The fields of `object` that fill a hole all by themselves.
    pub fn bare_fields(&self, object: &str) -> impl Iterator<Item = &str> {
        let fields = self
            .holes
            .iter()
            .filter_map(move |hole| hole.value.trim().strip_prefix(object)?.strip_prefix('.'));
        fields.filter(|field| mentions(field, field))
    }

    pub(crate) fn compile(
        &self,
        script: &Script,
        role: Role,
        parameters: &[&str],
    ) -> Result<Compiled, ModelError> {
        let holes = self.holes.iter().map(|hole| script.compile(hole, role, parameters));
        Ok(Compiled {
            pieces: self.pieces.clone(),
            holes: holes.collect::<Result<_, _>>()?,
            lone: self.lone,
        })
    }
}

pub(crate) struct Compiled {
    pieces: Vec<String>,
    holes: Vec<Code>,
    lone: bool,
}

/// Text as it is, and any other value as JSON.
pub fn spell(value: &Value) -> String {
    match value {
        Value::Text(text) => text.clone(),
        other => other.to_json(),
    }
}

impl Compiled {
    /// The filled text, or the value of a lone hole.
    pub(crate) fn fill<'a>(
        &self,
        script: &Script,
        args: impl Iterator<Item = &'a Value> + Clone,
    ) -> Result<Value, Problem> {
        if self.lone {
            return script.run(&self.holes[0], args);
        }
        self.encode(script, args, |_, value| spell(value)).map(Value::Text)
    }

    /// The text, with each value as `encoding` spells it after the text so far.
    pub(crate) fn encode<'a>(
        &self,
        script: &Script,
        args: impl Iterator<Item = &'a Value> + Clone,
        encoding: fn(&str, &Value) -> String,
    ) -> Result<String, Problem> {
        let mut text = self.pieces[0].clone();
        for (hole, piece) in self.holes.iter().zip(&self.pieces[1..]) {
            text += &encoding(&text, &script.run(hole, args.clone())?);
            text += piece;
        }
        Ok(text)
    }
}
