//! One URL on standard output.

use anyget::save::Retry;
use anyget::{Body, Request, Result};

use super::applicability::Kind;
use super::run::Run;
use super::{document, listing, metadata, progress};
use crate::output::Output;
use crate::session;

pub(super) async fn show(run: Run<'_>, request: Request, output: &mut Output) -> Result<()> {
    let (retry, console) = (Retry::new(run.args.saving.retry), run.console);
    let on_retry = move |error: &_, wait| console.warning(progress::retry_warning(error, wait));
    let opening = run.client.open_with_retry(request.clone(), retry, on_retry);
    let mut response = opening.await?;
    if run.args.presentation.lists_links() && !response.metadata().is_unchanged() {
        response = run.client.list_links(response).await?;
    }
    run.warn_of_idle_flags(Kind::of(response.body()), response.metadata(), false);
    if request.is_metadata_only() {
        return output.write(metadata::describe(
            response.metadata(),
            run.args.presentation.json,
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
        Body::Session(_) => {
            session::announce(response.metadata(), run.console);
            session::run(response.into_session()?, request.charset()).await
        }
        _ => document::show(run, response, output).await,
    }
}
