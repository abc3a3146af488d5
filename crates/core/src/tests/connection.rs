use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio_test::io::Builder;

use crate::*;

fn scripted(script: &mut Builder) -> Connection {
    Connection::new(script.build(), &Context::new())
}

#[tokio::test]
async fn lines_are_joined_across_reads_and_keep_their_endings() {
    let mut connection = scripted(Builder::new().read(b"a\r").read(b"\nb\nc"));
    for line in ["a\r\n", "b\n", "c"] {
        assert_eq!(connection.read_line().await.unwrap().unwrap(), line);
    }
    assert_eq!(connection.read_line().await.unwrap(), None);
}

#[tokio::test]
async fn silence_and_half_a_reply_are_told_apart() {
    let nothing = scripted(&mut Builder::new()).read_reply().await;
    assert_eq!(nothing.unwrap_err().kind(), ErrorKind::EmptyReply);
    let half = scripted(Builder::new().read(b"220 rea"))
        .read_reply()
        .await
        .unwrap_err();
    assert_eq!(
        (half.kind(), half.server_words()),
        (ErrorKind::CutShort, Some("220 rea"))
    );
}

#[tokio::test]
async fn an_endless_line_is_refused() {
    let endless = tokio::io::join(tokio::io::repeat(b'x'), tokio::io::sink());
    let mut connection = Connection::new(endless, &Context::new());
    assert_eq!(
        connection.read_line().await.unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert!(connection.buffered().len() < 4 * MAX_LINE_LENGTH);
}

#[tokio::test]
async fn a_stated_length_is_not_allocated() {
    let read = scripted(Builder::new().read(b"short"))
        .read_bytes(usize::MAX)
        .await;
    assert_eq!(read.unwrap_err().kind(), ErrorKind::CutShort);
}

#[tokio::test(start_paused = true)]
async fn a_silent_server_times_out() {
    let (ours, _theirs) = tokio::io::duplex(16);
    let context = Context::new().with_idle_timeout(Duration::from_secs(5));
    let error = Connection::new(ours, &context)
        .read_line()
        .await
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "timed out: the server was silent for 5 s"
    );
}

/// What a stopped process sees on waking: its timer is due, and its socket is seen a moment later.
#[tokio::test(start_paused = true)]
async fn what_arrived_while_the_process_was_stopped_is_read() {
    let context = Context::new().with_idle_timeout(Duration::from_secs(5));
    let (arrive, arrival) = tokio::sync::oneshot::channel();
    let mut waiting = tokio_test::task::spawn(context.unless_idle(arrival));
    assert!(waiting.poll().is_pending());
    tokio::time::advance(Duration::from_secs(600)).await;
    assert!(waiting.poll().is_pending());
    arrive.send("news").unwrap();
    assert_eq!(waiting.await.unwrap(), Ok("news"));
}

#[tokio::test]
async fn no_part_of_a_command_with_a_line_end_is_sent() {
    // The script expects no write, and panics at one.
    let mut connection = scripted(&mut Builder::new());
    for bad in ["a\rb", "a\nb", "a\0b"] {
        let sent = connection.send_lines(["NOOP", bad]).await;
        assert_eq!(sent.unwrap_err().kind(), ErrorKind::BadUrl);
        assert!(
            connection
                .send_secret_line("PASS", bad.as_bytes())
                .await
                .is_err()
        );
    }
}

#[tokio::test]
async fn the_trace_hides_secrets_and_control_characters() {
    let lines = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&lines);
    let context = Context::new()
        .with_trace(move |kind, line| log.lock().unwrap().push(format!("{kind} {line}")));
    let script = Builder::new()
        .write(b"PASS hunter2\r\n")
        .read(b"230 \x1b[2J\r\n")
        .build();
    let mut connection = Connection::new(script, &context);
    connection
        .send_secret_line("PASS", b"hunter2")
        .await
        .unwrap();
    connection.read_reply().await.unwrap();
    assert_eq!(*lines.lock().unwrap(), ["> PASS ***", "< 230 ␛[2J"]);
}
