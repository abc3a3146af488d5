//! Just enough XML to find a record's title. The record itself is passed on untouched.

use anyget_text::decode_entities;

use crate::marc::{Field, Marc};

/// How many elements of a record are looked at.
const MAX_ELEMENTS: usize = 10_000;

/// A start tag, and the text up to the next tag.
struct Start<'a> {
    /// Without its namespace prefix.
    name: &'a str,
    attributes: &'a str,
    text: &'a str,
}

impl<'a> Start<'a> {
    fn attribute(&self, name: &str) -> Option<&'a str> {
        let mut pieces = self.attributes.split(['"', '\'']);
        let mut pairs = std::iter::from_fn(|| pieces.next().zip(pieces.next()));
        pairs
            .find(|(key, _)| key.trim().trim_end_matches('=').trim_end() == name)
            .map(|(_, value)| value)
    }
}

fn starts(xml: &str) -> impl Iterator<Item = Start<'_>> {
    let tags = xml
        .split('<')
        .skip(1)
        .filter(|piece| !piece.starts_with(['/', '?', '!']));
    tags.take(MAX_ELEMENTS).filter_map(|piece| {
        let (tag, text) = piece.split_once('>')?;
        let (name, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        Some(Start {
            name: name.rsplit(':').next()?,
            attributes,
            text,
        })
    })
}

/// The fields of a MARCXML record. Any other XML has none.
pub(crate) fn as_marc(xml: &str) -> Marc {
    let mut marc = Marc::default();
    for start in starts(xml) {
        match (start.name, marc.fields.last_mut()) {
            ("controlfield" | "datafield", _) => marc.fields.push(Field {
                tag: start.attribute("tag").unwrap_or_default().into(),
                head: decode_entities(start.text).into(),
                subfields: Vec::new(),
            }),
            ("subfield", Some(field)) => {
                let code = start.attribute("code").and_then(|code| code.chars().next());
                field
                    .subfields
                    .extend(code.map(|code| (code, decode_entities(start.text).into())));
            }
            _ => {}
        }
    }
    marc
}

/// The text of the first element of this name that has any, as Dublin Core's and MODS's `title`.
pub(crate) fn text_of(xml: &str, name: &str) -> Option<String> {
    let mut named = starts(xml).filter(|start| start.name.eq_ignore_ascii_case(name));
    let start = named.find(|start| !start.text.trim().is_empty())?;
    Some(
        decode_entities(start.text)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
    )
}
