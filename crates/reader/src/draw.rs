//! What the screen looks like: a title bar, the page, and a status line.

use anyget::WindowSize;
use anyget::text::printable;
use anyget::view::{self, Line, Span};
use ratatui_core::buffer::Buffer;
use ratatui_core::layout::{Position, Rect};
use ratatui_core::style::{Color, Modifier, Style};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::page::{Page, Transfer};
use crate::prompt::Prompt;
use crate::rows;
use crate::screen::Frame;
use crate::viewport::{Row, Size, Viewport};

const LINK_COLOR: Color = Color::Indexed(6);
const ERROR_COLOR: Color = Color::Indexed(1);
/// The title bar and the status line.
const FRAME_ROWS: u16 = 2;

const MODIFIERS: [(view::Style, Modifier); 8] = [
    (view::Style::BOLD, Modifier::BOLD),
    (view::Style::HEADING, Modifier::BOLD),
    (view::Style::ITALIC, Modifier::ITALIC),
    (view::Style::UNDERLINE, Modifier::UNDERLINED),
    (view::Style::STRUCK, Modifier::CROSSED_OUT),
    (view::Style::DIM, Modifier::DIM),
    (view::Style::MARKED, Modifier::REVERSED),
    (view::Style::MATCHED, Modifier::REVERSED),
];

/// What the bottom of the screen says.
pub(crate) enum Status<'a> {
    /// One row, cut to fit.
    Hint(String),
    /// As many rows as it needs, over the page.
    Notice(&'a str),
    Error(&'a str),
    Prompt(&'a Prompt),
}

/// The room that a page has.
pub(crate) fn page_size(window: WindowSize) -> Size {
    Size {
        columns: window.columns().max(1).into(),
        rows: window.rows().saturating_sub(FRAME_ROWS).max(1).into(),
    }
}

pub(crate) fn frame(
    page: &Page,
    status: &Status<'_>,
    window: WindowSize,
    has_colors: bool,
) -> Frame {
    let area = Rect::new(
        0,
        0,
        window.columns().max(1),
        window.rows().max(FRAME_ROWS + 1),
    );
    let mut cells = Buffer::empty(area);
    title_bar(page, &mut cells);
    content(&page.viewport, &mut cells);
    let mut cursor = None;
    match status {
        Status::Hint(text) => {
            _ = cells.set_stringn(
                0,
                area.height - 1,
                printable(text),
                usize::MAX,
                Modifier::DIM,
            )
        }
        Status::Notice(text) => message(text, Style::new().bold(), &mut cells),
        Status::Error(text) => message(text, Style::new().bold().fg(ERROR_COLOR), &mut cells),
        Status::Prompt(typed) => cursor = Some(prompt(typed, &mut cells)),
    }
    if !has_colors {
        cells.set_style(area, Style::new().fg(Color::Reset).bg(Color::Reset));
    }
    Frame { cells, cursor }
}

fn title_bar(page: &Page, cells: &mut Buffer) {
    let viewport = &page.viewport;
    let position = match (viewport.top() == Default::default(), viewport.shows_end()) {
        (true, true) => "all".to_owned(),
        (true, false) => "top".to_owned(),
        (false, true) => "end".to_owned(),
        (false, false) => format!("{}%", viewport.top().line * 100 / viewport.lines.len()),
    };
    let state = match page.transfer {
        Transfer::Arriving(_) => "loading, ",
        Transfer::Incomplete => "incomplete, ",
        Transfer::Whole(_) => "",
    };
    let (corner, width) = (format!(" {state}{position} "), cells.area.width);
    let room = width.saturating_sub(corner.len() as u16);
    cells.set_stringn(0, 0, format!(" {}", page.title), room.into(), Style::new());
    cells.set_string(room, 0, corner, Style::new());
    cells.set_style(Rect::new(0, 0, width, 1), Modifier::REVERSED);
}

fn content(viewport: &Viewport, cells: &mut Buffer) {
    let selected = viewport.selected().map(|(_, link)| link.number());
    for (y, row) in (1..cells.area.height - 1).zip(viewport.visible_rows()) {
        let (found, line) = (viewport.found.as_ref(), row.line);
        let mut x = 0;
        for (offset, grapheme, span) in graphemes(&viewport.lines[line], &row) {
            let mut style = style_of(span, selected);
            if found.is_some_and(|found| found.contains(&view::Position { line, offset })) {
                style = style.bold().underlined().reversed();
            }
            x = cells.set_stringn(x, y, grapheme, usize::MAX, style).0;
        }
    }
}

/// Each letter of a row, with its offset in the line and the span that it starts in.
fn graphemes<'a>(line: &'a Line, row: &Row) -> impl Iterator<Item = (usize, &'a str, Span<'a>)> {
    let (mut spans, start) = (line.spans(), row.bytes.start);
    let (mut span, mut span_end) = (None, 0);
    line.text()[row.bytes.clone()]
        .grapheme_indices(true)
        .filter_map(move |(at, grapheme)| {
            while span_end <= start + at {
                span = spans.next();
                span_end += span?.text().len();
            }
            Some((start + at, grapheme, span?))
        })
}

fn style_of(span: Span<'_>, selected: Option<u64>) -> Style {
    let own = MODIFIERS
        .iter()
        .filter(|(style, _)| span.style().contains(*style));
    let mut style = own.fold(Style::new(), |style, (_, modifier)| {
        style.add_modifier(*modifier)
    });
    (style.fg, style.bg) = (
        span.foreground().map(Color::Indexed),
        span.background().map(Color::Indexed),
    );
    match span.link() {
        Some(link) if Some(link.number()) == selected => style.fg(LINK_COLOR).reversed(),
        Some(_) => style.fg(LINK_COLOR).underlined(),
        None => style,
    }
}

fn message(text: &str, style: Style, cells: &mut Buffer) {
    let (text, area) = (printable(text), cells.area);
    let mut rows = rows::cut(&text, area.width.into(), true);
    rows.truncate(usize::from(area.height / 2));
    for (y, row) in (area.height - rows.len() as u16..).zip(rows) {
        (0..area.width).for_each(|x| cells[(x, y)].reset());
        cells.set_string(0, y, &text[row], style);
    }
}

/// Draws as much before the cursor as fits, and gives the cursor's place.
fn prompt(prompt: &Prompt, cells: &mut Buffer) -> Position {
    let ([before, after], y) = (prompt.shown(), cells.area.height - 1);
    let before = printable(&format!("{}: {before}", prompt.label)).into_owned();
    let mut room = usize::from(cells.area.width) - 1;
    let fits = |(_, grapheme): &(usize, &str)| {
        room.checked_sub(grapheme.width())
            .map(|left| room = left)
            .is_some()
    };
    let first = before.grapheme_indices(true).rev().take_while(fits).last();
    let visible = first.map_or("", |(at, _)| &before[at..]);
    let (x, _) = cells.set_stringn(0, y, visible, usize::MAX, Style::new());
    cells.set_string(x, y, printable(&after), Style::new());
    Position::new(x, y)
}
