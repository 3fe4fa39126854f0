//! The user's URL: how to connect with it, and how to name another database in it.

use super::NO_TLS;
use percent_encoding::percent_decode_str;
use postgres::Config;
use std::collections::BTreeMap;

const FORM: &str = "postgres://user:password@host:port/database";

/// Settings that the program's client may know and ours does not, and that we can do without.
const ONLY_FOR_THE_PROGRAM: [&str; 12] = [
    "client_encoding",
    "fallback_application_name",
    "gssencmode",
    "requiressl",
    "schema",
    "search_path",
    "ssl",
    "sslcert",
    "sslkey",
    "sslmode",
    "sslrootcert",
    "timezone",
];

/// The settings that rule out a plain connection.
const DEMANDS_FOR_ENCRYPTION: [(&str, &str); 9] = [
    ("channel_binding", "require"),
    ("gssencmode", "require"),
    ("requiressl", "1"),
    ("ssl", "true"),
    ("sslmode", "require"),
    ("sslmode", "verify-ca"),
    ("sslmode", "verify-full"),
    ("sslnegotiation", "direct"),
    ("sslrootcert", "system"),
];

/// The variables that stand in for what a URL leaves out.
const VARIABLES: [(&str, &str); 5] = [
    ("host", "PGHOST"),
    ("password", "PGPASSWORD"),
    ("port", "PGPORT"),
    ("sslmode", "PGSSLMODE"),
    ("user", "PGUSER"),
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

/// A parameter's key, and its value as it is written.
fn setting(parameter: &str) -> (String, &str) {
    let (key, value) = parameter.split_once('=').unwrap_or((parameter, ""));
    (decoded(key), value)
}

fn malformed(why: &str) -> String {
    format!("the PostgreSQL URL {why}; its form is {FORM}")
}

/// The hosts and the ports of `host:port,host:port`, each with commas between them.
fn hosts_and_ports(addresses: &str) -> (String, String) {
    let (hosts, ports): (Vec<_>, Vec<_>) = (addresses.split(','))
        .map(|address| {
            let split = address.rsplit_once(':').filter(|_| !address.ends_with(']'));
            let (host, port) = split.unwrap_or((address, ""));
            (host.trim_matches(['[', ']']), port)
        })
        .unzip();
    (hosts.join(","), ports.join(","))
}

fn configure(mut settings: BTreeMap<String, String>) -> Result<Config, String> {
    let get = |key: &str| settings.get(key).map_or("", String::as_str);
    if let Some((key, value)) = DEMANDS_FOR_ENCRYPTION.iter().find(|(key, it)| get(key) == *it) {
        return Err(format!("PostgreSQL is to be reached with {key}={value}, but {NO_TLS}"));
    } else if !["", "disable", "allow", "prefer"].contains(&get("sslmode")) {
        return Err(malformed("has an unknown sslmode"));
    } else if get("host").is_empty() && get("hostaddr").is_empty() {
        return Err(malformed("names no host"));
    } else if get("port").split(',').any(|port| !port.is_empty() && port.parse::<u16>().is_err()) {
        return Err(malformed("has a port that is not a number"));
    }
    settings.retain(|key, _| !ONLY_FOR_THE_PROGRAM.contains(&key.as_str()));
    let escaped = |value: &str| value.replace('\\', r"\\").replace('\'', r"\'");
    let pairs = settings.iter().map(|(key, value)| format!("{key}='{}' ", escaped(value)));
    let parsed = pairs.collect::<String>().parse();
    parsed.map_err(|_| malformed("has a parameter that is not understood"))
}

impl Url {
    /// Reads it as libpq does, so that we reach the same server as the program: a parameter
    /// overrides the part that it names, and a `variable` fills a gap. An error quotes nothing of
    /// the URL, since in one that does not parse any part may be the password.
    pub fn parse(url: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Url, String> {
        let rest = (url.strip_prefix("postgres://").or(url.strip_prefix("postgresql://")))
            .ok_or_else(|| malformed("does not start with postgres://"))?;
        let (credentials, rest) = rest.split_once('@').unwrap_or(("", rest));
        // Clients disagree on where such a URL ends its password and names its database.
        if rest.contains('@') || credentials.contains(['/', '?']) || url.contains('#') {
            return Err(malformed("must write @ / ? # in a name or password as %40 %2F %3F %23"));
        }
        let (user, password) = credentials.split_once(':').unwrap_or((credentials, ""));
        let (addresses, tail) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        let (path, query) = tail.split_once('?').unwrap_or((tail, ""));
        let (hosts, ports) = hosts_and_ports(addresses);
        let parameters: Vec<_> =
            query.split('&').filter(|part| !part.is_empty()).map(String::from).collect();

        let database = path.strip_prefix('/').unwrap_or(path);
        let parts = ["user", "password", "host", "port", "dbname"].map(String::from).into_iter();
        let written: Vec<_> = (parts.zip([user, password, &hosts, &ports, database]))
            .chain(parameters.iter().map(|parameter| setting(parameter)))
            .collect();
        let settings: Vec<_> = (VARIABLES.iter())
            .filter_map(|(key, name)| Some((key.to_string(), variable(name)?)))
            .chain(written.iter().map(|(key, value)| (key.clone(), decoded(value))))
            .filter(|(_, value)| !value.is_empty())
            .collect();

        let spellings = settings.iter().map(|(key, value)| (key.clone(), &**value)).chain(written);
        let mut passwords: Vec<_> = spellings
            .filter(|(key, text)| key == "password" && !text.is_empty())
            .map(|(_, text)| text.to_owned())
            .collect();
        passwords.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
        passwords.dedup();
        let config = configure(settings.into_iter().collect())?;
        Ok(Url { config, passwords, server: url[..url.len() - tail.len()].into(), parameters })
    }

    pub fn with_database(&self, name: &str) -> String {
        let own = format!("dbname={name}");
        let parameters: Vec<&str> = (self.parameters.iter())
            .map(|parameter| if setting(parameter).0 == "dbname" { &*own } else { parameter })
            .collect();
        let mark = if parameters.is_empty() { "" } else { "?" };
        format!("{}/{name}{mark}{}", self.server, parameters.join("&"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use postgres::config::Host;

    #[test]
    fn only_the_database_is_replaced() {
        for (url, expected) in [
            ("postgres://u:p@h:1/app", "postgres://u:p@h:1/new"),
            ("postgresql://h", "postgresql://h/new"),
            ("postgres://[::1]?sslmode=disable", "postgres://[::1]/new?sslmode=disable"),
            ("postgres://h/a?schema=s&db%6Eame=b", "postgres://h/new?schema=s&dbname=new"),
            ("postgres:///app?host=/run/pg", "postgres:///new?host=/run/pg"),
        ] {
            assert_eq!(Url::parse(url, |_| None).unwrap().with_database("new"), expected);
        }
    }

    #[test]
    fn every_spelling_of_a_password_is_known() {
        let password = |name: &str| (name == "PGPASSWORD").then(|| "z".into());
        let url = Url::parse("postgres://u:a%40b@h?password=xy", password).unwrap();
        assert_eq!(url.passwords, ["a%40b", "a@b", "xy", "z"]);
        assert_eq!(url.config.get_password(), Some(&b"xy"[..]));
        let url = Url::parse("postgres://u@h", password).unwrap();
        assert_eq!(url.config.get_password(), Some(&b"z"[..]));
    }

    #[test]
    fn a_parameter_overrides_and_a_variable_fills_a_gap() {
        let port = |name: &str| (name == "PGPORT").then(|| "7".into());
        for (url, hosts, ports) in [
            ("postgres://a", &["a"][..], &[7][..]),
            ("postgres://a:1/app?host=b&port=2&sslmode=allow", &["b"], &[2]),
            ("postgres://[::1],b:2", &["::1", "b"], &[5432, 2]),
        ] {
            let config = Url::parse(url, port).unwrap().config;
            let hosts: Vec<_> = hosts.iter().map(|host| Host::Tcp(host.to_string())).collect();
            assert_eq!((config.get_hosts(), config.get_ports()), (&hosts[..], ports), "{url}");
        }
        let config = Url::parse(r"postgres://u:a'\%20,@h", port).unwrap().config;
        assert_eq!(config.get_password(), Some(&br"a'\ ,"[..]));
        let demand = |name: &str| (name == "PGSSLMODE").then(|| "require".into());
        assert!(Url::parse("postgres://h", demand).err().unwrap().contains("without TLS"));
    }

    #[test]
    fn a_malformed_url_is_explained_and_not_quoted() {
        for (url, cause) in [
            ("host=h password=secret", "does not start"),
            ("postgres://u:x@secret@h/app", "%40"),
            ("postgres://u:x/secret@h/app", "%2F"),
            ("postgres://u:secret/app", "port"),
            ("postgres://h?password=x&secret=1", "not understood"),
            ("postgres://u:secret@h?sslmode=verify-full", "without TLS"),
            ("postgres://u:secret@h?ssl=true", "without TLS"),
            ("postgres://u:secret@h?gssencmode=require", "without TLS"),
            ("postgres://u:secret@h?sslmode=requir", "unknown sslmode"),
            ("postgres://u:secret@/app", "no host"),
        ] {
            let error = Url::parse(url, |_| None).err().unwrap();
            assert!(error.contains(cause) && !error.contains("secret"), "{url}: {error}");
        }
    }
}
