//! Characters that can't be seen for what they are.

use crate::bidi;

/// Unicode's property Default_Ignorable_Code_Point: joiners, fillers, selectors and the like.
pub fn is_ignorable(c: char) -> bool {
    bidi::is_control(c)
        || matches!(
            u32::from(c),
            0xAD | 0x34F | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F | 0x200B..=0x200D
                | 0x2060..=0x2065 | 0x206A..=0x206F | 0x3164 | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0
                | 0xFFF0..=0xFFF8 | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF
        )
}

/// Whether a character shows as nothing, as a blank or as anything at all, or reorders its neighbours.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || c.is_whitespace()
        || is_ignorable(c)
        || matches!(c,
            '\u{2800}' // the Braille blank
            | '\u{FDD0}'..='\u{FDEF}' | '\u{FFF0}'..='\u{FFFF}' // non-characters and specials
            | '\u{E000}'..='\u{F8FF}' | '\u{E0000}'.. // private use
        )
}
