use super::scripted_handler::{client, in_pieces, request, text};
use crate::*;

/// `?URL` redirects there, `/N` counts down by redirects, and anything else tells its URL and user.
fn forwarder() -> Client {
    client(|request| {
        let url = request.url();
        let countdown = url.path()[1..].parse::<u32>().ok().filter(|&left| left > 0);
        let target = countdown.map(|left| (left - 1).to_string());
        let body: Body = match url.query().or(target.as_deref()) {
            Some(target) if url.path() == "/hand-over" => Redirect::hand_over(url.join(target)?)
                .with_hint("try three slashes")
                .into(),
            Some(target) => Redirect::to(url.join(target)?).into(),
            None if url.path() == "/down" => return Err(Error::new(ErrorKind::Connect, "down")),
            None => {
                let user = request.login().map(|login| login.user().to_vec());
                let user = String::from_utf8(user.unwrap_or_default()).unwrap();
                in_pieces(format!("{} {user}", url.as_str()).trim().as_bytes()).into()
            }
        };
        Ok(Response::new(Metadata::new(url), body))
    })
}

#[tokio::test]
async fn twenty_redirects_are_followed_and_no_more() {
    let client = forwarder();
    assert_eq!(
        text(&client, "http://a.example/20#x").await.unwrap(),
        "http://a.example/0#x"
    );
    assert_eq!(
        text(&client, "http://a.example/21").await,
        Err(ErrorKind::TooManyRedirects)
    );
    let none = client.with_max_redirects(0);
    assert_eq!(
        text(&none, "http://a.example/1").await,
        Err(ErrorKind::TooManyRedirects)
    );
    assert!(text(&none, "http://a.example/hand-over?/0").await.is_ok());
}

#[tokio::test]
async fn a_loop_that_sets_a_cookie_is_blamed_on_the_cookie() {
    let demanding = client(|request| {
        let headers = [("Set-Cookie", "seen=1")].into_iter().collect();
        let metadata = Metadata::new(request.url()).with_headers(headers);
        Ok(Response::new(metadata, Redirect::to(request.url().clone())))
    });
    let error = demanding.open("http://a.example/").await.unwrap_err();
    assert_eq!(
        (error.kind(), error.remedy()),
        (ErrorKind::TooManyRedirects, Some(Remedy::KeepCookies))
    );
    assert!(error.message().contains("cookie"), "{error}");
    let error = forwarder().open("http://a.example/21").await.unwrap_err();
    assert_eq!(error.remedy(), Some(Remedy::RaiseMaxRedirects));
}

#[tokio::test]
async fn a_server_sends_us_only_where_it_may() {
    let usual = forwarder();
    let open = forwarder().with_redirect_schemes(SchemeFilter::all());
    for (target, usually, ever) in [
        ("ftp://b.example/a", true, true),
        ("gopher://b.example/0a", false, true),
        ("file:///a", false, false),
        ("telnet://b.example/", false, false),
    ] {
        for (client, allowed) in [(&usual, usually), (&open, ever)] {
            let expected = allowed
                .then(|| target.to_owned())
                .ok_or(ErrorKind::SchemeNotAllowed);
            assert_eq!(
                text(client, format!("http://a.example/?{target}")).await,
                expected
            );
        }
    }
}

#[tokio::test]
async fn a_server_may_redirect_within_its_scheme_unless_a_list_says_otherwise() {
    let within = |scheme| format!("{scheme}://a.example/?{scheme}://b.example/0");
    let (usual, web) = (forwarder(), SchemeFilter::for_redirects());
    let arrived = text(&usual, within("gopher")).await;
    assert_eq!(arrived.unwrap(), "gopher://b.example/0");
    let refused = Err(ErrorKind::SchemeNotAllowed);
    assert_eq!(text(&usual, within("telnet")).await, refused);
    assert_eq!(text(&usual, within("file")).await, refused);
    let listed = usual.with_redirect_schemes(web.without("http"));
    assert_eq!(text(&listed, within("gopher")).await, refused);
    assert_eq!(text(&listed, within("http")).await, refused);
}

#[tokio::test]
async fn a_forbidden_scheme_is_not_reached_by_any_way() {
    let client = forwarder().with_schemes(SchemeFilter::all().without("ftp"));
    for before in ["", "http://a.example/?", "http://a.example/hand-over?"] {
        let url = format!("{before}ftp://a.example/a");
        assert_eq!(text(&client, url).await, Err(ErrorKind::SchemeNotAllowed));
    }
}

#[tokio::test]
async fn a_hand_over_that_fails_gives_its_hint() {
    let error = forwarder()
        .open("file://docs/hand-over?ftp://docs/down")
        .await
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "ftp://docs/down: down; try three slashes"
    );
}

#[tokio::test]
async fn one_hop_can_be_taken_at_a_time() {
    let (client, first) = (forwarder(), request("http://a.example/2"));
    let Body::Redirect(redirect) = client.open_once(first.clone()).await.unwrap().into_body()
    else {
        panic!("the redirect was followed");
    };
    assert_eq!(client.follow(first, &redirect).unwrap().url().path(), "/1");
}

#[tokio::test]
async fn netrc_serves_each_host_its_own_login_and_no_stranger_the_default() {
    let netrc = "machine b.example login bob password b\ndefault login ann password a";
    let client = forwarder().with_netrc(Netrc::from_bytes(netrc).unwrap());
    for (url, expected) in [
        ("http://a.example/0", "http://a.example/0 ann"),
        ("http://a.example/?//b.example/0", "http://b.example/0 bob"),
        ("http://b.example/?//c.example/0", "http://c.example/0"),
        ("http://cy@b.example/0", "http://cy@b.example/0 cy"),
    ] {
        assert_eq!(text(&client, url).await.unwrap(), expected);
    }
}

#[test]
fn changes_to_schemes_read_as_curls() {
    let client = forwarder();
    let allowed = |changes| {
        let filter = SchemeFilter::for_redirects().with_changes(changes, client.registry())?;
        let schemes = client
            .registry()
            .schemes()
            .filter(|scheme| filter.allows(scheme));
        Ok::<_, Error>(schemes.collect::<Vec<_>>().join(" "))
    };
    assert_eq!(allowed("+gopher,-FTP").unwrap(), "gopher http");
    assert_eq!(allowed("=gopher,ftp,sftp").unwrap(), "ftp gopher");
    assert_eq!(allowed("-all,http").unwrap(), "http");
    assert_eq!(allowed("all,-file,-telnet").unwrap(), "ftp gopher http");
    assert_eq!(allowed("-htp").unwrap_err().kind(), ErrorKind::Usage);
}
