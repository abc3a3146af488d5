//! How to read a response.

#[cfg(feature = "render")]
use anyget_text::LinkLabels;
use anyget_text::{Charset, Repertoire};

pub(crate) const DEFAULT_WIDTH: usize = 80;

/// What [`Client::read`](crate::Client::read) turns content into. Each form builds on the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// The bytes as they came.
    #[default]
    Bytes,
    /// Text is decoded to UTF-8. Binary data is left as it is.
    Utf8,
    /// Safe in a terminal: lines end in a line feed, and other control characters but the tab are
    /// shown as pictures. Binary data is an error of the kind [`Write`](crate::ErrorKind::Write).
    Printable,
    /// For people: HTML is laid out as text, with the feature `render`, and content that has a
    /// [`Format`](crate::Format) goes through it. Either may be 32 MiB at most.
    Readable,
}

/// What [`Client::read`](crate::Client::read) does with the URL's fragment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnchorUse {
    /// Start at the anchor; and if it is a range, stop at its end.
    #[default]
    Cut,
    /// Give the whole document and say where the anchor is, so that a client can scroll there.
    Locate,
    /// Give the whole document, and don't look.
    Ignore,
}

/// How to read a response. By default: its exact bytes, from its anchor on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub(super) form: Form,
    pub(super) charset: Option<Charset>,
    pub(super) anchor: AnchorUse,
    pub(super) is_anchor_required: bool,
    pub(super) width: usize,
    pub(super) highlight: Option<(String, String)>,
    /// What HTML is transliterated to as it is laid out.
    pub(super) repertoire: Repertoire,
    /// Whether the colours of PETSCII and ATASCII become ANSI sequences, which a view reads.
    pub(super) keeps_colors: bool,
    #[cfg(feature = "render")]
    pub(super) links: LinkLabels,
}

impl Reading {
    /// The default reading.
    pub fn new() -> Self {
        Self {
            form: Form::default(),
            charset: None,
            anchor: AnchorUse::default(),
            is_anchor_required: false,
            width: DEFAULT_WIDTH,
            highlight: None,
            repertoire: Repertoire::UNICODE,
            keeps_colors: false,
            #[cfg(feature = "render")]
            links: LinkLabels::Authored,
        }
    }

    /// Sets what the content is turned into.
    #[must_use]
    pub fn with_form(mut self, form: Form) -> Self {
        self.form = form;
        self
    }

    /// Says what charset the content is in, whatever it or its server declares.
    ///
    /// This alone converts nothing; [`with_form`](Self::with_form) does.
    #[must_use]
    pub fn with_charset(mut self, charset: impl Into<Option<Charset>>) -> Self {
        self.charset = charset.into();
        self
    }

    /// Sets what is done with the URL's fragment.
    #[must_use]
    pub fn with_anchor(mut self, anchor: AnchorUse) -> Self {
        self.anchor = anchor;
        self
    }

    /// Makes it an error, [`NotFound`](crate::ErrorKind::NotFound), if the anchor is missing or
    /// the content is of a type that has none. A URL without a fragment still passes.
    #[must_use]
    pub fn with_required_anchor(mut self, required: bool) -> Self {
        self.is_anchor_required = required;
        self
    }

    /// Sets how many columns HTML is laid out in. The default is 80.
    #[must_use]
    pub fn with_width(mut self, columns: usize) -> Self {
        self.width = columns;
        self
    }

    /// Puts these around what a text fragment matched, in any form but [`Form::Bytes`].
    #[must_use]
    pub fn with_highlight(mut self, before: impl Into<String>, after: impl Into<String>) -> Self {
        self.highlight = Some((before.into(), after.into()));
        self
    }

    /// Puts `[1]`, `[2]` and so on behind the [links](crate::text::Page::links) of an HTML page, or
    /// at the end of a preformatted line. Pictures, refreshes and searches are then links too.
    #[cfg(feature = "render")]
    #[must_use]
    pub fn with_link_numbers(self, numbers: bool) -> Self {
        self.with_link_labels(match numbers {
            true => LinkLabels::Numbered,
            false => LinkLabels::Authored,
        })
    }

    #[cfg(feature = "render")]
    pub(crate) fn with_link_labels(self, links: LinkLabels) -> Self {
        Self { links, ..self }
    }

    #[cfg(feature = "render")]
    pub(crate) fn with_colors(mut self) -> Self {
        self.keeps_colors = true;
        self
    }

    #[cfg(feature = "render")]
    pub(crate) fn with_repertoire(mut self, repertoire: Repertoire) -> Self {
        self.repertoire = repertoire;
        self
    }
}

impl Default for Reading {
    fn default() -> Self {
        Self::new()
    }
}
