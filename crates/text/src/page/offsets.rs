//! Places in a text that is still being edited.

/// Byte offsets in rising order. They take four bytes each, as a page can have millions.
#[derive(Clone, Debug, Default)]
pub(super) struct Offsets(Vec<u32>);

/// Blanks to put into the text.
#[derive(Clone, Copy, Debug)]
pub(super) struct Padding {
    pub(super) offset: u32,
    pub(super) blanks: u32,
}

impl Offsets {
    pub(super) fn push(&mut self, offset: usize) {
        self.0.push(offset as u32);
    }

    pub(super) fn len(&self) -> u32 {
        self.0.len() as u32
    }

    pub(super) fn get(&self, index: u32) -> Option<usize> {
        self.0.get(index as usize).map(|&offset| offset as usize)
    }

    pub(super) fn count_before(&self, offset: usize) -> u32 {
        self.0.partition_point(|&own| (own as usize) < offset) as u32
    }

    /// Moves the offsets that are at or after `from`.
    pub(super) fn shift(&mut self, from: usize, by: isize) {
        for offset in self.at_or_after(from as u32) {
            *offset = offset.saturating_add_signed(by as i32);
        }
    }

    /// Moves the offsets past `paddings`, which are in rising order and add up to `total`.
    pub(super) fn shift_past(&mut self, paddings: &[Padding], mut total: u32) {
        let first = paddings.first().map_or(u32::MAX, |first| first.offset);
        let mut paddings = paddings.iter().rev().peekable();
        for offset in self.at_or_after(first) {
            while let Some(later) = paddings.next_if(|padding| padding.offset > *offset) {
                total -= later.blanks;
            }
            *offset += total;
        }
    }

    fn at_or_after(&mut self, from: u32) -> impl Iterator<Item = &mut u32> {
        let backwards = self.0.iter_mut().rev();
        backwards.take_while(move |offset| **offset >= from)
    }
}
