//! Delivering what was held back, and then the rest.

use std::collections::VecDeque;
use std::ops::Range;

use anyget_text::Place;

use super::settings::{AnchorUse, Form, Reading};
use super::spool::Spool;
use crate::{ByteStream, Bytes, Error, ErrorKind, Result, Source, async_trait};

enum Part {
    Held(Range<u64>),
    Mark(String),
}

pub(super) struct Replay {
    spool: Spool,
    parts: VecDeque<Part>,
    rest: ByteStream,
}

impl Replay {
    /// `place` lies within the spool, and `rest` follows the spool.
    pub(super) fn new(
        spool: Spool,
        rest: ByteStream,
        place: Option<Place>,
        reading: &Reading,
    ) -> Self {
        let cut = place.filter(|_| reading.anchor == AnchorUse::Cut);
        let start = cut.map_or(0, |place| place.start());
        let (end, rest) = match cut.and_then(|place| place.end()) {
            // Dropping the rest ends its transfer.
            Some(end) => (end, ByteStream::empty()),
            None => (spool.len(), rest),
        };
        let highlight = reading
            .highlight
            .clone()
            .filter(|_| reading.form != Form::Bytes);
        let parts = match place.and_then(|place| place.matched()).zip(highlight) {
            Some((matched, (before, after))) => VecDeque::from([
                Part::Held(start..matched.start),
                Part::Mark(before),
                Part::Held(matched.clone()),
                Part::Mark(after),
                Part::Held(matched.end..end),
            ]),
            None => VecDeque::from([Part::Held(start..end)]),
        };
        Self { spool, parts, rest }
    }
}

#[async_trait]
impl Source for Replay {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        while let Some(part) = self.parts.pop_front() {
            match part {
                Part::Mark(mark) => return Ok(Some(mark.into())),
                Part::Held(range) if range.is_empty() => {}
                Part::Held(Range { start, end }) => {
                    let chunk = self.spool.read(start, end).map_err(|error| {
                        Error::from_io(ErrorKind::ReadFile, "can't read a temporary file", error)
                    })?;
                    let unread = start + chunk.len() as u64..end;
                    self.parts.push_front(Part::Held(unread));
                    return Ok(Some(chunk));
                }
            }
        }
        if self.spool.len() > 0 {
            self.spool = Spool::default();
        }
        self.rest.next_chunk().await
    }
}
