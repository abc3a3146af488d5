//! Content codings (RFC 9110, section 8.4) and transfer codings (RFC 9112, section 7).

use std::io;

use anyget_core::{
    ByteStream, Bytes, Error, ErrorKind, MediaType, Remedy, Result, Source, async_trait,
};
use async_compression::tokio::bufread::{
    BrotliDecoder, DeflateDecoder, GzipDecoder, ZlibDecoder, ZstdDecoder,
};
use async_compression::zstd::DParameter;
use bytes::BytesMut;
use hyper::HeaderMap;
use hyper::header::{CONTENT_ENCODING, HeaderValue, TRANSFER_ENCODING};
use tokio::io::{AsyncRead, AsyncReadExt, BufReader};

use crate::header;

/// The value of `Accept-Encoding`.
pub(crate) const OFFER: HeaderValue = HeaderValue::from_static("gzip, deflate, br, zstd");

/// How often content may have been compressed. Each layer takes memory, 16 MiB for Brotli.
const MAX_LAYERS: usize = 2;

/// RFC 9659 bounds a window at 8 MiB.
const ZSTD_WINDOW_LOG: u32 = 23;

const CHUNK_SIZE: usize = 64 * 1024;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// The content codings that were applied, the innermost first.
pub(crate) fn names(headers: &HeaderMap) -> Vec<String> {
    let mut names = header::items(headers, CONTENT_ENCODING);
    names.retain(|name| !is_identity(name));
    names
}

/// Old servers name one of mail's transfer encodings, or a charset. None of those changes a byte.
fn is_identity(name: &str) -> bool {
    matches!(name, "" | "identity" | "none" | "7bit" | "8bit" | "binary")
        || anyget_core::Charset::from_label(name).is_some()
}

/// Whether hyper reads the body as chunks, which it does if that is the last transfer coding.
pub(crate) fn is_chunked(headers: &HeaderMap) -> bool {
    let names = header::items(headers, TRANSFER_ENCODING);
    names.last().is_some_and(|name| name == "chunked")
}

/// Whether there is a `Transfer-Encoding` that changes nothing, so that a length still counts.
pub(crate) fn is_identity_transfer(headers: &HeaderMap) -> bool {
    let names = header::items(headers, TRANSFER_ENCODING);
    !names.is_empty() && names.iter().all(|name| is_identity(name))
}

/// Undoes the transfer codings that hyper leaves. They are never part of the resource.
pub(crate) fn decode_transfer(stream: ByteStream, headers: &HeaderMap) -> Result<ByteStream> {
    let mut names = header::items(headers, TRANSFER_ENCODING);
    names.pop_if(|name| name == "chunked");
    names.retain(|name| !is_identity(name));
    if names.iter().any(|name| Coding::named(name).is_err()) {
        let all = header::items(headers, TRANSFER_ENCODING).join(", ");
        let message = format!("can't decode the transfer coding \"{all}\"");
        return Err(Error::new(ErrorKind::Protocol, message));
    }
    decode(stream, &names)
}

/// The media type of content that is left compressed.
pub(crate) fn media_type(coding: &str) -> MediaType {
    match Coding::named(coding) {
        Ok(Coding::Gzip) => MediaType::from_static("application/gzip"),
        _ => MediaType::BINARY,
    }
}

/// Undoes the codings, a chunk at a time however far the content expands.
pub(crate) fn decode(stream: ByteStream, names: &[String]) -> Result<ByteStream> {
    if names.len() > MAX_LAYERS {
        let message = format!("the content is compressed more than {MAX_LAYERS} times over");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    names.iter().rev().try_fold(stream, |stream, name| {
        Ok(ByteStream::new(Decoding {
            coding: Coding::named(name)?,
            state: Some(State::Start(stream)),
        }))
    })
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
}

impl Coding {
    fn named(name: &str) -> Result<Self> {
        match name {
            "gzip" | "x-gzip" => Ok(Self::Gzip),
            "deflate" => Ok(Self::Deflate),
            "zstd" => Ok(Self::Zstd),
            "br" => Ok(Self::Brotli),
            _ => Err(Error::new(
                ErrorKind::Protocol,
                format!("can't decode the coding \"{name}\""),
            )
            .with_remedy(Remedy::DisableCompression)),
        }
    }

    fn decoder(self, start: &[u8], input: ByteStream) -> Box<dyn Decoder> {
        let input = BufReader::with_capacity(CHUNK_SIZE, input);
        match self {
            Self::Gzip => Box::new(GzipDecoder::new(input)),
            Self::Brotli => Box::new(BrotliDecoder::new(input)),
            Self::Zstd => Box::new(ZstdDecoder::with_params(
                input,
                &[DParameter::window_log_max(ZSTD_WINDOW_LOG)],
            )),
            Self::Deflate if has_zlib_header(start) => Box::new(ZlibDecoder::new(input)),
            // The standard means zlib, but Microsoft's servers send raw deflate data.
            Self::Deflate => Box::new(DeflateDecoder::new(input)),
        }
    }
}

/// RFC 1950: the method is 8, and the first two bytes are a multiple of 31.
fn has_zlib_header(start: &[u8]) -> bool {
    matches!(*start, [first, second, ..] if first & 0x0f == 8 && u16::from_be_bytes([first, second]).is_multiple_of(31))
}

trait Decoder: AsyncRead + Send + Unpin {
    fn into_input(self: Box<Self>) -> BufReader<ByteStream>;
}

macro_rules! decoders {
    ($($decoder:ident),*) => {$(
        impl Decoder for $decoder<BufReader<ByteStream>> {
            fn into_input(self: Box<Self>) -> BufReader<ByteStream> {
                self.into_inner()
            }
        }
    )*};
}

decoders!(
    GzipDecoder,
    ZlibDecoder,
    DeflateDecoder,
    BrotliDecoder,
    ZstdDecoder
);

enum State {
    Start(ByteStream),
    Inside(Box<dyn Decoder>),
    After(ByteStream),
}

struct Decoding {
    coding: Coding,
    state: Option<State>,
}

#[async_trait]
impl Source for Decoding {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        while let Some(state) = self.state.take() {
            self.state = match state {
                State::Start(mut input) => {
                    let start = peek(&mut input).await?;
                    (!start.is_empty()).then(|| State::Inside(self.coding.decoder(&start, input)))
                }
                State::Inside(mut decoder) => {
                    // A little input can expand for long, and a time limit must get its turn.
                    tokio::task::coop::consume_budget().await;
                    let mut chunk = BytesMut::with_capacity(CHUNK_SIZE);
                    if decoder.read_buf(&mut chunk).await.map_err(undecodable)? > 0 {
                        self.state = Some(State::Inside(decoder));
                        return Ok(Some(chunk.freeze()));
                    }
                    let input = decoder.into_input();
                    let unused = Bytes::copy_from_slice(input.buffer());
                    let mut input = input.into_inner();
                    input.unread(unused);
                    Some(State::After(input))
                }
                // Another gzip member or zstd frame may follow. Padding is ignored, as gzip itself does.
                State::After(mut input) => {
                    let next = peek(&mut input).await?;
                    let has_more = match self.coding {
                        Coding::Gzip => next.starts_with(&GZIP_MAGIC),
                        coding => coding == Coding::Zstd,
                    };
                    has_more.then_some(State::Start(input))
                }
            };
        }
        Ok(None)
    }
}

/// The next two bytes or more, unless the stream ends first. They stay in it.
async fn peek(input: &mut ByteStream) -> Result<Bytes> {
    let mut start = Vec::new();
    while start.len() < GZIP_MAGIC.len()
        && let Some(chunk) = input.next_chunk().await?
    {
        start.extend_from_slice(&chunk);
    }
    let start = Bytes::from(start);
    input.unread(start.clone());
    Ok(start)
}

fn undecodable(error: io::Error) -> Error {
    match error.downcast::<Error>() {
        Ok(transfer_error) => transfer_error,
        Err(error) if lacks_input(&error) => {
            Error::new(ErrorKind::CutShort, "the compressed content ends too early")
        }
        Err(error) => Error::from_io(
            ErrorKind::Protocol,
            "the compressed content is damaged",
            error,
        )
        .with_remedy(Remedy::DisableCompression),
    }
}

/// Whether the input ended too early. The deflate decoder shows that only in its message.
fn lacks_input(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::UnexpectedEof || error.to_string().contains("BufError")
}
