use super::{Client, assert_holds, exchange};
use crate::*;

const VERSION_1: &str = include_str!("../../fixtures/recording-1.txt");

fn replay(text: &str) -> ReplayMock {
    ReplayMock::replay(text.parse().unwrap(), Setup::new()).unwrap()
}

/// What `talk` gets from a replay of what it got through a relay, which must be the same.
fn record_and_replay<P>(
    server: Mock<P>,
    talk: impl Fn(&dyn Fn(&[u8]) -> String) -> Vec<String>,
) -> (String, Vec<String>) {
    let at = |port: u16| {
        move |input: &[u8]| exchange(("127.0.0.1", port), input).replace(&port.to_string(), "PORT")
    };
    let relay = RecordingMock::relay_to(&server.url("/any/path"), Setup::new()).unwrap();
    let relayed = talk(&at(relay.port()));
    let text = relay.recording().to_string();
    assert_eq!(text.parse::<Recording>().unwrap(), relay.recording());
    drop((server, relay));
    let replay = replay(&text);
    assert_eq!(talk(&at(replay.strict().port())), relayed, "{text}");
    (text, relayed)
}

#[test]
fn version_1_replays_to_a_client_that_asks_in_another_way() {
    let ftp = replay(VERSION_1);
    assert_eq!(ftp.scheme(), "ftp");
    let mut control = Client::to(ftp.address());
    assert_eq!(control.bytes(30), b"220-Harbour office\r\n220 Ready\n");
    let codes = [
        "USER ann",
        "PASS any",
        "FEAT",
        "type i",
        "CWD /home",
        "CWD none",
    ]
    .map(|it| control.ask(it)[..3].to_owned());
    assert_eq!(codes, ["331", "230", "502", "200", "250", "502"]);
    assert!(control.ask("PASV").starts_with("227 =127,0,0,1,"));
    let retrieve = b"RETR ann/tides/caf\xe9.txt\r\n";
    assert_eq!(control.send(retrieve).line(), "450 Busy");
    for _ in 0..2 {
        let mut data = control.passive();
        assert_eq!(control.send(retrieve).line(), "150 Here");
        assert_eq!(data.rest(), "High\twater\\ at noon.\n");
        assert_eq!(control.line(), "226 Done");
    }
    assert!(control.send("SITE BREAK\r\n").try_rest().is_err());
    assert_eq!(exchange(ftp.address(), ""), "421 Closed for the night\r\n");
    assert_holds(&exchange(ftp.rewind().address(), ""), "220 Ready");
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean: Recording = VERSION_1.parse().unwrap();
    for saved in [
        VERSION_1.replace('\n', "\r\n"),
        VERSION_1.replace('\n', "\r"),
        VERSION_1.replace('\n', " \n\n  "),
        format!("\u{feff}{}", VERSION_1.trim_end()),
        clean.to_string(),
    ] {
        assert_eq!(saved.parse::<Recording>().unwrap(), clean);
    }
}

#[test]
fn a_bad_file_is_named_by_its_line() {
    for (right, wrong, fault) in [
        (
            "recording 1",
            "recording 2",
            "line 1: only version 1 is known",
        ),
        (
            "anyget-recording 1",
            "{}",
            "line 1: a recording starts with",
        ),
        ("ftp://", "ftps://", "line 2: \"ftps\" can't be recorded"),
        ("server ", "", "line 2: `server URL`"),
        (
            "it is.\nconnection",
            "it is.",
            "line 5: `connection` must come first",
        ),
        ("> PWD", ">PWD", "line 12: a line is"),
        ("In\\r", "In\\q", "line 11: the escapes are"),
        ("\\x20", "\\x2", "line 24: the escapes are"),
        ("< 150", "< 250", "line 24: `data` must follow"),
        (
            "reset\n\nconnection",
            "reset",
            "line 29: the connection has ended",
        ),
    ] {
        let error = VERSION_1
            .replace(right, wrong)
            .parse::<Recording>()
            .unwrap_err();
        assert_holds(&error.to_string(), fault);
    }
    assert_holds(&"".parse::<Recording>().unwrap_err().to_string(), "line 1");
}

#[test]
fn ftp_is_recorded_with_its_data_and_without_its_password() {
    let server = FtpMock::start();
    let bytes: Vec<u8> = (0..=255).cycle().take(300_000).collect();
    server
        .writable()
        .file("/a", &bytes)
        .fault(Fault::reword("PASS", "230 hush it is\r\n"));
    let relay = RecordingMock::relay_to(&server.url(""), Setup::new()).unwrap();
    let talk = |address| {
        let mut control = Client::greeted(address);
        control.send("USER ann\r\nPASS hush\r\nTYPE I\r\n");
        assert_eq!(
            [(); 3].map(|()| control.line()[..3].to_owned()),
            ["331", "230", "200"]
        );
        let mut data = control.passive();
        control.send("RETR a\r\nNOOP\r\n");
        assert!(data.try_rest().unwrap() == bytes);
        drop(data);
        assert_eq!(
            [(); 3].map(|()| control.line()[..3].to_owned()),
            ["150", "226", "200"]
        );
        let mut data = control.passive();
        control.ask("STOR b");
        data.send("hush").finish();
        assert_holds(&control.line(), "226");
        assert_holds(&control.ask("AUTH TLS"), "502");
    };
    talk(relay.address());
    assert_eq!(server.read_file("b").unwrap(), b"hush");
    let text = relay.recording().to_string();
    assert_holds(&text, "> PASS ***\n< 230 *** it is\\r\\n\n> TYPE I\n");
    assert!(!text.contains("hush"));
    talk(replay(&text).address());
}

#[test]
fn news_is_replayed_by_group_and_login() {
    let server = NntpMock::start();
    server.writable().require_login("ann", "hush");
    server
        .article("a", Article::new("A", "in a\n"))
        .article("b", Article::new("B", "in b\n"));
    let (text, replies) = record_and_replay(server, |ask| {
        let login = "GROUP a\r\nAUTHINFO USER ann\r\nAUTHINFO PASS hush\r\n";
        let post = "POST\r\nFrom: x\r\nNewsgroups: a\r\nSubject: s\r\n\r\n..hush\r\n.\r\n";
        vec![ask(format!(
            "{login}GROUP a\r\nBODY 1\r\nGROUP b\r\nBODY 1\r\n{post}QUIT\r\n"
        )
        .as_bytes())]
    });
    assert_holds(&replies[0], "340 Send the article\r\n240 ");
    assert!(!text.contains("hush"));
    let other = replay(&text);
    let reply = exchange(
        other.address(),
        "AUTHINFO PASS x\r\nGROUP b\r\nBODY 1\r\nBODY 2\r\n",
    );
    assert!(
        reply.ends_with("in b\r\n.\r\n500 The recording has no reply to this\r\n"),
        "{reply}"
    );
    exchange(other.strict().address(), "HELP\r\n");
    assert_eq!(
        other.take_failures(),
        ["did not expect \"HELP\": it has no rule"]
    );
}

#[test]
fn a_menu_and_a_redirect_lead_to_the_mock() {
    let server = GopherMock::start();
    server.menu(
        "",
        Menu::new()
            .item('0', "Near", "/a")
            .link('1', "Far", "", "far.example", 70),
    );
    let (_, replies) = record_and_replay(server, |ask| vec![ask(b"\r\n"), ask(b"/none\r\n")]);
    assert_eq!(
        replies[0],
        "0Near\t/a\t127.0.0.1\tPORT\r\n1Far\t\tfar.example\t70\r\n.\r\n"
    );

    let server = HttpMock::start();
    let moved = Reply::new(302)
        .header("Location", server.url("/a"))
        .header("Set-Cookie", "id=hush; Path=/");
    server.file("/a", "abc").reply("/in", moved);
    let relay = RecordingMock::relay_to(&server.url(""), Setup::new()).unwrap();
    let login = "POST /in?token=hush&n=1 HTTP/1.1\r\nAuthorization: Bearer hush\r\nCookie: a=hush\r\n\
                 Transfer-Encoding: chunked\r\n\r\n4\r\nhush\r\n0\r\n\r\n";
    assert_holds(
        &exchange(relay.address(), login),
        &format!("{}\r\nSet-Cookie: id=hush", relay.url("/a")),
    );
    assert_eq!(server.transcript()[0].body(), b"hush");
    exchange(
        relay.address(),
        "GET /a HTTP/1.0\r\nRange: bytes=1-\r\n\r\n",
    );
    let text = relay.recording().to_string();
    assert!(!text.contains("hush"), "{text}");
    let web = replay(&text);
    assert_holds(
        &exchange(web.address(), login),
        &format!("{}\r\nSet-Cookie: id=***;", web.url("/a")),
    );
    assert!(
        exchange(web.address(), "GET /a HTTP/1.1\r\nRange: bytes=1-\r\n\r\n").ends_with("\nbc")
    );
    assert_holds(&exchange(web.address(), "GET /a HTTP/1.0\r\n\r\n"), " 501 ");
}

#[test]
fn nothing_that_is_typed_in_telnet_is_recorded() {
    let server = TelnetMock::start();
    server.dialogue(Script::new().send("PIN? ").read_line().send("Welcome"));
    let (text, replies) = record_and_replay(server, |ask| vec![ask(b"\xff\xfd\x01hush\r\n")]);
    assert!(
        replies[0].ends_with("PIN? Welcome") && !text.contains("hush"),
        "{text}"
    );
}

#[test]
fn a_server_that_is_odd_or_gone_is_passed_on_as_it_is() {
    let script = Script::new()
        .send("220 no line end")
        .read_line()
        .send("230 a\r\n230 b\r\n")
        .read_line()
        .reset();
    let server = ScriptedMock::play("ftp", script);
    let relay = RecordingMock::relay_to(&server.url(""), Setup::new()).unwrap();
    let mut client = Client::to(relay.address());
    assert_eq!(client.bytes(15), b"220 no line end");
    assert_eq!([client.ask("USER a"), client.line()], ["230 a", "230 b"]);
    assert!(client.send("PWD\r\n").try_rest().is_err());
    let text = relay.recording().to_string();
    assert!(
        text.ends_with("< 220 no line end\n> USER a\n< 230 a\\r\\n\n< 230 b\\r\\n\n> PWD\nreset\n"),
        "{text}"
    );

    server.fault(Fault::refuse());
    assert!(Client::to(relay.address()).try_rest().is_err());
    assert_holds(&relay.take_failures()[0], "can't reach ftp://127.0.0.1:");
}
