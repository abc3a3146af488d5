//! The throwaway CA, and the certificates that it signs.

use std::io::{self, Write};
use std::sync::{Arc, LazyLock};

use rcgen::{
    BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa,
    KeyPair, KeyUsagePurpose, date_time_ymd,
};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use tempfile::NamedTempFile;
use tokio_rustls::TlsAcceptor;

use crate::Setup;

struct Authority {
    issuer: CertifiedIssuer<'static, KeyPair>,
    pem: String,
}

static AUTHORITY: LazyLock<Authority> =
    LazyLock::new(|| create_authority().expect("the system gives random numbers"));

fn create_authority() -> Result<Authority, rcgen::Error> {
    let mut params = CertificateParams::default();
    let name = &mut params.distinguished_name;
    name.push(DnType::CommonName, "anyget-testkit throwaway CA");
    params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    let issuer = CertifiedIssuer::self_signed(params, KeyPair::generate()?)?;
    let pem = issuer.pem();
    Ok(Authority { issuer, pem })
}

pub(crate) fn ca_pem() -> &'static str {
    &AUTHORITY.pem
}

pub(crate) fn write_ca_file() -> io::Result<NamedTempFile> {
    let mut names = tempfile::Builder::new();
    let mut file = names.prefix("anyget-ca-").suffix(".pem").tempfile()?;
    file.write_all(ca_pem().as_bytes())?;
    Ok(file)
}

pub(super) fn acceptor(setup: &Setup) -> io::Result<TlsAcceptor> {
    let mut params = CertificateParams::new(setup.names.clone()).map_err(io::Error::other)?;
    let first_name = setup.names.first().map_or("mock", String::as_str);
    params
        .distinguished_name
        .push(DnType::CommonName, first_name);
    params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    params.use_authority_key_identifier_extension = true;
    if setup.expired {
        params.not_after = date_time_ymd(2001, 1, 1);
    }
    let key = KeyPair::generate().map_err(io::Error::other)?;
    let signed = params.signed_by(&key, &AUTHORITY.issuer);
    let chain = vec![signed.map_err(io::Error::other)?.der().clone()];
    let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();

    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .and_then(|config| config.with_no_client_auth().with_single_cert(chain, key))
        .map_err(io::Error::other)?;
    Ok(TlsAcceptor::from(Arc::new(config)))
}
