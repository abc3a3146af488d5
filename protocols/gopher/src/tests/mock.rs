//! Over real sockets, against the kit's mock.

use anyget_core::{Context, Handler, Request, Response, Result};
use anyget_testkit::{Conformance, Fault, GopherMock, Menu};

use super::{content, entries};
use crate::GopherHandler;

async fn open(url: &str, context: &Context) -> Result<Response> {
    GopherHandler::new()
        .open(url.parse::<Request>()?, context)
        .await
}

/// Fetches every item of a menu by its entry's URL.
async fn walk(mock: &GopherMock, context: &Context) {
    let binary: Vec<u8> = (0..=255).cycle().take(3 << 20).collect();
    let menu = Menu::new()
        .item('0', "Text", "50% #1?")
        .item('9', "Bytes", "/b")
        .item('7', "Find", "/f");
    mock.menu("", menu)
        .text("50% #1?", ".a\n.\nb\n")
        .file("/b", &binary);
    mock.search("/f", |words| Menu::new().info(words));

    let listed = entries(open(&mock.url(""), context).await).await.unwrap();
    let url = |index: usize| listed[index].url().unwrap();
    assert_eq!(
        content(open(url(0).as_str(), context).await).await.unwrap(),
        b".a\r\n.\r\nb\r\n"
    );
    assert!(content(open(url(1).as_str(), context).await).await.unwrap() == binary);
    let search = GopherHandler::new().search_url(url(2), "a+b c").unwrap();
    assert_eq!(
        entries(open(search.as_str(), context).await).await.unwrap()[0].name(),
        "a+b c"
    );
}

#[tokio::test]
async fn it_conforms() {
    let mock = GopherMock::start();
    mock.file("/d/a.bin", "\0\r\n.\r\n").text("/t", ".dot\n");
    Conformance::new(GopherHandler::new())
        .server(&mock)
        .wire_checks()
        .stream(&mock.url("/9/d/a.bin"), "\0\r\n.\r\n")
        .stream(&mock.url("/0/t"), ".dot\r\n")
        .listing(&mock.url("/1/d"), ["a.bin"])
        .missing(&mock.url("/0/none"))
        .run()
        .await;
}

#[tokio::test]
async fn a_menu_leads_to_its_items() {
    walk(&GopherMock::start(), &Context::new()).await;
}

#[tokio::test]
async fn dropping_a_response_closes_its_connection() {
    let mock = GopherMock::start();
    mock.file("/b", "some bytes").fault(Fault::stall_after(4));
    let response = open(&mock.url("/9/b"), &Context::new()).await.unwrap();
    assert_eq!(mock.open_connections(), 1);
    drop(response);
    mock.assert_closed();
}

#[cfg(feature = "tls")]
mod tls {
    use anyget_core::{ErrorKind, Trust};

    use super::*;

    fn trusting(mock: &GopherMock) -> Context {
        Context::new().with_trust(Trust::from_pem(mock.ca_pem().as_bytes()).unwrap())
    }

    #[tokio::test]
    async fn a_menu_leads_to_its_items() {
        let mock = GopherMock::start_tls();
        walk(&mock, &trusting(&mock)).await;
    }

    #[tokio::test]
    async fn an_unannounced_close_is_an_error_only_inside_a_menus_line() {
        let mock = GopherMock::start_tls();
        mock.file("/a", "iOne\r\niTwo\r\n")
            .fault(Fault::cut_after(8));
        let error = entries(open(&mock.url("/1/a"), &trusting(&mock)).await)
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::CutShort);
        let bytes = content(open(&mock.url("/9/a"), &trusting(&mock)).await).await;
        assert_eq!(bytes.unwrap(), b"iOne\r\niT");
    }
}
