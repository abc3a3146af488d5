//! The character sets that MARC-8 switches between, after the Library of Congress's code tables.

/// A set of 94 characters, which an escape sequence assigns to the low or the high half of a byte.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Set {
    Ascii,
    /// The extended Latin set, with the accents.
    Ansel,
    /// UNIMARC's counterpart of ANSEL.
    Iso5426,
    GreekSymbols,
    Subscripts,
    Superscripts,
    Hebrew,
    Cyrillic,
    ExtendedCyrillic,
    Arabic,
    ExtendedArabic,
    Greek,
    /// Chinese, Japanese and Korean at three bytes a character, for which there is no table here.
    EastAsian,
    Unknown,
}

impl Set {
    /// The set that the last byte of an escape sequence names.
    pub(super) fn named(letter: u8) -> Self {
        match letter {
            b'B' | b's' | b'@' => Self::Ascii,
            b'P' => Self::Iso5426,
            b'E' => Self::Ansel,
            b'g' => Self::GreekSymbols,
            b'b' => Self::Subscripts,
            b'p' => Self::Superscripts,
            b'2' => Self::Hebrew,
            b'N' => Self::Cyrillic,
            b'Q' => Self::ExtendedCyrillic,
            b'3' => Self::Arabic,
            b'4' => Self::ExtendedArabic,
            b'S' => Self::Greek,
            b'1' => Self::EastAsian,
            _ => Self::Unknown,
        }
    }

    /// The set that UNIMARC's field 100 gives these two digits.
    pub(super) fn coded(code: &[u8]) -> Option<Self> {
        Some(match code {
            b"01" => Self::Ascii,
            b"02" => Self::Cyrillic,
            b"03" => Self::Iso5426,
            b"04" => Self::ExtendedCyrillic,
            b"05" => Self::Greek,
            b"06" | b"07" | b"08" | b"09" | b"11" => Self::Unknown,
            _ => return None,
        })
    }

    /// The character at `code`, which is a byte without its top bit.
    pub(super) fn get(self, code: u8) -> Option<char> {
        let listed = |first: u8, characters: &str| characters.chars().nth((code - first).into());
        let counted =
            |first: u8, start: char| char::from_u32(u32::from(start) + u32::from(code - first));
        match (self, code) {
            (Self::Ascii, _) => Some(code.into()),

            (Self::Ansel, 0x21..=0x2e) => listed(0x21, "ŁØĐÞÆŒʹ·♭®±ƠƯʼ"),
            (Self::Ansel, 0x30..=0x3a) => listed(0x30, "ʻłøđþæœʺı£ð"),
            (Self::Ansel, 0x3c..=0x3d) => listed(0x3c, "ơư"),
            (Self::Ansel, 0x40..=0x48) => listed(0x40, "°ℓ℗©♯¿¡ß€"),
            (Self::Ansel, 0x60..=0x7b) => listed(0x60, ANSEL_ACCENTS),
            (Self::Ansel, 0x7e) => Some('\u{313}'),

            (Self::Iso5426, 0x21..=0x32) => listed(0x21, "¡„£$¥†§′‘“«♭©℗®ʻʼ‚"),
            (Self::Iso5426, 0x36..=0x3f) => listed(0x36, "‡·″’”»♯ʹʺ¿"),
            (Self::Iso5426, 0x40..=0x5b) => listed(0x40, ISO_5426_ACCENTS),
            (Self::Iso5426, 0x5d) => Some('\u{360}'),
            (Self::Iso5426, 0x61..=0x7c) => {
                listed(0x61, "ÆĐ   Ĳ ŁØŒ Þ    æđð ıĳ łøœßþ").filter(|&letter| letter != ' ')
            }

            (Self::GreekSymbols, 0x61..=0x63) => counted(0x61, 'α'),
            (Self::Subscripts, b'0'..=b'9') => counted(b'0', '₀'),
            (Self::Subscripts, b'('..=b')') => counted(b'(', '₍'),
            (Self::Subscripts, b'+') => Some('₊'),
            (Self::Subscripts, b'-') => Some('₋'),
            (Self::Superscripts, b'0'..=b'9') => listed(b'0', "⁰¹²³⁴⁵⁶⁷⁸⁹"),
            (Self::Superscripts, b'('..=b')') => counted(b'(', '⁽'),
            (Self::Superscripts, b'+') => Some('⁺'),
            (Self::Superscripts, b'-') => Some('⁻'),

            (Self::Cyrillic, 0x40..=0x5f) => listed(0x40, "юабцдефгхийклмнопярстужвьызшэщчъ"),
            (Self::Cyrillic, 0x60..=0x7e) => listed(0x60, "ЮАБЦДЕФГХИЙКЛМНОПЯРСТУЖВЬЫЗШЭЩЧ"),
            (Self::ExtendedCyrillic, 0x40..=0x4e) => listed(0x40, "ґђѓєёѕіїјљњћќўџ"),
            (Self::ExtendedCyrillic, 0x50..=0x53) => listed(0x50, "ѣѳѵѫ"),
            (Self::ExtendedCyrillic, 0x60..=0x73) => listed(0x60, "ҐЂЃЄЁЅІЇЈЉЊЋЌЎЏЪѢѲѴѪ"),
            (Self::ExtendedCyrillic, b'[' | b']' | b'_') => Some(code.into()),

            (Self::Greek, 0x21..=0x27) => {
                listed(0x21, "\u{300}\u{301}\u{308}\u{342}\u{313}\u{314}\u{345}")
            }
            (Self::Greek, 0x30..=0x35) => listed(0x30, "«»“”\u{374}\u{375}"),
            (Self::Greek, 0x3b) => Some('\u{387}'),
            (Self::Greek, 0x3f) => Some('\u{37e}'),
            (Self::Greek, 0x41..=0x42) => listed(0x41, "ΑΒ"),
            (Self::Greek, 0x44..=0x56) => listed(0x44, "ΓΔΕϚϜΖΗΘΙΚΛΜΝΞΟΠϞΡΣ"),
            (Self::Greek, 0x58..=0x5e) => listed(0x58, "ΤΥΦΧΨΩϠ"),
            (Self::Greek, 0x61..=0x7e) => listed(0x61, "αβϐγδεϛϝζηθικλμνξοπϟρσςτυφχψωϡ"),

            (Self::Hebrew, 0x22) => Some('\u{5f4}'),
            (Self::Hebrew, 0x27) => Some('\u{5f3}'),
            (Self::Hebrew, 0x2d) => Some('\u{5be}'),
            (Self::Hebrew, 0x40..=0x4e) => listed(0x40, HEBREW_POINTS),
            (Self::Hebrew, 0x60..=0x7a) => counted(0x60, '\u{5d0}'),
            (Self::Hebrew, 0x7b..=0x7d) => counted(0x7b, '\u{5f0}'),

            (Self::Arabic, 0x25) => Some('\u{66a}'),
            (Self::Arabic, 0x2a) => Some('\u{66d}'),
            (Self::Arabic, 0x2c) => Some('\u{60c}'),
            (Self::Arabic, 0x30..=0x39) => counted(0x30, '\u{660}'),
            (Self::Arabic, 0x3b | 0x3f | 0x41..=0x5a | 0x60..=0x72) => counted(0x3b, '\u{61b}'),
            (Self::Arabic, 0x73..=0x74) => listed(0x73, "\u{671}\u{670}"),
            (Self::Arabic, 0x78..=0x7a) => listed(0x78, "\u{66c}”“"),
            (Self::ExtendedArabic, 0x21..=0x23) => listed(0x21, "\u{6fd}\u{672}\u{673}"),
            (Self::ExtendedArabic, 0x24..=0x31) => counted(0x24, '\u{679}'),
            (Self::ExtendedArabic, 0x32) => Some('\u{6bf}'),
            (Self::ExtendedArabic, 0x33..=0x48) => counted(0x33, '\u{687}'),
            (Self::ExtendedArabic, 0x49..=0x4f) => {
                listed(0x49, "\u{6fa}\u{69d}\u{69e}\u{6fb}\u{69f}\u{6a0}\u{6fc}")
            }
            (Self::ExtendedArabic, 0x50..=0x67) => counted(0x50, '\u{6a1}'),
            (Self::ExtendedArabic, 0x68..=0x6b) => counted(0x68, '\u{6ba}'),
            (Self::ExtendedArabic, 0x6c..=0x6e) => listed(0x6c, "\u{6b9}\u{6be}\u{6c0}"),
            (Self::ExtendedArabic, 0x6f..=0x71) => counted(0x6f, '\u{6c4}'),
            (Self::ExtendedArabic, 0x72..=0x78) => {
                listed(0x72, "\u{6ca}\u{6cb}\u{6cd}\u{6ce}\u{6d0}\u{6d2}\u{6d3}")
            }
            (Self::ExtendedArabic, 0x7d..=0x7e) => listed(0x7d, "\u{306}\u{30c}"),

            (Self::Cyrillic | Self::Hebrew | Self::Arabic, 0x21..=0x3f | b'[' | b']') => {
                Some(code.into())
            }
            _ => None,
        }
    }
}

const ANSEL_ACCENTS: &str = "\u{309}\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\u{30c}\
    \u{30a}\u{361}\u{fe21}\u{315}\u{30b}\u{310}\u{327}\u{328}\u{323}\u{324}\u{325}\u{333}\u{332}\
    \u{326}\u{31c}\u{32e}\u{360}\u{fe23}";

const ISO_5426_ACCENTS: &str = "\u{309}\u{300}\u{301}\u{302}\u{303}\u{304}\u{306}\u{307}\u{308}\
    \u{308}\u{30a}\u{315}\u{313}\u{30b}\u{31b}\u{30c}\u{327}\u{31c}\u{326}\u{328}\u{325}\u{32e}\
    \u{323}\u{324}\u{332}\u{333}\u{329}\u{32d}";

const HEBREW_POINTS: &str = "\u{5b7}\u{5b8}\u{5b6}\u{5b5}\u{5b4}\u{5b9}\u{5bb}\u{5b0}\u{5b2}\u{5b3}\
    \u{5b1}\u{5bc}\u{5bf}\u{5c1}\u{fb1e}";

/// Whether `character` is one of the marks that MARC-8 writes before its letter.
pub(super) fn is_mark(character: char) -> bool {
    matches!(character, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{652}')
        || HEBREW_POINTS.contains(character)
}

/// Whether `character` closes a mark that spans two letters. Unicode needs only the opening half.
pub(super) fn is_second_half(character: char) -> bool {
    matches!(character, '\u{fe21}' | '\u{fe23}')
}
