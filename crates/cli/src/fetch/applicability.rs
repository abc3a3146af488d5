//! Which flag applies to which kind of response, so that none is ignored in silence.
//!
//! A flag that is not here applies to every response, or the library refuses it, as it does a range
//! of a listing. A flag that is one protocol's own says nothing to the others.

use std::cell::Cell;

use anyget::{Body, Capability, Client, Metadata, attribute};

use crate::args::FetchArgs;
use crate::args::values::ResumePoint;
use crate::console::Console;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Document,
    Listing,
    Session,
    Attachments,
}

impl Kind {
    pub(super) fn of(body: &Body) -> Self {
        match body {
            Body::Listing(_) => Self::Listing,
            Body::Session(_) => Self::Session,
            _ => Self::Document,
        }
    }
}

/// What a URL has opened, and what is done with it.
pub(super) struct Opened<'a> {
    pub(super) kind: Kind,
    pub(super) metadata: &'a Metadata,
    pub(super) is_saved: bool,
    pub(super) args: &'a FetchArgs,
    pub(super) client: &'a Client,
}

struct Rule {
    flag: &'static str,
    is_given: fn(&FetchArgs) -> bool,
    applies: fn(&Opened<'_>) -> bool,
    applies_to: &'static str,
}

const RULES: &[Rule] = &[
    Rule {
        flag: "--json",
        is_given: |args| args.presentation.json,
        applies: |opened| {
            matches!(opened.kind, Kind::Listing | Kind::Attachments) || opened.args.request.head
        },
        applies_to: "a listing, or to -I",
    },
    Rule {
        flag: "-l",
        is_given: |args| args.presentation.list_only,
        applies: |opened| opened.has_content(Kind::Listing),
        applies_to: "a listing's entries",
    },
    Rule {
        flag: "--urls",
        is_given: |args| args.presentation.only_urls,
        applies: |opened| !opened.args.request.head,
        applies_to: "a listing's entries",
    },
    Rule {
        flag: "--text",
        is_given: |args| args.presentation.text,
        applies: |opened| {
            let has_format = opened.args.presentation.listing_format().is_some();
            opened.has_content(Kind::Document) || opened.has_content(Kind::Listing) && !has_format
        },
        applies_to: "a document, or to a listing that no other flag gives a form",
    },
    Rule {
        flag: "--links",
        is_given: |args| args.presentation.links,
        applies: |opened| opened.kind == Kind::Document || opened.args.presentation.lists_links(),
        applies_to: "an HTML page",
    },
    Rule {
        flag: "--raw",
        is_given: |args| args.presentation.raw,
        applies: |opened| opened.kind != Kind::Session,
        applies_to: "a document or a listing",
    },
    Rule {
        flag: "--require-anchor",
        is_given: |args| args.presentation.require_anchor,
        applies: |opened| !opened.args.request.head,
        applies_to: "a document's content",
    },
    Rule {
        flag: "--limit",
        is_given: |args| args.request.limit.is_some_and(|entries| entries > 0),
        applies: |opened| opened.kind == Kind::Listing || opened.is_stream_of_entries(),
        applies_to: "a listing, or to the articles or hits of --mbox or --raw",
    },
    Rule {
        flag: "-r",
        is_given: |args| args.request.range.is_some(),
        applies: |opened| !opened.args.request.head,
        applies_to: "a document's content",
    },
    Rule {
        flag: "-z",
        is_given: |args| args.request.time_cond.is_some(),
        applies: |opened| {
            let is_compared = opened.kind == Kind::Document || opened.is_news();
            let has_date = is_compared && opened.metadata.modified().is_some();
            has_date || opened.metadata.is_unchanged()
        },
        applies_to: "a document or newsgroup whose date the server tells",
    },
    Rule {
        flag: "-u",
        is_given: |args| args.request.user.is_some(),
        applies: |opened| {
            let url = opened.metadata.url();
            opened.kind == Kind::Session || opened.client.supports(url, Capability::Login)
        },
        applies_to: "a protocol that has logins",
    },
    Rule {
        flag: "-R",
        is_given: |args| args.saving.remote_time,
        applies: |opened| {
            let metadata = opened.metadata;
            opened.is_saved && (metadata.modified().is_some() || metadata.is_unchanged())
        },
        applies_to: "a saved file whose date the server tells",
    },
    Rule {
        flag: "-C -",
        is_given: |args| matches!(args.saving.continue_at, Some(ResumePoint::Found)),
        applies: |opened| opened.is_saved,
        applies_to: "a file of -o or -O; starting from the first byte",
    },
    #[cfg(feature = "warc")]
    Rule {
        flag: "--warc",
        is_given: |args| args.archives.warc.is_some(),
        applies: |opened| opened.kind != Kind::Session,
        applies_to: "a document or a listing",
    },
    Rule {
        flag: "--zmodem",
        is_given: |args| args.session.zmodem.is_some(),
        applies: |opened| opened.kind == Kind::Session,
        applies_to: "a session",
    },
    Rule {
        flag: "--newsrc",
        is_given: |args| args.usenet.newsrc.is_some(),
        applies: |opened| {
            let is_group = opened
                .metadata
                .attributes()
                .value(attribute::HIGH)
                .is_some();
            opened.is_news() && (is_group || opened.args.takes_articles())
        },
        applies_to: "a newsgroup, or to an article with --mbox or --attachments",
    },
    Rule {
        flag: "-i",
        is_given: |args| args.script.show_headers,
        applies: |opened| opened.metadata.headers().is_some(),
        applies_to: "an HTTP reply",
    },
    Rule {
        flag: "-D",
        is_given: |args| args.script.dump_header.is_some(),
        applies: |opened| opened.metadata.headers().is_some(),
        applies_to: "an HTTP reply",
    },
    Rule {
        flag: "--etag-compare",
        is_given: |args| args.script.etag_compare.is_some(),
        applies: |opened| opened.metadata.etag().is_some() || opened.metadata.is_unchanged(),
        applies_to: "a document that has an ETag",
    },
    Rule {
        flag: "--etag-save",
        is_given: |args| args.script.etag_save.is_some(),
        applies: |opened| opened.metadata.etag().is_some() || opened.metadata.is_unchanged(),
        applies_to: "a document that has an ETag",
    },
    Rule {
        flag: "--skip-existing",
        is_given: |args| args.script.skip_existing,
        applies: |opened| opened.is_saved,
        applies_to: "a file of -o or -O",
    },
    Rule {
        flag: "--remove-on-error",
        is_given: |args| args.script.remove_on_error,
        applies: |opened| opened.is_saved,
        applies_to: "a file of -o or -O",
    },
];

impl Opened<'_> {
    fn has_content(&self, kind: Kind) -> bool {
        self.kind == kind && !self.args.request.head
    }

    fn is_news(&self) -> bool {
        let scheme = self.metadata.url().scheme();
        matches!(scheme, "news" | "snews" | "nntp" | "nntps")
    }

    /// News and search servers are asked for so many entries. Others send a raw listing whole.
    fn is_stream_of_entries(&self) -> bool {
        let scheme = self.metadata.url().scheme();
        let is_search = scheme == "wais" || scheme.starts_with("z39.50");
        let is_raw = self.args.presentation.raw;
        self.is_news() && (is_raw || self.args.takes_articles()) || is_search && is_raw
    }
}

/// Warns of each flag once in a run, at the first URL that it has no effect on.
#[derive(Default)]
pub(super) struct FlagWarnings {
    has_warned: [Cell<bool>; RULES.len()],
}

impl FlagWarnings {
    pub(super) fn check(&self, opened: &Opened<'_>, console: Console) {
        for (rule, has_warned) in RULES.iter().zip(&self.has_warned) {
            if (rule.is_given)(opened.args) && !(rule.applies)(opened) && !has_warned.replace(true)
            {
                let (flag, url) = (rule.flag, opened.metadata.url().readable());
                console.warning(format_args!(
                    "{flag} has no effect on {url}; it applies to {}",
                    rule.applies_to
                ));
            }
        }
    }
}
