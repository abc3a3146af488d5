//! What the NNTP mock serves.

use std::collections::{BTreeMap, HashMap};

use super::article::Article;

/// The protocol of an [`NntpMock`](crate::NntpMock).
#[derive(Default)]
pub struct Nntp {
    pub(super) groups: BTreeMap<String, Group>,
    /// The group and number of each message-id.
    pub(super) places: HashMap<Vec<u8>, (String, u64)>,
    pub(super) unknown_commands: Vec<String>,
}

#[derive(Default)]
pub(super) struct Group {
    pub(super) description: Vec<u8>,
    pub(super) articles: BTreeMap<u64, Article>,
}

impl Group {
    /// The lowest and highest number. An empty group has them the wrong way round.
    pub(super) fn marks(&self) -> (u64, u64) {
        let mut numbers = self.articles.keys().copied();
        let low = numbers.next();
        (low.unwrap_or(1), numbers.next_back().or(low).unwrap_or(0))
    }
}

impl Nntp {
    pub(super) fn knows(&self, command: &str) -> bool {
        !self
            .unknown_commands
            .iter()
            .any(|unknown| unknown == command)
    }
}
