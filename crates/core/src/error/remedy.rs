//! What a caller can change to get past an error.

/// A setting or action that would get past an [`Error`](crate::Error).
///
/// The error's hint says it in general words. A front end matches on this to name its own flag,
/// key or menu item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remedy {
    /// Give a user and password.
    GiveLogin,
    /// Give the account that an FTP server wants after the login.
    GiveAccount,
    /// Send a token in an `Authorization` header.
    GiveToken,
    /// Require TLS.
    RequireTls,
    /// Do not require TLS.
    AllowCleartext,
    /// Trust the server's certificate, or its authority.
    TrustCertificate,
    /// Allow the URL's scheme.
    AllowScheme,
    /// Allow redirects to the scheme.
    AllowRedirectScheme,
    /// Take an HTTP reply that has no status line.
    AllowHttp09,
    /// Leave out FTP's `EPSV` command.
    DisableEpsv,
    /// Connect to the address that FTP's `PASV` names.
    TrustPasvAddress,
    /// Do not ask for compressed content.
    DisableCompression,
    /// Allow more bytes.
    RaiseMaxSize,
    /// Allow more redirects.
    RaiseMaxRedirects,
    /// Let the process have more open files, or open fewer at once.
    RaiseOpenFileLimit,
    /// Make the folders that the destination lacks.
    CreateFolders,
    /// Do not obey `robots.txt`.
    IgnoreRobots,
    /// Ask for the server's own bytes.
    ReadRaw,
    /// Save the content, in place of showing it.
    Save,
    /// Name the networks whose browsers a gateway serves.
    AllowVisitors,
    /// Let a gateway reach a private address, or another service's port.
    AllowTarget,
    /// Add to the names that a gateway answers to.
    AddHostName,
    /// Listen on another address or port.
    ListenElsewhere,
    /// Keep cookies, and send them back.
    KeepCookies,
    /// Answer HTTP's Digest challenge.
    UseDigest,
    /// Show the server a certificate.
    GiveCertificate,
}

impl Remedy {
    pub(super) fn hint(self) -> &'static str {
        match self {
            Self::GiveLogin => "give a user and password",
            Self::GiveAccount => "give an account",
            Self::GiveToken => "send its token in an Authorization header",
            Self::RequireTls => "ask for TLS",
            Self::AllowCleartext => "if it need not be encrypted, do not require TLS",
            Self::TrustCertificate => "if you know the server, trust its CA or certificate",
            Self::AllowScheme => "add it to the allowed schemes",
            Self::AllowRedirectScheme => "to follow it, allow its scheme for redirects",
            Self::AllowHttp09 => "check the scheme and port, or allow HTTP/0.9",
            Self::DisableEpsv => "if the server can't take EPSV, turn that off",
            Self::TrustPasvAddress => {
                "if the data is on the machine that PASV names, trust that address"
            }
            Self::DisableCompression => "fetch it without compression",
            Self::RaiseMaxSize => "raise the limit",
            Self::RaiseMaxRedirects => "unless it is a loop, raise the limit",
            Self::RaiseOpenFileLimit => "raise this machine's limit on open files",
            Self::CreateFolders => "make the folder first",
            Self::IgnoreRobots => "if you have permission to copy it, ignore robots.txt",
            Self::ReadRaw => "read its source",
            Self::AllowVisitors => "name the networks that may use it",
            Self::AllowTarget => "allow that address or port",
            Self::AddHostName => "add that name to the gateway's",
            Self::ListenElsewhere => "choose another address or port",
            Self::KeepCookies => "it probably wants the cookie back, so keep cookies",
            Self::UseDigest => "give a user and password, and allow Digest",
            Self::GiveCertificate => "give a client certificate that it trusts",
            Self::Save => "save it",
        }
    }
}
