//! The certificate that we show a server.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use rustls::InconsistentKeys;
use rustls::crypto::aws_lc_rs::sign::any_supported_type;
use rustls::sign::{CertifiedKey, SigningKey};

use super::pem;
use crate::{Error, ErrorKind, Result, local_file};

/// A certificate, any that vouch for it, and its private key.
#[derive(Clone)]
pub struct ClientCertificate(pub(super) Arc<CertifiedKey>);

impl ClientCertificate {
    /// Reads PEM text. One text may hold both. The key must not be encrypted.
    pub fn from_pem(certificates: impl AsRef<[u8]>, key: impl AsRef<[u8]>) -> Result<Self> {
        let certificates = (certificates.as_ref(), "the client certificate");
        Self::new(certificates, (key.as_ref(), "the client's key"))
    }

    /// Reads PEM files. One file may hold both. An error names the file and the line.
    pub fn from_files(certificates: impl AsRef<Path>, key: impl AsRef<Path>) -> Result<Self> {
        let (certificates, key) = (certificates.as_ref(), key.as_ref());
        let read = |path| {
            local_file::read_path(path, pem::MAX_MIB).map_err(|error| unusable(error.message()))
        };
        let chain = read(certificates)?;
        // A pipe can be read only once.
        let secret = if key == certificates {
            chain.clone()
        } else {
            read(key)?
        };
        Self::new(
            (&chain, &certificates.to_string_lossy()),
            (&secret, &key.to_string_lossy()),
        )
    }

    fn new((text, name): (&[u8], &str), (key, key_name): (&[u8], &str)) -> Result<Self> {
        let mut blocks = pem::blocks(text);
        blocks.retain(|block| block.is("CERTIFICATE"));
        let Some(first) = blocks.first() else {
            let reason = pem::why_no_certificate(text);
            return Err(unusable(format!("{name}: {reason}")).with_hint(pem::HINT));
        };
        let damaged = |line| unusable(format!("{name}, line {line}: the certificate is damaged"));
        let chain = (blocks.iter()).map(|it| it.decode().ok_or_else(|| damaged(it.line)));
        let certified = CertifiedKey::new(chain.collect::<Result<_>>()?, signer(key, key_name)?);
        match certified.keys_match() {
            Err(rustls::Error::InconsistentKeys(InconsistentKeys::KeyMismatch)) => {
                Err(unusable(format!(
                    "{name}, line {}: the certificate is not for the key in {key_name}",
                    first.line
                )))
            }
            // Only the server has to understand it, and many are X.509 v1, which rustls can't read.
            _ => Ok(Self(Arc::new(certified))),
        }
    }
}

fn signer(text: &[u8], name: &str) -> Result<Arc<dyn SigningKey>> {
    let blocks = pem::blocks(text);
    let Some(block) = blocks.iter().find(|block| block.is("PRIVATE KEY")) else {
        return Err(unusable(format!("{name}: no private key was found"))
            .with_hint("name the file that has the key"));
    };
    let fault = |what| unusable(format!("{name}, line {}: the key {what}", block.line));
    if block.is_encrypted() {
        return Err(fault("is encrypted").with_hint("decrypt it with `openssl pkey`"));
    }
    let key = block.decode().ok_or_else(|| fault("is damaged"))?;
    any_supported_type(&key)
        .map_err(|_| fault("is damaged, or is not RSA of 2048 bits or more, ECDSA or Ed25519"))
}

fn unusable(message: impl AsRef<str>) -> Error {
    Error::new(ErrorKind::ClientCertificate, message)
}

impl fmt::Debug for ClientCertificate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientCertificate").finish_non_exhaustive()
    }
}
