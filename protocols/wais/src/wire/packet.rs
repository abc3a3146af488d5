//! The 25 bytes of ASCII that come before every message.

use super::error::{MAX_BODY, WireError};

pub(crate) const HEADER_LEN: usize = 25;

const LENGTH_DIGITS: usize = 10;
const COMPRESSION_AND_ENCODING: std::ops::Range<usize> = 22..24;

/// Puts a header before `body`. Its version is 2, since with 1 hits come without their types.
pub(super) fn wrap(body: &[u8]) -> Vec<u8> {
    [
        format!("{:010}z2wais        0", body.len()).as_bytes(),
        body,
    ]
    .concat()
}

/// The length of the body that the header at the start of `input` announces, or `None` if the
/// header has not all arrived. Another protocol's reply is refused from its first wrong byte.
pub(crate) fn body_len(input: &[u8]) -> Result<Option<usize>, WireError> {
    let mut length = 0;
    for &digit in input.iter().take(LENGTH_DIGITS) {
        if !digit.is_ascii_digit() {
            return Err(WireError::NotWais);
        }
        length = length * 10 + u64::from(digit - b'0');
    }
    if input.len() < HEADER_LEN {
        return Ok(None);
    }
    if !input[COMPRESSION_AND_ENCODING]
        .iter()
        .all(|byte| b" \0".contains(byte))
    {
        return Err(WireError::Encoded);
    }
    match usize::try_from(length) {
        Ok(length) if length <= MAX_BODY => Ok(Some(length)),
        _ => Err(WireError::PacketTooLarge(length)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_read_only_when_whole() {
        let packet = wrap(b"abc");
        assert_eq!(packet, b"0000000003z2wais        0abc");
        assert_eq!(body_len(&packet[..24]), Ok(None));
        assert_eq!(body_len(&packet[..25]), Ok(Some(3)));
    }

    #[test]
    fn other_protocols_and_encodings_are_refused() {
        assert_eq!(body_len(b"H"), Err(WireError::NotWais));
        assert_eq!(body_len(b"220 "), Err(WireError::NotWais));
        assert_eq!(
            body_len(b"0000000003z2wais       h0"),
            Err(WireError::Encoded)
        );
    }

    #[test]
    fn the_limit_is_16_mib() {
        assert_eq!(body_len(b"0016777216z2wais        0"), Ok(Some(MAX_BODY)));
        assert_eq!(
            body_len(b"0016777217z2wais        0"),
            Err(WireError::PacketTooLarge(16_777_217))
        );
    }
}
