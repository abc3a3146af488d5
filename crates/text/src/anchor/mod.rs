//! Finding the place that a URL's fragment names.

mod automaton;
mod counter;
mod directive;
mod find;
mod fold;
mod id;
mod place;
mod search;
mod words;

use std::fmt;

use anyget_url::Url;

use crate::charset::{Charset, Pieces};
use crate::html::{OpenElements, Sink, Tag, Tokenizer};
use crate::piece::Piece;
use counter::Counter;
pub use find::find_words;
use id::IdSearch;
pub use place::Place;
use search::TextSearch;

/// How many bytes are read before asking whether the search is over.
const STEP: usize = 64 * 1024;

/// How a document is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Syntax {
    /// HTML of any age, which has `#id` and `#:~:text=`.
    Html,
    /// Plain text, which has `#line=`, `#char=` and `#:~:text=`.
    Plain,
}

/// Looks for the place that a URL's fragment names, in a document that arrives in pieces.
///
/// Its time is linear in the document, its memory doesn't depend on it, and its answer is the
/// same however the document is split. Of several text directives, the one that matches earliest
/// wins; only the first 64 are tried. If none matches, the fragment before them counts.
pub struct Finder {
    pieces: Pieces,
    search: Search,
    found: Option<Place>,
}

impl Finder {
    /// A finder at the start of a document, or `None` if the URL names no place in it.
    pub fn new(url: &Url, syntax: Syntax, charset: Charset) -> Option<Self> {
        // An ill-formed text directive was meant to name a place, so it is missing, not absent.
        if url.fragment_id().is_none() && !url.fragment()?.contains("text=") {
            return None;
        }
        let id = url.fragment_id().unwrap_or_default();
        let text = TextSearch::new(&url.text_directives());
        let reader = match syntax {
            Syntax::Html => Reader::Html(
                Box::default(),
                HtmlSearch {
                    id: IdSearch::new(id),
                    text: text.map(OpenElements::new),
                },
            ),
            Syntax::Plain => Reader::Plain(Counter::parse(id), text),
        };
        let is_top = id.eq_ignore_ascii_case("top");
        Some(Self {
            pieces: Pieces::new(charset),
            search: Search { reader, is_top },
            found: None,
        })
    }

    /// Reads the next bytes, and gives the place once nothing that follows can change it.
    ///
    /// The place may lie in bytes that were fed earlier.
    pub fn feed(&mut self, bytes: &[u8]) -> Option<Place> {
        for step in bytes.chunks(STEP) {
            if self.found.is_some() {
                break;
            }
            self.pieces.feed(step, &mut |piece| self.search.feed(piece));
            self.found = self.search.settled();
        }
        self.found
    }

    /// Whether no document of this syntax could have the place, so that none need be read.
    ///
    /// That is so for `#name` in plain text, and for an ill-formed range or text directive.
    pub fn can_never_match(&self) -> bool {
        self.search.can_never_match()
    }

    /// Ends the document, and gives the place, or `None` if it is missing.
    pub fn finish(mut self) -> Option<Place> {
        self.found.or_else(|| {
            self.pieces.finish(&mut |piece| self.search.feed(piece));
            self.search.finish(self.pieces.position())
        })
    }

    /// The place in a whole HTML document, read as [`Tokenizer::for_whole`] reads it.
    #[cfg(feature = "render")]
    pub(crate) fn find_in_html(url: &Url, html: &str) -> Option<Place> {
        let mut finder = Self::new(url, Syntax::Html, Charset::UTF_8)?;
        if let Reader::Html(tokenizer, _) = &mut finder.search.reader {
            **tokenizer = Tokenizer::for_whole(html);
        }
        finder.feed(html.as_bytes()).or_else(|| finder.finish())
    }

    /// Changes the charset of what follows, for a document that has been ASCII so far.
    #[doc(hidden)]
    pub fn set_charset(&mut self, charset: Charset) {
        self.pieces.set_charset(charset);
    }
}

impl fmt::Debug for Finder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Finder")
            .field("position", &self.pieces.position())
            .field("found", &self.found)
            .finish_non_exhaustive()
    }
}

struct Search {
    reader: Reader,
    /// Whether the start of the document will do, if nothing else does.
    is_top: bool,
}

enum Reader {
    Html(Box<Tokenizer>, HtmlSearch),
    Plain(Option<Counter>, Option<TextSearch>),
}

impl Search {
    fn feed(&mut self, piece: Piece<'_>) {
        match &mut self.reader {
            Reader::Html(tokenizer, search) => tokenizer.feed(piece, search),
            Reader::Plain(counter, text) => {
                if let Some(counter) = counter {
                    counter.feed(piece);
                }
                if let Some(text) = text {
                    text.feed(piece);
                }
            }
        }
    }

    fn settled(&self) -> Option<Place> {
        match &self.reader {
            Reader::Html(_, HtmlSearch { id, text }) => match text {
                Some(text) => text.visitor.settled(),
                None => id.settled(),
            },
            Reader::Plain(_, Some(text)) => text.settled(),
            Reader::Plain(Some(counter), None) => counter.settled(),
            Reader::Plain(None, None) => self.is_top.then_some(Place::TOP),
        }
    }

    fn can_never_match(&self) -> bool {
        match &self.reader {
            Reader::Html(_, HtmlSearch { id, text }) => id.is_empty() && text.is_none(),
            Reader::Plain(counter, text) => counter.is_none() && text.is_none() && !self.is_top,
        }
    }

    fn finish(self, length: u64) -> Option<Place> {
        let (text, fallback) = match self.reader {
            Reader::Html(mut tokenizer, mut search) => {
                tokenizer.finish(&mut search);
                (search.text.map(|text| text.visitor), search.id.finish())
            }
            Reader::Plain(counter, text) => (text, counter.map(|counter| counter.finish(length))),
        };
        let top = self.is_top.then_some(Place::TOP);
        text.and_then(TextSearch::finish).or(fallback).or(top)
    }
}

struct HtmlSearch {
    id: IdSearch,
    text: Option<OpenElements<TextSearch>>,
}

impl Sink for HtmlSearch {
    fn wants_text(&self) -> bool {
        self.text.is_some()
    }

    fn text(&mut self, piece: Piece<'_>) {
        if let Some(text) = &mut self.text {
            text.text(piece);
        }
    }

    fn tag(&mut self, tag: &Tag) {
        self.id.look_at(tag);
        if let Some(text) = &mut self.text {
            text.tag(tag);
        }
    }
}
