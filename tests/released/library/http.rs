//! The transfer log, headers, conditions, and what an error tells.

use std::time::Duration;

use anyget::http::HttpOptions;
use anyget::{
    Client, Error, ErrorKind, Headers, Login, Metadata, Redirect, Remedy, Request, Result,
    Timestamp, TransferLog, TransferReport, Url, attribute, blocking,
};
use anyget_testkit::{HttpMock, Reply};

use super::fetch;

#[test]
fn a_log_tells_how_a_request_was_served() -> Result<()> {
    let (web, log) = (HttpMock::start(), TransferLog::new().with_heads(true));
    web.reply("/old", Reply::new(302).header("Location", "/new"))
        .file("/new", "Hello");
    let request = web.url("/old").parse::<Request>()?.with_log(log.clone());
    assert!(request.log().is_some());
    assert_eq!(fetch(Client::new(), request)?, "Hello");

    let report: TransferReport = log.report();
    assert_eq!(report.url.unwrap().path(), "/new");
    assert_eq!(report.metadata.unwrap().size(), Some(5));
    assert_eq!((report.redirects, report.downloaded), (1_u32, 5_u64));
    assert_eq!(u64::from(report.connections), web.connections());
    assert_eq!(report.peer, Some(web.address()));
    assert!(report.heads.starts_with(b"HTTP/1."));
    assert_eq!(report.tls_time, Duration::ZERO);
    let steps = [
        report.lookup_time,
        report.connect_time,
        report.redirect_time,
        report.reply_time,
    ];
    assert!(steps.iter().all(|&step| step <= report.total_time));
    Ok(())
}

#[test]
fn a_reply_has_its_status_and_headers() -> Result<()> {
    let web = HttpMock::start();
    web.reply(
        "/",
        Reply::new(200)
            .header("X-Tide", "high")
            .header("X-Tide", "low"),
    );
    let response = blocking::Client::new()?.open(web.url("/"))?;
    let (facts, headers) = (
        response.metadata().attributes(),
        response.metadata().headers().unwrap(),
    );
    assert_eq!(facts.value(attribute::HTTP_STATUS), Some(&200));
    assert_eq!(headers.get("X-TIDE"), Some(&b"high"[..]));
    assert_eq!(headers.get_all("x-tide").count(), 2);
    Ok(())
}

#[test]
fn headers_can_be_made_by_hand() -> Result<()> {
    let headers: Headers = [("Vary", "Accept")].into_iter().collect();
    let metadata = Metadata::new(&Url::parse("http://www.example/")?).with_headers(headers);
    let fields: Vec<_> = metadata.headers().unwrap().iter().collect();
    assert_eq!(fields, [("vary", &b"Accept"[..])]);
    Ok(())
}

#[test]
fn a_condition_that_does_not_hold_gives_no_content() -> Result<()> {
    let (web, client) = (HttpMock::start(), blocking::Client::new()?);
    let reply = Reply::new(200)
        .header("ETag", "\"v1\"")
        .header("Last-Modified", "Sun, 09 Sep 2001 01:46:40 GMT");
    web.reply("/", reply);
    let request: Request = web.url("/").parse()?;

    let etag = client
        .open(request.clone())?
        .metadata()
        .etag()
        .map(str::to_owned);
    let unless_same = request.clone().with_if_none_match(etag.clone());
    assert_eq!(unless_same.if_none_match(), etag.as_deref());
    assert!(client.open(unless_same)?.metadata().is_unchanged());

    let earlier = Timestamp::parse("Sat, 01 Jan 2000 00:00:00 GMT");
    let unless_newer = request.with_if_unmodified_since(earlier);
    assert_eq!(
        unless_newer.if_unmodified_since(),
        Timestamp::from_unix(946_684_800)
    );
    assert!(client.open(unless_newer)?.metadata().is_unchanged());
    Ok(())
}

#[test]
fn a_login_follows_only_a_trusted_redirect() -> Result<()> {
    let request = "http://a.example/"
        .parse::<Request>()?
        .with_login(Login::new("ann", "secret"));
    let (client, away) = (
        Client::new(),
        Redirect::to(Url::parse("http://b.example/")?),
    );
    assert_eq!(client.follow(request.clone(), &away)?.login(), None);

    let followed = client.follow(request.clone().with_trusted_redirects(true), &away)?;
    assert!(followed.trusts_redirects());
    assert_eq!(followed.login(), request.login());
    assert_eq!(followed.redirected_from(), Some(request.url()));
    Ok(())
}

#[tokio::test]
async fn an_http_error_has_its_headers_and_its_page() -> Result<()> {
    let web = HttpMock::start();
    web.reply("/", Reply::new(410).header("X-Why", "moved").body("Gone"));
    let request = web
        .url("/")
        .parse::<Request>()?
        .with_options(HttpOptions::new().with_error_pages(true));
    let error = Client::new().open(request).await.unwrap_err();
    let headers = error.metadata().and_then(Metadata::headers).unwrap();
    assert_eq!(headers.get("x-why"), Some(&b"moved"[..]));
    let page = error.page().unwrap().into_stream()?;
    assert_eq!(page.into_bytes(100).await?, b"Gone");
    Ok(())
}

#[test]
fn an_error_names_its_remedy() {
    let web = HttpMock::start();
    web.file("/a", "abc");
    let error = fetch(Client::new().with_max_size(2), web.url("/a")).unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::RaiseMaxSize));
}

#[test]
fn every_remedy_gives_a_hint() {
    use Remedy::*;
    for remedy in [
        GiveLogin,
        GiveAccount,
        GiveToken,
        RequireTls,
        AllowCleartext,
        TrustCertificate,
        AllowScheme,
        AllowRedirectScheme,
        AllowHttp09,
        DisableEpsv,
        TrustPasvAddress,
        DisableCompression,
        RaiseMaxSize,
        RaiseMaxRedirects,
        RaiseOpenFileLimit,
        CreateFolders,
        IgnoreRobots,
        ReadRaw,
        Save,
        AllowVisitors,
        AllowTarget,
        AddHostName,
        ListenElsewhere,
        KeepCookies,
        UseDigest,
        GiveCertificate,
    ] {
        let error = Error::new(ErrorKind::Usage, "it failed").with_remedy(remedy);
        assert_eq!(error.remedy(), Some(remedy));
        assert!(error.hint().is_some(), "{remedy:?}");
    }
}
