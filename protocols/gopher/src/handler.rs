//! The handler.

use anyget_core::{
    ByteStream, Capability, Connection, Context, Endpoint, Entry, EntryKind, Error, ErrorKind,
    Handler, Listing, Metadata, Redirect, Request, Response, Result, Tap, Url, async_trait,
    attribute,
};

use crate::item::Class;
use crate::link::session_url;
use crate::menu::MenuParser;
use crate::reply::Reply;
use crate::target::{self, Target};

/// Opens `gopher:` URLs and, with the `tls` feature, `gophers:` URLs.
///
/// Entries and metadata have the attribute `gopher_type`, the item's type character.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GopherHandler {}

impl GopherHandler {
    /// A handler. Gopher has no settings, and no connection outlives its reply.
    pub fn new() -> Self {
        Self::default()
    }
}

#[async_trait]
impl Handler for GopherHandler {
    fn schemes(&self) -> &[&str] {
        &[
            "gopher",
            #[cfg(feature = "tls")]
            "gophers",
        ]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let opened = open(&request, context).await;
        opened.map_err(|error| error.with_url(request.url()))
    }

    async fn replay(&self, request: Request, stored: Response) -> Result<Response> {
        let socket = tokio::io::join(stored.into_stream()?, tokio::io::sink());
        exchange(Connection::new(socket, &Context::new()), &request).await
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        let is_session = || Target::parse(url).item.class() == Class::Session;
        match capability {
            Capability::Tls | Capability::CpuBound => is_secure(url) && !is_session(),
            Capability::Session => is_session(),
            _ => false,
        }
    }

    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        target::search_url(url, words)
    }
}

fn is_secure(url: &Url) -> bool {
    url.scheme() == "gophers"
}

async fn open(request: &Request, context: &Context) -> Result<Response> {
    let url = request.url();
    let server = Endpoint::from_url(url)?;
    let target = Target::parse(url);
    // Checked before dialling, so that a bad URL reaches no server.
    target.request_line(request.charset())?;
    if request.requires_tls() && !is_secure(url) {
        return Err(
            Error::new(ErrorKind::Tls, "gopher can't be upgraded to TLS")
                .with_hint("use a gophers: URL"),
        );
    }
    if target.item.class() == Class::Session {
        let session = session_url(target.item, &target.selector, server.host(), url.port())
            .ok_or_else(|| Error::new(ErrorKind::BadUrl, "the login name is too long"))?;
        return Ok(Response::new(
            Metadata::new(url),
            Redirect::hand_over(session),
        ));
    }
    if target.lacks_words() && !request.is_raw() {
        return Ok(ask_for_words(request, &target));
    }
    let connection = context.connect_with_tls_if(is_secure(url), &server).await?;
    exchange(connection, request).await
}

/// Sends the request, and makes a response of the reply.
pub(crate) async fn exchange(mut connection: Connection, request: &Request) -> Result<Response> {
    let target = Target::parse(request.url());
    connection
        .send_line(target.request_line(request.charset())?)
        .await?;
    let reply = Reply::begin(connection, &target).await?;
    let reply = reply.with_tap(Tap::start(request, target.media_type()));
    let mut metadata = metadata(request, &target);
    if target.is_menu() && !request.is_raw() {
        let parser = MenuParser::new(Endpoint::from_url(request.url())?, request.charset());
        let listing = match request.is_metadata_only() {
            true => Listing::empty(),
            false => reply.into_menu(parser),
        };
        return Ok(Response::new(metadata, listing));
    }
    metadata = metadata
        .with_media_type(target.media_type())
        .with_size(reply.size().filter(|_| !request.is_raw()));
    let stream = if request.is_metadata_only() {
        ByteStream::empty()
    } else if request.is_raw() {
        reply.into_raw()
    } else {
        reply.into_content()
    };
    Ok(Response::new(metadata, stream))
}

/// A search with no words opens as one entry that wants them.
fn ask_for_words(request: &Request, target: &Target) -> Response {
    let entry = Entry::new(EntryKind::Search, "Search this index")
        .with_url(request.url().without_fragment())
        .with_value(attribute::GOPHER_TYPE, target.item.label());
    let entries = (!request.is_metadata_only()).then_some(entry);
    Response::new(metadata(request, target), Listing::from_entries(entries))
}

fn metadata(request: &Request, target: &Target) -> Metadata {
    // The URL's own last segment may have the type in front, as in `/0notes.txt`.
    let name = target.file_name(request.charset());
    Metadata::new(request.url())
        .with_name(name.or_else(|| Some(request.url().host()?.to_string())))
        .with_value(attribute::GOPHER_TYPE, target.item.label())
}
