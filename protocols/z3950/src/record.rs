//! A record, and what a listing says of it.

use anyget_core::{Bytes, Charset};

use crate::marc::Marc;
use crate::syntax::{Family, Syntax};
use crate::{opac, text, xml};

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
    pub(crate) year: Option<u64>,
    pub(crate) isbn: Option<String>,
    pub(crate) id: Option<String>,
}

impl Record {
    pub(crate) fn summary(&self, charset: Option<Charset>) -> Summary {
        let start = &self.content[..self.content.len().min(MAX_SUMMARY_SOURCE)];
        match self.syntax.family() {
            Family::Marc => Marc::first(&self.content, charset)
                .map(Summary::from)
                .unwrap_or_default(),
            Family::Opac => opac::work(&self.content, charset)
                .map(Summary::from)
                .unwrap_or_default(),
            Family::Xml | Family::Html => {
                let extract = xml::Extract::read(&xml::decode(start, charset));
                let summary = Summary::from(extract.marc);
                Summary {
                    title: summary.title.or(extract.title),
                    author: summary.author.or(extract.creator),
                    ..summary
                }
            }
            Family::Text => Summary {
                title: text_title(&text::decode(start, charset)),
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
            year: marc.year(),
            isbn: marc.isbn(),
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
