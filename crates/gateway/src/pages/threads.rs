//! Articles, with each reply under the article that it answers.

use std::collections::HashMap;

use anyget::Entry;

use super::anchor;
use crate::links::Links;
use crate::markup::escape;

/// Deeper replies are listed level with this one, as an old screen is narrow.
const MAX_DEPTH: usize = 8;

/// Nested lists of the articles, which come oldest first.
pub(crate) fn threads(articles: &[Entry], links: &Links) -> String {
    let mut html = String::new();
    let mut open = 0;
    for (depth, article) in in_thread_order(articles) {
        let depth = depth.min(MAX_DEPTH);
        html += &"<UL>\n".repeat(depth.saturating_sub(open));
        html += &"</UL>\n".repeat(open.saturating_sub(depth));
        open = depth;
        html += &item(article, links);
    }
    html + &"</UL>\n".repeat(open)
}

/// Each article with its depth, from 1. Only an earlier article can be a parent, so no loop forms.
fn in_thread_order(articles: &[Entry]) -> Vec<(usize, &Entry)> {
    let mut earlier: HashMap<&str, usize> = HashMap::new();
    let mut replies = vec![Vec::new(); articles.len()];
    let mut roots = Vec::new();
    for (index, article) in articles.iter().enumerate() {
        let references = article.attributes().list("references").unwrap_or_default();
        match references.iter().rev().find_map(|id| earlier.get(bare(id))) {
            Some(&parent) => replies[parent].push(index),
            None => roots.push(index),
        }
        earlier.extend(
            article
                .attributes()
                .text("message_id")
                .map(|id| (bare(id), index)),
        );
    }
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|root| (1, root)).collect();
    let mut ordered = Vec::with_capacity(articles.len());
    while let Some((depth, index)) = waiting.pop() {
        ordered.push((depth, &articles[index]));
        waiting.extend(replies[index].iter().rev().map(|&reply| (depth + 1, reply)));
    }
    ordered
}

fn bare(message_id: &str) -> &str {
    message_id.trim_matches(['<', '>'])
}

fn item(article: &Entry, links: &Links) -> String {
    let subject = match article.name().trim() {
        "" => "(no subject)",
        subject => subject,
    };
    let author = article.attributes().text("author").map(str::to_owned);
    let day = article.modified().map(super::listing::day);
    let facts: Vec<_> = author.into_iter().chain(day).collect();
    let link = anchor(subject, article.url(), links);
    format!("<LI>{link} <I>{}</I>\n", escape(&facts.join(", ")))
}
