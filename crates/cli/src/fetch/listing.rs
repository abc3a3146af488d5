//! A listing on standard output.

use anyget::{Body, Entry, EntryKind, Error, ErrorKind, Listing, Metadata, Response, Result};
use futures_util::FutureExt;

use super::readable_entry::Layout;
use super::run::Run;
use crate::output::Output;

/// Lines that arrive together are written together, up to this many bytes.
const BATCH_SIZE: usize = 64 * 1024;

#[derive(Default)]
struct Seen {
    entries: u64,
    last_kind: Option<EntryKind>,
    wants_words: bool,
}

pub(super) async fn show(run: Run<'_>, response: Response, output: &mut Output) -> Result<()> {
    let metadata = response.metadata().clone();
    let mut listing = response.into_listing()?;
    let presentation = &run.args.presentation;
    let format = presentation.listing_format();
    let is_read = format.is_none() && (output.is_terminal() || presentation.text);
    let layout = Layout::new(metadata.url(), output.takes_styles());

    let mut seen = Seen::default();
    write_lines(&mut listing, output, |entry| {
        seen.entries += 1;
        seen.last_kind = Some(entry.kind());
        seen.wants_words |= entry.kind() == EntryKind::Search;
        match is_read {
            true => layout.lines(entry),
            false => format.unwrap_or_default().line(entry).unwrap_or_default(),
        }
    })
    .await?;

    if listing.is_cut() && run.args.request.limit.is_none() {
        run.console.note(cut_note(&seen, &metadata));
    } else if is_read && seen.entries == 0 {
        run.console.note("nothing is listed here");
    } else if is_read && seen.wants_words {
        run.console
            .note("to search, open a search's URL with --search WORDS");
    }
    Ok(())
}

/// What `--urls` prints is fetched in turn, so a document's text must not stand in for it.
pub(super) fn required(response: Response) -> Result<Response> {
    match response.body() {
        Body::Listing(_) => Ok(response),
        _ => Err(Error::new(
            ErrorKind::Usage,
            "this is not a listing, so it has no URLs to print",
        )
        .with_hint("--urls takes a folder, a menu, a newsgroup or a search")
        .with_url(response.metadata().url())),
    }
}

async fn write_lines(
    listing: &mut Listing,
    output: &mut Output,
    mut lines: impl FnMut(&Entry) -> String,
) -> Result<()> {
    let mut batch = String::new();
    loop {
        let ready = (batch.len() < BATCH_SIZE).then(|| listing.next_entry().now_or_never());
        let next = match ready.flatten() {
            Some(next) => next,
            None => {
                output.write(&batch)?;
                batch.clear();
                listing.next_entry().await
            }
        };
        match next {
            Ok(Some(entry)) => batch += &lines(&entry),
            end => return output.write(batch).and(end.map(drop)),
        }
    }
}

fn cut_note(seen: &Seen, metadata: &Metadata) -> String {
    let (which, what) = match seen.last_kind {
        Some(EntryKind::Article) => ("newest", "articles"),
        _ => ("best", "hits"),
    };
    let total = metadata.total_entries().map(|total| format!(" of {total}"));
    let (count, total) = (seen.entries, total.unwrap_or_default());
    format!("these are the {which} {count}{total} {what}; --limit 0 gives all")
}
