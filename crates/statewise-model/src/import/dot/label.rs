//! The ways in which tools write inputs and outputs on an edge.

use super::tokens::{Kind, Token};

/// An input and its output, as slices of a label.
pub(super) type Reaction<'a> = (&'a str, Option<&'a str>);

/// The reactions on `label`, if it is in a known form.
pub(super) fn reactions(label: Token<'_>) -> Option<Vec<Reaction<'_>>> {
    let reactions = match label.kind {
        Kind::Html => {
            let rows = label.raw.split("</tr>").flat_map(|row| row.split("</TR>"));
            rows.map(row).collect::<Option<Vec<_>>>()?.concat()
        }
        _ => lines(&plain_lines(label.raw))?,
    };
    let named = !reactions.is_empty() && reactions.iter().all(|(input, _)| !input.is_empty());
    named.then_some(reactions)
}

fn plain_lines(label: &str) -> Vec<&str> {
    let lines = label.split(r"\n").flat_map(|line| line.split(r"\l"));
    let lines = lines.flat_map(|line| line.split(r"\r")).flat_map(written_lines);
    lines.map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// A line break within quotes is drawn as one, unless a backslash continues the line.
fn written_lines(text: &str) -> Vec<&str> {
    let is_continued = |end: usize| text[..end].trim_end_matches('\r').ends_with('\\');
    let ends = text.match_indices('\n').map(|(end, _)| end).filter(|end| !is_continued(*end));
    let mut start = 0;
    ends.chain([text.len()]).map(|end| &text[std::mem::replace(&mut start, end)..end]).collect()
}

/// A row of a table, or an HTML label without one.
fn row(html: &str) -> Option<Vec<Reaction<'_>>> {
    let between_tags = html.split('<').map(|tag| tag.split_once('>').map_or(tag, |(_, text)| text));
    let cells: Vec<_> = between_tags.map(str::trim).filter(|cell| !cell.is_empty()).collect();
    match cells[..] {
        [input, "/"] => Some(vec![(input, None)]),
        [input, "/", output] => Some(vec![(input, Some(output))]),
        [inputs, output] if !inputs.contains('/') && html.to_lowercase().contains("<br") => {
            Some(inputs.split('|').map(|input| (input.trim(), Some(output))).collect())
        }
        _ => lines(&cells),
    }
}

/// Several lines are several reactions only if each has a slash.
fn lines<'a>(lines: &[&'a str]) -> Option<Vec<Reaction<'a>>> {
    let separate = lines.len() == 1 || lines.iter().all(|line| line.contains('/'));
    let pairs = lines.iter().map(|line| pairs(line)).collect::<Option<Vec<_>>>()?;
    separate.then(|| pairs.into_iter().flatten().flat_map(pair).collect())
}

/// A slash between spaces goes first, so that an input may hold a path.
fn slash_of(text: &str) -> &'static str {
    if text.contains(" / ") { " / " } else { "/" }
}

/// An output may hold commas too, so it is unclear what is meant where only some parts have a slash.
fn pairs(line: &str) -> Option<Vec<&str>> {
    let parts = split_at_commas(line);
    match parts.iter().filter(|part| part.contains(slash_of(line))).count() {
        0 | 1 => Some(vec![line]),
        count => (count == parts.len()).then_some(parts),
    }
}

fn pair(pair: &str) -> impl Iterator<Item = Reaction<'_>> {
    let (inputs, output) = pair.split_once(slash_of(pair)).unwrap_or((pair, ""));
    let output = Some(output.trim()).filter(|it| !it.is_empty());
    let is_name = |input: &&str| {
        let name = input.split('(').next().unwrap_or_default().trim();
        !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    let several = Some(split_at_commas(inputs)).filter(|inputs| inputs.iter().all(is_name));
    several.unwrap_or(vec![inputs]).into_iter().map(move |input| (input.trim(), output))
}

/// A comma within brackets or quotes is part of a name such as `ACK(1,2)`.
fn split_at_commas(text: &str) -> Vec<&str> {
    let (mut depth, mut in_quotes) = (0, false);
    Vec::from_iter(text.split(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        in_quotes ^= c == '"';
        c == ',' && depth == 0 && !in_quotes
    }))
}
