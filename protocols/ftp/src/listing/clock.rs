//! Reading a time of day.

use super::columns::{is_digits, split_digits};
use crate::scan::number;

#[derive(Clone, Copy, Debug)]
pub(super) struct Time {
    pub(super) hour: u8,
    pub(super) minute: u8,
    pub(super) second: Option<u8>,
}

/// Reads `9:07`, `09.07` or `09:07:05.25`, and gives what follows.
pub(super) fn clock(word: &[u8]) -> Option<(Time, &[u8])> {
    let field = |digits: &[u8], limit| number(digits).filter(|&n| digits.len() <= 2 && n <= limit);
    let (hour, rest) = split_digits(word);
    let (mark, rest) = rest
        .split_first()
        .filter(|(mark, _)| b":.".contains(mark))?;
    let (minute, mut rest) = split_digits(rest);
    if *mark == b'.' && (hour.len(), minute.len()) != (2, 2) {
        return None;
    }
    let mut second = None;
    if let Some(after) = rest.strip_prefix(&[*mark]) {
        let (digits, after) = split_digits(after);
        second = Some(field(digits, 60)?);
        rest = after
            .strip_prefix(b".")
            .map_or(after, |it| split_digits(it).1);
    }
    let (hour, minute) = (field(hour, 24)?, field(minute, 59)?);
    let time = Time {
        hour,
        minute,
        second,
    };
    Some((time, rest))
}

/// The hour at which the half of the day that a word names starts.
pub(super) fn half_day(word: &[u8]) -> Option<u8> {
    match &*str::from_utf8(word)
        .ok()
        .filter(|word| word.len() <= 6)?
        .to_ascii_lowercase()
    {
        "am" | "a" | "a.m." | "오전" | "上午" | "午前" => Some(0),
        "pm" | "p" | "p.m." | "오후" | "下午" | "午後" => Some(12),
        _ => None,
    }
}

pub(super) fn is_zone(word: &[u8]) -> bool {
    match word {
        [b'+' | b'-', a, b, b':', c, d] | [b'+' | b'-', a, b, c, d] => is_digits(&[*a, *b, *c, *d]),
        _ => matches!(word, b"Z" | b"UTC" | b"GMT"),
    }
}
