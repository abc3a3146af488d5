//! TLS for every scheme.

use std::fmt;
use std::sync::{Arc, OnceLock};

use anyget_url::Host;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName};
use rustls::{AlertDescription, CertificateError, ClientConfig, PeerIncompatible, RootCertStore};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::endpoint::literal_address;
use super::verifier::{Authorities, Verifier, is_ca_as_server};
use crate::time_limit::within;
use crate::{Connection, Context, Endpoint, Error, ErrorKind, Remedy, Result, TraceKind};

const WHAT_TLS_NEEDS: &str =
    "the server must offer TLS 1.2 or later, with ECDHE and GCM or ChaCha20";

/// Whose certificates are believed.
#[derive(Clone)]
pub struct Trust {
    authorities: Arc<Authorities>,
    /// Made at the first use. It holds the sessions that later connections resume.
    shared_config: Arc<OnceLock<ClientConfig>>,
}

impl Trust {
    fn new(authorities: Authorities) -> Self {
        Self {
            authorities: Arc::new(authorities),
            shared_config: Arc::default(),
        }
    }

    /// The authorities that the system trusts.
    pub fn system() -> Self {
        Self::new(Authorities::System(OnceLock::new()))
    }

    /// Only the certificates in this PEM text: authorities, or a server's self-signed one.
    pub fn from_pem(pem: impl AsRef<[u8]>) -> Result<Self> {
        let pem = anyget_text::Charset::strip_bom(pem.as_ref());
        // It may have been indented, or joined from files that have byte order marks.
        let text = String::from_utf8_lossy(&pem);
        let lines: Vec<_> = text
            .split(['\r', '\n'])
            .map(|line| line.trim_start_matches('\u{feff}').trim())
            .collect();
        let certificates: Vec<_> = CertificateDer::pem_slice_iter(lines.join("\n").as_bytes())
            .flatten()
            .collect();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().cloned());
        if roots.is_empty() {
            let message = match pem.contains(&0) {
                true => "no certificate was found: it is binary, or UTF-16 with no byte order mark",
                false => "no certificate was found",
            };
            return Err(Error::new(ErrorKind::Certificate, message)
                .with_hint("give PEM text, which starts with -----BEGIN CERTIFICATE-----"));
        }
        Ok(Self::new(Authorities::Given {
            roots,
            certificates,
        }))
    }

    /// No check at all: anyone on the way can read and change the content.
    pub fn insecure() -> Self {
        Self::new(Authorities::Anyone)
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self.authorities {
            Authorities::System(_) => "Trust::system",
            Authorities::Given { .. } => "Trust::from_pem",
            Authorities::Anyone => "Trust::insecure",
        })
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
        let verifier = Verifier {
            authorities: Arc::clone(&self.settings().trust.authorities),
            algorithms: provider.signature_verification_algorithms,
            name: name.map(server_name).transpose()?,
        };
        Ok(ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(|error| Error::from_tls(&error))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth())
    }

    /// TLS settings with no ALPN, whose session store is shared by all who have the same trust.
    #[doc(hidden)]
    pub fn shared_tls_config(&self) -> Result<ClientConfig> {
        let shared = &self.settings().trust.shared_config;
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
            | rustls::Error::AlertReceived(AlertDescription::ProtocolVersion) => {
                Self::new(ErrorKind::Tls, "the server offers only TLS before 1.2")
                    .with_hint(WHAT_TLS_NEEDS)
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
