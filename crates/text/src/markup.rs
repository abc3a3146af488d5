//! HTML as a row of tags and text, for programs that rewrite a page.
//!
//! This is the tokenizer that anchors and layout use, so all three agree on what is markup.
//!
//! ```
//! use anyget_text::markup::{Token, tokenize};
//!
//! let mut links = Vec::new();
//! tokenize("<!-- <a href=no> --><A HREF='?a&amp;b'>go</A>", |token| {
//!     if let Token::Tag(tag) = token {
//!         links.extend(tag.value("href").map(String::from));
//!     }
//! });
//! assert_eq!(links, ["?a&b"]);
//! ```

use std::borrow::Cow;
use std::ops::Range;

use crate::html::{self, Boundary, Sink, Tokenizer, decode_entities};
use crate::piece::Piece;

/// A tag's further attributes are left out.
const MAX_ATTRIBUTES: usize = 256;

/// Splits the content of a `<meta http-equiv=refresh>`, such as `5; URL='next.html'`, into the delay
/// and the reference. That is empty if the page only reloads itself.
pub fn split_refresh(content: &str) -> (&str, &str) {
    let (delay, rest) = content.split_once([';', ',']).unwrap_or((content, ""));
    let target = match rest.split_once('=') {
        Some((key, target)) if key.trim().eq_ignore_ascii_case("url") => target,
        _ => rest,
    };
    (delay.trim(), target.trim().trim_matches(['"', '\'']))
}

/// Passes each token of a whole document to `each`, in order.
///
/// The code in `<script>` and `<style>` is left out. What `<iframe>` and `<noembed>` hold for old
/// browsers is read as markup. A comment with no `-->` ends at its first `>`.
pub fn tokenize(html: &str, each: impl FnMut(Token<'_>)) {
    let mut sink = Tokens {
        html,
        attributes: Vec::new(),
        is_full: false,
        each,
    };
    let mut tokenizer = Tokenizer::for_whole(html).reading_fallbacks();
    tokenizer.feed(Piece::whole(html), &mut sink);
    tokenizer.finish(&mut sink);
}

/// A part of an HTML document.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Token<'a> {
    /// Text, with its character references decoded. One run may come in several tokens.
    Text(&'a str),
    /// A start tag or an end tag.
    Tag(Tag<'a>),
    /// A comment, a doctype or the like, as written from its `<` to its `>`.
    Declaration(&'a str),
}

/// A start tag or an end tag.
#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    name: &'a str,
    is_end: bool,
    is_self_closing: bool,
    html: &'a str,
    attributes: &'a [AttributeRanges],
}

impl<'a> Tag<'a> {
    /// The element's name, in the author's letter case.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// Whether it starts with `</`.
    pub fn is_end(self) -> bool {
        self.is_end
    }

    /// Whether it ends with `/>`.
    pub fn is_self_closing(self) -> bool {
        self.is_self_closing
    }

    /// The first 256 attributes, in the author's order.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'a>> {
        self.attributes.iter().map(move |ranges| Attribute {
            name: &self.html[ranges.name.clone()],
            written_value: &self.html[ranges.value.clone()],
        })
    }

    /// The value of the first attribute with this name, in any letter case.
    pub fn value(self, name: &str) -> Option<Cow<'a, str>> {
        let is_wanted = |attribute: &Attribute<'_>| attribute.name.eq_ignore_ascii_case(name);
        self.attributes().find(is_wanted).map(Attribute::value)
    }
}

/// An attribute of a [`Tag`].
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    name: &'a str,
    written_value: &'a str,
}

impl<'a> Attribute<'a> {
    /// The name, in the author's letter case.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// The value, with its character references decoded.
    pub fn value(self) -> Cow<'a, str> {
        let written = self.written_value;
        decode_entities(match written.starts_with(['"', '\'']) {
            true => &written[1..written.len() - 1],
            false => written,
        })
    }

    /// The value as it was written, with its quotes. It is empty if there was none.
    pub fn written_value(self) -> &'a str {
        self.written_value
    }
}

#[derive(Debug)]
struct AttributeRanges {
    name: Range<usize>,
    value: Range<usize>,
}

struct Tokens<'a, F> {
    html: &'a str,
    /// Those of the tag that is being read.
    attributes: Vec<AttributeRanges>,
    is_full: bool,
    each: F,
}

impl<F: FnMut(Token<'_>)> Sink for Tokens<'_, F> {
    fn text(&mut self, text: Piece<'_>) {
        (self.each)(Token::Text(text.text));
    }

    fn tag(&mut self, tag: &html::Tag) {
        let rest = &self.html[tag.offset as usize + 1 + usize::from(tag.is_end)..];
        let length = rest.bytes().position(html::ends_name).unwrap_or(rest.len());
        (self.each)(Token::Tag(Tag {
            name: &rest[..length],
            is_end: tag.is_end,
            is_self_closing: tag.is_self_closing,
            html: self.html,
            attributes: &self.attributes,
        }));
        self.attributes.clear();
        self.is_full = false;
    }

    fn boundary(&mut self, boundary: Boundary, at: usize) {
        self.is_full |= boundary == Boundary::NameStart && self.attributes.len() == MAX_ATTRIBUTES;
        match (boundary, self.attributes.last_mut()) {
            _ if self.is_full => {}
            (Boundary::NameStart, _) => self.attributes.push(AttributeRanges {
                name: at..at,
                value: at..at,
            }),
            (Boundary::NameEnd, Some(last)) => last.name.end = at,
            (Boundary::ValueStart, Some(last)) => last.value.start = at,
            (Boundary::ValueEnd, Some(last)) => last.value.end = at,
            (_, None) => {}
        }
    }

    fn declaration(&mut self, source: Range<u64>) {
        let written = &self.html[source.start as usize..source.end as usize];
        (self.each)(Token::Declaration(written));
    }
}
