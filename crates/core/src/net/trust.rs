//! Whose certificates are believed.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustls::RootCertStore;
use rustls::pki_types::CertificateDer;

use super::pem;
use super::verifier::Authorities;
use crate::{Error, ErrorKind, Result, local_file};

/// Whose certificates are believed.
#[derive(Clone)]
pub struct Trust(pub(super) Arc<Authorities>);

impl Trust {
    /// The authorities that the system trusts.
    pub fn system() -> Self {
        Self(Arc::new(Authorities::System(OnceLock::new())))
    }

    /// Only the certificates in this PEM text: authorities, or a server's self-signed one.
    pub fn from_pem(pem: impl AsRef<[u8]>) -> Result<Self> {
        let pem = pem.as_ref();
        let certificates = certificates(pem);
        match certificates.is_empty() {
            true => Err(unusable(pem::why_no_certificate(pem))),
            false => Ok(Self::given(certificates)),
        }
    }

    /// Only the certificates in these PEM files, and in the files of these folders.
    pub fn from_paths(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut all = Vec::new();
        for path in paths {
            all.extend(certificates_at(path.as_ref())?);
        }
        Ok(Self::given(all))
    }

    /// No check at all: anyone on the way can read and change the content.
    pub fn insecure() -> Self {
        Self(Arc::new(Authorities::Anyone))
    }

    fn given(certificates: Vec<CertificateDer<'static>>) -> Self {
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(certificates.iter().cloned());
        Self(Arc::new(Authorities::Given {
            roots,
            certificates,
        }))
    }
}

fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    let decoded = pem::blocks(pem).into_iter().filter_map(|it| it.decode());
    let parses = |it: &CertificateDer<'_>| RootCertStore::empty().add(it.clone()).is_ok();
    decoded.filter(parses).collect()
}

fn certificates_at(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let name = path.display().to_string();
    let (mut found, mut pem) = (Vec::new(), Vec::new());
    if path.is_dir() {
        let entries = (path.read_dir()).map_err(|error| local_file::unreadable(&name, error))?;
        let files = entries.flatten().map(|entry| entry.path());
        // Such a folder also holds keys that we may not read, and links that lead nowhere.
        for file in files.filter(|file| file.is_file()) {
            let text = local_file::read_path(&file, pem::MAX_MIB);
            found.extend(certificates(&text.unwrap_or_default()));
        }
    } else {
        pem = local_file::read_path(path, pem::MAX_MIB)?;
        found = certificates(&pem);
    }
    if found.is_empty() {
        let reason = pem::why_no_certificate(&pem);
        return Err(unusable(format!(
            "can't read the certificates in {name}: {reason}"
        )));
    }
    Ok(found)
}

fn unusable(message: String) -> Error {
    Error::new(ErrorKind::Certificate, message).with_hint(pem::HINT)
}

impl Default for Trust {
    fn default() -> Self {
        Self::system()
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self.0 {
            Authorities::System(_) => "Trust::system",
            Authorities::Given { .. } => "Trust::from_pem",
            Authorities::Anyone => "Trust::insecure",
        })
    }
}
