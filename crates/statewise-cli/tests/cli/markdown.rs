//! Reads the manual's pages.

use crate::support::repository;
use std::fs;

/// A fenced block of code.
pub struct Block {
    pub language: String,
    /// The name that follows the language, if the block is a whole file.
    pub file: Option<String>,
    pub text: String,
}

/// Every page, by its path in the repository.
pub fn pages() -> Vec<String> {
    let docs = fs::read_dir(repository().join("docs")).unwrap();
    let names = docs.map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    names.filter(|name| name.ends_with(".md")).chain(["README.md".into()]).collect()
}

pub fn read(page: &str) -> String {
    fs::read_to_string(repository().join(page)).unwrap()
}

pub fn blocks(page: &str) -> Vec<Block> {
    let block = |fenced: &str| {
        let (head, text) = fenced.split_once('\n').unwrap_or((fenced, ""));
        let (language, file) = head.split_once(' ').map_or((head, None), |(a, b)| (a, Some(b)));
        Block { language: language.into(), file: file.map(Into::into), text: format!("{text}\n") }
    };
    read(page).split("\n```").skip(1).step_by(2).map(block).collect()
}

/// The commands of a `console` block, each with the output that is shown for it.
pub fn commands(text: &str) -> Vec<(String, String)> {
    let command = |part: &str| {
        let (command, shown) = part.split_once('\n').unwrap_or((part, ""));
        (command.into(), shown.trim_end().into())
    };
    format!("\n{text}").split("\n$ ").skip(1).map(command).collect()
}

/// Whether `real` is as `shown`, in which `…` stands for any text.
pub fn is_shown_by(real: &str, shown: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return real == shown };
    // A line of `…` may also stand for no line at all.
    let rest = rest.strip_prefix('\n').unwrap_or(rest);
    real.strip_prefix(start).is_some_and(|real| {
        let mut cuts = real.char_indices().map(|(at, _)| at).chain([real.len()]);
        cuts.any(|at| is_shown_by(&real[at..], rest))
    })
}

#[test]
fn only_an_ellipsis_hides_a_difference() {
    assert!(is_shown_by("a\nb\nc: 1 s", "a\n…\nc: … s"));
    assert!(!is_shown_by("a\nb\nd", "a\n…\nc"));
    assert!(!is_shown_by("a\nb", "a"));
    assert!(!is_shown_by("b\na", "a\n…"));
}
