//! Starts and ends processes, each in a process group of its own.

use super::action::{Invocation, Reply};
use super::environment::Environment;
use super::pipes::Pipes;
use crate::last_resort::{Kind, Leftover};
use crate::signals::interrupted;
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process_group, test_kill_process_group, waitid,
};
use statewise_engine::{Fault, Stop};
use statewise_model::Output;
use std::io::ErrorKind;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// The time between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(200);

/// In a clean stop, the time for what a launcher such as `npm` has left running.
const LONG_GRACE: Duration = Duration::from_secs(2);

/// A process or a server may take this long to start, or as long as a step may.
pub const LEAST_STARTUP: Duration = Duration::from_secs(10);

/// The longest that an interruption, or an exit with the pipes still open, goes unnoticed.
pub const LONGEST_NAP: Duration = Duration::from_millis(10);
const SHORTEST_NAP: Duration = Duration::from_micros(20);

/// A process that has a group of its own. Dropping it ends whatever is left of the group.
pub struct Group {
    child: Child,
    grace: Duration,
    /// None once the group is empty and its leader has been waited for, as its id may go to a stranger.
    leftover: Option<Leftover>,
}

impl Drop for Group {
    fn drop(&mut self) {
        if self.signal(Signal::TERM) {
            self.await_members();
            self.signal(Signal::KILL);
        }
        // The leader may have left its own group.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn cannot_start(program: &str, cause: impl std::fmt::Display) -> Stop {
    Stop::Broken(format!("cannot start {program}: {cause}"))
}

/// Sleeps a little, and longer the longer the wait since `start` has been.
pub fn nap(start: Instant) {
    std::thread::sleep((start.elapsed() / 16).clamp(SHORTEST_NAP, LONGEST_NAP));
}

impl Group {
    pub fn spawn(
        invocation: &Invocation,
        environment: &Environment,
        [stdin, stdout, stderr]: [Stdio; 3],
    ) -> Result<Group, Stop> {
        let program = &invocation.words[0];
        let mut command = Command::new(program);
        environment.apply(&mut command);
        command.args(&invocation.words[1..]).envs(invocation.env.iter().cloned()).process_group(0);
        match command.stdin(stdin).stdout(stdout).stderr(stderr).spawn() {
            Ok(child) => {
                let id = Pid::from_child(&child);
                let kill = move || _ = kill_process_group(id, Signal::KILL);
                let leftover = Some(Leftover::new(Kind::Processes, kill));
                Ok(Group { child, grace: GRACE, leftover })
            }
            Err(error)
                if error.kind() == ErrorKind::NotFound
                    && Path::new(program).is_absolute()
                    && Path::new(program).exists() =>
            {
                Err(cannot_start(
                    program,
                    "the interpreter on its first line does not exist, or the line ends in a carriage return",
                ))
            }
            Err(error) if std::fs::read_dir(&environment.dir).is_err() => {
                Err(cannot_start(program, format!("its own folder is locked: {error}")))
            }
            Err(error) => Err(cannot_start(program, error)),
        }
    }

    pub fn with_pipes(
        invocation: &Invocation,
        environment: &Environment,
        stdin: Stdio,
    ) -> Result<(Group, Pipes), Stop> {
        let mut group =
            Group::spawn(invocation, environment, [stdin, Stdio::piped(), Stdio::piped()])?;
        let pipes = Pipes::of(&mut group.child)
            .map_err(|error| cannot_start(&invocation.words[0], error))?;
        Ok((group, pipes))
    }

    /// Returns whether any of the group was left to get it.
    pub fn signal(&self, signal: Signal) -> bool {
        self.leftover.is_some() && kill_process_group(Pid::from_child(&self.child), signal).is_ok()
    }

    /// How the leader ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().ok().flatten()?;
        self.leftover.take_if(|_| test_kill_process_group(Pid::from_child(&self.child)).is_err());
        Some(status)
    }

    fn await_members(&mut self) {
        let start = Instant::now();
        while start.elapsed() < self.grace && !(self.status().is_some() && self.leftover.is_none())
        {
            nap(start);
        }
    }

    /// A group in the background is suspended when it uses the terminal, which looks like a hang.
    pub fn check_not_suspended(&self, program: &str) -> Result<(), Stop> {
        let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let status = waitid(WaitId::Pid(Pid::from_child(&self.child)), options).ok().flatten();
        let signal = status.and_then(|status| Signal::from_named_raw(status.stopping_signal()?));
        match signal {
            Some(Signal::TTIN | Signal::TTOU) => Err(Stop::Broken(format!(
                "{program} tried to use the terminal, as for a password, and was suspended\n\
                 help: give it what it asks for in its arguments, its input or `system.env`"
            ))),
            _ => Ok(()),
        }
    }

    /// The leader's status, or `None` if the time ran out.
    pub fn wait(
        &mut self,
        mut pipes: Option<&mut Pipes>,
        timeout: Duration,
    ) -> Result<Option<ExitStatus>, Stop> {
        let (start, mut closed) = (Instant::now(), None);
        loop {
            // The pipes close a moment before the process can be waited for.
            match pipes.as_mut().filter(|pipes| !pipes.are_closed()) {
                Some(pipes) => drop(pipes.serve(LONGEST_NAP)),
                None => nap(*closed.get_or_insert_with(Instant::now)),
            }
            let status = self.status();
            if interrupted() {
                return Err(Stop::Interrupted);
            } else if status.is_some() || start.elapsed() > timeout {
                return Ok(status);
            }
        }
    }

    /// Asks the group to end, and gives it time. Returns whether the leader did.
    pub fn stop(mut self, pipes: Option<&mut Pipes>, timeout: Duration) -> Result<bool, Stop> {
        self.signal(Signal::TERM);
        let stopped = self.wait(pipes, timeout)?.is_some();
        self.grace = if stopped { LONG_GRACE } else { Duration::ZERO };
        self.await_members();
        self.grace = Duration::ZERO;
        Ok(stopped)
    }
}

pub fn describe(status: ExitStatus) -> String {
    let Some(signal) = status.signal() else {
        return format!("status {}", status.code().unwrap_or(-1));
    };
    let name = signal_hook::low_level::signal_name(signal);
    format!("signal {signal}{}", name.map_or(String::new(), |name| format!(" ({name})")))
}

pub fn within(timeout: Duration) -> String {
    format!("within {}", humantime::format_duration(timeout))
}

/// Runs a command to its end.
pub fn run(
    invocation: &Invocation,
    environment: &Environment,
    timeout: Duration,
) -> Result<Reply, Stop> {
    let stdin = if invocation.stdin.is_some() { Stdio::piped() } else { Stdio::null() };
    let (mut group, mut pipes) = Group::with_pipes(invocation, environment, stdin)?;
    pipes.give(invocation.stdin.clone().unwrap_or_default().into(), false);
    let status = group.wait(Some(&mut pipes), timeout)?;
    if status.is_none() {
        group.check_not_suspended(&invocation.words[0])?;
    }
    drop(group);
    pipes.drain();
    let code = status.and_then(|status| status.code());
    let output = Output { status: code.unwrap_or(-1), ..pipes.take(pipes.stdout.len()) };
    // This is how `#!/usr/bin/env name` ends if there is no such interpreter.
    if output.status == 127 && output.stderr.trim_start_matches("/usr/bin/").starts_with("env: ") {
        return Err(cannot_start(&invocation.words[0], output.stderr.trim_end()));
    }
    Ok(match status.map(describe) {
        None => Reply::wrong(
            output,
            Fault::TIMEOUT,
            "timed out",
            "an exit",
            &format!("no end {}", within(timeout)),
        ),
        Some(how) if code.is_none() => {
            Reply::wrong(output, "signal", &format!("was killed by {how}"), "an exit", &how)
        }
        Some(_) => output.into(),
    })
}

/// Lets real time pass.
pub fn pause(time: Duration) -> Result<(), Stop> {
    let start = Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()) {
        if interrupted() {
            return Err(Stop::Interrupted);
        }
        std::thread::sleep(left.min(LONGEST_NAP));
    }
    Ok(())
}
