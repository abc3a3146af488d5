//! The links of pages and styles, with the places of their bytes.

mod css;
mod html;
mod link;

use anyget::{Charset, Url};

use crate::state::Kind;
pub(crate) use link::{Link, Purpose};

/// The most that a page's links may grow by as they are made absolute, or point at saved files.
pub(crate) const MAX_GROWTH_MIB: usize = 256;

/// The links of a page or a style.
pub(crate) struct Links {
    pub(crate) all: Vec<Link>,
    /// What they are relative to.
    pub(crate) base: Url,
    /// Whether the title is that of an index which a server has made of a folder.
    pub(crate) has_index_title: bool,
    /// Whether their places are those in the source. They are not if that is UTF-16.
    pub(crate) can_be_replaced: bool,
}

impl Links {
    /// `charset` is the one that the server names.
    pub(crate) fn find(source: &[u8], kind: Kind, url: &Url, charset: Option<Charset>) -> Self {
        let charset = charset.unwrap_or_else(|| match kind {
            Kind::Style => Charset::detect(source),
            _ => Charset::of_html(source),
        });
        if [Charset::UTF_16LE, Charset::UTF_16BE].contains(&charset) {
            let text = charset.decode(source);
            return Self {
                can_be_replaced: false,
                ..Self::find(text.as_bytes(), kind, url, Some(Charset::UTF_8))
            };
        }
        let (all, title) = match kind {
            Kind::Style => (
                css::links(source, 0..source.len(), charset, false),
                String::new(),
            ),
            _ => html::links_and_title(source, charset),
        };
        let base = all.iter().find(|link| link.purpose == Purpose::Base);
        let base = base.and_then(|link| url.join(&link.reference).ok());
        let title = title.trim_start();
        Self {
            base: base.unwrap_or_else(|| url.clone()),
            has_index_title: ["Index of /", "Directory listing for /"]
                .iter()
                .any(|start| title.starts_with(start)),
            can_be_replaced: true,
            all,
        }
    }

    /// Whether a long base and many links would fill the memory or the state, once resolved.
    pub(crate) fn would_grow_too_large(&self) -> bool {
        self.base.as_str().len().saturating_mul(self.all.len()) > MAX_GROWTH_MIB << 20
    }

    pub(crate) fn resolve(&self, link: &Link) -> Option<Url> {
        self.base.join(&link.reference).ok()
    }
}
