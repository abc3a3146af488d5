//! Telling HTML, text and binary data apart.

use anyget_text::Syntax;

use crate::{Charset, MediaType};

/// How many of the first bytes are looked at.
pub(super) const HEAD_LENGTH: usize = 1024;

/// This many control characters don't count against what is declared to be text.
const MAX_STRAYS: usize = 3;

/// What a page with no media type starts with.
const HTML_OPENINGS: [&str; 9] = [
    "<!doctype html",
    "<html",
    "<head",
    "<title",
    "<body",
    "<h1",
    "<meta",
    "<isindex",
    "<p>",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Kind {
    /// How anchors are found in it, if it has any.
    pub(super) syntax: Option<Syntax>,
    pub(super) is_binary: bool,
}

impl Kind {
    /// Names and servers are often wrong about what is binary, so the bytes have the last word.
    pub(super) fn of(
        media_type: Option<&MediaType>,
        charset: Option<Charset>,
        head: &[u8],
    ) -> Self {
        let head = &head[..head.len().min(HEAD_LENGTH)];
        let likeliest = charset.unwrap_or_else(|| Charset::detect(head));
        let text = likeliest.decode(head);
        let is_declared_text = media_type.is_some_and(MediaType::is_text);
        // Old systems padded a text to a whole block with zeros.
        let unpadded = match text.trim_end_matches('\0') {
            rest if is_declared_text && !rest.is_empty() => rest,
            _ => &text,
        };
        // DOS shows the other codes as glyphs. Art has few zeros, and then it has colours too.
        let has_glyphs = likeliest.is_dos() && (!unpadded.contains('\0') || text.contains("\x1b["));
        let is_control = |byte: &u8| is_never_in_text(byte) && (*byte == 0 || !has_glyphs);
        let controls = unpadded.bytes().filter(is_control).count();
        let is_mostly_clean = controls <= unpadded.len() / 32;
        // Any bytes can be read in some old charset, so only UTF-8 is evidence of text.
        let is_surely_text = charset.is_some()
            || !str::from_utf8(head).is_err_and(|error| error.error_len().is_some());
        let is_binary = !match media_type {
            _ if is_declared_text => is_mostly_clean || controls <= MAX_STRAYS,
            _ if is_surely_text => is_mostly_clean,
            Some(declared) if *declared != MediaType::BINARY => false,
            _ => controls == 0,
        };
        let syntax = match media_type {
            Some(declared) if declared.is_html() => Some(Syntax::Html),
            Some(declared) => {
                let family = declared.as_str().split('/').next();
                matches!(family, Some("text" | "message")).then_some(Syntax::Plain)
            }
            None if is_binary => None,
            None if opens_as_html(&text) => Some(Syntax::Html),
            None => Some(Syntax::Plain),
        };
        Self { syntax, is_binary }
    }
}

/// Whether it starts with a terminal's colours or with the drawing characters of DOS.
pub(super) fn may_be_art(head: &[u8]) -> bool {
    let head = &head[..head.len().min(HEAD_LENGTH)];
    head.windows(2).any(|pair| pair == b"\x1b[") || Charset::detect(head).is_dos()
}

/// Text does have bells, backspaces, page breaks, shifts, escapes and DOS's end mark.
fn is_never_in_text(byte: &u8) -> bool {
    matches!(byte, 0..=6 | 0x10..=0x19 | 0x1C..=0x1F)
}

fn opens_as_html(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let mut rest = text.trim_start();
    while let Some((_, after)) = [("<!--", "-->"), ("<?xml", ">")]
        .iter()
        .find_map(|(open, close)| rest.strip_prefix(open)?.split_once(close))
    {
        rest = after.trim_start();
    }
    HTML_OPENINGS
        .iter()
        .any(|opening| rest.starts_with(opening))
}
