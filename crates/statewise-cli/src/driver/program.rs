//! How a model says that its program is to be run.

use globset::GlobSet;
use statewise_model::Template;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub struct Program {
    /// The model's folder.
    pub here: PathBuf,
    pub command: Option<Command>,
    pub prepare: Vec<Command>,
    pub env: Vec<(String, Template)>,
    /// Each file's path in the folder, and where it is copied from.
    pub files: Vec<(PathBuf, PathBuf)>,
    pub timeout: Duration,
    pub ignored: GlobSet,
    pub snapshots: bool,
    /// In the order of the model's operations.
    pub ops: Vec<Sending>,
}

/// At least one word.
pub struct Command {
    pub words: Vec<Template>,
    /// What a first word with a slash is relative to.
    pub base: PathBuf,
}

/// What one operation does, in this order: write, wait, run.
pub struct Sending {
    pub write: Option<(Template, Template)>,
    pub wait: Option<Template>,
    pub runs_program: bool,
    /// In place of the system's command.
    pub command: Option<Command>,
    pub run: Vec<Template>,
    pub stdin: Option<Template>,
    pub readonly: bool,
}

impl Command {
    pub fn new(words: Vec<Template>, base: PathBuf) -> Option<Command> {
        (!words.is_empty()).then_some(Command { words, base })
    }
}

/// The first word of a command as it is run from the scratch folder.
pub fn locate(word: &str, base: &Path) -> String {
    match word.contains('/') {
        true => base.join(word).components().collect::<PathBuf>().to_string_lossy().into_owned(),
        false => word.to_owned(),
    }
}

impl Program {
    /// The system's command, and each one that stands in for it or comes before it.
    pub fn commands(&self) -> impl Iterator<Item = &Command> {
        self.prepare.iter().chain(&self.command).chain(self.ops.iter().flat_map(|op| &op.command))
    }

    pub fn templates(&self) -> impl Iterator<Item = &Template> {
        let of_ops = self.ops.iter().flat_map(|op| {
            op.run
                .iter()
                .chain(&op.stdin)
                .chain(&op.wait)
                .chain(op.write.iter().flat_map(|(path, text)| [path, text]))
        });
        self.commands()
            .flat_map(|command| &command.words)
            .chain(self.env.iter().map(|(_, value)| value))
            .chain(of_ops)
    }
}
