//! The kinds of failure, and their exit codes.

/// What went wrong, in the terms that a caller can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No handler serves the scheme.
    UnknownScheme,
    /// The scheme has a handler, but may not be used here, as after a redirect.
    SchemeNotAllowed,
    /// A setting can't be read, or can't be honoured for this URL.
    Usage,
    /// The URL can't be read, or names nothing in its scheme.
    BadUrl,
    /// The proxy's name is not known.
    ProxyNotFound,
    /// The host's name is not known.
    HostNotFound,
    /// No connection could be made.
    Connect,
    /// The server answered that it can't serve us now.
    Unavailable,
    /// The [`AddressRule`](crate::AddressRule) refuses the address or port.
    AddressRefused,
    /// The reply was not understood.
    Protocol,
    /// The reply or file passes one of the documented bounds.
    Limit,
    /// The server reported a failure of its own.
    Server,
    /// The server does not let us have the resource.
    AccessDenied,
    /// The content ended before it was whole.
    CutShort,
    /// An HTTP error status, which [`Error::server_code`](crate::Error::server_code) gives.
    Status,
    /// Output could not be written.
    Write,
    /// A time limit passed.
    Timeout,
    /// The range can't be served.
    Range,
    /// TLS could not be set up.
    Tls,
    /// A local file could not be read.
    ReadFile,
    /// There were more redirects than allowed.
    TooManyRedirects,
    /// The server closed the connection without a word.
    EmptyReply,
    /// The connection broke.
    Broken,
    /// The server's certificate is not trusted.
    Certificate,
    /// The content is larger than the caller allows.
    TooLarge,
    /// A login is needed, or was refused.
    Login,
    /// The resource, or a required anchor, does not exist.
    NotFound,
    /// Our own certificate or its key can't be used.
    ClientCertificate,
    /// The content does not have the checksum that the caller expects.
    Checksum,
    /// Another thread cancelled the blocking call.
    Cancelled,
}

impl ErrorKind {
    /// The exit code of the command line for this kind, which is also curl's if it is below 120.
    pub fn exit_code(self) -> u8 {
        match self {
            Self::UnknownScheme | Self::SchemeNotAllowed => 1,
            Self::Usage => 2,
            Self::BadUrl => 3,
            Self::ProxyNotFound => 5,
            Self::HostNotFound => 6,
            Self::Connect | Self::Unavailable | Self::AddressRefused => 7,
            Self::Protocol | Self::Limit | Self::Server => 8,
            Self::AccessDenied => 9,
            Self::CutShort => 18,
            Self::Status => 22,
            Self::Write => 23,
            Self::Timeout => 28,
            Self::Range => 33,
            Self::Tls => 35,
            Self::ReadFile => 37,
            Self::Cancelled => 42,
            Self::TooManyRedirects => 47,
            Self::EmptyReply => 52,
            Self::Broken => 56,
            Self::ClientCertificate => 58,
            Self::Certificate => 60,
            Self::TooLarge => 63,
            Self::Login => 67,
            Self::NotFound => 78,
            Self::Checksum => 121,
        }
    }

    pub(super) fn is_transient(self) -> bool {
        matches!(
            self,
            Self::Connect
                | Self::Unavailable
                | Self::CutShort
                | Self::Timeout
                | Self::EmptyReply
                | Self::Broken
        )
    }
}
