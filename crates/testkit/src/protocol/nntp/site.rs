//! What the NNTP mock serves.

use std::collections::{BTreeMap, HashMap};

use jiff::Timestamp;

use super::article::Article;

/// The protocol of an [`NntpMock`](crate::NntpMock).
#[derive(Default)]
pub struct Nntp {
    pub(super) groups: BTreeMap<String, Group>,
    /// The group and number of each message-id.
    pub(super) places: HashMap<Vec<u8>, (String, u64)>,
    pub(super) unknown_commands: Vec<String>,
}

pub(super) struct Group {
    pub(super) description: Vec<u8>,
    pub(super) articles: BTreeMap<u64, Article>,
    /// When it was added, or when its oldest article arrived.
    pub(super) created: Timestamp,
}

impl Group {
    /// The lowest and highest number. An empty group has them the wrong way round.
    pub(super) fn water_marks(&self) -> (u64, u64) {
        let mut numbers = self.articles.keys().copied();
        let low = numbers.next();
        (low.unwrap_or(1), numbers.next_back().or(low).unwrap_or(0))
    }

    pub(super) fn next_number(&self) -> u64 {
        self.water_marks().1.saturating_add(1)
    }

    /// Its line in `LIST ACTIVE` and `NEWGROUPS`.
    pub(super) fn active_line(&self, name: &str, is_writable: bool) -> String {
        let (low, high) = self.water_marks();
        format!(
            "{name} {high} {low} {}",
            if is_writable { 'y' } else { 'n' }
        )
    }
}

impl Nntp {
    pub(super) fn knows(&self, command: &str) -> bool {
        !self
            .unknown_commands
            .iter()
            .any(|unknown| unknown == command)
    }

    pub(crate) fn describe(&mut self, group: &str, description: &[u8]) {
        self.group(group).description = description.to_vec();
    }

    /// Adds an article of the test's, which arrived at its own date if it has one.
    pub(crate) fn add_given(&mut self, group: &str, article: Article) {
        let arrival = article.date().unwrap_or_else(Timestamp::now);
        self.add(group, article, arrival);
    }

    pub(super) fn add(&mut self, group: &str, mut article: Article, arrival: Timestamp) {
        let home = self.group(group);
        let number = article.number.unwrap_or(home.next_number());
        article.arrival = arrival;
        let article = article.completed(group, number);
        let id = article.field("Message-ID");
        home.created = home.created.min(arrival);
        home.articles.insert(number, article);
        self.places.insert(id, (group.to_owned(), number));
    }

    pub(crate) fn forget_posts(&mut self) {
        for group in self.groups.values_mut() {
            group.articles.retain(|_, it| it.posting.is_none());
        }
        (self.places).retain(|_, (group, number)| self.groups[group].articles.contains_key(number));
    }

    fn group(&mut self, name: &str) -> &mut Group {
        self.groups.entry(name.to_owned()).or_insert_with(|| Group {
            description: Vec::new(),
            articles: BTreeMap::new(),
            created: Timestamp::now(),
        })
    }
}
