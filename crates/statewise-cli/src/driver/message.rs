//! Lines and requests as a model writes them, and how values are encoded in them.

use super::action::Call;
use super::plan::Filler;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use statewise_engine::{Stop, Value};
use statewise_model::{Template, spell};

const FORM: &str = "application/x-www-form-urlencoded";

/// All but what a URL leaves unreserved.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A value with templates for its texts.
#[derive(Clone)]
pub enum Json {
    Literal(Value),
    Text(Template),
    List(Vec<Json>),
    Map(Vec<(Template, Json)>),
}

#[derive(Clone)]
pub enum Line {
    /// The step itself, as `{"op": …, "args": {…}}`.
    Step,
    Written(Json),
}

#[derive(Clone)]
pub struct Request {
    pub method: Template,
    pub target: Template,
    pub headers: Vec<(String, Template)>,
    pub body: Option<Body>,
    pub follows_redirects: bool,
}

#[derive(Clone)]
pub enum Body {
    Json(Json),
    /// Text, or the fields of a form.
    Plain(Json),
}

/// A hole at the very start is a whole address, such as one that the server gave.
fn in_target(before: &str, value: &Value) -> String {
    if before.is_empty() { spell(value) } else { escape(value) }
}

pub(super) fn escape(value: &Value) -> String {
    utf8_percent_encode(&spell(value), RESERVED).to_string()
}

fn in_json(before: &str, value: &Value) -> String {
    let quotes = before.replace("\\\\", "").replace("\\\"", "").matches('"').count();
    if quotes.is_multiple_of(2) {
        return value.to_json();
    }
    inside_json_string(&spell(value))
}

pub(super) fn inside_json_string(text: &str) -> String {
    let quoted = Value::from(text).to_json();
    quoted[1..quoted.len() - 1].to_owned()
}

impl Json {
    pub fn templates(&self) -> Vec<&Template> {
        match self {
            Json::Literal(_) => Vec::new(),
            Json::Text(template) => vec![template],
            Json::List(items) => items.iter().flat_map(Json::templates).collect(),
            Json::Map(fields) => fields
                .iter()
                .flat_map(|(name, field)| [vec![name], field.templates()].concat())
                .collect(),
        }
    }

    pub(super) fn value(&self, filler: &Filler) -> Result<Value, Stop> {
        match self {
            Json::Literal(value) => Ok(value.clone()),
            Json::Text(template) => filler.value(template),
            Json::List(items) => items.iter().map(|item| item.value(filler)).collect(),
            Json::Map(fields) => {
                let field =
                    |(name, field): &(_, Json)| Ok((filler.text(name)?, field.value(filler)?));
                fields.iter().map(field).collect::<Result<_, _>>().map(Value::Map)
            }
        }
    }

    /// Its template, if that is JSON which has been written as one text.
    fn spelt_out(&self) -> Option<&Template> {
        let Json::Text(template) = self else { return None };
        template.start().trim_start().starts_with(['{', '[']).then_some(template)
    }

    fn as_json(&self, filler: &Filler) -> Result<String, Stop> {
        match self.spelt_out() {
            Some(template) => filler.encoded(template, in_json),
            None => Ok(self.value(filler)?.to_json()),
        }
    }

    fn as_text(&self, filler: &Filler) -> Result<String, Stop> {
        match self.spelt_out() {
            Some(_) => self.as_json(filler),
            None => Ok(spell(&self.value(filler)?)),
        }
    }

    fn as_form(&self, filler: &Filler) -> Result<String, Stop> {
        if let Json::Text(template) = self
            && !template.is_lone()
        {
            return filler.encoded(template, |_, value| escape(value));
        }
        let pair =
            |(name, value): &(String, Value)| format!("{}={}", escape(&name.into()), escape(value));
        Ok(match self.value(filler)? {
            Value::Map(fields) => fields.iter().map(pair).collect::<Vec<_>>().join("&"),
            other => spell(&other),
        })
    }
}

impl Line {
    pub fn templates(&self) -> Vec<&Template> {
        if let Line::Written(json) = self { json.templates() } else { Vec::new() }
    }

    pub(super) fn fill(&self, filler: &Filler) -> Result<String, Stop> {
        let Line::Written(json) = self else { return Ok(filler.step().to_json()) };
        let text = json.as_text(filler)?;
        let line = text.trim_end_matches(['\r', '\n']);
        match json.templates().first() {
            Some(template) if line.contains(['\r', '\n']) => Err(filler.mistake(
                template,
                format!("{line:?} is more than one line"),
                "send a map, which goes as JSON",
            )),
            _ => Ok(line.to_owned()),
        }
    }
}

impl Request {
    pub fn templates(&self) -> Vec<&Template> {
        let body =
            self.body.iter().flat_map(|(Body::Json(json) | Body::Plain(json))| json.templates());
        let headers = self.headers.iter().map(|(_, value)| value);
        [&self.method, &self.target].into_iter().chain(headers).chain(body).collect()
    }

    pub(super) fn fill(&self, filler: &Filler) -> Result<Call, Stop> {
        let mut headers = self.headers(filler)?;
        let mut body = None;
        if let Some(written) = &self.body {
            let given = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("content-type"));
            let (text, kind) = written.fill(filler, given.map(|(_, kind)| kind.as_str()))?;
            if given.is_none() {
                headers.push(("Content-Type".into(), kind.into()));
            }
            body = Some(text);
        }
        Ok(Call {
            method: filler.text(&self.method)?.to_uppercase(),
            target: self.target(filler)?,
            headers,
            body,
            follows_redirects: self.follows_redirects,
        })
    }

    fn headers(&self, filler: &Filler) -> Result<Vec<(String, String)>, Stop> {
        let header = |(name, template): &(String, Template)| {
            let value = filler.text(template)?;
            if value.contains(|c: char| c.is_control() && c != '\t') {
                let hint = "leave out line breaks and control characters";
                return Err(filler.mistake(
                    template,
                    format!("a header cannot hold {value:?}"),
                    hint,
                ));
            }
            Ok((name.clone(), value))
        };
        self.headers.iter().map(header).collect()
    }

    fn target(&self, filler: &Filler) -> Result<String, Stop> {
        let target = filler.encoded(&self.target, in_target)?;
        // No encoding keeps these from being resolved, by us or by the server.
        let path = target.split(['?', '#']).next().unwrap_or_default();
        if let Some(dots) = path.split('/').find(|part| [".", ".."].contains(part)) {
            let message = format!("the `{dots}` in {path} would lead to another resource");
            let hint = "narrow the argument, as the pattern `[a-z0-9][a-z0-9._-]*` does";
            return Err(filler.mistake(&self.target, message, hint));
        }
        let is_whole = ["/", "http://", "https://"].iter().any(|start| target.starts_with(start));
        Ok(if is_whole { target } else { format!("/{target}") })
    }
}

impl Body {
    /// Its text and its usual type. `given` is the type that the request's own headers name.
    fn fill(&self, filler: &Filler, given: Option<&str>) -> Result<(String, &'static str), Stop> {
        let is_form = |json: &Json| {
            given.map_or(matches!(json, Json::Map(_)), |kind| kind.to_lowercase().contains(FORM))
        };
        Ok(match self {
            Body::Json(json) => (json.as_json(filler)?, "application/json"),
            Body::Plain(json) if is_form(json) => (json.as_form(filler)?, FORM),
            Body::Plain(json) => (json.as_text(filler)?, "text/plain; charset=utf-8"),
        })
    }
}
