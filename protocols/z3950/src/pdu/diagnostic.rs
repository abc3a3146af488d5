//! Diagnostics: a numbered condition, and what the server adds to it.

use std::fmt;

use anyget_core::{Error, ErrorKind};

use super::bib1;
use crate::ber::{Element, Tag};
use crate::text;

/// How far inside an element a diagnostic is looked for. That of a refused init lies deepest, at 11.
const MAX_SEARCH_DEPTH: usize = 12;

/// The branch of 1.2.840.10003 that holds the diagnostic sets, and the usual set in it.
const DIAGNOSTIC_SETS: u32 = 4;
const BIB_1: u32 = 1;

/// The default is a diagnostic in a format that we can't read.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Diagnostic {
    condition: Option<u32>,
    is_bib_1: bool,
    addition: String,
}

impl Diagnostic {
    /// The first diagnostic at or inside `element`. The standard has several wrappings for one.
    pub(super) fn find(element: Element<'_>) -> Option<Self> {
        Self::find_within(element, MAX_SEARCH_DEPTH)
    }

    fn find_within(element: Element<'_>, depth: usize) -> Option<Self> {
        Self::read(element).or_else(|| {
            let depth = depth.checked_sub(1)?;
            element
                .children()
                .find_map(|child| Self::find_within(child, depth))
        })
    }

    fn read(element: Element<'_>) -> Option<Self> {
        let mut parts = element.children();
        let set = parts
            .next()
            .filter(|part| part.tag == Tag::OID)?
            .oid()
            .ok()?;
        let condition = parts
            .next()
            .filter(|part| part.tag == Tag::INTEGER)?
            .integer()
            .ok()?;
        let addition = parts.next().map(Element::octets).unwrap_or_default();
        Some(Self {
            condition: condition.try_into().ok(),
            is_bib_1: set.z3950_arcs() == Some(&[DIAGNOSTIC_SETS, BIB_1]),
            addition: text::label(addition.trim_ascii()),
        })
    }

    /// Whether the records might be had in another syntax.
    pub(crate) fn refuses_syntax(&self) -> bool {
        matches!(self.bib_1(), Some(106 | 227 | 238 | 239 | 1069 | 1070))
    }

    /// Whether the records might be had without an element set. Servers don't agree on a code.
    pub(crate) fn may_refuse_element_set(&self) -> bool {
        self.refuses_syntax() || matches!(self.bib_1(), Some(14 | 24..=26 | 1066))
    }

    /// Whether the records might be had a few at a time.
    pub(crate) fn refuses_amount(&self) -> bool {
        matches!(self.bib_1(), Some(12 | 16 | 17 | 31))
    }

    /// Whether the record might be had if it is asked for alone, when it may be larger.
    pub(crate) fn exceeds_preferred_size(&self) -> bool {
        self.bib_1() == Some(16)
    }

    /// The same without a password, which some servers repeat when they refuse it.
    pub(crate) fn without_password(mut self, password: &[u8]) -> Self {
        if !password.is_empty() {
            self.addition = self.addition.replace(&*text::decode(password, None), "***");
        }
        self
    }

    fn bib_1(&self) -> Option<u32> {
        self.condition.filter(|_| self.is_bib_1)
    }

    fn meaning(&self) -> &'static str {
        self.bib_1()
            .and_then(bib1::meaning)
            .unwrap_or("the server reported a failure")
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.meaning())?;
        match (self.condition, self.addition.as_str()) {
            (Some(condition), "") => write!(f, " ({condition})"),
            (Some(condition), addition) => write!(f, " ({condition} {addition})"),
            (None, _) => Ok(()),
        }
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        let condition = diagnostic.bib_1();
        let error = Error::new(
            condition.map_or(ErrorKind::Server, bib1::kind),
            diagnostic.meaning(),
        )
        .with_reply(diagnostic.condition, &diagnostic.addition)
        .with_busy(matches!(condition, Some(1015 | 1018)));
        match condition {
            _ if diagnostic.refuses_syntax() => {
                error.with_hint("try rs=usmarc, unimarc, xml or sutrs")
            }
            Some(24..=26) => error.with_hint("try esn=F, esn=B or none"),
            Some(114..=116) => {
                error.with_hint("name another index in PQF, as in @attr 1=4 for titles")
            }
            _ => error,
        }
    }
}
