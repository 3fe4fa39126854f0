//! Lets a model's `observe` read the current snapshot, which need not be on disk.

use super::folder::{Content, Tree, inside};
use super::state::State;
use crate::database::{Image, Postgres, QueryError, Sqlite};
use globset::GlobBuilder;
use statewise_engine::Value;
use statewise_model::Files;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

const MOST_LINKS: usize = 16;

/// What reads the program's database.
pub enum Reader {
    None,
    /// With the file's path in the folder.
    Sqlite(Box<Sqlite>, PathBuf),
    Postgres(Box<Postgres>),
}

pub struct Current {
    pub dir: PathBuf,
    pub state: RefCell<Rc<State>>,
    pub reader: RefCell<Reader>,
}

/// The SQLite database at `path`.
pub fn image<'a>(tree: &'a Tree, path: &Path) -> Image<'a> {
    let file =
        |suffix: &str| match &tree.get(format!("{}{suffix}", path.display()).as_ref())?.content {
            Content::File(blob) => Some((&blob.bytes[..], blob.hash)),
            _ => None,
        };
    Image { main: file(""), wal: file("-wal"), journal: file("-journal") }
}

impl Current {
    fn tree(&self) -> Rc<Tree> {
        self.state.borrow().tree.clone()
    }

    fn relative(&self, path: &Path) -> Option<PathBuf> {
        inside(path.strip_prefix(&self.dir).unwrap_or(path))
    }

    /// The content at `path`, through links that stay inside the folder.
    fn resolve(&self, tree: &Tree, mut path: PathBuf) -> Option<Content> {
        for _ in 0..MOST_LINKS {
            let entry = path.ancestors().find_map(|ancestor| tree.get(ancestor))?;
            let rest = path.strip_prefix(&entry.path).ok()?;
            let Content::Link(target) = &entry.content else {
                return (entry.path == path).then(|| entry.content.clone());
            };
            path = self.relative(&entry.path.parent()?.join(target).join(rest))?;
        }
        None
    }
}

impl Files for Current {
    fn read(&self, path: &str) -> Result<Option<String>, String> {
        let name = self
            .relative(path.strip_prefix("~/").unwrap_or(path).as_ref())
            .ok_or_else(|| format!("{path} is outside the program's folder"))?;
        match self.resolve(&self.tree(), name) {
            Some(Content::File(blob)) => {
                Ok(Some(String::from_utf8_lossy(&blob.bytes).into_owned()))
            }
            Some(Content::Opaque) => Err(format!("{path} is locked, or is no ordinary file")),
            _ => Ok(None),
        }
    }

    fn list(&self, glob: &str) -> Result<Vec<String>, String> {
        let glob = GlobBuilder::new(glob.trim_start_matches("./"))
            .literal_separator(true)
            .build()
            .map_err(|error| error.to_string())?;
        let (matcher, tree) = (glob.compile_matcher(), self.tree());
        let files = tree.entries.iter().filter(|entry| {
            !matches!(entry.content, Content::Folder) && matcher.is_match(&entry.path)
        });
        let mut paths: Vec<_> =
            files.map(|entry| entry.path.to_string_lossy().into_owned()).collect();
        paths.sort();
        Ok(paths)
    }

    fn query(&self, query: &str) -> Result<Value, String> {
        let state = self.state.borrow();
        let rows = match &mut *self.reader.borrow_mut() {
            Reader::None => return Err("`sql` needs `system.sqlite` or `system.postgres`".into()),
            Reader::Sqlite(sqlite, path) => sqlite.query(image(&state.tree, path), query),
            Reader::Postgres(postgres) => postgres.query(query),
        };
        match rows {
            Ok(rows) => Ok(rows),
            // As a file that does not exist yet is null, a database that does not has no rows.
            Err(QueryError::Missing(_))
                if state.content.as_ref().is_ok_and(|content| content.is_empty()) =>
            {
                Ok(Value::List(Vec::new()))
            }
            Err(QueryError::Missing(cause)) => Err(format!(
                "{cause} (what the program makes later must be made in `setup` or `system.prepare`)"
            )),
            Err(QueryError::Failed(cause)) => Err(cause),
        }
    }
}
