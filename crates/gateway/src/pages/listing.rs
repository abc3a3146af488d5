//! Menus, folders, newsgroups and hits, written as their entries arrive.

use anyget::view::Line;
use anyget::{Entry, EntryKind, Error, Result, Source, View, async_trait};

use super::navigation::Navigation;
use super::parts::{FOOT, anchor, explanation, head, list_item, push_line, search_form};
use crate::links::Links;
use crate::markup::escape;

/// The element that the entries so far are in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Block {
    None,
    Lines,
    Ranking,
    /// Hits after the first page. HTML 2.0 can't start a list at another number than 1.
    LaterHits,
    /// With the number of nested lists.
    Threads(usize),
}

/// One listing's page, piece by piece.
pub(crate) struct ListingPage {
    view: View,
    links: Links,
    /// What is written before the next line is read.
    start: Option<String>,
    block: Block,
    count: u64,
    has_ended: bool,
}

impl ListingPage {
    /// Waits for the first entry, so that a failure before it can still get its own status.
    pub(crate) async fn open(mut view: View, links: Links) -> Result<Self> {
        let first = view.next_line().await?;
        let mut page = Self {
            view,
            links,
            start: None,
            block: Block::None,
            count: 0,
            has_ended: false,
        };
        let url = page.view.metadata().url();
        let title = url.readable();
        let mut html = head(&title, Some(url.as_str()), page.links.mode)
            + &format!("<H2>{}</H2>\n", escape(&title));
        html += &Navigation::up_from(&page.view).html(&page.links);
        let kind = first.as_ref().and_then(Line::entry).map(Entry::kind);
        let is_search = page.view.search_words().is_some();
        if is_search || matches!(kind, None | Some(EntryKind::Hit | EntryKind::Group)) {
            html += &page.own_search_box();
        }
        html.extend(first.map(|line| page.line(&line)));
        page.start = Some(html);
        Ok(page)
    }

    fn line(&mut self, line: &Line) -> String {
        self.count += 1;
        let (entry, links) = (line.entry(), &self.links);
        let search = entry.filter(|entry| entry.kind() == EntryKind::Search);
        if let Some(form) =
            search.and_then(|entry| search_form(&label(line), entry.url()?, "", links))
        {
            return self.enter(Block::None) + &form;
        }
        let (block, html) = match entry.map(Entry::kind) {
            Some(EntryKind::Article) => (Block::Threads(line.depth() + 1), list_item(line, links)),
            Some(EntryKind::Hit) if self.view.first_hit() > 1 => {
                (Block::LaterHits, list_item(line, links))
            }
            Some(EntryKind::Hit) => (Block::Ranking, list_item(line, links)),
            _ => {
                let mut html = String::new();
                push_line(&mut html, line, "", links);
                (Block::Lines, html)
            }
        };
        self.enter(block) + &html
    }

    /// The end of the page, which names the error that broke the listing off, if one did.
    async fn end(&mut self, error: Option<Error>) -> String {
        let is_newsgroup = matches!(self.block, Block::Threads(_));
        let total = self.view.metadata().total_entries();
        let total = total
            .map(|total| format!(" of {total}"))
            .unwrap_or_default();
        let note = match error {
            Some(error) => format!("<H3>This list is incomplete</H3>\n{}", explanation(&error)),
            None if self.view.is_cut() && is_newsgroup => {
                let older = self.view.previous_url().await.ok().flatten();
                let older = older.map(|url| anchor("Older articles", Some(&url), &self.links));
                let (count, older) = (self.count, older.unwrap_or_default());
                format!("<P>These are the newest {count}{total}. {older}</P>\n")
            }
            None if self.count > 0 && (self.view.is_cut() || self.view.first_hit() > 1) => {
                let which = match self.view.first_hit() {
                    1 => format!("the first {}", self.count),
                    first => format!("hits {first} to {}", first.saturating_add(self.count - 1)),
                };
                let pages = Navigation::between_hits(&self.view).await.html(&self.links);
                format!("<P>These are {which}{total}.</P>\n{pages}")
            }
            None if self.count == 0 => "<P>There is nothing here.</P>\n".to_owned(),
            None => String::new(),
        };
        self.enter(Block::None) + &note + FOOT
    }

    fn enter(&mut self, block: Block) -> String {
        let tags = |block| match block {
            Block::None => ("", "", 0),
            Block::Lines => ("<PRE>\n", "</PRE>\n", 1),
            Block::Ranking => ("<OL>\n", "</OL>\n", 1),
            Block::LaterHits => ("<UL>\n", "</UL>\n", 1),
            Block::Threads(depth) => ("<UL>\n", "</UL>\n", depth),
        };
        let (old_start, old_end, old_count) = tags(std::mem::replace(&mut self.block, block));
        let (start, _, count) = tags(block);
        let kept = if start == old_start {
            count.min(old_count)
        } else {
            0
        };
        old_end.repeat(old_count - kept) + &start.repeat(count - kept)
    }

    /// A box to search this very place, if it can be searched.
    fn own_search_box(&self) -> String {
        let url = self.view.metadata().url();
        let can_search = self.links.client.search_url(url, "words").is_ok();
        let words = self.view.search_words().unwrap_or_default();
        let form = search_form("Search for:", url, &words, &self.links).filter(|_| can_search);
        form.unwrap_or_default()
    }
}

#[async_trait]
impl Source for ListingPage {
    type Item = String;

    async fn next(&mut self) -> Result<Option<String>> {
        if self.start.is_some() || self.has_ended {
            return Ok(self.start.take());
        }
        Ok(Some(match self.view.next_line().await {
            Ok(Some(line)) => self.line(&line),
            end => {
                self.has_ended = true;
                self.end(end.err()).await
            }
        }))
    }
}

fn label(line: &Line) -> String {
    line.links()
        .iter()
        .map(|link| &line.text()[link.range()])
        .collect()
}
