//! A handler whose answers a test writes as a closure.

use futures_util::stream;

use crate::*;

type Answer = dyn Fn(&Request) -> Result<Response> + Send + Sync;

/// Serves `http`, `ftp` and `gopher`, `file` as local files and `telnet` as sessions.
struct Scripted(Box<Answer>);

#[async_trait]
impl Handler for Scripted {
    fn schemes(&self) -> &[&str] {
        &["http", "ftp", "gopher", "file", "telnet"]
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        self.0(&request)
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        matches!(
            (url.scheme(), capability),
            ("http" | "ftp", Capability::Range)
                | ("file", Capability::LocalFiles)
                | ("telnet", Capability::Session)
        )
    }
}

pub(super) fn client(
    answer: impl Fn(&Request) -> Result<Response> + Send + Sync + 'static,
) -> Client {
    Client::from_registry(Registry::new()).with_handler(Scripted(Box::new(answer)))
}

/// Content that arrives three bytes at a time.
pub(super) fn in_pieces(content: &[u8]) -> ByteStream {
    let pieces: Vec<_> = content
        .chunks(3)
        .map(|piece| Ok(Bytes::copy_from_slice(piece)))
        .collect();
    ByteStream::from_stream(stream::iter(pieces))
}

pub(super) fn request(url: &str) -> Request {
    url.parse().unwrap()
}

pub(super) async fn text(client: &Client, request: impl IntoRequest) -> Result<String, ErrorKind> {
    let content = async {
        client
            .open(request)
            .await?
            .into_stream()?
            .into_bytes(1 << 20)
            .await
    };
    let content = content.await.map_err(|error| error.kind())?;
    Ok(String::from_utf8(content).unwrap())
}
