//! Why a reply is refused, and the limits on one.

use anyget_core::{Error, ErrorKind};

/// The largest message that is read.
pub(crate) const MAX_BODY: usize = 16 << 20;

/// The most hits, texts and diagnostics that one reply may hold.
pub(crate) const MAX_RECORDS: usize = 20_000;

/// Why bytes from a server could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum WireError {
    NotWais,
    Encoded,
    PacketTooLarge(u64),
    TooManyRecords,
    Overrun,
    NumberTooLarge,
    UnknownMessage(u8),
}

impl From<WireError> for Error {
    fn from(error: WireError) -> Self {
        let kind = match error {
            WireError::PacketTooLarge(_) | WireError::TooManyRecords => ErrorKind::Limit,
            _ => ErrorKind::Protocol,
        };
        let message = match error {
            WireError::NotWais => "the reply is not WAIS; check the host and port".into(),
            WireError::Encoded => {
                "the WAIS reply is compressed or encoded, which was not asked for".into()
            }
            WireError::PacketTooLarge(length) => format!(
                "the server announced a WAIS message of {length} bytes; the limit is {} MiB",
                MAX_BODY >> 20
            ),
            WireError::TooManyRecords => {
                format!("the WAIS reply holds more than the limit of {MAX_RECORDS} records")
            }
            WireError::Overrun => "a field of the WAIS reply runs past its end".into(),
            WireError::NumberTooLarge => "a number in the WAIS reply is too large".into(),
            WireError::UnknownMessage(kind) => {
                format!("the WAIS reply has the unknown message type {kind}")
            }
        };
        Error::new(kind, message)
    }
}
