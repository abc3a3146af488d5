//! Greetings, logins and their secrets.

use anyget_core::{ErrorKind, Login};

use super::script::{ANONYMOUS, EPSV, Fixture, GREETING, SET_UP, facts, file, retrieval};
use crate::FtpOptions;

#[tokio::test]
async fn odd_greetings_and_logins() {
    for (greeting, login) in [
        ("< 120 Soon\n< 220 Now\n", ANONYMOUS),
        ("< 220\n", "> USER anonymous\n< 230 In\n"),
        (
            "< 220-Hello\n< 100 users max\n<\n< 220 Déjà\n",
            "> USER anonymous\n< 202 Needless\n",
        ),
        (
            "< 200 Hello\n",
            "> USER anonymous\n< 230-hi user-230 x\n< 550 in a banner\n< 230 ok\n",
        ),
    ] {
        let fixture = Fixture::new(&format!("{greeting}{login}{SET_UP}{}", file("f")));
        assert_eq!(fixture.get("/f").await.unwrap(), "hello");
        fixture.verify();
    }
}

#[tokio::test]
async fn a_crowded_server_is_busy_and_a_closed_one_is_not() {
    let user = |reply| format!("{GREETING}> USER anonymous\n< {reply}");
    for (dialogue, kind, is_busy) in [
        ("< 421 Too many".to_owned(), ErrorKind::Unavailable, true),
        (user("421 Too many"), ErrorKind::Unavailable, true),
        (
            user("530 Sorry, the maximum number of clients (2) are connected"),
            ErrorKind::Unavailable,
            true,
        ),
        (user("530 No"), ErrorKind::Login, false),
        ("< 500 OOPS".to_owned(), ErrorKind::Server, false),
        ("< SSH-2.0-OpenSSH".to_owned(), ErrorKind::Protocol, false),
        ("close".to_owned(), ErrorKind::EmptyReply, false),
        ("wait".to_owned(), ErrorKind::Timeout, false),
    ] {
        let error = Fixture::new(&dialogue)
            .with_short_idle_timeout()
            .get("/f")
            .await
            .unwrap_err();
        assert_eq!((error.kind(), error.is_busy()), (kind, is_busy), "{error}");
    }
}

#[tokio::test]
async fn an_account_is_given_when_asked_for() {
    let login = format!("{GREETING}> USER ann\n< 331 Password?\n> PASS sésame\n< 332 Account?\n");
    let accounted = format!("{login}> ACCT lab7\n< 230 In\n{SET_UP}{}", file("f"));
    let fixture = Fixture::playing(&[&login, &accounted]);
    let request = fixture
        .request("/f")
        .with_login(Login::new("ann", b"s\xe9same"));
    let error = fixture.read(request.clone()).await.unwrap_err();
    assert_eq!(
        (error.kind(), error.server_code()),
        (ErrorKind::Login, Some(332))
    );
    let options = FtpOptions::new().with_account("lab7");
    assert!(!format!("{options:?}").contains("lab7"));
    assert_eq!(
        fixture.read(request.with_options(options)).await.unwrap(),
        "hello"
    );
    fixture.verify();
    assert!(
        fixture
            .trace
            .lock()
            .unwrap()
            .contains(&"> ACCT ***".to_owned())
    );
}

#[tokio::test]
async fn a_password_stays_hidden_even_if_the_server_repeats_it() {
    for reply in ["500 'PASS sesame': not understood", "sesame?", "421 sesame"] {
        let fixture = Fixture::new(&format!(
            "{GREETING}> USER ann\n< 331 Password?\n> PASS sesame\n< {reply}"
        ));
        let url = fixture.url("/f").replace("//", "//ann:sesame@");
        let error = fixture.read(url.parse().unwrap()).await.unwrap_err();
        fixture.verify();
        let shown = format!("{error} {error:?} {:?}", fixture.trace);
        assert!(
            shown.contains("> PASS ***") && !shown.contains("sesame"),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn a_short_password_is_not_picked_out_of_the_servers_words() {
    let fixture = Fixture::new(&format!(
        "{GREETING}> USER ann\n< 331 Password?\n> PASS in\n< 530 Login incorrect: 'in'"
    ));
    let request = fixture.request("/f").with_login(Login::new("ann", "in"));
    let error = fixture.read(request).await.unwrap_err().to_string();
    assert!(error.contains("530 Login incorrect: '***'"), "{error}");
}

#[tokio::test]
async fn line_ends_are_refused_before_dialling() {
    let fixture = Fixture::playing(&[]);
    for bad in ["%0D", "%0a", "%00"] {
        let with_login = |login: String| fixture.url("/f").replace("//", &format!("//{login}@"));
        for url in [
            fixture.url(&format!("/a{bad}b/f")),
            fixture.url(&format!("/f?{bad}")),
            with_login(format!("a{bad}")),
            with_login(format!("a:b{bad}")),
        ] {
            assert_eq!(
                fixture.read(url.parse().unwrap()).await.unwrap_err().kind(),
                ErrorKind::BadUrl
            );
        }
    }
    let request = fixture
        .request("/f")
        .with_options(FtpOptions::new().with_account("a\r\nDELE f"));
    assert_eq!(
        fixture.read(request).await.unwrap_err().kind(),
        ErrorKind::BadUrl
    );
    assert!(fixture.trace.lock().unwrap().is_empty());
}

#[cfg(feature = "tls")]
#[tokio::test]
async fn no_login_is_sent_if_tls_is_demanded_and_fails() {
    for reply in ["< 500 What?", "< 234 Go on␍␊230 Slipped in\nclose"] {
        let fixture = Fixture::new(&format!("{GREETING}> AUTH TLS\n{reply}"));
        let error = fixture
            .read(fixture.request("/f").with_required_tls(true))
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Tls, "{error}");
        fixture.verify();
    }
}

#[tokio::test]
async fn a_server_that_loses_commands_gets_them_one_by_one() {
    let lossy = format!("{GREETING}{ANONYMOUS}> PWD\n< 257 \"/\"\nwait");
    let patient = format!(
        "{GREETING}{ANONYMOUS}{SET_UP}{}{EPSV}{}",
        facts("f"),
        retrieval("f")
    );
    let fixture = Fixture::playing(&[&lossy, &patient]);
    assert_eq!(fixture.get("/f").await.unwrap(), "hello");
    fixture.verify();
    let trace = fixture.trace.lock().unwrap();
    let second = trace
        .rsplit(|line| line.starts_with("< 220"))
        .next()
        .unwrap();
    assert!(
        !second
            .windows(2)
            .any(|pair| pair.iter().all(|line| line.starts_with('>'))),
        "{second:#?}"
    );
}

#[tokio::test]
async fn epsv_can_be_turned_off() {
    let dialogue = format!(
        "{GREETING}{ANONYMOUS}{SET_UP}{}> PASV\n< 227 (0,0,0,0,{{high,low}})\n{}",
        facts("f"),
        retrieval("f")
    );
    let mut fixture = Fixture::new(&dialogue);
    fixture.handler = crate::FtpHandler::new().with_options(FtpOptions::new().with_epsv(false));
    assert_eq!(fixture.get("/f").await.unwrap(), "hello");
}
