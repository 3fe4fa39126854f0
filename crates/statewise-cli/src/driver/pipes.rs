//! A child's standard input, output and error, served without blocking and within bounds.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use statewise_model::Output;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::process::Child;
use std::time::{Duration, Instant};

/// The most that is kept of standard output; of standard error, the last part is.
pub const MOST_OUTPUT: usize = 16 << 20;
pub const MOST_ERRORS: usize = 1 << 20;

/// A process that left its group may fill the pipes for ever, so draining them has a bound.
const LONGEST_DRAIN: Duration = Duration::from_millis(200);

const INPUT: usize = 0;
const OUTPUT: usize = 1;

pub struct Pipes {
    /// Standard input, output and error, while they are open.
    ends: [Option<File>; 3],
    input: Vec<u8>,
    written: usize,
    /// Whether more input may follow what has been given.
    stays_open: bool,
    buffer: Box<[u8]>,
    pub stdout: Vec<u8>,
    stderr: Vec<u8>,
    pub truncated: bool,
}

/// For [`Output::spelt_out`].
pub fn spell_out(bytes: &[u8]) -> Option<String> {
    str::from_utf8(bytes).err()?;
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|byte| format!("\u{fffd}{byte:02X}")));
    }
    Some(text)
}

impl Pipes {
    pub fn of(child: &mut Child) -> io::Result<Pipes> {
        let ends = [
            child.stdin.take().map(OwnedFd::from),
            child.stdout.take().map(OwnedFd::from),
            child.stderr.take().map(OwnedFd::from),
        ];
        ends.iter().flatten().try_for_each(|end| rustix::io::ioctl_fionbio(end, true))?;
        Ok(Pipes {
            ends: ends.map(|end| end.map(File::from)),
            input: Vec::new(),
            written: 0,
            stays_open: true,
            buffer: vec![0; 1 << 16].into(),
            stdout: Vec::new(),
            stderr: Vec::new(),
            truncated: false,
        })
    }

    /// Starts to write `input`. Unless it `stays_open`, the pipe is closed after it.
    pub fn give(&mut self, input: Vec<u8>, stays_open: bool) {
        (self.input, self.written, self.stays_open) = (input, 0, stays_open);
        self.transfer(0);
    }

    /// Whether the child has yet to read any of the input that it was last given.
    pub fn is_unread(&self) -> bool {
        let waiting =
            self.ends[INPUT].as_ref().and_then(|end| rustix::io::ioctl_fionread(end).ok());
        waiting.map_or(self.written == 0, |waiting| waiting as usize >= self.written)
    }

    pub fn output_is_closed(&self) -> bool {
        self.ends[OUTPUT].is_none()
    }

    pub fn are_closed(&self) -> bool {
        self.ends.iter().all(Option::is_none)
    }

    /// Waits up to `patience` for the pipes, and serves each once. Returns whether any was ready.
    pub fn serve(&mut self, patience: Duration) -> bool {
        let is_busy = |index: &usize| {
            self.ends[*index].is_some() && (*index != INPUT || self.written < self.input.len())
        };
        let busy: Vec<_> = (0..3).filter(is_busy).collect();
        let watch = |index: &usize| {
            let events = if *index == INPUT { PollFlags::OUT } else { PollFlags::IN };
            Some(PollFd::new(self.ends[*index].as_ref()?, events))
        };
        let mut watched: Vec<_> = busy.iter().filter_map(watch).collect();
        let _ = poll(&mut watched, Timespec::try_from(patience).ok().as_ref());
        let ready: Vec<_> = busy
            .iter()
            .zip(&watched)
            .filter(|(_, end)| !end.revents().is_empty())
            .map(|(index, _)| *index)
            .collect();
        ready.iter().for_each(|index| self.transfer(*index));
        !ready.is_empty()
    }

    /// Takes what is in the pipes now.
    pub fn drain(&mut self) {
        let start = Instant::now();
        while self.serve(Duration::ZERO) && start.elapsed() < LONGEST_DRAIN {}
    }

    fn transfer(&mut self, index: usize) {
        let Some(pipe) = &mut self.ends[index] else { return };
        let moved = match index {
            INPUT => pipe.write(&self.input[self.written..]),
            _ => pipe.read(&mut self.buffer),
        };
        match moved {
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            Ok(count) if index == INPUT => {
                self.written += count;
                self.ends[INPUT].take_if(|_| self.written == self.input.len() && !self.stays_open);
            }
            Ok(0) | Err(_) => self.ends[index] = None,
            Ok(count) if index == OUTPUT => {
                let kept = count.min(MOST_OUTPUT - self.stdout.len());
                self.stdout.extend(&self.buffer[..kept]);
                self.truncated |= kept < count;
            }
            Ok(count) => {
                self.stderr.extend(&self.buffer[..count]);
                if self.stderr.len() > MOST_ERRORS {
                    self.stderr.drain(..MOST_ERRORS / 2);
                }
            }
        }
    }

    /// The first `length` bytes of the output, and all of standard error so far.
    pub fn take(&mut self, length: usize) -> Output {
        let output = Output {
            stdout: String::from_utf8_lossy(&self.stdout[..length]).into_owned(),
            spelt_out: spell_out(&self.stdout[..length]),
            stderr: String::from_utf8_lossy(&self.stderr).into_owned(),
            truncated: self.truncated,
            ..Output::default()
        };
        self.stdout.drain(..length);
        self.stderr.clear();
        output
    }
}
