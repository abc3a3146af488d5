//! Making a server's text harmless to show.

use std::borrow::Cow;

/// One line of untrusted text, made harmless in a terminal, a log or a tab-separated field.
///
/// Control characters, tabs and line ends become their Unicode pictures (`␛`, `␉`, `␊`). Those
/// that have no picture, and the characters that override the direction of text, become `�`.
///
/// ```
/// assert_eq!(anyget_text::printable("\x1b[2Jgone\r\n"), "␛[2Jgone␍␊");
/// ```
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| stand_in(c).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

/// What to show for `c`, if it would act on a terminal rather than appear there.
pub(crate) fn stand_in(c: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(c)),
        '\x7f' => Some('␡'),
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            Some(char::REPLACEMENT_CHARACTER)
        }
        _ => None,
    }
}
