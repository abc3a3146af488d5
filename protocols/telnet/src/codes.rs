//! The numbers of the protocol.

/// Interpret as command: the byte that starts everything that isn't data (RFC 854).
pub(crate) const IAC: u8 = 255;
/// Starts a subnegotiation.
pub(crate) const SB: u8 = 250;
/// Ends a subnegotiation.
pub(crate) const SE: u8 = 240;

/// In a subnegotiation, marks an answer.
pub(crate) const IS: u8 = 0;
/// In a subnegotiation, marks a question.
pub(crate) const SEND: u8 = 1;

/// The four words of option negotiation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Verb {
    Will = 251,
    Wont = 252,
    Do = 253,
    Dont = 254,
}

impl Verb {
    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        [Self::Will, Self::Wont, Self::Do, Self::Dont]
            .into_iter()
            .find(|verb| *verb as u8 == byte)
    }
}

impl std::fmt::Display for Verb {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Will => "WILL",
            Self::Wont => "WONT",
            Self::Do => "DO",
            Self::Dont => "DONT",
        })
    }
}

/// Something that the two ends can agree to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Opt(pub(crate) u8);

impl Opt {
    /// No conversion of line ends (RFC 856).
    pub(crate) const BINARY: Self = Self(0);
    /// The sender shows what the other end types (RFC 857).
    pub(crate) const ECHO: Self = Self(1);
    /// Suppress go-ahead: both ends may talk at once (RFC 858).
    pub(crate) const SGA: Self = Self(3);
    /// The terminal's type (RFC 1091).
    pub(crate) const TTYPE: Self = Self(24);
    /// The window's size (RFC 1073).
    pub(crate) const NAWS: Self = Self(31);
    /// Environment variables (RFC 1572).
    pub(crate) const NEW_ENVIRON: Self = Self(39);
}

impl std::fmt::Display for Opt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::BINARY => f.write_str("BINARY"),
            Self::ECHO => f.write_str("ECHO"),
            Self::SGA => f.write_str("SGA"),
            Self::TTYPE => f.write_str("TTYPE"),
            Self::NAWS => f.write_str("NAWS"),
            Self::NEW_ENVIRON => f.write_str("NEW-ENVIRON"),
            Self(number) => write!(f, "option {number}"),
        }
    }
}
