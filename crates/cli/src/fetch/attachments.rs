//! `--attachments`: the files of one URL's articles.

use std::path::Path;

use anyget::attachments::{Attachment, AttachmentOptions};
use anyget::text::printable;
use anyget::{Error, Request, Result};
use serde_json::json;

use super::applicability::Kind;
use super::progress;
use super::run::Run;
use crate::output::{Output, is_closed_pipe, path_text};

/// Reports each file's failure as it comes, and returns the first, which sets the exit code.
pub(super) async fn save(
    run: Run<'_>,
    request: Request,
    folder: &Path,
    output: &mut Output,
) -> Result<Option<Error>> {
    let (args, console) = (run.args, run.console);
    let on_retry = move |error: &_, wait| console.warning(progress::retry_warning(error, wait));
    let options = AttachmentOptions::new()
        .with_max_size(args.request.max_size())
        .with_retry(args.retries.policy(args.saving.retry), on_retry)
        .with_newsrc(run.newsrc.cloned());
    let mut files = run.client.attachments(request, folder, &options).await?;
    run.warn_of_idle_flags(Kind::Attachments, files.metadata(), false);
    let (mut first_failure, mut has_files) = (None, false);
    while let Some(file) = files.next_file().await {
        has_files = true;
        match file.and_then(|file| output.write(describe(&file, args.presentation.json))) {
            // Files are still saved when nobody reads their names any more.
            Err(error) if !is_closed_pipe(&error) => {
                console.error(&error);
                first_failure.get_or_insert(error);
            }
            _ => {}
        }
    }
    if !has_files && !files.metadata().is_unchanged() {
        let url = files.metadata().url().readable();
        console.note(format_args!("no files were found in {url}"));
    }
    Ok(first_failure)
}

fn describe(file: &Attachment, as_json: bool) -> String {
    let path = path_text(file.path());
    if !as_json {
        return format!("{}\n", printable(&path));
    }
    let subject = printable(file.subject());
    let object =
        json!({"path": path, "size": file.size(), "subject": subject, "new": file.is_new()});
    format!("{object}\n")
}
