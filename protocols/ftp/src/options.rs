//! What can be set for FTP alone.

use std::fmt;

/// FTP's own settings, for a [handler](crate::FtpHandler::with_options) or for one
/// [request](anyget_core::Request::with_options). `Debug` hides the account.
#[derive(Clone, PartialEq, Eq)]
pub struct FtpOptions {
    pub(crate) account: Option<Vec<u8>>,
    pub(crate) epsv: bool,
    pub(crate) pipelining: bool,
    pub(crate) trusts_pasv_address: bool,
}

impl FtpOptions {
    /// No account, with EPSV and pipelining, and the address that `PASV` names ignored.
    pub fn new() -> Self {
        Self {
            account: None,
            epsv: true,
            pipelining: true,
            trusts_pasv_address: false,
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
            .finish()
    }
}
