//! The numbers, checksums and headers of ZMODEM.

/// Starts every header.
pub(super) const ZPAD: u8 = b'*';
/// Escapes the byte after it. It is Ctrl-X, so a run of them is a cancel.
pub(super) const ZDLE: u8 = 0x18;
pub(super) const XON: u8 = 0x11;
pub(super) const BACKSPACE: u8 = 0x08;

/// How a header in hex digits begins.
pub(super) const HEX_PREFIX: &[u8] = b"**\x18B";
/// The length of such a header, without its line end.
pub(super) const HEX_HEADER_LENGTH: usize = HEX_PREFIX.len() + 14;

/// Stops a sender. The backspaces erase it, should it reach a prompt instead.
pub(super) const CANCEL: &[u8] =
    b"\x18\x18\x18\x18\x18\x18\x18\x18\x08\x08\x08\x08\x08\x08\x08\x08";

/// The type of a header, by the name that the protocol gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kind(pub(super) u8);

impl Kind {
    /// The sender asks whether a receiver is there.
    pub(super) const ZRQINIT: Self = Self(0);
    /// The receiver is ready for a file.
    pub(super) const ZRINIT: Self = Self(1);
    /// The sender's settings follow.
    pub(super) const ZSINIT: Self = Self(2);
    pub(super) const ZACK: Self = Self(3);
    /// A file's name and size follow.
    pub(super) const ZFILE: Self = Self(4);
    /// The receiver does not want the file.
    pub(super) const ZSKIP: Self = Self(5);
    /// The last header was damaged.
    pub(super) const ZNAK: Self = Self(6);
    pub(super) const ZABORT: Self = Self(7);
    /// The batch is over.
    pub(super) const ZFIN: Self = Self(8);
    /// The receiver wants the file from this position.
    pub(super) const ZRPOS: Self = Self(9);
    /// The file follows from this position.
    pub(super) const ZDATA: Self = Self(10);
    /// The file ends at this position.
    pub(super) const ZEOF: Self = Self(11);
    /// The file could not be read.
    pub(super) const ZFERR: Self = Self(12);
    /// The sender asks how much room the disk has.
    pub(super) const ZFREECNT: Self = Self(17);
    /// A command follows, which the sender wants run.
    pub(super) const ZCOMMAND: Self = Self(18);

    pub(super) fn has_subpackets(self) -> bool {
        matches!(
            self,
            Self::ZSINIT | Self::ZFILE | Self::ZDATA | Self::ZCOMMAND
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Header {
    pub(super) kind: Kind,
    /// A position in the file, or flags.
    pub(super) value: u32,
}

impl Header {
    pub(super) fn new(kind: Kind, value: u32) -> Self {
        Self { kind, value }
    }

    /// Reads the type, the value and their checksum. `None` if they are damaged.
    pub(super) fn from_bytes(bytes: &[u8], crc: Crc) -> Option<Self> {
        let &[kind, a, b, c, d] = crc.verified(bytes)? else {
            return None;
        };
        Some(Self::new(Kind(kind), u32::from_le_bytes([a, b, c, d])))
    }

    /// Reads the digits that follow [`HEX_PREFIX`].
    pub(super) fn from_hex(digits: &[u8]) -> Option<Self> {
        let value = |digit: u8| char::from(digit & 0x7f).to_digit(16);
        let bytes = (digits.as_chunks().0.iter())
            .map(|&[high, low]| u8::try_from(value(high)? << 4 | value(low)?).ok())
            .collect::<Option<Vec<_>>>()?;
        Self::from_bytes(&bytes, Crc::Bits16)
    }

    /// The header as a receiver sends it. Hex digits pass any line, be it binary or not.
    pub(super) fn to_hex(self) -> Vec<u8> {
        let mut bytes = vec![self.kind.0];
        bytes.extend(self.value.to_le_bytes());
        bytes.extend(crc16(&bytes).to_be_bytes());
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        // Senders wait for two bytes after the digits, and a telnet server may fold CR LF into one.
        // The usual LF with its top bit set prevents that, but would stay behind at a shell's
        // prompt. So it is used only where the protocol forbids an XON.
        let end: &[u8] = match self.kind {
            Kind::ZACK | Kind::ZFIN => b"\r\x8a",
            _ => &[b'\r', b'\n', XON],
        };
        [HEX_PREFIX, digits.as_bytes(), end].concat()
    }
}

/// The checksum of a header and of its subpackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Crc {
    Bits16,
    Bits32,
}

impl Crc {
    pub(super) fn length(self) -> usize {
        match self {
            Self::Bits16 => 2,
            Self::Bits32 => 4,
        }
    }

    /// What comes before the checksum that ends `bytes`, if that is right.
    pub(super) fn verified(self, bytes: &[u8]) -> Option<&[u8]> {
        let (content, stated) = bytes.split_at(bytes.len().checked_sub(self.length())?);
        let is_right = match self {
            Self::Bits16 => crc16(content).to_be_bytes() == stated,
            Self::Bits32 => crc32fast::hash(content).to_le_bytes() == stated,
        };
        is_right.then_some(content)
    }
}

/// XMODEM's checksum, of the polynomial 0x1021, a byte at a time.
pub(super) fn crc16(bytes: &[u8]) -> u16 {
    bytes.iter().fold(0, |crc: u16, &byte| {
        let top = crc >> 8 ^ u16::from(byte);
        let top = top ^ top >> 4;
        crc << 8 ^ top << 12 ^ top << 5 ^ top
    })
}
