//! From the server's answer to a response.

use anyget_core::{
    ByteRange, ByteStream, Charset, Context, Error, ErrorKind, MediaType, Metadata, Redirect,
    Request, Response, Result, Url, Value,
};
use anyget_url::percent;
use hyper::header::{
    CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_RANGE, CONTENT_TYPE, ETAG, HeaderName,
    LAST_MODIFIED, LOCATION, RANGE, TRANSFER_ENCODING,
};
use hyper::{HeaderMap, StatusCode};

use crate::body::Content;
use crate::content_range::ContentRange;
use crate::message::Message;
use crate::{HttpOptions, coding, date, disposition, status, trace};

pub(crate) fn interpret(
    answer: reqwest::Response,
    message: &Message,
    request: &Request,
    options: &HttpOptions,
    context: &Context,
) -> Result<Response> {
    let metadata = describe(&answer, request.url());
    let headers = answer.headers();
    match answer.status().as_u16() {
        304 if message.is_conditional() => Ok(Response::new(
            metadata.with_unchanged(true),
            ByteStream::empty(),
        )),
        300..=399 if headers.get(LOCATION).is_some_and(|url| !url.is_empty()) => Ok(Response::new(
            metadata,
            Redirect::to(location(headers, request.url())?),
        )),
        416 if message.range.is_some() => past_the_end(&answer, message.range, request.url()),
        // A 300 with no choice of its own holds a page of choices.
        code if code == 300 || answer.status().is_success() => {
            content(answer, metadata, message, request, options, context)
        }
        _ => Err(status::failure(&answer, message)),
    }
}

fn content(
    answer: reqwest::Response,
    metadata: Metadata,
    message: &Message,
    request: &Request,
    options: &HttpOptions,
    context: &Context,
) -> Result<Response> {
    let extent = Extent::of(&answer, message)?;
    let mut metadata = metadata.with_offset(extent.offset).with_size(extent.size);
    let mut codings = coding::names(answer.headers());
    if let Some(outermost) = codings.last() {
        if options.compression && message.range.is_none() && !request.is_raw() {
            metadata = metadata.with_size(None).with_converted(true);
        } else {
            metadata = metadata
                .with_media_type(coding::media_type(outermost))
                .with_charset(None);
            codings.clear();
        }
    }
    let stream = match request.is_metadata_only() {
        true => ByteStream::empty(),
        false => coding::decode(
            ByteStream::new(Content::new(answer, extent.owed, context)),
            &codings,
        )?,
    };
    Ok(Response::new(metadata, stream))
}

/// Where a reply's bytes lie in the resource.
struct Extent {
    offset: u64,
    size: Option<u64>,
    /// How many bytes must arrive for the request to be met.
    owed: Option<u64>,
}

impl Extent {
    fn of(answer: &reqwest::Response, message: &Message) -> Result<Self> {
        let headers = answer.headers();
        let callers_range = message.range.is_none() && message.headers.contains_key(RANGE);
        if answer.status() != StatusCode::PARTIAL_CONTENT || callers_range {
            let size = match answer.status() {
                StatusCode::NO_CONTENT => Some(0),
                _ => content_length(headers),
            };
            return Ok(Self {
                offset: 0,
                size,
                owed: size,
            });
        }
        let unfit = |complaint: &str| {
            let words = text(headers, CONTENT_RANGE).unwrap_or_default();
            Error::new(ErrorKind::Range, complaint).with_reply(206, words)
        };
        let Some(ContentRange {
            part: Some(part),
            total,
        }) = content_range(headers)
        else {
            return Err(unfit("the server sent a part, but did not say which"));
        };
        let range = message.range.unwrap_or(ByteRange::starting_at(0));
        let wanted = range.within(total.unwrap_or(part.end))?;
        if part.start > wanted.start {
            return Err(unfit("the server sent another part than was asked for"));
        }
        Ok(Self {
            offset: part.start,
            size: total,
            owed: Some(wanted.end.max(part.end) - part.start),
        })
    }
}

/// A range that starts exactly at the end is empty, as it is in every other protocol.
fn past_the_end(
    answer: &reqwest::Response,
    range: Option<ByteRange>,
    url: &Url,
) -> Result<Response> {
    let size = content_range(answer.headers()).and_then(|range| range.total);
    let refusal = match range.zip(size).map(|(range, size)| range.within(size)) {
        Some(Ok(wanted)) if wanted.is_empty() => {
            let metadata = Metadata::new(url).with_size(size).with_offset(wanted.start);
            return Ok(Response::new(metadata, ByteStream::empty()));
        }
        Some(Err(error)) => error,
        _ => Error::new(ErrorKind::Range, "the server refused the range"),
    };
    Err(refusal.with_reply(416, status::reason(answer)))
}

fn describe(answer: &reqwest::Response, url: &Url) -> Metadata {
    let headers = answer.headers();
    let content_type = text(headers, CONTENT_TYPE).unwrap_or_default();
    let by_name = || MediaType::from_file_name(percent::decode(url.path_segments().next_back()?));
    let modified = text(headers, LAST_MODIFIED).and_then(|text| date::parse(&text));
    let disposition = headers.get(CONTENT_DISPOSITION);
    let mut metadata = Metadata::new(url)
        .with_media_type(MediaType::parse(&content_type).or_else(by_name))
        .with_charset(charset(&content_type))
        .with_modified(modified)
        .with_etag(text(headers, ETAG).filter(|etag| !etag.is_empty()))
        .with_name(disposition.and_then(|value| disposition::file_name(value.as_bytes())))
        .with_attribute("status", u64::from(answer.status().as_u16()))
        .with_attribute("version", format!("{:?}", answer.version()));
    for name in headers
        .keys()
        .filter(|name| !matches!(name.as_str(), "status" | "version"))
    {
        let values = headers.get_all(name).into_iter();
        let mut values: Vec<_> = values
            .map(|value| trace::without_password(name, value))
            .collect();
        let value = match values.len() {
            1 => Value::Text(values.remove(0)),
            _ => Value::List(values),
        };
        metadata = metadata.with_attribute(name.to_string(), value);
    }
    metadata
}

fn charset(content_type: &str) -> Option<Charset> {
    content_type
        .split([';', ','])
        .skip(1)
        .find_map(|parameter| {
            let (name, label) = parameter.split_once('=')?;
            let label = label.trim().trim_matches(['"', '\'']);
            name.trim()
                .eq_ignore_ascii_case("charset")
                .then(|| Charset::from_label(label))?
        })
}

fn location(headers: &HeaderMap, base: &Url) -> Result<Url> {
    let bytes = headers
        .get(LOCATION)
        .map_or(&[][..], |value| value.as_bytes());
    // Bytes that aren't UTF-8 must go back to the server as they came.
    let reference = percent::encode_invalid_utf8(bytes);
    base.join(&reference).map_err(|error| {
        let message = format!("the server redirects to a URL that can't be read: {error}");
        Error::new(ErrorKind::BadUrl, message).with_source(error)
    })
}

fn content_length(headers: &HeaderMap) -> Option<u64> {
    if headers.contains_key(TRANSFER_ENCODING) {
        return None;
    }
    // Some proxies repeat the length, with a comma between.
    text(headers, CONTENT_LENGTH)?
        .split(',')
        .next()?
        .trim()
        .parse()
        .ok()
}

pub(crate) fn content_range(headers: &HeaderMap) -> Option<ContentRange> {
    ContentRange::parse(&text(headers, CONTENT_RANGE)?)
}

/// The first header of this name.
pub(crate) fn text(headers: &HeaderMap, name: HeaderName) -> Option<String> {
    headers.get(name).map(|value| header_text(value.as_bytes()))
}

/// Headers were meant to be Latin-1, and are now mostly UTF-8.
pub(crate) fn header_text(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => Charset::WINDOWS_1252.decode(bytes).into_owned(),
    }
}
