use super::{Client, assert_holds, exchange, panic_message};
use crate::*;

#[test]
fn lines_are_matched_in_four_ways() {
    let ftp = FtpMock::start();
    ftp.rule(Rule::exact("SITE A").reply("201 exact\r\n"))
        .rule(Rule::prefix("SITE B").reply("202 prefix\r\n"))
        .rule(Rule::exact("site c").ignoring_case().reply("203 blind\r\n"))
        .rule(Rule::matching(|it| it.line().ends_with('!')).reply("204 predicate\r\n"));
    let mut client = Client::greeted(ftp.address());
    let commands = [
        "SITE A", "SITE AA", "site a", "SITE BB", "Site C", "SITE B!",
    ];
    let codes = commands.map(|command| client.ask(command)[..3].to_owned());
    assert_eq!(codes, ["201", "500", "500", "202", "203", "204"]);
}

#[test]
fn replies_come_in_turn_and_then_the_last_or_the_usual_one() {
    let gopher = GopherMock::start();
    gopher.file("/b", "usual");
    gopher.rule(Rule::exact("/a").reply("1").reply(b"2"));
    gopher.rule(Rule::exact("/b").reply("1").times(2).expect(3));
    let ask = |selector: &str| exchange(gopher.address(), format!("{selector}\r\n"));
    assert_eq!(
        ["/a", "/a", "/a", "/b", "/b", "/b"].map(ask),
        ["1", "2", "2", "1", "1", "usual"]
    );
    gopher.verify();

    gopher.rule(Rule::exact("/a").expect(1));
    assert_eq!(["/a", "/a"].map(ask), ["2", "2"]);
    assert_holds(
        &panic_message(|| gopher.verify()),
        "expected \"/a\" 1 time(s), and it came 2",
    );
}

#[test]
fn http_is_matched_by_method_path_query_header_and_body() {
    let web = HttpMock::start();
    let order = Rule::http("POST", "/a b")
        .query("q", "x y&")
        .header("x-test", "2");
    web.rule(order.clone().body_containing("rope").reply(Reply::new(201)));
    web.rule(
        order
            .body("rope")
            .reply_with(|it| Reply::new(200).body(it.query("n").unwrap())),
    );
    let good = "POST /a%20b?n=7&q=x+y%26 HTTP/1.1\r\nX-Test: 1\r\nX-Test: 2\r\nContent-Length: 4\r\n\r\nrope";
    assert!(exchange(web.address(), good).ends_with("\r\n\r\n7"));
    for (right, wrong, status) in [
        ("4\r\n\r\n", "5\r\n\r\nT", "201"),
        ("POST", "PUT", "405"),
        ("%20b", "%20bc", "405"),
        ("%26", "", "405"),
        ("Test: 2", "Test: 3", "405"),
        ("rope", "ROPE", "405"),
    ] {
        assert_eq!(
            &exchange(web.address(), good.replace(right, wrong))[9..12],
            status,
            "{wrong}"
        );
    }
}

#[test]
fn a_reply_is_computed_in_each_line_protocol() {
    let (ftp, gopher) = (FtpMock::start(), GopherMock::start());
    ftp.rule(
        Rule::matching(|it| it.line().ends_with(".x"))
            .reply_with(|it| Answer::data(&it.line()[5..])),
    );
    let mut control = Client::greeted(ftp.address());
    assert_eq!(control.ask("SIZE abc.x"), "213 5");
    let mut data = control.passive();
    control.ask("RETR abc.x");
    assert_eq!(data.rest(), "abc.x");

    gopher.rule(Rule::prefix("").reply_with(|it| Menu::new().raw(it.line().to_uppercase())));
    assert_eq!(exchange(gopher.address(), "iloud\r\n"), "ILOUD\r\n.\r\n");

    let (news, telnet) = (NntpMock::start(), TelnetMock::start());
    let echo = Rule::prefix("GROUP").reply_with(|it| format!("211 {}\r\n", it.connection()));
    news.rule(echo.clone());
    telnet.rule(echo);
    assert_eq!(Client::greeted(news.address()).ask("GROUP any"), "211 1");
    assert!(exchange(telnet.address(), "GROUP\r\n").ends_with("211 1\r\n"));
}

#[test]
fn a_reply_of_another_protocol_or_a_panic_fails_the_test() {
    let gopher = GopherMock::start();
    gopher.rule(Rule::exact("/a").reply(Reply::new(200)));
    gopher.rule(Rule::exact("/b").reply_with(|_| -> String { panic!("on purpose") }));
    exchange(gopher.address(), "/a\r\n");
    exchange(gopher.address(), "/b\r\n");
    let message = panic_message(|| gopher.verify());
    assert_holds(
        &message,
        "replies with an HTTP reply, which it can't send; panicked",
    );
}

#[test]
fn a_strict_mock_names_the_nearest_rule() {
    let web = HttpMock::start();
    web.strict()
        .file("/served", "")
        .rule(Rule::http("GET", "/absent"));
    web.rule(
        Rule::http("POST", "/orders")
            .header("X-Token", "hush")
            .query("n", "1"),
    );
    for request in ["GET /served", "GET /absent"] {
        exchange(web.address(), format!("{request} HTTP/1.0\r\n\r\n"));
    }
    web.verify();
    exchange(web.address(), "POST /orders?n=1 HTTP/1.0\r\n\r\n");
    exchange(web.address(), "GET /absence HTTP/1.0\r\n\r\n");
    assert_eq!(
        web.take_failures(),
        [
            "did not expect \"POST /orders?n=1 HTTP/1.0\": the nearest rule wants POST /orders and the header \
             X-Token: *** and the query n=1, and missed the header X-Token: ***",
            "did not expect \"GET /absence HTTP/1.0\": the nearest rule wants GET /absent",
        ]
    );

    let ftp = FtpMock::start();
    ftp.strict()
        .writable()
        .file("/a", "")
        .rule(Rule::exact("DELE b"));
    exchange(
        ftp.address(),
        "USER a\r\nPASS b\r\nTYPE I\r\nSIZE a\r\nDELE b\r\nDELE a\r\nQUIT\r\n",
    );
    assert_holds(
        &panic_message(|| drop(ftp)),
        "did not expect \"DELE a\": the nearest rule wants \"DELE b\"\nIt received",
    );
}

#[test]
fn every_protocol_can_be_strict() {
    fn failures<P: protocol::Protocol>(input: &str) -> Vec<String> {
        let mock = Mock::<P>::start();
        exchange(mock.strict().address(), input);
        mock.take_failures()
    }
    for (found, request) in [
        (failures::<protocol::Gopher>("/none\r\n"), "/none"),
        (
            failures::<protocol::Nntp>("MODE READER\r\nGROUP none\r\nQUIT\r\n"),
            "GROUP none",
        ),
        (failures::<protocol::Telnet>("ls\r\nquit\r\n"), "ls"),
        (failures::<protocol::Wais>(&"x".repeat(25)), "unreadable"),
        (failures::<protocol::Z3950>("\u{80}\0\0\0\0"), "unreadable"),
    ] {
        assert_eq!(
            found,
            [format!("did not expect {request:?}: it has no rule")]
        );
    }
}
