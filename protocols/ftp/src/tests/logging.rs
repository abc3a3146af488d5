//! What suppaftp writes to the `log` of a program that has one.

use std::cell::RefCell;

use anyget_core::Login;
use log::{LevelFilter, Log, Metadata, Record};

use super::script::{Fixture, GREETING, SET_UP, file};
use crate::FtpOptions;

thread_local! {
    /// The logger is the whole process's, and the other tests run on other threads.
    static LINES: RefCell<String> = const { RefCell::new(String::new()) };
}

struct Recorder;

impl Log for Recorder {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        let line = format!("{}\n", record.args());
        LINES.with_borrow_mut(|lines| lines.push_str(&line));
    }

    fn flush(&self) {}
}

#[tokio::test]
async fn no_secret_is_logged_even_if_the_server_repeats_it() {
    log::set_logger(&Recorder).unwrap();
    log::set_max_level(LevelFilter::Trace);
    let fixture = Fixture::new(&format!(
        "{GREETING}> USER ann\n< 331 Password?\n> PASS sesame\n< 332 sesame is right\n\
         > ACCT lab7\n< 230 Billing lab7\n{SET_UP}{}",
        file("f")
    ));
    let request = fixture
        .request("/f")
        .with_login(Login::new("ann", "sesame"))
        .with_options(FtpOptions::new().with_account("lab7"));
    assert_eq!(fixture.read(request).await.unwrap(), "hello");
    fixture.verify();

    let lines = LINES.take();
    // suppaftp logs a command as text, and a reply as a list of numbers.
    let has = |text: &str| {
        let numbers = format!("{:?}", text.as_bytes());
        lines.contains(text) || lines.contains(numbers.trim_matches(['[', ']']))
    };
    assert!(has("PASS ") && has("ACCT ") && has("is right"), "{lines}");
    assert!(!has("sesame") && !has("lab7"), "{lines}");
}
