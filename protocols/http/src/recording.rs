//! Showing an exchange to an archive.

use anyget_core::{ByteStream, Bytes, Result, Source, Tap, Tapped, async_trait};
use hyper::Version;
use hyper::header::{CONTENT_LENGTH, HeaderName, HeaderValue, TRANSFER_ENCODING};

use crate::coding;
use crate::header::{is_secret, title_case, without_password};
use crate::message::Message;
use crate::transport::Reply;

/// How much is read of the page of a redirect or a refusal, which only the archive wants.
const MAX_PAGE_SIZE: usize = 1 << 20;

/// The same reply, whose head and payload also go to the tap.
pub(crate) async fn tapped(mut reply: Reply, message: &Message, tap: &Tap) -> Reply {
    let (version, protocol) = match reply.version {
        // It has no head, so it is recorded as plain content.
        Version::HTTP_09 => return reply,
        Version::HTTP_10 => ("HTTP/1.0", "http/1.0"),
        // Programs that read archives know no other status line.
        Version::HTTP_2 => ("HTTP/1.1", "h2"),
        _ => ("HTTP/1.1", "http/1.1"),
    };
    tap.tell(Tapped::HttpStart {
        request: &request_head(message),
        reply: &reply_head(&reply, version),
        protocol,
    });
    let is_encoded = reply.headers.contains_key(TRANSFER_ENCODING);
    let left = reply.content_length().filter(|_| !is_encoded);
    let payload = reply.take_content().map(|stream| {
        let tap = tap.clone();
        ByteStream::new(Payload { stream, left, tap })
    });
    let has_page = matches!(reply.status.as_u16(), 301..=303 | 305..);
    reply.set_content(match payload {
        Ok(page) if has_page => Ok(read_ahead(page).await),
        payload => payload,
    });
    reply
}

/// A failure stays in the stream, for whoever reads on.
async fn read_ahead(mut page: ByteStream) -> ByteStream {
    let mut start = Vec::new();
    while start.len() <= MAX_PAGE_SIZE
        && let Ok(Some(chunk)) = page.next_chunk().await
    {
        start.extend_from_slice(&chunk);
    }
    page.unread(start.into());
    page
}

fn request_head(message: &Message) -> Vec<u8> {
    let target = (message.foreign_url.clone()).unwrap_or_else(|| message.origin_form());
    let fields = message.headers.iter().map(|(name, value)| (name, value));
    head(format!("{} {target} HTTP/1.1", message.method), fields)
}

fn reply_head(reply: &Reply, version: &str) -> Vec<u8> {
    let headers = &reply.headers;
    // The payload is stored with no transfer coding, and a length beside one means nothing.
    let is_encoded =
        headers.contains_key(TRANSFER_ENCODING) && !coding::is_identity_transfer(headers);
    let fields = (headers.iter())
        .filter(|(name, _)| *name != TRANSFER_ENCODING && !(is_encoded && *name == CONTENT_LENGTH));
    let (status, reason) = (reply.status.as_u16(), reply.reason());
    head(format!("{version} {status} {reason}"), fields)
}

fn head<'a>(
    first_line: String,
    fields: impl Iterator<Item = (&'a HeaderName, &'a HeaderValue)>,
) -> Vec<u8> {
    let mut head = first_line.into_bytes();
    for (name, value) in fields.filter(|(name, _)| !is_secret(name)) {
        head.extend_from_slice(format!("\r\n{}: ", title_case(name)).as_bytes());
        head.extend_from_slice(&without_password(name, value));
    }
    head.extend_from_slice(b"\r\n\r\n");
    head
}

struct Payload {
    stream: ByteStream,
    /// How many bytes are to come. A decoder may stop at the last, without asking for the end.
    left: Option<u64>,
    tap: Tap,
}

#[async_trait]
impl Source for Payload {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let chunk = self.stream.next_chunk().await?;
        if let Some(chunk) = &chunk {
            self.tap.copy(chunk);
            self.left = (self.left).map(|left| left.saturating_sub(chunk.len() as u64));
        }
        if chunk.is_none() || self.left == Some(0) {
            self.tap.tell(Tapped::HttpEnd);
        }
        Ok(chunk)
    }
}
