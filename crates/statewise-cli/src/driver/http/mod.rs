//! Sends requests to one server, with its cookies, and to no other.

mod connection;
mod cookies;
mod response;

pub use cookies::Cookies;

use super::action::Call;
use crate::signals::interrupted;
use statewise_engine::Stop;
use statewise_model::Output;
use std::time::{Duration, Instant};
use ureq::Error;
use ureq::http::{HeaderMap, HeaderValue, Request, header};
use url::{Origin, Position, Url};

const MOST_REDIRECTS: usize = 10;

/// Why the server gave no response.
pub enum Trouble {
    Late,
    Failed(String),
}

pub struct Client {
    base: Url,
    /// Where the server was before it was restarted. It may have given out addresses there.
    former: Vec<Origin>,
    pub cookies: Cookies,
    agent: ureq::Agent,
}

fn text(value: &HeaderValue) -> String {
    String::from_utf8_lossy(value.as_bytes()).into_owned()
}

/// A server on this machine may call itself by any of its names.
fn is_local(host: &str) -> bool {
    ["localhost", "127.0.0.1", "[::1]"].contains(&host)
}

fn is_at(url: &Url, origin: &Origin) -> bool {
    match (&url.origin(), origin) {
        (Origin::Tuple(scheme, host, port), Origin::Tuple(own_scheme, own_host, own_port)) => {
            (scheme, port) == (own_scheme, own_port)
                && (host == own_host || [host, own_host].iter().all(|it| is_local(&it.to_string())))
        }
        _ => false,
    }
}

/// Whose fault it is that `call` ended in `error`.
fn blame(call: &Call, error: Error) -> Result<Trouble, Stop> {
    let cause = match &error {
        Error::Io(cause) => cause.to_string(),
        Error::Other(cause) => cause.to_string(),
        _ => error.to_string(),
    };
    let broken = |verb: &str| Err(Stop::Broken(format!("cannot {verb} {call}: {cause}")));
    match error {
        _ if interrupted() => Err(Stop::Interrupted),
        Error::Timeout(_) => Ok(Trouble::Late),
        _ if response::is_past_our_limits(&error) => broken("read the response to"),
        _ if connection::is_servers_turn() => Ok(Trouble::Failed(cause)),
        _ => broken("send"),
    }
}

impl Client {
    pub fn new(base: Url) -> Client {
        Client { base, former: Vec::new(), cookies: Cookies::default(), agent: connection::agent() }
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    /// Follows the server to another port.
    pub fn move_to(&mut self, base: Url) {
        let left = std::mem::replace(&mut self.base, base).origin();
        if !self.former.contains(&left) {
            self.former.push(left);
        }
    }

    /// `url` at the server's present address, if it is the server's at all.
    fn own(&self, url: Url) -> Option<Url> {
        [self.base.origin()].iter().chain(&self.former).find(|origin| is_at(&url, origin))?;
        let (server, path) = (&self.base[..Position::BeforePath], &url[Position::BeforePath..]);
        Url::parse(&format!("{server}{path}")).ok()
    }

    fn locate(&self, target: &str) -> Result<Url, Stop> {
        let url = if target.starts_with('/') {
            Url::parse(&format!("{}{target}", self.base.as_str().trim_end_matches('/'))).ok()
        } else {
            Url::parse(target).ok().and_then(|url| self.own(url))
        };
        url.ok_or_else(|| {
            Stop::Broken(format!(
                "{target} is no address on the server under test, so nothing was sent there"
            ))
        })
    }

    pub fn send(
        &mut self,
        call: &Call,
        timeout: Duration,
    ) -> Result<Result<Output, Trouble>, Stop> {
        let (mut url, mut call) = (self.locate(&call.target)?, call.clone());
        let deadline = Instant::now() + timeout;
        for _ in 0..=MOST_REDIRECTS {
            let (headers, output) = match self.exchange(&call, &url, deadline) {
                Ok(response) => response,
                Err(error) => return blame(&call, error).map(Err),
            };
            self.cookies.store(&headers, &url);
            let redirects =
                call.follows_redirects && matches!(output.status, 301..=303 | 307 | 308);
            let location = headers.get(header::LOCATION).filter(|_| redirects);
            match location.and_then(|location| self.own(url.join(&text(location)).ok()?)) {
                Some(next) => url = next,
                None => return Ok(Ok(output)),
            }
            if output.status == 303 && call.method != "HEAD"
                || output.status < 303 && call.method == "POST"
            {
                (call.method, call.body) = ("GET".into(), None);
                call.headers.retain(|(name, _)| !name.to_lowercase().starts_with("content-"));
            }
        }
        Ok(Err(Trouble::Failed(format!("more than {MOST_REDIRECTS} redirects"))))
    }

    fn exchange(
        &self,
        call: &Call,
        url: &Url,
        deadline: Instant,
    ) -> Result<(HeaderMap, Output), Error> {
        connection::begin_request(deadline);
        let mut request = Request::builder()
            .method(call.method.as_str())
            .uri(&url[..Position::AfterQuery])
            .header(header::CONNECTION, "close");
        for (name, value) in &call.headers {
            request = request.header(name, value.as_bytes());
        }
        let has_cookies = call.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("cookie"));
        if let Some(cookies) = self.cookies.header(url).filter(|_| !has_cookies) {
            request = request.header(header::COOKIE, cookies.as_bytes());
        }
        // These state a length even where it is 0.
        let empty = ["POST", "PUT", "PATCH"].contains(&call.method.as_str()).then_some("");
        response::read(match call.body.as_deref().or(empty) {
            Some(body) => self.agent.run(request.body(body)?)?,
            None => self.agent.run(request.body(())?)?,
        })
    }
}
