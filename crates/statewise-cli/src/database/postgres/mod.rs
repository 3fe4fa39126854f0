//! A private database on a PostgreSQL server, which is reset by copying a template.

mod cell;
mod layout;
mod link;
mod query;
mod read;
mod server;
#[cfg(test)]
mod tests;
mod url;

use super::{Columns, Content, QueryError, TIME_LIMIT};
use link::Link;
use postgres::error::SqlState;
use read::Reader;
use server::{Database, Pending, Server};
use statewise_engine::Value;
use std::cell::Cell;
use std::rc::Rc;
use url::Url;

const NO_TLS: &str = "statewise connects without TLS";

/// Dropping it drops its database on the server.
pub struct Postgres {
    url: String,
    passwords: Vec<String>,
    /// To `live`, and read-only.
    link: Link,
    reader: Reader,
    live: Database,
    empty: Rc<Template>,
    server: Rc<Server>,
}

/// A saved state. Dropping it drops its databases on the server.
pub struct Template {
    /// None for the empty state.
    database: Option<Database>,
    restored: Cell<bool>,
    /// A copy that is made ahead, once a second restore has shown that more may follow.
    spare: Cell<Option<Pending>>,
}

impl Template {
    fn new(database: Option<Database>) -> Rc<Template> {
        Rc::new(Template { database, restored: Cell::new(false), spare: Cell::new(None) })
    }
}

fn reading_settings() -> String {
    // Between steps, a lock that lasts longer than this belongs to an open transaction.
    let (statement, lock) = (TIME_LIMIT.as_millis(), 300);
    format!(
        "SET statement_timeout = {statement}; SET lock_timeout = {lock};
         SET default_transaction_read_only = on;
         SET default_transaction_isolation = 'repeatable read';
         SET row_security = off; SET extra_float_digits = 3; SET standard_conforming_strings = on;
         SET plan_cache_mode = force_generic_plan; SET jit = off;
         SET max_parallel_workers_per_gather = 0"
    )
}

impl Postgres {
    /// Connects, and creates a private, empty database.
    pub fn new(url: &str, ignored: Columns) -> Result<Postgres, String> {
        let url = Url::parse(url, |name| std::env::var(name).ok())?;
        let server = Server::connect(&url.config)?;
        let live = server.copy(None).wait()?;
        let mut config = url.config.clone();
        config.dbname(&live.name);
        Ok(Postgres {
            url: url.with_database(&live.name),
            passwords: url.passwords,
            link: Link::new(config, reading_settings()).interruptible(),
            reader: Reader::new(ignored),
            live,
            empty: Template::new(None),
            server,
        })
    }

    /// The URL of the private database. It never changes.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Each spelling of the password, the longest first.
    pub fn passwords(&self) -> Vec<String> {
        self.passwords.clone()
    }

    /// While an open transaction has a table locked, the content is as it last was.
    pub fn read(&mut self) -> Result<Rc<Content>, String> {
        match self.link.with(|client, generation| self.reader.read(client, generation)) {
            Err(failure) if failure.code() == Some(&SqlState::LOCK_NOT_AVAILABLE) => {
                Ok(self.reader.content.clone())
            }
            content => Ok(content?),
        }
    }

    /// A list of row objects.
    pub fn query(&mut self, sql: &str) -> Result<Value, QueryError> {
        query::run(&mut self.link, sql)
    }

    /// Goes back to empty. Like `save` and `restore`, it ends every connection to the database.
    pub fn clear(&mut self) -> Result<(), String> {
        self.restore(&self.empty.clone())
    }

    /// None if a copy would not be the same.
    pub fn save(&mut self) -> Result<Option<Rc<Template>>, String> {
        if !self.live.can_be_copied()? {
            return Ok(None);
        }
        self.link.close();
        self.live.evict()?;
        Ok(Some(Template::new(Some(self.server.copy(Some(&self.live)).wait()?))))
    }

    pub fn restore(&mut self, template: &Rc<Template>) -> Result<(), String> {
        self.link.close();
        let copy = || self.server.copy(template.database.as_ref());
        let ready = match template.spare.take().map(Pending::wait) {
            Some(Ok(spare)) => spare,
            _ => copy().wait()?,
        };
        let old = self.live.replace_with(ready)?;
        // The next reset waits for the copy and not for the drop, so the copy goes first.
        template.spare.set(template.restored.replace(true).then(copy));
        drop(old);
        Ok(())
    }
}
