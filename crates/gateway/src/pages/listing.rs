//! Menus, folders, newsgroups and hits, written as their entries arrive.

use anyget::{Entry, EntryKind, Error, MediaType, Metadata, Precision, Timestamp, Url};

use super::{FOOT, anchor, explanation, head, search_form, threads};
use crate::links::Links;
use crate::markup::escape;

/// The most articles that one page threads, and so holds.
pub(crate) const MAX_ARTICLES: u64 = 500;

/// The most text held for threading. Articles beyond it are listed as they come.
const MAX_HELD_TEXT: usize = 4 << 20;

/// The most hits on one page.
pub(crate) const MAX_HITS: u64 = 100;

/// The element that the entries so far are in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    None,
    Lines,
    Ranking,
}

/// One listing's page. Each method gives the next piece of it.
pub(crate) struct ListingPage {
    metadata: Metadata,
    links: Links,
    block: Block,
    count: u64,
    articles: Vec<Entry>,
    held_text: usize,
}

impl ListingPage {
    pub(crate) fn new(metadata: Metadata, links: Links) -> Self {
        Self {
            metadata,
            links,
            block: Block::None,
            count: 0,
            articles: Vec::new(),
            held_text: 0,
        }
    }

    pub(crate) fn start(&self) -> String {
        let url = self.metadata.url();
        let title = url.readable();
        head(&title, Some(url), self.links.mode) + &format!("<H2>{}</H2>\n", escape(&title))
    }

    pub(crate) fn entry(&mut self, entry: Entry) -> String {
        self.count += 1;
        let is_searched = matches!(entry.kind(), EntryKind::Hit | EntryKind::Group);
        match is_searched && self.count == 1 {
            true => self.own_search_box() + &self.item(entry),
            false => self.item(entry),
        }
    }

    fn item(&mut self, entry: Entry) -> String {
        let links = &self.links;
        let form = entry.url().filter(|_| entry.kind() == EntryKind::Search);
        if let Some(form) = form.and_then(|url| search_form(entry.name(), url, links)) {
            return self.enter(Block::None) + &form;
        }
        let (block, html) = match entry.kind() {
            EntryKind::Article if self.count <= MAX_ARTICLES && self.held_text < MAX_HELD_TEXT => {
                let facts = entry
                    .attributes()
                    .iter()
                    .map(|(_, value)| value.to_string().len());
                self.held_text += entry.name().len() + facts.sum::<usize>();
                self.articles.push(entry);
                return String::new();
            }
            EntryKind::Hit => (Block::Ranking, hit(&entry, links)),
            EntryKind::Group | EntryKind::Article => (Block::Lines, group(&entry, links)),
            _ if is_in_menu(&entry) => (Block::Lines, menu_item(&entry, links)),
            _ if self.count == 1 => (Block::Lines, self.way_up() + &folder_row(&entry, links)),
            _ => (Block::Lines, folder_row(&entry, links)),
        };
        self.enter(block) + &html
    }

    /// The end of the page: whether a limit `cut` the listing, or the error that broke it off.
    pub(crate) fn end(&mut self, cut: Result<bool, Error>) -> String {
        let mut html = self.enter(Block::None) + &threads(&self.articles, &self.links);
        html += &match cut {
            Err(error) => format!("<H3>This list is incomplete</H3>\n{}", explanation(&error)),
            Ok(true) => self.what_is_left_out(),
            Ok(false) if self.count == 0 => {
                self.own_search_box() + "<P>There is nothing here.</P>\n"
            }
            Ok(false) => String::new(),
        };
        html + FOOT
    }

    fn enter(&mut self, block: Block) -> String {
        let tags = |block| match block {
            Block::None => ("", ""),
            Block::Lines => ("<PRE>\n", "</PRE>\n"),
            Block::Ranking => ("<OL>\n", "</OL>\n"),
        };
        match std::mem::replace(&mut self.block, block) {
            left if left == block => String::new(),
            left => [tags(left).1, tags(block).0].concat(),
        }
    }

    /// A box to search this very place, if it can be searched.
    fn own_search_box(&self) -> String {
        let url = self.metadata.url();
        let can_search = self.links.client.search_url(url, "words").is_ok();
        let form = search_form("Search for:", url, &self.links).filter(|_| can_search);
        form.unwrap_or_default()
    }

    fn way_up(&self) -> String {
        let url = self.metadata.url();
        match url.path().trim_end_matches('/').rsplit_once('/') {
            Some((parent, _)) => {
                let parent = url.with_path(&format!("{parent}/"));
                row("", "", &anchor("../", Some(&parent), &self.links))
            }
            None => String::new(),
        }
    }

    fn what_is_left_out(&self) -> String {
        let total = self.metadata.total_entries();
        let total = total
            .map(|total| format!(" of {total}"))
            .unwrap_or_default();
        let Some(oldest) = self.articles.first() else {
            return format!("<P>These are the first {}{total}.</P>\n", self.count);
        };
        let older = older_than(oldest).map(|url| anchor("Older articles", Some(&url), &self.links));
        let older = older.unwrap_or_default();
        format!(
            "<P>These are the newest {}{total}. {older}</P>\n",
            self.count
        )
    }
}

/// The articles before this one in its group.
fn older_than(article: &Entry) -> Option<Url> {
    let last = article.attributes().number("number")?.checked_sub(1)?;
    let url = article
        .url()
        .filter(|url| url.scheme().starts_with("nntp"))?;
    url.join(&format!("1-{last}")).ok()
}

fn is_in_menu(entry: &Entry) -> bool {
    entry.attributes().get("gopher_type").is_some()
        || !matches!(
            entry.kind(),
            EntryKind::File | EntryKind::Directory | EntryKind::Link
        )
}

/// Every line has a label or a margin as wide, so that art which spans links stays whole.
fn menu_item(entry: &Entry, links: &Links) -> String {
    let family = entry
        .media_type()
        .and_then(|media| media.as_str().split('/').next());
    let label = match (entry.kind(), family) {
        (EntryKind::Info, _) => "",
        (EntryKind::Directory, _) => "menu",
        (EntryKind::Session, _) => "login",
        (EntryKind::File, _) if entry.media_type().is_some_and(MediaType::is_html) => "page",
        (EntryKind::File, Some(family @ ("text" | "image" | "audio" | "video"))) => family,
        (kind, _) => kind.as_str(),
    };
    let name = match (entry.name(), entry.url()) {
        (name, Some(url)) if name.trim().is_empty() => &url.readable(),
        (name, _) => name,
    };
    format!("{label:<5} {}\n", anchor(name, entry.url(), links))
}

fn folder_row(entry: &Entry, links: &Links) -> String {
    let is_folder = entry.kind() == EntryKind::Directory;
    let name = format!("{}{}", entry.name(), if is_folder { "/" } else { "" });
    let mut name = anchor(&name, entry.url(), links);
    if let Some(target) = entry.attributes().text("target") {
        name += &format!(" -&gt; {}", escape(target));
    }
    let date = entry.modified().map(date).unwrap_or_default();
    let size = entry.size().filter(|_| !is_folder).map(size);
    row(&date, &size.unwrap_or_default(), &name)
}

fn row(date: &str, size: &str, name: &str) -> String {
    format!("{date:<16} {size:>9}  {name}\n")
}

fn group(entry: &Entry, links: &Links) -> String {
    const NAME_WIDTH: usize = 32;
    let link = anchor(entry.name(), entry.url(), links);
    match entry.attributes().text("description") {
        Some(description) => {
            let gap = NAME_WIDTH.saturating_sub(entry.name().chars().count());
            format!("{link}{:gap$} {}\n", "", escape(description))
        }
        None => link + "\n",
    }
}

fn hit(entry: &Entry, links: &Links) -> String {
    let attributes = entry.attributes();
    let facts = [
        attributes.text("author").map(str::to_owned),
        attributes
            .get("score")
            .map(|score| format!("score {score}")),
        entry.size().map(size),
    ];
    let facts: Vec<_> = facts.into_iter().flatten().collect();
    let link = anchor(entry.name(), entry.url(), links);
    format!("<LI>{link} <I>{}</I>\n", escape(&facts.join(", ")))
}

pub(super) fn day(time: Timestamp) -> String {
    let (year, month, day) = time.date();
    format!("{year:04}-{month:02}-{day:02}")
}

fn date(time: Timestamp) -> String {
    let (hour, minute, _) = time.time();
    match time.precision() {
        Precision::Day => day(time),
        _ => format!("{} {hour:02}:{minute:02}", day(time)),
    }
}

/// A size in at most nine columns, exact while it is small.
fn size(bytes: u64) -> String {
    const UNITS: [&str; 6] = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    if bytes < 10_000 {
        return format!("{bytes} B");
    }
    let (mut amount, mut unit) = (bytes as f64 / 1024.0, 0);
    while amount >= 999.95 {
        (amount, unit) = (amount / 1024.0, unit + 1);
    }
    format!("{amount:.1} {}", UNITS[unit])
}
