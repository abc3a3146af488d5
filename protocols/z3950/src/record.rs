//! A record, and what a listing says of it.

use std::borrow::Cow;

use anyget_core::{Bytes, Charset};

use crate::marc::Marc;
use crate::syntax::{Family, Syntax};
use crate::xml;

/// How much of a record that is not MARC is searched for its title.
const MAX_SUMMARY_SOURCE: usize = 256 * 1024;

#[derive(Debug, PartialEq)]
pub(crate) struct Record {
    pub(crate) syntax: Syntax,
    pub(crate) content: Bytes,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Summary {
    pub(crate) title: Option<String>,
    pub(crate) author: Option<String>,
    pub(crate) id: Option<String>,
}

impl Record {
    pub(crate) fn summary(&self, charset: Option<Charset>) -> Summary {
        let text = || {
            decode(
                &self.content[..self.content.len().min(MAX_SUMMARY_SOURCE)],
                charset,
            )
        };
        match self.syntax.family() {
            Family::Marc => Marc::parse(&self.content, charset)
                .map(Summary::from)
                .unwrap_or_default(),
            Family::Xml | Family::Html => {
                let text = text();
                let summary = Summary::from(xml::as_marc(&text));
                Summary {
                    title: summary.title.or_else(|| xml::text_of(&text, "title")),
                    author: summary.author.or_else(|| xml::text_of(&text, "creator")),
                    id: summary.id,
                }
            }
            Family::Text => Summary {
                title: text_title(&text()),
                ..Summary::default()
            },
            Family::Json | Family::Other => Summary::default(),
        }
    }
}

impl From<Marc> for Summary {
    fn from(marc: Marc) -> Self {
        Self {
            title: marc.title(),
            author: marc.author(),
            id: marc.id(),
        }
    }
}

/// The line labelled as the title, or else the first.
fn text_title(text: &str) -> Option<String> {
    let mut lines = text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty());
    let labelled = lines
        .clone()
        .filter_map(|line| line.split_once(':'))
        .find(|(label, title)| label.trim_end().eq_ignore_ascii_case("title") && !title.is_empty());
    labelled
        .map(|(_, title)| title.trim_start())
        .or_else(|| lines.next())
        .map(str::to_owned)
}

/// A server's text, in the caller's charset or in the likeliest one.
pub(crate) fn decode(bytes: &[u8], charset: Option<Charset>) -> Cow<'_, str> {
    charset
        .unwrap_or_else(|| Charset::detect(bytes))
        .decode(bytes)
}
