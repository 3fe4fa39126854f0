//! A program's folder and database: reading their state, keeping it, and returning to it.

use super::action::Reply;
use super::folder::{Content, Filter, Folder, Tree};
use super::inspect::{Current, Reader, image};
use super::known::Known;
use super::memory::Charge;
use super::program::{Database, Program};
use super::state::State;
use crate::database::{self, Postgres, ReadError, Sqlite, Template};
use statewise_engine::Stop;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The memory that all jobs may spend on snapshots and known results, besides the current folders.
const MEMORY: usize = 512 << 20;

/// What a copy on a PostgreSQL server counts as, which bounds their number.
const COST_OF_A_TEMPLATE: usize = 32 << 20;

/// A running program can change its database file while it is being read.
const READINGS: usize = 3;

pub struct Storage {
    pub current: Rc<Current>,
    folder: Folder,
    memory: usize,
}

/// A state that can be returned to.
pub struct Kept(Rc<State>, Option<(Rc<Template>, Charge)>);

fn disk(error: io::Error) -> Stop {
    Stop::Broken(format!("cannot use the program's folder: {error}"))
}

impl Storage {
    /// It gets its share of the memory, as one of this many `copies` of the program.
    pub fn new(program: &Program, copies: usize) -> Result<Storage, Stop> {
        let no_folder = |error| Stop::Broken(format!("cannot make a scratch folder: {error}"));
        let (reader, database) = match &program.database {
            Some(Database::Sqlite(path)) => {
                let sqlite = Sqlite::new(program.ignored_columns.clone()).map_err(no_folder)?;
                (Reader::Sqlite(sqlite.into(), path.clone()), Some(path.clone()))
            }
            _ => (Reader::None, None),
        };
        let mut folder = Folder::new(
            Filter { ignored: program.ignored.clone(), database },
            program.resident.is_some(),
        )
        .map_err(no_folder)?;
        let state =
            State::new(folder.scan().map_err(no_folder)?, Ok(Rc::default()), folder.meter());
        let current = Current {
            dir: folder.dir().to_owned(),
            state: Rc::new(state).into(),
            reader: reader.into(),
        };
        Ok(Storage { current: Rc::new(current), folder, memory: MEMORY / copies })
    }

    /// Makes a database on the server at `url`. Returns its URL, and the spellings of the password.
    pub fn connect(&mut self, url: &str, program: &Program) -> Result<(String, Vec<String>), Stop> {
        let postgres = Postgres::new(url, program.ignored_columns.clone()).map_err(Stop::Broken)?;
        let access = (postgres.url().to_owned(), postgres.passwords());
        self.current.reader.replace(Reader::Postgres(postgres.into()));
        Ok(access)
    }

    pub fn dir(&self) -> &Path {
        self.folder.dir()
    }

    pub fn filter(&self) -> &Filter {
        self.folder.filter()
    }

    pub fn state(&self) -> Rc<State> {
        self.current.state.borrow().clone()
    }

    /// Whether a [`State`] is all that it takes to return to one.
    pub fn is_in_memory(&self) -> bool {
        !matches!(*self.current.reader.borrow(), Reader::Postgres(_))
    }

    pub fn is_short_of_memory(&self) -> bool {
        self.folder.meter().bytes() > self.memory + self.state().tree.totals.bytes
    }

    /// On a full disk any program fails, and that is no fault of its own.
    pub fn check_space(&self) -> Result<(), Stop> {
        match rustix::fs::statvfs(self.dir()) {
            Ok(space) if space.f_blocks > 0 && space.f_bavail == 0 => {
                Err(disk(io::Error::other("the disk is full; TMPDIR says where it goes")))
            }
            _ => Ok(()),
        }
    }

    /// `reply`, as what led to the current state.
    pub fn known(&self, reply: Reply) -> Rc<Known> {
        Known::new(reply, self.state(), self.folder.meter())
    }

    /// Makes `state` the current one, without touching the disk.
    pub fn enter(&mut self, state: Rc<State>) {
        self.current.state.replace(state);
    }

    /// Puts the current state on disk, for a program to change. A scan must follow.
    pub fn lend(&mut self) -> Result<(), Stop> {
        self.folder.restore(&self.state().tree).map_err(disk)?;
        self.folder.hand_over();
        Ok(())
    }

    pub fn write(&mut self, name: &Path, text: &str) -> Result<(), Stop> {
        self.folder
            .write(name, text)
            .map_err(|error| Stop::Broken(format!("cannot write {}: {error}", name.display())))
    }

    /// Notes that a program may have changed the disk since the last scan.
    pub fn note_changes(&mut self) {
        self.folder.hand_over();
    }

    /// Makes what is on disk and in the database the current state.
    pub fn scan(&mut self) -> Result<(), Stop> {
        for _ in 0..READINGS {
            let tree = self.folder.scan().map_err(disk)?;
            let content = match self.read_database(&tree) {
                Ok(content) => Ok(content),
                Err(ReadError::Corrupt(cause)) => Err(cause),
                Err(ReadError::Failed(cause)) => {
                    return Err(Stop::Broken(format!(
                        "cannot read the program's database: {cause}"
                    )));
                }
            };
            self.enter(Rc::new(State::new(tree, content, self.folder.meter())));
            if self.state().content.is_ok() {
                break;
            }
        }
        Ok(())
    }

    fn read_database(&self, tree: &Tree) -> Result<Rc<database::Content>, ReadError> {
        match &mut *self.current.reader.borrow_mut() {
            Reader::None => self.state().content.clone().map_err(ReadError::Corrupt),
            Reader::Sqlite(sqlite, path) => match tree.get(path).map(|entry| &entry.content) {
                None | Some(Content::File(_)) => sqlite.read(image(tree, path)),
                Some(_) => Err(ReadError::Corrupt(format!(
                    "{} is no ordinary file, or may not be read",
                    path.display()
                ))),
            },
            Reader::Postgres(postgres) => postgres.read().map_err(ReadError::Failed),
        }
    }

    fn on_server<T>(
        &self,
        work: impl FnOnce(&mut Postgres) -> Result<T, String>,
    ) -> Result<Option<T>, Stop> {
        let Reader::Postgres(postgres) = &mut *self.current.reader.borrow_mut() else {
            return Ok(None);
        };
        work(postgres).map(Some).map_err(Stop::Broken)
    }

    /// Leaves nothing but copies of `files`.
    pub fn clear(&mut self, files: &[(PathBuf, PathBuf)]) -> Result<(), Stop> {
        self.on_server(Postgres::clear)?;
        self.folder.wipe().map_err(disk)?;
        for (name, origin) in files {
            self.folder.copy_in(name, origin).map_err(|error| {
                Stop::Broken(format!("cannot copy {}: {error}", origin.display()))
            })?;
        }
        self.scan()
    }

    /// The current state, if it can be made again. No program may be running.
    pub fn keep(&mut self) -> Result<Option<Kept>, Stop> {
        if !self.state().tree.restorable {
            return Ok(None);
        }
        let cost = || self.folder.meter().charge(COST_OF_A_TEMPLATE);
        Ok(match self.on_server(Postgres::save)? {
            None => Some(Kept(self.state(), None)),
            Some(saved) => saved.map(|template| Kept(self.state(), Some((template, cost())))),
        })
    }

    pub fn restore(&mut self, Kept(state, template): &Kept) -> Result<(), Stop> {
        if let Some((template, _)) = template {
            self.on_server(|postgres| postgres.restore(template))?;
        }
        self.enter(state.clone());
        Ok(())
    }
}
