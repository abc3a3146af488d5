//! Entries laid out for a person.

use anyget::text::printable;
use anyget::{Entry, EntryKind, Url};
use indicatif::BinaryBytes;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const AUTHOR_WIDTH: usize = 20;
const GROUP_WIDTH: usize = 32;

/// Lays out each entry by itself, so that a listing can be shown as it arrives.
pub(super) struct Layout {
    is_folder: bool,
    styled: bool,
}

impl Layout {
    pub(super) fn new(listed: &Url, styled: bool) -> Self {
        // There a name is the end of its URL, which then need not be shown.
        let is_folder = matches!(listed.scheme(), "file" | "ftp" | "ftps");
        Self { is_folder, styled }
    }

    pub(super) fn lines(&self, entry: &Entry) -> String {
        let name = printable(entry.name());
        let line = match entry.kind() {
            EntryKind::Article => self.article(entry, &name),
            EntryKind::Group => {
                let description = attribute(entry, "description");
                format!("{}  {}", padded(&name, GROUP_WIDTH), self.dim(&description))
            }
            EntryKind::Info if self.is_folder => name.into_owned(),
            _ if self.is_folder => self.folder_item(entry, &name),
            _ => self.menu_item(entry, &name),
        };
        format!("{}\n", line.trim_end())
    }

    fn folder_item(&self, entry: &Entry, name: &str) -> String {
        let is_directory = entry.kind() == EntryKind::Directory;
        let size = entry.size().filter(|_| !is_directory);
        let size = size
            .map(|size| BinaryBytes(size).to_string())
            .unwrap_or_default();
        let name = match entry.attributes().text("target") {
            Some(target) => format!("{name} -> {}", printable(target)),
            None if is_directory => self.bold(&format!("{name}/")),
            None => name.to_owned(),
        };
        format!(
            "{}  {size:>11}  {name}",
            self.dim(&format!("{:16}", date(entry)))
        )
    }

    fn article(&self, entry: &Entry, subject: &str) -> String {
        let (number, author) = (attribute(entry, "number"), attribute(entry, "author"));
        // `Ann Lee <ann@example>` is known by her name.
        let author = author
            .split(" <")
            .next()
            .unwrap_or_default()
            .trim_matches('"');
        let author = padded(&shortened(author, AUTHOR_WIDTH), AUTHOR_WIDTH);
        let day = self.dim(&format!("{:10.10}", date(entry)));
        format!("{number:>7}  {day}  {author}  {subject}")
    }

    /// Text lines start in one column with the items, so that a menu's art stays aligned.
    fn menu_item(&self, entry: &Entry, name: &str) -> String {
        let label = match entry.kind() {
            EntryKind::Info => String::new(),
            EntryKind::Directory => "menu".to_owned(),
            EntryKind::Hit if entry.attributes().get("score").is_some() => {
                attribute(entry, "score")
            }
            kind => kind.to_string(),
        };
        let label = self.dim(&format!("{label:>7}"));
        match entry.url().filter(|_| entry.kind() != EntryKind::Info) {
            Some(url) => format!(
                "{label}  {}\n{:9}{}",
                self.bold(name),
                "",
                self.dim(url.as_str())
            ),
            None => format!("{label}  {name}"),
        }
    }

    fn dim(&self, text: &str) -> String {
        self.style("2", text)
    }

    fn bold(&self, text: &str) -> String {
        self.style("1", text)
    }

    fn style(&self, code: &str, text: &str) -> String {
        match self.styled && !text.trim().is_empty() {
            true => format!("\x1b[{code}m{text}\x1b[0m"),
            false => text.to_owned(),
        }
    }
}

fn attribute(entry: &Entry, name: &str) -> String {
    let value = entry.attributes().get(name).map(ToString::to_string);
    printable(&value.unwrap_or_default()).into_owned()
}

/// The day, and the hour and minute if they are known.
fn date(entry: &Entry) -> String {
    let iso = entry
        .modified()
        .map(|time| time.to_string())
        .unwrap_or_default();
    format!("{:.16}", iso.replace('T', " "))
}

fn padded(text: &str, width: usize) -> String {
    format!("{text}{:1$}", "", width.saturating_sub(text.width()))
}

fn shortened(text: &str, width: usize) -> String {
    if text.width() <= width {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
