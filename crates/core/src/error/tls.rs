//! The errors for failures of TLS.

use rustls::{AlertDescription, CertificateError, PeerIncompatible};

use super::{Error, ErrorKind, Remedy};

const WHAT_TLS_NEEDS: &str =
    "the server must offer TLS 1.2 or later, with ECDHE and GCM or ChaCha20";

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

/// rustls has no variant for this fault, and passes on its verifier's name for it.
pub(crate) fn is_ca_as_server(error: &rustls::Error) -> bool {
    matches!(error, rustls::Error::InvalidCertificate(CertificateError::Other(other))
        if other.to_string().contains("CaUsedAsEndEntity"))
}
