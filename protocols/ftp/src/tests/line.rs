//! The control connection's driver, on scripted I/O, with the test in suppaftp's place.

use std::time::Duration;

use anyget_core::{Context, Error, ErrorKind};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_test::io::{Builder, Mock};

use crate::control::{Line, SharedWire};

fn line(script: &mut Builder) -> (BufReader<Line<Mock>>, SharedWire) {
    let context = Context::new().with_idle_timeout(Duration::from_secs(10));
    let wire = SharedWire::new(&context);
    (
        BufReader::new(Line::new(script.build(), &wire, &context)),
        wire,
    )
}

async fn ask(line: &mut BufReader<Line<Mock>>, command: &str) -> Result<String, Error> {
    if !command.is_empty() {
        line.write_all(format!("{command}\r\n").as_bytes()).await?;
        line.flush().await?;
    }
    let mut reply = String::new();
    line.read_line(&mut reply).await?;
    Ok(reply)
}

#[tokio::test]
async fn commands_sent_ahead_go_once_and_are_answered_in_any_order() {
    let (mut line, wire) = line(
        Builder::new()
            .read(b"220\n")
            .write(b"SIZE a\r\nSIZE b\r\nEPSV\r\n")
            .read(b"213 1\r\n213 2\r\n229 Ok !!!21!\r\n"),
    );
    assert_eq!(ask(&mut line, "").await.unwrap(), "220 \r\n");
    for command in ["SIZE a", "SIZE b", "EPSV"] {
        wire.lock().send_ahead(command.as_bytes());
    }
    assert_eq!(ask(&mut line, "EPSV").await.unwrap(), "229 (|||21|)\r\n");
    assert_eq!(ask(&mut line, "SIZE b").await.unwrap(), "213 2\r\n");
    assert_eq!(ask(&mut line, "SIZE a").await.unwrap(), "213 1\r\n");
}

#[tokio::test]
async fn an_abandoned_reply_is_not_given_to_the_same_command_later() {
    let (mut line, wire) = line(
        Builder::new()
            .read(b"220\n")
            .write(b"SIZE a\r\nSIZE a\r\n")
            .read(b"213 1\n213 2\n"),
    );
    ask(&mut line, "").await.unwrap();
    wire.lock().send_ahead(b"SIZE a");
    wire.lock().abandon_all_but(b"EPSV");
    assert_eq!(ask(&mut line, "SIZE a").await.unwrap(), "213 2\r\n");
}

#[tokio::test(start_paused = true)]
async fn the_timeout_counts_silence_and_not_slowness() {
    let pause = Duration::from_secs(9);
    let (mut slow, _) = line(
        Builder::new()
            .wait(pause)
            .read(b"22")
            .wait(pause)
            .read(b"0 Hi\r\n")
            .wait(2 * pause),
    );
    assert_eq!(ask(&mut slow, "").await.unwrap(), "220 Hi\r\n");
    assert_eq!(
        ask(&mut slow, "").await.unwrap_err().kind(),
        ErrorKind::Timeout
    );
}

#[tokio::test]
async fn a_421_is_busy_even_without_its_line_end() {
    let (mut line, _) = line(Builder::new().read(b"421 Too many"));
    let error = ask(&mut line, "").await.unwrap_err();
    assert!(error.is_busy());
    assert_eq!(error.server_words(), Some("Too many"));
}
