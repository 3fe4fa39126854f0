//! Reads the kind of an argument.

use super::keys;
use super::node::{Data, Node};
use statewise_engine::Value;
use statewise_model::{Kind, ModelError, Pattern, Source, suggest};
use std::sync::Arc;

const KINDS: &str = "the kinds are int, float, bool, text, a list to choose from, {min, max}, {regex}, {from} and {list, max}";

pub fn read(node: &Node, source: &Source) -> Result<Kind, ModelError> {
    match &node.data {
        Data::List(items) => {
            Ok(Kind::OneOf(items.iter().map(Node::literal).collect::<Result<_, _>>()?))
        }
        Data::Map(_) => read_map(node, source),
        _ => match node
            .text(source, "a kind of argument")
            .map_err(|error| error.hint(KINDS))?
            .value
            .as_str()
        {
            "int" => Ok(Kind::Range { min: None, max: None, whole: true }),
            "float" => Ok(Kind::Range { min: None, max: None, whole: false }),
            "bool" => Ok(Kind::OneOf(vec![Value::Bool(false), Value::Bool(true)])),
            "text" => Ok(Kind::Text),
            other => Err(node
                .error(format!("unknown kind of argument `{other}`"))
                .hints(suggest(other, ["int", "float", "bool", "text"]))
                .hint(KINDS)),
        },
    }
}

fn read_map(node: &Node, source: &Source) -> Result<Kind, ModelError> {
    let [min, max, regex, from, list] = node.fields(&keys::KIND)?;
    let whole = ![min, max]
        .iter()
        .flatten()
        .any(|bound| matches!(bound.data, Data::Scalar(Value::Float(_))));
    let (min, max) = (
        min.map(|min| min.expr(source)).transpose()?,
        max.map(|max| max.expr(source)).transpose()?,
    );
    match (regex, from, list, min.is_some() || max.is_some()) {
        (None, None, None, true) => Ok(Kind::Range { min, max, whole }),
        (Some(regex), None, None, false) => {
            Ok(Kind::Pattern(Arc::new(Pattern::new(&regex.text(source, "a regular expression")?)?)))
        }
        (None, Some(from), None, false) => Ok(Kind::From(from.expr(source)?)),
        (None, None, Some(item), _) => {
            Ok(Kind::List { item: Box::new(read(item, source)?), min, max })
        }
        _ => Err(node.error("this is no kind of argument").hint(KINDS)),
    }
}
