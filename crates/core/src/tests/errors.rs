use super::url;
use crate::*;

#[test]
fn an_error_is_one_short_harmless_line() {
    let words = format!("gone\r\n\x1b[2J{}", "x".repeat(10_000));
    let error = Error::new(ErrorKind::NotFound, "no\tsuch file")
        .with_url(&url("ftp://ann:hunter2@ftp.example/%1B%0A"))
        .with_reply(550, words)
        .with_hint("look\nagain");
    let line = error.to_string();
    assert!(line.starts_with(
        "ftp://ann@ftp.example/%1B%0A: no␉such file (the server said: 550 gone ␛[2Jx"
    ));
    assert!(line.ends_with("x...); look␊again") && line.len() < 1000);
    assert!(!format!("{error:?}").contains("hunter2"));
}

#[test]
fn debug_output_shows_no_password() {
    let request = Request::new(url("ftp://ann:hunter2@ftp.example/"))
        .with_login(Login::new("bob", "hunter2"));
    let proxy: Proxy = "socks5://ann:hunter2@proxy.example".parse().unwrap();
    let shown = format!(
        "{request:?} {proxy:?} {:?}",
        Redirect::to(request.url().clone())
    );
    assert!(
        shown.contains("bob") && !shown.contains("hunter2"),
        "{shown}"
    );
}

#[test]
fn only_passing_failures_are_worth_a_retry() {
    let error = |kind| Error::new(kind, "failed");
    assert!(error(ErrorKind::Timeout).is_retryable() && error(ErrorKind::CutShort).is_retryable());
    assert!(!error(ErrorKind::Login).is_retryable() && !error(ErrorKind::Status).is_retryable());
    assert!(error(ErrorKind::Status).with_busy(true).is_retryable());
}
