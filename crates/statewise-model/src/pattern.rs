//! The argument kind `{regex}`.

use crate::{Expr, ModelError};
use regex_automata::meta::Regex;
use regex_syntax::hir::{Class, Hir, HirKind, Look};
use statewise_engine::{Language, Rng};

/// A class with more members than this, such as `.` or `\w`, gives only printable ASCII without
/// `/` and `~`, if it has any: a path must be asked for by name.
const LARGE_CLASS: u32 = 256;

const LONGEST_REPEAT: usize = 60;

/// Repeats within repeats multiply. After this many random choices, a text ends in the simplest way.
const MOST_CHOICES: usize = 10_000;

/// The texts that a regular expression matches as a whole.
#[derive(Debug)]
pub struct Pattern {
    root: Node,
    matcher: Regex,
    simplest: String,
    /// Whether `root` gives every match, so that listing its texts lists them all.
    complete: bool,
}

#[derive(Debug)]
enum Node {
    Literal(String),
    Chars(Vec<char>),
    Repeat(Box<Node>, usize, Option<usize>),
    Concat(Vec<Node>),
    Either(Vec<Node>),
}

impl Pattern {
    /// Reads a regular expression.
    pub fn new(regex: &Expr) -> Result<Pattern, ModelError> {
        let error = |cause| unusable(regex, cause);
        let hir = parse(regex)?;
        let mut complete = true;
        let root =
            Node::of(&hir, &mut complete).ok_or_else(|| error("part of it matches nothing"))?;
        let whole = Hir::concat(vec![Hir::look(Look::Start), hir, Hir::look(Look::End)]);
        let matcher = compile(regex, &whole)?;
        let mut rng = Rng::new(0, 0);
        let random = std::iter::repeat_with(|| root.random_text(&mut rng, 4));
        let simplest = std::iter::once(root.text(&mut |_| 0, 0))
            .chain(random.take(256))
            .find(|text| matcher.is_match(text));
        let simplest = simplest.ok_or_else(|| error("no text was found that matches it"))?;
        Ok(Pattern { root, matcher, simplest, complete })
    }
}

pub(crate) fn parse(regex: &Expr) -> Result<Hir, ModelError> {
    regex_syntax::parse(&regex.value).map_err(|error| {
        let cause = match error {
            regex_syntax::Error::Parse(error) => error.kind().to_string(),
            regex_syntax::Error::Translate(error) => error.kind().to_string(),
            other => other.to_string(),
        };
        ModelError::new(&regex.place, format!("this is no regular expression: {cause}"))
    })
}

/// Compiles `hir`, which has been made from `regex`.
pub(crate) fn compile(regex: &Expr, hir: &Hir) -> Result<Regex, ModelError> {
    let too_large = |_| unusable(regex, "it is too large, as with many repeats of repeats");
    Regex::builder().build_from_hir(hir).map_err(too_large)
}

fn unusable(regex: &Expr, cause: &str) -> ModelError {
    ModelError::new(&regex.place, format!("this regular expression cannot be used: {cause}"))
}

impl Node {
    fn of(hir: &Hir, complete: &mut bool) -> Option<Node> {
        let mut all = |parts: &[Hir]| {
            parts.iter().map(|part| Node::of(part, complete)).collect::<Option<_>>()
        };
        Some(match hir.kind() {
            HirKind::Empty | HirKind::Look(_) => Node::Literal(String::new()),
            HirKind::Literal(literal) => Node::Literal(String::from_utf8_lossy(&literal.0).into()),
            HirKind::Concat(parts) => Node::Concat(all(parts)?),
            HirKind::Alternation(parts) => Node::Either(all(parts)?),
            HirKind::Capture(capture) => Node::of(&capture.sub, complete)?,
            HirKind::Repetition(repeat) => Node::Repeat(
                Box::new(Node::of(&repeat.sub, complete)?),
                repeat.min as usize,
                repeat.max.map(|max| max as usize),
            ),
            HirKind::Class(class) => {
                let class = match class {
                    Class::Unicode(class) => class.clone(),
                    Class::Bytes(class) => class.to_unicode_class()?,
                };
                let members = || class.iter().flat_map(|range| range.start()..=range.end());
                let mut chars: Vec<_> = members().take(LARGE_CLASS as usize + 1).collect();
                if chars.len() > LARGE_CLASS as usize {
                    *complete = false;
                    let tame = |c: &char| (' '..'~').contains(c) && *c != '/';
                    if chars.iter().any(tame) {
                        chars.retain(tame);
                    }
                }
                chars.sort_by_key(|c| (!c.is_ascii_lowercase(), !c.is_ascii_alphanumeric(), *c));
                (!chars.is_empty()).then_some(Node::Chars(chars))?
            }
        })
    }

    fn random_text(&self, rng: &mut Rng, size: usize) -> String {
        let mut choices = 0..MOST_CHOICES;
        self.text(&mut |count| choices.next().map_or(0, |_| rng.below(count)), size)
    }

    /// The text that the choices of `below` lead to.
    fn text(&self, below: &mut dyn FnMut(usize) -> usize, size: usize) -> String {
        match self {
            Node::Literal(text) => text.clone(),
            Node::Chars(chars) => chars[below(chars.len())].into(),
            Node::Concat(parts) => parts.iter().map(|part| part.text(below, size)).collect(),
            Node::Either(parts) => parts[below(parts.len())].text(below, size),
            Node::Repeat(part, min, max) => {
                let extra = match max {
                    Some(max) if below(8) == 7 => max - min,
                    _ => below(max.map_or(size, |max| size.min(max - min)) + 1),
                };
                (0..min + extra).map(|_| part.text(below, size.isqrt())).collect()
            }
        }
    }

    fn texts(&self, limit: usize) -> Option<Vec<String>> {
        let join = |heads: Vec<String>, part: &Node| {
            let tails = part.texts(limit / heads.len())?;
            Some(
                heads
                    .iter()
                    .flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")))
                    .collect(),
            )
        };
        let texts: Vec<String> = match self {
            Node::Literal(text) => vec![text.clone()],
            Node::Chars(chars) => chars.iter().map(char::to_string).collect(),
            Node::Concat(parts) => parts.iter().try_fold(vec![String::new()], join)?,
            Node::Either(parts) => {
                parts.iter().map(|part| part.texts(limit)).collect::<Option<Vec<_>>>()?.concat()
            }
            Node::Repeat(part, min, max) => {
                let times =
                    |count| std::iter::repeat_n(&**part, count).try_fold(vec![String::new()], join);
                (*min..=max.filter(|max| *max <= limit)?)
                    .map(times)
                    .collect::<Option<Vec<_>>>()?
                    .concat()
            }
        };
        (texts.len() <= limit).then_some(texts)
    }
}

impl Language for Pattern {
    fn draw(&self, rng: &mut Rng, size: usize) -> String {
        // Word boundaries can spoil a draw.
        let size = size.min(LONGEST_REPEAT);
        let mut draws = std::iter::repeat_with(|| self.root.random_text(rng, size)).take(16);
        draws.find(|text| self.contains(text)).unwrap_or_else(|| self.simplest())
    }

    fn contains(&self, text: &str) -> bool {
        self.matcher.is_match(text)
    }

    fn simplest(&self) -> String {
        self.simplest.clone()
    }

    fn members(&self, limit: usize) -> Option<Vec<String>> {
        let texts = self.complete.then(|| self.root.texts(limit))??;
        Some(texts.into_iter().filter(|text| self.contains(text)).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(regex: &str) -> Result<Pattern, ModelError> {
        Pattern::new(&Expr { value: regex.into(), place: 0..0 })
    }

    #[test]
    fn draws_match_and_vary() {
        for regex in [r"^\d{2,4}$", "[a-c]+(-[xyé]{1,2})?", r"\w+\b.*", "a|bb|c{3}"] {
            let (pattern, mut rng) = (pattern(regex).unwrap(), Rng::new(3, 0));
            let texts: std::collections::HashSet<_> =
                (0..200).map(|_| pattern.draw(&mut rng, 4)).collect();
            assert!(texts.len() >= 3, "{regex}");
            assert!(
                texts.iter().all(|text| pattern.contains(text) && !text.contains('/')),
                "{regex}"
            );
        }
    }

    #[test]
    fn repeats_of_repeats_stay_short() {
        let (pattern, mut rng) =
            (pattern(&format!("a{}", "+".repeat(25))).unwrap(), Rng::new(3, 0));
        let lengths = (0..5).map(|_| pattern.draw(&mut rng, usize::MAX).len());
        assert!((2..MOST_CHOICES).contains(&lengths.max().unwrap()));
    }

    #[test]
    fn only_finite_patterns_are_listed() {
        assert_eq!(
            pattern("[ab]{1,2}").unwrap().members(10).unwrap(),
            ["a", "b", "aa", "ab", "ba", "bb"]
        );
        for regex in ["a+", "[a-z]{3}", "."] {
            assert_eq!(pattern(regex).unwrap().members(1000), None, "{regex}");
        }
    }

    #[test]
    fn unusable_patterns_are_refused() {
        for regex in ["(", "a^b", "(?=a)", r"[^\s\S]"] {
            assert!(pattern(regex).is_err(), "{regex}");
        }
    }
}
