//! MARC records, read for people.

mod charsets;
mod iso2709;
mod marc8;

use std::fmt;

use anyget_core::{Charset, Error, ErrorKind, Format, MediaType, Metadata, Result};
use unicode_normalization::UnicodeNormalization;

use charsets::Set;
use iso2709::{Layout, RECORD_END};

pub(crate) const MEDIA_TYPE: MediaType = MediaType::from_static("application/marc");

const SUBFIELD_START: u8 = 0x1f;

/// A record whose text is decoded. It displays as its leader and a line for each field.
#[derive(Debug, Default)]
pub(crate) struct Marc {
    pub(crate) leader: String,
    pub(crate) fields: Vec<Field>,
}

#[derive(Debug, Default)]
pub(crate) struct Field {
    pub(crate) tag: String,
    /// All of a control field, or the indicators of any other.
    pub(crate) head: String,
    pub(crate) subfields: Vec<(char, String)>,
}

#[derive(Debug, Clone, Copy)]
enum Coding {
    Plain(Charset),
    /// MARC-8 or its like, with this set in the high half.
    Switching(Set),
}

impl Marc {
    /// Reads one record, in `charset` if the caller knows better than the record.
    pub(crate) fn parse(record: &[u8], charset: Option<Charset>) -> Option<Self> {
        let layout = Layout::parse(record)?;
        let coding = charset.map_or_else(|| Coding::of(record, &layout), Coding::Plain);
        let fields = layout
            .fields
            .iter()
            .map(|&(tag, content)| Field::decode(tag, content, coding));
        Some(Self {
            leader: String::from_utf8_lossy(layout.leader).into(),
            fields: fields.collect(),
        })
    }

    pub(crate) fn title(&self) -> Option<String> {
        self.text("245", "abnp")
            .or_else(|| self.text("200", "aehi"))
    }

    pub(crate) fn author(&self) -> Option<String> {
        // In UNIMARC the 100s hold codes, and names are in the 700s.
        match self.field("245") {
            Some(_) => ["100", "110", "111"]
                .into_iter()
                .find_map(|tag| self.text(tag, "ab")),
            None => ["700", "710"]
                .into_iter()
                .find_map(|tag| self.text(tag, "ab")),
        }
    }

    pub(crate) fn id(&self) -> Option<String> {
        Some(self.field("001")?.head.trim().to_owned()).filter(|id| !id.is_empty())
    }

    fn field(&self, tag: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.tag == tag)
    }

    /// Some subfields as a phrase, without the punctuation that led on to the next.
    fn text(&self, tag: &str, codes: &str) -> Option<String> {
        let chosen = self
            .field(tag)?
            .subfields
            .iter()
            .filter(|(code, _)| codes.contains(*code));
        let words: Vec<_> = chosen
            .flat_map(|(_, text)| text.split_whitespace())
            .collect();
        let phrase = words.join(" ");
        let phrase = phrase.trim_end_matches([' ', '/', ':', ';', ',', '=']);
        (!phrase.is_empty()).then(|| phrase.to_owned())
    }
}

impl Coding {
    /// Goes by the bytes first, since many records are labelled with the wrong charset.
    fn of(record: &[u8], layout: &Layout<'_>) -> Self {
        let (mut good, mut bad) = (0, 0);
        for chunk in record.utf8_chunks() {
            good += chunk
                .valid()
                .chars()
                .filter(|character| !character.is_ascii())
                .count();
            bad += chunk.invalid().len();
        }
        let claims_utf_8 = layout.leader[9] == b'a';
        let has = |wanted: &[u8]| layout.fields.iter().any(|&(tag, _)| tag == wanted);
        if good > bad || (claims_utf_8 && good == bad) {
            Self::Plain(Charset::UTF_8)
        } else if has(b"200") && !has(b"245") {
            Self::Switching(Set::Iso5426)
        } else {
            Self::Switching(Set::Ansel)
        }
    }
}

impl Field {
    fn decode(tag: &[u8], content: &[u8], coding: Coding) -> Self {
        let mut switching = marc8::Decoder::new(match coding {
            Coding::Switching(high) => high,
            Coding::Plain(_) => Set::Ansel,
        });
        let mut decode = |bytes: &[u8]| {
            let text = match coding {
                // These two bracket an article that sorting skips.
                Coding::Plain(charset) => charset.decode(bytes).replace(['\u{98}', '\u{9c}'], ""),
                Coding::Switching(_) => switching.decode(bytes),
            };
            text.nfc().collect::<String>()
        };
        let mut pieces = content.split(|&byte| byte == SUBFIELD_START);
        let head = decode(pieces.next().unwrap_or_default());
        let subfields = pieces
            .filter_map(<[u8]>::split_first)
            .map(|(&code, text)| (code.into(), decode(text)));
        Self {
            tag: String::from_utf8_lossy(tag).into(),
            head,
            subfields: subfields.collect(),
        }
    }
}

impl fmt::Display for Marc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "LDR {}", self.leader)?;
        for Field {
            tag,
            head,
            subfields,
        } in &self.fields
        {
            write!(f, "{tag} {head}")?;
            for (code, text) in subfields {
                write!(f, " ${code} {text}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

pub(crate) fn format() -> Format {
    Format::new(MEDIA_TYPE, render)
}

/// Reads a file of records, which may have had line ends or padding put between them.
fn render(content: &[u8], metadata: &Metadata) -> Result<String> {
    let content = content.strip_prefix(b"\xef\xbb\xbf").unwrap_or(content);
    let is_padding = |record: &[u8]| record.iter().all(|&byte| byte <= b' ');
    let records = content
        .split(|&byte| byte == RECORD_END)
        .filter(|record| !is_padding(record));
    let mut page = String::new();
    for (index, record) in records.enumerate() {
        let start = record
            .iter()
            .position(|byte| !b"\r\n\0".contains(byte))
            .unwrap_or(0);
        let marc = Marc::parse(&record[start..], metadata.charset()).ok_or_else(|| {
            Error::new(
                ErrorKind::Protocol,
                format!(
                    "record {} is not well-formed MARC, or is too large",
                    index + 1
                ),
            )
            .with_hint("save it to see its bytes")
        })?;
        page.push_str(if index == 0 { "" } else { "\n" });
        page.push_str(&marc.to_string());
    }
    Ok(page)
}
