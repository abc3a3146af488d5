//! Turning a server's text into characters that each take their place on a line.

use std::iter::repeat_n;

use anyget_text::{Repertoire, printable};
use unicode_width::UnicodeWidthStr;

const TAB_WIDTH: usize = 8;
/// The most columns that one escape sequence moves the cursor by.
const MAX_SKIP: usize = 160;

/// One line with its tabs as blanks, without escape sequences, and in the screen's characters.
pub(super) fn clean(line: &str, repertoire: Repertoire) -> String {
    let mut cleaned = String::with_capacity(line.len());
    for cell in line.split_inclusive('\t') {
        let text = cell.strip_suffix('\t').unwrap_or(cell);
        let start = cleaned.len();
        cleaned += &repertoire.transliterate(&without_escapes(&printable(text)));
        if text.len() < cell.len() {
            let width = cleaned[start..].width();
            cleaned.extend(repeat_n(' ', TAB_WIDTH - width % TAB_WIDTH));
        }
    }
    cleaned
}

/// Drops the sequences of printable text that set colours, which would push art out of line.
fn without_escapes(text: &str) -> String {
    let mut pieces = text.split("␛[");
    let mut shown = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let rest = piece.trim_start_matches(|c| matches!(c, ' '..='?'));
        // Art skips over blanks by moving the cursor.
        if rest.starts_with('C') {
            let columns = piece[..piece.len() - rest.len()].parse().unwrap_or(1);
            shown.extend(repeat_n(' ', MAX_SKIP.min(columns)));
        }
        shown += rest
            .strip_prefix(|c| matches!(c, '@'..='~'))
            .unwrap_or(rest);
    }
    shown
}
