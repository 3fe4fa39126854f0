//! Sends requests to one server, with its cookies, and to no other.

use super::action::Call;
use super::pipes::MOST_OUTPUT;
use super::process::LONGEST_NAP;
use crate::terminal::interrupted;
use cookie_store::{CookieStore, RawCookie};
use encoding_rs::Encoding;
use statewise_engine::Stop;
use statewise_model::Output;
use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};
use ureq::http::{HeaderMap, Request, header};
use url::{Origin, Position, Url};

const MOST_REDIRECTS: usize = 10;

/// Why no response came.
pub enum Trouble {
    Late,
    Failed(String),
}

type Message = (Request<()>, Option<String>);
type Answer = Result<(HeaderMap, Output), ureq::Error>;

pub struct Client {
    base: Url,
    /// Where the server was before it was restarted. It may have given out addresses there.
    former: Vec<Origin>,
    pub cookies: CookieStore,
    /// A request blocks, so it has a thread that can be left behind when the time is up.
    worker: Option<(Sender<Message>, Receiver<Answer>)>,
}

fn transmit(agent: &ureq::Agent, (request, body): Message) -> Answer {
    let response = match body {
        Some(body) => agent.run(request.map(|()| body)),
        None if ["POST", "PUT", "PATCH"].contains(&request.method().as_str()) => {
            agent.run(request.map(|()| ""))
        }
        None => agent.run(request),
    };
    let ((head, body), mut bytes) = (response?.into_parts(), Vec::new());
    body.into_reader().take(MOST_OUTPUT as u64 + 1).read_to_end(&mut bytes)?;
    let joined = |name| {
        let values = head
            .headers
            .get_all(name)
            .iter()
            .map(|value| String::from_utf8_lossy(value.as_bytes()));
        values.collect::<Vec<_>>().join(", ")
    };
    let (coding, kind) =
        (joined(&header::CONTENT_ENCODING), joined(&header::CONTENT_TYPE).to_lowercase());
    let charset = kind.split(';').find_map(|part| {
        Encoding::for_label(part.trim().strip_prefix("charset=")?.trim_matches('"').as_bytes())
    });
    if !bytes.is_empty() && !["", "identity"].contains(&coding.as_str()) {
        return Err(ureq::Error::Other(
            format!("its response has the content coding `{coding}`, and only gzip can be read")
                .into(),
        ));
    }
    let output = Output {
        status: head.status.as_u16().into(),
        stdout: charset.unwrap_or(encoding_rs::UTF_8).decode(&bytes).0.into_owned(),
        stderr: String::new(),
        truncated: bytes.len() > MOST_OUTPUT,
        headers: Some(head.headers.keys().map(|name| (name.to_string(), joined(name))).collect()),
        speaks_json: kind.contains("json"),
    };
    Ok((head.headers, output))
}

fn hire() -> (Sender<Message>, Receiver<Answer>) {
    #[allow(deprecated, reason = "the other provider is a large C library, and slow to build")]
    let tls = ureq::tls::TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .allow_non_standard_methods(true)
        .max_redirects(0)
        .proxy(None)
        .user_agent("statewise")
        .accept_encoding("identity")
        // A kept connection can be closed under a request, and holds up a server with one thread.
        .max_idle_connections(0)
        .input_buffer_size(1 << 16)
        .output_buffer_size(1 << 16)
        .tls_config(tls.build());
    let (agent, (requests, inbox), (outbox, answers)) =
        (config.build().new_agent(), channel(), channel());
    std::thread::spawn(move || {
        inbox.iter().try_for_each(|message| outbox.send(transmit(&agent, message)).ok())
    });
    (requests, answers)
}

impl Client {
    pub fn new(base: Url) -> Client {
        Client { base, former: Vec::new(), cookies: CookieStore::default(), worker: None }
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
        let is_own = url.origin() == self.base.origin() || self.former.contains(&url.origin());
        Url::parse(&format!(
            "{}{}",
            &self.base[..Position::BeforePath],
            &url[Position::BeforePath..]
        ))
        .ok()
        .filter(|_| is_own)
    }

    pub fn send(
        &mut self,
        call: &Call,
        timeout: Duration,
    ) -> Result<Result<Output, Trouble>, Stop> {
        let base = if call.target.starts_with('/') {
            self.base.as_str().trim_end_matches('/')
        } else {
            ""
        };
        let url = Url::parse(&format!("{base}{}", call.target)).ok().and_then(|url| self.own(url));
        let mut url = url.ok_or_else(|| {
            Stop::Broken(format!(
                "{} is no address on the server under test, so nothing was sent there",
                call.target
            ))
        })?;
        let (mut call, deadline) = (call.clone(), Instant::now() + timeout);
        for _ in 0..=MOST_REDIRECTS {
            let (headers, output) = match self.exchange(&call, &url, deadline)? {
                Ok(answer) => answer,
                Err(trouble) => return Ok(Err(trouble)),
            };
            let text = |value: &header::HeaderValue| {
                String::from_utf8_lossy(value.as_bytes()).into_owned()
            };
            let cookies = headers
                .get_all(header::SET_COOKIE)
                .iter()
                .filter_map(|value| RawCookie::parse(text(value)).ok());
            self.cookies.store_response_cookies(cookies, &url);
            let redirects =
                call.follows_redirects && matches!(output.status, 301..=303 | 307 | 308);
            let location = headers.get(header::LOCATION).filter(|_| redirects);
            let Some(next) =
                location.and_then(|location| self.own(url.join(&text(location)).ok()?))
            else {
                return Ok(Ok(output));
            };
            if output.status == 303 && call.method != "HEAD"
                || output.status < 303 && call.method == "POST"
            {
                (call.method, call.body) = ("GET".into(), None);
                call.headers.retain(|(name, _)| !name.to_lowercase().starts_with("content-"));
            }
            url = next;
        }
        Ok(Err(Trouble::Failed(format!("more than {MOST_REDIRECTS} redirects"))))
    }

    fn exchange(
        &mut self,
        call: &Call,
        url: &Url,
        deadline: Instant,
    ) -> Result<Result<(HeaderMap, Output), Trouble>, Stop> {
        let mut request = Request::builder()
            .method(call.method.as_str())
            .uri(&url[..Position::AfterQuery])
            .header(header::CONNECTION, "close");
        for (name, value) in &call.headers {
            request = request.header(name, value.as_bytes());
        }
        let mut cookies = self.cookies.matches(url);
        cookies.sort_by_key(|cookie| (std::cmp::Reverse(cookie.path.len()), cookie.name()));
        if !cookies.is_empty()
            && !call.headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("cookie"))
        {
            let pairs: Vec<_> = cookies
                .iter()
                .map(|cookie| format!("{}={}", cookie.name(), cookie.value()))
                .collect();
            request = request.header(header::COOKIE, pairs.join("; ").as_bytes());
        }
        let unsendable = |error: &dyn std::fmt::Display| {
            Stop::Broken(format!("cannot send {} {}: {error}", call.method, call.target))
        };
        let request = request.body(()).map_err(|error| unsendable(&error))?;
        let (requests, answers) = self.worker.take().unwrap_or_else(hire);
        requests.send((request, call.body.clone())).map_err(|error| unsendable(&error))?;
        let answer = loop {
            match answers.recv_timeout(LONGEST_NAP) {
                Ok(answer) => break answer,
                _ if interrupted() => return Err(Stop::Interrupted),
                Err(RecvTimeoutError::Timeout) if Instant::now() < deadline => {}
                Err(RecvTimeoutError::Timeout) => return Ok(Err(Trouble::Late)),
                Err(error) => return Err(unsendable(&error)),
            }
        };
        self.worker = Some((requests, answers));
        if let Err(ureq::Error::Other(unreadable)) = answer {
            return Err(Stop::Broken(format!(
                "cannot use {} {}: {unreadable}",
                call.method, call.target
            )));
        }
        Ok(answer.map_err(|error| {
            Trouble::Failed(error.to_string().trim_start_matches("io: ").to_owned())
        }))
    }
}
