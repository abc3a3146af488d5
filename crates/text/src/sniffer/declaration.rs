//! The charset that a document names for itself.

use crate::charset::Charset;
use crate::html::{Attribute, Element, Sink, Tag, Tokenizer};
use crate::piece::Piece;

/// How far in a declaration is looked for. The standard says 1 KiB, but pages overrun that.
pub(super) const MAX_DECLARATION_OFFSET: usize = 16 * 1024;

/// What the first `<meta>` with a known charset says, else what the XML declaration says.
pub(super) fn declared_charset(html: &[u8]) -> Option<Charset> {
    let head = String::from_utf8_lossy(&html[..html.len().min(MAX_DECLARATION_OFFSET)]);
    let mut meta = FirstMeta(None);
    Tokenizer::default().feed(Piece::whole(&head), &mut meta);
    let in_xml = || {
        let (declaration, _) = head.strip_prefix("<?xml")?.split_once('>')?;
        parameter(declaration, "encoding")
    };
    // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    meta.0.or_else(in_xml).filter(|charset| !charset.is_utf16())
}

struct FirstMeta(Option<Charset>);

impl Sink for FirstMeta {
    fn wants_text(&self) -> bool {
        false
    }

    fn text(&mut self, _: Piece<'_>) {}

    fn tag(&mut self, tag: &Tag) {
        if self.0.is_none() && tag.element == Element::Meta {
            let in_content = || {
                tag.get(Attribute::HttpEquiv)?;
                parameter(&tag.get(Attribute::Content)?, "charset")
            };
            let label = tag.get(Attribute::Charset);
            self.0 = label.and_then(|label| Charset::from_label(&label));
            self.0 = self.0.or_else(in_content);
        }
    }
}

fn parameter(text: &str, name: &str) -> Option<Charset> {
    let text = text.to_ascii_lowercase();
    let value = text.split_once(name)?.1.trim_start().strip_prefix('=')?;
    let mut words = value.split([' ', '"', '\'', ';', '?']);
    Charset::from_label(words.find(|word| !word.is_empty())?)
}
