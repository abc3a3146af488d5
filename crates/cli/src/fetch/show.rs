//! One URL on standard output.

use anyget::save::Retry;
use anyget::{Body, Request, Result};

use super::{Run, document, listing, metadata, progress};
use crate::output::Output;
use crate::session;

pub(super) async fn show(run: Run<'_>, request: Request, output: &mut Output) -> Result<()> {
    let (retry, console) = (Retry::new(run.args.saving.retry), run.console);
    let on_retry = move |error: &_, wait| console.warning(progress::retry_warning(error, wait));
    let opening = run.client.open_with_retry(request.clone(), retry, on_retry);
    let response = opening.await?;
    if request.is_metadata_only() {
        return output.write(metadata::describe(
            response.metadata(),
            run.args.presentation.json,
        ));
    }
    if response.metadata().is_unchanged() {
        return Ok(());
    }
    match response.body() {
        Body::Listing(_) => listing::show(run, response, output).await,
        Body::Session(_) => {
            session::announce(response.metadata(), run.console);
            session::run(response.into_session()?, request.charset()).await
        }
        _ => document::show(run, &request, response, output).await,
    }
}
