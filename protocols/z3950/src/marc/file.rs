//! Finds the records in a file of them.
//!
//! A record's end is given three times: by its length, by a terminator, and by the leader of the
//! next. Any one of them may be damaged.

use super::leader::{self, FIELD_END, RECORD_END};

/// The records, without their terminators and any padding between them.
pub(super) fn records(file: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = file.strip_prefix(b"\xef\xbb\xbf").unwrap_or(file);
    std::iter::from_fn(move || {
        let padding = rest.iter().take_while(|&&byte| byte <= b' ').count();
        // The first digits of a length may look like padding, or have one too many before them.
        let earlier = (padding.saturating_sub(leader::NUMBER_LEN)..=padding).rev();
        let mut starts = earlier.chain([padding + 1]);
        let start = starts.find(|&at| rest.get(at..).is_some_and(leader::has_directory));
        rest = &rest[start.unwrap_or(padding)..];
        (!rest.is_empty()).then(|| rest.split_off(..length(rest)))?
    })
}

/// The length of the record that starts `input`, which is at least 1.
fn length(input: &[u8]) -> usize {
    let stated_end = leader::record_len(input)
        .and_then(|length| length.checked_sub(1))
        .filter(|&at| input.get(at) == Some(&RECORD_END));
    let is_terminator = |at: usize| {
        let is_stray = at < leader::LEN
            || (stated_end.is_some_and(|end| at < end) && !input[..at].ends_with(&[FIELD_END]));
        input[at] == RECORD_END && !is_stray
    };
    let is_next_record = |at: usize| {
        leader::record_len(&input[at..]).is_some() && leader::has_directory(&input[at..])
    };
    let end = (1..input.len()).find(|&at| is_terminator(at) || is_next_record(at));
    end.unwrap_or(input.len())
}
