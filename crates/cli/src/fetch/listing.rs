//! A listing on standard output.

use anyget::view::Line;
use anyget::{Body, Entry, EntryKind, Error, ErrorKind, Metadata, Response, Result};
use futures_util::FutureExt;

use super::run::Run;
use super::{drawing, read_marks};
use crate::output::Output;

/// Lines that arrive together are written together, up to this many bytes.
const BATCH_SIZE: usize = 64 * 1024;

#[derive(Default)]
struct Seen {
    entries: u64,
    last_kind: Option<EntryKind>,
    wants_words: bool,
}

impl Seen {
    fn add(&mut self, entry: &Entry) {
        self.entries += 1;
        self.last_kind = Some(entry.kind());
        self.wants_words |= entry.kind() == EntryKind::Search;
    }
}

pub(super) async fn show(run: Run<'_>, response: Response, output: &mut Output) -> Result<()> {
    let metadata = response.metadata().clone();
    let presentation = &run.args.presentation;
    let format = presentation.listing_format();
    let is_read = format.is_none() && (output.is_terminal() || presentation.text);
    let takes_styles = output.takes_styles();

    let mut seen = Seen::default();
    let is_cut = if is_read {
        let mut view = drawing::view(run.client, response).await?;
        let next_line = async || {
            let line = view.next_line().await?;
            line.iter()
                .flat_map(Line::entry)
                .for_each(|entry| seen.add(entry));
            Ok(line.map(|line| drawing::draw(&line, takes_styles)))
        };
        write_lines(output, next_line).await?;
        view.is_cut()
    } else {
        let (mut listing, format) = (response.into_listing()?, format.unwrap_or_default());
        let next_line = async || {
            let entry = listing.next_entry().await?.inspect(|entry| seen.add(entry));
            Ok(entry.map(|entry| format.line(&entry).unwrap_or_default()))
        };
        write_lines(output, next_line).await?;
        listing.is_cut()
    };

    if is_cut && run.args.request.limit.is_none() {
        run.console.note(cut_note(&seen, &metadata));
    } else if is_read && seen.entries == 0 {
        let is_all_read = read_marks::is_only_filter(run) && read_marks::is_newsgroup(&metadata);
        run.console.note(match is_all_read {
            true => "there are no unread articles here",
            false => "nothing is listed here",
        });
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
        .with_hint(
            "--urls takes a folder, a menu, a newsgroup or a search, and with --links a page",
        )
        .with_url(response.metadata().url())),
    }
}

/// A call of `next_line` may be dropped while it waits, and must lose nothing then.
async fn write_lines(
    output: &mut Output,
    mut next_line: impl AsyncFnMut() -> Result<Option<String>>,
) -> Result<()> {
    let mut batch = String::new();
    loop {
        let ready = (batch.len() < BATCH_SIZE).then(|| next_line().now_or_never());
        let next = match ready.flatten() {
            Some(next) => next,
            None => {
                output.write(&batch)?;
                batch.clear();
                next_line().await
            }
        };
        match next {
            Ok(Some(line)) => batch += &line,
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
