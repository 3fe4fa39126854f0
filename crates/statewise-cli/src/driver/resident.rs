//! The part of a program that outlives a step: its process or server, and the way to reach it.

use super::action::{Call, Deed, Invocation, Reply, complaint};
use super::environment::Environment;
use super::http::{Client, Trouble};
use super::line::LineProcess;
use super::process::{self, LONGEST_NAP, cannot_start, pause, within};
use super::program::Halt;
use super::server::{Port, Server};
use statewise_engine::{Fault, Stop};
use statewise_model::Output;
use std::net::TcpStream;
use std::time::Duration;
use url::Url;

/// A server may listen on either, if it is told `localhost`.
const LOOPBACKS: [&str; 2] = ["127.0.0.1", "[::1]"];

const CONNECT_TIME: Duration = Duration::from_secs(1);

/// Servers log an error after they have answered with it.
const TIME_TO_LOG: Duration = LONGEST_NAP;

pub struct Running {
    pub process: Option<LineProcess>,
    pub server: Option<Server>,
    pub client: Client,
    timeout: Duration,
}

fn local(host: &str, port: u16) -> Url {
    Url::parse(&format!("http://{host}:{port}")).expect("this is a URL")
}

fn listens(url: &Url) -> bool {
    let addresses = url.socket_addrs(|| None).unwrap_or_default();
    // With nobody there, a connection from the very same port would meet itself.
    let is_other = |stream: TcpStream| stream.local_addr().ok() != stream.peer_addr().ok();
    addresses
        .iter()
        .any(|address| TcpStream::connect_timeout(address, CONNECT_TIME).is_ok_and(is_other))
}

impl Running {
    /// Requests go to `url`, or else to each server's free port.
    pub fn new(url: Option<Url>, timeout: Duration) -> Running {
        let client = Client::new(url.unwrap_or_else(|| local(LOOPBACKS[0], 0)));
        Running { process: None, server: None, client, timeout }
    }

    pub fn is_up(&self) -> bool {
        self.process.is_some() || self.server.is_some()
    }

    /// Starts a server on `port`, or else at the fixed URL. The inner error says why it did not come up.
    pub fn start_server(
        &mut self,
        invocation: &Invocation,
        environment: &Environment,
        port: Option<Port>,
        ready: Option<&Deed>,
    ) -> Result<Result<(), String>, Stop> {
        let addresses = match &port {
            Some(Port(port)) => LOOPBACKS.map(|host| local(host, *port)).into(),
            None => vec![self.client.base().clone()],
        };
        let number = addresses[0].port_or_known_default().unwrap_or_default();
        if port.is_none() && listens(&addresses[0]) {
            let cause = format!(
                "port {number} is in use already; stop what listens there, or leave out `system.url` and give the server `${{port}}`"
            );
            return Err(cannot_start(&invocation.words.join(" "), cause));
        }
        let mut server = Server::start(invocation, environment, port)?;
        let came_up = server.come_up(self.timeout, |left| {
            let Some(address) = addresses.iter().find(|address| listens(address)) else {
                return Ok(Err(
                    "nothing listens on its port; does it take that from `${port}`?".into()
                ));
            };
            self.client.move_to(address.clone());
            self.ask_if_ready(ready, environment, left.max(CONNECT_TIME))
        })?;
        server.take_log();
        self.server = came_up.is_ok().then_some(server);
        Ok(came_up)
    }

    /// The inner error says why the server is not.
    fn ask_if_ready(
        &mut self,
        ready: Option<&Deed>,
        environment: &Environment,
        timeout: Duration,
    ) -> Result<Result<(), String>, Stop> {
        let why_not = match ready {
            Some(Deed::Run(command)) => {
                let Reply { output, mishap } = process::run(command, environment, timeout)?;
                complaint(&output, mishap.as_ref()).map(|how| format!("`system.ready` gave {how}"))
            }
            Some(Deed::Request(call)) => match self.client.send(call, timeout)? {
                Ok(output) => complaint(&output, None).map(|how| format!("{call} gave {how}")),
                Err(Trouble::Late) => Some(format!("{call} got no response")),
                Err(Trouble::Failed(cause)) => Some(format!("{call} failed: {cause}")),
            },
            _ => None,
        };
        Ok(why_not.map_or(Ok(()), Err))
    }

    pub fn request(&mut self, call: &Call) -> Result<Reply, Stop> {
        let (mut output, trouble) = match self.client.send(call, self.timeout)? {
            Ok(output) => (output, None),
            Err(trouble) => (Output::default(), Some(trouble)),
        };
        let mut end = None;
        if let Some(server) = &mut self.server {
            match trouble {
                Some(Trouble::Failed(_)) => end = server.end()?,
                Some(Trouble::Late) => server.check_not_suspended()?,
                None if output.status >= 500 => pause(TIME_TO_LOG)?,
                None => {}
            }
            output.stderr = server.take_log();
        }
        let (check, message, how) = match (trouble, end) {
            (None, _) => return Ok(output.into()),
            (Some(Trouble::Late), _) => {
                (Fault::TIMEOUT, "timed out", format!("no response {}", within(self.timeout)))
            }
            (Some(_), Some(end)) => {
                ("no reply", "got no response", format!("the server ended with {end}"))
            }
            (Some(Trouble::Failed(cause)), None) => ("no reply", "got no response", cause),
        };
        Ok(Reply::wrong(output, check, message, "a response", &how))
    }

    /// Ends the process or the server, as a step does.
    pub fn end(&mut self, halt: Halt) -> Result<Reply, Stop> {
        let stays = match (self.process.take(), self.server.take(), halt) {
            (Some(process), _, Halt::Stop) => process.stop(self.timeout)?,
            (_, Some(server), Halt::Stop) => server.stop(self.timeout)?,
            (process, server, _) => {
                process.into_iter().for_each(LineProcess::kill);
                server.into_iter().for_each(Server::kill);
                None
            }
        };
        let how = format!("no end {} of SIGTERM", within(self.timeout));
        Ok(stays.map_or_else(Reply::default, |output| {
            Reply::wrong(output, "stop", "could not stop the program", "an exit", &how)
        }))
    }
}
