//! Writing one JSON object on a line that is safe in a terminal.

use std::fmt::{Display, Write};

use anyget_text::printable;

use crate::{Attributes, Value};

/// An object that is written as its members are added. A member with no value is left out.
pub(crate) struct JsonObject(String);

impl JsonObject {
    pub(crate) fn new() -> Self {
        Self("{".to_owned())
    }

    pub(crate) fn text(mut self, name: &str, value: Option<impl Display>) -> Self {
        if let Some(value) = value {
            push_string(self.member(name), &value.to_string());
        }
        self
    }

    pub(crate) fn number(mut self, name: &str, value: Option<u64>) -> Self {
        if let Some(value) = value {
            _ = write!(self.member(name), "{value}");
        }
        self
    }

    pub(crate) fn attributes(mut self, name: &str, attributes: &Attributes) -> Self {
        if attributes.is_empty() {
            return self;
        }
        let add = |object: Self, (name, value): (&str, &Value)| match value {
            Value::Number(number) => object.number(name, Some(*number)),
            Value::List(items) => object.list(name, items),
            other => object.text(name, Some(other)),
        };
        let inner = attributes.iter().fold(Self::new(), add);
        _ = write!(self.member(name), "{}}}", inner.0);
        self
    }

    pub(crate) fn into_line(self) -> String {
        self.0 + "}\n"
    }

    fn list(mut self, name: &str, items: &[String]) -> Self {
        let json = self.member(name);
        json.push('[');
        for (index, item) in items.iter().enumerate() {
            json.extend((index > 0).then_some(','));
            push_string(json, item);
        }
        json.push(']');
        self
    }

    /// Writes a member's name, and gives the text that its value is to be added to.
    fn member(&mut self, name: &str) -> &mut String {
        self.0.extend((self.0 != "{").then_some(','));
        push_string(&mut self.0, name);
        self.0.push(':');
        &mut self.0
    }
}

fn push_string(json: &mut String, text: &str) {
    json.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => json.extend(['\\', c]),
            ' '..='~' => json.push(c),
            '\x08' => json.push_str("\\b"),
            '\t' => json.push_str("\\t"),
            '\n' => json.push_str("\\n"),
            '\x0c' => json.push_str("\\f"),
            '\r' => json.push_str("\\r"),
            _ if printable(c.encode_utf8(&mut [0; 4])).starts_with(c) => json.push(c),
            // JSON lets DEL, C1 and direction controls stand bare, but a terminal would obey them.
            _ => _ = write!(json, "\\u{:04x}", u32::from(c)),
        }
    }
    json.push('"');
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::{Entry, EntryKind, attribute};

    #[test]
    fn every_character_is_read_back_and_none_acts_on_a_terminal() {
        let text: String = ('\0'..='\u{3000}').chain(['\u{feff}', '😀']).collect();
        let entry = Entry::new(EntryKind::Article, "")
            .with_value(attribute::NUMBER, u64::MAX)
            .with_value(attribute::REFERENCES, vec![text.clone(), String::new()]);
        let line = JsonObject::new()
            .number("absent", None)
            .text(&text, Some(&text))
            .attributes("none", &Attributes::default())
            .attributes("some", entry.attributes())
            .into_line();
        let some = json!({"number": u64::MAX, "references": [text, ""]});
        assert_eq!(
            serde_json::from_str::<Value>(&line).unwrap(),
            json!({&text: text, "some": some})
        );
        assert_eq!(printable(line.trim_end()), line.trim_end());
    }
}
