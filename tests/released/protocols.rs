use std::any::Any;
use std::net::{IpAddr, Ipv4Addr};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

use anyget::ftp::{FolderMethod, FtpOptions};
use anyget::http::{AuthScheme, CookieJar, HttpOptions, HttpVersion};
use anyget::telnet::TelnetOptions;
use anyget::{Client, ErrorKind, Login, Request, Result, SessionOption, SessionSide, Url};
use anyget_testkit::{FtpMock, HttpMock, Received, Reply, Rule, TelnetMock};

const _: fn() = || {
    fn setting<T>()
    where
        T: Clone + Default + Eq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static,
    {
    }
    setting::<(FtpOptions, FolderMethod, TelnetOptions)>();
    setting::<(HttpOptions, AuthScheme, HttpVersion, CookieJar)>();
};

fn request(url: String, options: impl Any + Send + Sync) -> Request {
    Request::new(Url::parse(&url).unwrap()).with_options(options)
}

async fn text(request: Request) -> Result<String> {
    let client = Client::new();
    let stream = client.open(request).await?.into_stream()?;
    Ok(String::from_utf8(stream.into_bytes(1000).await?).unwrap())
}

/// The request for a file, as the server gets it.
async fn sent_with(options: HttpOptions) -> Result<Received> {
    let web = HttpMock::start();
    web.file("/a", "Hello");
    assert_eq!(text(request(web.url("/a"), options)).await?, "Hello");
    Ok(web.transcript().remove(0))
}

#[tokio::test]
async fn http_options_shape_the_request() -> Result<()> {
    let options = HttpOptions::new()
        .with_user_agent("tides/1")?
        .with_bearer_token("old")?
        .with_bearer_token("new")?
        .with_max_version(HttpVersion::V1_0);
    let sent = sent_with(options).await?;
    assert_eq!(sent.line(), "GET /a HTTP/1.0");
    assert_eq!(sent.header("User-Agent"), Some("tides/1"));
    assert_eq!(sent.header("Authorization"), Some("Bearer new"));

    let options = HttpOptions::new()
        .with_max_version(HttpVersion::V1_1)
        .with_transfer_compression(true);
    assert_eq!(sent_with(options).await?.header("TE"), Some("gzip"));
    assert!(HttpVersion::V1_1 < HttpVersion::V2);
    Ok(())
}

#[tokio::test]
async fn an_http_login_is_sent_in_the_chosen_scheme() -> Result<()> {
    for (scheme, expected) in [
        (AuthScheme::Basic, &[Some("Basic")][..]),
        (AuthScheme::Digest, &[None, Some("Digest")]),
        (AuthScheme::Any, &[None, Some("Digest")]),
    ] {
        let web = HttpMock::start();
        let challenge =
            Reply::new(401).header("WWW-Authenticate", r#"Digest realm="r", nonce="n""#);
        web.file("/a", "Hello")
            .rule(Rule::matching(|it| it.header("Authorization").is_none()).reply(challenge));
        let request = request(web.url("/a"), HttpOptions::new().with_auth_scheme(scheme));
        assert_eq!(
            text(request.with_login(Login::new("ann", "pw"))).await?,
            "Hello"
        );
        let transcript = web.transcript();
        let schemes = transcript
            .iter()
            .map(|it| it.header("Authorization")?.split(' ').next());
        assert_eq!(Vec::from_iter(schemes), expected);
    }
    Ok(())
}

#[tokio::test]
async fn the_pages_of_errors_and_redirects_can_be_read() -> Result<()> {
    let web = HttpMock::start();
    web.file("/new", "Here")
        .reply(
            "/old",
            Reply::new(302).header("Location", "/new").body("Moved"),
        )
        .reply("/closed", Reply::new(404).body("Gone fishing"));

    let options = HttpOptions::new().with_auto_referer(true);
    assert_eq!(text(request(web.url("/old"), options)).await?, "Here");
    assert_eq!(
        web.transcript()[1].header("Referer"),
        Some(&*web.url("/old"))
    );

    let options = HttpOptions::new().with_redirect_pages(true);
    assert_eq!(text(request(web.url("/old"), options)).await?, "Moved");

    let options = HttpOptions::new().with_error_pages(true);
    let error = text(request(web.url("/closed"), options))
        .await
        .unwrap_err();
    let page = error.page().unwrap().into_stream()?;
    assert_eq!(page.into_bytes(100).await?, b"Gone fishing");
    Ok(())
}

#[tokio::test]
async fn a_cookie_jar_is_filled_sent_saved_and_read() -> Result<()> {
    let web = HttpMock::start();
    let entrance = Reply::new(302)
        .header("Location", "/a")
        .header("Set-Cookie", "flavour=oat");
    web.file("/a", "Hello").reply("/in", entrance);
    let jar = CookieJar::new();
    text(request(
        web.url("/in"),
        HttpOptions::new().with_cookie_jar(jar.clone()),
    ))
    .await?;
    assert_eq!(web.transcript()[1].header("Cookie"), Some("flavour=oat"));

    let folder = tempfile::tempdir()?;
    let file = folder.path().join("cookies.txt");
    jar.save(&file)?;
    let copy = CookieJar::new();
    copy.read_file(&file)?;
    assert!(
        copy.to_bytes()
            .ends_with(b"127.0.0.1\tFALSE\t/\tFALSE\t0\tflavour\toat\n")
    );
    copy.end_session();
    assert_eq!(copy.to_bytes(), CookieJar::new().to_bytes());

    let error = copy.read(&b"no cookie\n"[..], "my cookies").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Usage);
    let without_jar = HttpOptions::new()
        .with_cookie_jar(jar)
        .with_cookie_jar(None);
    assert_eq!(sent_with(without_jar).await?.header("Cookie"), None);
    Ok(())
}

/// The commands that fetch `/a/b/c.txt`.
async fn commands_with(options: FtpOptions) -> Result<Vec<String>> {
    let ftp = FtpMock::start();
    ftp.file("/a/b/c.txt", "Hello");
    assert_eq!(
        text(request(ftp.url("/a/b/c.txt"), options)).await?,
        "Hello"
    );
    Ok(ftp.requests())
}

#[tokio::test]
async fn ftp_options_choose_the_data_connection_and_the_type() -> Result<()> {
    let active = FtpOptions::new().with_active_mode(true);
    let own_address = IpAddr::from(Ipv4Addr::LOCALHOST);
    for (options, start) in [
        (
            active.clone().with_active_address(None),
            "EPRT |1|127.0.0.1|",
        ),
        (
            active.with_active_address(own_address).with_eprt(false),
            "PORT 127,0,0,1,",
        ),
        (
            FtpOptions::new().with_epsv(false).with_pasv_address(true),
            "PASV",
        ),
        (FtpOptions::new().with_ascii(true), "TYPE A"),
    ] {
        let commands = commands_with(options).await?;
        assert!(
            commands.iter().any(|it| it.starts_with(start)),
            "no {start} in {commands:?}"
        );
    }
    Ok(())
}

#[tokio::test]
async fn ftp_reaches_a_folder_by_the_chosen_method() -> Result<()> {
    for (method, expected) in [
        (
            FolderMethod::MultiCwd,
            &["CWD a", "CWD b", "RETR c.txt"][..],
        ),
        (FolderMethod::SingleCwd, &["CWD a/b", "RETR c.txt"]),
        (FolderMethod::NoCwd, &["RETR a/b/c.txt"]),
    ] {
        let mut commands = commands_with(FtpOptions::new().with_folder_method(method)).await?;
        commands.retain(|it| it.starts_with("CWD") || it.starts_with("RETR"));
        assert_eq!(commands, expected);
    }
    Ok(())
}

#[tokio::test]
async fn telnet_asks_for_binary_in_both_directions() -> Result<()> {
    let telnet = TelnetMock::start();
    let (client, options) = (Client::new(), TelnetOptions::new().with_binary(true));
    let mut session = client
        .open(request(telnet.url(""), options))
        .await?
        .into_session()?;
    // The mock answers our requests before it echoes this.
    session.send("ping\n").await?;
    session.wait_for("ping", Duration::from_secs(60)).await?;
    for side in [SessionSide::Client, SessionSide::Server] {
        assert!(session.negotiated().is_on(side, SessionOption::Binary));
    }
    Ok(())
}
