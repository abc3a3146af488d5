//! How replies are read.

use std::time::Duration;

use anyget_core::{Body, Charset, ErrorKind, MediaType, Remedy, attribute};

use super::*;
use crate::HttpOptions;

#[tokio::test]
async fn headers_become_metadata() {
    let headers = "Content-Type: Text/HTML; x=y; Charset=\"euc-kr\"\r\nETag: \"v1\"\r\n\
        Last-Modified: Sunday, 06-Nov-94 08:49:37 GMT\r\nStatus: odd\r\nVia: a\r\nVia: b\r\n\
        Content-Disposition: attachment; filename=x; filename*=UTF-8''caf%C3%A9.txt\r\n";
    for way in WAYS {
        let (metadata, _) = fetch(way.request("/a.txt#top"), reply("200 OK", headers, "abc"))
            .await
            .unwrap();
        assert_eq!(metadata.url().fragment(), Some("top"));
        assert_eq!(
            (metadata.media_type(), metadata.charset()),
            (Some(&MediaType::HTML), Some(Charset::EUC_KR))
        );
        assert_eq!(
            (metadata.size(), metadata.etag(), metadata.name()),
            (Some(3), Some("\"v1\""), Some("café.txt"))
        );
        assert_eq!(
            metadata.modified().unwrap().to_string(),
            "1994-11-06T08:49:37Z"
        );
        assert_eq!(metadata.attributes().number("status"), Some(200));
        assert_eq!(
            metadata.attributes().value(attribute::HTTP_STATUS),
            Some(&200)
        );
        assert_eq!(metadata.headers().unwrap().get("status"), Some(&b"odd"[..]));
        assert_eq!(metadata.attributes().list("via").unwrap(), ["a", "b"]);
    }
}

#[tokio::test]
async fn sloppy_replies_read_like_clean_ones() {
    for sloppy in [
        "HTTP/1.0 200 OK\nContent-type: text/html\n\nok",
        "HTTP/1.0 200\r\nContent-Type: text/html\r\n\r\nok",
        "\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 2\r\n\r\nok\r\n",
        "HTTP/1.1 200 OK\r\nContent-Type:\r\n\ttext/html\r\n\r\nok",
        "HTTP/1.1 200 OK\r\n Server: old\r\nContent-Type: text/html\r\n\r\nok",
        "HTTP/1.1 200 OK\r\nContent-Type : text/html\r\n\r\nok",
        "HTTP/1.1 200 OK\r\nno colon\r\nMIME version: 1.0\r\nContent-Type: text/html\r\n\r\nok",
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 2, 2\r\nContent-Length: 2\r\n\r\nok",
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: 8bit\r\n\r\nok",
        "HTTP/1.1 103 Hints\r\nLink: <a>\r\n\r\nHTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\nok",
        "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nTransfer-Encoding: chunked\r\nContent-Length: 9\r\n\r\n2;x\r\nok\r\n0\r\nA: b\r\n\r\n",
    ] {
        for way in WAYS {
            let outcome = fetch(way.request("/"), sloppy).await;
            let (metadata, content) = outcome.unwrap_or_else(|error| panic!("{sloppy:?}: {error}"));
            assert_eq!(
                (metadata.media_type(), &content[..]),
                (Some(&MediaType::HTML), &b"ok"[..]),
                "{sloppy:?}"
            );
        }
    }
}

#[tokio::test]
async fn http09_is_taken_only_when_allowed() {
    for way in WAYS {
        let error = fetch(way.request("/a.html"), "<title>Old</title>")
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Protocol);
        assert_eq!(error.remedy(), Some(Remedy::AllowHttp09));
        let request = way
            .request("/a.html")
            .with_options(HttpOptions::new().with_http09(true));
        let (metadata, content) = fetch(request, "<title>Old</title>").await.unwrap();
        assert_eq!(
            (metadata.media_type(), &content[..]),
            (Some(&MediaType::HTML), &b"<title>Old</title>"[..])
        );
        assert_eq!(metadata.attributes().get("status"), None);
        assert_eq!(metadata.attributes().text("version"), Some("HTTP/0.9"));
    }
}

#[tokio::test]
async fn broken_replies_name_their_fault() {
    for (broken, kind, words) in [
        ("HTTP/1.1  200 OK\r\n\r\n", ErrorKind::Protocol, "status"),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: 2 bytes\r\n\r\nok",
            ErrorKind::Protocol,
            "content-length",
        ),
        (
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\nok\n0\n\n",
            ErrorKind::Protocol,
            "chunks",
        ),
        (
            "HTTP/1.0 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
            ErrorKind::Protocol,
            "transfer-encoding",
        ),
        ("", ErrorKind::EmptyReply, "without a whole reply"),
        ("HTTP/1.1 2x0 OK\r\n\r\n", ErrorKind::Protocol, "status"),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nok",
            ErrorKind::Protocol,
            "content-length",
        ),
        (
            "HTTP/1.1 200 OK\r\nContent-Length: 4000000000\r\n\r\nok",
            ErrorKind::CutShort,
            "2 of 4000000000 bytes",
        ),
        (
            "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
            ErrorKind::Protocol,
            "chunks",
        ),
        (
            "HTTP/1.1 101 Switching\r\nUpgrade: x\r\n\r\n",
            ErrorKind::Protocol,
            "another protocol",
        ),
        (
            "HTTP/1.1 302 Found\r\n\r\n",
            ErrorKind::Protocol,
            "names no URL",
        ),
        (
            "HTTP/1.1 302 Found\r\nLocation: \r\n\r\n",
            ErrorKind::Protocol,
            "names no URL",
        ),
        (
            "HTTP/1.1 304 Not Modified\r\n\r\n",
            ErrorKind::Protocol,
            "no content",
        ),
        (
            "HTTP/1.1 302 Found\r\nLocation: http://[bad/\r\n\r\n",
            ErrorKind::BadUrl,
            "redirects to",
        ),
    ] {
        for way in WAYS {
            let error = fetch(way.request("/"), broken).await.unwrap_err();
            assert_eq!(error.kind(), kind, "{broken:?}: {error}");
            assert!(
                error.message().contains(words) && error.url().is_some(),
                "{error}"
            );
        }
    }
}

#[tokio::test]
async fn endless_headers_are_refused() {
    for (opening, repeated) in [
        ("HTTP/1.1 200 ", "O"),
        ("HTTP/1.1 200 OK\r\nA: ", "b"),
        ("HTTP/1.1 200 OK\r\n", "A: b\r\n"),
    ] {
        for way in WAYS {
            let server = playing([answering(opening).repeat(repeated, u64::MAX)]);
            let error = open(way.request("/"), &reaching(&server))
                .await
                .unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Limit, "{opening:?}: {error}");
        }
    }
}

#[tokio::test]
async fn error_statuses_say_whether_and_when_to_retry() {
    let date = "Date: Sun, 06 Nov 1994 08:49:37 GMT\r\n";
    let later = format!("{date}Retry-After: Sun, 06 Nov 1994 08:50:07 GMT\r\n");
    let earlier = format!("{date}Retry-After: Sun, 06 Nov 1994 08:00:00 GMT\r\n");
    for (code, headers, retryable, busy, wait) in [
        (404, "", false, false, None),
        (501, "", false, false, None),
        (502, "Retry-After: soon\r\n", true, false, None),
        (429, "Retry-After: 7\r\n", true, true, Some(7)),
        (503, &later, true, true, Some(30)),
        (503, &earlier, true, true, Some(0)),
    ] {
        for way in WAYS {
            let error = fetch(
                way.request("/"),
                reply(&format!("{code} Own words"), headers, "page"),
            )
            .await
            .unwrap_err();
            assert_eq!(
                (error.kind(), error.server_code(), error.server_words()),
                (ErrorKind::Status, Some(code), Some("Own words"))
            );
            assert_eq!(
                (error.is_retryable(), error.is_busy(), error.retry_after()),
                (retryable, busy, wait.map(Duration::from_secs))
            );
        }
    }
}

#[tokio::test]
async fn a_demand_for_a_login_says_what_is_wrong() {
    for (url, challenge, words) in [
        (
            "http://www.example/",
            "Digest a=b, Basic realm=x",
            "wants a login",
        ),
        (
            "http://a:b@www.example/",
            "Basic realm=x",
            "refused the login",
        ),
        (
            "http://a:b@www.example/",
            "Digest realm=x",
            "a Digest login",
        ),
        ("http://a:b@www.example/", "NTLM", "other than Basic"),
    ] {
        let answer = reply("401 No", &format!("WWW-Authenticate: {challenge}\r\n"), "");
        let error = fetch(url.parse().unwrap(), answer).await.unwrap_err();
        assert!(error.message().ends_with(words), "{error}");
    }
}

#[tokio::test]
async fn a_redirect_is_resolved_and_not_followed() {
    for (code, location, target) in [
        (301, &b"../c d?x#y"[..], "http://www.example/c%20d?x#y"),
        (
            302,
            b"/caf\xe9/caf\xc3\xa9",
            "http://www.example/caf%E9/caf%C3%A9",
        ),
        (303, b"//other.example", "http://other.example"),
        (307, b"ftp://ftp.example/a", "ftp://ftp.example/a"),
        (308, b"news:comp.misc", "news:comp.misc"),
    ] {
        let answer = [
            format!("HTTP/1.0 {code} Moved\r\nLocation: ").as_bytes(),
            location,
            b"\r\n\r\n",
        ]
        .concat();
        let server = replying(&[&answer]);
        let response = open(Way::Reqwest.request("/a/b"), &reaching(&server))
            .await
            .unwrap();
        let Body::Redirect(redirect) = response.body() else {
            panic!("{response:?}")
        };
        assert_eq!(
            (redirect.url().as_str(), redirect.is_hand_over()),
            (target, false)
        );
    }
}

#[cfg(feature = "tls")]
#[tokio::test]
async fn content_that_ends_without_close_notify_is_delivered_but_not_trusted() {
    use anyget_testkit::Fault;

    const REPLY: &str = "HTTP/1.0 200 OK\r\n\r\nhello";
    for way in WAYS {
        let server = ScriptedMock::start_tls();
        server.script(answering(REPLY).send("!"));
        server.fault(Fault::cut_after(REPLY.len() as u64));
        let trust = anyget_core::Trust::from_pem(server.ca_pem()).unwrap();
        let request = format!("https://{}/", way.authority()).parse().unwrap();
        let response = open(request, &reaching(&server).with_trust(trust)).await;
        let mut stream = response.unwrap().into_stream().unwrap();
        assert_eq!(stream.next_chunk().await.unwrap().unwrap(), "hello");
        let error = stream.next_chunk().await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::CutShort);
        assert!(error.message().contains("TLS's closing message"), "{error}");
    }
}
