//! One open page: what it is, and its lines as they arrive.

use std::rc::Rc;
use std::time::{Duration, Instant};

use anyget::text::printable;
use anyget::view::Line;
use anyget::view::Position;
use anyget::{Error, ErrorKind, Metadata, Request, Result, Url, View, attribute};
use futures_util::FutureExt;

use crate::opening::{Content, Html};
use crate::viewport::{Size, Viewport};

/// The most bytes that the lines of one page take.
const MAX_MEMORY: usize = 512 << 20;
/// How long lines are read before keys get their turn.
const READING_TURN: Duration = Duration::from_millis(15);

pub(crate) struct Page {
    pub(crate) metadata: Metadata,
    /// The request that gave it. The reader's own pages have none.
    pub(crate) request: Option<Request>,
    pub(crate) html: Option<Html>,
    pub(crate) title: String,
    pub(crate) up: Option<Url>,
    pub(crate) parent: Option<Url>,
    pub(crate) search_words: Option<String>,
    pub(crate) viewport: Viewport,
    pub(crate) transfer: Transfer,
    /// The width of the screen that its HTML was laid out for.
    columns: usize,
    /// Where to scroll once that has arrived, unless the person scrolls first.
    pub(crate) landing: Option<Landing>,
    pub(crate) memory: usize,
}

pub(crate) enum Transfer {
    Arriving(Box<View>),
    /// The view is kept to look up the next and the previous page.
    Whole(Rc<View>),
    Incomplete,
}

#[derive(Clone, Copy)]
pub(crate) enum Landing {
    Anchor,
    /// After so many more letters and digits. Their number is the same at any width.
    After(usize),
    Line(usize),
}

impl Page {
    pub(crate) fn new(content: Content, size: Size) -> Self {
        let Content {
            view,
            request,
            html,
            columns,
        } = content;
        // A view tells of the text that was made, and the person wants to know of the resource.
        let metadata = html
            .as_ref()
            .map_or(view.metadata(), |html| &html.metadata)
            .clone();
        let mut page = Self {
            title: view
                .title()
                .map_or_else(|| address(metadata.url()), str::to_owned),
            up: view.up_url().filter(|_| request.is_some()),
            parent: view.parent_url(),
            search_words: view.search_words(),
            memory: html.as_ref().map_or(0, |html| html.bytes.len()),
            viewport: Viewport::new(size),
            transfer: Transfer::Arriving(Box::new(view)),
            landing: Some(Landing::Anchor),
            metadata,
            request,
            html,
            columns,
        };
        page.resize(size);
        page
    }

    pub(crate) fn resize(&mut self, size: Size) {
        // Art has no line ends where its own screen was full.
        let own = self.metadata.attributes().value(attribute::COLUMNS);
        let own = own
            .and_then(|&columns| usize::try_from(columns).ok())
            .filter(|&columns| columns > 0);
        let columns = size.columns.min(own.unwrap_or(usize::MAX));
        self.viewport.resize(Size { columns, ..size });
    }

    /// Its HTML, if that was laid out for another width. It is given once, as a layout can fail.
    pub(crate) fn html_to_lay_out(&mut self, columns: usize) -> Option<Html> {
        let is_due =
            !self.is_arriving() && std::mem::replace(&mut self.columns, columns) != columns;
        is_due.then(|| self.html.clone())?
    }

    /// Where the same page must land, laid out anew, to show what this one shows.
    pub(crate) fn same_place(&self) -> Landing {
        let above = self.viewport.top().line;
        match self.html {
            Some(_) if above > 0 => {
                Landing::After(self.viewport.lines.iter().take(above).map(letters).sum())
            }
            _ => Landing::Line(above),
        }
    }

    pub(crate) fn is_arriving(&self) -> bool {
        matches!(self.transfer, Transfer::Arriving(_))
    }

    /// Waits for a line, and takes those that came with it. Nothing is lost if this is cancelled.
    pub(crate) async fn read_more(&mut self) -> Result<()> {
        let Transfer::Arriving(view) = &mut self.transfer else {
            return std::future::pending().await;
        };
        let next = view.next_line().await;
        self.take(next)?;
        self.read_ready()
    }

    /// Takes the lines that need no waiting.
    pub(crate) fn read_ready(&mut self) -> Result<()> {
        let start = Instant::now();
        while start.elapsed() < READING_TURN
            && let Transfer::Arriving(view) = &mut self.transfer
            && let Some(next) = view.next_line().now_or_never()
        {
            self.take(next)?;
        }
        Ok(())
    }

    fn take(&mut self, next: Result<Option<Line>>) -> Result<()> {
        let added = next.and_then(|line| line.map(|line| self.add(line)).transpose());
        if !matches!(added, Ok(Some(()))) {
            let ended = std::mem::replace(&mut self.transfer, Transfer::Incomplete);
            if let (Transfer::Arriving(view), Ok(_)) = (ended, &added) {
                self.transfer = Transfer::Whole(view.into());
            }
        }
        added.map(drop)
    }

    fn add(&mut self, line: Line) -> Result<()> {
        self.memory += memory_of(&line);
        if self.memory > MAX_MEMORY {
            return Err(Error::new(ErrorKind::Limit, "the rest is too long to show")
                .with_hint("s saves all of it"));
        }
        let index = self.viewport.lines.len();
        let offset = match &mut self.landing {
            Some(Landing::Anchor) => line.fragment_start(),
            Some(Landing::After(left)) => match left.checked_sub(letters(&line)) {
                Some(rest) => {
                    *left = rest;
                    None
                }
                None => Some(0),
            },
            Some(Landing::Line(wanted)) => (*wanted == index).then_some(0),
            None => None,
        };
        self.viewport.lines.push(line);
        if let Some(offset) = offset {
            self.viewport.set_top(Position {
                line: index,
                offset,
            });
            self.landing = None;
        }
        Ok(())
    }
}

/// A URL as it may be shown.
pub(crate) fn address(url: &Url) -> String {
    printable(&url.without_password().readable()).into_owned()
}

fn letters(line: &Line) -> usize {
    line.text().chars().filter(|c| c.is_alphanumeric()).count()
}

/// About how many bytes a line takes.
fn memory_of(line: &Line) -> usize {
    const SPAN_SIZE: usize = 48;
    const ENTRY_SIZE: usize = 384;
    let links = line
        .links()
        .iter()
        .map(|link| size_of_val(link) + link.url().as_str().len());
    let entry = line.entry().map_or(0, |entry| {
        let facts = entry
            .attributes()
            .iter()
            .map(|(_, value)| value.to_string().len());
        ENTRY_SIZE + entry.name().len() + facts.sum::<usize>()
    });
    size_of::<Line>()
        + line.text().len()
        + line.spans().count() * SPAN_SIZE
        + links.sum::<usize>()
        + entry
}
