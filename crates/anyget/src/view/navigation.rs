//! The ways up, on and back from what a view shows.

use std::ops::RangeInclusive;

use anyget_url::percent;

use crate::{Client, Entry, EntryKind, Metadata, Request, Response, Result, Url, attribute};

/// How many numbers past an article are looked at first. Each further try looks at far more.
const FIRST_WINDOW: u64 = 16;
const WINDOW_GROWTH: u64 = 64;

/// What holds the resource at `url`.
pub(super) fn up(url: &Url) -> Option<Url> {
    let bare = url.without_fragment().with_query(None);
    let path = url.path().trim_end_matches('/');
    let database = || {
        let name = url.path_segments().next()?;
        (url.query().is_some() || path.len() > name.len() + 1)
            .then(|| bare.with_path(&format!("/{name}")))
    };
    match url.scheme() {
        "gopher" | "gophers" => {
            // The path is a slash, the item's type, its selector, and perhaps a tab and words.
            let selector = path.get(2..)?.split("%09").next()?.trim_end_matches('/');
            let parent = selector.rsplit_once('/').unwrap_or_default().0;
            (!selector.is_empty()).then(|| bare.with_path(&format!("/1{parent}")))
        }
        "news" | "nntp" | "nntps" | "snews" => match group_url(url) {
            Some(group) if group.path() != path => Some(group),
            Some(_) => Some(bare.with_path("/")),
            None => None,
        },
        "wais" => database(),
        "z39.50r" | "z39.50s" => {
            let parameters = url.query().unwrap_or_default().split('&');
            let (record, search): (Vec<_>, _) =
                parameters.partition(|one| one.starts_with("record="));
            match record.is_empty() {
                true => database()?.with_scheme("z39.50s").ok(),
                false => Some(bare.with_query(Some(&search.join("&")))),
            }
        }
        "http" | "https" if url.query().is_some() => Some(bare),
        _ => Some(bare.with_path(&format!("{}/", path.rsplit_once('/')?.0))),
    }
}

/// The last article that an article refers to, on the same server.
pub(super) fn parent(article: &Metadata) -> Option<Url> {
    let references = article.attributes().value(attribute::REFERENCES)?;
    on_same_server(article.url(), references.last()?.trim_matches(['<', '>']))
}

/// The newsgroup of an article whose URL names none.
pub(super) fn stated_group(article: &Metadata) -> Option<Url> {
    group_url(&on_same_server(
        article.url(),
        article.attributes().value(attribute::NEWSGROUP)?,
    )?)
}

/// The `news:` URL of a group or a message-id.
fn on_same_server(url: &Url, name: &str) -> Option<Url> {
    let is_secure = matches!(url.scheme(), "nntps" | "snews");
    let url = url
        .with_scheme(if is_secure { "snews" } else { "news" })
        .ok()?;
    let slash = if url.host().is_some() { "/" } else { "" };
    let path = format!("{slash}{}", percent::encode_segment(name.as_bytes()));
    Some(url.without_fragment().with_query(None).with_path(&path))
}

/// The newsgroup that a URL lists, or numbers an article of.
fn group_url(url: &Url) -> Option<Url> {
    let name = url.path_segments().next().filter(|name| !name.is_empty())?;
    let is_news = matches!(url.scheme(), "news" | "nntp" | "nntps" | "snews");
    // A message-id or a pattern names no group.
    let names_other = percent::decode(url.path())
        .iter()
        .any(|byte| b"@<*?".contains(byte));
    (is_news && !names_other && url.query().is_none())
        .then(|| url.without_fragment().with_path(&format!("/{name}")))
}

/// The articles that a view shows.
pub(super) enum Articles {
    One(u64),
    Listed {
        numbers: RangeInclusive<u64>,
        is_cut: bool,
    },
}

/// The newsgroup of a view, in which its neighbours are looked up.
pub(super) struct Newsgroup<'a> {
    client: &'a Client,
    page: &'a Request,
    url: Url,
}

impl<'a> Newsgroup<'a> {
    pub(super) fn of(client: &'a Client, page: &'a Request, metadata: &Metadata) -> Option<Self> {
        let url = group_url(metadata.url()).or_else(|| stated_group(metadata))?;
        Some(Self { client, page, url })
    }

    pub(super) async fn after(&self, shown: Articles) -> Result<Option<Url>> {
        let numbers = match shown {
            Articles::One(number) => {
                return Ok(self
                    .first_after(number)
                    .await?
                    .map(|next| self.url_of(next)));
            }
            Articles::Listed { numbers, .. } => numbers,
        };
        // A limit keeps the newest articles, so a longer range would skip some.
        let limit = self.page.limit_for(EntryKind::Article);
        let page_from =
            |first: u64| match limit.and_then(|limit| first.checked_add(limit.max(1) - 1)) {
                Some(last) => self.url_of(format_args!("{first}-{last}")),
                None => self.url_of(format_args!("{first}-")),
            };
        Ok(self.first_after(*numbers.end()).await?.map(page_from))
    }

    pub(super) async fn before(&self, shown: Articles) -> Result<Option<Url>> {
        let last = match shown {
            Articles::One(number) => {
                return Ok(self
                    .last_before(number)
                    .await?
                    .map(|last| self.url_of(last)));
            }
            Articles::Listed {
                numbers,
                is_cut: true,
            } => numbers.start().checked_sub(1),
            Articles::Listed { numbers, .. } => self.last_before(*numbers.start()).await?,
        };
        Ok(last.map(|last| self.url_of(format_args!("1-{last}"))))
    }

    async fn first_after(&self, mut number: u64) -> Result<Option<u64>> {
        let mut window = FIRST_WINDOW;
        while number < u64::MAX {
            let last = number.saturating_add(window);
            let response = self.open(number + 1..=last, u64::MAX).await?;
            let high = response
                .metadata()
                .attributes()
                .value(attribute::HIGH)
                .copied();
            // A listing that is read to its end leaves its connection fit for the next request.
            let articles = response
                .into_listing()?
                .with_limit(FIRST_WINDOW)
                .into_entries()
                .await?;
            if !articles.is_empty() || high.is_none_or(|high| high <= last) {
                return Ok(articles.first().and_then(number_of));
            }
            (number, window) = (last, window.saturating_mul(WINDOW_GROWTH));
        }
        Ok(None)
    }

    async fn last_before(&self, number: u64) -> Result<Option<u64>> {
        if number <= 1 {
            return Ok(None);
        }
        let newest = self
            .open(1..=number - 1, 1)
            .await?
            .into_listing()?
            .with_limit(1);
        Ok(newest.into_entries().await?.first().and_then(number_of))
    }

    async fn open(&self, numbers: RangeInclusive<u64>, limit: u64) -> Result<Response> {
        let url = self.url_of(format_args!("{}-{}", numbers.start(), numbers.end()));
        let request = self.client.follow_link(self.page, &url)?.with_limit(None);
        self.client
            .open(request.with_limit_for(EntryKind::Article, limit))
            .await
    }

    fn url_of(&self, numbers: impl std::fmt::Display) -> Url {
        // Only these schemes have numbers in RFC 5538.
        let is_secure = matches!(self.url.scheme(), "nntps" | "snews");
        let url = self
            .url
            .with_scheme(if is_secure { "nntps" } else { "nntp" });
        let path = format!("{}/{numbers}", self.url.path());
        url.as_ref().unwrap_or(&self.url).with_path(&path)
    }
}

fn number_of(article: &Entry) -> Option<u64> {
    article.attributes().value(attribute::NUMBER).copied()
}
