//! From lines to items. LIST has no standard form, so the dialect is chosen anew for each line.

use std::collections::VecDeque;

use anyget_core::Timestamp;

use super::columns::{Columns, size};
use super::ibm::{self, Table};
use super::item::{Item, Kind};
use super::locate::Layout;
use super::{dos, facts, read_date, unix, vms};
use crate::scan::rsplit_once;

/// How many lines show the layout of a listing.
pub(super) const SAMPLE_LINES: usize = 32;

/// The most that a name may grow to by taking in the lines after it.
const MAX_JOINED_NAME: usize = 1024;

/// The command that a listing answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// MLSD: facts and a name (RFC 3659).
    Facts,
    /// LIST: whatever the server's system shows to people.
    Long,
    /// NLST: names alone.
    Names,
}

/// What the next line may do to the item before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Awaits {
    /// Give the details of a long VMS name.
    Details,
    /// Go on with a name that holds a line feed.
    RestOfName,
    /// Show, by being a line of `ls`, that the first line was its total in another language.
    UnixLine,
}

/// Turns the lines of one listing into items.
#[derive(Debug)]
pub(crate) struct Parser {
    style: Style,
    /// For dates that have no year.
    now: Option<Timestamp>,
    pub(crate) items: VecDeque<Item>,
    held: Option<(Item, Awaits)>,
    line_number: u64,
    has_entries: bool,
    has_crlf: bool,
    layout: Layout,
    table: Option<Table>,
    /// Whether `ls -R` has gone on to a subfolder, whose names are not this folder's.
    is_in_subfolder: bool,
    follows_blank: bool,
    /// A line that says that the folder may not be read.
    refusal: Option<Vec<u8>>,
}

impl Parser {
    pub(crate) fn new(style: Style, now: Option<Timestamp>) -> Self {
        Self {
            style,
            now,
            items: VecDeque::new(),
            held: None,
            line_number: 0,
            has_entries: false,
            has_crlf: false,
            layout: Layout::default(),
            table: None,
            is_in_subfolder: false,
            follows_blank: false,
            refusal: None,
        }
    }

    /// Looks at the first lines together, before any is [pushed](Self::push).
    pub(crate) fn study(&mut self, text: &[u8]) {
        for line in text.split(|&byte| byte == b'\n').take(SAMPLE_LINES) {
            unix::study(line.strip_suffix(b"\r").unwrap_or(line), &mut self.layout);
        }
    }

    /// Takes a line without its LF.
    pub(crate) fn push(&mut self, line: &[u8]) {
        // A server that converts line ends twice sends CR CR LF.
        let length = line.iter().rposition(|&byte| byte != b'\r');
        let (line, returns) = line.split_at(length.map_or(0, |at| at + 1));
        self.line_number += 1;
        self.has_crlf |= !returns.is_empty();
        match self.style {
            Style::Names => self.emit(bare_name(line)),
            Style::Facts | Style::Long => self.read(line, returns.is_empty()),
        }
        self.follows_blank = line.is_empty();
    }

    /// Ends the listing.
    pub(crate) fn finish(&mut self) {
        match self.held.take() {
            Some((total, Awaits::UnixLine)) if total.name.ends_with(b" 0") => {}
            Some((item, _)) => self.emit(item),
            None => {}
        }
    }

    /// The server's words, if it listed nothing and said that it may not.
    pub(crate) fn refusal(&self) -> Option<&[u8]> {
        self.refusal.as_deref().filter(|_| !self.has_entries)
    }

    fn read(&mut self, line: &[u8], ends_in_bare_lf: bool) {
        let columns = Columns::new(line);
        let unix = unix::parse(line, &self.layout, self.now).filter(|_| !self.is_in_subfolder);
        if let Some((mut item, awaits)) = self.held.take() {
            match awaits {
                Awaits::UnixLine if unix.is_some() => {}
                Awaits::UnixLine if line.is_empty() => return self.hold_if(true, item, awaits),
                Awaits::Details if self.add_details(&mut item, line, &columns) => {
                    return self.emit(item);
                }
                Awaits::RestOfName if unix.is_none() && self.continues_name(&item, line) => {
                    let text = item.target.as_mut().unwrap_or(&mut item.name);
                    text.extend([b"\n", line].concat());
                    return self.hold_if(ends_in_bare_lf, item, awaits);
                }
                _ => self.emit(item),
            }
        }
        let exact = || facts::mlsd(line).or_else(|| facts::eplf(line));
        if let Some(item) = unix.or_else(exact) {
            return self.hold_if(ends_in_bare_lf, item, Awaits::RestOfName);
        }
        if let (Style::Facts, [b' ', name @ ..]) = (self.style, line) {
            return self.emit(Item::new(Kind::File, name));
        }
        if self.skip_non_entry(line, &columns) {
            return;
        }
        let item = self.in_other_dialect(line, &columns);
        let is_total = item.is_none() && !self.has_entries && is_total(&columns);
        let item = item.unwrap_or_else(|| Item::new(Kind::Unparsed(self.line_number), line));
        match is_total {
            true => self.held = Some((item, Awaits::UnixLine)),
            false => self.hold_if(columns.len() == 1, item, Awaits::Details),
        }
    }

    fn in_other_dialect(&self, line: &[u8], columns: &Columns<'_>) -> Option<Item> {
        if self.is_in_subfolder {
            return None;
        }
        let date = read_date::first_certain(columns);
        let dated = || {
            let item = ibm::object(columns, date.as_ref())
                .or_else(|| ibm::cms_file(columns, date.as_ref()?))
                .or_else(|| dos::parse(columns, date.as_ref()?))?;
            Some(item.with_modified(date.and_then(|date| date.timestamp(self.now))))
        };
        // VMS goes first unless the date does, as its blocks would pass for a size.
        let starts_with_date = date.is_some_and(|date| date.start == 0);
        (vms::parse(line, self.now).filter(|_| !starts_with_date))
            .or_else(|| ibm::member(columns, self.table, self.now))
            .or_else(|| ibm::data_set(columns, self.table))
            .or_else(dated)
            .or_else(|| dos::os9(columns))
            .or_else(|| unix::parse_numeric(columns))
    }

    /// Whether the line is a heading, a total or a message. What it tells of the listing is noted.
    fn skip_non_entry(&mut self, line: &[u8], columns: &Columns<'_>) -> bool {
        let says = |phrases: &[&str]| {
            let words = String::from_utf8_lossy(line).to_ascii_lowercase();
            phrases.iter().any(|phrase| words.contains(phrase))
        };
        // VMS names the pattern that it could not list, and `ls` the folder.
        let is_about_folder = columns.get(0).contains(&b'*') && columns.get(0).contains(&b'.')
            || vms::is_message(columns)
            || columns.get(0).ends_with(b":") && !self.has_entries;
        if is_about_folder && says(&["denied", "privilege"]) {
            self.refusal = Some(line.to_vec());
            return false;
        }
        let is_lone = columns.len() <= 4 && !columns.get(0).contains(&b';');
        if (is_about_folder || is_lone) && says(&["file not found", "no files found"]) {
            return true;
        }
        if let Some(table) = ibm::heading(columns) {
            self.table = Some(table);
            return true;
        }
        if line.ends_with(b":") && self.follows_blank && self.has_entries && self.layout.is_unix() {
            self.is_in_subfolder = true;
        }
        columns.len() == 0
            || line == b".:"
            || columns.get(0).eq_ignore_ascii_case(b"total") && is_total(columns)
            || vms::is_heading_or_total(columns)
            || dos::is_heading_or_total(columns)
    }

    fn add_details(&self, item: &mut Item, line: &[u8], columns: &Columns<'_>) -> bool {
        if let Kind::Unparsed(_) = item.kind {
            // Some servers leave out the version, and then only the details show a name.
            let joined = [&item.name[..], b" ", line].concat();
            let file = vms::parse(&joined, self.now).filter(|_| line.starts_with(b" "));
            return file.map(|file| *item = file).is_some();
        }
        vms::is_message(columns) || vms::add_details(item, line, self.now).is_some()
    }

    /// Among lines that end in CR LF, a bare LF before a line that means nothing is part of a name.
    fn continues_name(&self, item: &Item, line: &[u8]) -> bool {
        let length = item.name.len() + item.target.as_ref().map_or(0, Vec::len) + line.len();
        self.has_crlf
            && !line.is_empty()
            && length < MAX_JOINED_NAME
            && facts::mlsd(line).or_else(|| facts::eplf(line)).is_none()
    }

    fn hold_if(&mut self, is_held: bool, item: Item, awaits: Awaits) {
        match is_held {
            true => self.held = Some((item, awaits)),
            false => self.emit(item),
        }
    }

    fn emit(&mut self, item: Item) {
        let is_unparsed = matches!(item.kind, Kind::Unparsed(_));
        if item.kind != Kind::Dot && !matches!(&item.name[..], b"" | b"." | b"..") {
            self.has_entries |= !is_unparsed;
            self.items.push_back(item);
        }
    }
}

/// A line of NLST. Some servers put the directory before each name, or a slash after it.
fn bare_name(line: &[u8]) -> Item {
    let Item { kind, name, .. } = Item::from_path(Kind::File, line);
    Item::new(
        kind,
        rsplit_once(&name, b'/').map_or(&name, |(_, name)| name),
    )
}

/// Whether it is a word or two and an amount, as the first line of `ls -l` is in any language.
fn is_total(columns: &Columns<'_>) -> bool {
    let has_digits = |word: &[u8]| word.iter().any(u8::is_ascii_digit);
    match columns.all()[..] {
        [word, amount] | [word, _, amount] => !has_digits(word) && size(amount).is_some(),
        _ => false,
    }
}
