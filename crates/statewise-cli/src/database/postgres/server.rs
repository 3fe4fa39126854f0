//! Creates, renames and drops our own databases. No other name ever reaches these statements.

use super::link::{Failure, Link};
use crate::database::TIME_LIMIT;
use crate::last_resort::{Kind, Leftover};
use crate::terminal::warn;
use postgres::Config;
use postgres::error::SqlState;
use postgres::types::Type;
use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// A role's own settings must not make a copy time out or the connection read-only.
const SETTINGS: &str = "SET synchronous_commit = off; SET statement_timeout = '5min';
    SET lock_timeout = 0; SET default_transaction_read_only = off";

/// The server would wait for a connection to end too, but looks only every 100 ms.
const EVICTION_POLL: Duration = Duration::from_micros(300);

type Chore = Box<dyn FnOnce(&mut Link) + Send>;

pub struct Server {
    link: RefCell<Link>,
    prefix: String,
    named: Cell<u64>,
    /// Copying and dropping are slow, so a thread does them, in order, while the program runs.
    worker: Option<(Sender<Chore>, JoinHandle<()>)>,
    _leftover: Leftover,
}

/// A name of ours. The database of that name, if there is one, is dropped with it.
pub struct Database {
    pub name: String,
    server: Rc<Server>,
}

/// A database that the worker may not have made yet.
pub struct Pending {
    database: Database,
    made: Receiver<Result<(), Failure>>,
}

impl Server {
    pub fn connect(config: &Config) -> Result<Rc<Server>, Failure> {
        let [mut link, mut workers_link] =
            [(); 2].map(|()| Link::new(config.clone(), SETTINGS.into()));
        let version = "SELECT current_setting('server_version_num')::int";
        if link.with(|client, _| Ok(client.query_one(version, &[])?.get::<_, i32>(0)))? < 130_000 {
            return Err(Failure::Other("statewise needs PostgreSQL 13 or later".into()));
        }
        let (chores, queue) = mpsc::channel::<Chore>();
        let thread = thread::spawn(move || queue.iter().for_each(|chore| chore(&mut workers_link)));
        let prefix = format!("statewise_{:016x}_", RandomState::new().hash_one(std::process::id()));
        let (spare_link, listed) = (Link::new(config.clone(), SETTINGS.into()), prefix.clone());
        Ok(Rc::new(Server {
            _leftover: Leftover::new(Kind::Databases, move || drop_all(spare_link, &listed)),
            link: RefCell::new(link),
            prefix,
            named: Cell::new(0),
            worker: Some((chores, thread)),
        }))
    }

    fn later(&self, chore: impl FnOnce(&mut Link) + Send + 'static) {
        if let Some((chores, _)) = &self.worker {
            let _ = chores.send(Box::new(chore));
        }
    }

    fn new_name(self: &Rc<Server>) -> Database {
        let number = self.named.replace(self.named.get() + 1);
        Database { name: format!("{}{number}", self.prefix), server: self.clone() }
    }

    /// Starts to copy `template`, or to make an empty database.
    pub fn copy(self: &Rc<Server>, template: Option<&Database>) -> Pending {
        let (database, (done, made)) = (self.new_name(), mpsc::channel());
        let template = template.map_or("template0", |template| &template.name);
        let sql = format!("CREATE DATABASE {} TEMPLATE {template}", database.name);
        self.later(move |link| drop(done.send(link.execute(&sql))));
        Pending { database, made }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((chores, thread)) = self.worker.take() {
            drop(chores);
            let _ = thread.join();
        }
    }
}

impl Pending {
    pub fn wait(self) -> Result<Database, Failure> {
        let cause = match self.made.recv() {
            Ok(Ok(())) => return Ok(self.database),
            Ok(Err(failure)) if failure.code() == Some(&SqlState::INSUFFICIENT_PRIVILEGE) => {
                format!("{failure} (hint: ALTER ROLE … CREATEDB)")
            }
            Ok(Err(failure)) => failure.to_string(),
            Err(error) => error.to_string(),
        };
        Err(Failure::Other(format!("cannot create a PostgreSQL database: {cause}")))
    }
}

impl Database {
    /// A copy lacks what `ALTER DATABASE … SET` and `GRANT … ON DATABASE` have done.
    pub fn can_be_copied(&self) -> Result<bool, Failure> {
        let sql = "SELECT FROM pg_database WHERE datname = $1 AND datacl IS NULL
            AND NOT EXISTS (SELECT FROM pg_db_role_setting WHERE setdatabase = pg_database.oid)";
        let mut link = self.server.link.borrow_mut();
        link.with(|client, _| Ok(client.execute_typed(sql, &[(&self.name, Type::TEXT)])? > 0))
    }

    /// Ends its connections, since a database in use can be neither copied nor renamed.
    pub fn evict(&self) -> Result<(), Failure> {
        let sql = format!(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
             WHERE datname = '{}' AND backend_type = 'client backend'",
            self.name
        );
        let (mut link, deadline) = (self.server.link.borrow_mut(), Instant::now() + TIME_LIMIT);
        while link.with(|client, _| Ok(client.execute_typed(&sql, &[])?))? > 0 {
            if Instant::now() > deadline {
                return Err(Failure::Other(format!("something stays connected to {}", self.name)));
            }
            thread::sleep(EVICTION_POLL);
        }
        Ok(())
    }

    /// Gives this name to `other`. Returns what had the name before, for the caller to drop.
    pub fn replace_with(&self, other: Database) -> Result<Database, Failure> {
        self.evict()?;
        let rename = |from: &str, to: &str| format!("ALTER DATABASE {from} RENAME TO {to};");
        let (old, mut link) = (self.server.new_name(), self.server.link.borrow_mut());
        let move_in = rename(&other.name, &self.name);
        match link.execute(&(rename(&self.name, &old.name) + &move_in)) {
            // The program has dropped its database.
            Err(failure) if failure.code() == Some(&SqlState::UNDEFINED_DATABASE) => {
                link.execute(&move_in)
            }
            result => result,
        }?;
        Ok(old)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        let name = self.name.clone();
        self.server.later(move |link| drop_database(link, &name));
    }
}

fn drop_database(link: &mut Link, name: &str) {
    let sql = format!("DROP DATABASE IF EXISTS {name}");
    // Force can be denied to a plain role while autovacuum is at work there.
    let forced = link.execute(&format!("{sql} WITH (FORCE)"));
    if let Err(failure) = forced.or_else(|_| link.execute(&sql)) {
        warn(&format!("the database {name} may be left behind: {failure}"));
    }
}

/// Drops the databases that are named by `prefix` and a number, for a job that cannot.
fn drop_all(mut link: Link, prefix: &str) {
    let sql = format!("SELECT datname::text FROM pg_database WHERE datname ~ '^{prefix}[0-9]+$'");
    match link.with(|client, _| Ok(client.query(&sql, &[])?)) {
        Ok(rows) => rows.iter().for_each(|row| drop_database(&mut link, row.get(0))),
        Err(failure) => warn(&format!("databases named {prefix}… may be left behind: {failure}")),
    }
}
