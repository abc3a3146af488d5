//! Word boundaries (UAX 29), told from the classes of up to two characters on each side.

use unicode_segmentation::UnicodeSegmentation;

/// The part that a character plays in words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Class {
    Letter,
    Digit,
    Katakana,
    /// `_`, which joins all of the above.
    Connector,
    /// `:`, which is inside a word if letters are on both sides.
    BetweenLetters,
    /// `,`, which is inside a number if digits are on both sides.
    BetweenDigits,
    /// `.` and `'`, which do both.
    BetweenEither,
    /// An accent or the like, which is part of the character before it.
    Extend,
    /// Everything else stands alone. So Chinese and Thai, which mark no words, match anywhere.
    #[default]
    Other,
}

impl Class {
    /// The segmenter keeps its table private, so it is asked which neighbours `c` joins.
    pub(super) fn of(c: char) -> Self {
        let joins = |before: &str, after: &str| {
            let text = format!("{before}{c}{after}");
            text.split_word_bounds().nth(1).is_none()
        };
        match (joins("a", ""), joins("ア", "")) {
            (true, true) if joins("!", "") => Self::Extend,
            (true, true) => Self::Connector,
            (true, false) if joins("", ",1") => Self::Digit,
            (true, false) => Self::Letter,
            (false, true) => Self::Katakana,
            (false, false) => match (joins("a", "a"), joins("1", "1")) {
                (true, true) => Self::BetweenEither,
                (true, false) => Self::BetweenLetters,
                (false, true) => Self::BetweenDigits,
                (false, false) => Self::Other,
            },
        }
    }

    /// Whether `next` carries on the word, whatever follows.
    #[inline]
    pub(super) fn joins(self, next: Self) -> bool {
        use Class::*;
        matches!(
            (self, next),
            (Letter | Digit | Connector, Letter | Digit | Connector)
                | (Katakana | Connector, Katakana | Connector)
        )
    }

    /// Whether `next` carries on the word if another character of this class follows it.
    #[inline]
    pub(super) fn may_bridge(self, next: Self) -> bool {
        use Class::*;
        matches!(
            (self, next),
            (Letter, BetweenLetters | BetweenEither) | (Digit, BetweenDigits | BetweenEither)
        )
    }
}
