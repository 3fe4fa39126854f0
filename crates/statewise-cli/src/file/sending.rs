//! Reads how an operation reaches the program.

use super::keys;
use super::layout;
use super::model::each;
use super::node::{Data, Node};
use super::program::Reader;
use crate::driver::{Body, Halt, Json, Line, Program, Request, Resident, Sending, Via};
use statewise_engine::Value;
use statewise_model::{Located, ModelError, Op, Template};

impl Reader<'_> {
    pub fn json(&self, node: &Node) -> Result<Json, ModelError> {
        Ok(match &node.data {
            Data::Scalar(Value::Text(_)) => Json::Text(self.template(node)?),
            Data::List(items) => {
                Json::List(items.iter().map(|item| self.json(item)).collect::<Result<_, _>>()?)
            }
            Data::Map(fields) => {
                let field = |(name, node): &(_, _)| {
                    Ok((Template::parse(&self.syntax, name)?, self.json(node)?))
                };
                Json::Map(fields.iter().map(field).collect::<Result<_, ModelError>>()?)
            }
            _ => Json::Literal(node.literal()?),
        })
    }

    /// A request as `METHOD /path`, without headers or a body.
    pub fn request(&self, node: &Node) -> Result<Request, ModelError> {
        let text = node.text(self.source, "a request")?;
        let part = |part: &str| {
            Template::parse(
                &self.syntax,
                &Located { value: part.trim().to_owned(), place: text.place.clone() },
            )
        };
        let is_method = |word: &str| {
            word.chars().all(|c| c.is_ascii_alphabetic())
                || word.starts_with("${") && word.ends_with('}')
        };
        let (method, target) = match text.value.trim().split_once(char::is_whitespace) {
            Some((method, target)) if is_method(method) => (method, target),
            _ if text.value.starts_with(['/', '$']) => ("GET", text.value.as_str()),
            _ => {
                return Err(node
                    .error("this is no request")
                    .hint("give a method and a path, as in `POST /items`"));
            }
        };
        Ok(Request {
            method: part(method)?,
            target: part(target)?,
            headers: Vec::new(),
            body: None,
            follows_redirects: true,
        })
    }

    /// `system.ready` or `system.reset`: a request alone, or a map as in an operation.
    pub fn own_request(&self, node: &Node) -> Result<Request, ModelError> {
        let Data::Map(_) = node.data else { return self.request(node) };
        let [request, headers, json, body] = node.fields(&keys::REQUEST)?;
        self.whole_request(
            request.ok_or_else(|| node.error("`request` is missing here"))?,
            headers,
            json,
            body,
        )
    }

    fn whole_request(
        &self,
        request: &Node,
        headers: Option<&Node>,
        json: Option<&Node>,
        body: Option<&Node>,
    ) -> Result<Request, ModelError> {
        let headers =
            each(headers.map_or(Ok(&[][..]), |headers| headers.entries("headers"))?, |node| {
                self.template(node)
            })?;
        let is_token = |name: &str| ureq::http::HeaderName::try_from(name).is_ok();
        if let Some((name, _)) = headers.iter().find(|(name, _)| !is_token(&name.value)) {
            return Err(ModelError::new(&name.place, "this cannot be the name of a header"));
        }
        let body = match (json, body) {
            (Some(_), Some(body)) => {
                return Err(body.error("a request has `json` or a `body`, but not both"));
            }
            (Some(json), None) => Some(Body::Json(self.json(json)?)),
            (None, body) => body.map(|body| self.json(body).map(Body::Plain)).transpose()?,
        };
        let headers = headers.into_iter().map(|(name, value)| (name.value, value)).collect();
        Ok(Request { headers, body, ..self.request(request)? })
    }

    /// A redirect that the model expects must reach it.
    fn expects_redirect(&self, op: &Op) -> bool {
        let own = |transition: &&statewise_model::Transition| {
            transition.events.iter().any(|event| event.value == op.name.value)
        };
        let mut statuses = self
            .model
            .chart
            .transitions
            .iter()
            .filter(own)
            .flat_map(|transition| &transition.status)
            .chain(&op.status);
        statuses.any(|status| {
            status
                .value
                .split(|c: char| !c.is_ascii_digit())
                .any(|word| word.parse().is_ok_and(|code: u16| (300..400).contains(&code)))
        })
    }

    fn via(
        &self,
        op: &layout::Op,
        model: &Op,
        system: &Program,
    ) -> Result<Option<Via>, ModelError> {
        let ways = [&op.restart, &op.request, &op.command];
        let runs = op.run.given().or(op.stdin.given());
        if let Some(second) = ways
            .into_iter()
            .filter_map(Node::given)
            .chain(op.send.given().filter(|_| op.request.given().is_none()))
            .nth(1)
        {
            return Err(second
                .error("an operation has only one of `restart`, `request`, `command` and `send`"));
        }
        if let Some(part) = [&op.json, &op.body, &op.headers]
            .into_iter()
            .find_map(Node::given)
            .filter(|_| op.request.given().is_none())
        {
            return Err(part.error("this belongs to a `request`, and the operation has none"));
        }
        // A model may say how to reach several kinds of program, and then the system decides.
        let may_run = op.command.given().is_some() || runs.is_some() && system.command.is_some();
        let takes_lines = system.is(Resident::Process);
        Ok(Some(if let Some(restart) = op.restart.given() {
            Via::Restart(match restart.text(self.source, "`stop` or `kill`")?.value.as_str() {
                "stop" => Halt::Stop,
                "kill" => Halt::Kill,
                _ => return Err(restart.error("`stop` or `kill` belongs here")),
            })
        } else if op.send.given().is_some()
            && (takes_lines || !may_run && op.request.given().is_none())
        {
            Via::Line(Line::Written(self.json(&op.send)?))
        } else if op.request.given().is_some() && (system.has_memory() || !may_run) {
            let request = self.whole_request(
                &op.request,
                op.headers.given(),
                op.json.given(),
                op.body.given(),
            )?;
            Via::Request(Request { follows_redirects: !self.expects_redirect(model), ..request })
        } else if !may_run
            && runs.is_none()
            && (op.write.given().is_some() || op.wait.given().is_some())
        {
            return Ok(None);
        } else if takes_lines && !may_run && (runs.is_none() || self.process_is_flagged) {
            Via::Line(Line::Step)
        } else {
            Via::Run {
                command: op.command.given().map(|node| self.command(node)).transpose()?,
                run: self.words(&op.run)?,
                stdin: op.stdin.given().map(|node| self.template(node)).transpose()?,
            }
        }))
    }

    pub fn sending(
        &self,
        op: &layout::Op,
        model: &Op,
        system: &Program,
    ) -> Result<Sending, ModelError> {
        let write = match op.write.given().map(|node| node.fields(&keys::WRITE)).transpose()? {
            Some([Some(path), Some(text)]) => Some((self.template(path)?, self.template(text)?)),
            Some(_) => return Err(op.write.error("`write` needs both `path` and `text`")),
            None => None,
        };
        let sending = Sending {
            write,
            wait: op.wait.given().map(|node| self.template(node)).transpose()?,
            via: self.via(op, model, system)?,
            is_new: op.new.flag(false)?,
        };
        if let Some(check) =
            op.output.given().or(op.status.given()).filter(|_| !sending.is_answered())
        {
            let hint = sending.via.is_none().then(|| "give it `run`".to_owned());
            return Err(check
                .error("this operation runs no program, so there is nothing to check")
                .hints(hint));
        }
        Ok(sending)
    }

    /// An operation that only a chart names is sent as that name.
    pub fn bare(&self, op: &Op, system: &Program) -> Sending {
        let via = match system.is(Resident::Process) {
            true => Via::Line(Line::Written(Json::Literal((&op.name.value).into()))),
            false => {
                Via::Run { command: None, run: vec![Template::literal(&op.name)], stdin: None }
            }
        };
        Sending { via: Some(via), ..Sending::default() }
    }
}
