//! The grammar of one line.

use crate::import::text::split_while;

pub(super) enum Statement<'a> {
    State(Declaration<'a>),
    Description {
        name: &'a str,
        text: &'a str,
    },
    Arrow {
        source: End<'a>,
        target: End<'a>,
        label: &'a str,
    },
    /// An arrow that is not drawn, and only moves states about.
    Hidden,
    /// A brace on a line of its own, after the state that it belongs to.
    Open,
    Close,
    Divider,
}

#[derive(Default)]
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    /// What is shown in place of the name.
    pub title: Option<&'a str>,
    pub stereotypes: Vec<&'a str>,
    pub description: Option<&'a str>,
    pub opens: bool,
}

#[derive(Clone, Copy)]
pub(super) enum End<'a> {
    State(&'a str),
    /// `[*]`: the start or the end.
    Terminal(&'a str),
    /// `[H]` or `[H*]`, perhaps after the name of a state.
    History {
        of: Option<&'a str>,
        mark: &'a str,
    },
}

/// The first word in lower case, unless it is the name of a state, and what follows it.
pub(super) fn keyword(line: &str) -> (String, &str) {
    let (word, rest) = split_while(line, |c| !c.is_whitespace());
    let rest = rest.trim_start();
    let is_name = rest.starts_with(':') || arrow(rest).is_some();
    (if is_name { String::new() } else { word.to_lowercase() }, rest)
}

pub(super) fn parse(line: &str) -> Option<Statement<'_>> {
    let repeats = |symbol| line.len() > 1 && line.chars().all(|c| c == symbol);
    match keyword(line) {
        _ if line == "{" => Some(Statement::Open),
        _ if line == "}" => Some(Statement::Close),
        _ if repeats('-') || repeats('|') => Some(Statement::Divider),
        (word, rest) if word == "state" && !rest.is_empty() => {
            declaration(rest).map(Statement::State)
        }
        _ => relation(line),
    }
}

fn declaration(text: &str) -> Option<Declaration<'_>> {
    let (first, mut rest) = name(text)?;
    let mut state = Declaration { name: first, ..Declaration::default() };
    let (word, alias) = keyword(rest);
    if word == "as" {
        let (second, after) = name(alias)?;
        let (name, title) = if alias.starts_with('"') { (first, second) } else { (second, first) };
        (state.name, state.title, rest) = (name, Some(title), after);
    }
    loop {
        if let Some((stereotype, after)) = between(rest, "<<", ">>").or(between(rest, "[[", "]]")) {
            state.stereotypes.push(stereotype.trim());
            rest = after;
        } else if rest.starts_with(['#', '$']) {
            rest = split_while(rest, |c| !c.is_whitespace() && c != '{').1.trim_start();
        } else {
            break;
        }
    }
    match rest.strip_prefix('{').map(str::trim_start) {
        Some("") => state.opens = true,
        Some("}") => {}
        _ => state.description = Some(label(rest)?),
    }
    Some(state)
}

/// An arrow, a description, or a name alone.
fn relation(line: &str) -> Option<Statement<'_>> {
    let (first, rest) = end(line)?;
    let Some((shaft, rest)) = arrow(rest) else {
        let End::State(name) = first else { return None };
        return Some(match label(rest)? {
            "" => Statement::State(Declaration { name, ..Declaration::default() }),
            text => Statement::Description { name, text },
        });
    };
    let (second, rest) = end(rest.trim_start())?;
    let label = label(rest)?;
    Some(match shaft {
        _ if shaft.contains("hidden") => Statement::Hidden,
        _ if shaft.starts_with('<') => Statement::Arrow { source: second, target: first, label },
        _ => Statement::Arrow { source: first, target: second, label },
    })
}

/// What follows a colon, where the line need not go on at all.
fn label(rest: &str) -> Option<&str> {
    if matches!(rest, "" | ";") { Some(&rest[..0]) } else { rest.strip_prefix(':').map(str::trim) }
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<(&'a str, &'a str)> {
    let (inside, rest) = text.strip_prefix(open)?.split_once(close)?;
    Some((inside, rest.trim_start()))
}

/// A name, and what follows it and its style class.
fn name(text: &str) -> Option<(&str, &str)> {
    let in_name = |c: char| !c.is_whitespace() && !r#":;,-{}<>[]"#.contains(c) && c != '"';
    let (name, rest) = between(text, "\"", "\"").unwrap_or_else(|| split_while(text, in_name));
    (!name.is_empty()).then(|| (name, skip_class(rest)))
}

fn skip_class(text: &str) -> &str {
    let in_class = |c: char| c.is_alphanumeric() || c == '_';
    let text = text.trim_start();
    text.strip_prefix(":::").map_or(text, |class| split_while(class, in_class).1.trim_start())
}

fn end(text: &str) -> Option<(End<'_>, &str)> {
    let (of, rest) = name(text).map_or((None, text), |(name, rest)| (Some(name), rest));
    Some(match (of, between(rest, "[", "]")) {
        (None, Some((mark @ "*", rest))) => (End::Terminal(mark), skip_class(rest)),
        (_, Some((mark @ ("H" | "H*"), rest))) => (End::History { of, mark }, rest),
        _ => (End::State(of?), rest),
    })
}

/// An arrow such as `-->`, `<-` or `-left[#red]->`, and what follows it.
fn arrow(text: &str) -> Option<(&str, &str)> {
    let reversed = text.strip_prefix('<');
    let tail = skip_style(reversed.unwrap_or(text).strip_prefix('-')?.trim_start_matches('-'));
    let (word, after) = split_while(tail, |c| c.is_ascii_lowercase());
    let is_direction = ["up", "down", "left", "right"].iter().any(|it| it.starts_with(word));
    let after = skip_style(after);
    let head =
        if is_direction && after.starts_with('-') { after.trim_start_matches('-') } else { tail };
    let rest = if reversed.is_some() { head } else { head.strip_prefix('>')? };
    Some(text.split_at(text.len() - rest.len()))
}

fn skip_style(text: &str) -> &str {
    match between(text, "[", "]") {
        Some((style, rest)) if !matches!(style, "*" | "H" | "H*") => rest,
        _ => text,
    }
}
