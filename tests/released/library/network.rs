//! The settings for reaching a server.

use anyget::{
    Client, ClientCertificate, Context, ErrorKind, Origin, Proxies, Proxy, Remedy, Request,
    Resolve, Result, TlsVersion, Trust, Url,
};
use anyget_testkit::{FtpMock, HttpMock, HttpProxyMock};

use super::{HOUR, fetch};

const _: fn(Context, ClientCertificate) -> Context = Context::with_client_certificate;

#[test]
fn a_name_gets_its_address_from_a_rule() -> Result<()> {
    let web = HttpMock::start_tls();
    web.file("/a", "abc");
    let rule: Resolve = format!("www.example:{}:127.0.0.1", web.port()).parse()?;
    let context = Context::new()
        .with_resolve(rule)
        .with_trust(Trust::from_paths([web.ca_file()])?)
        .with_min_tls_version(TlsVersion::V1_3);
    let url = format!("https://www.example:{}/a", web.port());
    assert_eq!(fetch(Client::new().with_context(context), url)?, "abc");
    assert_eq!(TlsVersion::default(), TlsVersion::V1_2);
    Ok(())
}

#[test]
fn plain_http_can_go_through_a_tunnel() -> Result<()> {
    let (web, proxy) = (HttpMock::start(), HttpProxyMock::start());
    web.file("/a", "abc");
    let proxies = Proxies::new()
        .with_all(proxy.address().to_string().parse::<Proxy>()?)
        .with_tunnel(true);
    let client = Client::new().with_context(Context::new().with_proxies(proxies));
    assert_eq!(fetch(client, web.url("/a"))?, "abc");
    proxy.assert_received("CONNECT");
    Ok(())
}

#[test]
fn optional_tls_goes_on_where_required_tls_fails() -> Result<()> {
    let ftp = FtpMock::start();
    ftp.file("/a", "abc");
    let request: Request = ftp.url("/a").parse()?;
    let client = Client::new()
        .with_optional_tls(true)
        .with_min_speed(1, HOUR);
    assert_eq!(fetch(client, request.clone())?, "abc");
    ftp.assert_received("AUTH TLS");

    let error = fetch(Client::new(), request.with_required_tls(true)).unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::AllowCleartext));
    Ok(())
}

#[test]
fn a_client_certificate_that_is_unusable_is_refused() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let missing = folder.path().join("none.pem");
    for read in [
        ClientCertificate::from_pem("no PEM", "no PEM"),
        ClientCertificate::from_files(&missing, &missing),
    ] {
        let kind = read.unwrap_err().kind();
        assert_eq!((kind, kind.exit_code()), (ErrorKind::ClientCertificate, 58));
    }
    Ok(())
}

#[test]
fn an_origin_is_a_scheme_a_host_and_a_port() -> Result<()> {
    let url = Url::parse("ftp://ann@ftp.example/pub/")?;
    let origin: Origin = url.origin();
    assert_eq!(
        (origin.scheme(), origin.host(), origin.port()),
        ("ftp", url.host(), Some(21))
    );
    assert_eq!(origin.to_string(), "ftp://ftp.example");
    Ok(())
}
