//! The 24 bytes that start a record, and the separators of ISO 2709.

pub(super) const RECORD_END: u8 = 0x1d;
pub(super) const FIELD_END: u8 = 0x1e;
pub(super) const SUBFIELD_START: u8 = 0x1f;

pub(super) const LEN: usize = 24;

/// How many digits the record's length and the base address have.
pub(super) const NUMBER_LEN: usize = 5;

const STATUS: usize = 5;
const TYPE: usize = 6;
const CHARSET: usize = 9;
const BASE_ADDRESS: usize = 12;
const ENTRY_MAP: usize = 20;

pub(super) fn record_len(record: &[u8]) -> Option<usize> {
    number(record.get(..NUMBER_LEN)?)
}

/// Where the fields start.
pub(super) fn base_address(record: &[u8]) -> Option<usize> {
    number(record.get(BASE_ADDRESS..BASE_ADDRESS + NUMBER_LEN)?).filter(|&base| base > LEN)
}

/// The widths of the three parts of a directory entry that follow its tag.
pub(super) fn entry_map(record: &[u8]) -> Option<[usize; 3]> {
    let width = |part| number(record.get(ENTRY_MAP + part..=ENTRY_MAP + part)?);
    Some([width(0)?, width(1)?, width(2).unwrap_or(0)])
}

pub(super) fn claims_utf_8(record: &[u8]) -> bool {
    record.get(CHARSET) == Some(&b'a')
}

/// Whether a UNIMARC record describes a name or subject, and not a work.
pub(super) fn is_authority(record: &[u8]) -> bool {
    matches!(record.get(TYPE), Some(b'x'..=b'z'))
}

/// Whether `input` starts with a leader, and then a directory that ends where the leader says.
/// Neither text nor the inside of a directory looks like that.
pub(super) fn has_directory(input: &[u8]) -> bool {
    const USUAL_ENTRY_LEN: usize = 12;
    base_address(input).is_some_and(|base| {
        input.get(base - 1) == Some(&FIELD_END)
            && (base - 1 - LEN).is_multiple_of(USUAL_ENTRY_LEN)
            && !input[STATUS].is_ascii_digit()
            && (input[LEN..base - 1].iter().take(USUAL_ENTRY_LEN).skip(3)).all(u8::is_ascii_digit)
    })
}

/// Digits, which some programs pad with blanks.
pub(super) fn number(digits: &[u8]) -> Option<usize> {
    let digits = digits.trim_ascii_start();
    let is_number = digits.iter().all(u8::is_ascii_digit);
    str::from_utf8(digits)
        .ok()
        .filter(|_| is_number)?
        .parse()
        .ok()
}
