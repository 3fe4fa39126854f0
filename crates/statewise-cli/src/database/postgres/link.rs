//! A connection that is made when it is needed, and made again if it was lost.

use super::NO_TLS;
use crate::database::too_slow;
use crate::signals::interrupted;
use postgres::error::{Severity, SqlState};
use postgres::{Client, Config, NoTls};
use std::error::Error;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fmt, io, thread};

const CONNECT_TIME_LIMIT: Duration = Duration::from_secs(4);
const INTERRUPTION_POLL: Duration = Duration::from_millis(100);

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
    /// Whether Ctrl-C cancels a statement. Those that clean up must still run after it.
    is_interruptible: bool,
    /// Dropping it ends the thread that waits for Ctrl-C.
    watcher: Option<Sender<()>>,
}

impl Link {
    pub fn new(config: Config, settings: String) -> Link {
        Link {
            config,
            settings,
            client: None,
            generation: 0,
            is_interruptible: false,
            watcher: None,
        }
    }

    pub fn interruptible(self) -> Link {
        Link { is_interruptible: true, ..self }
    }

    pub fn close(&mut self) {
        (self.client, self.watcher) = (None, None);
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
        self.watcher = self.is_interruptible.then(|| cancel_on_interruption(&client));
        work(self.client.insert(client), self.generation)
    }

    pub fn execute(&mut self, sql: &str) -> Result<(), Failure> {
        self.with(|client, _| Ok(client.batch_execute(sql)?))
    }
}

pub fn ends_connection(error: &postgres::Error) -> bool {
    error.as_db_error().is_none_or(|error| error.parsed_severity() != Some(Severity::Error))
}

/// It goes on until what it returns is dropped, since a request that comes between statements is lost.
fn cancel_on_interruption(client: &Client) -> Sender<()> {
    let (token, (watcher, end)) = (client.cancel_token(), mpsc::channel());
    thread::spawn(move || {
        while end.recv_timeout(INTERRUPTION_POLL) == Err(RecvTimeoutError::Timeout) {
            if interrupted() {
                let _ = token.cancel_query(NoTls);
            }
        }
    });
    watcher
}

fn connect(config: &Config) -> Result<Client, String> {
    // The client's own time-out does not cover a server that accepts and then says nothing.
    let ((sender, receiver), own) = (mpsc::channel(), config.clone());
    thread::spawn(move || drop(sender.send(own.connect(NoTls))));
    let seconds = CONNECT_TIME_LIMIT.as_secs();
    let outcome = (receiver.recv_timeout(CONNECT_TIME_LIMIT))
        .map_err(|_| format!("cannot reach PostgreSQL: no answer within {seconds} s"))?;
    outcome.map_err(|error| refusal(error, config))
}

fn refusal(error: postgres::Error, config: &Config) -> String {
    let is_unreachable = error.source().is_none_or(|cause| cause.is::<io::Error>());
    let failure = Failure::Server(error);
    match failure.code() {
        // This is how `pg_hba.conf` refuses, among others.
        Some(&SqlState::INVALID_AUTHORIZATION_SPECIFICATION) => {
            format!("PostgreSQL refused the connection: {failure} (if it demands TLS: {NO_TLS})")
        }
        Some(_) => format!("PostgreSQL refused the connection: {failure}"),
        None if is_unreachable || config.get_password().is_some() => {
            format!("cannot reach PostgreSQL: {failure}")
        }
        None => {
            format!(
                "cannot log in to PostgreSQL: {failure}; a password goes in the URL or in PGPASSWORD"
            )
        }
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
