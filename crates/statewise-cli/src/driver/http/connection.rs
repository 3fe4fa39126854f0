//! HTTP connections that give up at a deadline, and at Ctrl-C, without a thread to wait on them.
//!
//! Each serves one request. A server may close a kept connection at any moment, and then nothing
//! tells whether the request that was under way has had its effect.

use crate::driver::process::LONGEST_NAP;
use crate::signals::interrupted;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::cell::Cell;
use std::collections::VecDeque;
use std::io::ErrorKind::{BrokenPipe, ConnectionRefused, ConnectionReset, TimedOut, WouldBlock};
use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, RustlsConnector, Transport,
};
use ureq::{Agent, Error, Timeout};

/// It holds the whole head of a response, and any one header of a request.
const BUFFER_SIZE: usize = 1 << 16;

/// An attempt to connect cannot be interrupted, so a slow one is given up and made again.
const ONE_ATTEMPT: Duration = Duration::from_secs(1);

// A job has one request at a time, and ureq passes nothing of ours on to its connection.
thread_local! {
    static DEADLINE: Cell<Instant> = Cell::new(Instant::now());
    static IS_SERVERS_TURN: Cell<bool> = const { Cell::new(false) };
    /// Those of the last connection. New ones can make the heap grow and shrink for each request.
    static SPARE_BUFFERS: Cell<Option<LazyBuffers>> = const { Cell::new(None) };
}

pub fn agent() -> Agent {
    #[allow(deprecated, reason = "the other provider is a large C library, and slow to build")]
    let tls = ureq::tls::TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .max_redirects(0)
        .proxy(None)
        .user_agent("statewise")
        .accept_encoding("identity")
        .max_idle_connections(0)
        .tls_config(tls.build());
    let connector = Dialler.chain(RustlsConnector::default());
    Agent::with_parts(config.build(), connector, DefaultResolver::default())
}

/// Sets the `deadline` of the next request. With a limit of its own, ureq would start a thread.
pub fn begin_request(deadline: Instant) {
    DEADLINE.set(deadline);
    IS_SERVERS_TURN.set(false);
}

/// Whether the request was last waiting on the server. If not, an error is none of the server's.
pub fn is_servers_turn() -> bool {
    IS_SERVERS_TURN.get()
}

/// How long the server may be waited for at a stretch, up to `most`.
fn patience(most: Duration) -> Result<Duration, Error> {
    let left = DEADLINE.get().saturating_duration_since(Instant::now());
    if left.is_zero() || interrupted() {
        return Err(Error::Timeout(Timeout::Global));
    }
    Ok(left.min(most))
}

fn dial(mut addresses: VecDeque<SocketAddr>) -> Result<TcpStream, Error> {
    let mut failure = Error::HostNotFound;
    while let Some(address) = addresses.pop_front() {
        match TcpStream::connect_timeout(&address, patience(ONE_ATTEMPT)?) {
            Ok(stream) => return Ok(stream),
            Err(error) if error.kind() == TimedOut => addresses.push_back(address),
            Err(error) if matches!(error.kind(), ConnectionRefused | ConnectionReset) => {
                IS_SERVERS_TURN.set(true);
                failure = error.into();
            }
            // Such as a lack of ports or of a route, on our side.
            Err(error) if !is_servers_turn() => failure = error.into(),
            Err(_) => {}
        }
    }
    Err(failure)
}

#[derive(Debug)]
struct Dialler;

impl Connector for Dialler {
    type Out = Socket;

    fn connect(&self, details: &ConnectionDetails, _: Option<()>) -> Result<Option<Socket>, Error> {
        let stream = dial(details.addrs.iter().copied().collect())?;
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        IS_SERVERS_TURN.set(false);
        let buffers = SPARE_BUFFERS.take().unwrap_or_else(unallocated_buffers);
        Ok(Some(Socket { stream, buffers, is_refused: false }))
    }
}

#[derive(Debug)]
struct Socket {
    stream: TcpStream,
    buffers: LazyBuffers,
    /// A server may answer, or close, before it has read the whole body.
    is_refused: bool,
}

fn unallocated_buffers() -> LazyBuffers {
    LazyBuffers::new(BUFFER_SIZE, BUFFER_SIZE)
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.buffers.input_consume(self.buffers.input().len());
        SPARE_BUFFERS.set(Some(std::mem::replace(&mut self.buffers, unallocated_buffers())));
    }
}

impl Socket {
    /// Waits a little, and returns whether any of the `events` came.
    fn wait_for(&self, events: PollFlags) -> Result<bool, Error> {
        let nap = Timespec::try_from(patience(LONGEST_NAP)?).ok();
        Ok(poll(&mut [PollFd::new(&self.stream, events)], nap.as_ref()) == Ok(1))
    }

    /// Whether a response has begun whose status is 300 or more.
    fn has_refusal(&self) -> bool {
        let mut start = *b"HTTP/1.1 1";
        self.stream.peek(&mut start).is_ok()
            && start.starts_with(b"HTTP/")
            && matches!(start, [.., b'3'..=b'5'])
    }
}

impl Transport for Socket {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, _: NextTimeout) -> Result<(), Error> {
        IS_SERVERS_TURN.set(true);
        let mut sent = 0;
        while sent < amount && !self.is_refused {
            match self.stream.write(&self.buffers.output()[sent..amount]) {
                Ok(count) => sent += count,
                Err(error) => match error.kind() {
                    WouldBlock => {
                        self.is_refused = !self.wait_for(PollFlags::OUT)? && self.has_refusal()
                    }
                    BrokenPipe | ConnectionReset => self.is_refused = true,
                    _ => return Err(error.into()),
                },
            }
        }
        IS_SERVERS_TURN.set(false);
        Ok(())
    }

    /// ureq's own `timeout` ends the wait for a `100 Continue`, which a server need not send.
    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        IS_SERVERS_TURN.set(true);
        let start = Instant::now();
        while start.elapsed() < *timeout.after {
            self.wait_for(PollFlags::IN)?;
            match self.stream.read(self.buffers.input_append_buf()) {
                Ok(count) => {
                    self.buffers.input_appended(count);
                    return Ok(count > 0);
                }
                Err(error) if error.kind() == WouldBlock => {}
                Err(error) => return Err(error.into()),
            }
        }
        Err(Error::Timeout(timeout.reason))
    }

    fn is_open(&mut self) -> bool {
        false
    }
}
