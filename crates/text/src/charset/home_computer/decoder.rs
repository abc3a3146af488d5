//! A home computer's bytes as text, with or without ANSI sequences for its screen codes.

use std::fmt::Write;

use super::code::{Code, Direction};
use super::machine::Machine;
use super::{atascii, petscii};

/// The width of both screens. Boards draw full lines with no line end, and count on the wrap.
const COLUMNS: u8 = 40;
const TAB_WIDTH: u8 = 8;

/// Which of the screen's codes become ANSI sequences. The rest are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::charset) enum Controls {
    None,
    Colors,
    All,
}

#[derive(Debug)]
pub(in crate::charset) struct Decoder {
    machine: Machine,
    pub(in crate::charset) controls: Controls,
    is_upper_case: bool,
    is_escaped: bool,
    /// The computer's mode, and what the terminal was last told.
    is_reversed: bool,
    shows_reversed: bool,
    column: u8,
}

impl Decoder {
    /// A Commodore starts in lower case, as its terminal programs and word processors do.
    pub(in crate::charset) fn new(machine: Machine) -> Self {
        Self {
            machine,
            controls: Controls::None,
            is_upper_case: false,
            is_escaped: false,
            is_reversed: false,
            shows_reversed: false,
            column: 0,
        }
    }

    pub(in crate::charset) fn decode(&mut self, byte: u8, text: &mut String) {
        let code = match (self.machine, std::mem::take(&mut self.is_escaped)) {
            (Machine::Commodore, _) => petscii::code_of(byte, self.is_upper_case),
            (Machine::Atari, true) if atascii::code_of(byte) != Code::NewLine => {
                atascii::glyph_of(byte)
            }
            (Machine::Atari, _) => atascii::code_of(byte),
        };
        match code {
            Code::Character(c) => self.print(c, self.is_reversed, text),
            Code::ReversedCharacter(c) => self.print(c, true, text),
            Code::NewLine => {
                self.is_reversed = false;
                self.new_line(text);
            }
            Code::Color(color) if self.controls != Controls::None => {
                _ = write!(text, "\x1b[38;5;{color}m");
            }
            Code::Reverse(is_on) => self.is_reversed = is_on,
            Code::UpperCase(is_on) => self.is_upper_case = is_on,
            Code::Escape => self.is_escaped = true,
            _ if self.controls == Controls::All => self.edit_screen(code, text),
            Code::Tab => text.push('\t'),
            // Art skips over blanks by moving the cursor.
            Code::Move(Direction::Right) => self.print(' ', false, text),
            _ => {}
        }
    }

    /// Ends the text, and gets ready for another.
    pub(in crate::charset) fn finish(&mut self, text: &mut String) {
        self.show_reversed(false, text);
        *self = Self {
            controls: self.controls,
            ..Self::new(self.machine)
        };
    }

    fn print(&mut self, c: char, is_reversed: bool, text: &mut String) {
        self.show_reversed(is_reversed, text);
        text.push(c);
        if self.controls == Controls::All {
            self.column += 1;
            if self.column == COLUMNS {
                self.new_line(text);
            }
        }
    }

    fn new_line(&mut self, text: &mut String) {
        self.show_reversed(false, text);
        self.column = 0;
        text.push_str(match self.controls {
            Controls::All => "\r\n",
            _ => "\n",
        });
    }

    fn show_reversed(&mut self, is_reversed: bool, text: &mut String) {
        if self.controls != Controls::None && self.shows_reversed != is_reversed {
            self.shows_reversed = is_reversed;
            text.push_str(if is_reversed { "\x1b[7m" } else { "\x1b[27m" });
        }
    }

    fn edit_screen(&mut self, code: Code, text: &mut String) {
        match code {
            Code::Move(direction) => self.move_cursor(direction, text),
            Code::Tab => match (self.column / TAB_WIDTH + 1) * TAB_WIDTH {
                COLUMNS.. => self.new_line(text),
                stop => self.go_to_column(stop, text),
            },
            Code::Backspace if self.machine == Machine::Commodore => {
                self.move_cursor(Direction::Left, text);
                text.push_str("\x1b[P");
            }
            Code::Backspace if self.column > 0 => {
                self.move_cursor(Direction::Left, text);
                text.push_str("\x1b[X");
            }
            Code::Home | Code::Clear => {
                self.column = 0;
                text.push_str("\x1b[H");
                text.extend((code == Code::Clear).then_some("\x1b[2J"));
            }
            Code::InsertLine | Code::DeleteLine => {
                self.column = 0;
                text.push_str(match code {
                    Code::InsertLine => "\r\x1b[L",
                    _ => "\r\x1b[M",
                });
            }
            Code::InsertCharacter => text.push_str("\x1b[@"),
            Code::DeleteCharacter => text.push_str("\x1b[P"),
            Code::Bell => text.push('\x07'),
            _ => {}
        }
    }

    /// At an edge, a Commodore's cursor goes on in the next line, and an Atari's in the same.
    fn move_cursor(&mut self, direction: Direction, text: &mut String) {
        let (column, line_change) = match direction {
            Direction::Up => return text.push_str("\x1b[A"),
            // Unlike a plain move, this scrolls at the bottom.
            Direction::Down => return text.push_str("\x1bD"),
            Direction::Left if self.column == 0 => (COLUMNS - 1, Some(Direction::Up)),
            Direction::Left => (self.column - 1, None),
            Direction::Right if self.column == COLUMNS - 1 => (0, Some(Direction::Down)),
            Direction::Right => (self.column + 1, None),
        };
        if let Some(direction) = line_change.filter(|_| self.machine == Machine::Commodore) {
            self.move_cursor(direction, text);
        }
        self.go_to_column(column, text);
    }

    fn go_to_column(&mut self, column: u8, text: &mut String) {
        self.column = column;
        _ = write!(text, "\x1b[{}G", column + 1);
    }
}
