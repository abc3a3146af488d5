//! One URL on standard output.

use anyget::{Body, ByteRange, Error, ErrorKind, Request, Response, Result};

use super::applicability::Kind;
use super::run::Run;
use super::{document, listing, metadata, progress, read_marks};
use crate::args::values::ResumePoint;
use crate::output::Output;
use crate::session;

/// `before_content` is called once the server has answered, or has failed to.
pub(super) async fn show(
    run: Run<'_>,
    request: Request,
    output: &mut Output,
    before_content: impl FnOnce(&mut Output) -> Result<()>,
) -> Result<()> {
    read_marks::check_uncut(run, &request)?;
    let (request, delivery) = read_marks::select_unread(run, request);
    let shown = open_and_present(run, request, output, before_content).await;
    match delivery {
        Some(delivery) => {
            read_marks::after_showing(delivery, shown, document::is_exact(run.args, output), run)
        }
        None => shown,
    }
}

async fn open_and_present(
    run: Run<'_>,
    request: Request,
    output: &mut Output,
    before_content: impl FnOnce(&mut Output) -> Result<()>,
) -> Result<()> {
    let request = match run.args.saving.continue_at {
        Some(ResumePoint::Byte(offset @ 1..)) => request.with_range(ByteRange::starting_at(offset)),
        _ => request,
    };
    let (retry, console) = (run.args.retries.policy(run.args.saving.retry), run.console);
    let on_retry = move |error: &_, wait| console.warning(progress::retry_warning(error, wait));
    let opening = run.client.open_with_retry(request.clone(), retry, on_retry);
    let opened = opening.await;
    before_content(output)?;
    match opened {
        Ok(response) => present(run, &request, checked(run, response)?, output).await,
        Err(error) => {
            let page = error.page().ok_or_else(|| error.clone())?;
            present(run, &request, checked(run, page)?, output).await?;
            match run.args.script.no_fail {
                true => Ok(()),
                false => Err(error),
            }
        }
    }
}

/// The response, whose end is an error if `--checksum` does not fit it.
fn checked(run: Run<'_>, response: Response) -> Result<Response> {
    let checksum = run.args.script.checksum.as_ref();
    let Some(checksum) = checksum.filter(|_| !response.metadata().is_unchanged()) else {
        return Ok(response);
    };
    match response.into_parts() {
        (metadata, Body::Stream(stream)) => Ok(Response::new(metadata, checksum.checked(stream))),
        (metadata, _) => {
            let message = "--checksum takes a document, and this is a listing or a session";
            Err(Error::new(ErrorKind::Usage, message).with_url(metadata.url()))
        }
    }
}

async fn present(
    run: Run<'_>,
    request: &Request,
    mut response: Response,
    output: &mut Output,
) -> Result<()> {
    if run.args.presentation.lists_links() && !response.metadata().is_unchanged() {
        response = run.client.list_links(response).await?;
    }
    run.warn_of_idle_flags(Kind::of(response.body()), response.metadata(), false);
    if request.is_metadata_only() {
        return output.write(metadata::describe_beside_heads(
            response.metadata(),
            run.args.presentation.json,
            run.args.script.show_headers,
        ));
    }
    if response.metadata().is_unchanged() {
        return Ok(());
    }
    if run.args.presentation.only_urls {
        response = listing::required(response)?;
    }
    // Only a document can have the anchor, and reading anything else as one says so.
    let fragment = response.metadata().url().fragment().unwrap_or_default();
    if run.args.presentation.require_anchor && !fragment.is_empty() {
        return document::show(run, response, output).await;
    }
    match response.body() {
        Body::Listing(_) => listing::show(run, response, output).await,
        Body::Session(_) => Box::pin(session::run(response, run.args, run.console)).await,
        _ => document::show(run, response, output).await,
    }
}
