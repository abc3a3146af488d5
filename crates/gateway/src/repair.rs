//! Mending markup that would make today's parsers lose the rest of a page.

use std::borrow::Cow;

/// Elements whose content an HTML parser takes as text, up to an end tag that XHTML may leave out.
const RAW_TEXT: [&str; 4] = ["script", "style", "textarea", "title"];

/// Lets each comment that has no `-->` end at its first `>`, as it did in the first browsers.
pub(crate) fn end_comments(html: &str) -> Cow<'_, str> {
    let (closed, rest) = html.split_at(html.rfind("-->").unwrap_or(0));
    match rest.contains("<!--") {
        true => (closed.to_owned() + &rest.replace("<!--", "<! ")).into(),
        false => html.into(),
    }
}

/// Gives XHTML's `<script/>` and its like their end tags.
pub(crate) fn end_empty_elements(xhtml: &str) -> String {
    let mut html = String::with_capacity(xhtml.len());
    for piece in xhtml.split_inclusive('>') {
        html.push_str(piece);
        let tag = piece.strip_suffix("/>").and_then(|it| it.rsplit_once('<'));
        let name = tag.and_then(|(_, tag)| tag.split_ascii_whitespace().next());
        if let Some(name) = name.filter(|name| RAW_TEXT.contains(name)) {
            html.extend(["</", name, ">"]);
        }
    }
    html
}
