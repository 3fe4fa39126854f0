//! The user's URL: how to connect with it, and how to name another database in it.

use percent_encoding::percent_decode_str;
use postgres::Config;
use std::error::Error;

const FORM: &str = "postgres://user:password@host:port/database";

/// Settings that the program's client may know and ours does not, and that we can do without.
const ONLY_FOR_THE_PROGRAM: [&str; 8] = [
    "client_encoding",
    "gssencmode",
    "schema",
    "search_path",
    "sslcert",
    "sslkey",
    "sslrootcert",
    "timezone",
];

pub struct Url {
    pub config: Config,
    /// Each spelling of each password, the longest first, so that masking leaves no tail.
    pub passwords: Vec<String>,
    /// Up to the path.
    server: String,
    parameters: Vec<String>,
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}

fn key(parameter: &str) -> String {
    decoded(parameter.split('=').next().unwrap_or_default())
}

fn joined(start: String, parameters: impl Iterator<Item = impl AsRef<str>>) -> String {
    parameters.enumerate().fold(start, |url, (index, parameter)| {
        url + if index == 0 { "?" } else { "&" } + parameter.as_ref()
    })
}

impl Url {
    /// `fallback` is the password to use if the URL has none. An error quotes nothing of the URL,
    /// since in one that does not parse any part may be the password.
    pub fn parse(url: &str, fallback: Option<String>) -> Result<Url, String> {
        let malformed = |why: &str| format!("the PostgreSQL URL {why}; its form is {FORM}");
        let rest = (url.strip_prefix("postgres://").or(url.strip_prefix("postgresql://")))
            .ok_or_else(|| malformed("does not start with postgres://"))?;
        let (credentials, address) = rest.split_once('@').unwrap_or(("", rest));
        // Clients disagree on where such a URL ends its password and names its database.
        if address.contains('@') || credentials.contains(['/', '?']) || url.contains('#') {
            return Err(malformed("must write @ / ? # in a name or password as %40 %2F %3F %23"));
        }
        let (start, query) = url.split_once('?').unwrap_or((url, ""));
        let path = address.find(['/', '?']).map_or(0, |start| address.len() - start);
        let parameters: Vec<_> =
            query.split('&').filter(|part| !part.is_empty()).map(String::from).collect();

        let ours = parameters.iter().filter(|part| !ONLY_FOR_THE_PROGRAM.contains(&&*key(part)));
        let mut config: Config =
            joined(start.into(), ours).parse().map_err(|error: postgres::Error| {
                let cause = error.source().map(ToString::to_string).unwrap_or_default();
                malformed(match () {
                    () if cause.contains("`sslmode`") => {
                        "has an sslmode other than disable or prefer"
                    }
                    () if cause.contains("`port`") => "has a port that is not a number",
                    () => "has a host or a parameter that is not understood",
                })
            })?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            return Err(malformed("names no host"));
        }
        if let (None, Some(password)) = (config.get_password(), &fallback) {
            config.password(password);
        }

        let given = parameters.iter().filter(|part| key(part) == "password");
        let written = given.map(|part| part.split_once('=')).chain([credentials.split_once(':')]);
        let spellings = written.flatten().flat_map(|(_, text)| [text.into(), decoded(text)]);
        let mut passwords: Vec<_> =
            spellings.chain(fallback).filter(|text| !text.is_empty()).collect();
        passwords.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
        passwords.dedup();
        Ok(Url { config, passwords, server: url[..url.len() - path].into(), parameters })
    }

    pub fn with_database(&self, name: &str) -> String {
        let parameters = self.parameters.iter().map(|parameter| {
            if key(parameter) == "dbname" { format!("dbname={name}") } else { parameter.clone() }
        });
        joined(format!("{}/{name}", self.server), parameters)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_database_is_replaced() {
        for (url, expected) in [
            ("postgres://u:p@h:1/app", "postgres://u:p@h:1/new"),
            ("postgresql://h", "postgresql://h/new"),
            ("postgres://[::1]?sslmode=disable", "postgres://[::1]/new?sslmode=disable"),
            ("postgres://h/a?schema=s&db%6Eame=b", "postgres://h/new?schema=s&dbname=new"),
            ("postgres:///app?host=/run/pg", "postgres:///new?host=/run/pg"),
        ] {
            assert_eq!(Url::parse(url, None).unwrap().with_database("new"), expected);
        }
    }

    #[test]
    fn every_spelling_of_a_password_is_known() {
        let url = Url::parse("postgres://u:a%40b@h?password=xy", Some("z".into())).unwrap();
        assert_eq!(url.passwords, ["a%40b", "a@b", "xy", "z"]);
        assert_eq!(url.config.get_password(), Some(&b"xy"[..]));
        let url = Url::parse("postgres://u@h", Some("z".into())).unwrap();
        assert_eq!(url.config.get_password(), Some(&b"z"[..]));
    }

    #[test]
    fn a_malformed_url_is_explained_and_not_quoted() {
        for (url, cause) in [
            ("host=h password=secret", "does not start"),
            ("postgres://u:x@secret@h/app", "%40"),
            ("postgres://u:x/secret@h/app", "%2F"),
            ("postgres://u:secret/app", "port"),
            ("postgres://h?password=x&secret=1", "not understood"),
            ("postgres://u:secret@h?sslmode=verify-full", "sslmode"),
            ("postgres://u:secret@/app", "no host"),
        ] {
            let error = Url::parse(url, None).err().unwrap();
            assert!(error.contains(cause) && !error.contains("secret"), "{url}: {error}");
        }
    }
}
