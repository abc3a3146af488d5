//! Making a server's text harmless to show.

use std::borrow::Cow;

use anyget_url::bidi;

/// One line of untrusted text, made harmless in a terminal, a log or a tab-separated field.
///
/// Control characters, tabs and line ends become their Unicode pictures (`␛`, `␉`, `␊`). Those
/// that have no picture, and the characters that override the direction of text, become `�`.
///
/// ```
/// assert_eq!(anyget_text::printable("\x1b[2Jgone\r\n"), "␛[2Jgone␍␊");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| replacement(c).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| replacement(c).unwrap_or(c)).collect()
}

/// Makes a whole text harmless, piece by piece, keeping its lines and tabs.
///
/// Each character stays one character and each line end becomes one line feed, so `#char=` and
/// `#line=` name the same place before and after.
#[derive(Debug, Default)]
pub struct PrintableLines {
    after_cr: bool,
}

impl PrintableLines {
    /// The harmless form of the next piece.
    pub fn convert(&mut self, text: &str) -> String {
        let mut shown = String::with_capacity(text.len());
        for c in text.chars() {
            let after_cr = std::mem::replace(&mut self.after_cr, c == '\r');
            match c {
                '\n' if after_cr => {}
                '\r' | '\n' => shown.push('\n'),
                '\t' => shown.push('\t'),
                // Page breaks, and the end mark of a DOS file, are not worth a picture.
                '\x0c' | '\x1a' => shown.push(' '),
                _ => shown.push(replacement(c).unwrap_or(c)),
            }
        }
        shown
    }
}

/// What to show for `c`, if it would act on a terminal rather than appear there.
pub(crate) fn replacement(c: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{2028}' | '\u{2029}' => Some(char::REPLACEMENT_CHARACTER),
        _ => bidi::is_override(c).then_some(char::REPLACEMENT_CHARACTER),
    }
}
