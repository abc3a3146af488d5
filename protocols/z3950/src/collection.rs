//! Joins XML records into one document, whose root is MARCXML's `collection`.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

const MARC_NAMESPACE: &str = "http://www.loc.gov/MARC21/slim";

/// How many bytes the namespace declarations that are copied for one document may come to.
const MAX_COPIED: usize = 1 << 20;

#[derive(Debug, Default)]
pub(crate) struct Collection {
    is_open: bool,
    /// Whether the root is in MARC's namespace, which it is if the first record is.
    is_marc: bool,
}

/// An element that goes into the collection.
struct Member<'a> {
    start: BytesStart<'a>,
    /// All that follows the name in its start tag.
    rest: &'a str,
}

impl Collection {
    /// The text that adds a document's records, or `None` if it is not well-formed.
    pub(crate) fn add(&mut self, document: &str) -> Option<String> {
        let (wrapper, members) = members(document)?;
        let inherited: Vec<_> = wrapper.iter().flat_map(declarations).collect();
        let inherited_len = wrapper.as_ref().map_or(0, |wrapper| wrapper.len());
        if inherited_len.saturating_mul(members.len()) > MAX_COPIED {
            return None;
        }
        let mut text = String::new();
        for Member { start, rest } in &members {
            let own: Vec<_> = declarations(start).collect();
            let namespace = |key| own.iter().chain(&inherited).find(|it| it.0 == key);
            let name = start.name().into_inner();
            if !self.is_open {
                let prefixed = name.split_once(':').map(|it| format!("xmlns:{}", it.0));
                let found = namespace(prefixed.unwrap_or_else(|| "xmlns".into()));
                text += &self.open(found.is_some_and(|it| it.1 == MARC_NAMESPACE));
            }
            text += &format!("<{name}");
            for (key, value) in &inherited {
                if own.iter().all(|it| it.0 != *key) {
                    text += &format!(" {key}=\"{}\"", value.replace('"', "&quot;"));
                }
            }
            // Otherwise its elements would fall into the root's namespace.
            if self.is_marc && namespace("xmlns".into()).is_none() {
                text += " xmlns=\"\"";
            }
            text += rest;
            text += "\n";
        }
        Some(text)
    }

    /// The text that ends the document.
    pub(crate) fn end(&self) -> &'static str {
        match self.is_open {
            true => "</collection>\n",
            false => "<collection/>\n",
        }
    }

    fn open(&mut self, is_marc: bool) -> String {
        (self.is_open, self.is_marc) = (true, is_marc);
        let root = match is_marc {
            true => &format!("<collection xmlns=\"{MARC_NAMESPACE}\">"),
            false => "<collection>",
        };
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{root}\n")
    }
}

/// The root of a document. Some servers put each record in a `collection` of its own: then this
/// gives that wrapper, and its children.
fn members(document: &str) -> Option<(Option<BytesStart<'_>>, Vec<Member<'_>>)> {
    /// A wrapper usually holds one record, so a document with more than this is refused.
    const MAX_MEMBERS: usize = 1000;
    // The reader would skip a byte order mark without counting it.
    let document = document.trim_start_matches('\u{feff}');
    let mut reader = Reader::from_str(document);
    let (mut wrapper, mut is_in_wrapper, mut members) = (None, false, Vec::new());
    while members.len() <= MAX_MEMBERS {
        let from = reader.buffer_position() as usize;
        let is_at_root = wrapper.is_none() && members.is_empty();
        let start = match reader.read_event().ok()? {
            Event::Start(start)
                if is_at_root && start.local_name().into_inner() == "collection" =>
            {
                (wrapper, is_in_wrapper) = (Some(start), true);
                continue;
            }
            Event::End(_) => {
                is_in_wrapper = false;
                continue;
            }
            Event::Start(start) => reader.read_to_end(start.name()).ok().map(|_| start)?,
            Event::Empty(start) => start,
            Event::Text(text) if text.chars().all(|it| it <= ' ') => continue,
            // Entities would lose their meaning without their declarations.
            Event::DocType(text) if !text.contains("<!ENTITY") => continue,
            Event::Decl(_) | Event::PI(_) | Event::Comment(_) => continue,
            Event::Eof if !is_in_wrapper && !members.is_empty() => return Some((wrapper, members)),
            _ => return None,
        };
        let name_end = from + "<".len() + start.name().into_inner().len();
        let rest = document.get(name_end..reader.buffer_position() as usize)?;
        members.push(Member { start, rest });
    }
    None
}

/// The namespace declarations of a tag, as attributes whose values are still escaped.
fn declarations(start: &BytesStart<'_>) -> impl Iterator<Item = (String, String)> {
    /// Far more than any record has.
    const MAX_ATTRIBUTES: usize = 100;
    let attributes = start.attributes().take(MAX_ATTRIBUTES).flatten();
    attributes
        .filter(|attribute| attribute.key.as_namespace_binding().is_some())
        .map(|attribute| (attribute.key.into_inner().into(), attribute.value.into()))
}
