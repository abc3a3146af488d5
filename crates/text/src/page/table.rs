//! Lining up the columns of a table.
//!
//! Rows are first written as running text. When the table ends, those that took a single line
//! are padded into columns, as far as they fit. A table that only arranges a page stays prose.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use super::layout::{Layout, Spot};

const COLUMN_GAP: usize = 2;
/// A table with more columns could not fit on a line.
const MAX_COLUMNS: usize = 256;

#[derive(Debug)]
struct Cell {
    column: usize,
    span: usize,
    start: Spot,
    end: Spot,
}

impl Cell {
    fn width(&self, layout: &Layout) -> usize {
        layout.between(self.start, self.end).width()
    }
}

#[derive(Debug, Default)]
pub(super) struct Table {
    margin: usize,
    /// The rows that took one line, less their empty cells.
    rows: Vec<Vec<Cell>>,
    row: Vec<Cell>,
    next_column: usize,
    open_cell: Option<(Spot, usize)>,
    /// Whether it holds a table, and so is there to arrange the page.
    pub(super) is_outer: bool,
}

impl Table {
    pub(super) fn new(layout: &Layout) -> Self {
        Self {
            margin: layout.margin(),
            ..Self::default()
        }
    }

    pub(super) fn open_cell(&mut self, span: usize, layout: &mut Layout) {
        layout.want_blanks(COLUMN_GAP);
        self.open_cell = Some((layout.spot_ahead(false), span.clamp(1, MAX_COLUMNS)));
    }

    pub(super) fn close_cell(&mut self, layout: &mut Layout) {
        let Some((start, span)) = self.open_cell.take() else {
            return;
        };
        if layout.is_placed(start) {
            self.row.push(Cell {
                column: self.next_column,
                span,
                start,
                end: layout.spot_behind(),
            });
        }
        self.next_column += span;
    }

    pub(super) fn close_row(&mut self, layout: &Layout) {
        let row = std::mem::take(&mut self.row);
        let columns = std::mem::take(&mut self.next_column);
        if let (Some(first), Some(last)) = (row.first(), row.last())
            && !self.is_outer
            && columns <= MAX_COLUMNS
            && layout.is_placed(last.end)
            && !layout.between(first.start, last.end).contains('\n')
        {
            self.rows.push(row);
        }
    }

    pub(super) fn close(mut self, layout: &mut Layout) {
        self.close_row(layout);
        if self.is_outer {
            return;
        }
        let room = layout.width - self.margin;
        let mut starts = self.column_starts(layout, |widths| widths.len() - 1);
        if !self
            .rows
            .iter()
            .all(|row| padding(row, &starts, room, layout).is_some())
        {
            // A few long cells should not spoil the columns of all the other rows.
            starts = self.column_starts(layout, |widths| (widths.len() - 1) * 9 / 10);
        }
        let rows = self.rows.iter();
        let insertions = rows.filter_map(|row| padding(row, &starts, room, layout));
        layout.insert_blanks(&insertions.flatten().collect::<Vec<_>>());
    }

    /// Where each column starts. Of each column's widths, in rising order, `pick` chooses the
    /// one to make room for.
    fn column_starts(&self, layout: &Layout, pick: impl Fn(&[usize]) -> usize) -> Vec<usize> {
        let mut widths: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for cell in self.rows.iter().flatten() {
            let columns = (cell.column, cell.column + cell.span);
            widths.entry(columns).or_default().push(cell.width(layout));
        }
        let columns = widths.keys().map(|&(_, next)| next).max().unwrap_or(0);
        let mut starts = vec![0; columns + 1];
        for ((column, next), mut widths) in widths {
            widths.sort_unstable();
            let end = starts[column] + widths[pick(&widths)] + COLUMN_GAP;
            starts[next..]
                .iter_mut()
                .for_each(|start| *start = end.max(*start));
        }
        starts
    }
}

/// The blanks to put in before each cell of a row, or `None` if the row would then be too wide.
fn padding(
    row: &[Cell],
    starts: &[usize],
    room: usize,
    layout: &Layout,
) -> Option<Vec<(usize, usize)>> {
    let mut column = 0;
    let pad = |cell: &Cell| {
        let missing = starts[cell.column].saturating_sub(column);
        column += missing + cell.width(layout) + COLUMN_GAP;
        (column - COLUMN_GAP <= room).then_some((layout.offset(cell.start), missing))
    };
    row.iter().map(pad).collect()
}
