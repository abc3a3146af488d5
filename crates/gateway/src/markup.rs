//! Keeping a server's text from becoming markup.

use anyget::text::printable;

/// One line of untrusted text, fit for an element or a quoted attribute.
pub(crate) fn escape(line: &str) -> String {
    let mut escaped = String::with_capacity(line.len());
    push_escaped(&mut escaped, &printable(line));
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
