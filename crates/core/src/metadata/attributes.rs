//! Facts that only some protocols have.

use std::borrow::Cow;
use std::fmt;
use std::sync::OnceLock;

use super::attribute::Key;
use super::headers::{Headers, header_text};

type Named = (Cow<'static, str>, Value);

/// A protocol's own facts about a resource or entry, such as `message_id` or `score`, in order.
///
/// Read them by a [typed key](crate::attribute), or by name. By name, the [`Headers`] of a reply
/// are found too, after the facts, unless a fact has the same name.
#[derive(Clone, Default)]
pub struct Attributes {
    facts: Vec<Named>,
    headers: Option<Box<HeaderValues>>,
}

#[derive(Clone)]
struct HeaderValues {
    headers: Headers,
    /// One for each name. Few callers read them, so they are made on demand.
    values: OnceLock<Vec<Named>>,
}

impl Attributes {
    /// The value of an attribute, by its typed key. It is never a header's.
    pub fn value<T: ValueType>(&self, key: Key<T>) -> Option<&T> {
        T::inside(self.fact(key.name())?)
    }

    /// The value of an attribute.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|pair| pair.0 == name).map(|pair| pair.1)
    }

    /// The value of an attribute, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        String::inside(self.get(name)?).map(String::as_str)
    }

    /// The value of an attribute, if it is a number.
    pub fn number(&self, name: &str) -> Option<u64> {
        u64::inside(self.get(name)?).copied()
    }

    /// The value of an attribute, if it is a list.
    pub fn list(&self, name: &str) -> Option<&[String]> {
        Vec::inside(self.get(name)?).map(Vec::as_slice)
    }

    /// The names and values.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        let headers = std::iter::once(&self.headers)
            .flatten()
            .flat_map(|held| held.values.get_or_init(|| grouped(&held.headers)))
            .filter(|(name, _)| self.fact(name).is_none());
        (self.facts.iter().chain(headers)).map(|(name, value)| (name.as_ref(), value))
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub(crate) fn set(&mut self, name: Cow<'static, str>, value: Value) {
        match self.facts.iter_mut().find(|pair| pair.0 == name) {
            Some(pair) => pair.1 = value,
            None => self.facts.push((name, value)),
        }
    }

    pub(crate) fn set_value<T: ValueType>(&mut self, key: Key<T>, value: Option<T>) {
        if let Some(value) = value {
            self.set(key.name().into(), value.into());
        }
    }

    pub(crate) fn headers(&self) -> Option<&Headers> {
        self.headers.as_ref().map(|held| &held.headers)
    }

    pub(crate) fn set_headers(&mut self, headers: Headers) {
        let values = OnceLock::new();
        self.headers = Some(Box::new(HeaderValues { headers, values }));
    }

    fn fact(&self, name: &str) -> Option<&Value> {
        let fact = self.facts.iter().find(|pair| pair.0 == name);
        fact.map(|(_, value)| value)
    }
}

/// The headers as text, with a list for a name that is repeated.
fn grouped(headers: &Headers) -> Vec<Named> {
    let mut values: Vec<Named> = Vec::new();
    for (name, value) in headers.iter() {
        let text = header_text(value);
        match values.iter_mut().find(|pair| pair.0 == name) {
            Some((_, Value::List(items))) => items.push(text),
            Some((_, first)) => *first = Value::List(vec![first.to_string(), text]),
            None => values.push((name.to_owned().into(), text.into())),
        }
    }
    values
}

impl PartialEq for Attributes {
    fn eq(&self, other: &Self) -> bool {
        self.facts == other.facts && self.headers() == other.headers()
    }
}

impl Eq for Attributes {}

impl fmt::Debug for Attributes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// A type that a [`Value`] can hold. It is not exported, so no other type can have it.
pub trait ValueType: Into<Value> {
    /// What the value holds, if it is of this type.
    fn inside(value: &Value) -> Option<&Self>;
}

impl ValueType for String {
    fn inside(value: &Value) -> Option<&Self> {
        match value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl ValueType for u64 {
    fn inside(value: &Value) -> Option<&Self> {
        match value {
            Value::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl ValueType for Vec<String> {
    fn inside(value: &Value) -> Option<&Self> {
        match value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }
}

/// The value of an attribute. Its text is the server's, and may hold control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Value {
    /// A text.
    Text(String),
    /// A count, rank or article number.
    Number(u64),
    /// Several texts. They display with blanks between them.
    List(Vec<String>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Number(number) => write!(f, "{number}"),
            Self::List(items) => f.write_str(&items.join(" ")),
        }
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<u64> for Value {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<Vec<String>> for Value {
    fn from(items: Vec<String>) -> Self {
        Self::List(items)
    }
}
