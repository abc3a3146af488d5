//! From the server's reply to a response.

use anyget_core::{
    ByteRange, ByteStream, Bytes, Charset, Error, ErrorKind, MediaType, Metadata, Redirect, Remedy,
    Request, Response, Result, Url, attribute,
};
use anyget_url::percent;
use hyper::header::{
    CONTENT_DISPOSITION, CONTENT_TYPE, ETAG, IF_UNMODIFIED_SINCE, LAST_MODIFIED, LOCATION, RANGE,
};
use hyper::{HeaderMap, StatusCode, Version};

use crate::content_range::ContentRange;
use crate::header::{text, without_password};
use crate::message::Message;
use crate::parts::{Part, Parts};
use crate::transport::{Reply, Transport};
use crate::{HttpOptions, coding, date, disposition, status};

const MAX_ERROR_PAGE: usize = 16 * 1024 * 1024;

/// Like [`interpret`] for a status of 400 or more, whose error then has the page.
pub(crate) async fn with_page(
    reply: Reply,
    message: Message,
    transport: Transport,
    request: &Request,
    options: &HttpOptions,
) -> Result<Response> {
    if is_answer_to_condition(&reply, &message) {
        return interpret(reply, message, transport, request, options);
    }
    let error = status::failure(&reply, &message);
    let response = content(reply, message, transport, request, options)?;
    let metadata = response.metadata().clone();
    let page = response.into_stream()?.into_bytes(MAX_ERROR_PAGE).await?;
    Err(error.with_page(metadata, Bytes::from(page)))
}

/// Whether an error status only says that the range or the date that we asked for does not fit.
fn is_answer_to_condition(reply: &Reply, message: &Message) -> bool {
    match reply.status {
        StatusCode::PRECONDITION_FAILED => message.header(IF_UNMODIFIED_SINCE).is_some(),
        StatusCode::RANGE_NOT_SATISFIABLE => message.range.is_some(),
        _ => false,
    }
}

pub(crate) fn interpret(
    reply: Reply,
    message: Message,
    transport: Transport,
    request: &Request,
    options: &HttpOptions,
) -> Result<Response> {
    if reply.version == Version::HTTP_09 && !options.http09 {
        let complaint = "the reply does not start with an HTTP status line";
        return Err(Error::new(ErrorKind::Protocol, complaint).with_remedy(Remedy::AllowHttp09));
    }
    let (url, headers) = (request.url(), &reply.headers);
    match reply.status.as_u16() {
        code @ (304 | 412)
            if code == 304 && message.is_conditional()
                || is_answer_to_condition(&reply, &message) =>
        {
            let metadata = describe(&reply, url).with_unchanged(true);
            Ok(Response::new(metadata, ByteStream::empty()))
        }
        300..=399 if options.redirect_pages => content(reply, message, transport, request, options),
        300..=399 if headers.get(LOCATION).is_some_and(|url| !url.is_empty()) => {
            let redirect = Redirect::to(location(headers, url)?);
            Ok(Response::new(describe(&reply, url), redirect))
        }
        416 if message.range.is_some() => past_the_end(&reply, message.range, url),
        // A 300 with no choice of its own holds a page of choices.
        code if code == 300 || reply.status.is_success() => {
            content(reply, message, transport, request, options)
        }
        _ => Err(status::failure(&reply, &message).with_page(describe(&reply, url), None)),
    }
}

fn content(
    reply: Reply,
    message: Message,
    transport: Transport,
    request: &Request,
    options: &HttpOptions,
) -> Result<Response> {
    let is_callers_range = message.range.is_none() && message.header(RANGE).is_some();
    let part = (reply.status == StatusCode::PARTIAL_CONTENT && !is_callers_range)
        .then(|| Part::of(&reply, message.range))
        .transpose()?;
    let metadata = describe(&reply, request.url());
    let mut metadata = match &part {
        Some(part) => metadata.with_offset(part.bytes.start).with_size(part.total),
        None if reply.status == StatusCode::NO_CONTENT => metadata.with_size(0),
        None => metadata.with_size(reply.content_length()),
    };
    let mut codings = coding::names(&reply.headers);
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
    let stream = match part {
        _ if request.is_metadata_only() => return Ok(Response::new(metadata, ByteStream::empty())),
        Some(part) => ByteStream::new(Parts::new(reply, part, message, transport)?),
        None => reply.into_content()?,
    };
    Ok(Response::new(metadata, coding::decode(stream, &codings)?))
}

/// A range that starts exactly at the end is empty, as it is in every other protocol.
fn past_the_end(reply: &Reply, range: Option<ByteRange>, url: &Url) -> Result<Response> {
    let size = ContentRange::of(&reply.headers).and_then(|range| range.total);
    let refusal = match range.zip(size).map(|(range, size)| range.within(size)) {
        Some(Ok(wanted)) if wanted.is_empty() => {
            let metadata = Metadata::new(url).with_size(size).with_offset(wanted.start);
            return Ok(Response::new(metadata, ByteStream::empty()));
        }
        Some(Err(error)) => error,
        _ => Error::new(ErrorKind::Range, "the server refused the range"),
    };
    Err(refusal.with_reply(416, reply.reason()))
}

fn describe(reply: &Reply, url: &Url) -> Metadata {
    let headers = &reply.headers;
    let content_type = text(headers, CONTENT_TYPE).unwrap_or_default();
    let by_name = || MediaType::from_file_name(percent::decode(url.path_segments().next_back()?));
    let modified = text(headers, LAST_MODIFIED).and_then(|text| date::parse(&text));
    // A proxy that is asked for an FTP file's exact bytes calls every file binary.
    let stated = MediaType::parse(&content_type)
        .filter(|it| url.scheme() != "ftp" || *it != MediaType::BINARY);
    let disposition = headers.get(CONTENT_DISPOSITION);
    // hyper makes up a status for HTTP/0.9, which has none.
    let status = (reply.version != Version::HTTP_09).then(|| reply.status.as_u16().into());
    let fields = (headers.iter()).map(|(name, value)| (name, without_password(name, value)));
    Metadata::new(url)
        .with_media_type(stated.or_else(by_name))
        .with_charset(charset(&content_type))
        .with_modified(modified)
        .with_etag(
            text(headers, ETAG)
                .filter(|it| !it.is_empty())
                .map(String::from),
        )
        .with_name(disposition.and_then(|value| disposition::file_name(value.as_bytes())))
        .with_value(attribute::HTTP_STATUS, status)
        .with_value(attribute::HTTP_VERSION, format!("{:?}", reply.version))
        .with_headers(fields.collect())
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
