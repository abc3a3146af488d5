//! What a sender says of a file before it sends it.

use anyget_core::{Charset, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Offer {
    /// As the sender gave it, so not safe to use or show.
    pub(super) name: String,
    pub(super) size: Option<u64>,
    pub(super) modified: Option<Timestamp>,
}

impl Offer {
    /// Reads a name, a NUL, and then optionally the size in decimal and the date in octal.
    ///
    /// The mode that follows is left alone: a sender does not get to make a file executable.
    pub(super) fn parse(subpacket: &[u8]) -> Self {
        let mut parts = subpacket.split(|&byte| byte == 0);
        let name = parts.next().unwrap_or_default();
        let facts = String::from_utf8_lossy(parts.next().unwrap_or_default());
        let mut facts = facts.split_ascii_whitespace();
        let size = facts.next().and_then(|size| size.parse().ok());
        let seconds = (facts.next()).and_then(|date| i64::from_str_radix(date, 8).ok());
        Self {
            name: match str::from_utf8(name) {
                Ok(name) => name.to_owned(),
                Err(_) => Charset::CP437.decoder().decode(name, true),
            },
            size,
            // Zero stands for an unknown date.
            modified: (seconds.filter(|&seconds| seconds > 0)).and_then(Timestamp::from_unix),
        }
    }
}
