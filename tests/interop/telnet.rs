//! Telnet against inetutils telnetd.

use std::fs::File;
use std::io::{Seek, Write};
use std::time::Duration;

use anyget::telnet::TelnetOptions;
use anyget::{Client, Context, Request, SessionOption, SessionSide, WindowSize};

use crate::lab;

/// A file to give as standard input.
pub(crate) fn typed(input: &str) -> File {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    file
}

#[test]
fn a_script_runs_through_a_pipe_with_the_user_passed_on() {
    let url = format!("telnet://www:unsent@{}", lab::address("TELNETD"));
    let args = ["-m", "60", "--term", "vt100", "--charset", "cp437", &url];
    let run = lab::run(
        lab::command()
            .args(args)
            .stdin(typed("hello\nbytes\nquit\n")),
    );
    let screen = run.text();
    for part in [
        "user=www term=vt100 size=24 80",
        "You said: hello\r\n",
        "bytes=\u{a0}░▒▓\r\n",
        "Goodbye.",
    ] {
        assert!(screen.contains(part), "no {part:?} in {screen:?}");
    }
    assert!(run.exited(0).contains("log in as www"));
}

#[tokio::test]
async fn the_library_waits_for_prompts_and_resizes_the_window() {
    let patience = Duration::from_secs(60);
    let request: Request = lab::url("TELNETD", "").parse().unwrap();
    let request = request.with_options(TelnetOptions::new().with_terminal_type("ansi").unwrap());
    let client = Client::new().with_context(Context::new());
    let mut session = client.open(request).await.unwrap().into_session().unwrap();

    session.resize(WindowSize::new(255, 50)).await.unwrap();
    session
        .wait_for("term=ansi size=50 255", patience)
        .await
        .unwrap();
    session.wait_for("lab> ", patience).await.unwrap();
    assert!(session.is_remote_echo());

    session.resize(WindowSize::new(40, 25)).await.unwrap();
    session.send("size\n").await.unwrap();
    assert_eq!(
        session.wait_for("lab> ", patience).await.unwrap(),
        "size\r\nsize=25 40\r\nlab> "
    );

    session.send("quit\n").await.unwrap();
    session.wait_for("Goodbye.", patience).await.unwrap();
}

#[tokio::test]
async fn binary_is_asked_for_at_the_start_and_during_a_session() {
    let patience = Duration::from_secs(60);
    let request: Request = lab::url("TELNETD", "").parse().unwrap();
    let request = request.with_options(TelnetOptions::new().with_binary(true));
    let response = Client::new().open(request).await.unwrap();
    let mut session = response.into_session().unwrap();
    let is_binary = |session: &anyget::Session| {
        [SessionSide::Client, SessionSide::Server]
            .map(|side| session.negotiated().is_on(side, SessionOption::Binary))
    };

    session.report_negotiation();
    while is_binary(&session) != [true, true] {
        let event = tokio::time::timeout(patience, session.next_event()).await;
        assert!(event.unwrap().unwrap().is_some());
    }
    // This server takes its own direction back when it sets up the terminal.
    session.wait_for("lab> ", patience).await.unwrap();
    assert_eq!(is_binary(&session), [true, false]);

    for on in [true, false] {
        session
            .request_binary(SessionSide::Server, on)
            .await
            .unwrap();
        session.send("hello\n").await.unwrap();
        session.wait_for("said: hello", patience).await.unwrap();
        assert_eq!(is_binary(&session), [true, on]);
    }
}
