//! Keeping a server's text from becoming markup.

use anyget::text::printable;

const TAB_WIDTH: usize = 8;

/// One line of untrusted text, fit for an element or a quoted attribute.
pub(crate) fn escape(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    push_escaped(&mut escaped, &printable(&without_layout_codes(line)));
    escaped
}

pub(crate) fn push_escaped(out: &mut String, text: &str) {
    for c in text.chars() {
        match c {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            // Numbers, as some old browsers don't know `&quot;`.
            '"' => out.push_str("&#34;"),
            '\'' => out.push_str("&#39;"),
            _ => out.push(c),
        }
    }
}

/// Drops a terminal's colour codes and expands tabs, either of which would push art out of line.
fn without_layout_codes(line: &str) -> String {
    let mut plain = String::with_capacity(line.len());
    let mut column = 0;
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            '\x1b' if chars.as_str().starts_with('[') => {
                chars.next();
                chars.find(|c| !matches!(c, ' '..='?'));
            }
            '\t' => {
                plain.extend(std::iter::repeat_n(' ', TAB_WIDTH - column % TAB_WIDTH));
                column = 0;
            }
            _ => {
                plain.push(c);
                column += 1;
            }
        }
    }
    plain
}
