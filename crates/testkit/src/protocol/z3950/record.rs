//! A document as a record: USMARC (ISO 2709), MARCXML or plain text.

use std::fmt::Write;

use super::ber::{EXTERNAL, GENERAL_STRING, OID, Value};
use super::diagnostic::Diagnostic;
use super::tag::PREFERRED_SYNTAX;
use crate::Document;
use crate::text::lossy;

/// 1.2.840.10003.5, under which the record syntaxes are numbered.
const SYNTAXES: [u8; 6] = [0x2a, 0x86, 0x48, 0xce, 0x13, 5];

/// A field's length has four digits, and a character up to four bytes.
const MAX_FIELD_CHARACTERS: usize = 2400;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    Usmarc,
    Sutrs,
    Xml,
}

impl Syntax {
    /// The syntax that a request prefers, unless the mock does not know it.
    pub(super) fn of(request: &Value) -> Option<Self> {
        let Some(preferred) = request.get(PREFERRED_SYNTAX) else {
            return Some(Self::Usmarc);
        };
        [Self::Usmarc, Self::Sutrs, Self::Xml]
            .into_iter()
            .find(|syntax| syntax.oid() == preferred.bytes)
    }

    fn oid(self) -> Vec<u8> {
        let number: &[u8] = match self {
            Self::Usmarc => &[10],
            Self::Sutrs => &[101],
            Self::Xml => &[109, 10],
        };
        [&SYNTAXES, number].concat()
    }

    pub(super) fn record(self, document: &Document, max_size: usize) -> Result<Value, Diagnostic> {
        let bytes = match self {
            Self::Usmarc => document.marc.clone().unwrap_or_else(|| iso_2709(document)),
            Self::Xml => marc_xml(document).into(),
            Self::Sutrs => document
                .content
                .read(0, max_size as u64 + 1)
                .or(Err(Diagnostic::UNREADABLE_RECORD))?,
        };
        let encoding = match self {
            _ if bytes.len() > max_size => return Err(Diagnostic::RECORD_TOO_LARGE),
            Self::Sutrs => Value::constructed(0, [Value::primitive(GENERAL_STRING, bytes)]),
            Self::Usmarc | Self::Xml => Value::primitive(1, bytes),
        };
        Ok(Value::constructed(
            EXTERNAL,
            [Value::primitive(OID, self.oid()), encoding],
        ))
    }
}

/// Each field's tag, its indicators unless it is a control field, and its text.
fn fields(document: &Document) -> impl Iterator<Item = (&'static str, Option<[char; 2]>, String)> {
    let tidy = |bytes: &[u8]| {
        let text: String = lossy(bytes).chars().take(MAX_FIELD_CHARACTERS).collect();
        let words = text
            .split(|letter: char| letter.is_control())
            .filter(|part| !part.is_empty());
        words.collect::<Vec<_>>().join(" ")
    };
    let all = [
        (
            "001",
            None,
            tidy(document.id.as_deref().unwrap_or_default()),
        ),
        ("100", Some(['1', ' ']), tidy(&document.author)),
        ("245", Some(['0', '0']), tidy(&document.title)),
        ("520", Some([' ', ' ']), tidy(&document.text())),
    ];
    all.into_iter().filter(|(_, _, text)| !text.is_empty())
}

fn leader(length: usize, data_start: usize) -> String {
    format!("{length:05}nam a22{data_start:05}   4500")
}

fn iso_2709(document: &Document) -> Vec<u8> {
    let (mut directory, mut data) = (String::new(), String::new());
    for (tag, indicators, text) in fields(document) {
        let field = match indicators {
            Some([first, second]) => format!("{first}{second}\x1fa{text}\x1e"),
            None => format!("{text}\x1e"),
        };
        let _ = write!(directory, "{tag}{:04}{:05}", field.len(), data.len());
        data += &field;
    }
    let data_start = leader(0, 0).len() + directory.len() + 1;
    let leader = leader(data_start + data.len() + 1, data_start);
    format!("{leader}{directory}\x1e{data}\x1d").into()
}

fn marc_xml(document: &Document) -> String {
    let mut xml = String::from("<record xmlns=\"http://www.loc.gov/MARC21/slim\">\n");
    let _ = writeln!(xml, "  <leader>{}</leader>", leader(0, 0));
    for (tag, indicators, text) in fields(document) {
        let text = crate::text::markup(text.as_bytes());
        let _ = match indicators {
            None => writeln!(xml, "  <controlfield tag=\"{tag}\">{text}</controlfield>"),
            Some([first, second]) => writeln!(
                xml,
                "  <datafield tag=\"{tag}\" ind1=\"{first}\" ind2=\"{second}\">\n    \
                 <subfield code=\"a\">{text}</subfield>\n  </datafield>"
            ),
        };
    }
    xml + "</record>\n"
}
