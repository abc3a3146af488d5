//! TLS for every scheme.

use std::sync::{Arc, OnceLock};

use anyget_url::Host;
use rustls::pki_types::ServerName;
use rustls::sign::SingleCertAndKey;
use rustls::{AlertDescription, CertificateError, ClientConfig, PeerIncompatible};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::endpoint::literal_address;
use super::verifier::{Verifier, is_ca_as_server};
use crate::time_limit::within;
use crate::{
    ClientCertificate, Connection, Context, Endpoint, Error, ErrorKind, Remedy, Result, TraceKind,
    TransferLog, Trust,
};

const WHAT_TLS_NEEDS: &str =
    "the server must offer TLS 1.2 or later, with ECDHE and GCM or ChaCha20";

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
    shared_config: Arc<OnceLock<ClientConfig>>,
}

impl TlsSettings {
    /// Forgets the sessions, since one made under other settings must not be resumed.
    pub(crate) fn edit(&mut self) -> &mut Self {
        self.shared_config = Arc::default();
        self
    }
}

impl Context {
    /// Connects to an endpoint that speaks TLS from the first byte.
    pub async fn connect_tls(&self, endpoint: &Endpoint) -> Result<Connection> {
        self.connect(endpoint)
            .await?
            .start_tls(endpoint.host())
            .await
    }

    /// TLS settings with no ALPN and a session store of their own.
    ///
    /// With `name`, certificates are checked against that, whatever name is dialled.
    #[doc(hidden)]
    pub fn tls_config(&self, name: Option<&Host>) -> Result<ClientConfig> {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let settings = &self.settings().tls;
        let verifier = Verifier {
            authorities: Arc::clone(&settings.trust.0),
            algorithms: provider.signature_verification_algorithms,
            name: name.map(server_name).transpose()?,
        };
        let versions = match settings.min_version {
            TlsVersion::V1_2 => rustls::DEFAULT_VERSIONS,
            TlsVersion::V1_3 => &[&rustls::version::TLS13],
        };
        let builder = ClientConfig::builder_with_provider(provider)
            .with_protocol_versions(versions)
            .map_err(|error| Error::from_tls(&error))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        Ok(match settings.certificate.clone() {
            Some(own) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(own.0))),
            None => builder.with_no_client_auth(),
        })
    }

    /// TLS settings with no ALPN, whose session store is shared by all who have the same settings.
    #[doc(hidden)]
    pub fn shared_tls_config(&self) -> Result<ClientConfig> {
        let shared = &self.settings().tls.shared_config;
        if let Some(config) = shared.get() {
            return Ok(config.clone());
        }
        let config = self.tls_config(None)?;
        Ok(shared.get_or_init(|| config).clone())
    }

    /// Shakes hands over any transport. Handshakes that share `config` resume its sessions.
    #[doc(hidden)]
    pub async fn tls_handshake<T: AsyncRead + AsyncWrite + Unpin>(
        &self,
        config: Arc<ClientConfig>,
        host: &Host,
        transport: T,
    ) -> Result<TlsStream<T>> {
        let handshake = TlsConnector::from(config).connect(server_name(host)?, transport);
        let complaint = "the TLS handshake did not end in";
        let stream = within(self.connect_timeout(), handshake, complaint)
            .await?
            .map_err(
                |error| match error.get_ref().and_then(|inner| inner.downcast_ref()) {
                    Some(tls) => Error::from_tls(tls),
                    None => Error::from_broken_handshake(error),
                },
            )?;
        TransferLog::record_current(|report, now| report.tls_time = now);
        if let Some(suite) = stream.get_ref().1.negotiated_cipher_suite() {
            self.trace(
                TraceKind::Note,
                format_args!("TLS with {:?}", suite.suite()),
            );
        }
        Ok(stream)
    }
}

impl Connection {
    /// Goes on in TLS, checking that the server is `host`.
    ///
    /// Unread bytes are dropped, since anyone could have slipped them in before the handshake.
    pub async fn start_tls(self, host: &Host) -> Result<Self> {
        let config = Arc::new(self.context.tls_config(None)?);
        let stream = self.context.tls_handshake(config, host, self.transport);
        Ok(Self::new(stream.await?, &self.context))
    }
}

impl Error {
    /// The error for a connection that ended during the handshake, which is how old servers refuse.
    #[doc(hidden)]
    pub fn from_broken_handshake(error: std::io::Error) -> Self {
        Self::from_io(ErrorKind::Tls, "the TLS handshake broke off", error)
            .with_hint(WHAT_TLS_NEEDS)
            .with_retryable(true)
    }

    /// The error for a failure of TLS.
    #[doc(hidden)]
    pub fn from_tls(error: &rustls::Error) -> Self {
        let distrusted = |reason: &str| {
            let message = format!("the server's certificate is not trusted: {reason}");
            Self::new(ErrorKind::Certificate, message)
        };
        let ours = match error {
            _ if is_ca_as_server(error) => {
                distrusted("it is self-signed").with_remedy(Remedy::TrustCertificate)
            }
            rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer) => {
                distrusted("its issuer is unknown").with_remedy(Remedy::TrustCertificate)
            }
            rustls::Error::InvalidCertificate(reason) => distrusted(&reason.to_string())
                .with_hint("check the host's name and this machine's clock"),
            rustls::Error::InvalidMessage(_) => {
                Self::new(ErrorKind::Tls, "the server does not speak TLS on this port")
                    .with_hint("check the scheme and port")
            }
            rustls::Error::PeerIncompatible(
                PeerIncompatible::ServerDoesNotSupportTls12Or13
                | PeerIncompatible::ServerTlsVersionIsDisabledByOurConfig,
            )
            | rustls::Error::AlertReceived(AlertDescription::ProtocolVersion) => Self::new(
                ErrorKind::Tls,
                "the server offers only TLS before 1.2, or before the version demanded",
            )
            .with_hint(WHAT_TLS_NEEDS),
            rustls::Error::AlertReceived(
                AlertDescription::CertificateRequired
                | AlertDescription::BadCertificate
                | AlertDescription::UnknownCA,
            ) => {
                let message = "the server wants a client certificate, or refused the one given";
                Self::new(ErrorKind::Tls, message).with_remedy(Remedy::GiveCertificate)
            }
            // The server does not say which of our offers it lacks.
            rustls::Error::AlertReceived(
                AlertDescription::HandshakeFailure | AlertDescription::InsufficientSecurity,
            ) => {
                let message = "the server refused the TLS handshake: it may offer only RSA key \
                    exchange, old ciphers or TLS before 1.2, or want a client certificate";
                Self::new(ErrorKind::Tls, message).with_hint(WHAT_TLS_NEEDS)
            }
            rustls::Error::PeerIncompatible(_) => {
                Self::new(ErrorKind::Tls, format!("TLS failed: {error}")).with_hint(WHAT_TLS_NEEDS)
            }
            _ => Self::new(ErrorKind::Tls, format!("TLS failed: {error}")),
        };
        ours.with_source(error.clone())
    }
}

fn server_name(host: &Host) -> Result<ServerName<'static>> {
    match literal_address(host) {
        Some(address) => Ok(address.into()),
        None => ServerName::try_from(host.to_string()).map_err(|_| {
            let message = format!("no certificate can be for the name {host}");
            Error::new(ErrorKind::Tls, message)
        }),
    }
}
