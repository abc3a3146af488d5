use anyget_core::{Charset, Endpoint, Entry, ErrorKind, MediaType, Url};
use proptest::prelude::*;

use super::{content, entries, open, request, seeded, summary};
use crate::menu::MenuParser;
use crate::target::Target;

fn parse(menu: &str, line: impl AsRef<[u8]>) -> Entry {
    let server = Endpoint::from_url(&Url::parse(menu).unwrap()).unwrap();
    MenuParser::new(server, None).entry(line.as_ref(), b"")
}

#[test]
fn every_line_is_shown() {
    for (line, expected) in [
        ("iHello\t\t\t\r\n", "info|Hello|"),
        ("iHello\r\n", "info|Hello|"),
        ("i  two  \tfake\t(NULL)\t0\n", "info|  two  |"),
        (
            "\u{feff}iSaved on Windows\t\t\t\r\r\n",
            "info|Saved on Windows|",
        ),
        ("1994 was a good year\r\n", "info|1994 was a good year|"),
        ("\r\n", "info||"),
        ("3Oops\t\terror.host\t1\r\n", "error|Oops|"),
        (
            "1Docs\t/d\tg.example\t70\t+\r\n",
            "directory|Docs|gopher://g.example/1/d",
        ),
        (
            "0A\t/50% #1?\tG.example \t 7070 \r\n",
            "file|A|gopher://g.example:7070/0/50%25%20%231%3F",
        ),
        ("0A\ta/../b\t::1\t0\r\n", "file|A|gopher://[::1]/0a/../b"),
        (
            "0No host\t/a\r\n",
            "file|No host|gopher://h.example:7000/0/a",
        ),
        (
            "0No port\t/a\tg.example\r\n",
            "file|No port|gopher://g.example/0/a",
        ),
        ("0Bad host\t/a\tg/@x\t70\r\n", "info|Bad host|"),
        ("0Bad port\t/a\tg.example\t70000\r\n", "info|Bad port|"),
        (
            "?Unknown\tx\tg.example\t70\r\n",
            "file|Unknown|gopher://g.example/%3Fx",
        ),
        (
            "7Find\t/f?db\tg.example\t70\r\n",
            "search|Find|gopher://g.example/7/f%3Fdb",
        ),
        (
            "8BBS\tnew user\tb.example\t23\r\n",
            "session|BBS|telnet://new%20user@b.example",
        ),
        (
            "8BBS\t/menu/guest\tb.example\t23\r\n",
            "session|BBS|telnet://guest@b.example",
        ),
        (
            "8MUD\t/\tb.example\t4000\r\n",
            "session|MUD|telnet://b.example:4000",
        ),
        ("TIBM\t\tb.example\t0\r\n", "session|IBM|tn3270://b.example"),
        (
            "2Phones\t\tb.example\t105\r\n",
            "session|Phones|telnet://b.example:105",
        ),
        (
            "hWeb\tURL:http://w.example/a b?c#d\th\t70\r\n",
            "link|Web|http://w.example/a%20b?c#d",
        ),
        (
            "hFTP\t/URL:ftp://u:pw@f.example/\t\t\r\n",
            "link|FTP|ftp://u@f.example/",
        ),
        (
            "wWeb\thttp://w.example/\t\t\r\n",
            "link|Web|http://w.example/",
        ),
        (
            "hOld\tGET /a?b\tw.example\t8080\r\n",
            "link|Old|http://w.example:8080/a?b",
        ),
        (
            "hBBS\tURL:telnet://b.example\th\t70\r\n",
            "session|BBS|telnet://b.example",
        ),
        (
            "hBBS\tURL:gopher://b.example/8\th\t70\r\n",
            "session|BBS|gopher://b.example/8",
        ),
        (
            "hYours\tURL:FILE:///home/ann/diary\th\t70\r\n",
            "info|Yours|",
        ),
        ("hYours\tURL:/home/ann/diary\th\t70\r\n", "info|Yours|"),
    ] {
        assert_eq!(
            summary(&parse("gopher://h.example:7000", line)),
            expected,
            "{line:?}"
        );
    }
}

#[test]
fn tls_is_kept_for_the_same_server_alone() {
    for (menu, server, scheme) in [
        ("gophers://h.example", "h.example\t70", "gophers"),
        ("gophers://h.example", "other.example\t70", "gopher"),
        ("gophers://h.example:7443", "alias.example\t7443", "gophers"),
        ("gophers://h.example:7443", "h.example\t70", "gopher"),
    ] {
        let entry = parse(menu, format!("0A\t/a\t{server}\r\n"));
        assert_eq!(
            entry.url().unwrap().scheme(),
            scheme,
            "{server} from {menu}"
        );
    }
}

#[tokio::test]
async fn a_menu_ends_at_its_dot_or_its_close() {
    let menu = "9Disk\t/d.zip\ta.example\t70\r\ni\t\t\t\r\n+Mirror\t/m.zip\tb.example\t70";
    for ending in ["", "\r\n", "\r\n.", "\n.\n", "\r\n.\r\niLeft over\r\n"] {
        let listed = entries(open(request("/"), "", format!("{menu}{ending}")).await)
            .await
            .unwrap();
        let [disk, _, mirror] = &listed[..] else {
            panic!("{listed:?}");
        };
        assert_eq!(disk.media_type().unwrap().as_str(), "application/zip");
        assert_eq!(disk.attributes().text("gopher_type"), Some("9"));
        assert_eq!(summary(mirror), "file|Mirror|gopher://b.example/9/m.zip");
    }
    assert_eq!(entries(open(request("/"), "", "").await).await.unwrap(), []);
}

#[tokio::test]
async fn a_menu_that_stops_inside_a_link_is_cut_short() {
    let error = entries(open(request("/"), "", "iHi\r\n0Notes\t/no").await)
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CutShort);
}

#[tokio::test]
async fn names_are_decoded_and_keep_their_bytes() {
    let menu = "0한글\t/한글\th\t70\r\ni대한민국은 동아시아의 한반도 남부에 위치한 나라이다.\r\n";
    let listed = entries(open(request("/"), "", Charset::EUC_KR.encode(menu)).await)
        .await
        .unwrap();
    assert_eq!(summary(&listed[0]), "file|한글|gopher://h/0/%C7%D1%B1%DB");
    assert_eq!(listed[0].name_bytes(), b"\xc7\xd1\xb1\xdb");

    let named = request("/").with_charset(Charset::CP437);
    let listed = entries(open(named, "", b"i\xc9\xbb\r\n").await)
        .await
        .unwrap();
    assert_eq!(listed[0].name(), "╔╗");
}

#[tokio::test]
async fn one_menu_may_mix_charsets() {
    let menu = b"icaf\xe9\r\ni\xc7\xd1\xb1\xdb\r\n.\r\n";
    let listed = entries(open(request("/"), "", menu).await).await.unwrap();
    assert_eq!([listed[0].name(), listed[1].name()], ["café", "한글"]);
}

#[tokio::test]
async fn raw_is_the_servers_own_bytes() {
    for (path, sent, reply) in [
        ("/1", "", "iHi\t\t\t\r\n.\r\n"),
        ("/0a", "a", "..a\r\n.\r\n"),
        ("/0a%09%09+", "a\t+", "+2\r\nab"),
    ] {
        let response = open(request(path).with_raw(true), sent, reply)
            .await
            .unwrap();
        assert_eq!(response.metadata().media_type(), Some(&MediaType::TEXT));
        assert_eq!(content(Ok(response)).await.unwrap(), reply.as_bytes());
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn an_entrys_url_asks_for_its_selector(
        item in prop::sample::select(b"0179gI;%#?/.".to_vec()),
        selector in prop::collection::vec(prop::sample::select(b"a/.%2 ?#+\\;\x1b\xe9".to_vec()), 0..12),
    ) {
        let line = [&[item][..], b"name\t", &selector, b"\tg.example\t70\r\n"].concat();
        let target = Target::parse(parse("gopher://h.example", line).url().unwrap());
        prop_assert_eq!(target.item.0, item);
        prop_assert_eq!(target.request_line(None).unwrap(), selector);
    }

    #[test]
    fn no_line_leads_to_a_local_file(
        line in "[hw018+i\u{e9}]x?\t(/?URL:|GET )?( ?[fF]ile:|/|\\.\\.|a|\t|\r|@|:|7){0,8}",
    ) {
        let entry = parse("gopher://h.example", line);
        prop_assert!(entry.url().is_none_or(|url| url.scheme() != "file"));
        prop_assert_eq!(entry.url().is_none(), entry.kind().as_str() == "info");
    }
}
