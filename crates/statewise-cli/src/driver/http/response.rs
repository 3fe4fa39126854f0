//! A response as a model sees it.

use super::text;
use crate::driver::pipes::{MOST_OUTPUT, spell_out};
use encoding_rs::Encoding;
use statewise_model::Output;
use std::io::Read;
use ureq::http::{HeaderMap, HeaderName, Response, header};
use ureq::{Body, Error};

/// All values of a header. Those of `Set-Cookie` may hold commas, so each has a line.
fn joined(headers: &HeaderMap, name: &HeaderName) -> String {
    let values: Vec<_> = headers.get_all(name).iter().map(text).collect();
    values.join(if name == header::SET_COOKIE { "\n" } else { ", " })
}

pub fn read(response: Response<Body>) -> Result<(HeaderMap, Output), Error> {
    let ((head, body), mut bytes) = (response.into_parts(), Vec::new());
    body.into_reader().take(MOST_OUTPUT as u64 + 1).read_to_end(&mut bytes)?;
    let headers = head.headers;
    // ureq removes this header where it has decoded the body.
    let coding = joined(&headers, &header::CONTENT_ENCODING);
    if !bytes.is_empty() && !["", "identity"].contains(&coding.as_str()) {
        let cause = format!("its content coding is `{coding}`, and only gzip can be read");
        return Err(Error::Other(cause.into()));
    }
    let kind = joined(&headers, &header::CONTENT_TYPE).to_lowercase();
    let charset = kind.split(';').find_map(|part| {
        Encoding::for_label(part.trim().strip_prefix("charset=")?.trim_matches('"').as_bytes())
    });
    let named = headers.keys().map(|name| (name.to_string(), joined(&headers, name)));
    let (text, _, is_lossy) = charset.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
    let output = Output {
        status: head.status.as_u16().into(),
        stdout: text.into_owned(),
        spelt_out: is_lossy.then(|| spell_out(&bytes)).flatten(),
        stderr: String::new(),
        truncated: bytes.len() > MOST_OUTPUT,
        headers: Some(named.collect()),
        speaks_json: kind.contains("json"),
    };
    Ok((headers, output))
}

/// Whether the response may be valid, and only we cannot read it.
pub fn is_past_our_limits(error: &Error) -> bool {
    match error {
        Error::LargeResponseHeader(..) | Error::Other(_) => true,
        // ureq does not export this error's type.
        Error::Protocol(error) => format!("{error:?}") == "HttpParseTooManyHeaders",
        _ => false,
    }
}
