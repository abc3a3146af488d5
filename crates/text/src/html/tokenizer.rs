//! Splitting HTML into tags and text, after the standard's tokenizer.
//!
//! It never goes back over its input, and holds no more than one tag's useful attributes.

use std::ops::Range;

use super::element::Element;
use super::reference::{self, Reference};
use super::tag::{Name, Tag};
use crate::piece::Piece;

/// Takes what the tokenizer finds.
pub(crate) trait Sink {
    /// If false, character references are not decoded, which saves time.
    fn wants_text(&self) -> bool {
        true
    }

    /// Text, with references decoded. The code of scripts and styles is left out.
    fn text(&mut self, text: Piece<'_>);

    fn tag(&mut self, tag: &Tag);

    /// A place in an attribute of the coming tag, as an index into the piece that is being fed.
    fn boundary(&mut self, _: Boundary, _at: usize) {}

    /// A comment, a doctype or the like.
    fn declaration(&mut self, _source: Range<u64>) {}
}

/// Where a part of an attribute starts or ends. A value includes its quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Boundary {
    NameStart,
    NameEnd,
    ValueStart,
    ValueEnd,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Text,
    Reference,
    /// After `<`.
    Open,
    /// After `</`.
    OpenEnd,
    /// After `<` in an element that only its own end tag can end.
    LiteralEnd,
    TagName,
    BeforeAttribute,
    AttributeName,
    AfterAttributeName,
    BeforeValue,
    /// With its quote.
    QuotedValue(u8),
    BareValue,
    /// After `<!` and this many dashes.
    Bang(u8),
    /// After this many of the dashes that could end it.
    Comment(u8),
    /// After `--!` in a comment.
    CommentBang,
    /// In a doctype or the like, which the next `>` ends.
    Declaration,
}

#[derive(Debug, Default)]
pub(crate) struct Tokenizer {
    state: State,
    tag: Tag,
    /// The open element in which tags are text, such as a script.
    literal: Option<(Element, Name)>,
    /// ASCII that may yet turn out to be markup, and its source bytes.
    undecided: String,
    undecided_start: u64,
    undecided_end: u64,
    /// The offset past which nothing ends a comment, if the whole document is known.
    last_comment_end: Option<u64>,
    reads_fallbacks: bool,
}

impl Tokenizer {
    /// A tokenizer that will be fed `html`, and so knows which comments never end.
    ///
    /// Such a comment ends at its first `>`, as in the first browsers, and does not hide the rest.
    pub(crate) fn for_whole(html: &str) -> Self {
        let ends =
            ["-->", "--!>"].map(|end| memchr::memmem::rfind(html.as_bytes(), end.as_bytes()));
        Self {
            last_comment_end: Some(ends[0].max(ends[1]).unwrap_or(0) as u64),
            ..Self::default()
        }
    }

    /// Reads markup inside `<iframe>` and `<noembed>`, as browsers that lack them do.
    pub(crate) fn reading_fallbacks(mut self) -> Self {
        self.reads_fallbacks = true;
        self
    }

    pub(crate) fn feed(&mut self, piece: Piece<'_>, sink: &mut impl Sink) {
        let bytes = piece.text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            at = match self.state {
                State::Text => self.text(piece, at, sink),
                State::Reference => self.reference(piece, at, sink),
                State::Open | State::OpenEnd => at + self.open(byte, sink),
                State::LiteralEnd => self.literal_end(piece, at, sink),
                State::Bang(_) | State::Comment(_) | State::CommentBang | State::Declaration => {
                    let end = self.comment(bytes, at);
                    if self.state == State::Text {
                        sink.declaration(self.undecided_start..piece.offset(end));
                    }
                    end
                }
                _ => self.inside_tag(piece.text, at, sink),
            };
        }
    }

    /// Ends the document. A tag that was cut short is dropped.
    pub(crate) fn finish(&mut self, sink: &mut impl Sink) {
        match self.state {
            State::Reference => self.end_reference(sink),
            State::Open => self.lone_bracket(sink),
            State::LiteralEnd => self.emit_as_text(sink),
            _ => {}
        }
    }

    fn shows_text(&self, sink: &impl Sink) -> bool {
        sink.wants_text() && !matches!(self.literal, Some((Element::Script, _)))
    }

    fn text(&mut self, piece: Piece<'_>, at: usize, sink: &mut impl Sink) -> usize {
        let rest = &piece.text.as_bytes()[at..];
        let shows_text = self.shows_text(sink);
        let stop = match self.literal {
            Some((Element::PlainText, _)) => None,
            Some((Element::Example, _)) => memchr::memchr(b'<', rest),
            _ if shows_text => memchr::memchr2(b'<', b'&', rest),
            _ => memchr::memchr(b'<', rest),
        };
        let end = at + stop.unwrap_or(rest.len());
        if shows_text && end > at {
            sink.text(piece.slice(at..end));
        }
        let Some(stop) = stop else { return end };
        self.undecided_start = piece.offset(end);
        self.undecided_end = piece.offset(end + 1);
        self.state = match rest[stop] {
            b'&' => State::Reference,
            _ if self.literal.is_some() => State::LiteralEnd,
            _ => State::Open,
        };
        if self.state != State::Open {
            self.undecided.push(char::from(rest[stop]));
        }
        end + 1
    }

    fn keep_undecided(&mut self, piece: Piece<'_>, at: usize) -> usize {
        self.undecided.push(char::from(piece.text.as_bytes()[at]));
        self.undecided_end = piece.offset(at + 1);
        at + 1
    }

    fn undecided(&self) -> Piece<'_> {
        Piece::new(&self.undecided, self.undecided_start..self.undecided_end)
    }

    /// What looked like markup was text.
    fn emit_as_text(&mut self, sink: &mut impl Sink) {
        if self.shows_text(sink) {
            sink.text(self.undecided());
        }
        self.undecided.clear();
        self.state = State::Text;
    }

    fn lone_bracket(&mut self, sink: &mut impl Sink) {
        self.undecided.push('<');
        self.emit_as_text(sink);
    }

    fn reference(&mut self, piece: Piece<'_>, mut at: usize, sink: &mut impl Sink) -> usize {
        let byte = piece.text.as_bytes()[at];
        let belongs = byte.is_ascii_alphanumeric() || matches!(byte, b'#' | b';');
        if belongs {
            at = self.keep_undecided(piece, at);
        }
        if !belongs || byte == b';' || self.undecided.len() >= reference::MAX_LENGTH {
            self.end_reference(sink);
        }
        at
    }

    fn end_reference(&mut self, sink: &mut impl Sink) {
        let Some(reference) = Reference::parse(&self.undecided) else {
            return self.emit_as_text(sink);
        };
        let written = self.undecided();
        let source = written.offset(0)..written.offset(reference.length);
        for c in reference.chars() {
            sink.text(Piece::new(c.encode_utf8(&mut [0; 4]), source.clone()));
        }
        if reference.length < written.text.len() {
            sink.text(written.slice(reference.length..written.text.len()));
        }
        self.undecided.clear();
        self.state = State::Text;
    }

    /// Counts the bytes that it takes: this one or none.
    fn open(&mut self, byte: u8, sink: &mut impl Sink) -> usize {
        let is_end = self.state == State::OpenEnd;
        self.state = match byte {
            _ if byte.is_ascii_alphabetic() => {
                self.tag.begin(self.undecided_start, is_end);
                self.tag.name.push(byte);
                State::TagName
            }
            b'>' if is_end => State::Text,
            _ if is_end => State::Declaration,
            b'/' => State::OpenEnd,
            b'!' => State::Bang(0),
            b'?' => State::Declaration,
            _ => {
                self.lone_bracket(sink);
                return 0;
            }
        };
        1
    }

    fn literal_end(&mut self, piece: Piece<'_>, at: usize, sink: &mut impl Sink) -> usize {
        let byte = piece.text.as_bytes()[at];
        let (_, name) = self.literal.unwrap_or_default();
        let mut end_tag = b"</".iter().chain(name.as_bytes());
        match end_tag.nth(self.undecided.len()) {
            Some(expected) if byte.eq_ignore_ascii_case(expected) => {
                return self.keep_undecided(piece, at);
            }
            None if ends_name(byte) => {
                self.tag.begin(self.undecided_start, true);
                self.tag.name = name;
                self.undecided.clear();
                self.state = State::TagName;
            }
            _ => self.emit_as_text(sink),
        }
        at
    }

    fn comment(&mut self, bytes: &[u8], at: usize) -> usize {
        let never_ends = (self.last_comment_end).is_some_and(|last| last <= self.undecided_start);
        self.state = match (self.state, bytes[at]) {
            (State::Bang(0), b'-') if never_ends => State::Declaration,
            (State::Bang(0), b'-') => State::Bang(1),
            // `<!-->` is a whole comment, so its opening dashes count towards its end.
            (State::Bang(_), b'-') => State::Comment(2),
            (State::Comment(dashes), b'-') => State::Comment((dashes + 1).min(2)),
            (State::CommentBang, b'-') => State::Comment(1),
            (State::Comment(2), b'!') => State::CommentBang,
            (State::Comment(0 | 1), b'>') => State::Comment(0),
            (_, b'>') => State::Text,
            (State::Bang(_) | State::Declaration, _) => State::Declaration,
            _ => {
                self.state = State::Comment(0);
                return memchr::memchr(b'-', &bytes[at..]).map_or(bytes.len(), |dash| at + dash);
            }
        };
        at + 1
    }

    /// Reads to the end of the tag or of `text`.
    fn inside_tag(&mut self, text: &str, mut at: usize, sink: &mut impl Sink) -> usize {
        let bytes = text.as_bytes();
        while let Some(&byte) = bytes.get(at) {
            match self.state {
                State::TagName if !ends_name(byte) => self.tag.name.push(byte),
                State::AttributeName if !ends_name(byte) && byte != b'=' => {
                    self.tag.attribute_name.push(byte);
                }
                State::AttributeName => {
                    sink.boundary(Boundary::NameEnd, at);
                    self.tag.end_attribute_name();
                    self.state = State::AfterAttributeName;
                    continue;
                }
                State::QuotedValue(quote) if byte == quote => {
                    sink.boundary(Boundary::ValueEnd, at + 1);
                    self.state = State::BeforeAttribute;
                }
                State::QuotedValue(quote) => {
                    at = self.value(text, at, memchr::memchr(quote, &bytes[at..]));
                    continue;
                }
                _ if byte == b'>' => {
                    self.finish_tag(sink);
                    return at + 1;
                }
                State::TagName | State::BareValue if byte.is_ascii_whitespace() => {
                    self.state = State::BeforeAttribute;
                }
                _ if byte.is_ascii_whitespace() => {}
                State::AfterAttributeName if byte == b'=' => self.state = State::BeforeValue,
                State::BeforeValue if matches!(byte, b'"' | b'\'') => {
                    sink.boundary(Boundary::ValueStart, at);
                    self.state = State::QuotedValue(byte);
                }
                State::BeforeValue | State::BareValue => {
                    sink.boundary(Boundary::ValueStart, at);
                    self.state = State::BareValue;
                    let ends_value = |&byte: &u8| byte == b'>' || byte.is_ascii_whitespace();
                    at = self.value(text, at, bytes[at..].iter().position(ends_value));
                    sink.boundary(Boundary::ValueEnd, at);
                    continue;
                }
                _ if byte == b'/' => {
                    self.tag.is_self_closing = true;
                    self.state = State::BeforeAttribute;
                }
                _ => {
                    sink.boundary(Boundary::NameStart, at);
                    self.tag.is_self_closing = false;
                    self.tag.attribute_name.push(byte);
                    self.state = State::AttributeName;
                }
            }
            at += 1;
        }
        at
    }

    fn value(&mut self, text: &str, at: usize, length: Option<usize>) -> usize {
        let end = length.map_or(text.len(), |length| at + length);
        self.tag.extend_value(&text[at..end]);
        end
    }

    fn finish_tag(&mut self, sink: &mut impl Sink) {
        use Element::*;
        let tag = &mut self.tag;
        tag.element = Element::named(tag.name.as_bytes());
        // `<script/>` comes from XHTML, and must not swallow the page.
        let has_content = !tag.is_end && !tag.is_self_closing;
        let is_literal = match tag.name.as_bytes() {
            b"iframe" | b"noembed" => has_content && !self.reads_fallbacks,
            _ => {
                has_content
                    && matches!(tag.element, Script | Title | TextArea | Example | PlainText)
            }
        };
        self.literal = is_literal.then_some((tag.element, tag.name));
        self.state = State::Text;
        sink.tag(tag);
    }
}

pub(crate) fn ends_name(byte: u8) -> bool {
    byte.is_ascii_whitespace() || matches!(byte, b'/' | b'>')
}
