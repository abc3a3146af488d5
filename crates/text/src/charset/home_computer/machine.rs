//! The two computers.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::charset) enum Machine {
    Commodore,
    Atari,
}

impl Machine {
    pub(in crate::charset) fn charset_name(self) -> &'static str {
        match self {
            Self::Commodore => "PETSCII",
            Self::Atari => "ATASCII",
        }
    }
}
