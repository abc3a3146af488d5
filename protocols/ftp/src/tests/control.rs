//! The control connection's driver, on scripted I/O, with the test in suppaftp's place.

use std::time::Duration;

use anyget_core::{Context, Error, ErrorKind};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio_test::io::{Builder, Mock};

use crate::control::{ControlStream, SharedDialogue};

fn play(script: &mut Builder) -> (BufReader<ControlStream<Mock>>, SharedDialogue) {
    let context = Context::new().with_idle_timeout(Duration::from_secs(10));
    let dialogue = SharedDialogue::new(&context);
    (
        BufReader::new(ControlStream::new(script.build(), &dialogue, &context)),
        dialogue,
    )
}

async fn ask(control: &mut BufReader<ControlStream<Mock>>, command: &str) -> Result<String, Error> {
    if !command.is_empty() {
        control
            .write_all(format!("{command}\r\n").as_bytes())
            .await?;
        control.flush().await?;
    }
    let mut reply = String::new();
    while !reply.ends_with(" \r\n") {
        control.read_line(&mut reply).await?;
    }
    Ok(reply.replace("\r\n", "|"))
}

#[tokio::test]
async fn commands_sent_ahead_go_once_and_are_answered_in_any_order() {
    let (mut control, dialogue) = play(
        Builder::new()
            .read(b"220\n")
            .write(b"SIZE a\r\nSIZE b\r\nEPSV\r\n")
            .read(b"213 1\r\n213 2\r\n229 Ok !!!21!\r\n"),
    );
    assert_eq!(ask(&mut control, "").await.unwrap(), "220-|220 |");
    for command in ["SIZE a", "SIZE b", "EPSV"] {
        dialogue.lock().send_ahead(command.as_bytes());
    }
    assert_eq!(
        ask(&mut control, "EPSV").await.unwrap(),
        "229-(|||21|)|229 |"
    );
    assert_eq!(ask(&mut control, "SIZE b").await.unwrap(), "213-2|213 |");
    assert_eq!(ask(&mut control, "SIZE a").await.unwrap(), "213-1|213 |");
}

#[tokio::test]
async fn an_abandoned_reply_is_not_given_to_the_same_command_later() {
    let (mut control, dialogue) = play(
        Builder::new()
            .read(b"220\n")
            .write(b"SIZE a\r\nSIZE a\r\n")
            .read(b"213 1\n213 2\n"),
    );
    ask(&mut control, "").await.unwrap();
    dialogue.lock().send_ahead(b"SIZE a");
    dialogue.lock().abandon_all_but(b"EPSV");
    assert_eq!(ask(&mut control, "SIZE a").await.unwrap(), "213-2|213 |");
}

#[tokio::test(start_paused = true)]
async fn the_timeout_counts_silence_and_not_slowness() {
    let pause = Duration::from_secs(9);
    let (mut slow, _) = play(
        Builder::new()
            .wait(pause)
            .read(b"22")
            .wait(pause)
            .read(b"0 Hi\r\n")
            .wait(2 * pause),
    );
    assert_eq!(ask(&mut slow, "").await.unwrap(), "220-Hi|220 |");
    assert_eq!(
        ask(&mut slow, "").await.unwrap_err().kind(),
        ErrorKind::Timeout
    );
}

#[tokio::test]
async fn a_421_needs_no_line_end() {
    let (mut control, _) = play(Builder::new().read(b"421 Too many"));
    assert_eq!(ask(&mut control, "").await.unwrap(), "421-Too many|421 |");
}
