//! HTTP connections that give up at a deadline, and at Ctrl-C, without a thread to wait on them.

use super::process::LONGEST_NAP;
use crate::terminal::interrupted;
use std::cell::Cell;
use std::io::ErrorKind::{BrokenPipe, ConnectionReset};
use std::sync::Arc;
use std::time::{Duration, Instant};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, NextTimeout, RustlsConnector, TcpConnector, Transport,
};
use ureq::{Agent, Error};

thread_local! {
    /// When this job's request is late. With a limit of its own, ureq starts a thread for each request.
    pub static DEADLINE: Cell<Instant> = Cell::new(Instant::now());
}

/// An agent that waits up to `timeout` for a connection, and then until the [`DEADLINE`].
pub fn agent(timeout: Duration) -> Agent {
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
        .timeout_connect(Some(timeout))
        // A kept connection can be closed under a request, and holds up a server with one thread.
        .max_idle_connections(0)
        .input_buffer_size(1 << 16)
        .output_buffer_size(1 << 16)
        .tls_config(tls.build());
    let connector =
        ().chain(TcpConnector::default()).chain(Watched(())).chain(RustlsConnector::default());
    Agent::with_parts(config.build(), connector, DefaultResolver::default())
}

#[derive(Debug)]
struct Watched<T>(T);

impl<In: Transport> Connector<In> for Watched<()> {
    type Out = Watched<In>;

    fn connect(
        &self,
        _: &ConnectionDetails,
        plain: Option<In>,
    ) -> Result<Option<Self::Out>, Error> {
        Ok(plain.map(Watched))
    }
}

/// `timeout` with the time that is left, up to `most`.
fn limited(timeout: NextTimeout, most: Duration) -> Result<NextTimeout, Error> {
    let left = DEADLINE.get().saturating_duration_since(Instant::now());
    if left.is_zero() || interrupted() {
        return Err(Error::Timeout(timeout.reason));
    }
    Ok(NextTimeout { after: left.min(most).into(), ..timeout })
}

impl<T: Transport> Transport for Watched<T> {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.0.buffers()
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        match self.0.transmit_output(amount, limited(timeout, Duration::MAX)?) {
            // A server may answer, and close, before it has read the whole body.
            Err(Error::Io(error)) if matches!(error.kind(), BrokenPipe | ConnectionReset) => Ok(()),
            other => other,
        }
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        loop {
            match self.0.await_input(limited(timeout, LONGEST_NAP)?) {
                Err(Error::Timeout(_)) => {}
                other => return other,
            }
        }
    }

    fn is_open(&mut self) -> bool {
        self.0.is_open()
    }
}
