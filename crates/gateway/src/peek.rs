//! Reading the start of a stream ahead, to guess its type and charset.

use std::time::Duration;

use anyget::{ByteStream, Bytes, Charset, MediaType, Result};
use tokio::time::timeout;

use crate::links::Mode;
use crate::sniffing::{SNIFFED_BYTES, could_run};

/// How long a proxy waits for more of a slow stream's start, to guess its type and charset.
const PEEK_WAIT: Duration = Duration::from_secs(1);

/// How far, and for how long, text is read ahead to find a letter that tells its charset.
const CHARSET_LOOK_AHEAD: (usize, Duration) = (128 << 10, Duration::from_millis(300));

/// The first bytes, which stay in the stream. A site must see all that a browser would sniff.
pub(crate) async fn peek(stream: &mut ByteStream, mode: Mode) -> Result<Bytes> {
    let (start, peeked) = peek_at_arrived(stream, mode).await;
    peeked.map(|()| start)
}

/// Like [`peek`], but gives the bytes that came before a failure too.
pub(crate) async fn peek_at_arrived(stream: &mut ByteStream, mode: Mode) -> (Bytes, Result<()>) {
    let mut start = match stream.next_chunk().await {
        Ok(first) => Vec::from(first.unwrap_or_default()),
        Err(error) => return (Bytes::new(), Err(error)),
    };
    let filling = async {
        while (1..SNIFFED_BYTES).contains(&start.len())
            && let Some(chunk) = stream.next_chunk().await?
        {
            start.extend_from_slice(&chunk);
        }
        Ok(())
    };
    let peeked = match mode {
        Mode::Site => filling.await,
        Mode::Proxy => timeout(PEEK_WAIT, filling).await.unwrap_or(Ok(())),
    };
    let start = Bytes::from(start);
    stream.unread(start.clone());
    (start, peeked)
}

/// An old browser needs some type, and an FTP server's `README` has none.
pub(crate) fn likely_type(start: &[u8]) -> MediaType {
    let is_binary = |byte: &u8| matches!(byte, 0..=6 | 0x10..=0x19);
    if start.iter().take(SNIFFED_BYTES).any(is_binary) {
        MediaType::BINARY
    } else if start.trim_ascii_start().starts_with(b"<") && could_run(&MediaType::TEXT, start) {
        MediaType::HTML
    } else {
        MediaType::TEXT
    }
}

/// The charset of a text that declares none, or `None` if it is ASCII to its end.
pub(crate) async fn likely_charset(stream: &mut ByteStream, start: &[u8]) -> Option<Charset> {
    if start.len() < SNIFFED_BYTES || !start.is_ascii() {
        return (!start.is_ascii()).then(|| Charset::detect(start));
    }
    let (mut sample, (max_length, wait)) = (Vec::new(), CHARSET_LOOK_AHEAD);
    let reading = async {
        while sample.len() < max_length {
            // A stream repeats its failure, so the browser still meets it.
            let Ok(Some(chunk)) = stream.next_chunk().await else {
                return true;
            };
            sample.extend_from_slice(&chunk);
        }
        false
    };
    let has_ended = timeout(wait, reading).await.unwrap_or(false);
    let charset = match sample.is_ascii() {
        true => (!has_ended).then_some(Charset::UTF_8),
        false => Some(Charset::detect(&sample)),
    };
    stream.unread(sample.into());
    charset
}
