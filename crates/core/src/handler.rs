//! The trait that each protocol implements.

use anyget_url::{Url, default_port};
use async_trait::async_trait;

use crate::{Context, Format, Request, Response, Result};

/// Opens the URLs of one protocol.
#[async_trait]
pub trait Handler: Send + Sync + 'static {
    /// The schemes that it serves, in lower case.
    fn schemes(&self) -> &[&str];

    /// Opens the request's URL, and returns as soon as the content can be streamed.
    ///
    /// It follows no redirect and ignores the fragment: those are the client's work.
    async fn open(&self, request: Request, context: &Context) -> Result<Response>;

    /// The port of a URL that names none. By default it is the [well-known one](default_port).
    fn default_port(&self, scheme: &str) -> Option<u16> {
        default_port(scheme)
    }

    /// Whether the capability applies to this URL. By default none does.
    fn supports(&self, url: &Url, capability: Capability) -> bool {
        let _ = (url, capability);
        false
    }

    /// The URL that searches `url` for the words, if the protocol can search there.
    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        let _ = (url, words);
        None
    }

    /// How to make this protocol's own media types readable.
    fn formats(&self) -> Vec<Format> {
        Vec::new()
    }

    /// Makes a response again, without the network, from a stream that an archive holds.
    ///
    /// `stored` has the bytes that went to the [`Tap`](crate::Tap), or else those of the stream that
    /// `open` gave. By default it is the response as it stands.
    async fn replay(&self, request: Request, stored: Response) -> Result<Response> {
        let _ = request;
        Ok(stored)
    }

    /// A word for what the request's options ask for, if that is not the URL's usual content.
    ///
    /// An archive replays such a response only for a request of the same variant.
    fn variant(&self, request: &Request) -> Option<String> {
        let _ = request;
        None
    }
}

/// Something that a handler may do with a URL. The client asks before it opens the URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Capability {
    /// It can start at a [`Request::range`], and so resume a download.
    Range,
    /// It uses a [`Request::login`].
    Login,
    /// It honours [`Request::requires_tls`]: the URL is encrypted, or can be upgraded.
    Tls,
    /// The URL opens a [`Session`](crate::Session). No server may redirect to it.
    Session,
    /// The URL may read this machine's files. No server may redirect to it.
    LocalFiles,
    /// Reading the URL keeps a processor busy, as decrypting does. So a second thread writes it.
    CpuBound,
}
