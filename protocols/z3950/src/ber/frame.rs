//! Finds where a message ends. Servers use indefinite lengths, so that takes a walk through it.

use super::base128::{MORE, take_base_128};
use super::error::{BerError, MAX_DEPTH, MAX_MESSAGE};
use super::tag::{CLASS_BITS, CONSTRUCTED, LONG_TAG, Tag};

const OVERRUN: BerError = BerError::Malformed("an element runs past the one that holds it");

/// The tag and length that start an element.
#[derive(Debug)]
pub(super) struct Header {
    pub(super) tag: Tag,
    pub(super) constructed: bool,
    /// `None` if an end-of-contents marker closes the element instead.
    pub(super) length: Option<usize>,
    /// How many bytes the header itself takes.
    pub(super) size: usize,
}

impl Header {
    /// Gives `None` if `input` ends inside the header.
    pub(super) fn parse(input: &[u8]) -> Result<Option<Self>, BerError> {
        let mut rest = input;
        let Some(&first) = rest.split_off_first() else {
            return Ok(None);
        };
        let number = match first & LONG_TAG {
            LONG_TAG => take_base_128(&mut rest)?,
            short => Some(short.into()),
        };
        let (Some(number), Some(&form)) = (number, rest.split_off_first()) else {
            return Ok(None);
        };
        let length = match form {
            ..MORE => Some(form.into()),
            MORE => None,
            _ => match rest.split_off(..usize::from(form & !MORE)) {
                Some(digits) => Some(long_length(digits)?),
                None => return Ok(None),
            },
        };
        Ok(Some(Self {
            tag: Tag {
                class: first & CLASS_BITS,
                number,
            },
            constructed: first & CONSTRUCTED != 0,
            length,
            size: input.len() - rest.len(),
        }))
    }
}

fn long_length(digits: &[u8]) -> Result<usize, BerError> {
    digits.iter().try_fold(0usize, |length, &digit| {
        let length = length
            .checked_mul(256)
            .map(|high| high | usize::from(digit));
        length
            .filter(|&length| length <= MAX_MESSAGE)
            .ok_or(BerError::TooLarge)
    })
}

/// Checks the structure of one element as its bytes arrive, looking at each header once.
#[derive(Debug, Default)]
pub(crate) struct Framer {
    /// Where the next header is, which may be beyond what has arrived.
    position: usize,
    /// Where each open element ends, if it says; the innermost last.
    open: Vec<Option<usize>>,
}

impl Framer {
    /// The length of the element that starts `input`, once it is all there. Until then, call again
    /// with the same bytes and more.
    pub(crate) fn advance(&mut self, input: &[u8]) -> Result<Option<usize>, BerError> {
        while let Some(rest) = input.get(self.position..) {
            while self.open.last() == Some(&Some(self.position)) {
                self.open.pop();
            }
            if self.position > 0 && self.open.is_empty() {
                return Ok(Some(self.position));
            }
            match Header::parse(rest)? {
                Some(header) => self.step(&header)?,
                None => break,
            }
        }
        Ok(None)
    }

    fn step(&mut self, header: &Header) -> Result<(), BerError> {
        let content = self.position + header.size;
        let end = content + header.length.unwrap_or(0);
        if end > MAX_MESSAGE {
            return Err(BerError::TooLarge);
        }
        if self
            .open
            .iter()
            .rev()
            .flatten()
            .next()
            .is_some_and(|&outer| end > outer)
        {
            return Err(OVERRUN);
        }
        self.position = if header.constructed { content } else { end };
        if header.tag == Tag::END_OF_CONTENTS {
            let is_marker = !header.constructed && header.length == Some(0) && header.size == 2;
            if !is_marker || self.open.pop() != Some(None) {
                return Err(BerError::Malformed("an end marker closes nothing"));
            }
        } else if header.constructed {
            if self.open.len() == MAX_DEPTH {
                return Err(BerError::TooDeep);
            }
            self.open.push(header.length.map(|_| end));
        } else if header.length.is_none() {
            return Err(BerError::Malformed("a primitive element has no length"));
        }
        Ok(())
    }
}
