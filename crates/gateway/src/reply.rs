//! What goes back to the browser.

use anyget::text::printable;
use anyget::url::percent;
use anyget::{ByteStream, Charset, Metadata};
use hyper::StatusCode;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};

use crate::charset::BrowserCharset;
use crate::length::confirmed;
use crate::links::Mode;

pub(crate) struct Reply {
    pub(crate) status: StatusCode,
    pub(crate) headers: HeaderMap,
    pub(crate) body: ByteStream,
}

/// How to write text for one browser.
#[derive(Clone, Copy)]
pub(crate) struct BrowserProfile {
    /// The charset to convert to. Without one, pages are in UTF-8 and plain text stays as it is.
    pub(crate) charset: Option<BrowserCharset>,
    /// Browsers from before the Host header take `text/html; charset=x` for an unknown type.
    pub(crate) reads_parameters: bool,
    /// A browser names HTML among what it accepts. A program such as curl does not, and wants bytes.
    pub(crate) wants_pages: bool,
    pub(crate) is_phone: bool,
}

impl BrowserProfile {
    pub(crate) fn new(headers: &HeaderMap, charset: Option<BrowserCharset>) -> Self {
        let says = |name, word| {
            let mut values = headers.get_all(name).iter();
            values.any(|value| value.to_str().is_ok_and(|value| value.contains(word)))
        };
        Self {
            charset,
            reads_parameters: headers.contains_key(header::HOST),
            wants_pages: says(header::ACCEPT, "text/html"),
            is_phone: says(header::USER_AGENT, "Mobi"),
        }
    }

    pub(crate) fn page_charset(self) -> BrowserCharset {
        self.charset.unwrap_or(BrowserCharset::UTF_8)
    }

    pub(crate) fn content_type(self, media_type: &str, charset: impl std::fmt::Display) -> String {
        match self.reads_parameters {
            true => format!("{media_type}; charset={charset}"),
            false => media_type.to_owned(),
        }
    }

    /// A reply with a whole page.
    pub(crate) fn page(self, html: String) -> Reply {
        let bytes = self.page_charset().encode_html(html);
        let length = bytes.len() as u64;
        self.encoded_page(ByteStream::from_bytes(bytes))
            .with_length(Some(length))
    }

    pub(crate) fn encoded_page(self, body: ByteStream) -> Reply {
        Reply::new(&self.content_type("text/html", self.page_charset()), body)
    }
}

impl Reply {
    pub(crate) fn new(content_type: &str, body: ByteStream) -> Self {
        let reply = Self {
            status: StatusCode::OK,
            headers: HeaderMap::new(),
            body,
        };
        reply.with_header(header::CONTENT_TYPE, content_type)
    }

    pub(crate) fn with_status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    /// Adds a header, unless the value is not fit for one.
    pub(crate) fn with_header(mut self, name: HeaderName, value: &str) -> Self {
        if let Ok(value) = HeaderValue::from_str(value) {
            self.headers.insert(name, value);
        }
        self
    }

    /// Promises a length. A body of another length is broken off before it could look whole.
    pub(crate) fn with_length(mut self, length: Option<u64>) -> Self {
        if let Some(length) = length {
            self.headers.insert(header::CONTENT_LENGTH, length.into());
            self.body = confirmed(self.body, length);
        }
        self
    }

    /// Gives the resource's date, and the name under which to save it.
    pub(crate) fn with_name_and_date(mut self, metadata: &Metadata, disposition: &str) -> Self {
        // The date format has no years before 1970.
        if let Some(time) = metadata.modified().filter(|time| time.to_unix() >= 0) {
            let date = httpdate::fmt_http_date(time.to_system_time());
            self = self.with_header(header::LAST_MODIFIED, &date);
        }
        let name = file_name(metadata);
        let mut value = match plain_name(&name) {
            plain if plain.is_empty() => disposition.to_owned(),
            plain => format!("{disposition}; filename=\"{plain}\""),
        };
        // Today's browsers prefer this form (RFC 8187), and old ones skip it.
        if !name.is_ascii() && name.len() <= MAX_NAME_BYTES {
            value += &format!(
                "; filename*=UTF-8''{}",
                percent::encode_component(name.as_bytes())
            );
        }
        self.with_header(header::CONTENT_DISPOSITION, &value)
    }

    /// Forbids scripts, and on our own origin all that our pages do without.
    pub(crate) fn with_security_headers(self, mode: Mode) -> Self {
        let policy = header::CONTENT_SECURITY_POLICY;
        match mode {
            Mode::Proxy => self.with_header(policy, "script-src 'none'"),
            Mode::Site => self
                .with_header(policy, OWN_POLICY)
                .with_header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
                .with_header(header::VARY, "Accept, Cookie, User-Agent")
                .with_header(header::REFERRER_POLICY, "no-referrer")
                .with_header(RESOURCE_POLICY.clone(), "same-origin"),
        }
    }
}

/// A browser shows an image or a sound in a page of its own making, which needs those sources.
const OWN_POLICY: &str = "default-src 'none'; img-src 'self'; media-src 'self'; \
    style-src 'self' 'unsafe-inline'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

static RESOURCE_POLICY: HeaderName = HeaderName::from_static("cross-origin-resource-policy");

/// The longest name that common file systems take.
const MAX_NAME_BYTES: usize = 255;

fn file_name(metadata: &Metadata) -> String {
    let segment = metadata.url().path_segments().next_back();
    let segment = percent::decode(segment.unwrap_or_default());
    let segment = Charset::detect(&segment).decode(&segment);
    let name = metadata.name().unwrap_or(&segment);
    let name = name.rsplit(['/', '\\']).next().unwrap_or(name);
    printable(name.trim_start_matches(['.', ' '])).into_owned()
}

/// The name in a form that any old system can store.
fn plain_name(name: &str) -> String {
    const MAX_LENGTH: usize = 100;
    let mut name = BrowserCharset::ASCII.encode_text(name);
    name.drain(..name.len().saturating_sub(MAX_LENGTH));
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"+-. ".contains(&byte);
    let plain = name
        .into_iter()
        .map(|b| if is_plain(b) { b.into() } else { '_' });
    plain.skip_while(|c| matches!(c, '.' | ' ')).collect()
}
