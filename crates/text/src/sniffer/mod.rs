//! Choosing the charset of a stream as late as possible.

mod declaration;

use encoding_rs::Encoding;

use crate::anchor::Syntax;
use crate::charset::{Charset, glyph_of};
use declaration::{MAX_DECLARATION_OFFSET, declared_charset};

const ESCAPE: u8 = 0x1B;
/// How much of the ASCII before a sample goes with it, so that its first word is whole.
const CONTEXT: usize = 16;

impl Charset {
    /// The charset of an HTML document for which the server names none: that of its byte order
    /// mark, else what its `<meta>` or XML declaration says, else the likeliest.
    pub fn of_html(html: &[u8]) -> Self {
        Sniffer::marked(html)
            .or_else(|| declared_charset(html))
            .unwrap_or_else(|| Self::detect(html))
    }
}

/// Lets ASCII pass, which reads alike in nearly every charset, and chooses at the first other byte.
///
/// So no output waits for a sample, and a text whose first accent comes late is still read right.
#[derive(Debug)]
pub struct Sniffer {
    syntax: Syntax,
    /// The first bytes that passed, where HTML may declare its charset.
    head: Vec<u8>,
    /// The last bytes that passed.
    context: Vec<u8>,
}

impl Sniffer {
    /// How many bytes [`choose`](Self::choose) would like to see.
    pub const SAMPLE: usize = 64 * 1024;

    /// A sniffer at the start of a document.
    pub fn new(syntax: Syntax) -> Self {
        Self {
            syntax,
            head: Vec::new(),
            context: Vec::new(),
        }
    }

    /// The charset that a byte order mark at the start of `bytes` names.
    pub fn marked(bytes: &[u8]) -> Option<Charset> {
        Encoding::for_bom(bytes).map(|(encoding, _)| Charset::web(encoding))
    }

    /// Counts the leading bytes that can be read before the charset is known, and moves past them.
    ///
    /// The first call should see two bytes or more, to tell UTF-16.
    pub fn pass(&mut self, bytes: &[u8]) -> usize {
        if self.head.is_empty() && bytes.iter().take(2).any(|&byte| byte == 0) {
            return 0;
        }
        let ascii = &bytes[..Encoding::ascii_valid_up_to(bytes)];
        // ISO-2022-JP is all ASCII bytes, and shifts to kanji by ESC $.
        let may_shift = |&at: &usize| matches!(bytes.get(at + 1), None | Some(b'$'));
        let shift = memchr::memchr_iter(ESCAPE, ascii).find(may_shift);
        let ascii = &ascii[..shift.unwrap_or(ascii.len())];
        // In CP437 these are pictures.
        let glyph = ascii
            .iter()
            .position(|&byte| byte.is_ascii_control() && glyph_of(byte).is_some());
        let passed = &ascii[..glyph.unwrap_or(ascii.len())];
        self.remember(passed);
        passed.len()
    }

    /// The charset, given the bytes that follow those that passed.
    ///
    /// `None` if they don't tell either; they then count as passed.
    pub fn choose(&mut self, sample: &[u8]) -> Option<Charset> {
        let is_start = self.head.is_empty();
        let likeliest = Charset::detect(&[&self.context, sample].concat());
        if is_start && (likeliest.is_utf16() || Self::marked(sample).is_some()) {
            return Some(likeliest);
        }
        if self.syntax == Syntax::Html
            && let Some(declared) = declared_charset(&[&self.head, sample].concat())
        {
            return Some(declared);
        }
        if likeliest.is_utf16() || likeliest == Charset::UTF_8 {
            if sample.is_ascii() {
                self.remember(sample);
                return None;
            }
            return Some(Charset::UTF_8);
        }
        Some(likeliest)
    }

    fn remember(&mut self, passed: &[u8]) {
        let room = MAX_DECLARATION_OFFSET - self.head.len();
        self.head.extend(&passed[..passed.len().min(room)]);
        self.context
            .extend(&passed[passed.len().saturating_sub(CONTEXT)..]);
        self.context
            .drain(..self.context.len().saturating_sub(CONTEXT));
    }
}
