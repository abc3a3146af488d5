//! What each kind of entry looks like.

use std::collections::VecDeque;

use anyget_text::{Repertoire, Style, printable};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::clean::{clean, styled};
use super::line::{Line, Link};
use super::options::{ListingLayout, ViewOptions};
use super::pen::Pen;
use crate::attribute::{self, Key};
use crate::{Entry, EntryKind, MediaType, Url};

const AUTHOR_WIDTH: usize = 20;
const GROUP_WIDTH: usize = 32;
/// The lengths of `1996-04-30` and of `1996-04-30 12:34`.
const DAY_WIDTH: usize = 10;
const TIME_WIDTH: usize = 16;
/// In fewer columns, a folder's dates and sizes would leave no room for its names.
const MIN_FOLDER_WIDTH: usize = 60;
/// Deeper replies stand level with this one, as a screen is narrow.
const MAX_DEPTH: usize = 7;

/// Lays out each entry by itself, so that a listing can be shown as it arrives.
pub(super) struct EntryLayout {
    is_folder: bool,
    is_printed: bool,
    is_narrow: bool,
    repertoire: Repertoire,
    links: u64,
    numbers_links: bool,
}

/// A line's parts: facts in columns, the name that is the link, and facts behind it.
#[derive(Default)]
struct Row {
    before: Vec<(String, Style)>,
    name: String,
    name_style: Style,
    after: Vec<(String, Style)>,
    shows_url: bool,
}

impl EntryLayout {
    pub(super) fn new(listed: &Url, options: &ViewOptions) -> Self {
        Self {
            is_folder: matches!(listed.scheme(), "file" | "ftp" | "ftps"),
            is_printed: options.listing_layout == ListingLayout::Printed,
            is_narrow: options.width < MIN_FOLDER_WIDTH,
            repertoire: options.repertoire,
            links: 0,
            numbers_links: options.numbers_links,
        }
    }

    pub(super) fn write(&mut self, entry: Entry, depth: usize, lines: &mut VecDeque<Line>) {
        let depth = depth.min(MAX_DEPTH);
        let url = entry.url().filter(|_| entry.kind() != EntryKind::Info);
        let name = match (self.shown(entry.name()), url) {
            (name, _) if self.is_printed || !name.trim().is_empty() => name,
            _ if entry.kind() == EntryKind::Article => "(no subject)".to_owned(),
            (_, Some(url)) => self.shown(&url.readable()),
            (blanks, None) => blanks,
        };
        let row = Row {
            name,
            ..Row::default()
        };
        let row = match entry.kind() {
            EntryKind::Article => self.article(&entry, depth, row),
            EntryKind::Group => self.group(&entry, row),
            EntryKind::Hit if !self.is_printed => self.hit(&entry, row),
            EntryKind::Hit => {
                let after = facts([self.fact(&entry, attribute::AUTHOR), year(&entry)]);
                self.menu_item(&entry, Row { after, ..row })
            }
            EntryKind::Info if self.is_folder => row,
            _ if self.is_folder => self.folder_item(&entry, row),
            _ => self.menu_item(&entry, row),
        };

        let mut line = Line {
            depth,
            ..Line::default()
        };
        for (text, style) in &row.before {
            line.push(text, *style);
        }
        if self.numbers_links && url.is_some() {
            line.push(&format!("[{}] ", self.links + 1), Style::DIM);
        }
        let range = match entry.kind() {
            // Menus draw their banners in colour.
            EntryKind::Info if !self.is_printed => {
                line.append(styled(entry.name(), self.repertoire, &mut Pen::default()))
            }
            _ => line.push(row.name.trim_end(), row.name_style),
        };
        for (text, style) in &row.after {
            line.push(text, *style);
        }
        let mut url_line = None;
        if let Some(url) = url {
            if row.shows_url {
                let line = url_line.insert(Line::default());
                line.push(&" ".repeat(range.start), Style::PLAIN);
                line.push(url.as_str(), Style::DIM);
            }
            self.links += 1;
            line.links.push(Link {
                number: self.links,
                range,
                url: url.clone(),
                is_search: entry.kind() == EntryKind::Search,
                is_picture: is_picture(&entry),
            });
        }
        line.trim_end();
        line.entry = Some(Box::new(entry));
        lines.extend([line].into_iter().chain(url_line));
    }

    fn folder_item(&self, entry: &Entry, mut row: Row) -> Row {
        let is_directory = entry.kind() == EntryKind::Directory;
        let size = entry
            .size()
            .filter(|_| !is_directory)
            .map(size)
            .unwrap_or_default();
        match self.fact(entry, attribute::TARGET) {
            Some(target) => row.after.push(plain(format!(" -> {target}"))),
            None if is_directory => (row.name, row.name_style) = (row.name + "/", Style::BOLD),
            None => {}
        }
        match self.is_narrow {
            true => row.after.extend(facts([Some(size)])),
            false => {
                row.before = vec![
                    dim(date(entry, TIME_WIDTH)),
                    plain(format!("  {size:>11}  ")),
                ]
            }
        }
        row
    }

    /// Text lines start in one column with the items, so that a menu's art stays aligned.
    fn menu_item(&self, entry: &Entry, mut row: Row) -> Row {
        let score = entry.attributes().value(attribute::SCORE);
        let label = match entry.kind() {
            EntryKind::Info => "",
            EntryKind::Directory => "menu",
            EntryKind::Hit => &score.map_or_else(|| "hit".to_owned(), u64::to_string),
            // Where the URL is not shown, the label says what it would tell.
            EntryKind::File if !self.is_printed => entry.media_type().map_or("file", kind_of_file),
            kind => kind.as_str(),
        };
        row.before = vec![dim(format!("{label:>7}")), plain("  ")];
        if entry.url().is_some() && entry.kind() != EntryKind::Info {
            (row.name_style, row.shows_url) = (Style::BOLD, self.is_printed);
        }
        row
    }

    fn group(&self, entry: &Entry, mut row: Row) -> Row {
        if let Some(description) = self.fact(entry, attribute::DESCRIPTION) {
            let gap = GROUP_WIDTH.saturating_sub(row.name.trim_end().width()) + 2;
            row.after = vec![plain(" ".repeat(gap)), dim(description)];
        }
        row
    }

    fn article(&self, entry: &Entry, depth: usize, mut row: Row) -> Row {
        let (author, day) = (self.fact(entry, attribute::AUTHOR), date(entry, DAY_WIDTH));
        if self.is_printed {
            let number = entry.attributes().value(attribute::NUMBER);
            let number = number.map(u64::to_string).unwrap_or_default();
            // `Ann Lee <ann@example>` is known by her name.
            let name = author
                .as_deref()
                .and_then(|author| author.split(" <").next());
            let name = self.fitted(name.unwrap_or_default().trim_matches('"'), AUTHOR_WIDTH);
            row.before = vec![
                plain(format!("{number:>7}  ")),
                dim(day),
                plain(format!("  {name}  ")),
            ];
        } else {
            row.after = facts([author, entry.modified().map(|_| day)]);
        }
        row.before.push(plain("  ".repeat(depth)));
        row
    }

    fn hit(&self, entry: &Entry, mut row: Row) -> Row {
        let score = entry.attributes().value(attribute::SCORE);
        // A catalogue gives no score, and the size of its record says nothing of the work.
        let size = score.and(entry.size()).map(size);
        let score = score.map(|score| format!("score {score}"));
        row.after = facts([
            self.fact(entry, attribute::AUTHOR),
            year(entry),
            score,
            size,
        ]);
        row
    }

    fn fact(&self, entry: &Entry, key: Key<String>) -> Option<String> {
        entry.attributes().value(key).map(|text| self.shown(text))
    }

    fn shown(&self, text: &str) -> String {
        match self.is_printed {
            true => self.repertoire.transliterate(&printable(text)).into_owned(),
            false => clean(text, self.repertoire),
        }
    }

    /// The text, padded or shortened to exactly `width` columns.
    fn fitted(&self, text: &str, width: usize) -> String {
        let mut fitted = text.to_owned();
        if text.width() > width {
            let ellipsis = self.repertoire.transliterate("…");
            let mut used = ellipsis.width();
            let fits = |c: &char| {
                used += c.width().unwrap_or(0);
                used <= width
            };
            fitted = text
                .chars()
                .take_while(fits)
                .chain(ellipsis.chars())
                .collect();
        }
        let gap = width.saturating_sub(fitted.width());
        fitted + &" ".repeat(gap)
    }
}

fn plain(text: impl Into<String>) -> (String, Style) {
    (text.into(), Style::PLAIN)
}

fn dim(text: String) -> (String, Style) {
    (text, Style::DIM)
}

/// Those of the facts that are known, to go behind a name.
fn facts<const N: usize>(facts: [Option<String>; N]) -> Vec<(String, Style)> {
    let known: Vec<_> = facts.into_iter().flatten().collect();
    vec![plain("  "), dim(known.join(", "))]
}

fn year(hit: &Entry) -> Option<String> {
    hit.attributes().value(attribute::YEAR).map(u64::to_string)
}

/// Gopher's item `I` is a picture of a type that it does not name.
fn is_picture(entry: &Entry) -> bool {
    let gopher_type = entry.attributes().value(attribute::GOPHER_TYPE);
    gopher_type.is_some_and(|item| item == "I")
        || (entry.media_type()).is_some_and(|known| known.as_str().starts_with("image/"))
}

fn kind_of_file(media_type: &MediaType) -> &str {
    match media_type.as_str().split('/').next() {
        _ if media_type.is_html() => "page",
        Some(family @ ("text" | "image" | "audio" | "video")) => family,
        _ => "file",
    }
}

/// As much of the date and time as is known and fits, padded to `width` columns.
fn date(entry: &Entry, width: usize) -> String {
    let iso = entry
        .modified()
        .map(|time| time.to_string().replace('T', " "));
    format!("{:width$.width$}", iso.unwrap_or_default())
}

fn size(bytes: u64) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    match bytes.checked_ilog(1024).unwrap_or(0) {
        0 => format!("{bytes} B"),
        power => {
            let amount = bytes as f64 / 1024_u64.pow(power) as f64;
            format!("{amount:.2} {}", UNITS[power as usize - 1])
        }
    }
}
