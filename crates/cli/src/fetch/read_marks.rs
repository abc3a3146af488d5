//! `--newsrc`: taking only unread articles, and marking those of a mailbox once it is delivered.

use std::fs::File;

use anyget::newsrc::Delivery;
use anyget::save::Saved;
use anyget::{Error, ErrorKind, Metadata, Request, Result, attribute};

use super::run::Run;
use crate::user_file::unwritable;

/// With `--newsrc`, narrows the request to the unread articles.
pub(super) fn select_unread(run: Run<'_>, request: Request) -> (Request, Option<Delivery>) {
    let Some(newsrc) = run.newsrc else {
        return (request, None);
    };
    let (request, delivery) = newsrc.select_unread(request);
    (request, Some(delivery))
}

/// Whether only read marks keep articles out of a group's response. `-z` does so too.
pub(super) fn is_only_filter(run: Run<'_>) -> bool {
    run.newsrc.is_some() && run.args.request.time_cond.is_none()
}

pub(super) fn is_newsgroup(metadata: &Metadata) -> bool {
    metadata.attributes().value(attribute::HIGH).is_some()
}

/// An anchor would cut the mailbox, and the articles before it would be marked but never shown.
pub(super) fn check_uncut(run: Run<'_>, request: &Request) -> Result<()> {
    let (args, url) = (run.args, request.url());
    let has_anchor = url.fragment().is_some_and(|fragment| !fragment.is_empty());
    if args.marks_mailboxes() && has_anchor && !args.presentation.whole && !args.presentation.raw {
        let message = "--newsrc marks whole articles, and the URL's anchor would leave some out";
        return Err(Error::new(ErrorKind::Usage, message)
            .with_hint("add --whole")
            .with_url(url));
    }
    Ok(())
}

/// `is_exact` says that each byte was written as it came, with none held back for decoding.
pub(super) fn after_showing(
    delivery: Delivery,
    shown: Result<()>,
    is_exact: bool,
    run: Run<'_>,
) -> Result<()> {
    let Err(error) = shown else {
        return delivery.mark_read();
    };
    // After a closed pipe or a full disk, it is not known how much of the output arrived.
    if is_exact
        && !matches!(error.kind(), ErrorKind::Write | ErrorKind::Checksum)
        && let Err(unmarked) = delivery.mark_read()
    {
        run.console.error(&unmarked);
    }
    Err(error)
}

/// The disk gets the mailbox first, so that a crash can't leave only its marks.
pub(super) fn after_saving(delivery: Delivery, saved: &Saved) -> Result<()> {
    let path = saved.path();
    if let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() {
        file.sync_all().map_err(|error| unwritable(path, error))?;
    }
    delivery.mark_read()
}
