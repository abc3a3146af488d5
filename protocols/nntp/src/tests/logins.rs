use std::sync::{Arc, Mutex};

use anyget_core::{Context, ErrorKind, Login, Pool, Request};

use super::{OPENING, mbox, open, open_from_greeting, open_on, read, request, script};

const ARTICLE: (&str, &str) = ("ARTICLE <a@x>", "220|A: b|.");
const USER: (&str, &str) = ("AUTHINFO USER ann", "381 go on");
const PASSWORD: (&str, &str) = ("AUTHINFO PASS open sesame", "281 welcome");

fn as_ann(request: Request) -> Request {
    request.with_login(Login::new("ann", "open sesame"))
}

#[tokio::test]
async fn a_login_is_given_whenever_the_server_takes_it() {
    let wanted = (ARTICLE.0, "480 who?");
    for dialogue in [
        &[USER, PASSWORD, ARTICLE][..],
        &[(USER.0, "281 no password needed"), ARTICLE],
        &[(USER.0, "500 what?"), ARTICLE],
        &[(USER.0, "483 only with TLS"), ARTICLE],
        &[(USER.0, "482 not now"), wanted, USER, PASSWORD, ARTICLE],
    ] {
        assert_eq!(
            read(open(as_ann(request("a@x")), dialogue).await)
                .await
                .unwrap(),
            "A: b|"
        );
    }
}

#[tokio::test]
async fn a_late_login_comes_before_the_pipeline() {
    let dialogue = [
        (USER.0, "482 not now"),
        ("GROUP g", "211 3 1 3 g"),
        ("LISTGROUP g 1-3", "211|1|2|3|."),
        ("ARTICLE 1", "480 who?"),
        USER,
        PASSWORD,
        ("ARTICLE 1", "220|A: b|."),
        ("ARTICLE 2|ARTICLE 3", "423|220|A: b|."),
    ];
    let mailbox = read(open(as_ann(mbox("g")), &dialogue).await)
        .await
        .unwrap();
    assert_eq!(mailbox.matches("A: b").count(), 2);
}

#[tokio::test]
async fn mode_reader_may_fail() {
    for refusal in ["500 what?", "502 already", "400 hm"] {
        let dialogue = [OPENING[0], ("MODE READER", refusal), ARTICLE];
        assert_eq!(
            read(open_from_greeting(request("a@x"), &dialogue).await)
                .await
                .unwrap(),
            "A: b|"
        );
    }
    let dialogue = [
        OPENING[0],
        ("MODE READER", "480 who?"),
        USER,
        PASSWORD,
        OPENING[1],
        ARTICLE,
    ];
    assert_eq!(
        read(open_from_greeting(as_ann(request("a@x")), &dialogue).await)
            .await
            .unwrap(),
        "A: b|"
    );
}

#[tokio::test]
async fn a_server_that_hangs_up_is_quoted() {
    let server = tokio::io::join(&b"200\r\n502 Transit only\r\n"[..], tokio::io::sink());
    let error = open_on(server, &request("a@x"), &Context::new(), &Pool::new())
        .await
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.server_words()),
        (ErrorKind::AccessDenied, Some("Transit only"))
    );

    let error = open_from_greeting(request("a@x"), &[("", "400 Too busy")])
        .await
        .unwrap_err();
    assert!(error.is_busy() && error.is_retryable());
}

#[tokio::test]
async fn nothing_empty_is_offered() {
    for login in [None, Some(Login::new("", "pw"))] {
        let error = open(request("a@x").with_login(login), &[(ARTICLE.0, "480 who?")])
            .await
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.message()),
            (ErrorKind::Login, "the server wants a login")
        );
    }
    for login in [Login::without_password("ann"), Login::new("ann", "")] {
        let error = open(request("a@x").with_login(login), &[USER])
            .await
            .unwrap_err();
        assert_eq!(
            (error.kind(), error.message()),
            (ErrorKind::Login, "the server wants a password")
        );
    }
}

#[tokio::test]
async fn a_refused_password_is_shown_nowhere() {
    for refusal in [
        "481 wrong",
        "502 no",
        "501 \"AUTHINFO PASS open sesame\": syntax?",
    ] {
        let shown = Arc::new(Mutex::new(String::new()));
        let trace = Arc::clone(&shown);
        let context =
            Context::new().with_trace(move |_, line| trace.lock().unwrap().push_str(line));
        let server = script(&[OPENING, &[USER, (PASSWORD.0, refusal)]].concat());
        let error = open_on(server, &as_ann(request("a@x")), &context, &Pool::new())
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Login);
        let shown = format!("{} {error:?}", shown.lock().unwrap());
        assert!(
            shown.contains("AUTHINFO PASS ***") && !shown.contains("sesame"),
            "{shown}"
        );
    }
}
