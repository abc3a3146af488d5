//! What each element looks like as text.

use anyget_url::Url;
use unicode_width::UnicodeWidthStr;

use super::form::{Select, gauge_text, input_text};
use super::inline::InlineElements;
use super::layout::{End, Layout, Start};
use super::link::{Link, LinkLabels, Strings};
use super::link_writer::LinkWriter;
use super::list::Lists;
use super::offsets::Offsets;
use super::style::Style;
use super::styled_text::StyledText;
use super::table::Table;
use crate::anchor::Place;
use crate::html::{Attribute, Element, Tag, Visitor};
use crate::piece::Piece;
use crate::printable::printable;

const INDENT: usize = 4;
const MAX_RULE_WIDTH: usize = 80;
const NEW_LINE: usize = 1;
const EMPTY_LINE: usize = 2;

/// The parts of a finished page.
#[derive(Clone, Debug)]
pub(super) struct Rendered {
    pub(super) styled: StyledText,
    pub(super) title: Option<String>,
    pub(super) links: Vec<Link>,
    pub(super) ids: Strings,
    pub(super) id_offsets: Offsets,
    pub(super) anchor: Option<Place>,
}

#[derive(Debug, Default)]
pub(super) struct Renderer<'a> {
    html: &'a str,
    layout: Layout,
    title: String,
    /// Later titles belong to pictures.
    is_title_over: bool,
    base: Option<String>,
    links: LinkWriter,
    ids: Strings,
    id_starts: Vec<Start>,
    /// The style inside each open block.
    blocks: Vec<Style>,
    inline: InlineElements,
    lists: Lists,
    tables: Vec<Table>,
    /// The source offsets of the tables that proved too wide, and in order of those to stack.
    wide_tables: Vec<u64>,
    stacked_tables: Vec<u64>,
    select: Option<Select>,
    /// A line end just after `<pre>` is not content.
    is_at_preformatted_start: bool,
    after_cr: bool,
    /// Where the open heading starts.
    heading: Option<Start>,
    /// The anchor's place in the source, and the places that it has got in the text.
    anchor: Option<Place>,
    anchor_start: Option<Start>,
    anchor_end: Option<End>,
}

impl<'a> Renderer<'a> {
    pub(super) fn new(
        html: &'a str,
        layout: Layout,
        anchor: Option<Place>,
        link_labels: LinkLabels,
        stacked_tables: Vec<u64>,
    ) -> Self {
        Self {
            html,
            layout,
            anchor,
            links: LinkWriter::new(link_labels),
            stacked_tables,
            ..Self::default()
        }
    }

    /// The tables that a second renderer should stack.
    pub(super) fn take_wide_tables(&mut self) -> Vec<u64> {
        self.wide_tables.sort_unstable();
        std::mem::take(&mut self.wide_tables)
    }

    /// `None` if the text has grown too long.
    pub(super) fn finish(mut self, url: &Url) -> Option<Rendered> {
        self.inline.close_block(0, true, &mut self.layout);
        self.links.close_link(&mut self.layout);
        self.links.write_line_numbers(&mut self.layout);
        self.start_anchor_by(u64::MAX);
        self.end_anchor_by(u64::MAX);
        let mut layout = self.layout;
        if layout.is_full() {
            return None;
        }
        layout.end_last_line();
        let base = self.base.and_then(|base| url.join(&base).ok());
        let base = base.unwrap_or_else(|| url.clone()).without_password();
        let mut id_offsets = Offsets::default();
        for start in self.id_starts {
            id_offsets.push(layout.start(start));
        }
        let start = self.anchor_start.map_or(0, |start| layout.start(start));
        let end = self.anchor_end.map_or(0, |end| layout.end(end));
        Some(Rendered {
            title: one_line(&self.title),
            links: self.links.finish(&layout, base),
            ids: self.ids,
            id_offsets,
            anchor: self.anchor.map(|place| Place {
                start: start as u64,
                end: end.max(start) as u64,
                ..place
            }),
            styled: layout.into_styled_text(),
        })
    }

    /// Starts the anchor at the next character, if it starts at or before this source offset.
    fn start_anchor_by(&mut self, offset: u64) {
        if let Some(place) = self.anchor.filter(|place| offset >= place.start) {
            let start = || match place.is_text {
                true => self.layout.next_character(),
                false => self.layout.next_line_or_character(),
            };
            self.anchor_start.get_or_insert_with(start);
        }
    }

    /// Ends a text match at the last character, if it ends at or before this source offset.
    fn end_anchor_by(&mut self, offset: u64) {
        if (self.anchor).is_some_and(|place| place.is_text && offset >= place.end) {
            let end = || self.layout.last_character();
            self.anchor_end.get_or_insert_with(end);
        }
    }

    fn block_style(&self) -> Style {
        self.blocks.last().copied().unwrap_or_default()
    }

    fn is_preformatted(&self) -> bool {
        self.block_style().contains(Style::PREFORMATTED)
    }

    fn update_style(&mut self) {
        self.layout.style = self.block_style() | self.inline.style();
    }

    fn write_control(&mut self, text: Option<String>) {
        self.layout.write(&text.unwrap_or_default());
    }

    fn item(&mut self, tag: &Tag) {
        // An item that starts with a list shares its line with that list's first item.
        let marker = self.lists.next_marker(tag);
        match self.layout.bullet.is_empty() {
            true => self.layout.bullet = marker,
            false => self.layout.bullet += &format!("{marker:>INDENT$}"),
        }
    }

    fn underline_heading(&mut self, level: u8) {
        let Some(start) = self.heading.take().filter(|_| level <= 2) else {
            return;
        };
        self.links.close_link(&mut self.layout);
        let lines = self.layout.since(start).lines();
        let widest = lines.map(|line| line.trim().width()).max();
        let end = self.layout.margin() + widest.unwrap_or(0);
        self.rule(if level == 1 { '=' } else { '-' }, end);
    }

    fn rule(&mut self, c: char, end: usize) {
        self.layout.want_line_ends(NEW_LINE);
        for _ in self.layout.margin()..end.min(self.layout.width) {
            self.layout.write_flowing(c);
        }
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

    fn open_in_table(&mut self, tag: &Tag) {
        match (tag.element, self.tables.last_mut()) {
            (Element::Cell, None) => self.layout.want_blanks(1),
            (Element::Cell, Some(table)) => table.open_cell(tag, &mut self.layout),
            (Element::Row, Some(table)) if table.has_open_row() => {
                table.close_row(&mut self.layout)
            }
            (Element::RowGroup, Some(table)) => table.begin_row_group(),
            (Element::Table, outer) => {
                if let Some(outer) = outer {
                    outer.is_outer = true;
                }
                let is_stacked = self.stacked_tables.binary_search(&tag.offset).is_ok();
                self.tables.push(Table::new(tag, &self.layout, is_stacked));
            }
            _ => {}
        }
    }
}

impl Visitor for Renderer<'_> {
    const SEES_CONTROLS: bool = true;

    fn text(&mut self, text: Piece<'_>) {
        if let Some(select) = &mut self.select {
            return select.add_text(text.text);
        }
        let is_preformatted = self.is_preformatted();
        for (c, source) in text.chars() {
            self.start_anchor_by(source.start);
            let after_cr = std::mem::replace(&mut self.after_cr, c == '\r');
            if is_preformatted && matches!(c, '\r' | '\n') {
                self.links.write_line_numbers(&mut self.layout);
            }
            match c {
                _ if !is_preformatted => self.layout.write_flowing(c),
                '\n' if after_cr => {}
                '\r' | '\n' if self.is_at_preformatted_start => {}
                '\r' => self.layout.write_preformatted('\n'),
                _ => self.layout.write_preformatted(c),
            }
            self.is_at_preformatted_start = false;
            self.end_anchor_by(source.end);
        }
    }

    fn title(&mut self, text: Piece<'_>) {
        if !self.is_title_over {
            self.title.push_str(text.text);
        }
    }

    fn any_start_tag(&mut self, tag: &Tag) {
        for id in tag.ids() {
            self.ids.push(&id);
            self.id_starts.push(self.layout.next_character());
        }
    }

    fn open(&mut self, tag: &Tag) {
        use Element::*;
        self.is_title_over = !self.title.is_empty();
        self.start_anchor_by(tag.offset);
        if tag.element.is_block() || tag.element == LineBreak {
            self.links.write_line_numbers(&mut self.layout);
        }
        self.space(tag.element);
        if tag.element.is_block() {
            self.blocks.push(self.block_style() | style_of_block(tag));
            self.links.is_preformatted = self.is_preformatted();
        }
        match tag.element {
            Anchor => match tag.get(Attribute::Href) {
                Some(href) => self.links.open_link(&mut self.layout, &href),
                None => self.links.close_link(&mut self.layout),
            },
            Base if self.base.is_none() => self.base = tag.get(Attribute::Href).map(Into::into),
            Image => self.links.image(&mut self.layout, tag),
            Frame => self.links.frame(&mut self.layout, tag),
            Input => self.write_control(input_text(tag)),
            Gauge => self.write_control(gauge_text(tag)),
            Select => self.select = Some(Default::default()),
            SelectOption => match &mut self.select {
                Some(select) => select.open_option(tag),
                None => self.layout.want_blanks(1),
            },
            LineBreak => self.layout.add_line_end(EMPTY_LINE),
            Rule => self.rule('_', MAX_RULE_WIDTH),
            Heading(_) => self.heading = Some(self.layout.next_character()),
            Preformatted | Example | PlainText | TextArea => self.is_at_preformatted_start = true,
            List | NumberedList => self.lists.open(tag, self.html),
            Item => self.item(tag),
            Table | RowGroup | Row | Cell => self.open_in_table(tag),
            _ => {}
        }
        self.links
            .add_link_for(&mut self.layout, tag, self.blocks.len());
        // A block's own `style` can strike it out.
        if tag.element == Inline || (tag.element.is_block() && tag.has(Attribute::Style)) {
            self.inline.open(tag, self.blocks.len(), &mut self.layout);
        }
        if is_indented(tag.element) {
            self.layout.indent += INDENT;
        }
        self.update_style();
    }

    fn close(&mut self, element: Element) {
        use Element::*;
        if element.is_block() {
            let depth = self.blocks.len();
            (self.inline).close_block(depth, element == Cell, &mut self.layout);
            self.links.close_block(&mut self.layout, depth);
            self.blocks.pop();
            self.links.is_preformatted = self.is_preformatted();
            self.update_style();
        }
        match (element, self.tables.last_mut()) {
            (Anchor, _) => self.links.close_link(&mut self.layout),
            (Select, _) => {
                let text = self.select.take().and_then(|select| select.text());
                self.write_control(text);
            }
            (Heading(level), _) => self.underline_heading(level),
            (List | NumberedList, _) => self.lists.close(),
            (Item, _) => self.layout.bullet.clear(),
            (Cell, Some(table)) => table.close_cell(&mut self.layout),
            (Row, Some(table)) => table.close_row(&mut self.layout),
            (Table, _) => {
                if let Some(table) = self.tables.pop() {
                    let offset = table.offset;
                    let is_readable = table.close(&mut self.layout);
                    self.wide_tables.extend((!is_readable).then_some(offset));
                }
            }
            _ => {}
        }
        if is_indented(element) {
            self.layout.indent -= INDENT;
        }
        self.space(element);
    }

    fn inline_end_tag(&mut self, tag: &Tag) {
        self.inline.close(tag.name.as_bytes(), &mut self.layout);
        self.update_style();
    }
}

fn style_of_block(tag: &Tag) -> Style {
    use Element::*;
    match tag.element {
        Heading(_) => Style::HEADING,
        Preformatted | Example | PlainText | TextArea => Style::PREFORMATTED,
        Cell if tag.name.as_bytes() == b"th" => Style::BOLD,
        _ => Style::PLAIN,
    }
}

fn is_indented(element: Element) -> bool {
    use Element::*;
    matches!(element, Quote | List | NumberedList | Definition)
}

fn one_line(title: &str) -> Option<String> {
    let mut words = title.split_whitespace();
    let first = words.next()?.to_owned();
    let line = words.fold(first, |line, word| line + " " + word);
    Some(printable(&line).into_owned())
}
