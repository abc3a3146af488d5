//! From the flags to the options of saving.

use anyget::save::SaveOptions;
use anyget::{AnchorUse, Body, ByteStream, Client, Form, Reading, Response, Result};
use futures_util::stream;

use super::run::Run;
use super::{drawing, link_list, listing, metadata};
use crate::args::PresentationArgs;
use crate::args::values::ResumePoint;

pub(super) fn from_flags(run: Run<'_>) -> SaveOptions {
    let (flags, presentation) = (&run.args.saving, &run.args.presentation);
    let format = presentation.listing_format();
    let script = &run.args.script;
    let mut options = SaveOptions::new()
        .with_resume(flags.continue_at.is_some())
        // The articles of an earlier mailbox are marked, and would be lost with it.
        .with_no_clobber(flags.no_clobber || run.args.marks_mailboxes())
        .with_server_name(flags.remote_header_name)
        .with_create_dirs(flags.create_dirs)
        .with_remote_time(flags.remote_time)
        .with_listing_format(format.unwrap_or_default())
        .with_skip_existing(script.skip_existing)
        .with_remove_on_error(script.remove_on_error)
        .with_error_pages(script.wants_error_pages())
        .with_heads(script.show_headers)
        .with_checksum(script.checksum.clone())
        .with_retry(run.args.retries.policy(flags.retry))
        .with_parallel_max(flags.parallel_max.get())
        .with_parallel_max_host(flags.parallel_max_host.get());
    if let Some(ResumePoint::Byte(offset)) = flags.continue_at {
        options = options.with_resume_at(offset);
    }
    let as_json = presentation.json;
    if run.args.request.head {
        let has_heads = script.show_headers;
        options.with_conversion(move |response| async move {
            Ok(described(&response, as_json, has_heads))
        })
    } else if presentation.lists_links() {
        let client = run.client.clone();
        options.with_conversion(move |response| {
            let client = client.clone();
            async move { client.list_links(response).await }
        })
    } else if presentation.only_urls {
        options.with_conversion(|response| async { listing::required(response) })
    } else if let Some(reading) = reading(presentation) {
        let (client, lays_out) = (run.client.clone(), presentation.text && format.is_none());
        let numbers_links = presentation.links;
        options.with_conversion(move |response| {
            let (client, reading) = (client.clone(), reading.clone());
            async move {
                match response.body() {
                    Body::Stream(_) if numbers_links => {
                        let document = client
                            .read(response, &reading.with_link_numbers(true))
                            .await?;
                        Ok(Response::new(
                            document.metadata().clone(),
                            link_list::appended(document, None),
                        ))
                    }
                    Body::Stream(_) => Ok(client.read(response, &reading).await?.into_response()),
                    Body::Listing(_) if lays_out => laid_out(&client, response).await,
                    _ => Ok(response),
                }
            }
        })
    } else {
        options
    }
}

/// How streams are read, if a flag asks for more than their bytes. An anchor never cuts a file.
fn reading(args: &PresentationArgs) -> Option<Reading> {
    let form = match (args.text, args.charset) {
        (true, _) => Form::Readable,
        (false, Some(_)) => Form::Utf8,
        (false, None) if args.require_anchor => Form::Bytes,
        (false, None) => return None,
    };
    let anchor = match args.require_anchor {
        true => AnchorUse::Locate,
        false => AnchorUse::Ignore,
    };
    let reading = Reading::new().with_form(form).with_charset(args.charset);
    Some((reading.with_anchor(anchor)).with_required_anchor(args.require_anchor))
}

/// What `-I` gives a pipe.
fn described(response: &Response, as_json: bool, has_heads: bool) -> Response {
    let text = metadata::describe_beside_heads(response.metadata(), as_json, has_heads);
    Response::new(response.metadata().clone(), ByteStream::from_bytes(text))
}

/// What `--text` makes of a listing on a pipe.
async fn laid_out(client: &Client, listing: Response) -> Result<Response> {
    let view = drawing::view(client, listing).await?;
    let metadata = view.metadata().clone();
    let lines = stream::try_unfold(view, |mut view| async {
        let line = view.next_line().await?;
        Ok(line.map(|line| (drawing::draw(&line, false).into(), view)))
    });
    Ok(Response::new(metadata, ByteStream::from_stream(lines)))
}
