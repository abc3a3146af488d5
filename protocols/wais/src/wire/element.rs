//! Elements: a tag, a length and a value, the first two as compressed integers.

use super::error::WireError;

/// The top bit of a compressed integer's byte says that another follows.
const MORE: u8 = 0x80;

/// Reads elements and fixed fields off the front of a slice.
#[derive(Debug)]
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    pub(crate) fn peek(&self) -> Option<u8> {
        self.0.first().copied()
    }

    pub(crate) fn take(&mut self, count: u64) -> Result<&'a [u8], WireError> {
        let count = usize::try_from(count).map_err(|_| WireError::Overrun)?;
        self.0.split_off(..count).ok_or(WireError::Overrun)
    }

    pub(crate) fn byte(&mut self) -> Result<u8, WireError> {
        self.0.split_off_first().copied().ok_or(WireError::Overrun)
    }

    /// The next tag and value, or `None` at the end.
    pub(crate) fn element(&mut self) -> Result<Option<(u64, &'a [u8])>, WireError> {
        if self.0.is_empty() {
            return Ok(None);
        }
        let tag = self.compressed()?;
        let length = self.compressed()?;
        Ok(Some((tag, self.take(length)?)))
    }

    fn compressed(&mut self) -> Result<u64, WireError> {
        let mut value = 0;
        loop {
            let byte = self.byte()?;
            value = shift_in(value, 128, byte & !MORE)?;
            if byte & MORE == 0 {
                return Ok(value);
            }
        }
    }
}

/// Reads an unsigned big-endian number.
pub(crate) fn number(bytes: &[u8]) -> Result<u64, WireError> {
    bytes
        .iter()
        .try_fold(0, |value, &byte| shift_in(value, 256, byte))
}

fn shift_in(value: u64, base: u64, digit: u8) -> Result<u64, WireError> {
    let shifted = value.checked_mul(base).ok_or(WireError::NumberTooLarge)?;
    Ok(shifted | u64::from(digit))
}

/// Builds a run of elements.
#[derive(Debug, Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    /// Adds bytes that have no tag.
    pub(crate) fn fixed(mut self, bytes: &[u8]) -> Self {
        self.0.extend_from_slice(bytes);
        self
    }

    pub(crate) fn bytes(self, tag: u64, value: impl AsRef<[u8]>) -> Self {
        let value = value.as_ref();
        self.compressed(tag)
            .compressed(value.len() as u64)
            .fixed(value)
    }

    pub(crate) fn number(self, tag: u64, value: u32) -> Self {
        let padding = (value.leading_zeros() / 8).min(3) as usize;
        self.bytes(tag, &value.to_be_bytes()[padding..])
    }

    pub(crate) fn finish(self) -> Vec<u8> {
        self.0
    }

    fn compressed(mut self, value: u64) -> Self {
        let last_group = value.checked_ilog2().unwrap_or(0) / 7;
        for group in (1..=last_group).rev() {
            self.0.push((value >> (7 * group)) as u8 | MORE);
        }
        self.0.push(value as u8 & !MORE);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compressed_integers_put_the_high_group_first() {
        let cases: [(u64, &[u8]); 5] = [
            (0, b"\x00"),
            (127, b"\x7f"),
            (128, b"\x81\x00"),
            (150, b"\x81\x16"),
            (10_000, b"\xce\x10"),
        ];
        for (value, bytes) in cases {
            assert_eq!(Writer::default().compressed(value).finish(), bytes);
            assert_eq!(Reader::new(bytes).compressed(), Ok(value));
        }
    }

    #[test]
    fn padding_is_read_and_overflow_is_refused() {
        assert_eq!(Reader::new(b"\x80\x80\x05").compressed(), Ok(5));
        assert_eq!(
            Reader::new(&[0xff; 11]).compressed(),
            Err(WireError::NumberTooLarge)
        );
        assert_eq!(number(&[1; 9]), Err(WireError::NumberTooLarge));
    }

    #[test]
    fn numbers_have_no_sign_byte() {
        let written = Writer::default()
            .number(5, 0)
            .number(5, 200)
            .number(5, 100_000);
        assert_eq!(
            written.finish(),
            b"\x05\x01\x00\x05\x01\xc8\x05\x03\x01\x86\xa0"
        );
    }

    #[test]
    fn a_length_past_the_end_is_refused() {
        let four_gigabytes = b"\x7f\x8f\xff\xff\xff\x7fabc";
        assert_eq!(
            Reader::new(four_gigabytes).element(),
            Err(WireError::Overrun)
        );
    }
}
