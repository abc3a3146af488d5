//! What is known of a resource before it is read.

pub mod attribute;
pub(crate) mod attributes;
pub(crate) mod entry;
pub(crate) mod headers;
pub(crate) mod media_type;
pub(crate) mod timestamp;

use std::borrow::Cow;

use anyget_text::Charset;
use anyget_url::Url;

use crate::{Attributes, Headers, MediaType, Timestamp, Value};
use attribute::Key;
use attributes::ValueType;

/// What a server tells of a resource. Its texts are the server's, and may hold control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Metadata {
    url: Url,
    media_type: Option<MediaType>,
    charset: Option<Charset>,
    size: Option<u64>,
    offset: u64,
    modified: Option<Timestamp>,
    etag: Option<String>,
    name: Option<String>,
    total_entries: Option<u64>,
    converted: bool,
    unchanged: bool,
    attributes: Attributes,
}

impl Metadata {
    /// Metadata with nothing but the URL, which keeps its fragment and loses its password.
    pub fn new(url: &Url) -> Self {
        Self {
            url: url.without_password(),
            media_type: None,
            charset: None,
            size: None,
            offset: 0,
            modified: None,
            etag: None,
            name: None,
            total_entries: None,
            converted: false,
            unchanged: false,
            attributes: Attributes::default(),
        }
    }

    /// Sets the [`media_type`](Self::media_type).
    #[must_use]
    pub fn with_media_type(mut self, media_type: impl Into<Option<MediaType>>) -> Self {
        self.media_type = media_type.into();
        self
    }

    /// Sets the [`charset`](Self::charset).
    #[must_use]
    pub fn with_charset(mut self, charset: impl Into<Option<Charset>>) -> Self {
        self.charset = charset.into();
        self
    }

    /// Sets the [`size`](Self::size) of the whole resource.
    #[must_use]
    pub fn with_size(mut self, size: impl Into<Option<u64>>) -> Self {
        self.size = size.into();
        self
    }

    /// Sets the [`offset`](Self::offset) at which the stream starts.
    #[must_use]
    pub fn with_offset(mut self, offset: u64) -> Self {
        self.offset = offset;
        self
    }

    /// Sets when it was [`modified`](Self::modified).
    #[must_use]
    pub fn with_modified(mut self, time: impl Into<Option<Timestamp>>) -> Self {
        self.modified = time.into();
        self
    }

    /// Sets the [`etag`](Self::etag).
    #[must_use]
    pub fn with_etag(mut self, etag: impl Into<Option<String>>) -> Self {
        self.etag = etag.into();
        self
    }

    /// Sets the suggested [`name`](Self::name).
    #[must_use]
    pub fn with_name(mut self, name: impl Into<Option<String>>) -> Self {
        self.name = name.into();
        self
    }

    /// Sets the [`total_entries`](Self::total_entries).
    #[must_use]
    pub fn with_total_entries(mut self, total: impl Into<Option<u64>>) -> Self {
        self.total_entries = total.into();
        self
    }

    /// Says whether the stream [is converted](Self::is_converted).
    #[must_use]
    pub fn with_converted(mut self, converted: bool) -> Self {
        self.converted = converted;
        self
    }

    /// Says whether the resource [is unchanged](Self::is_unchanged).
    #[must_use]
    pub fn with_unchanged(mut self, unchanged: bool) -> Self {
        self.unchanged = unchanged;
        self
    }

    /// Sets a fact of the protocol's own by its typed key. `None` sets nothing.
    #[must_use]
    pub fn with_value<T: ValueType>(mut self, key: Key<T>, value: impl Into<Option<T>>) -> Self {
        self.attributes.set_value(key, value.into());
        self
    }

    /// Sets a fact of the protocol's own by its name.
    #[must_use]
    pub fn with_attribute(
        mut self,
        name: impl Into<Cow<'static, str>>,
        value: impl Into<Value>,
    ) -> Self {
        self.attributes.set(name.into(), value.into());
        self
    }

    /// Sets the [`headers`](Self::headers).
    #[must_use]
    pub fn with_headers(mut self, headers: Headers) -> Self {
        self.attributes.set_headers(headers);
        self
    }

    /// The URL that answered, after any redirects, with its fragment and without a password.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The media type, as declared or as the name suggests.
    pub fn media_type(&self) -> Option<&MediaType> {
        self.media_type.as_ref()
    }

    /// The charset that the server declares.
    pub fn charset(&self) -> Option<Charset> {
        self.charset
    }

    /// The exact size in bytes of the whole resource, even when the stream is a range of it.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The place in the resource of the stream's first byte.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// When it was changed or posted.
    pub fn modified(&self) -> Option<Timestamp> {
        self.modified
    }

    /// A token that changes whenever the content does, such as HTTP's `ETag`.
    pub fn etag(&self) -> Option<&str> {
        self.etag.as_deref()
    }

    /// The file name that the server or handler suggests. It has not been made safe to use.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// How many entries the server says that there are, whatever the limit.
    pub fn total_entries(&self) -> Option<u64> {
        self.total_entries
    }

    /// Whether the bytes were changed on the way, as by decompression, and so can't be resumed.
    pub fn is_converted(&self) -> bool {
        self.converted
    }

    /// Whether the body is empty because a condition of the request, a date or an ETag, did not hold.
    pub fn is_unchanged(&self) -> bool {
        self.unchanged
    }

    /// The header fields of the reply, if it came over HTTP.
    pub fn headers(&self) -> Option<&Headers> {
        self.attributes.headers()
    }

    /// The protocol's own facts.
    pub fn attributes(&self) -> &Attributes {
        &self.attributes
    }
}
