//! The context tags of the standard's ASN.1. A number means something only inside its message.

// Messages.
pub(super) const INIT: u32 = 20;
pub(super) const INIT_RESPONSE: u32 = 21;
pub(super) const SEARCH: u32 = 22;
pub(super) const SEARCH_RESPONSE: u32 = 23;
pub(super) const PRESENT: u32 = 24;
pub(super) const PRESENT_RESPONSE: u32 = 25;
pub(super) const CLOSE: u32 = 48;

// In any message.
pub(super) const REFERENCE_ID: u32 = 2;

// In an init and its response.
pub(super) const PROTOCOL_VERSION: u32 = 3;
pub(super) const OPTIONS: u32 = 4;
pub(super) const PREFERRED_MESSAGE_SIZE: u32 = 5;
pub(super) const EXCEPTIONAL_RECORD_SIZE: u32 = 6;
pub(super) const AUTHENTICATION: u32 = 7;
pub(super) const RESULT: u32 = 12;
pub(super) const IMPLEMENTATION_NAME: u32 = 111;
pub(super) const IMPLEMENTATION_VERSION: u32 = 112;

// In a search, a present and their responses.
pub(super) const SMALL_SET_BOUND: u32 = 13;
pub(super) const LARGE_SET_BOUND: u32 = 14;
pub(super) const MEDIUM_SET_NUMBER: u32 = 15;
pub(super) const RESULT_SET_NAME: u32 = 17;
pub(super) const DATABASE_NAMES: u32 = 18;
pub(super) const ELEMENT_SET_NAMES: u32 = 19;
pub(super) const QUERY: u32 = 21;
pub(super) const SEARCH_STATUS: u32 = 22;
pub(super) const RESULT_COUNT: u32 = 23;
pub(super) const RECORDS_RETURNED: u32 = 24;
pub(super) const NEXT_POSITION: u32 = 25;
pub(super) const RESULT_SET_STATUS: u32 = 26;
pub(super) const PRESENT_STATUS: u32 = 27;
pub(super) const RECORDS: u32 = 28;
pub(super) const RECORDS_REQUESTED: u32 = 29;
pub(super) const START_POINT: u32 = 30;
pub(super) const RESULT_SET_ID: u32 = 31;
pub(super) const PREFERRED_SYNTAX: u32 = 104;
pub(super) const DIAGNOSTIC: u32 = 130;

// In a query.
pub(super) const TYPE_1: u32 = 1;
pub(super) const TYPE_101: u32 = 101;
pub(super) const ATTRIBUTE_LIST: u32 = 44;
pub(super) const GENERAL_TERM: u32 = 45;
pub(super) const ATTRIBUTES_PLUS_TERM: u32 = 102;
pub(super) const ATTRIBUTE_TYPE: u32 = 120;
pub(super) const ATTRIBUTE_VALUE: u32 = 121;
pub(super) const NUMERIC_TERM: u32 = 215;
pub(super) const STRING_TERM: u32 = 216;

// In a close.
pub(super) const CLOSE_REASON: u32 = 211;
