//! Word boundaries (UAX 29), told from the classes of up to two characters on each side.

use icu_properties::CodePointMapData;
use icu_properties::props::WordBreak;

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
    pub(super) fn of(c: char) -> Self {
        match CodePointMapData::<WordBreak>::new().get(c) {
            WordBreak::ALetter | WordBreak::HebrewLetter => Self::Letter,
            WordBreak::Numeric => Self::Digit,
            WordBreak::Katakana => Self::Katakana,
            WordBreak::ExtendNumLet => Self::Connector,
            WordBreak::MidLetter => Self::BetweenLetters,
            WordBreak::MidNum => Self::BetweenDigits,
            WordBreak::MidNumLet | WordBreak::SingleQuote => Self::BetweenEither,
            WordBreak::Extend | WordBreak::Format | WordBreak::ZWJ => Self::Extend,
            _ => Self::Other,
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
