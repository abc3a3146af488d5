//! The TLS settings of a context.

use std::sync::{Arc, OnceLock};

use rustls::ClientConfig;

use crate::{ClientCertificate, Trust};

/// A version of TLS.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TlsVersion {
    /// TLS 1.2.
    #[default]
    V1_2,
    /// TLS 1.3.
    V1_3,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TlsSettings {
    pub(crate) trust: Trust,
    pub(crate) certificate: Option<ClientCertificate>,
    pub(crate) min_version: TlsVersion,
    /// Made at the first use. It holds the sessions that later connections resume.
    pub(super) shared_config: Arc<OnceLock<ClientConfig>>,
}

impl TlsSettings {
    /// Forgets the sessions, since one made under other settings must not be resumed.
    pub(crate) fn edit(&mut self) -> &mut Self {
        self.shared_config = Arc::default();
        self
    }
}
