//! Cookies and Digest.

use hyper::HeaderMap;
use hyper::header::{HeaderName, HeaderValue, SET_COOKIE, WWW_AUTHENTICATE};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use anyget_core::{Login, Url};

use crate::challenge::Challenge;
use crate::{CookieJar, digest};

fn one_header(name: HeaderName, value: &str) -> HeaderMap {
    HeaderMap::from_iter([(name, HeaderValue::from_bytes(value.as_bytes()).unwrap())])
}

fn set(jar: &CookieJar, url: &str, header: &str) {
    jar.store(&Url::parse(url).unwrap(), &one_header(SET_COOKIE, header));
}

fn sent(jar: &CookieJar, url: &str) -> String {
    let pairs = jar.pairs_for(&Url::parse(url).unwrap());
    String::from_utf8(pairs.join(&b"; "[..])).unwrap()
}

#[test]
fn a_cookie_goes_only_where_it_belongs() {
    let cases = [
        ("http://a.example/", "", "http://a.example:81/x", true),
        ("http://a.example/", "", "http://www.a.example/", false),
        (
            "http://www.a.example/",
            "Domain=.A.example",
            "http://b.a.example/",
            true,
        ),
        (
            "http://www.a.example/",
            "Domain=a.example",
            "http://nota.example/",
            false,
        ),
        (
            "http://a.example/",
            "Domain=b.example",
            "http://b.example/",
            false,
        ),
        (
            "http://a.example/",
            "Domain=example",
            "http://b.example/",
            false,
        ),
        (
            "http://example.co.uk/",
            "Domain=co.uk",
            "http://example.co.uk/",
            false,
        ),
        (
            "http://192.0.2.1/",
            "Domain=2.1",
            "http://192.0.2.1/",
            false,
        ),
        ("http://a.example/in/page", "", "http://a.example/in", true),
        (
            "http://a.example/in/page",
            "",
            "http://a.example/inside",
            false,
        ),
        ("https://a.example/", "Secure", "https://a.example/", true),
        ("https://a.example/", "Secure", "http://a.example/", false),
        ("http://a.example/", "Secure", "https://a.example/", false),
        (
            "http://a.example/",
            "Expires=Thu, 01-Jan-1970 00:00:01 GMT",
            "http://a.example/",
            false,
        ),
        (
            "http://a.example/",
            "Expires=Mon, 01 Jan 0001 00:00:00 GMT; Max-Age=60",
            "http://a.example/",
            true,
        ),
    ];
    for (from, attributes, to, is_sent) in cases {
        let (jar, copy) = (CookieJar::new(), CookieJar::new());
        set(&jar, from, &format!("a=1; {attributes}"));
        copy.read(&jar.to_bytes()[..], "jar").unwrap();
        let expected = if is_sent { "a=1" } else { "" };
        assert_eq!(
            [sent(&jar, to), sent(&copy, to)],
            [expected; 2],
            "{from} {attributes} {to}"
        );
    }
}

#[test]
fn a_plain_reply_leaves_secure_cookies_alone() {
    let jar = CookieJar::new();
    set(&jar, "https://a.example/", "a=1; Secure");
    set(&jar, "http://a.example/", "a=2");
    set(&jar, "http://a.example/", "__Host-b=2; Path=/");
    assert_eq!(sent(&jar, "https://a.example/"), "a=1");
}

#[test]
fn a_url_with_a_long_path_leaves_the_jar_readable() {
    let (jar, copy) = (CookieJar::new(), CookieJar::new());
    let url = format!("http://a.example/{}/page", "x".repeat(5000));
    set(&jar, &url, "dropped=1");
    set(&jar, &url, "kept=1; Path=/");
    copy.read(&jar.to_bytes()[..], "jar").unwrap();
    assert_eq!(sent(&copy, &url), "kept=1");
}

#[test]
fn a_file_replaces_a_cookie_whose_path_differs_by_a_last_slash() {
    let jar = CookieJar::new();
    set(&jar, "http://a.example/in/page", "a=old");
    set(&jar, "http://a.example/", "b=1");
    let line = b"a.example\tFALSE\t/in\tFALSE\t0\ta\tnew\n";
    jar.read(&line[..], "jar").unwrap();
    assert_eq!(sent(&jar, "http://a.example/in/page"), "a=new; b=1");
}

#[test]
fn a_site_can_fill_only_its_own_share() {
    let jar = CookieJar::new();
    set(&jar, "http://b.example/", "kept=1");
    for number in 0..300 {
        set(&jar, &format!("http://{number}.a.example/"), "a=1");
    }
    assert_eq!(format!("{jar:?}"), "CookieJar(181 cookies)");
    assert_eq!(sent(&jar, "http://b.example/"), "kept=1");
}

/// The example of RFC 7616, section 3.9.1.
#[test]
fn digest_gives_the_answers_of_its_standard() {
    let answers = [
        ("MD5", "8ca523f5e9506fed4657c9700eebdbec"),
        (
            "SHA-256",
            "753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1",
        ),
    ];
    for (algorithm, response) in answers {
        let offer = format!(
            "Basic realm=\"a, \\\"b\", Digest realm=\"http-auth@example.org\", qop=\"auth, auth-int\", \
             algorithm={algorithm}, nonce=\"7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v\""
        );
        let all = Challenge::all(&HeaderMap::from_iter([(
            WWW_AUTHENTICATE,
            offer.parse().unwrap(),
        )]));
        assert_eq!(all[0].get("realm"), Some("a, \"b"));
        let (login, nonce) = (
            Login::new("Mufasa", "Circle of Life"),
            "f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ",
        );
        let answer = digest::answer(&all[1], &login, ("GET", "/dir/index.html"), nonce).unwrap();
        assert!(answer.to_str().unwrap().contains(response), "{answer:?}");
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(6265), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_cookie_that_is_kept_can_be_read_back(
        header in "[a#= \t]{0,4}=[a-c\"é\t ]{0,4}(; ?(Domain|Path|Max-Age|Expires|Secure)=?(a[.]example|[-/.0-9a\t \"é]{0,22})){0,4}",
    ) {
        let (jar, copy) = (CookieJar::new(), CookieJar::new());
        set(&jar, "https://www.a.example/", &header);
        copy.read(&jar.to_bytes()[..], "jar").unwrap();
        prop_assert_eq!(format!("{jar:?}"), format!("{copy:?}"));
    }

    #[test]
    fn a_challenge_of_any_shape_gets_a_digest_or_nothing(offer in "(Digest |nonce|qop|[=,\" \\\\é]){0,16}") {
        for challenge in Challenge::all(&one_header(WWW_AUTHENTICATE, &offer)) {
            let answer = digest::answer(&challenge, &Login::new("ann", "secret"), ("GET", "/"), "n");
            prop_assert!(answer.is_none_or(|it| it.as_bytes().starts_with(b"Digest username=\"ann\"")));
        }
    }
}
