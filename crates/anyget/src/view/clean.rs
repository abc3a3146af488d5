//! Turning a server's text into characters that each take their place on a line.

use anyget_text::{Repertoire, printable};
use unicode_width::UnicodeWidthStr;

use super::line::Line;
use super::pen::Pen;

const TAB_WIDTH: usize = 8;
/// The most columns that one escape sequence moves the cursor by.
const MAX_SKIP: usize = 160;

/// One line with its tabs as blanks, without escape sequences, and in the screen's characters.
pub(super) fn clean(line: &str, repertoire: Repertoire) -> String {
    styled(line, repertoire, &mut Pen::default()).text
}

/// Like [`clean`], with the styles and colours that the sequences chose. They last in the pen.
pub(super) fn styled(source: &str, repertoire: Repertoire, pen: &mut Pen) -> Line {
    let mut line = Line::default();
    for cell in source.split_inclusive('\t') {
        let text = cell.strip_suffix('\t').unwrap_or(cell);
        let start = line.text.len();
        write_cell(&printable(text), repertoire, pen, &mut line);
        if text.len() < cell.len() {
            let width = line.text[start..].width();
            line.text += &" ".repeat(TAB_WIDTH - width % TAB_WIDTH);
        }
    }
    line
}

fn write_cell(printable: &str, repertoire: Repertoire, pen: &mut Pen, line: &mut Line) {
    let mut pieces = printable.split("␛[");
    pen.write(
        &repertoire.transliterate(pieces.next().unwrap_or_default()),
        line,
    );
    for piece in pieces {
        let rest = piece.trim_start_matches(|c| matches!(c, ' '..='?'));
        let parameters = &piece[..piece.len() - rest.len()];
        match rest.chars().next() {
            // Art skips over blanks by moving the cursor.
            Some('C') => line.text += &" ".repeat(MAX_SKIP.min(parameters.parse().unwrap_or(1))),
            Some('m') => pen.change(parameters),
            _ => {}
        }
        let text = rest
            .strip_prefix(|c| matches!(c, '@'..='~'))
            .unwrap_or(rest);
        pen.write(&repertoire.transliterate(text), line);
    }
}
