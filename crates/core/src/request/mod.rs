//! What a caller asks for.

mod convert;
mod follow;
mod login;
mod options;
mod range;
mod words;

use std::any::Any;

use anyget_text::Charset;
use anyget_url::Url;

pub use login::Login;
use options::Options;
pub use range::ByteRange;
pub use words::encode_words;

use crate::{EntryKind, Timestamp, TransferLog};

/// A URL, and how to open it.
///
/// ```
/// use anyget_core::{ByteRange, Login, Request};
///
/// let request = "ftp://ftp.example/pub/big.iso".parse::<Request>()?
///     .with_login(Login::new("ann", "secret"))
///     .with_range(ByteRange::tail(512));
/// assert_eq!(request.login().unwrap().user(), b"ann");
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Request {
    url: Url,
    redirects: Option<Box<Redirects>>,
    trusts_redirects: bool,
    /// Whether a link has led away from the server that the caller named.
    is_linked_away: bool,
    login: Option<Login>,
    host_login: Option<Login>,
    range: Option<ByteRange>,
    resuming: bool,
    metadata_only: bool,
    raw: bool,
    hidden_entries: bool,
    requires_tls: bool,
    limit: Option<u64>,
    kind_limits: Vec<(EntryKind, u64)>,
    if_modified_since: Option<Timestamp>,
    if_unmodified_since: Option<Timestamp>,
    if_none_match: Option<Box<str>>,
    charset: Option<Charset>,
    options: Options,
}

/// Where redirects have led a request from.
#[derive(Clone, Debug)]
struct Redirects {
    /// The URL whose origin the caller's secrets are meant for.
    first: Url,
    previous: Url,
}

impl Request {
    /// A plain request for all of a URL.
    pub fn new(url: Url) -> Self {
        Self {
            url,
            redirects: None,
            trusts_redirects: false,
            is_linked_away: false,
            login: None,
            host_login: None,
            range: None,
            resuming: false,
            metadata_only: false,
            raw: false,
            hidden_entries: false,
            requires_tls: false,
            limit: None,
            kind_limits: Vec::new(),
            if_modified_since: None,
            if_unmodified_since: None,
            if_none_match: None,
            charset: None,
            options: Options::default(),
        }
    }

    /// Logs in with this, in place of the URL's login. It follows no redirect to another origin.
    #[must_use]
    pub fn with_login(mut self, login: impl Into<Option<Login>>) -> Self {
        self.login = login.into();
        self
    }

    /// Lets the login, and HTTP's login headers, follow a redirect to any origin.
    #[must_use]
    pub fn with_trusted_redirects(mut self, trusted: bool) -> Self {
        self.trusts_redirects = trusted;
        self
    }

    /// Records in this log what happens when a client opens the request.
    #[must_use]
    pub fn with_log(self, log: TransferLog) -> Self {
        self.with_options(log)
    }

    /// Asks for exactly these bytes.
    #[must_use]
    pub fn with_range(mut self, range: impl Into<Option<ByteRange>>) -> Self {
        self.range = range.into();
        self.resuming = false;
        self
    }

    /// Asks to start at this byte if the server can, and else earlier.
    ///
    /// [`Metadata::offset`](crate::Metadata::offset) tells where the content does start.
    #[must_use]
    pub fn with_resume_from(mut self, offset: u64) -> Self {
        self.range = Some(ByteRange::starting_at(offset));
        self.resuming = true;
        self
    }

    /// Asks for the metadata alone. The body is of the usual kind, but empty.
    #[must_use]
    pub fn with_metadata_only(mut self, metadata_only: bool) -> Self {
        self.metadata_only = metadata_only;
        self
    }

    /// Asks for the server's own bytes: a menu or a folder comes as a stream, not as a listing.
    #[must_use]
    pub fn with_raw(mut self, raw: bool) -> Self {
        self.raw = raw;
        self
    }

    /// Asks for the entries that a server lists only on request, such as FTP's dot files.
    #[must_use]
    pub fn with_hidden_entries(mut self, wanted: bool) -> Self {
        self.hidden_entries = wanted;
        self
    }

    /// Demands TLS, by an upgrade where the scheme has one, or else a failure.
    #[must_use]
    pub fn with_required_tls(mut self, required: bool) -> Self {
        self.requires_tls = required;
        self
    }

    /// Asks for this many entries at most: the best hits, the newest articles, else the first.
    #[must_use]
    pub fn with_limit(mut self, entries: impl Into<Option<u64>>) -> Self {
        self.limit = entries.into();
        self
    }

    /// Like [`with_limit`](Self::with_limit), but only for listings of this kind of entry.
    #[must_use]
    pub fn with_limit_for(mut self, kind: EntryKind, entries: u64) -> Self {
        self.kind_limits.retain(|&(limited, _)| limited != kind);
        self.kind_limits.push((kind, entries));
        self
    }

    /// Asks for the content only if it is newer than this.
    ///
    /// If it is not, the body is empty and the metadata [is unchanged](crate::Metadata::is_unchanged).
    #[must_use]
    pub fn with_if_modified_since(mut self, time: impl Into<Option<Timestamp>>) -> Self {
        self.if_modified_since = time.into();
        self
    }

    /// Asks for the content only if it is no newer than this.
    ///
    /// If it is newer, the body is empty and the metadata [is unchanged](crate::Metadata::is_unchanged),
    /// as for any other condition that does not hold.
    #[must_use]
    pub fn with_if_unmodified_since(mut self, time: impl Into<Option<Timestamp>>) -> Self {
        self.if_unmodified_since = time.into();
        self
    }

    /// Asks for the content only if its [ETag](crate::Metadata::etag) is not this one.
    ///
    /// If it is, the body is empty and the metadata [is unchanged](crate::Metadata::is_unchanged).
    #[must_use]
    pub fn with_if_none_match(mut self, etag: impl Into<Option<String>>) -> Self {
        self.if_none_match = etag.into().map(Into::into);
        self
    }

    /// Names the server's charset, for the names in a listing and the words of a search.
    #[must_use]
    pub fn with_charset(mut self, charset: impl Into<Option<Charset>>) -> Self {
        self.charset = charset.into();
        self
    }

    /// Adds a protocol's own options, in place of its handler's. Other protocols ignore them.
    #[must_use]
    pub fn with_options<T: Any + Send + Sync>(mut self, options: T) -> Self {
        self.options.insert(options);
        self
    }

    /// The URL to open.
    pub fn url(&self) -> &Url {
        &self.url
    }

    /// The login to use: the request's, else the URL's, else the one that the client has for the host.
    pub fn login(&self) -> Option<Login> {
        let at_origin = self.trusts_redirects || !self.is_redirected_away();
        let named = (self.login.clone().filter(|_| at_origin))
            .or_else(|| Login::from_url(&self.url))
            .or_else(|| Login::from_url(&self.redirects.as_ref()?.first).filter(|_| at_origin));
        match named {
            Some(login) if login.password().is_some() => Some(login),
            user_alone => self.host_login.clone().or(user_alone),
        }
    }

    /// Whether the URL has the scheme, host and port that the caller named, and so may get secrets.
    pub fn is_at_first_origin(&self) -> bool {
        !self.is_linked_away && !self.is_redirected_away()
    }

    /// Whether the caller's logins may follow a redirect to any origin.
    pub fn trusts_redirects(&self) -> bool {
        self.trusts_redirects && !self.is_linked_away
    }

    /// The URL whose server redirected us here.
    pub fn redirected_from(&self) -> Option<&Url> {
        self.redirects.as_ref().map(|redirects| &redirects.previous)
    }

    /// The log that the caller wants kept.
    pub fn log(&self) -> Option<&TransferLog> {
        self.options()
    }

    /// The bytes wanted.
    ///
    /// A handler starts there or earlier, and says where in the metadata's offset. It may run on
    /// past the end. The client trims the rest.
    pub fn range(&self) -> Option<ByteRange> {
        self.range
    }

    /// Whether the range is only a wish, as set by [`with_resume_from`](Self::with_resume_from).
    pub fn is_resuming(&self) -> bool {
        self.resuming
    }

    /// Whether only the metadata is wanted.
    pub fn is_metadata_only(&self) -> bool {
        self.metadata_only
    }

    /// Whether the server's own bytes are wanted.
    pub fn is_raw(&self) -> bool {
        self.raw
    }

    /// Whether the entries are wanted that a server lists only on request.
    pub fn wants_hidden_entries(&self) -> bool {
        self.hidden_entries
    }

    /// Whether nothing may go unencrypted.
    pub fn requires_tls(&self) -> bool {
        self.requires_tls
    }

    /// The most entries wanted of any listing.
    pub fn limit(&self) -> Option<u64> {
        self.limit
    }

    /// The most entries wanted of a listing of this kind of entry.
    pub fn limit_for(&self, kind: EntryKind) -> Option<u64> {
        let own = self.kind_limits.iter().find(|limit| limit.0 == kind);
        own.map(|limit| limit.1).into_iter().chain(self.limit).min()
    }

    /// The time since which the content must have changed.
    ///
    /// A handler may ignore it: the client compares it with the date in the metadata.
    pub fn if_modified_since(&self) -> Option<Timestamp> {
        self.if_modified_since
    }

    /// The time since which the content must not have changed. A handler may ignore this too.
    pub fn if_unmodified_since(&self) -> Option<Timestamp> {
        self.if_unmodified_since
    }

    /// The ETag that the content must not have. A handler may ignore this too.
    pub fn if_none_match(&self) -> Option<&str> {
        self.if_none_match.as_deref()
    }

    /// The server's charset, if the caller named it.
    pub fn charset(&self) -> Option<Charset> {
        self.charset
    }

    /// A protocol's own options, if the caller set them.
    pub fn options<T: Any>(&self) -> Option<&T> {
        self.options.get()
    }

    /// Sets the login that the client holds for this URL's host. It lasts until a redirect.
    #[doc(hidden)]
    #[must_use]
    pub fn with_host_login(mut self, login: Option<Login>) -> Self {
        self.host_login = login;
        self
    }

    fn is_redirected_away(&self) -> bool {
        (self.redirects.as_ref()).is_some_and(|it| it.first.origin() != self.url.origin())
    }
}
