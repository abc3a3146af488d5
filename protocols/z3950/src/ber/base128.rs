//! Numbers in base 128, as tags and object identifiers hold them.

use super::error::BerError;

/// In a base-128 digit: another follows. In a length: the low bits count the length's bytes.
pub(super) const MORE: u8 = 0x80;

pub(super) fn push_base_128(out: &mut Vec<u8>, value: u32) {
    let last_digit = value.checked_ilog2().unwrap_or(0) / 7;
    out.extend(
        (1..=last_digit)
            .rev()
            .map(|digit| (value >> (7 * digit)) as u8 | MORE),
    );
    out.push(value as u8 & !MORE);
}

/// Takes a base-128 number off the front of `input`, or gives `None` if `input` ends inside it.
pub(super) fn take_base_128(input: &mut &[u8]) -> Result<Option<u32>, BerError> {
    const MAX_DIGITS: usize = 5;
    const TOO_LARGE: BerError = BerError::Malformed("a tag or identifier is too large");
    let mut value = 0u64;
    for _ in 0..MAX_DIGITS {
        let Some(&digit) = input.split_off_first() else {
            return Ok(None);
        };
        value = value << 7 | u64::from(digit & !MORE);
        if digit & MORE == 0 {
            return u32::try_from(value).map(Some).map_err(|_| TOO_LARGE);
        }
    }
    Err(TOO_LARGE)
}
