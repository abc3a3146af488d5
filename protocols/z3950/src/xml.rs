//! Finds the title, author and id of an XML record.

use std::borrow::Cow;

use anyget_core::Charset;
use anyget_text::decode_entities;
use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use crate::marc::{self, Field, Marc};

/// How many elements of a record are looked at.
const MAX_ELEMENTS: usize = 10_000;

/// What a record holds of MARCXML, and of the names that Dublin Core, MODS and HTML use.
#[derive(Debug, Default)]
pub(crate) struct Extract {
    pub(crate) marc: Marc,
    pub(crate) title: Option<String>,
    pub(crate) creator: Option<String>,
}

/// A record in the caller's charset, or in the one that it declares, or in the likeliest.
pub(crate) fn decode(record: &[u8], charset: Option<Charset>) -> Cow<'_, str> {
    charset
        .unwrap_or_else(|| Charset::of_html(record))
        .decode(record)
}

impl Extract {
    /// Reads as far as the XML makes sense, and overlooks what it can: this also serves HTML.
    pub(crate) fn read(xml: &str) -> Self {
        let mut reader = Reader::from_str(xml);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.allow_unmatched_ends = true;
        config.check_end_names = false;
        config.expand_empty_elements = true;

        let (mut extract, mut elements) = (Self::default(), 0);
        while elements < MAX_ELEMENTS {
            match reader.read_event() {
                Ok(Event::Start(start)) => extract.take(&start, &mut reader),
                Ok(Event::Eof) | Err(_) => break,
                Ok(_) => continue,
            }
            elements += 1;
        }
        extract
    }

    fn take(&mut self, start: &BytesStart<'_>, reader: &mut Reader<&[u8]>) {
        let attribute = |name| {
            let found = start.try_get_attribute(name).ok().flatten();
            found.map_or_else(String::new, |it| decode_entities(&it.value).into())
        };
        let mut text = || text_to_end(start, reader);
        let mut phrase = || {
            let phrase = text().split_whitespace().collect::<Vec<_>>().join(" ");
            (!phrase.is_empty()).then_some(phrase)
        };
        let fields = &mut self.marc.fields;
        match &*start.local_name().into_inner().to_ascii_lowercase() {
            "controlfield" => fields.push(Field::new(attribute("tag"), text())),
            "datafield" => fields.push(Field::new(attribute("tag"), String::new())),
            "subfield" => {
                if let (Some(field), Some(code)) =
                    (fields.last_mut(), attribute("code").chars().next())
                {
                    field.subfields.push((code, text()));
                }
            }
            "title" if self.title.is_none() => self.title = phrase(),
            "creator" if self.creator.is_none() => self.creator = phrase(),
            _ => {}
        }
    }
}

/// The text up to the end tag, with that of any elements inside.
fn text_to_end(start: &BytesStart<'_>, reader: &mut Reader<&[u8]>) -> String {
    let name = start.name().into_inner();
    let mut text = String::new();
    loop {
        match reader.read_event() {
            Ok(Event::Text(piece)) => text += &piece,
            Ok(Event::CData(piece)) => text += &piece,
            Ok(Event::GeneralRef(entity)) => match entity.resolve_char_ref() {
                Ok(Some(character)) => text.push(character),
                _ => text += &decode_entities(&format!("&{};", &*entity)),
            },
            Ok(Event::End(end)) if end.name().into_inner().eq_ignore_ascii_case(name) => break,
            Ok(Event::Eof) | Err(_) => break,
            Ok(_) => {}
        }
    }
    marc::normalize(&text)
}
