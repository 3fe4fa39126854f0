//! Puts another version in place of a model's program, together with what belongs to that version.

use super::program::{Command, Program, Resident, Via};
use statewise_model::{Located, Template};
use std::path::{Path, PathBuf};

/// The file that `word` of `command` names, if it is one.
fn file(command: &Command, word: &Template, here: &Path) -> Option<PathBuf> {
    let text =
        word.constant(&[("here", &here.to_string_lossy())]).filter(|text| text.contains('/'))?;
    Some(command.base.join(text).components().collect::<PathBuf>()).filter(|path| path.exists())
}

/// How the words of two versions differ.
struct Exchange<'a> {
    /// What each starts with, up to where they are alike to the end.
    words: [&'a [Template]; 2],
    /// The folders that the last files among those words lie in.
    folders: Option<[PathBuf; 2]>,
    version: &'a Command,
    here: &'a Path,
}

impl<'a> Exchange<'a> {
    fn new(replaced: &'a Command, version: &'a Command, here: &'a Path) -> Exchange<'a> {
        let pairs = replaced.words[1..].iter().rev().zip(version.words[1..].iter().rev());
        let shared = pairs.take_while(|(old, new)| old.is_like(new)).count();
        let words =
            [replaced, version].map(|command| &command.words[..command.words.len() - shared]);
        let folder = |command, words: &[Template]| {
            words
                .iter()
                .rev()
                .find_map(|word| Some(file(command, word, here)?.parent()?.to_owned()))
        };
        let folders = folder(replaced, words[0]).zip(folder(version, words[1])).map(Into::into);
        Exchange { words, folders, version, here }
    }

    fn apply(&self, command: &mut Command) {
        let [old, new] = self.words;
        if command
            .words
            .get(..old.len())
            .is_some_and(|start| start.iter().zip(old).all(|(a, b)| a.is_like(b)))
        {
            command.words.splice(..old.len(), new.iter().cloned());
            command.base.clone_from(&self.version.base);
        } else if let Some([from, to]) = self.folders.as_ref().filter(|[from, to]| from != to) {
            let counterpart = |word: &Template| {
                let path = to.join(file(command, word, self.here)?.strip_prefix(from).ok()?);
                let text = Located {
                    value: path.to_string_lossy().into_owned(),
                    place: word.place.clone(),
                };
                path.exists().then(|| Template::literal(&text))
            };
            command.words = command
                .words
                .iter()
                .map(|word| counterpart(word).unwrap_or_else(|| word.clone()))
                .collect();
        }
    }
}

impl Command {
    pub fn is_like(&self, other: &Command) -> bool {
        self.words.len() == other.words.len()
            && self.words.iter().zip(&other.words).all(|(a, b)| a.is_like(b))
    }
}

impl Program {
    /// The same with another version of the program. A command that starts as the program does, or
    /// that names a file beside it, is taken from that version too.
    pub fn with_version(&self, version: Command) -> Program {
        let mut program = self.clone();
        let replaced = match &mut program.resident {
            Some((_, command)) => Some(std::mem::replace(command, version.clone())),
            None if program.url.is_some() => {
                (program.url, program.resident) = (None, Some((Resident::Server, version.clone())));
                None
            }
            None => program.command.replace(version.clone()),
        };
        let Some(replaced) = replaced else { return program };
        let exchange = Exchange::new(&replaced, &version, &self.here);
        let of_ops = program.ops.iter_mut().filter_map(|op| match &mut op.via {
            Some(Via::Run { command, .. }) => command.as_mut(),
            _ => None,
        });
        let client = program.command.iter_mut().filter(|_| self.resident.is_some());
        program
            .prepare
            .iter_mut()
            .chain(client)
            .chain(of_ops)
            .for_each(|command| exchange.apply(command));
        program
    }

    /// Whether any step would run what `other` has in its place.
    pub fn is_reached_as(&self, other: &Program) -> bool {
        let is_replaced =
            |(own, other): (&super::Sending, &super::Sending)| match (&own.via, &other.via) {
                (
                    Some(Via::Run { command: Some(own), .. }),
                    Some(Via::Run { command: Some(other), .. }),
                ) => !own.is_like(other),
                _ => own.is_answered(),
            };
        self.resident.is_some() || self.ops.iter().zip(&other.ops).any(is_replaced)
    }
}
