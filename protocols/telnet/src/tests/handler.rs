//! The handler, over sockets.

use std::time::Duration;

use anyget_core::{Context, ErrorKind, Handler, Request, Response, WindowSize};
use anyget_testkit::{Conformance, TelnetMock};
use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use super::read_all;
use crate::{TelnetHandler, TelnetOptions};

const PATIENCE: Duration = Duration::from_secs(30);

/// A response, and the server's end of its connection.
async fn call(userinfo: &str, change: impl FnOnce(Request) -> Request) -> (Response, TcpStream) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("telnet://{userinfo}{}/", listener.local_addr().unwrap());
    let response = TelnetHandler::new()
        .open(change(url.parse().unwrap()), &Context::new())
        .await;
    (response.unwrap(), listener.accept().await.unwrap().0)
}

#[tokio::test]
async fn the_user_and_terminal_are_offered_and_the_password_never() {
    let options = TelnetOptions::new().with_terminal_type("ANSI").unwrap();
    let (response, mut server) =
        call("ann%20b:secret@", |request| request.with_options(options)).await;
    assert_eq!(response.metadata().attributes().text("user"), Some("ann b"));
    let questions =
        b"\xff\xfd\x27\xff\xfa\x27\x01\xff\xf0\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0Password:";
    server.write_all(questions).await.unwrap();
    response
        .into_session()
        .unwrap()
        .wait_for("Password:", PATIENCE)
        .await
        .unwrap();

    let mut answers = Vec::new();
    server.read_to_end(&mut answers).await.unwrap();
    assert_eq!(
        answers,
        b"\xff\xfb\x27\xff\xfa\x27\0\0USER\x01ann b\xff\xf0\xff\xfb\x18\xff\xfa\x18\0ANSI\xff\xf0"
    );
}

#[tokio::test]
async fn an_urgent_data_mark_loses_nothing_and_delays_nothing() {
    let (response, mut server) = call("", |request| request).await;
    server.set_nodelay(true).unwrap();
    server.write_all(b"^C").await.unwrap();
    SockRef::from(&server).send_out_of_band(b"\xff").unwrap();
    server.write_all(b"\xf2$ ").await.unwrap();
    let mut session = response.into_session().unwrap();
    assert_eq!(session.wait_for("$ ", PATIENCE).await.unwrap(), "^C$ ");
}

#[tokio::test]
async fn asking_for_metadata_hangs_up_at_once() {
    let (response, mut server) = call("", |request| request.with_metadata_only(true)).await;
    assert_eq!(server.read(&mut [0]).await.unwrap(), 0);
    assert_eq!(read_all(&mut response.into_session().unwrap()).await.0, b"");
}

#[tokio::test]
async fn users_that_a_server_could_misread_are_refused() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    for user in ["-h", "%20-h", "a%0Db", "a%0Ab", "a%00"] {
        let url = format!("telnet://{user}:secret@{}", listener.local_addr().unwrap());
        let error = TelnetHandler::new()
            .open(url.parse().unwrap(), &Context::new())
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::BadUrl, "{user}");
        assert!(!format!("{error} {error:?}").contains("secret"));
    }
}

#[test]
fn a_terminal_type_is_short_printable_ascii() {
    for name in ["", "vt\n100", "단말기", &"x".repeat(41)] {
        let error = TelnetOptions::new().with_terminal_type(name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Usage);
    }
}

#[tokio::test]
async fn it_conforms() {
    let mock = TelnetMock::start();
    mock.greeting("Name? ");
    Conformance::new(TelnetHandler::new())
        .server(&mock)
        .wire_checks()
        .session(&mock.url(""), "Name? ")
        .run()
        .await;
}

#[tokio::test]
async fn the_mock_learns_the_user_and_the_window() {
    let mock = TelnetMock::start();
    mock.greeting("Name? ");
    let request = format!("telnet://ann@{}", mock.address()).parse().unwrap();
    let response = TelnetHandler::new().open(request, &Context::new()).await;
    let mut session = response.unwrap().into_session().unwrap();
    session.wait_for("Name? ", PATIENCE).await.unwrap();
    session.send("hello\n").await.unwrap();
    session.wait_for("hello", PATIENCE).await.unwrap();
    session.resize(WindowSize::new(132, 43)).await.unwrap();
    session.send("quit\n").await.unwrap();
    read_all(&mut session).await.1.unwrap();
    mock.assert_received("SB NEW-ENVIRON USER=ann")
        .assert_received("SB NAWS 132 43");
}
