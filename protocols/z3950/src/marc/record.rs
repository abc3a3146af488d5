//! A record whose text is decoded.

use std::fmt;

use anyget_core::Charset;

use super::encoding::Encoding;
use super::file;
use super::layout::Layout;
use super::leader::SUBFIELD_START;

/// It displays as its leader and a line for each field.
#[derive(Debug, Default)]
pub(crate) struct Marc {
    leader: String,
    pub(crate) fields: Vec<Field>,
    /// The tags of the fields that are missing or cut short.
    pub(super) lost: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Field {
    tag: String,
    /// All of a control field, or the indicators of any other.
    pub(crate) head: String,
    pub(crate) subfields: Vec<(char, String)>,
}

impl Marc {
    /// Reads the first record of `content`, in `charset` if the caller knows better than it does.
    pub(crate) fn first(content: &[u8], charset: Option<Charset>) -> Option<Self> {
        Self::parse(file::records(content).next()?, charset)
    }

    pub(super) fn parse(record: &[u8], charset: Option<Charset>) -> Option<Self> {
        let layout = Layout::parse(record)?;
        let encoding = charset.map_or_else(|| Encoding::of(&layout), Encoding::Plain);
        let field = |&(tag, content)| Field::decode(tag, content, encoding.for_field(tag));
        Some(Self {
            leader: ascii(layout.leader),
            fields: layout.fields.iter().map(field).collect(),
            lost: layout.lost.into_iter().map(ascii).collect(),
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

    /// The year of the imprint, as in `c1991.`, or else the first date of MARC 21's field 008.
    pub(crate) fn year(&self) -> Option<u64> {
        let imprints = match self.field("245") {
            Some(_) => [("260", "c"), ("264", "c")],
            None => [("210", "d"), ("214", "d")],
        };
        let stated = imprints
            .into_iter()
            .find_map(|(tag, code)| year_in(&self.text(tag, code)?));
        stated.or_else(|| year_in(self.field("008")?.head.get(7..11)?))
    }

    /// The first ISBN, without its hyphens and any remark such as `(pbk.)`.
    pub(crate) fn isbn(&self) -> Option<String> {
        // MARC 21's field 010 holds another number.
        let tag = if self.field("245").is_some() {
            "020"
        } else {
            "010"
        };
        let text = self.text(tag, "a")?.replace('-', "").to_ascii_uppercase();
        let isbn = text
            .split(|c: char| !c.is_ascii_digit() && c != 'X')
            .next()?;
        matches!(isbn.len(), 10 | 13).then(|| isbn.to_owned())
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

impl Field {
    pub(crate) fn new(tag: String, head: String) -> Self {
        Self {
            tag,
            head,
            subfields: Vec::new(),
        }
    }

    fn decode(tag: &[u8], content: &[u8], mut encoding: Encoding) -> Self {
        let mut pieces = content.split(|&byte| byte == SUBFIELD_START);
        let head = encoding.decode(pieces.next().unwrap_or_default());
        let subfield = |piece: &[u8]| match piece.split_first()? {
            (&code, text) if code.is_ascii() => Some((code.into(), encoding.decode(text))),
            // The code is a letter of several bytes, or is missing.
            _ => {
                let text = encoding.decode(piece);
                let mut characters = text.chars();
                Some((characters.next()?, characters.collect()))
            }
        };
        Self {
            tag: ascii(tag),
            head,
            subfields: pieces.filter_map(subfield).collect(),
        }
    }
}

fn year_in(text: &str) -> Option<u64> {
    let mut numbers = text.split(|c: char| !c.is_ascii_digit());
    numbers
        .find(|digits| digits.len() == 4)?
        .parse()
        .ok()
        .filter(|&year| year > 0)
}

/// A leader or tag with a character for each byte, so that damage leaves the rest in place.
fn ascii(bytes: &[u8]) -> String {
    let shown = |&byte| match byte {
        b' '..=b'~' => char::from(byte),
        _ => char::REPLACEMENT_CHARACTER,
    };
    bytes.iter().map(shown).collect()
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
        match self.lost.is_empty() {
            true => Ok(()),
            false => writeln!(f, "(missing or cut short: {})", self.lost.join(" ")),
        }
    }
}
