//! A long-lived process that answers each line with one line.

use super::action::{Invocation, Reply};
use super::environment::Environment;
use super::pipes::{MOST_OUTPUT, Pipes};
use super::process::{Group, LEAST_STARTUP, LONGEST_NAP, cannot_start, describe, within};
use crate::signals::interrupted;
use rustix::process::Signal;
use statewise_engine::{Fault, Stop};
use statewise_model::{Output, excerpt};
use std::process::Stdio;
use std::time::{Duration, Instant};

/// In a clean stop, the time between the end of its input and SIGTERM.
const TIME_TO_LEAVE: Duration = Duration::from_secs(1);

/// How long a second line is waited for, before a first one is held against the program.
const TIME_FOR_STRAYS: Duration = Duration::from_millis(30);

pub struct LineProcess {
    // The input closes first, which is how most drivers learn that they are done.
    pipes: Pipes,
    group: Group,
    name: String,
    /// Whether it started on a state that steps have made, so that a failure to start is the program's.
    inherits: bool,
    /// The last line that it gave.
    last: Option<String>,
}

impl LineProcess {
    pub fn start(
        invocation: &Invocation,
        environment: &Environment,
        inherits: bool,
    ) -> Result<LineProcess, Stop> {
        let (group, pipes) = Group::with_pipes(invocation, environment, Stdio::piped())?;
        Ok(LineProcess { pipes, group, name: invocation.words.join(" "), inherits, last: None })
    }

    pub fn exchange(&mut self, line: &str, timeout: Duration) -> Result<Reply, Stop> {
        self.refuse_strays()?;
        self.pipes.give(format!("{line}\n").into(), true);
        let (mut start, mut starting, mut searched) = (Instant::now(), self.last.is_none(), 0);
        let end = loop {
            let active = self.pipes.serve(LONGEST_NAP);
            if let Some(end) = self.pipes.stdout[searched..].iter().position(|byte| *byte == b'\n')
            {
                break searched + end + 1;
            }
            searched = self.pipes.stdout.len();
            // The time for a step begins when the process is there to read it.
            if starting && !self.pipes.is_unread() {
                (start, starting) = (Instant::now(), false);
            }
            let limit = if starting { timeout.max(LEAST_STARTUP) } else { timeout };
            let ended =
                !active && self.group.status().is_some() && !self.pipes.serve(Duration::ZERO);
            if interrupted() {
                return Err(Stop::Interrupted);
            } else if ended
                || self.pipes.output_is_closed()
                || self.pipes.truncated
                || start.elapsed() > limit
            {
                return self.missing(limit);
            }
        };
        let is_text = str::from_utf8(&self.pipes.stdout[..end]).is_ok();
        let output = Output { speaks_json: line.starts_with(['{', '[']), ..self.pipes.take(end) };
        self.last = Some(excerpt(output.text()));
        self.refuse_strays()?;
        if !is_text {
            let how = excerpt(output.text());
            return Ok(Reply::wrong(
                output,
                "reply",
                "got a reply that is not UTF-8",
                "a line of text",
                &how,
            ));
        }
        Ok(output.into())
    }

    /// Explains why no line came.
    fn missing(&mut self, limit: Duration) -> Result<Reply, Stop> {
        let status = match self.pipes.output_is_closed() {
            true => self.group.wait(Some(&mut self.pipes), TIME_TO_LEAVE)?,
            false => self.group.status(),
        };
        if status.is_none() {
            self.group.check_not_suspended(&self.name)?;
        }
        self.pipes.drain();
        let never_read = self.last.is_none() && self.pipes.is_unread();
        let output = self.pipes.take(self.pipes.stdout.len());
        let (check, message, mut how) = match status {
            Some(status) => {
                ("no reply", "got no reply", format!("the process ended with {}", describe(status)))
            }
            None if output.truncated => (
                "reply",
                "got a reply that is too long",
                format!("more than {} MiB", MOST_OUTPUT >> 20),
            ),
            None if self.pipes.output_is_closed() => {
                ("no reply", "got no reply", "the process closed its standard output".into())
            }
            None if never_read => (
                Fault::TIMEOUT,
                "timed out",
                format!("the process did not read its input {}", within(limit)),
            ),
            None => (
                Fault::TIMEOUT,
                "timed out",
                format!(
                    "no reply {} (is each one ended by a newline, and flushed?)",
                    within(limit)
                ),
            ),
        };
        if !output.stdout.is_empty() {
            how += &format!(", after it had printed {:?}", excerpt(&output.stdout));
        }
        if never_read && !self.inherits {
            return Err(cannot_start(&self.name, output.with_last_words(&how)));
        }
        Ok(Reply::wrong(output, check, message, "one line on standard output", &how))
    }

    /// After a line too many, each reply would be taken for that of another step.
    fn refuse_strays(&mut self) -> Result<(), Stop> {
        if self.pipes.stdout.is_empty() {
            return Ok(());
        }
        let stray = self.pipes.take(self.pipes.stdout.len());
        let (last, next) = (self.last.as_deref().unwrap_or_default(), excerpt(stray.text()));
        let how =
            format!("the process gave more than one line for a step: {last:?}, and then {next:?}");
        Err(Stop::Broken(format!(
            "{}\nhelp: standard output is for replies alone; print anything else to standard error",
            stray.with_last_words(&how)
        )))
    }

    /// Makes sure that the last reply was the only one.
    pub fn listen(&mut self) -> Result<(), Stop> {
        let start = Instant::now();
        while self.pipes.stdout.is_empty()
            && !self.pipes.output_is_closed()
            && start.elapsed() < TIME_FOR_STRAYS
        {
            self.pipes.serve(LONGEST_NAP);
        }
        self.refuse_strays()
    }

    pub fn kill(self) {
        self.group.signal(Signal::KILL);
    }

    /// Ends its input, and asks it to end if that does not do. Returns what it said, if it stays.
    pub fn stop(mut self, timeout: Duration) -> Result<Option<Output>, Stop> {
        self.pipes.give(Vec::new(), false);
        self.group.wait(Some(&mut self.pipes), TIME_TO_LEAVE.max(timeout / 2))?;
        let stopped = self.group.stop(Some(&mut self.pipes), timeout)?;
        Ok((!stopped).then(|| self.pipes.take(0)))
    }
}
