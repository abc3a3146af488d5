//! Lining up the columns of a table.
//!
//! Rows are first written as running text. When the table ends, those that took a single line
//! are padded into columns, as far as they fit. A table that only arranges a page stays prose.
//! One that is too wide for most of its rows is written again, stacked: each cell has a line of its
//! own, behind its column's heading.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::layout::{End, Layout, Start};
use super::offsets::Padding;
use crate::html::{Attribute, Tag};

const COLUMN_GAP: usize = 2;
/// A table with more columns could not fit on a line.
const MAX_COLUMNS: usize = u8::MAX as usize;

/// Fewer cells are still told apart in running text.
const MIN_STACKED_COLUMNS: usize = 3;
/// A longer heading is a sentence, and would crowd its cells out.
const MAX_HEADING_WIDTH: usize = 30;

/// It is kept small, as a page can have millions.
#[derive(Debug)]
struct Cell {
    start: Start,
    end: End,
    column: u8,
    next_column: u8,
    begins_row: bool,
}

impl Cell {
    fn width(&self, layout: &Layout) -> usize {
        layout.between(self.start, self.end).width()
    }

    fn as_heading(&self, layout: &Layout) -> Option<(usize, String)> {
        let words: Vec<_> = layout
            .between(self.start, self.end)
            .split_whitespace()
            .collect();
        let heading = words.join(" ");
        let fits = heading.len() <= 4 * MAX_HEADING_WIDTH && heading.width() <= MAX_HEADING_WIDTH;
        fits.then(|| (self.column.into(), heading + ": "))
    }
}

#[derive(Debug, Default)]
pub(super) struct Table {
    margin: usize,
    /// The cells with text, of the rows that took one line and then of the open row.
    cells: Vec<Cell>,
    /// Where in `cells` the open row starts.
    row_start: usize,
    next_column: usize,
    /// The start and the column of the open cell.
    open_cell: Option<(Start, usize)>,
    /// For each column, how many rows from this one on a cell with a `rowspan` covers.
    covered_rows: Vec<u16>,
    /// Whether it holds a table, and so is there to arrange the page.
    pub(super) is_outer: bool,
    /// Where its tag is in the source.
    pub(super) offset: u64,
    is_stacked: bool,
    /// What a stacked table's cells start with, by column.
    headings: BTreeMap<usize, String>,
    /// Whether the open row has a `<td>`, and so is not one of headings.
    row_has_data: bool,
    /// How many rows have had enough cells to be stacked.
    long_rows: usize,
}

impl Table {
    pub(super) fn new(tag: &Tag, layout: &Layout, is_stacked: bool) -> Self {
        Self {
            offset: tag.offset,
            is_stacked,
            margin: layout.margin(),
            ..Self::default()
        }
    }

    pub(super) fn open_cell(&mut self, tag: &Tag, layout: &mut Layout) {
        let covered = self.covered_rows.iter().skip(self.next_column);
        let column = self.next_column + covered.take_while(|&&rows| rows > 0).count();
        let columns = tag.integer(Attribute::ColumnSpan).unwrap_or(1);
        self.next_column = column + columns.clamp(1, MAX_COLUMNS as i64) as usize;
        // A span of 0 reaches to the end of the row group.
        if let Some(rows @ (0 | 2..)) = tag.integer(Attribute::RowSpan)
            && self.next_column <= MAX_COLUMNS
        {
            let length = self.covered_rows.len().max(self.next_column);
            self.covered_rows.resize(length, 0);
            let rows = u16::try_from(rows).ok().filter(|&rows| rows > 0);
            self.covered_rows[column..self.next_column].fill(rows.unwrap_or(u16::MAX));
        }
        self.row_has_data |= tag.name.as_bytes() == b"td";
        layout.want_blanks(COLUMN_GAP);
        if self.is_stacked && (self.row_has_data || self.long_rows > 0) {
            layout.want_line_ends(1);
            layout.bullet = self.headings.get(&column).cloned().unwrap_or_default();
        }
        self.open_cell = Some((layout.next_character(), column));
    }

    pub(super) fn close_cell(&mut self, layout: &mut Layout) {
        if self.is_stacked {
            layout.bullet.clear();
        }
        if let Some((start, column)) = self.open_cell.take()
            && let Ok(next_column) = u8::try_from(self.next_column)
            && layout.is_placed(start)
        {
            self.cells.push(Cell {
                start,
                end: layout.last_character(),
                column: column as u8,
                next_column,
                begins_row: self.cells.len() == self.row_start,
            });
        }
    }

    /// Whether cells have come since a row last ended, as they do where `<tr>` is left out.
    pub(super) fn has_open_row(&self) -> bool {
        self.next_column > 0
    }

    pub(super) fn close_row(&mut self, layout: &mut Layout) {
        let columns = std::mem::take(&mut self.next_column);
        let row = &self.cells[self.row_start..];
        let has_data = std::mem::take(&mut self.row_has_data);
        if self.is_stacked && !row.is_empty() {
            layout.want_line_ends(2);
            if !has_data && self.long_rows == 0 {
                self.headings = row
                    .iter()
                    .filter_map(|cell| cell.as_heading(layout))
                    .collect();
            }
        }
        self.long_rows += usize::from(row.len() >= MIN_STACKED_COLUMNS);
        if let Some(first) = self.cells.get(self.row_start)
            && (self.is_outer || columns > MAX_COLUMNS || layout.since(first.start).contains('\n'))
        {
            self.cells.truncate(self.row_start);
        }
        self.row_start = self.cells.len();
        for rows in &mut self.covered_rows {
            *rows = rows.saturating_sub(1);
        }
    }

    /// No cell spans the edge of a `<thead>`, `<tbody>` or `<tfoot>`.
    pub(super) fn begin_row_group(&mut self) {
        self.covered_rows.clear();
    }

    /// Lines the columns up. False if most rows are too wide for that, so that it should be stacked.
    pub(super) fn close(mut self, layout: &mut Layout) -> bool {
        self.close_row(layout);
        if self.is_outer || self.is_stacked {
            return true;
        }
        let room = layout.width - self.margin;
        let mut starts = self.column_starts(layout, 100);
        let fits =
            |row, starts: &[usize]| paddings(row, starts, layout).all(|(_, end)| end <= room);
        if !self.rows().all(|row| fits(row, &starts)) {
            // A few long cells should not spoil the columns of all the other rows.
            starts = self.column_starts(layout, 90);
        }
        let long_rows = self.rows().filter(|row| row.len() >= MIN_STACKED_COLUMNS);
        let aligned = long_rows.filter(|row| fits(row, &starts)).count();
        if self.long_rows > 1 && aligned * 2 <= self.long_rows {
            return false;
        }
        let rows = self.rows().filter(|row| fits(row, &starts));
        let all = rows.flat_map(|row| paddings(row, &starts, layout).map(|(padding, _)| padding));
        let needed: Vec<_> = all.filter(|padding| padding.blanks > 0).collect();
        drop(self);
        layout.insert_blanks(&needed);
        true
    }

    fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunk_by(|_, next| !next.begins_row)
    }

    /// Where each column starts, if there is room for this percentage of each column's cells.
    fn column_starts(&self, layout: &Layout, percentile: usize) -> Vec<usize> {
        let mut widths: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        for cell in &self.cells {
            let columns = (usize::from(cell.column), usize::from(cell.next_column));
            let width = cell.width(layout) as u32;
            widths.entry(columns).or_default().push(width);
        }
        let columns = widths.keys().map(|&(_, next)| next).max().unwrap_or(0);
        let mut starts = vec![0; columns + 1];
        for ((column, next), mut widths) in widths {
            let rank = (widths.len() - 1) * percentile / 100;
            let (_, &mut width, _) = widths.select_nth_unstable(rank);
            let end = starts[column] + width as usize + COLUMN_GAP;
            for start in &mut starts[next..] {
                *start = end.max(*start);
            }
        }
        starts
    }
}

/// The blanks to put in before each cell of a row, with the column at which that cell then ends.
fn paddings(
    row: &[Cell],
    starts: &[usize],
    layout: &Layout,
) -> impl Iterator<Item = (Padding, usize)> {
    let mut column = 0;
    row.iter().map(move |cell| {
        let missing = starts[usize::from(cell.column)].saturating_sub(column);
        column += missing + cell.width(layout) + COLUMN_GAP;
        let padding = Padding {
            offset: layout.start(cell.start) as u32,
            blanks: missing as u32,
        };
        (padding, column - COLUMN_GAP)
    })
}
