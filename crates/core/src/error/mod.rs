//! The one error type.

mod kind;
mod remedy;
#[cfg(feature = "tls")]
pub(crate) mod tls;

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use anyget_text::printable;
use anyget_url::{ParseError, Url};

pub use kind::ErrorKind;
pub use remedy::Remedy;

use crate::{Bytes, Metadata, descriptors};

/// The result of anything in anyget that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// How many characters of a message, a URL or a server's words an error shows.
const MAX_QUOTED_CHARS: usize = 600;

/// A failure to open or read a URL.
///
/// It displays as one line that is safe in a terminal and holds no password: the URL, the cause,
/// the server's own words, and what to do.
///
/// ```
/// use anyget_core::{Error, ErrorKind};
///
/// let error = Error::new(ErrorKind::NotFound, "no such file").with_reply(550, "Failed to open.");
/// assert_eq!(error.to_string(), "no such file (the server said: 550 Failed to open.)");
/// assert_eq!(error.kind().exit_code(), 78);
/// ```
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    url: Option<Url>,
    server_code: Option<u32>,
    server_words: Option<String>,
    hint: Option<String>,
    remedy: Option<Remedy>,
    retryable: bool,
    busy: bool,
    retry_after: Option<Duration>,
    metadata: Option<Arc<Metadata>>,
    page: Option<Bytes>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

impl Error {
    /// An error whose message names the cause, in lower case and without a full stop.
    pub fn new(kind: ErrorKind, message: impl AsRef<str>) -> Self {
        Self(Box::new(Details {
            kind,
            message: quoted(message.as_ref()),
            url: None,
            server_code: None,
            server_words: None,
            hint: None,
            remedy: None,
            retryable: kind.is_transient(),
            busy: false,
            retry_after: None,
            metadata: None,
            page: None,
            source: None,
        }))
    }

    /// Names the URL that failed, unless one is named already. Its password is dropped.
    #[must_use]
    pub fn with_url(mut self, url: &Url) -> Self {
        self.0.url.get_or_insert_with(|| url.without_password());
        self
    }

    /// Adds the server's own code, if its protocol has codes, and its words.
    #[must_use]
    pub fn with_reply(mut self, code: impl Into<Option<u32>>, words: impl AsRef<str>) -> Self {
        let words: Vec<_> = words.as_ref().split_whitespace().collect();
        self.0.server_code = code.into();
        self.0.server_words = (!words.is_empty()).then(|| quoted(&words.join(" ")));
        self
    }

    /// Says what to do about it, in words that suit any front end.
    #[must_use]
    pub fn with_hint(mut self, hint: impl AsRef<str>) -> Self {
        self.0.hint = Some(quoted(hint.as_ref()));
        self
    }

    /// Names the setting or action that would get past it. That is also the hint, if it has none.
    #[must_use]
    pub fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    /// Says whether a retry may help, where the kind alone would mislead.
    #[must_use]
    pub fn with_retryable(mut self, retryable: bool) -> Self {
        self.0.retryable = retryable;
        self
    }

    /// Says whether the server wants fewer connections or requests. If so, a retry may help.
    #[must_use]
    pub fn with_busy(mut self, busy: bool) -> Self {
        self.0.busy = busy;
        self.0.retryable |= busy;
        self
    }

    /// Adds how long the server asks us to wait.
    #[must_use]
    pub fn with_retry_after(mut self, wait: impl Into<Option<Duration>>) -> Self {
        self.0.retry_after = wait.into();
        self
    }

    /// Adds what the server's refusal told, and its page if that was read.
    #[doc(hidden)]
    #[must_use]
    pub fn with_page(mut self, metadata: Metadata, page: impl Into<Option<Bytes>>) -> Self {
        (self.0.metadata, self.0.page) = (Some(Arc::new(metadata)), page.into());
        self
    }

    /// Keeps the underlying error for [`std::error::Error::source`]. It is not displayed.
    #[must_use]
    pub fn with_source(mut self, source: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.0.source = Some(Arc::new(source));
        self
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause alone, without the URL, the server's words or the hint.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The URL that failed, without its password.
    pub fn url(&self) -> Option<&Url> {
        self.0.url.as_ref()
    }

    /// The server's own code, such as 404 or 550.
    pub fn server_code(&self) -> Option<u32> {
        self.0.server_code
    }

    /// The server's own words, shortened and on one line.
    pub fn server_words(&self) -> Option<&str> {
        self.0.server_words.as_deref()
    }

    /// What to do about it.
    pub fn hint(&self) -> Option<&str> {
        (self.0.hint.as_deref()).or(self.0.remedy.map(Remedy::hint))
    }

    /// The setting or action that would get past it, for a front end to put in its own words.
    pub fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    /// Whether the same request may succeed later.
    pub fn is_retryable(&self) -> bool {
        self.0.retryable
    }

    /// Whether the server wants fewer connections or requests.
    pub fn is_busy(&self) -> bool {
        self.0.busy
    }

    /// How long the server asks us to wait before a retry.
    pub fn retry_after(&self) -> Option<Duration> {
        self.0.retry_after
    }

    /// The status and [headers](Metadata::headers) of an HTTP error.
    pub fn metadata(&self) -> Option<&Metadata> {
        self.0.metadata.as_deref()
    }

    pub(crate) fn page_content(&self) -> Option<&Bytes> {
        self.0.page.as_ref()
    }

    /// An error for a failed operation of the system: `doing`, then the system's reason.
    pub fn from_io(kind: ErrorKind, doing: impl fmt::Display, error: io::Error) -> Self {
        let reason = error.to_string();
        let reason = reason.split(" (os error").next().unwrap_or_default();
        let mut ours = Self::new(kind, format!("{doing}: {reason}"));
        ours.0.remedy = descriptors::is_shortage(&error).then_some(Remedy::RaiseOpenFileLimit);
        ours.with_source(error)
    }
}

fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED_CHARS) {
        Some((cut, _)) => format!("{}...", printable(&text[..cut])),
        None => printable(text).into_owned(),
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(url) = self.url() {
            write!(f, "{}: ", quoted(&url.readable()))?;
        }
        f.write_str(self.message())?;
        match (self.server_code(), self.server_words()) {
            (Some(code), Some(words)) => write!(f, " (the server said: {code} {words})")?,
            (Some(code), None) => write!(f, " (the server said: {code})")?,
            (None, Some(words)) => write!(f, " (the server said: {words})")?,
            (None, None) => {}
        }
        self.hint().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.source.as_deref().map(|source| source as _)
    }
}

impl From<ParseError> for Error {
    fn from(error: ParseError) -> Self {
        Self::new(ErrorKind::BadUrl, error.to_string()).with_source(error)
    }
}

impl From<std::convert::Infallible> for Error {
    fn from(never: std::convert::Infallible) -> Self {
        match never {}
    }
}

/// Takes the error as that of a connection, or gives back the [`Error`] that it carries.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        let error = match error.downcast::<Self>() {
            Ok(ours) => return ours,
            Err(error) => error,
        };
        #[cfg(feature = "tls")]
        if let Some(tls) = error.get_ref().and_then(|inner| inner.downcast_ref()) {
            return Self::from_tls(tls);
        }
        match error.kind() {
            io::ErrorKind::TimedOut => Self::from_io(ErrorKind::Timeout, "no answer", error),
            io::ErrorKind::UnexpectedEof => {
                Self::new(ErrorKind::CutShort, "the connection closed too early").with_source(error)
            }
            _ => Self::from_io(ErrorKind::Broken, "the connection broke", error),
        }
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        let kind = match error.kind() {
            ErrorKind::Timeout => io::ErrorKind::TimedOut,
            ErrorKind::CutShort | ErrorKind::EmptyReply => io::ErrorKind::UnexpectedEof,
            ErrorKind::NotFound => io::ErrorKind::NotFound,
            ErrorKind::AccessDenied | ErrorKind::Login => io::ErrorKind::PermissionDenied,
            ErrorKind::Protocol | ErrorKind::Limit => io::ErrorKind::InvalidData,
            _ => io::ErrorKind::Other,
        };
        Self::new(kind, error)
    }
}
