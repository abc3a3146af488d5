//! The characters that a screen can show, and transliteration of the rest.

mod ascii;

use std::borrow::Cow;

use crate::charset::Charset;

/// The characters that a screen or a browser can show. Every repertoire holds ASCII.
///
/// ```
/// use anyget_text::{Charset, Repertoire};
///
/// let text = "“Café” ╔═╗ 한";
/// assert_eq!(Repertoire::ASCII.transliterate(text), "\"Cafe\" +=+ ?");
/// assert_eq!(Repertoire::from(Charset::CP437).transliterate(text), "\"Café\" ╔═╗ ?");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Repertoire(Characters);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Characters {
    UpTo(char),
    Of(Charset),
}

impl Repertoire {
    /// ASCII alone.
    pub const ASCII: Self = Self(Characters::UpTo('\x7f'));
    /// ISO 8859-1, without what Windows added.
    pub const LATIN_1: Self = Self(Characters::UpTo('\u{ff}'));
    /// Every character. This is the default.
    pub const UNICODE: Self = Self(Characters::UpTo(char::MAX));

    /// Whether it has `c`.
    #[inline]
    pub fn contains(self, c: char) -> bool {
        match self.0 {
            // What stands between ASCII and Latin-1's letters is control codes.
            Characters::UpTo(last) => c <= last && (last == char::MAX || !is_c1_control(c)),
            Characters::Of(charset) => c.is_ascii() || charset.can_encode(c),
        }
    }

    /// The text with similar ASCII, or else `?`, for each character that the repertoire lacks.
    pub fn transliterate(self, text: &str) -> Cow<'_, str> {
        self.transliterate_with(text, |_, ascii, out| out.push_str(ascii.unwrap_or("?")))
    }

    /// The text with whatever `write` adds for each character that the repertoire lacks.
    ///
    /// `write` gets the character, and the ASCII that is similar to it if there is any.
    pub fn transliterate_with(
        self,
        text: &str,
        mut write: impl FnMut(char, Option<&str>, &mut String),
    ) -> Cow<'_, str> {
        if self == Self::UNICODE || text.is_ascii() {
            return Cow::Borrowed(text);
        }
        let (mut out, mut previous) = (String::with_capacity(text.len()), ' ');
        for c in text.chars() {
            match self.contains(c) {
                true => out.push(c),
                false => write(c, self.similar_ascii(previous, c).as_deref(), &mut out),
            }
            previous = c;
        }
        Cow::Owned(out)
    }

    /// The ASCII to write for `c` where it follows `previous`.
    pub(crate) fn similar_ascii(self, previous: char, c: char) -> Option<String> {
        let letters = ascii::similar(c)?;
        // Plain digits would turn 2³² into 232, and 1½ into 11/2.
        let prefix = match ascii::script_mark(c) {
            mark if mark == ascii::script_mark(previous) && !self.contains(previous) => None,
            mark => mark,
        };
        let gap =
            (previous.is_ascii_digit() && c.is_numeric() && letters.contains('/')).then_some(' ');
        Some(prefix.or(gap).into_iter().chain(letters.chars()).collect())
    }
}

impl Default for Repertoire {
    fn default() -> Self {
        Self::UNICODE
    }
}

/// The characters that the charset can encode.
impl From<Charset> for Repertoire {
    fn from(charset: Charset) -> Self {
        match charset == Charset::UTF_8 || charset.is_utf16() {
            true => Self::UNICODE,
            false => Self(Characters::Of(charset)),
        }
    }
}

fn is_c1_control(c: char) -> bool {
    matches!(c, '\u{80}'..='\u{9f}')
}
