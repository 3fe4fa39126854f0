//! Runs one process to its end, in a process group of its own, within bounds of time and output.

use super::action::Invocation;
use super::environment::Environment;
use crate::terminal::interrupted;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use statewise_engine::Stop;
use statewise_model::Output;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// The most that is kept of standard output; of standard error, the last part is.
const MOST_OUTPUT: usize = 16 << 20;
const MOST_ERRORS: usize = 1 << 20;

/// The time between SIGTERM and SIGKILL.
const GRACE: Duration = Duration::from_millis(200);

/// The longest that an interruption, or an exit with the pipes still open, goes unnoticed.
const LONGEST_NAP: Duration = Duration::from_millis(10);
const SHORTEST_NAP: Duration = Duration::from_micros(20);

#[derive(Clone, Copy, Default, PartialEq)]
pub enum End {
    #[default]
    Exited,
    Signalled(i32),
    TimedOut,
}

/// A process that has a group of its own. Dropping it ends whatever is left of the group.
struct Group(Child);

impl Drop for Group {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.0);
        if kill_process_group(group, Signal::TERM).is_ok() {
            let start = Instant::now();
            while start.elapsed() < GRACE
                && self.0.try_wait().is_ok()
                && test_kill_process_group(group).is_ok()
            {
                std::thread::sleep((start.elapsed() / 2).clamp(SHORTEST_NAP, LONGEST_NAP));
            }
            let _ = kill_process_group(group, Signal::KILL);
        }
        // The leader may have left its own group.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[derive(Default)]
struct Pipes<'a> {
    /// Standard input, output and error, while they are open.
    ends: [Option<File>; 3],
    input: &'a [u8],
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    truncated: bool,
}

impl Pipes<'_> {
    /// Waits up to `patience` for the pipes, and serves each once. Returns whether any was ready.
    fn serve(&mut self, patience: Duration) -> bool {
        let events = [PollFlags::OUT, PollFlags::IN, PollFlags::IN];
        let open = self
            .ends
            .iter()
            .zip(events)
            .filter_map(|(end, events)| Some(PollFd::new(end.as_ref()?, events)));
        let ready = poll(&mut open.collect::<Vec<_>>(), Timespec::try_from(patience).ok().as_ref());
        if ready.unwrap_or(0) == 0 {
            return false;
        }
        let mut buffer = [0; 1 << 16];
        for (index, end) in self.ends.iter_mut().enumerate() {
            let Some(pipe) = end else { continue };
            match if index == 0 { pipe.write(self.input) } else { pipe.read(&mut buffer) } {
                Err(error)
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                Ok(0) | Err(_) => *end = None,
                Ok(count) if index == 0 => self.input = &self.input[count..],
                Ok(count) if index == 1 => {
                    let kept = count.min(MOST_OUTPUT - self.stdout.len());
                    self.stdout.extend(&buffer[..kept]);
                    self.truncated |= kept < count;
                }
                Ok(count) => {
                    self.stderr.extend(&buffer[..count]);
                    if self.stderr.len() > MOST_ERRORS {
                        self.stderr.drain(..MOST_ERRORS / 2);
                    }
                }
            }
        }
        true
    }
}

fn spawn(
    invocation: &Invocation,
    environment: &Environment,
) -> io::Result<(Group, [Option<File>; 3])> {
    let mut command = Command::new(&invocation.words[0]);
    environment.apply(&mut command);
    command.args(&invocation.words[1..]).envs(invocation.env.iter().cloned()).process_group(0);
    let stdin = if invocation.stdin.is_some() { Stdio::piped() } else { Stdio::null() };
    let mut group =
        Group(command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?);
    let child = &mut group.0;
    let ends = [
        child.stdin.take().map(OwnedFd::from),
        child.stdout.take().map(OwnedFd::from),
        child.stderr.take().map(OwnedFd::from),
    ];
    ends.iter().flatten().try_for_each(|end| rustix::io::ioctl_fionbio(end, true))?;
    Ok((group, ends.map(|end| end.map(File::from))))
}

/// The exit status, or `None` if the time ran out or the user interrupted.
fn wait(group: &mut Group, pipes: &mut Pipes, timeout: Duration) -> io::Result<Option<ExitStatus>> {
    let (start, mut nap) = (Instant::now(), SHORTEST_NAP);
    loop {
        // The pipes close a moment before the process can be waited for.
        let closed = pipes.ends.iter().all(Option::is_none);
        pipes.serve(if closed { nap } else { LONGEST_NAP });
        nap = if closed { (nap * 2).min(LONGEST_NAP) } else { SHORTEST_NAP };
        let status = group.0.try_wait()?;
        if status.is_some() || interrupted() || start.elapsed() > timeout {
            return Ok(status);
        }
    }
}

pub fn run(
    invocation: &Invocation,
    environment: &Environment,
    timeout: Duration,
) -> Result<(End, Output), Stop> {
    let program = &invocation.words[0];
    let cannot_start =
        |cause: &dyn std::fmt::Display| Stop::Broken(format!("cannot start {program}: {cause}"));
    let (mut group, ends) = spawn(invocation, environment).map_err(|error| match error.kind() {
        ErrorKind::NotFound if Path::new(program).is_absolute() && Path::new(program).exists() => {
            cannot_start(&"the interpreter on its first line does not exist, or the line ends in a carriage return")
        }
        _ => cannot_start(&error),
    })?;
    let mut pipes = Pipes {
        ends,
        input: invocation.stdin.as_deref().unwrap_or_default().as_bytes(),
        ..Pipes::default()
    };
    let status = wait(&mut group, &mut pipes, timeout)
        .map_err(|error| Stop::Broken(format!("cannot wait for {program}: {error}")))?;
    drop(group);
    // A process that left the group may hold the pipes for ever, so take only what is there.
    let start = Instant::now();
    while pipes.serve(Duration::ZERO) && start.elapsed() < GRACE {}
    if interrupted() {
        return Err(Stop::Interrupted);
    }
    let output = Output {
        status: status.and_then(|status| status.code()).unwrap_or(-1),
        stdout: String::from_utf8_lossy(&pipes.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&pipes.stderr).into_owned(),
        truncated: pipes.truncated,
    };
    // This is how `#!/usr/bin/env name` ends if there is no such interpreter.
    if output.status == 127 && output.stderr.trim_start_matches("/usr/bin/").starts_with("env: ") {
        return Err(cannot_start(&output.stderr.trim_end()));
    }
    Ok((
        status.map_or(End::TimedOut, |status| status.signal().map_or(End::Exited, End::Signalled)),
        output,
    ))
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
