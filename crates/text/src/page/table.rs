//! Lining up the columns of a table.
//!
//! Rows are first written as running text. When the table ends, those that took a single line
//! are padded into columns, if the columns fit. A table that only arranges a page stays prose.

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
        let width = |cell: &Cell| layout.between(cell.start, cell.end).width();
        let mut cells: Vec<_> = self.rows.iter().flatten().collect();
        cells.sort_by_key(|cell| cell.column);
        let columns = cells.iter().map(|cell| cell.column + cell.span).max();

        // Each column starts clear of every cell to its left.
        let mut starts = vec![0; columns.unwrap_or(0) + 1];
        let mut reached = 0;
        for cell in cells {
            while reached < cell.column {
                reached += 1;
                starts[reached] = starts[reached].max(starts[reached - 1]);
            }
            let end = starts[cell.column] + width(cell);
            if self.margin + end > layout.width {
                return;
            }
            let next = &mut starts[cell.column + cell.span];
            *next = (*next).max(end + COLUMN_GAP);
        }

        let mut insertions = Vec::new();
        for row in &self.rows {
            let mut column = 0;
            for cell in row {
                let missing = starts[cell.column].saturating_sub(column);
                insertions.push((layout.offset(cell.start), missing));
                column += missing + width(cell) + COLUMN_GAP;
            }
        }
        layout.insert_blanks(&insertions);
    }
}
