//! Putting each reply under the article that it answers.

use std::collections::HashMap;

use crate::{Entry, attribute};

/// About how many bytes an article takes while it is held.
pub(super) fn memory_of(article: &Entry) -> usize {
    const OVERHEAD: usize = 1024;
    let facts = article
        .attributes()
        .iter()
        .map(|(_, value)| value.to_string().len());
    OVERHEAD + article.name().len() + facts.sum::<usize>()
}

/// The articles, which come oldest first, in the order of their threads and each with its depth.
///
/// Only an earlier article can be a parent, so no loop forms.
pub(super) fn in_thread_order(articles: Vec<Entry>) -> Vec<(Entry, usize)> {
    let mut earlier: HashMap<&str, usize> = HashMap::new();
    let mut replies = vec![Vec::new(); articles.len()];
    let mut roots = Vec::new();
    for (index, article) in articles.iter().enumerate() {
        let facts = article.attributes();
        let references = facts.value(attribute::REFERENCES).into_iter().flatten();
        match references.rev().find_map(|id| earlier.get(bare(id))) {
            Some(&parent) => replies[parent].push(index),
            None => roots.push(index),
        }
        earlier.extend(
            facts
                .value(attribute::MESSAGE_ID)
                .map(|id| (bare(id), index)),
        );
    }
    let mut articles: Vec<_> = articles.into_iter().map(Some).collect();
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|root| (root, 0)).collect();
    let mut ordered = Vec::with_capacity(articles.len());
    while let Some((index, depth)) = waiting.pop() {
        ordered.extend(articles[index].take().map(|article| (article, depth)));
        waiting.extend(replies[index].iter().rev().map(|&reply| (reply, depth + 1)));
    }
    ordered
}

fn bare(message_id: &str) -> &str {
    message_id.trim_matches(['<', '>'])
}
