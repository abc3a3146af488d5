//! TLS for every scheme.

use std::sync::Arc;

use anyget_url::Host;
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use rustls::sign::SingleCertAndKey;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;

use super::endpoint::literal_address;
use super::verifier::Verifier;
use crate::time_limit::within;
use crate::{
    Connection, Context, Endpoint, Error, ErrorKind, Result, TlsVersion, TraceKind, TransferLog,
};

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

fn server_name(host: &Host) -> Result<ServerName<'static>> {
    match literal_address(host) {
        Some(address) => Ok(address.into()),
        None => ServerName::try_from(host.to_string()).map_err(|_| {
            let message = format!("no certificate can be for the name {host}");
            Error::new(ErrorKind::Tls, message)
        }),
    }
}
