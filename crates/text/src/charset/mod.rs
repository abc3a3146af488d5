//! Charsets: their names, and text to and from them.

mod art;
mod decoder;
mod detect;
mod dos;
mod home_computer;
mod names;
mod pieces;
mod shape;

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use encoding_rs::{EncoderResult, Encoding};

pub use decoder::Decoder;
use dos::CodePage;
pub(crate) use dos::glyph_of;
use home_computer::Machine;
pub use names::NameCharsets;
pub(crate) use pieces::Pieces;

use crate::printable::printable;

/// A way of writing text as bytes: any of the WHATWG Encoding Standard, CP437, CP850,
/// PETSCII or ATASCII.
///
/// As in a browser, `latin1` and `us-ascii` mean windows-1252, which extends them.
///
/// ```
/// use anyget_text::Charset;
///
/// let latin1: Charset = "ISO-8859-1".parse()?;
/// assert_eq!(latin1.decode(b"caf\xe9"), "café");
/// assert_eq!(*Charset::CP437.encode("╔═╗ €"), *b"\xc9\xcd\xbb ?");
/// # Ok::<(), anyget_text::UnknownCharset>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Charset(Family);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Family {
    Web(&'static Encoding),
    Dos(&'static CodePage),
    HomeComputer(Machine),
}

impl Charset {
    /// UTF-8.
    pub const UTF_8: Self = Self::web(&encoding_rs::UTF_8_INIT);
    /// UTF-16, low byte first.
    pub const UTF_16LE: Self = Self::web(&encoding_rs::UTF_16LE_INIT);
    /// UTF-16, high byte first.
    pub const UTF_16BE: Self = Self::web(&encoding_rs::UTF_16BE_INIT);
    /// Western European: Latin-1 with Windows' additions.
    pub const WINDOWS_1252: Self = Self::web(&encoding_rs::WINDOWS_1252_INIT);
    /// Korean.
    pub const EUC_KR: Self = Self::web(&encoding_rs::EUC_KR_INIT);
    /// Japanese, as DOS and Windows wrote it.
    pub const SHIFT_JIS: Self = Self::web(&encoding_rs::SHIFT_JIS_INIT);
    /// The IBM PC's own, with the box drawing of bulletin boards.
    pub const CP437: Self = Self(Family::Dos(&dos::CP437));
    /// Western European DOS.
    pub const CP850: Self = Self(Family::Dos(&dos::CP850));
    /// The Commodore 64's. Text starts in its lower-case set, and is encoded in that.
    pub const PETSCII: Self = Self(Family::HomeComputer(Machine::Commodore));
    /// That of Atari's 8-bit computers.
    pub const ATASCII: Self = Self(Family::HomeComputer(Machine::Atari));

    pub(crate) const fn web(encoding: &'static Encoding) -> Self {
        Self(Family::Web(encoding))
    }

    /// The charset that a header, a document or a person calls `label`, in any letter case.
    pub fn from_label(label: &str) -> Option<Self> {
        let label = label.trim().trim_matches(['"', '\'']);
        if let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) {
            return Some(Self::web(encoding));
        }
        // People and old software put hyphens where they please: latin-1, euckr, cp-1251.
        let bare = label.to_ascii_lowercase().replace(['-', '_', ' '], "");
        let standard = match bare.as_str() {
            "437" | "cp437" | "ibm437" | "cspc8codepage437" => return Some(Self::CP437),
            "850" | "cp850" | "ibm850" | "cspc850multilingual" => return Some(Self::CP850),
            "petscii" => return Some(Self::PETSCII),
            "atascii" => return Some(Self::ATASCII),
            "euckr" | "cp949" | "uhc" => "euc-kr",
            "eucjp" => "euc-jp",
            "shiftjis" | "cp932" => "shift_jis",
            "cp936" => "gbk",
            "cp950" => "big5",
            "koi8r" => "koi8-r",
            "koi8u" => "koi8-u",
            "macroman" => "macintosh",
            "latin9" => "iso-8859-15",
            "utf16" | "utf16le" => "utf-16le",
            "utf16be" => "utf-16be",
            other => other,
        };
        Encoding::for_label_no_replacement(standard.as_bytes()).map(Self::web)
    }

    /// The likeliest charset of `sample`, which may be the first part of a longer text.
    ///
    /// ASCII counts as UTF-8. A sentence is usually enough to go by. A word or two are taken for
    /// Western European or Korean if they can be, and are otherwise often misjudged.
    pub fn detect(sample: &[u8]) -> Self {
        detect::detect(sample)
    }

    /// The standard name, fit for a `charset=` parameter.
    pub fn name(self) -> &'static str {
        match self.0 {
            Family::Web(encoding) => encoding.name(),
            Family::Dos(page) => page.name,
            Family::HomeComputer(machine) => machine.charset_name(),
        }
    }

    /// Decodes a whole text. A byte order mark is dropped, and bad bytes become U+FFFD.
    pub fn decode(self, bytes: &[u8]) -> Cow<'_, str> {
        match self.0 {
            Family::Web(encoding) if !self.is_utf16() => encoding.decode_with_bom_removal(bytes).0,
            _ => Cow::Owned(self.decoder().decode(bytes, true)),
        }
    }

    /// `bytes` as UTF-8 if a byte order mark says that they are UTF-16, and else as they are, less
    /// any mark. Nothing is guessed, so it suits files whose bytes matter, such as passwords.
    #[doc(hidden)]
    pub fn strip_bom(bytes: &[u8]) -> Cow<'_, [u8]> {
        match Encoding::for_bom(bytes).map(|(encoding, _)| Self::web(encoding)) {
            Some(charset) if charset.is_utf16() => {
                charset.decode(bytes).into_owned().into_bytes().into()
            }
            _ => bytes
                .strip_prefix("\u{feff}".as_bytes())
                .unwrap_or(bytes)
                .into(),
        }
    }

    /// A decoder for a text that arrives in pieces.
    pub fn decoder(self) -> Decoder {
        Decoder::new(self)
    }

    /// Encodes `text`, with `?` for each character that the charset lacks.
    ///
    /// PETSCII and ATASCII get their own codes for line ends, backspace and a terminal's arrow keys.
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        let units = text.encode_utf16();
        Cow::Owned(match self.0 {
            _ if self == Self::UTF_8 => return Cow::Borrowed(text.as_bytes()),
            _ if self == Self::UTF_16LE => units.flat_map(u16::to_le_bytes).collect(),
            _ if self == Self::UTF_16BE => units.flat_map(u16::to_be_bytes).collect(),
            Family::Web(encoding) => encode_web(encoding, text),
            Family::Dos(page) => text
                .chars()
                .map(|c| page.byte_of(c).unwrap_or(b'?'))
                .collect(),
            Family::HomeComputer(machine) => home_computer::encode(machine, text),
        })
    }

    /// Whether the charset has `c`.
    pub fn can_encode(self, c: char) -> bool {
        match self.0 {
            Family::Web(encoding) => !encoding.encode(c.encode_utf8(&mut [0; 4])).2,
            Family::Dos(page) => page.byte_of(c).is_some(),
            Family::HomeComputer(machine) => home_computer::can_encode(machine, c),
        }
    }

    /// Whether it is a code page of DOS, whose screen has glyphs for the control codes.
    #[doc(hidden)]
    pub fn is_dos(self) -> bool {
        matches!(self.0, Family::Dos(_))
    }

    /// Whether it is UTF-16, in either byte order.
    #[doc(hidden)]
    pub fn is_utf16(self) -> bool {
        self == Self::UTF_16LE || self == Self::UTF_16BE
    }
}

fn encode_web(encoding: &'static Encoding, mut text: &str) -> Vec<u8> {
    let mut encoder = encoding.new_encoder();
    let mut bytes = Vec::with_capacity(text.len());
    let mut buffer = [0; 1024];
    let mut lacks_one = false;
    loop {
        // The `?` goes through the encoder too, which may have to shift back to ASCII for it.
        let source = if lacks_one { "?" } else { text };
        let (result, read, written) =
            encoder.encode_from_utf8_without_replacement(source, &mut buffer, !lacks_one);
        bytes.extend_from_slice(&buffer[..written]);
        if std::mem::take(&mut lacks_one) {
            continue;
        }
        text = &text[read..];
        match result {
            EncoderResult::InputEmpty => return bytes,
            EncoderResult::OutputFull => {}
            EncoderResult::Unmappable(_) => lacks_one = true,
        }
    }
}

impl fmt::Display for Charset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Charset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Charset({self})")
    }
}

impl FromStr for Charset {
    type Err = UnknownCharset;

    fn from_str(label: &str) -> Result<Self, Self::Err> {
        Self::from_label(label).ok_or_else(|| UnknownCharset {
            label: printable(label).into_owned(),
        })
    }
}

/// The error for a name that no [`Charset`] has.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownCharset {
    label: String,
}

impl fmt::Display for UnknownCharset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "unknown charset \"{}\"; use a name such as utf-8, utf-16, latin1, iso-8859-2, \
             windows-1251, koi8-r, macintosh, cp437, cp850, petscii, atascii, euc-kr, shift_jis, \
             gbk or big5",
            self.label
        )
    }
}

impl std::error::Error for UnknownCharset {}
