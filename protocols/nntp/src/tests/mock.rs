//! Over real sockets, against the kit's mock.

use anyget_core::{Context, ErrorKind, Handler, Login, Request, Result};
use anyget_testkit::{Article, Conformance, Fault, NntpMock};

use super::read;
use crate::{NntpHandler, NntpOptions};

/// A handler, and a server whose group `g` has the articles 1, 2, 5 and 9.
struct Reader {
    mock: NntpMock,
    handler: NntpHandler,
    context: Context,
}

impl Reader {
    fn of(mock: NntpMock) -> Self {
        for number in [1, 2, 5, 9] {
            let article = Article::new(format!("s{number}"), format!("body {number}\n"));
            mock.article("g", article.number(number));
        }
        Self {
            mock,
            handler: NntpHandler::new(),
            context: Context::new(),
        }
    }

    fn request(&self, path: &str) -> Request {
        self.mock.url(path).parse().unwrap()
    }

    fn mbox(&self, path: &str) -> Request {
        self.request(path)
            .with_options(NntpOptions::new().with_mbox(true))
    }

    async fn fetch(&self, request: Request) -> Result<String> {
        read(self.handler.open(request, &self.context).await).await
    }

    async fn assert_reads(&self, number: u64) {
        let article = self
            .fetch(self.request(&format!("/g/{number}")))
            .await
            .unwrap();
        assert!(article.ends_with(&format!("||body {number}|")), "{article}");
    }
}

#[tokio::test]
async fn it_conforms() {
    let mock = NntpMock::start();
    let article = "Subject: one\r\nMessage-ID: <1@x>\r\n\r\n.dot\r\n";
    mock.article("g", Article::raw(article))
        .article("g", Article::new("two", "body\n"));
    Conformance::new(NntpHandler::new())
        .server(&mock)
        .wire_checks()
        .stream(&mock.url("/g/1"), article)
        .stream(&mock.url("/1@x"), article)
        .listing(&mock.url("/g"), ["one", "two"])
        .listing(&mock.url("/*"), ["g"])
        .missing(&mock.url("/g/3"))
        .run()
        .await;
}

#[tokio::test]
async fn servers_of_every_age_give_the_same_answers() {
    let reader = Reader::of(NntpMock::start());
    let mailbox = reader.fetch(reader.mbox("/g/2-")).await.unwrap();
    assert_eq!(mailbox.matches("\nbody ").count(), 3);
    for lost in ["CAPABILITIES", "OVER", "LISTGROUP", "XOVER", "MODE"] {
        reader.mock.without(lost).hang_up();
        assert_eq!(
            reader.fetch(reader.request("/g")).await.unwrap(),
            "s1,s2,s5,s9",
            "{lost}"
        );
        assert_eq!(
            reader
                .fetch(reader.request("/g").with_limit(3))
                .await
                .unwrap(),
            "s2,s5,s9"
        );
        assert_eq!(
            reader.fetch(reader.mbox("/g").with_limit(3)).await.unwrap(),
            mailbox
        );
        assert_eq!(reader.fetch(reader.request("/%3F")).await.unwrap(), "g");
    }
}

#[tokio::test]
async fn one_connection_outlives_what_is_not_found() {
    let reader = Reader::of(NntpMock::start());
    reader.assert_reads(1).await;
    reader.assert_reads(2).await;
    assert_eq!(reader.mock.count("GROUP"), 1);
    for missing in ["/g/3", "/none/1", "/none@x"] {
        let error = reader.fetch(reader.request(missing)).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        reader.assert_reads(5).await;
    }
    assert_eq!(reader.mock.connections(), 1);
}

#[tokio::test]
async fn a_stale_connection_is_replaced_silently() {
    let reader = Reader::of(NntpMock::start());
    reader.assert_reads(1).await;
    reader.mock.hang_up();
    reader.assert_reads(2).await;
    for dismissal in ["400 idle too long\r\n", "503 timeout\r\n", "205 bye\r\n"] {
        reader
            .mock
            .fault(Fault::replace("ARTICLE", dismissal).times(1));
        reader.assert_reads(5).await;
    }
    assert_eq!(reader.mock.connections(), 5);
}

#[tokio::test]
async fn an_unread_response_does_not_spoil_the_next() {
    let reader = Reader::of(NntpMock::start());
    for request in [
        reader.request("/g/1"),
        reader.request("/g"),
        reader.request("/*"),
        reader.mbox("/g"),
    ] {
        drop(reader.handler.open(request, &reader.context).await.unwrap());
        reader.mock.assert_closed();
        reader.assert_reads(9).await;
    }
}

#[tokio::test]
async fn a_connection_keeps_to_its_login() {
    let reader = Reader::of(NntpMock::start());
    reader.mock.require_login("ann", "secret");
    let with = |password| {
        reader
            .request("/g/1")
            .with_login(Login::new("ann", password))
    };
    reader.fetch(with("secret")).await.unwrap();
    for request in [reader.request("/g/1"), with("guess")] {
        assert_eq!(
            reader.fetch(request).await.unwrap_err().kind(),
            ErrorKind::Login
        );
    }
}

#[tokio::test]
async fn a_long_mailbox_asks_ahead_but_not_without_bound() {
    let reader = Reader::of(NntpMock::start());
    for _ in 0..1000 {
        reader.mock.article("bulk", Article::new("s", "body\n"));
    }
    let response = reader
        .handler
        .open(reader.mbox("/bulk"), &reader.context)
        .await;
    reader
        .mock
        .assert_received("ARTICLE 300")
        .assert_not_received("ARTICLE 400");
    assert_eq!(
        read(response).await.unwrap().matches("\nbody\n").count(),
        1000
    );
}

#[cfg(feature = "tls")]
#[tokio::test]
async fn nothing_is_asked_for_in_the_clear_when_tls_is_demanded() {
    use anyget_testkit::{Setup, Tls};

    let upgrading = NntpMock::start_with(Setup::new().tls(Tls::Required)).unwrap();
    for (mock, upgrades, works) in [
        (NntpMock::start_tls(), 0, true),
        (upgrading, 1, true),
        (NntpMock::start(), 1, false),
    ] {
        let mut reader = Reader::of(mock);
        let trust = anyget_core::Trust::from_pem(reader.mock.ca_pem().as_bytes()).unwrap();
        reader.context = Context::new().with_trust(trust);
        reader.mock.require_login("ann", "secret");
        let request = reader
            .request("/g")
            .with_required_tls(true)
            .with_login(Login::new("ann", "secret"));
        let result = reader.fetch(request).await.map_err(|error| error.kind());
        assert_eq!(
            result,
            if works {
                Ok("s1,s2,s5,s9".into())
            } else {
                Err(ErrorKind::Tls)
            }
        );
        assert_eq!(reader.mock.count("STARTTLS"), upgrades);
        assert_eq!(reader.mock.count("AUTHINFO") > 0, works);
    }
}
