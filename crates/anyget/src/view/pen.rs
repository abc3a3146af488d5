//! The styles and colours that ANSI's `ESC [ ... m` chooses.

use anyget_text::Style;

use super::line::{Colors, Line};

const BLACK: u8 = 0;
const GREY: u8 = 7;
/// What turns one of the first eight colours into its bright form.
const BRIGHT: u8 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pen {
    colors: Colors,
    is_bold: bool,
    is_italic: bool,
    is_underlined: bool,
    is_reversed: bool,
}

impl Pen {
    /// Obeys the parameters of one sequence, such as `1;31`.
    pub(super) fn change(&mut self, parameters: &str) {
        let code = |text: &str| {
            if text.is_empty() {
                0
            } else {
                text.parse().unwrap_or(u8::MAX)
            }
        };
        let mut codes = parameters.split(';').map(code);
        while let Some(code) = codes.next() {
            match code {
                0 => *self = Self::default(),
                1 | 22 => self.is_bold = code == 1,
                3 | 23 => self.is_italic = code == 3,
                4 | 24 => self.is_underlined = code == 4,
                7 | 27 => self.is_reversed = code == 7,
                30..=37 => self.colors.foreground = Some(code - 30),
                38 => self.colors.foreground = extended_color(&mut codes),
                39 => self.colors.foreground = None,
                40..=47 => self.colors.background = Some(code - 40),
                48 => self.colors.background = extended_color(&mut codes),
                49 => self.colors.background = None,
                90..=97 => self.colors.foreground = Some(code - 90 + BRIGHT),
                100..=107 => self.colors.background = Some(code - 100 + BRIGHT),
                _ => {}
            }
        }
    }

    pub(super) fn write(self, text: &str, line: &mut Line) {
        let styles = [
            (self.is_bold, Style::BOLD),
            (self.is_italic, Style::ITALIC),
            (self.is_underlined, Style::UNDERLINE),
        ];
        let chosen = styles.into_iter().filter(|&(is_on, _)| is_on);
        let range = line.push(
            text,
            chosen.fold(Style::PLAIN, |all, (_, style)| all | style),
        );
        let colors = self.shown_colors();
        if colors != Colors::default() && !range.is_empty() {
            line.colors.push((range, colors));
        }
    }

    fn shown_colors(self) -> Colors {
        // On the PC that art was drawn for, bold is the bright colour.
        let brighten = |color| {
            if self.is_bold && color < BRIGHT {
                color + BRIGHT
            } else {
                color
            }
        };
        let (foreground, background) =
            (self.colors.foreground.map(brighten), self.colors.background);
        match self.is_reversed {
            true => Colors {
                foreground: background.or(Some(BLACK)),
                background: foreground.or(Some(GREY)),
            },
            false => Colors {
                foreground,
                background,
            },
        }
    }
}

/// Reads `5;NUMBER`, or `2;RED;GREEN;BLUE` as the nearest colour of xterm's cube.
fn extended_color(codes: &mut impl Iterator<Item = u8>) -> Option<u8> {
    match codes.next()? {
        5 => codes.next(),
        2 => {
            let mut level = || codes.next().map(|value| value.saturating_sub(35) / 40);
            Some(16 + 36 * level()? + 6 * level()? + level()?)
        }
        _ => None,
    }
}
