//! Record syntaxes: their names in URLs, their identifiers and their media types.

use std::fmt;

use anyget_core::MediaType;

use crate::ber::Oid;
use crate::marc;

/// The branch of 1.2.840.10003 that holds the record syntaxes.
const RECORD_SYNTAXES: u32 = 5;

/// Where two names share an identifier, the first is the one that is shown.
const NAMES: [(&str, &[u32]); 21] = [
    ("usmarc", &[10]),
    ("marc21", &[10]),
    ("marc", &[10]),
    ("unimarc", &[1]),
    ("intermarc", &[2]),
    ("ukmarc", &[11]),
    ("normarc", &[12]),
    ("librismarc", &[13]),
    ("danmarc", &[14]),
    ("finmarc", &[15]),
    ("mab", &[16]),
    ("canmarc", &[17]),
    ("ibermarc", &[21]),
    ("rusmarc", &[28]),
    ("sutrs", &[101]),
    ("opac", &[102]),
    ("grs-1", &[105]),
    ("html", &[109, 3]),
    ("xml", &[109, 10]),
    ("application-xml", &[109, 11]),
    ("json", &[1000, 81, 3]),
];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Syntax(pub(crate) Oid);

/// How the records of a syntax are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Marc,
    Text,
    Xml,
    Html,
    Json,
    Other,
}

impl Syntax {
    /// What is asked for when the URL names no syntax.
    pub(crate) fn usmarc() -> Self {
        Self(Oid::z3950(&[RECORD_SYNTAXES, 10]))
    }

    /// What is then tried, in turn, while the server refuses.
    pub(crate) fn fallbacks() -> Vec<Self> {
        ["unimarc", "xml", "sutrs"]
            .into_iter()
            .filter_map(Self::parse)
            .collect()
    }

    /// Reads a name, in any letter case, or a dotted identifier.
    pub(crate) fn parse(name: &str) -> Option<Self> {
        let known = NAMES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name));
        let oid = known.map(|(_, arcs)| Oid::z3950(&[&[RECORD_SYNTAXES], *arcs].concat()));
        oid.or_else(|| Oid::parse(name)).map(Self)
    }

    pub(crate) fn family(&self) -> Family {
        match self.arcs() {
            // MAB is the one syntax among the national MARCs that is not ISO 2709.
            Some([1..=15 | 17..=99, ..]) => Family::Marc,
            Some([101]) => Family::Text,
            Some([109, 10 | 11]) => Family::Xml,
            Some([109, 3]) => Family::Html,
            Some([1000, 81, 3]) => Family::Json,
            _ => Family::Other,
        }
    }

    fn arcs(&self) -> Option<&[u32]> {
        self.0.z3950_arcs()?.strip_prefix(&[RECORD_SYNTAXES])
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match NAMES.iter().find(|(_, arcs)| self.arcs() == Some(arcs)) {
            Some((name, _)) => f.write_str(name),
            None => self.0.fmt(f),
        }
    }
}

impl Family {
    pub(crate) fn media_type(self) -> MediaType {
        match self {
            Self::Marc => marc::MEDIA_TYPE,
            Self::Text => MediaType::TEXT,
            Self::Xml => MediaType::from_static("application/xml"),
            Self::Html => MediaType::HTML,
            Self::Json => MediaType::from_static("application/json"),
            Self::Other => MediaType::BINARY,
        }
    }

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Marc => "mrc",
            Self::Text => "txt",
            Self::Xml => "xml",
            Self::Html => "html",
            Self::Json => "json",
            Self::Other => "bin",
        }
    }
}
