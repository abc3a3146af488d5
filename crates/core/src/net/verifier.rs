//! Checking a server's certificate.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{DigitallySignedStruct, Error, RootCertStore, SignatureScheme};

use crate::error::tls::is_ca_as_server;

/// Who may vouch for a server.
#[derive(Debug)]
pub(super) enum Authorities {
    /// The system's, loaded at the first handshake: that takes milliseconds, and may find none.
    System(OnceLock<RootCertStore>),
    Given {
        roots: RootCertStore,
        certificates: Vec<CertificateDer<'static>>,
    },
    Anyone,
}

#[derive(Debug)]
pub(super) struct Verifier {
    pub(super) authorities: Arc<Authorities>,
    pub(super) algorithms: WebPkiSupportedAlgorithms,
    /// The name to check, where it is not the one that was dialled.
    pub(super) name: Option<ServerName<'static>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        end_entity: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        dialled_name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let (roots, is_given) = match &*self.authorities {
            Authorities::Anyone => return Ok(ServerCertVerified::assertion()),
            Authorities::System(roots) => (roots.get_or_init(system_roots), false),
            Authorities::Given {
                roots,
                certificates,
            } => (roots, certificates.contains(end_entity)),
        };
        let certificate = ParsedCertificate::try_from(end_entity)?;
        let algorithms = self.algorithms.all;
        match verify_server_cert_signed_by_trust_anchor(
            &certificate,
            roots,
            intermediates,
            now,
            algorithms,
        ) {
            // A home-made certificate is often its own CA. Its dates were checked before this.
            Err(error) if is_given && is_ca_as_server(&error) => {}
            result => result?,
        }
        verify_server_name(&certificate, self.name.as_ref().unwrap_or(dialled_name))?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.unless_trusting(|| {
            verify_tls12_signature(message, certificate, signature, &self.algorithms)
        })
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.unless_trusting(|| {
            verify_tls13_signature(message, certificate, signature, &self.algorithms)
        })
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

impl Verifier {
    /// An unchecked certificate's signature proves nothing, and old ones (X.509 v1) don't parse.
    fn unless_trusting(
        &self,
        verify: impl FnOnce() -> Result<HandshakeSignatureValid, Error>,
    ) -> Result<HandshakeSignatureValid, Error> {
        match *self.authorities {
            Authorities::Anyone => Ok(HandshakeSignatureValid::assertion()),
            _ => verify(),
        }
    }
}

fn system_roots() -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    roots
}
