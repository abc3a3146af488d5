//! `#name` in HTML: an element's `id`, or the `name` of an `<a>`.

use anyget_url::percent;

use super::place::Place;
use crate::html::Tag;

#[derive(Debug)]
pub(super) struct IdSearch {
    written: String,
    decoded: String,
    /// Whether the fragment escapes a character that a URL could have held as it is. Then the id
    /// as written is worth waiting for. `#문화` has no choice but to be escaped.
    prefers_written: bool,
    found: Option<Place>,
    second_best: Option<Place>,
}

impl IdSearch {
    pub(super) fn new(written: &str) -> Self {
        let decoded = percent::decode(written);
        let needs_no_escape =
            |byte: &u8| byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/?".contains(byte);
        let mut escapes = written.match_indices('%');
        Self {
            prefers_written: escapes.any(|(at, _)| {
                let escape = written.get(at..at + 3).unwrap_or_default();
                matches!(&*percent::decode(escape), [byte] if needs_no_escape(byte))
            }),
            written: written.to_owned(),
            decoded: String::from_utf8_lossy(&decoded).into_owned(),
            found: None,
            second_best: None,
        }
    }

    #[inline]
    pub(super) fn look_at(&mut self, tag: &Tag) {
        if tag.is_end || self.found.is_some() {
            return;
        }
        tag.ids().for_each(|id| self.compare(&id, tag.offset));
    }

    fn compare(&mut self, id: &str, offset: u64) {
        let slot = match id {
            "" => return,
            _ if id == self.written => &mut self.found,
            _ if id != self.decoded => return,
            _ if self.prefers_written => &mut self.second_best,
            _ => &mut self.found,
        };
        slot.get_or_insert(Place::position(offset));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.written.is_empty()
    }

    pub(super) fn settled(&self) -> Option<Place> {
        self.found
    }

    pub(super) fn finish(self) -> Option<Place> {
        self.found.or(self.second_best)
    }
}
