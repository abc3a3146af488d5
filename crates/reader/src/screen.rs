//! Sending a terminal the cells that have changed.

use std::io::{self, Write};

use crossterm::style::{Attribute, SetAttribute};
use crossterm::terminal::{Clear, ClearType};
use crossterm::{cursor, queue};
use ratatui_core::buffer::{Buffer, Cell};
use ratatui_core::layout::Position;
use ratatui_core::style::{Color, Modifier};

const ATTRIBUTES: [(Modifier, Attribute); 6] = [
    (Modifier::BOLD, Attribute::Bold),
    (Modifier::DIM, Attribute::Dim),
    (Modifier::ITALIC, Attribute::Italic),
    (Modifier::UNDERLINED, Attribute::Underlined),
    (Modifier::REVERSED, Attribute::Reverse),
    (Modifier::CROSSED_OUT, Attribute::CrossedOut),
];

#[derive(PartialEq)]
pub(crate) struct Frame {
    pub(crate) cells: Buffer,
    /// `None` hides the cursor.
    pub(crate) cursor: Option<Position>,
}

#[derive(Default)]
pub(crate) struct Screen {
    /// `None` if it is not known what the terminal shows.
    shown: Option<Frame>,
}

impl Screen {
    pub(crate) fn forget(&mut self) {
        self.shown = None;
    }

    /// The bytes that make the terminal show the frame.
    pub(crate) fn update(&mut self, frame: Frame) -> Vec<u8> {
        let mut bytes = Vec::new();
        let shown = self
            .shown
            .take()
            .filter(|shown| shown.cells.area == frame.cells.area);
        if shown.as_ref() != Some(&frame) {
            write_changes(shown, &frame, &mut bytes).expect("a vector takes any bytes");
        }
        self.shown = Some(frame);
        bytes
    }
}

fn write_changes(shown: Option<Frame>, frame: &Frame, out: &mut Vec<u8>) -> io::Result<()> {
    queue!(out, cursor::Hide, SetAttribute(Attribute::Reset))?;
    if shown.is_none() {
        queue!(out, Clear(ClearType::All))?;
    }
    let old = shown.map_or_else(|| Buffer::empty(frame.cells.area), |shown| shown.cells);
    let (mut style, mut position) = (Cell::EMPTY.style(), None);
    for (x, y, cell) in old.diff(&frame.cells) {
        if position != Some((x, y)) {
            queue!(out, cursor::MoveTo(x, y))?;
        }
        if style != cell.style() {
            style = cell.style();
            write_style(cell, out)?;
        }
        out.write_all(cell.symbol().as_bytes())?;
        // Terminals disagree on the widths of some letters. A move keeps what follows in place.
        position = cell.symbol().is_ascii().then_some((x + 1, y));
    }
    queue!(out, SetAttribute(Attribute::Reset))?;
    match frame.cursor {
        Some(at) => queue!(out, cursor::MoveTo(at.x, at.y), cursor::Show),
        None => Ok(()),
    }
}

fn write_style(cell: &Cell, out: &mut Vec<u8>) -> io::Result<()> {
    queue!(out, SetAttribute(Attribute::Reset))?;
    for (modifier, attribute) in ATTRIBUTES {
        if cell.modifier.contains(modifier) {
            queue!(out, SetAttribute(attribute))?;
        }
    }
    // crossterm would write all in the form for 256 colours, which older terminals don't read.
    for (color, base) in [(cell.fg, 30), (cell.bg, 40)] {
        match color {
            Color::Indexed(number @ ..8) => write!(out, "\x1b[{}m", base + number)?,
            Color::Indexed(number @ 8..16) => write!(out, "\x1b[{}m", base + 60 + number - 8)?,
            Color::Indexed(number) => write!(out, "\x1b[{};5;{number}m", base + 8)?,
            _ => {}
        }
    }
    Ok(())
}
