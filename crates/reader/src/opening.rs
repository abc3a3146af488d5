//! From a request to something to show.

use anyget::text::Page;
use anyget::view::ViewOptions;
use anyget::{
    Body, ByteStream, Bytes, Client, MediaType, Metadata, Request, Response, Result, View,
};

/// Longer lines of prose are hard to follow, however wide the window.
const MAX_TEXT_WIDTH: usize = 120;
/// The most bytes that a newsgroup's articles take while they wait to be threaded.
const THREAD_MEMORY: usize = 64 << 20;

pub(crate) enum Opened {
    Page(Box<Content>),
    Session(Box<Response>),
}

/// A page whose lines are still to be read.
pub(crate) struct Content {
    pub(crate) view: View,
    /// The request that gave it. The reader's own pages have none.
    pub(crate) request: Option<Request>,
    pub(crate) html: Option<Html>,
    /// The width of the screen that it was laid out for.
    pub(crate) columns: usize,
}

/// The source of a page, kept to lay it out for another width or another anchor.
#[derive(Clone)]
pub(crate) struct Html {
    pub(crate) metadata: Metadata,
    pub(crate) bytes: Bytes,
}

pub(crate) async fn open(client: Client, request: Request, columns: usize) -> Result<Opened> {
    let response = client.open(request.clone()).await?;
    let request = response.request().cloned().unwrap_or(request);
    let metadata = response.metadata().clone();
    match response.body() {
        Body::Session(_) => Ok(Opened::Session(Box::new(response))),
        Body::Stream(_) if metadata.media_type().is_some_and(MediaType::is_html) => {
            let bytes = response
                .into_stream()?
                .into_bytes(Page::MAX_HTML_LENGTH)
                .await?
                .into();
            let content = lay_out(client, Html { metadata, bytes }, Some(request), columns).await?;
            Ok(Opened::Page(Box::new(content)))
        }
        _ => {
            let view = client
                .view(response, &options(Some(&request), columns))
                .await?;
            Ok(Opened::Page(Box::new(Content {
                view,
                request: Some(request),
                html: None,
                columns,
            })))
        }
    }
}

pub(crate) async fn lay_out(
    client: Client,
    html: Html,
    request: Option<Request>,
    columns: usize,
) -> Result<Content> {
    let response = Response::new(
        html.metadata.clone(),
        ByteStream::from_bytes(html.bytes.clone()),
    );
    let view = client
        .view(response, &options(request.as_ref(), columns))
        .await?;
    Ok(Content {
        view,
        request,
        html: Some(html),
        columns,
    })
}

fn options(request: Option<&Request>, columns: usize) -> ViewOptions {
    ViewOptions::new()
        .with_width(columns.min(MAX_TEXT_WIDTH))
        .with_charset(request.and_then(Request::charset))
        .with_link_numbers(true)
        .with_threads(THREAD_MEMORY)
}
