//! Reading one SCXML element, and refusing what it should not hold.

use crate::import::{Builder, Text};
use crate::{Located, ModelError, Name};
use roxmltree::Node;

const NAMESPACE: &str = "http://www.w3.org/2005/07/scxml";

/// What editors add to remember their layout.
const LAYOUT: [&str; 3] = ["editorinfo", "metadata", "layout"];

/// The name of an SCXML element. Those of other namespaces have the empty name.
pub(super) fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    let name = node.tag_name();
    if name.namespace().is_none_or(|space| space == NAMESPACE) { name.name() } else { "" }
}

pub(super) fn children<'a, 'x>(node: Node<'a, 'x>) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(|child| child.is_element() && !LAYOUT.contains(&child.tag_name().name()))
}

pub(super) fn attribute(node: Node, name: &str) -> Option<Located<String>> {
    // roxmltree's own look-up would take an editor's `editor:id` for `id`.
    let attribute = node.attributes().find(|it| it.namespace().is_none() && it.name() == name)?;
    Some(Located { value: attribute.value().trim().to_owned(), place: attribute.range_value() })
}

pub(super) fn required(node: Node, name: &str) -> Result<Located<String>, ModelError> {
    attribute(node, name)
        .filter(|attribute| !attribute.value.is_empty())
        .ok_or_else(|| ModelError::new(&node.range(), format!("`<{}>` needs `{name}`", tag(node))))
}

/// The words of an attribute, each at its own place unless entities hide that.
pub(super) fn words(text: Text, node: Node, name: &str) -> Vec<Name> {
    let Some(Located { value, place }) = attribute(node, name) else { return Vec::new() };
    match &text.0[place.clone()] {
        raw if raw.contains('&') => (value.split_whitespace())
            .map(|word| Name { value: word.to_owned(), place: place.clone() })
            .collect(),
        raw => raw.split_whitespace().map(|word| text.name(word)).collect(),
    }
}

/// The text between an element's tags, unless it is blank.
pub(super) fn content(node: Node) -> Option<Located<String>> {
    let text: String = node.children().filter(Node::is_text).filter_map(|it| it.text()).collect();
    let value = text.trim().to_owned();
    (!value.is_empty()).then(|| Located { value, place: node.range() })
}

pub(super) fn refuse(builder: &mut Builder, node: Node) {
    let written = &builder.text.0[node.range()];
    let name = written[1..].split(|c: char| c.is_whitespace() || c == '/' || c == '>').next();
    let hint = match tag(node) {
        "send" | "cancel" => {
            "a chart has no clock and sends nothing, but it can `<raise>` an event"
        }
        "invoke" => "a chart starts no other service",
        "donedata" => "events carry no data",
        _ => "SCXML has no such element in this position",
    };
    builder.refuse(&node.range(), format!("`<{}>` cannot be run", name.unwrap_or_default()), hint);
}

/// Refuses attributes that are not read, such as `src` or a misspelt `cond`.
pub(super) fn check_attributes(builder: &mut Builder, node: Node) {
    let known: &[&str] = match tag(node) {
        "scxml" => &["initial", "name", "version", "datamodel", "binding"],
        "state" => &["id", "initial"],
        "parallel" | "final" | "initial" => &["id"],
        "history" => &["id", "type"],
        "transition" => &["event", "cond", "target", "type"],
        "data" => &["id", "expr"],
        "assign" => &["location", "expr"],
        "if" | "elseif" => &["cond"],
        "foreach" => &["array", "item", "index"],
        "raise" => &["event"],
        "script" | "else" | "onentry" | "onexit" | "datamodel" => &[],
        _ => return,
    };
    for attribute in node.attributes() {
        if attribute.namespace().is_none() && !known.contains(&attribute.name()) {
            let problem = format!("`{}` on `<{}>` cannot be run", attribute.name(), tag(node));
            let hint = match attribute.name() {
                "src" => "other files are not read: write the content here".to_owned(),
                name => crate::suggest(name, known.iter().copied())
                    .unwrap_or_else(|| "SCXML has no such attribute".to_owned()),
            };
            builder.refuse(&attribute.range(), problem, &hint);
        }
    }
}
