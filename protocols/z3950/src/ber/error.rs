//! Why a message is refused, and the limits on one.

use anyget_core::{Error, ErrorKind};

/// The largest message that is read.
pub(crate) const MAX_MESSAGE: usize = 16 << 20;

/// How many constructed elements may lie inside one another.
pub(super) const MAX_DEPTH: usize = 64;

/// Why bytes from a server could not be read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BerError {
    NotZ3950,
    TooLarge,
    TooDeep,
    Malformed(&'static str),
    Missing(&'static str),
}

impl From<BerError> for Error {
    fn from(error: BerError) -> Self {
        let kind = match error {
            BerError::TooLarge | BerError::TooDeep => ErrorKind::Limit,
            _ => ErrorKind::Protocol,
        };
        let message = match error {
            BerError::NotZ3950 => {
                "the reply is not Z39.50; check the port, or try wais:// for a WAIS server".into()
            }
            BerError::TooLarge => format!(
                "the Z39.50 message is longer than the limit of {} MiB",
                MAX_MESSAGE >> 20
            ),
            BerError::TooDeep => {
                format!("the Z39.50 message nests deeper than the limit of {MAX_DEPTH}")
            }
            BerError::Malformed(what) => format!("the Z39.50 message is malformed: {what}"),
            BerError::Missing(what) => format!("the Z39.50 message lacks its {what}"),
        };
        Error::new(kind, message)
    }
}
