//! The conditions that the Z39.50 mock reports.

use super::ber::{INTEGER, OID, Tag, VISIBLE_STRING, Value};

/// A condition of the Bib-1 set, and what it is about.
#[derive(Clone)]
pub(super) struct Diagnostic(usize, String);

impl Diagnostic {
    pub(super) const OUT_OF_RANGE: Self = Self(13, String::new());
    pub(super) const UNREADABLE_RECORD: Self = Self(14, String::new());
    pub(super) const RECORD_TOO_LARGE: Self = Self(17, String::new());
    pub(super) const NO_SUCH_SET: Self = Self(30, String::new());
    pub(super) const UNSUPPORTED_QUERY: Self = Self(107, String::new());
    pub(super) const NO_SUCH_DATABASE: Self = Self(109, String::new());
    pub(super) const UNSUPPORTED_USE: Self = Self(114, String::new());
    pub(super) const UNSUPPORTED_SYNTAX: Self = Self(239, String::new());

    pub(super) fn about(self, subject: String) -> Self {
        Self(self.0, subject)
    }

    pub(super) fn value(&self, tag: impl Into<Tag>) -> Value {
        /// 1.2.840.10003.4.1
        const BIB_1: [u8; 7] = [0x2a, 0x86, 0x48, 0xce, 0x13, 4, 1];
        let fields = [
            Value::primitive(OID, BIB_1),
            Value::integer(INTEGER, self.0),
            Value::primitive(VISIBLE_STRING, &self.1),
        ];
        Value::constructed(tag, fields)
    }
}
