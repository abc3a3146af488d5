//! The invisible characters that steer the direction of text (Unicode's `Bidi_Control`).

/// Whether it is an embedding, override or isolate, which can reorder all the text after it.
pub fn is_override(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether it is one of those, or one of the marks that right-to-left prose needs.
pub fn is_control(c: char) -> bool {
    is_override(c) || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
}
