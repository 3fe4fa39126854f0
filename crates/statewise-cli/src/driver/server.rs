//! A server that statewise starts: its port, its coming up, its log and its end.

use super::action::Invocation;
use super::environment::Environment;
use super::pipes::MOST_ERRORS;
use super::process::{Group, LEAST_STARTUP, describe, nap, within};
use crate::signals::interrupted;
use rustix::fs::OFlags;
use rustix::process::Signal;
use statewise_engine::Stop;
use statewise_model::Output;
use std::fs::File;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener};
use std::os::unix::fs::FileExt;
use std::process::Stdio;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How long a server whose connection broke gets to end, so that its end can be reported.
const TIME_TO_DIE: Duration = Duration::from_millis(200);

/// The ports that jobs hold. The system may offer one again before its server has bound it.
static TAKEN: Mutex<Vec<u16>> = Mutex::new(Vec::new());

/// A free port on this machine, which no other job gets until this is dropped.
pub struct Port(pub u16);

impl Port {
    pub fn free() -> io::Result<Port> {
        let mut taken = TAKEN.lock().expect("no holder panics");
        loop {
            let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
            if !taken.contains(&port) {
                taken.push(port);
                return Ok(Port(port));
            }
        }
    }
}

/// Whether some other program has bound `port`.
pub fn is_taken(port: u16) -> bool {
    [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()].into_iter().any(|host| {
        TcpListener::bind((host, port)).is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse)
    })
}

impl Drop for Port {
    fn drop(&mut self) {
        TAKEN.lock().expect("no holder panics").retain(|port| *port != self.0);
    }
}

pub struct Server {
    group: Group,
    /// Both of its outputs. Unlike a pipe, a file never makes it wait while we wait for it.
    log: File,
    _port: Option<Port>,
}

impl Server {
    pub fn start(
        invocation: &Invocation,
        environment: &Environment,
        port: Option<Port>,
    ) -> Result<Server, Stop> {
        let open = || {
            let log = tempfile::tempfile()?;
            rustix::fs::fcntl_setfl(&log, OFlags::APPEND)?;
            // Its input stays open, since some servers take the end of that for a request to stop.
            let stdio = [Stdio::piped(), log.try_clone()?.into(), log.try_clone()?.into()];
            io::Result::Ok((stdio, log))
        };
        let (stdio, log) = open()
            .map_err(|error| Stop::Broken(format!("cannot make the server's log: {error}")))?;
        Ok(Server { group: Group::spawn(invocation, environment, stdio)?, log, _port: port })
    }

    /// Asks `is_up` until it agrees, with the time that is left. The inner error says why it never did.
    pub fn come_up(
        &mut self,
        timeout: Duration,
        mut is_up: impl FnMut(Duration) -> Result<Result<(), String>, Stop>,
    ) -> Result<Result<(), String>, Stop> {
        let (start, limit) = (Instant::now(), timeout.max(LEAST_STARTUP));
        let how = loop {
            let answer = is_up(limit.saturating_sub(start.elapsed()))?;
            match (self.group.status(), answer) {
                _ if interrupted() => return Err(Stop::Interrupted),
                (Some(status), _) => {
                    break format!("it ended with {} before it came up", describe(status));
                }
                (None, Ok(())) => return Ok(Ok(())),
                (None, Err(why)) if start.elapsed() > limit => {
                    break format!("it did not come up {}: {why}", within(limit));
                }
                (None, Err(_)) => nap(start),
            }
        };
        Ok(Err(Output { stderr: self.take_log(), ..Output::default() }.with_last_words(&how)))
    }

    /// The end of what it has written since it was last asked.
    pub fn take_log(&mut self) -> String {
        let length = self.log.metadata().map_or(0, |metadata| metadata.len());
        let mut end = vec![0; (length as usize).min(MOST_ERRORS)];
        let start = length - end.len() as u64;
        // A log that cannot be read only makes a report less helpful.
        if length > 0
            && self.log.read_exact_at(&mut end, start).and_then(|()| self.log.set_len(0)).is_err()
        {
            end.clear();
        }
        String::from_utf8_lossy(&end).into_owned()
    }

    /// How it ended, if it has or is about to.
    pub fn end(&mut self) -> Result<Option<String>, Stop> {
        Ok(self.group.wait(None, TIME_TO_DIE)?.map(describe))
    }

    pub fn check_not_suspended(&self) -> Result<(), Stop> {
        self.group.check_not_suspended("the server")
    }

    pub fn kill(self) {
        self.group.signal(Signal::KILL);
    }

    /// Asks it to end. Returns what it said, if it stays.
    pub fn stop(mut self, timeout: Duration) -> Result<Option<Output>, Stop> {
        let stderr = self.take_log();
        Ok((!self.group.stop(None, timeout)?).then(|| Output { stderr, ..Output::default() }))
    }
}
