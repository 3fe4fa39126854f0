//! Sends requests to one server, with its cookies, and to no other.

use super::action::Call;
use super::connection::{self, DEADLINE};
use super::pipes::MOST_OUTPUT;
use crate::terminal::interrupted;
use cookie_store::{CookieStore, RawCookie};
use encoding_rs::Encoding;
use statewise_engine::Stop;
use statewise_model::Output;
use std::io::Read;
use std::time::{Duration, Instant};
use ureq::http::{HeaderMap, Request, header};
use url::{Host, Origin, Position, Url};

const MOST_REDIRECTS: usize = 10;

/// Why no response came.
pub enum Trouble {
    Late,
    Failed(String),
}

type Answer = Result<(HeaderMap, Output), ureq::Error>;

pub struct Client {
    base: Url,
    /// Where the server was before it was restarted. It may have given out addresses there.
    former: Vec<Origin>,
    pub cookies: CookieStore,
    agent: ureq::Agent,
}

fn transmit(agent: &ureq::Agent, request: Request<()>, body: Option<&str>) -> Answer {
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

/// Such a response is valid, so it is not the server's fault.
fn is_past_our_limits(error: &ureq::Error) -> bool {
    matches!(error, ureq::Error::LargeResponseHeader(..))
        || error.to_string().contains("too many headers")
}

/// Whether `url` is at `origin`. A server on this machine may call itself by any of its names.
fn is_at(url: &Url, origin: &Origin) -> bool {
    let is_local = |host: &Host| ["localhost", "127.0.0.1", "[::1]"].contains(&&*host.to_string());
    match (&url.origin(), origin) {
        (Origin::Tuple(scheme, host, port), Origin::Tuple(own_scheme, own_host, own_port)) => {
            (scheme, port) == (own_scheme, own_port)
                && (host == own_host || is_local(host) && is_local(own_host))
        }
        _ => false,
    }
}

impl Client {
    pub fn new(base: Url, timeout: Duration) -> Client {
        Client {
            base,
            former: Vec::new(),
            cookies: CookieStore::default(),
            agent: connection::agent(timeout),
        }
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
        let is_own = [self.base.origin()].iter().chain(&self.former).any(|it| is_at(&url, it));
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
        let unusable = |cause: &dyn std::fmt::Display| {
            Stop::Broken(format!("cannot use {} {}: {cause}", call.method, call.target))
        };
        DEADLINE.set(deadline);
        Ok(match transmit(&self.agent, request, call.body.as_deref()) {
            Ok(answer) => Ok(answer),
            Err(_) if interrupted() => return Err(Stop::Interrupted),
            Err(ureq::Error::Other(cause)) => return Err(unusable(&cause)),
            Err(error) if is_past_our_limits(&error) => return Err(unusable(&error)),
            Err(ureq::Error::Timeout(_)) => Err(Trouble::Late),
            Err(error) => Err(Trouble::Failed(error.to_string().trim_start_matches("io: ").into())),
        })
    }
}
