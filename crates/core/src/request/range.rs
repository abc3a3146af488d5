//! A part of a resource.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::{Error, ErrorKind, Result};

/// Some of a resource's bytes, counted from 0. It reads and displays as `A-B`, `A-` or `-N`.
///
/// ```
/// let range: anyget_core::ByteRange = "-3".parse()?;
/// assert_eq!(range.within(10)?, 7..10);
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ByteRange(Form);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Form {
    From(u64),
    Between(u64, u64),
    Tail(u64),
}

impl ByteRange {
    /// From byte `first` to the end.
    pub fn starting_at(first: u64) -> Self {
        Self(Form::From(first))
    }

    /// From byte `first` to byte `last`, both included. `None` if they are the wrong way round.
    pub fn between(first: u64, last: u64) -> Option<Self> {
        (first <= last).then_some(Self(Form::Between(first, last)))
    }

    /// The last `length` bytes.
    pub fn tail(length: u64) -> Self {
        Self(Form::Tail(length))
    }

    /// The first byte wanted. For a tail that depends on the size.
    pub fn first(self) -> Option<u64> {
        match self.0 {
            Form::From(first) | Form::Between(first, _) => Some(first),
            Form::Tail(_) => None,
        }
    }

    /// The last byte wanted, if the range names one.
    pub fn last(self) -> Option<u64> {
        match self.0 {
            Form::Between(_, last) => Some(last),
            Form::From(_) | Form::Tail(_) => None,
        }
    }

    /// The bytes that it means in a resource of this size; an error if it starts past the end.
    ///
    /// A range that starts exactly at the end is empty, as when a whole file is resumed.
    pub fn within(self, size: u64) -> Result<Range<u64>> {
        let bytes = match self.0 {
            Form::From(first) => first..size,
            Form::Between(first, last) => first..size.min(last.saturating_add(1)),
            Form::Tail(length) => size.saturating_sub(length)..size,
        };
        if bytes.start > size {
            let message = format!("the range {self} starts past the end, at {size} bytes");
            return Err(Error::new(ErrorKind::Range, message));
        }
        Ok(bytes)
    }
}

impl FromStr for ByteRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |digits: &str| digits.trim().parse::<u64>().ok();
        let range = match text.trim().split_once('-') {
            Some(("", length)) => number(length).map(Self::tail),
            Some((first, "")) => number(first).map(Self::starting_at),
            Some((first, last)) => number(first)
                .zip(number(last))
                .and_then(|(first, last)| Self::between(first, last)),
            None => None,
        };
        range.ok_or_else(|| {
            Error::new(ErrorKind::Usage, format!("\"{text}\" is not one range"))
                .with_hint("write FIRST-LAST, FIRST- or -LENGTH, counting bytes from 0")
        })
    }
}

impl fmt::Display for ByteRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Form::From(first) => write!(f, "{first}-"),
            Form::Between(first, last) => write!(f, "{first}-{last}"),
            Form::Tail(length) => write!(f, "-{length}"),
        }
    }
}
