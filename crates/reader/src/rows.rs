//! Cutting lines that are wider than the screen into rows.

use std::ops::Range;

use anyget::view::{Line, Style};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The rows of a line. There is at least one, and together they cover it.
pub(crate) fn of_line(line: &Line, width: usize) -> Vec<Range<usize>> {
    let is_picture = || {
        line.spans().any(|span| {
            span.foreground().or(span.background()).is_some()
                || span.style().contains(Style::PREFORMATTED)
        })
    };
    // ANSI art counts on a break at the last column.
    cut(
        line.text(),
        width,
        line.text().len() > width && !is_picture(),
    )
}

/// The rows of a text, which end at a blank where they can if it `keeps_words`.
pub(crate) fn cut(text: &str, width: usize, keeps_words: bool) -> Vec<Range<usize>> {
    let (mut rows, mut start) = (Vec::new(), 0);
    // No character has more columns than bytes.
    while text.len() - start > width {
        let length = row_length(&text[start..], width, keeps_words);
        if start + length == text.len() {
            break;
        }
        rows.push(start..start + length);
        start += length;
    }
    rows.push(start..text.len());
    rows
}

fn row_length(text: &str, width: usize, keeps_words: bool) -> usize {
    let (mut columns, mut word_start) = (0, None);
    for (at, grapheme) in text.grapheme_indices(true) {
        columns += grapheme.width();
        let is_break = keeps_words && grapheme == " ";
        if columns > width && at > 0 {
            return if is_break {
                at + 1
            } else {
                word_start.unwrap_or(at)
            };
        }
        // A break so early would waste most of the row.
        if is_break && columns > width / 2 {
            word_start = Some(at + 1);
        }
    }
    text.len()
}
