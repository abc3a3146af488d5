//! The reply to one command.

/// A status line, and the lines that follow it if there are any.
pub(super) struct Answer(pub(super) Vec<u8>, pub(super) Option<Vec<u8>>);

impl Answer {
    pub(super) fn block(status: impl Into<Vec<u8>>, block: impl Into<Vec<u8>>) -> Self {
        Self(status.into(), Some(block.into()))
    }
}

impl From<&str> for Answer {
    fn from(status: &str) -> Self {
        Self(status.into(), None)
    }
}
