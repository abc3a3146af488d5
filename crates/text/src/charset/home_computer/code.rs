//! What a byte does on the screen of a home computer.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    Character(char),
    /// A character in reverse video, whatever the mode.
    ReversedCharacter(char),
    NewLine,
    Tab,
    Backspace,
    Bell,
    Move(Direction),
    Home,
    Clear,
    InsertCharacter,
    DeleteCharacter,
    InsertLine,
    DeleteLine,
    /// One of xterm's 256 colours, for the characters that follow.
    Color(u8),
    /// Reverse video, until the end of the line.
    Reverse(bool),
    /// Chooses between a Commodore's two sets of characters.
    UpperCase(bool),
    /// The next byte is shown, and not obeyed.
    Escape,
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Direction {
    Up,
    Down,
    Left,
    Right,
}
