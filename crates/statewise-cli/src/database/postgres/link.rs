//! A connection that is made when it is needed, and made again if it was lost.

use crate::database::too_slow;
use postgres::config::SslMode;
use postgres::error::{Severity, SqlState};
use postgres::{Client, Config, NoTls};
use std::error::Error;
use std::sync::mpsc;
use std::time::Duration;
use std::{fmt, thread};

const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(4);
const NO_TLS: &str = "statewise connects without TLS";

pub enum Failure {
    Server(postgres::Error),
    Other(String),
}

pub struct Link {
    config: Config,
    /// SQL that starts each connection.
    settings: String,
    client: Option<Client>,
    /// Counts connections, so that what belongs to an earlier one can be told.
    generation: u64,
}

impl Link {
    pub fn new(config: Config, settings: String) -> Link {
        Link { config, settings, client: None, generation: 0 }
    }

    pub fn close(&mut self) {
        self.client = None;
    }

    /// `work` gets the client and its generation. It runs again if an old connection proves dead.
    pub fn with<T>(
        &mut self,
        mut work: impl FnMut(&mut Client, u64) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        if let Some(client) = &mut self.client {
            match work(client, self.generation) {
                Err(Failure::Server(error)) if ends_connection(&error) => self.close(),
                result => return result,
            }
        }
        let mut client = connect(&self.config).map_err(Failure::Other)?;
        client.batch_execute(&self.settings)?;
        self.generation += 1;
        work(self.client.insert(client), self.generation)
    }

    pub fn execute(&mut self, sql: &str) -> Result<(), Failure> {
        self.with(|client, _| Ok(client.batch_execute(sql)?))
    }
}

pub fn ends_connection(error: &postgres::Error) -> bool {
    error.as_db_error().is_none_or(|error| error.parsed_severity() != Some(Severity::Error))
}

fn connect(config: &Config) -> Result<Client, String> {
    if config.get_ssl_mode() == SslMode::Require {
        return Err(format!("the URL has sslmode=require, and {NO_TLS}"));
    }
    // The client's own time-out does not cover a server that accepts and then says nothing.
    let ((sender, receiver), config) = (mpsc::channel(), config.clone());
    thread::spawn(move || drop(sender.send(config.connect(NoTls))));
    let seconds = CONNECT_TIME_LIMIT.as_secs();
    let outcome = (receiver.recv_timeout(CONNECT_TIME_LIMIT))
        .map_err(|_| format!("cannot reach PostgreSQL: no answer within {seconds} s"))?;
    outcome.map_err(|error| refusal(&Failure::Server(error)))
}

fn refusal(failure: &Failure) -> String {
    let cause = failure.to_string();
    if cause.contains("password missing") {
        "PostgreSQL wants a password: put it in the URL or in PGPASSWORD".into()
    } else if failure.code().is_none() {
        format!("cannot reach PostgreSQL: {cause}")
    } else if ["no encryption", "SSL", "TLS"].iter().any(|word| cause.contains(word)) {
        format!("PostgreSQL refused the connection: {cause} (it may demand TLS, and {NO_TLS})")
    } else {
        format!("PostgreSQL refused the connection: {cause}")
    }
}

impl Failure {
    pub fn code(&self) -> Option<&SqlState> {
        match self {
            Failure::Server(error) => error.code(),
            Failure::Other(_) => None,
        }
    }
}

impl From<postgres::Error> for Failure {
    fn from(error: postgres::Error) -> Failure {
        Failure::Server(error)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Other(message) => f.write_str(message),
            Failure::Server(error) => match (error.as_db_error(), error.source()) {
                (Some(error), _) => f.write_str(error.message()),
                (None, Some(cause)) => write!(f, "{cause}"),
                (None, None) => write!(f, "{error}"),
            },
        }
    }
}

impl From<Failure> for String {
    fn from(failure: Failure) -> String {
        match failure.code() {
            Some(&SqlState::LOCK_NOT_AVAILABLE) => {
                "the program holds a lock that keeps the database from being read".into()
            }
            Some(&SqlState::QUERY_CANCELED) => too_slow(),
            _ => failure.to_string(),
        }
    }
}
