//! The summary above a catalogue's record, since MARC fields are hard to read.

use anyget_text::{Repertoire, Style};

use super::clean::clean;
use super::line::Line;
use crate::{Metadata, attribute};

/// The work's title, author, year and ISBN, and an empty line. Nothing for any other resource.
pub(super) fn summary(metadata: &Metadata, repertoire: Repertoire) -> Vec<Line> {
    let facts = metadata.attributes();
    // A record in plain text or HTML says these itself.
    let syntax = facts.value(attribute::SYNTAX);
    if syntax.is_none_or(|syntax| syntax == "sutrs" || syntax == "html") {
        return Vec::new();
    }
    let labelled = [
        ("Title:  ", attribute::TITLE.name()),
        ("Author: ", attribute::AUTHOR.name()),
        ("Year:   ", attribute::YEAR.name()),
        ("ISBN:   ", attribute::ISBN.name()),
    ];
    let line = |(label, key)| {
        let mut line = Line::default();
        line.push(label, Style::PLAIN);
        line.push(
            &clean(&facts.get(key)?.to_string(), repertoire),
            Style::BOLD,
        );
        Some(line)
    };
    let mut lines: Vec<_> = labelled.into_iter().filter_map(line).collect();
    lines.extend((!lines.is_empty()).then(Line::default));
    lines
}
