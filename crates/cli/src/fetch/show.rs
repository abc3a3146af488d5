//! One URL on standard output.

use anyget::{Body, Request, Result};

use super::{Run, document, listing, metadata};
use crate::output::Output;

pub(super) async fn show(run: Run<'_>, request: Request, output: &mut Output) -> Result<()> {
    let response = run.client.open(request.clone()).await?;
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
        _ => document::show(run, &request, response, output).await,
    }
}
