//! The cookies that a server has set.

use super::{is_local, text};
use cookie_store::{CookieStore, RawCookie};
use std::cmp::Reverse;
use ureq::http::{HeaderMap, header};
use url::Url;

#[derive(Clone, Default)]
pub struct Cookies(CookieStore);

impl Cookies {
    pub(super) fn store(&mut self, headers: &HeaderMap, url: &Url) {
        let lines = headers.get_all(header::SET_COOKIE).iter().map(text);
        let cookies = lines.filter_map(|line| RawCookie::parse(line).ok()).map(|mut cookie| {
            // We may have reached the server by another of this machine's names.
            if cookie.domain().is_some_and(is_local) && url.host_str().is_some_and(is_local) {
                cookie.unset_domain();
            }
            cookie
        });
        self.0.store_response_cookies(cookies, url);
    }

    /// The `Cookie` header of a request to `url`.
    pub(super) fn header(&self, url: &Url) -> Option<String> {
        let mut cookies = self.0.matches(url);
        cookies.sort_by_key(|cookie| (Reverse(cookie.path.len()), cookie.name()));
        let pairs: Vec<_> =
            cookies.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value())).collect();
        (!pairs.is_empty()).then(|| pairs.join("; "))
    }
}
