//! What each element looks like as text.

use std::sync::Arc;

use anyget_url::Url;
use unicode_width::UnicodeWidthStr;

use super::layout::{Layout, Spot};
use super::table::Table;
use super::{Link, Page, PageTooLarge};
use crate::html::{Attribute, Element, Tag, Viewer};
use crate::piece::Piece;
use crate::{Place, printable};

const INDENT: usize = 4;
const MAX_RULE_WIDTH: usize = 80;
const NEW_LINE: usize = 1;
const EMPTY_LINE: usize = 2;

#[derive(Debug, Default)]
pub(super) struct Renderer {
    layout: Layout,
    title: String,
    /// Later titles belong to pictures.
    is_title_over: bool,
    base: Option<String>,
    links: Vec<(Spot, Spot, Box<str>)>,
    open_link: Option<(Spot, Box<str>)>,
    /// For each open list, the number of its next item, if it has numbers.
    lists: Vec<Option<i64>>,
    tables: Vec<Table>,
    /// How many preformatted elements are open.
    preformatted: usize,
    /// A line end just after `<pre>` is not content.
    is_at_preformatted_start: bool,
    after_cr: bool,
    /// Where the open heading starts.
    heading: Option<Spot>,
    /// The anchor's place in the source, and the spots that it has got in the text.
    anchor: Option<Place>,
    anchor_start: Option<Spot>,
    anchor_end: Option<Spot>,
}

impl Renderer {
    pub(super) fn new(width: usize, anchor: Option<Place>) -> Self {
        Self {
            layout: Layout::new(width),
            anchor,
            ..Self::default()
        }
    }

    pub(super) fn finish(mut self, url: &Url) -> Result<Page, PageTooLarge> {
        self.close_link();
        self.reach(u64::MAX);
        let mut layout = self.layout;
        if layout.is_full() {
            return Err(PageTooLarge(()));
        }
        layout.end_last_line();
        let base = self.base.and_then(|base| url.join(&base).ok());
        let base = Arc::new(base.unwrap_or_else(|| url.clone()).without_password());
        let links = self.links.into_iter().map(|(start, end, target)| Link {
            range: layout.offset(start)..layout.offset(end),
            target,
            base: Arc::clone(&base),
        });
        let offset = |spot: Option<Spot>| spot.map_or(0, |spot| layout.offset(spot) as u64);
        let (start, end) = (offset(self.anchor_start), offset(self.anchor_end));
        let title: Vec<_> = self.title.split_whitespace().collect();
        Ok(Page {
            title: (!title.is_empty()).then(|| printable(&title.join(" ")).into_owned()),
            links: links.collect(),
            anchor: self.anchor.map(|place| Place {
                start,
                end: end.max(start),
                ..place
            }),
            text: layout.into_text(),
        })
    }

    /// Notes that what comes next stood at `offset` in the source.
    fn reach(&mut self, offset: u64) {
        if let Some(place) = self.anchor.filter(|place| offset >= place.start) {
            let spot = || self.layout.spot_ahead(!place.is_text);
            self.anchor_start.get_or_insert_with(spot);
        }
    }

    /// Notes that the text has been written up to `offset` in the source.
    fn pass(&mut self, offset: u64) {
        if self
            .anchor
            .is_some_and(|place| place.is_text && offset >= place.end)
        {
            let spot = || self.layout.spot_behind();
            self.anchor_end.get_or_insert_with(spot);
        }
    }

    fn write(&mut self, text: &str) {
        text.chars().for_each(|c| self.layout.flow(c));
    }

    fn open_link(&mut self, target: &str) {
        self.close_link();
        let target = target.trim_ascii().replace(['\t', '\r', '\n'], "");
        self.open_link = Some((self.layout.spot_ahead(false), target.into()));
    }

    fn close_link(&mut self) {
        if let Some((start, target)) = self.open_link.take()
            && self.layout.is_placed(start)
        {
            self.links.push((start, self.layout.spot_behind(), target));
        }
    }

    fn image(&mut self, tag: &Tag) {
        let is_link_unlabelled =
            (self.open_link.as_ref()).is_some_and(|(start, _)| !self.layout.is_placed(*start));
        match tag.get(Attribute::Alt).as_deref().map(str::trim) {
            None if is_link_unlabelled => self.write("[image]"),
            None | Some("") => {}
            Some(alt) if alt.starts_with('[') => self.write(alt),
            Some(alt) => self.write(&format!("[{alt}]")),
        }
    }

    fn frame(&mut self, tag: &Tag) {
        if let Some(source) = tag.get(Attribute::Source) {
            let name = tag.get(Attribute::Name);
            self.open_link(&source);
            self.write(&format!("[frame: {}]", name.as_ref().unwrap_or(&source)));
            self.close_link();
        }
    }

    fn item(&mut self, tag: &Tag) {
        self.layout.bullet = match self.lists.last_mut() {
            Some(Some(next)) => {
                let value = number(tag, Attribute::Value).unwrap_or(*next);
                *next = value.saturating_add(1);
                format!("{value}. ")
            }
            _ => "* ".to_owned(),
        };
    }

    fn underline_heading(&mut self, level: u8) {
        let Some(start) = self.heading.take().filter(|_| level <= 2) else {
            return;
        };
        self.close_link();
        let end = self.layout.spot_behind();
        let lines = self.layout.between(start, end).lines();
        let widest = lines.map(|line| line.trim().width()).max();
        let end = self.layout.margin() + widest.unwrap_or(0);
        self.rule(if level == 1 { '=' } else { '-' }, end);
    }

    fn rule(&mut self, c: char, end: usize) {
        self.layout.want_line_ends(NEW_LINE);
        (self.layout.margin()..end.min(self.layout.width)).for_each(|_| self.layout.flow(c));
    }

    /// Asks for the room that goes before and after an element.
    fn space(&mut self, element: Element) {
        use Element::*;
        let line_ends = match element {
            Cell => 0,
            Block | Item | Term | Definition | Row | Frame | TextArea => NEW_LINE,
            List | NumberedList if !self.lists.is_empty() => NEW_LINE,
            _ if element.is_block() => EMPTY_LINE,
            _ => 0,
        };
        // An item's first block starts on the line of its bullet.
        if self.layout.bullet.is_empty() {
            self.layout.want_line_ends(line_ends);
        }
    }
}

impl Viewer for Renderer {
    fn text(&mut self, text: Piece<'_>) {
        for (c, source) in text.chars() {
            self.reach(source.start);
            let after_cr = std::mem::replace(&mut self.after_cr, c == '\r');
            match c {
                _ if self.preformatted == 0 => self.layout.flow(c),
                '\n' if after_cr => {}
                '\r' | '\n' if self.is_at_preformatted_start => {}
                '\r' => self.layout.keep('\n'),
                _ => self.layout.keep(c),
            }
            self.is_at_preformatted_start = false;
            self.pass(source.end);
        }
    }

    fn title(&mut self, text: Piece<'_>) {
        if !self.is_title_over {
            self.title.push_str(text.text);
        }
    }

    fn open(&mut self, tag: &Tag) {
        use Element::*;
        self.is_title_over = !self.title.is_empty();
        self.reach(tag.offset);
        self.space(tag.element);
        match tag.element {
            Anchor => match tag.get(Attribute::Href) {
                Some(target) => self.open_link(&target),
                None => self.close_link(),
            },
            Base if self.base.is_none() => self.base = tag.get(Attribute::Href).map(Into::into),
            Image => self.image(tag),
            Frame => self.frame(tag),
            LineBreak => self.layout.add_line_end(EMPTY_LINE),
            Rule => self.rule('_', MAX_RULE_WIDTH),
            Heading(_) => self.heading = Some(self.layout.spot_ahead(false)),
            Preformatted | Example | PlainText | TextArea => {
                self.preformatted += 1;
                self.is_at_preformatted_start = true;
            }
            List => self.lists.push(None),
            NumberedList => self.lists.push(number(tag, Attribute::Start).or(Some(1))),
            Item => self.item(tag),
            Table => {
                if let Some(outer) = self.tables.last_mut() {
                    outer.is_outer = true;
                }
                self.tables.push(super::table::Table::new(&self.layout));
            }
            Cell => match self.tables.last_mut() {
                Some(table) => {
                    let span = number(tag, Attribute::ColumnSpan).unwrap_or(1);
                    table.open_cell(span, &mut self.layout);
                }
                None => self.layout.want_blanks(1),
            },
            _ => {}
        }
        if is_indented(tag.element) {
            self.layout.indent += INDENT;
        }
    }

    fn close(&mut self, element: Element) {
        use Element::*;
        match (element, self.tables.last_mut()) {
            (Anchor, _) => self.close_link(),
            (Heading(level), _) => self.underline_heading(level),
            (Preformatted | Example | PlainText | TextArea, _) => self.preformatted -= 1,
            (List | NumberedList, _) => drop(self.lists.pop()),
            (Item, _) => self.layout.bullet.clear(),
            (Cell, Some(table)) => table.close_cell(&mut self.layout),
            (Row, Some(table)) => table.close_row(&self.layout),
            (Table, _) => {
                if let Some(table) = self.tables.pop() {
                    table.close(&mut self.layout);
                }
            }
            _ => {}
        }
        if is_indented(element) {
            self.layout.indent -= INDENT;
        }
        self.space(element);
    }
}

fn is_indented(element: Element) -> bool {
    use Element::*;
    matches!(element, Quote | List | NumberedList | Definition)
}

fn number<T: std::str::FromStr>(tag: &Tag, attribute: Attribute) -> Option<T> {
    tag.get(attribute)?.trim().parse().ok()
}
