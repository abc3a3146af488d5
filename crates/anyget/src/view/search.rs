//! What the URL of a search says: its words, and which page of hits it lists.

use anyget_url::percent;

use crate::Url;

/// The words that a gopher, WAIS or Z39.50 URL searches for.
pub(super) fn words(url: &Url) -> Option<String> {
    let written = match url.scheme() {
        "gopher" | "gophers" => match url.path().split("%09").nth(1) {
            Some(words) => words.to_owned(),
            None => url
                .query()
                .filter(|_| url.path().starts_with("/7"))?
                .replace('+', " "),
        },
        "wais" => HitPage::of(url)?.search.replace('+', " "),
        "z39.50s" => {
            let mut parameters = url.query()?.split('&');
            parameters
                .find_map(|one| one.strip_prefix("query="))?
                .replace('+', " ")
        }
        _ => return None,
    };
    Some(String::from_utf8_lossy(&percent::decode(&written)).into_owned())
}

/// The hits of a WAIS or Z39.50 search from one on.
pub(super) struct HitPage<'a> {
    url: &'a Url,
    /// The query without its `start=`.
    search: String,
    /// Counted from 1.
    pub(super) first: u64,
}

impl<'a> HitPage<'a> {
    pub(super) fn of(url: &'a Url) -> Option<Self> {
        let query = url
            .query()
            .filter(|_| matches!(url.scheme(), "wais" | "z39.50s"))?;
        let start = |parameter: &str| parameter.strip_prefix("start=")?.parse::<u64>().ok();
        let others: Vec<_> = query
            .split('&')
            .filter(|one| start(one).is_none())
            .collect();
        let first = query.split('&').find_map(start).unwrap_or(1);
        Some(Self {
            url,
            search: others.join("&"),
            first,
        })
    }

    pub(super) fn next(&self, page_size: u64) -> Url {
        self.starting_at(self.first.saturating_add(page_size))
    }

    pub(super) fn previous(&self, page_size: u64) -> Option<Url> {
        (self.first > 1).then(|| self.starting_at(self.first.saturating_sub(page_size)))
    }

    fn starting_at(&self, first: u64) -> Url {
        let query = match first {
            ..=1 => self.search.clone(),
            _ => format!("{}&start={first}", self.search),
        };
        self.url.with_query(Some(&query)).without_fragment()
    }
}
