//! The tags of the elements that this client writes or reads.

pub(super) const PROTOCOL_VERSION: u64 = 3;
pub(super) const OPTIONS: u64 = 4;
pub(super) const PREFERRED_MESSAGE_SIZE: u64 = 5;
pub(super) const MAXIMUM_RECORD_SIZE: u64 = 6;
pub(super) const AUTHENTICATION: u64 = 7;
pub(super) const IMPLEMENTATION_NAME: u64 = 9;
pub(super) const IMPLEMENTATION_VERSION: u64 = 10;

pub(super) const REFERENCE_ID: u64 = 2;
pub(super) const RESULT_SET_NAME: u64 = 17;
pub(super) const DATABASE_NAMES: u64 = 18;
pub(super) const ELEMENT_SET_NAMES: u64 = 19;
pub(super) const QUERY_TYPE: u64 = 20;
pub(super) const QUERY: u64 = 21;
pub(super) const ATTRIBUTE_LIST: u64 = 44;
pub(super) const TERM: u64 = 45;
pub(super) const OPERATOR: u64 = 46;

pub(super) const USER_INFORMATION: u64 = 99;
pub(super) const SEED_WORDS: u64 = 106;
pub(super) const DATE_FACTOR: u64 = 111;
pub(super) const MAX_HITS: u64 = 114;

pub(super) const DOC_ID: u64 = 116;
pub(super) const SCORE: u64 = 118;
pub(super) const DOCUMENT_LENGTH: u64 = 120;
pub(super) const DATE: u64 = 122;
pub(super) const HEADLINE: u64 = 123;
pub(super) const DOCUMENT_TEXT: u64 = 127;
pub(super) const LINES: u64 = 131;
pub(super) const TYPE_LIST: u64 = 132;
pub(super) const TYPE: u64 = 133;
pub(super) const HIT: u64 = 150;
pub(super) const SHORT_HIT: u64 = 151;
pub(super) const LONG_HIT: u64 = 152;
pub(super) const TEXT_RECORD: u64 = 153;

/// One byte, since a diagnostic is not laid out like an element.
pub(super) const DIAGNOSTIC: u8 = 28;
