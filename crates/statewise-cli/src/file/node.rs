//! A YAML value with its place, and its readings: as an expression, as text, or as a literal.

use super::keys::Key;
use super::yaml::{place, unknown_key};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Spanned, Tagged};
use statewise_engine::Value;
use statewise_model::{Expr, Located, MAX_SAFE, ModelError, Name, Place, Source};
use std::fmt;

#[derive(Default)]
pub struct Node {
    pub data: Data,
    pub place: Place,
    tag: Option<String>,
}

#[derive(Default)]
pub enum Data {
    /// The key is not there, which is not the same as `null`.
    #[default]
    Absent,
    Scalar(Value),
    List(Vec<Node>),
    Map(Vec<Field>),
}

pub type Field = (Name, Node);

/// A map whose keys the model chooses, in order.
pub struct Entries<T>(pub Vec<(Name, T)>);

impl Node {
    /// The node, if its key is there.
    pub fn given(&self) -> Option<&Node> {
        (!matches!(self.data, Data::Absent)).then_some(self)
    }

    pub fn error(&self, message: impl Into<String>) -> ModelError {
        ModelError::new(&self.place, message)
    }

    /// The items of a list, or else the node alone.
    pub fn items(&self) -> &[Node] {
        match &self.data {
            Data::Absent => &[],
            Data::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Scalar(Value::Null)) && self.tag.is_none()
    }

    /// The entries of a map of `what`.
    pub fn entries(&self, what: &str) -> Result<&[(Name, Node)], ModelError> {
        match &self.data {
            Data::Map(entries) => Ok(entries),
            _ if self.is_null() => Ok(&[]),
            _ => Err(self.error(format!("a map of {what} belongs here"))),
        }
    }

    /// The values of a map that may have only these `keys`.
    pub fn fields<const N: usize>(
        &self,
        keys: &[Key; N],
    ) -> Result<[Option<&Node>; N], ModelError> {
        let keys = keys.map(|(name, ..)| name);
        let Data::Map(fields) = &self.data else {
            return Err(self.error(format!("a map with `{}` belongs here", keys.join("`, `"))));
        };
        if let Some((key, _)) = fields.iter().find(|(key, _)| !keys.contains(&key.value.as_str())) {
            return Err(unknown_key(&key.place, &key.value, &keys));
        }
        Ok(keys.map(|wanted| {
            fields.iter().find(|(key, _)| key.value == wanted).map(|(_, value)| value)
        }))
    }

    fn refuse_tag(&self) -> Result<(), ModelError> {
        match &self.tag {
            Some(tag) if !tag.ends_with("!str") && !tag.ends_with(":str") => Err(self
                .error("YAML takes a leading `!` for a tag, and drops it")
                .hint("put the value in quotes, as in `when: \"!open\"`")),
            _ => Ok(()),
        }
    }

    /// A scalar as it is written, whatever YAML would take it for.
    pub fn text(&self, source: &Source, what: &str) -> Result<Expr, ModelError> {
        self.refuse_tag()?;
        let value = match &self.data {
            Data::Scalar(Value::Text(text)) => text.clone(),
            Data::Scalar(_) if !self.place.is_empty() => source.text[self.place.clone()].to_owned(),
            Data::Scalar(_) | Data::Absent => {
                return Err(self.error(format!("{what} is missing here")));
            }
            Data::List(_) | Data::Map(_) => {
                return Err(self
                    .error(format!("{what} belongs here, but YAML reads this as a list or a map"))
                    .hint("put it in quotes"));
            }
        };
        Ok(Located { value, place: self.place.clone() })
    }

    pub fn expr(&self, source: &Source) -> Result<Expr, ModelError> {
        let mut expr = self.text(source, "an expression")?;
        match &self.data {
            // YAML has more spellings of these than JavaScript.
            Data::Scalar(value @ (Value::Bool(_) | Value::Null)) => expr.value = value.to_string(),
            _ if expr.value.trim().is_empty() => {
                return Err(self
                    .error("an expression is missing here")
                    .hint("empty text needs quotes inside YAML's own: \"''\""));
            }
            _ => {}
        }
        Ok(expr)
    }

    pub fn literal(&self) -> Result<Value, ModelError> {
        self.refuse_tag()?;
        let too_large = || {
            self.error("this number is beyond 2^53, which JavaScript cannot hold exactly")
                .hint("put it in quotes to keep it as text")
        };
        Ok(match &self.data {
            Data::Absent => Value::Null,
            Data::Scalar(Value::Int(number)) if number.unsigned_abs() > MAX_SAFE as u128 => {
                return Err(too_large());
            }
            Data::Scalar(Value::Float(number)) if number.abs() > MAX_SAFE as f64 => {
                return Err(too_large());
            }
            Data::Scalar(Value::Float(number)) if number.fract() == 0.0 => {
                Value::Int(*number as i128)
            }
            Data::Scalar(value) => value.clone(),
            Data::List(items) => {
                Value::List(items.iter().map(Node::literal).collect::<Result<_, _>>()?)
            }
            Data::Map(fields) => {
                let field = |(name, node): &(Name, Node)| Ok((name.value.clone(), node.literal()?));
                Value::Map(fields.iter().map(field).collect::<Result<_, _>>()?)
            }
        })
    }

    pub fn flag(&self, default: bool) -> Result<bool, ModelError> {
        match self.data {
            Data::Absent => Ok(default),
            Data::Scalar(Value::Bool(flag)) => Ok(flag),
            _ => Err(self.error("`true` or `false` belongs here")),
        }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Node, D::Error> {
        let spanned = Spanned::<Tagged<Data>>::deserialize(deserializer)?;
        let Tagged(data, tag) = spanned.value;
        Ok(Node { data, tag, place: place(&spanned.defined) })
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Data, D::Error> {
        deserializer.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Bool(flag)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Int(number.into())))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Int(number.into())))
    }

    fn visit_i128<E>(self, number: i128) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Int(number)))
    }

    fn visit_u128<E>(self, number: u128) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Float(number as f64)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Float(number)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Data, E> {
        Ok(Data::Scalar(Value::Text(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Data, A::Error> {
        Entries::<Node>::default().visit_map(map).map(|entries| Data::Map(entries.0))
    }
}

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Entries(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Entries<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Entries::default())
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Entries<T> {
    type Value = Entries<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Entries<T>, A::Error> {
        while let Some((key, value)) = map.next_entry::<Spanned<String>, T>()? {
            self.0.push((Name { place: place(&key.defined), value: key.value }, value));
        }
        Ok(self)
    }
}
