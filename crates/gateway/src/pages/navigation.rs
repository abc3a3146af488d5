//! A page's links to its parent, and to the next and the previous page.

use anyget::{Url, View};

use super::parts::anchor;
use crate::links::Links;

#[derive(Default)]
pub(crate) struct Navigation(Vec<(&'static str, Url)>);

impl Navigation {
    pub(crate) fn up_from(view: &View) -> Self {
        let label = match view.metadata().url().scheme() {
            "ftp" | "ftps" => "../",
            _ => "Up",
        };
        Self(view.up_url().map(|url| (label, url)).into_iter().collect())
    }

    /// This asks the server. The article is worth showing even if that fails.
    pub(crate) async fn from_article(view: &View) -> Self {
        Self::those_known([
            ("Previous", view.previous_url().await.ok().flatten()),
            ("Next", view.next_url().await.ok().flatten()),
            ("Parent", view.parent_url()),
            ("Group", view.up_url()),
        ])
    }

    pub(super) async fn between_hits(view: &View) -> Self {
        Self::those_known([
            ("Previous hits", view.previous_url().await.ok().flatten()),
            ("Next hits", view.next_url().await.ok().flatten()),
        ])
    }

    fn those_known<const N: usize>(navigation: [(&'static str, Option<Url>); N]) -> Self {
        Self(
            navigation
                .into_iter()
                .filter_map(|(label, url)| Some((label, url?)))
                .collect(),
        )
    }

    pub(super) fn html(&self, links: &Links) -> String {
        let anchors: Vec<_> = self
            .0
            .iter()
            .map(|(label, url)| anchor(label, Some(url), links))
            .collect();
        match anchors.is_empty() {
            true => String::new(),
            false => format!("<P>{}</P>\n", anchors.join(" | ")),
        }
    }
}
