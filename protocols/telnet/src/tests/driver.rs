//! Sessions over scripted I/O, in paused time.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyget_core::SessionSide::{Client, Server};
use anyget_core::{
    Context, ErrorKind, Negotiated, Session, SessionEvent, SessionOption, WindowSize,
};
use anyget_testkit::{Script, Torture};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, duplex};
use tokio_test::io::Builder;

use super::read_all;
use crate::driver;
use crate::machine::{Identity, Machine};

const MINUTE: Duration = Duration::from_secs(60);

fn session_in(
    context: &Context,
    transport: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
) -> Session {
    let identity = Identity {
        user: Some(b"ann".to_vec()),
        terminal_type: "VT100".into(),
    };
    driver::start(transport, Machine::new(identity), context)
}

fn session(transport: impl AsyncRead + AsyncWrite + Send + Unpin + 'static) -> Session {
    session_in(&Context::new(), transport)
}

#[tokio::test(start_paused = true)]
async fn a_login_is_scripted_and_its_trace_holds_nothing_typed() {
    let script = Builder::new()
        .read(b"\xff\xfd\x1f")
        .write(b"\xff\xfb\x1f\xff\xfa\x1f\0\x64\0\x28\xff\xf0")
        .read(b"\xff\xfb\x01Password: ")
        .write(b"\xff\xfd\x01")
        .write(b"secret\r\n")
        .write(b"\xff\xfa\x1f\0\x28\0\x19\xff\xf0")
        .read(b"bye")
        .build();
    let trace = Arc::new(Mutex::new(Vec::new()));
    let lines = Arc::clone(&trace);
    let context = Context::new()
        .with_trace(move |kind, line| lines.lock().unwrap().push(format!("{kind} {line}")));
    let mut session = session_in(&context, script);

    session.resize(WindowSize::new(100, 40)).await.unwrap();
    assert_eq!(session.wait_for(": ", MINUTE).await.unwrap(), "Password: ");
    assert!(session.is_remote_echo());
    session.send("secret\n").await.unwrap();
    session.resize(WindowSize::new(40, 25)).await.unwrap();
    session.finish().await.unwrap();
    assert_eq!(read_all(&mut session).await.0, b"bye");
    assert_eq!(
        *trace.lock().unwrap(),
        [
            "< DO NAWS",
            "> WILL NAWS",
            r"> SB NAWS \x00d\x00(",
            "< WILL ECHO",
            "> DO ECHO",
            r"> SB NAWS \x00(\x00\x19"
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn options_can_always_be_looked_up_and_are_events_only_on_request() {
    let script = Builder::new()
        .read(b"\xff\xfd\x18\xff\xfb\x03a")
        .write(b"\xff\xfb\x18\xff\xfd\x03")
        .write(b"\xff\xfb\x00")
        .read(b"\xff\xfe\x00")
        .build();
    let mut session = session(script);
    let first = session.next_event().await.unwrap();
    assert_eq!(first, Some(SessionEvent::Data("a".into())));
    let agreed = Negotiated::default()
        .with(Client, SessionOption::TerminalType)
        .with(Server, SessionOption::SuppressGoAhead);
    assert_eq!(*session.negotiated(), agreed);

    session.report_negotiation();
    session.request_binary(Client, true).await.unwrap();
    let refusal = session.next_event().await.unwrap();
    assert_eq!(refusal, Some(SessionEvent::Negotiated(agreed)));
}

#[tokio::test(start_paused = true)]
async fn silence_has_no_limit_unless_one_is_set() {
    let slow = || Builder::new().wait(MINUTE * 600).build();
    assert!(read_all(&mut session(slow())).await.1.is_ok());

    let (client, _server) = duplex(64);
    let context = Context::new().with_session_idle_timeout(MINUTE);
    let (_, end) = read_all(&mut session_in(&context, client)).await;
    assert_eq!(end.unwrap_err().kind(), ErrorKind::Timeout);
}

#[tokio::test(start_paused = true)]
async fn a_prompt_that_is_late_can_be_waited_for_again() {
    let mut session = session(
        Builder::new()
            .read(b"lo")
            .wait(MINUTE * 3)
            .read(b"gin:")
            .build(),
    );
    let late = session.wait_for("login:", MINUTE * 2).await.unwrap_err();
    assert_eq!(late.kind(), ErrorKind::Timeout);
    assert_eq!(
        session.wait_for("login:", MINUTE * 2).await.unwrap(),
        "login:"
    );
}

#[tokio::test(start_paused = true)]
async fn output_outlives_a_server_that_has_stopped_reading() {
    let script = Builder::new()
        .read(b"\xff\xfd\x18All lines ")
        .write_error(io::ErrorKind::BrokenPipe.into())
        .read(b"are busy")
        .build();
    let (output, end) = read_all(&mut session(script)).await;
    assert_eq!(output, b"All lines are busy");
    end.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_reset_is_an_error_unless_unread_input_explains_it() {
    let reset = || io::ErrorKind::ConnectionReset.into();
    let script = Builder::new().read_error(reset()).build();
    let (_, end) = read_all(&mut session(script)).await;
    assert_eq!(end.unwrap_err().kind(), ErrorKind::Broken);

    let mut session = session(Builder::new().write(b"q\r\n").read_error(reset()).build());
    session.send("q\n").await.unwrap();
    read_all(&mut session).await.1.unwrap();
}

#[tokio::test(start_paused = true)]
async fn much_input_to_a_server_that_echoes_and_negotiates_never_jams() {
    const LENGTH: usize = 100_000;
    let (client, mut server) = duplex(64);
    tokio::spawn(async move {
        let mut piece = [0; 64];
        while let Ok(count @ 1..) = server.read(&mut piece).await {
            let typed: Vec<_> = piece[..count]
                .iter()
                .copied()
                .filter(|&byte| byte == b'x')
                .collect();
            let question: &[u8] = if typed.is_empty() {
                b""
            } else {
                b"\xff\xfd\x63"
            };
            let _ = server.write_all(&[&typed, question].concat()).await;
        }
    });
    let (mut reader, mut writer) = session(client).split();
    let typing = tokio::spawn(async move { writer.send([b'x'; LENGTH]).await });
    let mut echoed = 0;
    while echoed < LENGTH {
        let event = tokio::time::timeout(MINUTE, reader.next_event()).await;
        let Some(SessionEvent::Data(data)) = event.unwrap().unwrap() else {
            panic!("no more data")
        };
        echoed += data.len();
    }
    typing.await.unwrap().unwrap();
    assert_eq!(echoed, LENGTH);
}

#[tokio::test(start_paused = true)]
async fn endless_subnegotiations_and_unread_answers_have_limits() {
    for (opening, repeated, complaint) in [
        (&b"\xff\xfa\x18"[..], &b"x"[..], "64 KiB"),
        (b"\xff\xfd\x18", b"\xff\xfa\x18\x01\xff\xf0", "1 MiB"),
    ] {
        let (client, mut server) = duplex(4096);
        tokio::spawn(async move {
            server.write_all(opening).await.unwrap();
            while server.write_all(&repeated.repeat(1000)).await.is_ok() {}
        });
        let error = read_all(&mut session(client)).await.1.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        assert!(error.message().contains(complaint), "{error}");
    }
}

/// The pieces of a good exchange, and the output that each one is.
const EXCHANGE: [(&[u8], &[u8]); 8] = [
    (b"\xff\xfd\x18", b""),
    (b"\xff\xfa\x18\x01\xff\xf0", b""),
    (b"a", b"a"),
    (b"\xff\xff", b"\xff"),
    (b"\r", b"\r"),
    (b"\0", b""),
    (b"\xff\xfb\x01", b""),
    (b"b", b"b"),
];

#[tokio::test(start_paused = true)]
async fn damage_never_adds_to_the_output_or_changes_it() {
    let script = EXCHANGE
        .iter()
        .fold(Script::new(), |script, piece| script.send(piece.0));
    let context = Context::new().with_session_idle_timeout(MINUTE);
    let output_of = |pieces: &[(&[u8], &[u8])]| {
        pieces
            .iter()
            .flat_map(|it| it.1.to_vec())
            .collect::<Vec<_>>()
    };
    Torture::expecting(output_of(&EXCHANGE))
        .allow_after_cut(move |output| {
            (0..EXCHANGE.len()).any(|count| *output == output_of(&EXCHANGE[..count]))
        })
        .script(&script, async |server| {
            let (output, end) = read_all(&mut session_in(&context, server)).await;
            end.map(|()| output)
        })
        .await;
}

#[tokio::test(start_paused = true)]
async fn a_close_inside_a_command_is_cut_short_after_the_output() {
    for end in [
        &b"\xff"[..],
        b"\xff\xfd",
        b"\xff\xfa\x18\x01",
        b"\xff\xfa\x18\x01\xff",
    ] {
        let (output, end) =
            read_all(&mut session(Builder::new().read(b"bye").read(end).build())).await;
        assert_eq!(
            (&output[..], end.unwrap_err().kind()),
            (&b"bye"[..], ErrorKind::CutShort)
        );
    }
}
