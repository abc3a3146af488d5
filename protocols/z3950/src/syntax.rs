//! Record syntaxes: their names in URLs, their identifiers and their media types.

use std::fmt;

use anyget_core::MediaType;

use crate::ber::Oid;
use crate::{marc, opac};

/// The branch of 1.2.840.10003 that holds the record syntaxes.
const RECORD_SYNTAXES: u32 = 5;

/// Z39.50 has no syntax for MARCXML: servers offer it as an element set of XML, by this name.
const MARCXML: &str = "marcxml";

/// Where two names share an identifier, the first is the one that is shown.
const NAMES: &[(&str, &[u32])] = &[
    ("usmarc", &[10]),
    ("marc21", &[10]),
    ("marc", &[10]),
    ("unimarc", &[1]),
    ("xml", &[109, 10]),
    (MARCXML, &[109, 10]),
    ("text-xml", &[109, 10]),
    ("application-xml", &[109, 11]),
    ("sutrs", &[101]),
    ("opac", &[102]),
    ("grs-1", &[105]),
    ("html", &[109, 3]),
    ("json", &[1000, 81, 3]),
    ("mab", &[16]),
    ("ausmarc", &[20]),
    ("canmarc", &[17]),
    ("danmarc", &[14]),
    ("finmarc", &[15]),
    ("hunmarc", &[29]),
    ("ibermarc", &[21]),
    ("intermarc", &[2]),
    ("jpmarc", &[24]),
    ("librismarc", &[13]),
    ("malmarc", &[23]),
    ("normarc", &[12]),
    ("picamarc", &[19]),
    ("rusmarc", &[28]),
    ("swemarc", &[25]),
    ("ukmarc", &[11]),
];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Syntax {
    pub(crate) oid: Oid,
    /// The element set that the syntax's name implies.
    pub(crate) element_set: Option<&'static str>,
}

/// How the records of a syntax are read.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Family {
    Marc,
    Text,
    Xml,
    Html,
    Json,
    Opac,
    Other,
}

impl Syntax {
    /// What is asked for when the URL names no syntax.
    pub(crate) fn usmarc() -> Self {
        Oid::z3950(&[RECORD_SYNTAXES, 10]).into()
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
        // People write both `grs1` and `grs-1`, and both `marcxml` and `marc-xml`.
        let bare = |name: &str| name.replace(['-', '_'], "").to_ascii_lowercase();
        let Some(&(name, arcs)) = NAMES.iter().find(|(known, _)| bare(known) == bare(name)) else {
            return Oid::parse(name).map(Self::from);
        };
        Some(Self {
            oid: Oid::z3950(&[&[RECORD_SYNTAXES], arcs].concat()),
            element_set: (name == MARCXML).then_some(MARCXML),
        })
    }

    /// Every name that [`parse`](Self::parse) knows.
    pub(crate) fn names() -> Vec<&'static str> {
        NAMES.iter().map(|&(name, _)| name).collect()
    }

    pub(crate) fn family(&self) -> Family {
        match self.arcs() {
            // MAB is the one syntax among the national MARCs that is not ISO 2709.
            Some([1..=15 | 17..=99, ..]) => Family::Marc,
            Some([101]) => Family::Text,
            Some([102]) => Family::Opac,
            Some([109, 10 | 11]) => Family::Xml,
            Some([109, 3]) => Family::Html,
            Some([1000, 81, 3]) => Family::Json,
            _ => Family::Other,
        }
    }

    fn arcs(&self) -> Option<&[u32]> {
        self.oid.z3950_arcs()?.strip_prefix(&[RECORD_SYNTAXES])
    }
}

impl From<Oid> for Syntax {
    fn from(oid: Oid) -> Self {
        let element_set = None;
        Self { oid, element_set }
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let known = NAMES.iter().find(|(_, arcs)| self.arcs() == Some(arcs));
        match self.element_set.or(known.map(|&(name, _)| name)) {
            Some(name) => f.write_str(name),
            None => self.oid.fmt(f),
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
            Self::Opac => opac::MEDIA_TYPE,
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
            Self::Opac | Self::Other => "bin",
        }
    }
}
