//! What can be set for FTP alone.

use std::fmt;
use std::net::IpAddr;

/// FTP's own settings, for a [handler](crate::FtpHandler::with_options) or for one
/// [request](anyget_core::Request::with_options). `Debug` hides the account.
#[derive(Clone, PartialEq, Eq)]
pub struct FtpOptions {
    pub(crate) account: Option<Vec<u8>>,
    pub(crate) epsv: bool,
    pub(crate) pipelining: bool,
    pub(crate) trusts_pasv_address: bool,
    pub(crate) is_active: bool,
    pub(crate) active_address: Option<IpAddr>,
    pub(crate) eprt: bool,
    pub(crate) ascii: bool,
    pub(crate) folder_method: FolderMethod,
}

/// How the folder of a URL is reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FolderMethod {
    /// One `CWD` for each folder (RFC 1738). If the server refuses, the other methods are tried.
    #[default]
    MultiCwd,
    /// One `CWD` with the whole path.
    SingleCwd,
    /// No `CWD`: each command names the whole path.
    NoCwd,
}

impl FtpOptions {
    /// No account, with EPSV and pipelining, and the address that `PASV` names ignored.
    pub fn new() -> Self {
        Self {
            account: None,
            epsv: true,
            pipelining: true,
            trusts_pasv_address: false,
            is_active: false,
            active_address: None,
            eprt: true,
            ascii: false,
            folder_method: FolderMethod::default(),
        }
    }

    /// Sets the account that some mainframes ask for after the password (`ACCT`).
    ///
    /// Like a password, it follows no redirect to another origin.
    #[must_use]
    pub fn with_account(mut self, account: impl Into<Vec<u8>>) -> Self {
        self.account = Some(account.into());
        self
    }

    /// Sets whether `EPSV` is tried before `PASV`. Some firewalls hang up on it.
    #[must_use]
    pub fn with_epsv(mut self, epsv: bool) -> Self {
        self.epsv = epsv;
        self
    }

    /// Sets whether data connections go to the address that `PASV` names.
    ///
    /// By default they go to the server itself, because that address is often wrong, and lets a
    /// server aim the client at any machine. An [`AddressRule`](anyget_core::AddressRule) still
    /// applies.
    #[must_use]
    pub fn with_pasv_address(mut self, trusted: bool) -> Self {
        self.trusts_pasv_address = trusted;
        self
    }

    /// Sets whether the server makes the data connections, to a port that we open.
    ///
    /// A connection from any address but the server's is turned away. No proxy can be in between.
    #[must_use]
    pub fn with_active_mode(mut self, is_active: bool) -> Self {
        self.is_active = is_active;
        self
    }

    /// In active mode, names this address to the server in place of our own, as behind a router.
    #[must_use]
    pub fn with_active_address(mut self, address: impl Into<Option<IpAddr>>) -> Self {
        self.active_address = address.into();
        self
    }

    /// Sets whether `EPRT` is tried before `PORT` in active mode. IPv6 has only `EPRT`.
    #[must_use]
    pub fn with_eprt(mut self, eprt: bool) -> Self {
        self.eprt = eprt;
        self
    }

    /// Fetches files as text, as `;type=a` does.
    #[must_use]
    pub fn with_ascii(mut self, ascii: bool) -> Self {
        self.ascii = ascii;
        self
    }

    /// Sets how the folder of a URL is reached.
    #[must_use]
    pub fn with_folder_method(mut self, method: FolderMethod) -> Self {
        self.folder_method = method;
        self
    }

    /// Sets whether commands may be sent before earlier ones are answered.
    ///
    /// A server that loses such commands is found out anyway, but that takes three seconds.
    #[must_use]
    pub fn with_pipelining(mut self, pipelining: bool) -> Self {
        self.pipelining = pipelining;
        self
    }
}

impl Default for FtpOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for FtpOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FtpOptions")
            .field("account", &self.account.as_ref().map(|_| "***"))
            .field("epsv", &self.epsv)
            .field("pipelining", &self.pipelining)
            .field("trusts_pasv_address", &self.trusts_pasv_address)
            .field("is_active", &self.is_active)
            .field("active_address", &self.active_address)
            .field("eprt", &self.eprt)
            .field("ascii", &self.ascii)
            .field("folder_method", &self.folder_method)
            .finish()
    }
}
