//! Which records an exchange becomes.

use std::time::SystemTime;

use anyget::{Error, ErrorKind, Handler, MediaType, Metadata, Request, Url};

use crate::description::Description;
use crate::format::{Head, Record, Spool, Writer, field};
use crate::key::{self, Variant};

const NOT_MODIFIED: &str = "http://netpreserve.org/warc/1.1/revisit/server-not-modified";

/// How a body ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Whole,
    /// It is all that a limit or a range asked for.
    Limited,
    TimedOut,
    Broken,
    Dropped,
}

impl Ending {
    pub(super) fn of_failure(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::Timeout => Self::TimedOut,
            ErrorKind::CutShort | ErrorKind::Broken => Self::Broken,
            _ => Self::Dropped,
        }
    }

    /// The value of `WARC-Truncated`.
    fn reason(self) -> Option<&'static str> {
        match self {
            Self::Whole => None,
            Self::Limited => Some("length"),
            Self::TimedOut => Some("time"),
            Self::Broken => Some("disconnect"),
            Self::Dropped => Some("unspecified"),
        }
    }
}

/// Where the bytes of an exchange come from.
pub(super) enum BodySource {
    /// The handler taps nothing, so they are those of its stream.
    Delivered,
    Tapped(MediaType),
    Http {
        request: Vec<u8>,
        reply: Vec<u8>,
        protocol: String,
        is_whole: bool,
    },
}

pub(super) struct Exchange {
    common: CommonFields,
    variant: Variant,
    pub(super) source: BodySource,
    pub(super) description: Option<Description>,
    pub(super) bytes: Spool,
    /// A line of JSON for each entry.
    pub(super) entries: Spool,
}

/// What all records of an exchange have in common.
struct CommonFields {
    target: Url,
    date: SystemTime,
    warcinfo_id: String,
}

impl CommonFields {
    fn record(&self, kind: &str, variant: &Variant, fields: impl FnOnce(Head) -> Head) -> Record {
        let mut record = Record::new(kind, self.date);
        let head = (record.head.with(field::TARGET, self.target.as_str()))
            .with(field::WARCINFO_ID, &self.warcinfo_id)
            .with_some(
                field::VARIANT,
                Some(variant.words()).filter(|it| !it.is_empty()),
            );
        record.head = fields(head);
        record
    }

    /// A record of a protocol other than HTTP.
    fn described(&self, kind: &str, variant: &Variant, what: &Description, end: Ending) -> Record {
        self.record(kind, variant, |head| {
            head.with(field::PROTOCOL, protocol_of(self.target.scheme()))
                .with_some(field::TRUNCATED, end.reason())
                .with(field::DESCRIPTION, what.to_json())
        })
    }
}

impl Exchange {
    pub(super) fn new(writer: &Writer, handler: &dyn Handler, request: &Request) -> Self {
        Self {
            common: CommonFields {
                target: key::target(request.url()),
                date: SystemTime::now(),
                warcinfo_id: writer.warcinfo_id().to_owned(),
            },
            variant: Variant::of(handler, request),
            source: BodySource::Delivered,
            description: None,
            bytes: writer.spool(),
            entries: writer.spool(),
        }
    }

    /// The record that replay looks for comes last, so a cut never leaves it without the others.
    pub(super) fn into_records(self, ending: Ending) -> Vec<Record> {
        let Self {
            common,
            variant,
            source,
            description,
            bytes,
            entries,
        } = self;
        let tapped = match source {
            BodySource::Delivered => None,
            BodySource::Tapped(media_type) => Some(media_type),
            BodySource::Http {
                request,
                reply,
                protocol,
                is_whole,
            } => {
                let has_no_payload = request.starts_with(b"HEAD ")
                    || matches!(reply.split(|&it| it == b' ').nth(1), Some(b"204" | b"304"));
                let ending = match ending {
                    _ if is_whole || has_no_payload => Ending::Whole,
                    Ending::Whole => Ending::Dropped,
                    ending => ending,
                };
                let variant = variant.without_raw();
                let mut request_record = common.record("request", &variant, |head| {
                    head.with(field::CONTENT_TYPE, "application/http;msgtype=request")
                });
                let mut response_record = common.record("response", &variant, |head| {
                    head.with(field::CONCURRENT_TO, &request_record.id)
                        .with(field::PROTOCOL, protocol)
                        .with_some(field::TRUNCATED, ending.reason())
                        .with(field::CONTENT_TYPE, "application/http;msgtype=response")
                });
                (
                    request_record.prefix,
                    response_record.prefix,
                    response_record.payload,
                ) = (request, reply, Some(bytes));
                return vec![request_record, response_record];
            }
        };
        let Some(what) = description else {
            return Vec::new();
        };
        match &what {
            Description::Stream(metadata) | Description::Listing { metadata, .. }
                if metadata.is_unchanged() =>
            {
                let fields = |head: Head| head.with(field::PROFILE, NOT_MODIFIED);
                vec![common.record("revisit", &variant, fields)]
            }
            Description::Stream(metadata) if !variant.is_metadata_only() => {
                let variant = if tapped.is_some() {
                    variant.without_raw()
                } else {
                    variant
                };
                let ending = match ending {
                    Ending::Whole if metadata.offset() > 0 => Ending::Limited,
                    ending => ending,
                };
                let media_type = tapped.or(metadata.media_type().cloned());
                let record = common.described("resource", &variant, &what, ending);
                vec![with_payload(
                    record,
                    media_type.unwrap_or(MediaType::BINARY),
                    bytes,
                )]
            }
            Description::Listing { .. } if !variant.is_metadata_only() => {
                let raw = tapped.map(|media_type| {
                    let metadata = Metadata::new(&common.target);
                    let what = Description::Stream(metadata.with_media_type(media_type.clone()));
                    let record = common.described("resource", &variant.with_raw(), &what, ending);
                    with_payload(record, media_type, bytes)
                });
                let mut record = common.described("metadata", &variant, &what, ending);
                let raw_id = raw.as_ref().map(|raw| &raw.id);
                record.head = record.head.with_some(field::CONCURRENT_TO, raw_id);
                let record =
                    with_payload(record, MediaType::from_static("application/jsonl"), entries);
                raw.into_iter().chain([record]).collect()
            }
            _ => vec![common.described("metadata", &variant, &what, Ending::Whole)],
        }
    }
}

fn with_payload(mut record: Record, media_type: MediaType, payload: Spool) -> Record {
    record.head = record.head.with(field::CONTENT_TYPE, media_type);
    record.payload = Some(payload);
    record
}

fn protocol_of(scheme: &str) -> &str {
    match scheme {
        "ftps" => "ftp",
        "gophers" => "gopher",
        "news" | "snews" | "nntps" => "nntp",
        "z39.50r" | "z39.50s" => "z39.50",
        // Any later HTTP has a head, and is recorded as an exchange.
        "http" | "https" => "http/0.9",
        scheme => scheme,
    }
}
