use std::net::TcpStream;
use std::sync::mpsc;

use super::{Client, assert_holds, exchange, panic_message};
use crate::*;

#[test]
fn mocks_can_be_shared_between_threads() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(
        HttpMock,
        FtpMock,
        GopherMock,
        NntpMock,
        TelnetMock,
        WaisMock,
        Z3950Mock,
    )>();
    is_shareable::<(
        ScriptedMock,
        Socks5Mock,
        HttpProxyMock,
        FolderSetup,
        FolderMocks,
        Torture<u8>,
    )>();

    let mocks: Vec<_> = (0..40).map(|_| GopherMock::start()).collect();
    std::thread::scope(|scope| {
        for (number, mock) in mocks.iter().enumerate() {
            scope.spawn(move || {
                mock.file("/n", number.to_string());
                assert_eq!(exchange(mock.address(), "/n\r\n"), number.to_string());
            });
        }
    });
}

#[tokio::test(start_paused = true)]
async fn a_mock_runs_beside_the_callers_runtime_and_stops_when_dropped() {
    let ftp = FtpMock::start();
    let mut client = Client::greeted(ftp.address());
    drop(ftp);
    assert_eq!(client.rest(), "");
}

#[test]
fn a_port_that_is_taken_is_an_error() {
    let first = FtpMock::start();
    let error = FtpMock::start_with(Setup::new().port(first.port())).unwrap_err();
    assert_eq!(error.kind(), std::io::ErrorKind::AddrInUse);
}

#[test]
fn a_failed_expectation_shows_what_arrived_but_no_password() {
    let ftp = FtpMock::start();
    ftp.expect_in_order(["USER ann", "PASS hush"])
        .expect_times("USER", 1);
    exchange(ftp.address(), "USER ann\r\nPASS hush\r\nCWD \x1b[2J\r\n");
    ftp.verify();

    ftp.expect_in_order(["CWD", "PASS hush"])
        .expect_times("USER", 0);
    let message = panic_message(|| drop(ftp));
    assert_holds(
        &message,
        r#"expected "PASS ***" after "CWD"; expected "USER" 0 time(s), and it came 1"#,
    );
    assert_holds(
        &message,
        "\n  [1] USER ann\n  [1] PASS ***\n  [1] CWD \\u{1b}[2J",
    );
    assert!(!message.contains("hush"));
}

#[test]
fn an_unmet_expectation_adds_no_panic_to_a_panic() {
    let message = panic_message(|| {
        let gopher = GopherMock::start();
        gopher.expect("/never");
        std::panic::panic_any("the first".to_owned());
    });
    assert_eq!(message, "the first");
}

#[test]
fn connections_are_counted_and_can_be_hung_up() {
    let news = NntpMock::start();
    let [mut first, second] = [(); 2].map(|()| Client::greeted(news.address()));
    drop(second);
    news.hang_up().assert_closed();
    assert_eq!(first.rest(), "");
    assert_eq!(
        (
            news.connections(),
            news.peak_connections(),
            news.open_connections()
        ),
        (2, 2, 0)
    );

    let _third = Client::greeted(news.address());
    assert_holds(
        &panic_message(|| _ = news.assert_closed()),
        "1 connection(s) open",
    );
}

#[test]
fn a_watcher_takes_the_place_of_the_transcript() {
    let (sender, seen) = mpsc::channel();
    let web = HttpMock::start();
    web.watch(move |received| sender.send(received.clone()).unwrap());
    exchange(
        web.address(),
        "GET /a HTTP/1.0\r\nauthorization:Basic eDp5\r\n\r\n",
    );
    let received = seen.recv().unwrap();
    assert_eq!(received.header("Authorization"), Some("Basic eDp5"));
    assert_eq!(received.redacted(), "GET /a HTTP/1.0\nauthorization: ***");
    assert!(web.transcript().is_empty());
    let message = panic_message(|| _ = web.assert_not_received("/a"));
    assert_holds(&message, "is watched");
}

#[test]
fn a_password_is_hidden_however_it_is_written() {
    for (sent, shown) in [
        ("PASS\thush", "PASS ***"),
        (" authinfo  pass hush", " authinfo  pass ***"),
        ("AUTHINFO SIMPLE ann hush", "AUTHINFO SIMPLE ***"),
        (
            "GET ftp://ann:h@sh@h/ HTTP/1.0",
            "GET ftp://ann:***@h/ HTTP/1.0",
        ),
        ("GET http://h:80/a@b", "GET http://h:80/a@b"),
        ("PASSIVE é", "PASSIVE é"),
    ] {
        assert_eq!(transcript::redacted(sent), shown);
    }
}

#[test]
fn each_connection_gets_its_script_and_straying_fails_the_test() {
    let server = ScriptedMock::play("finger", Script::new().read_line().repeat("ab", 3));
    server.script(Script::new().expect("ann\r\n").send([0xff]).reset());
    assert!(server.url("ann").starts_with("finger://127.0.0.1:"));
    assert_eq!(exchange(server.address(), "anyone\n"), "ababab");
    assert!(
        Client::to(server.address())
            .send("ann\r\n")
            .try_rest()
            .is_err()
    );
    server.verify();

    assert_eq!(exchange(server.address(), "bob\r\n"), "");
    assert_holds(
        &panic_message(|| server.verify()),
        r#"expected "ann\r\n", and got "bob\r\n""#,
    );
}

#[test]
fn a_request_past_the_limit_ends_the_connection() {
    let gopher = GopherMock::start();
    let mut stream = TcpStream::connect(gopher.address()).unwrap();
    let _ = std::io::Write::write_all(&mut stream, &vec![b'x'; 3 << 20]);
    gopher.assert_received("xxx").assert_closed();
    assert!(gopher.transcript()[0].bytes().len() < 3 << 20);
}
