//! A stream whose charset is worked out as it goes, and which is converted if that is asked.

use std::time::Duration;

use anyget_text::{Decoder, PrintableLines, Sniffer, Syntax};
use tokio::time::{Instant, timeout_at};

use super::settings::Form;
use crate::art::without_sauce;
use crate::{ByteStream, Bytes, Charset, Error, ErrorKind, Remedy, Result, Source, async_trait};

/// How long a slow server is given to fill a sample, before what has come must do.
const SAMPLE_WAIT: Duration = Duration::from_millis(300);
/// Enough for a byte order mark.
pub(super) const MARK_LENGTH: usize = 3;
/// The most that is held in memory to be made readable.
const MAX_READABLE_LENGTH: usize = 32 * 1024 * 1024;

pub(super) struct Content {
    stream: ByteStream,
    /// `None` while all has been ASCII.
    charset: Option<Charset>,
    sniffer: Sniffer,
    decoder: Option<Decoder>,
    lines: Option<PrintableLines>,
    is_over: bool,
}

impl Content {
    pub(super) fn new(
        stream: ByteStream,
        charset: Option<Charset>,
        syntax: Syntax,
        form: Form,
    ) -> Self {
        let is_printable = matches!(form, Form::Printable | Form::Readable);
        let is_decoded_text = form != Form::Bytes && syntax == Syntax::Plain;
        Self {
            stream: if is_decoded_text {
                without_sauce(stream)
            } else {
                stream
            },
            charset,
            sniffer: Sniffer::new(syntax),
            decoder: (form != Form::Bytes)
                .then(|| charset.unwrap_or(Charset::UTF_8).decoder().with_glyphs()),
            lines: is_printable.then(PrintableLines::default),
            is_over: false,
        }
    }

    /// Keeps the colours of a charset that has codes of its own for them, as ANSI sequences.
    pub(super) fn with_colors(mut self, is_wanted: bool) -> Self {
        if is_wanted {
            self.decoder = self.decoder.map(Decoder::with_colors);
        }
        self
    }

    /// The charset of the chunks so far, unless they have all been ASCII.
    pub(super) fn charset(&self) -> Option<Charset> {
        let decoded = self.decoder.as_ref().map(|_| Charset::UTF_8);
        decoded.or(self.charset)
    }

    /// Stops working out a charset that only the search for an anchor needed.
    pub(super) fn into_stream(self) -> ByteStream {
        match self.decoder {
            Some(_) => ByteStream::new(self),
            None => self.stream,
        }
    }

    async fn next_in_source_charset(&mut self) -> Result<Option<Bytes>> {
        let Some(mut chunk) = self.stream.next_chunk().await? else {
            return Ok(None);
        };
        if self.charset.is_some() {
            return Ok(Some(chunk));
        }
        let passed = chunk.split_to(self.sniffer.pass(&chunk));
        self.stream.unread(chunk);
        if !passed.is_empty() {
            return Ok(Some(passed));
        }
        let sample = take_sample(&mut self.stream, Sniffer::SAMPLE).await;
        self.charset = self.sniffer.choose(&sample);
        if let Some((charset, decoder)) = self.charset.zip(self.decoder.as_mut()) {
            *decoder = charset.decoder().with_glyphs();
        }
        Ok(Some(sample))
    }
}

#[async_trait]
impl Source for Content {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        if self.is_over {
            return Ok(None);
        }
        let chunk = self.next_in_source_charset().await?;
        self.is_over = chunk.is_none();
        let Some(decoder) = &mut self.decoder else {
            return Ok(chunk);
        };
        let text = decoder.decode(&chunk.unwrap_or_default(), self.is_over);
        Ok(Some(Bytes::from(match &mut self.lines {
            Some(lines) => lines.convert(&text),
            None => text,
        })))
    }
}

/// The next `length` bytes or more; or fewer, if the stream ends, fails or keeps us waiting.
///
/// A stream repeats its failure, so that is not lost here.
pub(super) async fn take_sample(stream: &mut ByteStream, length: usize) -> Bytes {
    let mut sample = Vec::new();
    let mut deadline = None;
    while sample.len() < length {
        let next = match tells_nothing(&sample) {
            true => Ok(stream.next_chunk().await),
            false => {
                let deadline = deadline.get_or_insert_with(|| Instant::now() + SAMPLE_WAIT);
                timeout_at(*deadline, stream.next_chunk()).await
            }
        };
        match next {
            Ok(Ok(Some(chunk))) if sample.is_empty() && chunk.len() >= length => return chunk,
            Ok(Ok(Some(chunk))) => sample.extend_from_slice(&chunk),
            _ => break,
        }
    }
    sample.into()
}

/// The next `length` bytes or more, however long they take; or fewer, if the stream ends or fails.
pub(super) async fn take_all(stream: &mut ByteStream, length: usize) -> Bytes {
    let mut content = Vec::new();
    while content.len() < length
        && let Ok(Some(chunk)) = stream.next_chunk().await
    {
        content.extend_from_slice(&chunk);
    }
    content.into()
}

/// Half a character, or half a byte order mark, would be taken for another charset's whole one.
fn tells_nothing(sample: &[u8]) -> bool {
    let is_cut_short =
        |error: std::str::Utf8Error| error.valid_up_to() == 0 && error.error_len().is_none();
    sample.len() < 2 || str::from_utf8(&sample[..sample.len().min(4)]).is_err_and(is_cut_short)
}

/// All of a stream that must be whole before it can be made readable.
pub(super) async fn gather(mut stream: ByteStream) -> Result<Vec<u8>> {
    let mut content = Vec::new();
    while let Some(chunk) = stream.next_chunk().await? {
        if content.len() + chunk.len() > MAX_READABLE_LENGTH {
            return Err(too_large(
                "it is larger than the 32 MiB that can be shown as text",
            ));
        }
        // Doubling alone could ask for twice the limit.
        let room = (content.len() + chunk.len()).next_power_of_two();
        content.reserve_exact(room - content.len());
        content.extend_from_slice(&chunk);
    }
    Ok(content)
}

pub(super) fn too_large(cause: &str) -> Error {
    Error::new(ErrorKind::Limit, cause)
        .with_hint("save it, or read its source")
        .with_remedy(Remedy::ReadRaw)
}
