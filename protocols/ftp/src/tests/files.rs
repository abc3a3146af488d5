//! Fetching files: the way there, the data connection, and the end.

use anyget_core::{ErrorKind, Remedy};

use super::script::{EPSV, Fixture, facts, file, logged_in, retrieval};

const PASV: &str = "> PASV\n< 227 Passive (127,0,0,1,{high,low})\n";
const NO_FACTS: &str = "> SIZE f\n< 500 What?\n> MDTM f\n< 500 What?\n";

async fn gives_hello(path: &str, dialogue: &str) {
    let fixture = Fixture::new(&logged_in(dialogue));
    let content = fixture.get(path).await;
    fixture.verify();
    assert_eq!(content.unwrap(), "hello");
}

async fn failure(path: &str, dialogue: &str) -> anyget_core::Error {
    let fixture = Fixture::new(&logged_in(dialogue));
    let error = fixture.get(path).await.unwrap_err();
    fixture.verify();
    error
}

#[tokio::test]
async fn a_path_is_walked_from_where_the_login_starts() {
    let fixture = Fixture::new(&logged_in(&format!(
        "> CWD a\n< 250 Ok\n> CWD b c\n< 200 Ok\n{}",
        file("f.html")
    )));
    let (metadata, body) = fixture
        .open(fixture.request("/a/b%20c/f.html;type=i"))
        .await
        .unwrap()
        .into_parts();
    fixture.verify();
    assert!(matches!(body, anyget_core::Body::Stream(_)));
    assert_eq!(metadata.size(), Some(5));
    assert_eq!(
        metadata.modified().unwrap().to_string(),
        "2011-11-30T12:34:56Z"
    );
    assert!(metadata.media_type().unwrap().is_html());
}

#[tokio::test]
async fn all_before_the_transfer_takes_one_round_trip() {
    let batch =
        "> CWD a\n> SIZE f\n> MDTM f\n> EPSV\n< 250 Ok\n< 213 5\n< 550 No\n< 229 (|||{port}|)\n";
    gives_hello("/a/f", &format!("{batch}{}", retrieval("f"))).await;
}

#[tokio::test]
async fn a_closed_folder_is_passed_by_the_joined_path() {
    // The first answers are about another folder's file, and must not be believed.
    let dialogue = format!(
        "> CWD a\n< 550 No\n> CWD b\n< 250 Ok\n> SIZE f\n< 213 99\n> MDTM f\n< 550 No\n{EPSV}accept
         > CWD /home\n< 250 Ok\n> CWD a/b\n< 250 Ok\n{}",
        file("f")
    );
    gives_hello("/a/b/f", &dialogue).await;
}

#[tokio::test]
async fn the_address_in_a_pasv_reply_is_ignored() {
    // Were it believed, the first would be refused and the second could not be read.
    for reply in [
        "227 (127,0,0,9,{high,low})",
        "227 Entrée =0,0,0,0,{high,low}",
        "227 Ok, listening (127, 0, 0, 9, {high,low})",
        "227-(127,0,0,9,{high,low})\n< 227 done",
        "200 127,0,0,9,{high,low}",
    ] {
        gives_hello(
            "/f",
            &format!(
                "{}> EPSV\n< 500 What?\n> PASV\n< {reply}\n{}",
                facts("f"),
                retrieval("f")
            ),
        )
        .await;
    }
}

#[tokio::test]
async fn any_failure_of_epsv_leads_to_pasv_for_good() {
    for reply in [
        "522 No",
        "229 (|||{dead}|)",
        "229 Somewhere",
        "229 (|||65536|)",
        "229 (|||0|)",
        "229 (|||{port}|)\n> RETR f\n< 425 No",
    ] {
        let (first, second) = (
            facts("f") + &format!("> EPSV\n< {reply}\n{PASV}"),
            facts("g") + PASV,
        );
        let fixture = Fixture::new(&logged_in(
            &(first + &retrieval("f") + &second + &retrieval("g")),
        ));
        assert_eq!(fixture.get("/f").await.unwrap(), "hello");
        assert_eq!(fixture.get("/g").await.unwrap(), "hello");
        fixture.verify();
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_silent_epsv_port_costs_a_short_wait() {
    // A listener whose queue is full ignores new calls, as a firewall does.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let full = socket.listen(0).unwrap();
    let address = full.local_addr().unwrap();
    let _waiting = std::net::TcpStream::connect(address).unwrap();
    gives_hello(
        "/f",
        &format!(
            "{}> EPSV\n< 229 (|||{}|)\n{PASV}{}",
            facts("f"),
            address.port(),
            retrieval("f")
        ),
    )
    .await;
}

#[tokio::test]
async fn no_passive_mode_is_an_error_in_the_servers_words() {
    let error = failure(
        "/f",
        &format!(
            "{}> EPSV\n< 500 What?\n> PASV\n< 502 Only PORT\n> PRET RETR f\n< 500 What?",
            facts("f")
        ),
    )
    .await;
    assert_eq!(
        (error.kind(), error.server_words()),
        (ErrorKind::Server, Some("Only PORT"))
    );
}

#[tokio::test]
async fn a_pasv_reply_without_a_port_is_an_error() {
    for address in ["127,0,0,1,256,1", "127,0,0,1,0,0", "127,0,0,1,4"] {
        let dialogue = format!(
            "{}> EPSV\n< 500 What?\n> PASV\n< 227 ({address})",
            facts("f")
        );
        assert_eq!(failure("/f", &dialogue).await.kind(), ErrorKind::Protocol);
    }
}

#[tokio::test]
async fn an_epsv_port_may_stand_between_other_marks() {
    let epsv = "> EPSV\n< 229 Entrée... (!!!{port}!)\n";
    gives_hello("/f", &(facts("f") + epsv + &retrieval("f"))).await;
}

#[tokio::test]
async fn every_way_to_start_and_end_a_transfer() {
    for transfer in [
        "< 125 Open\ndata hello\n< 250 Done",
        "< 125 Open\n< 150 Opening\ndata hello\n< 226-Done\n< 226",
        "< 150 Opening\n< 226 Done\ndata hello",
        "data hello\n< 226 Done",
        "< 150 Opening\ndata hello\n< 200 Done",
    ] {
        gives_hello("/f", &format!("{NO_FACTS}{EPSV}> RETR f\n{transfer}")).await;
    }
}

#[tokio::test]
async fn a_short_or_aborted_transfer_fails() {
    let sized = facts("f");
    for (facts, end, code) in [
        (&*sized, "data hell\n< 226 Done", None),
        (&*sized, "data hell\nclose", None),
        (&*sized, "data hello\n< 451 Disk error", Some(451)),
        (NO_FACTS, "data hello\n< 426 Aborted", Some(426)),
        (NO_FACTS, "data hello\nclose", None),
    ] {
        let error = failure(
            "/f",
            &format!("{facts}{EPSV}> RETR f\n< 150 Opening\n{end}"),
        )
        .await;
        assert_eq!(
            (error.kind(), error.server_code()),
            (ErrorKind::CutShort, code),
            "{end}"
        );
        assert!(error.is_retryable());
    }
}

#[tokio::test]
async fn the_size_stands_in_for_a_lost_closing_reply() {
    for end in ["wait", "close", "< 421 Timeout"] {
        gives_hello(
            "/f",
            &format!(
                "{}{EPSV}> RETR f\n< 150 Opening\ndata hello\n{end}",
                facts("f")
            ),
        )
        .await;
    }
    let dialogue = format!("{NO_FACTS}{EPSV}> RETR f\n< 150 Opening\ndata hello\nwait");
    let fixture = Fixture::new(&logged_in(&dialogue)).with_short_idle_timeout();
    let error = fixture.get("/f").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
}

#[tokio::test]
async fn refusals_are_told_apart() {
    let sized = facts("f");
    for (facts, reply, kind, retryable) in [
        (
            NO_FACTS,
            "550 Failed to open file.",
            ErrorKind::NotFound,
            false,
        ),
        (
            &*sized,
            "550 Failed to open file.",
            ErrorKind::AccessDenied,
            false,
        ),
        (
            NO_FACTS,
            "550 f: Permission denied",
            ErrorKind::AccessDenied,
            false,
        ),
        (
            NO_FACTS,
            "550 denied.txt: No such file",
            ErrorKind::NotFound,
            false,
        ),
        (NO_FACTS, "450 The file is busy", ErrorKind::Server, true),
        (NO_FACTS, "599 Strange", ErrorKind::Server, false),
    ] {
        let error = failure(
            "/f",
            &format!("{facts}{EPSV}> RETR f\n< {reply}\n> CWD f\n< 550 No"),
        )
        .await;
        assert_eq!(
            (error.kind(), error.is_retryable()),
            (kind, retryable),
            "{reply}"
        );
        assert!(error.to_string().contains(reply), "{error}");
    }
}

#[tokio::test]
async fn the_servers_words_are_read_in_their_charset() {
    let dialogue = format!(
        "{}{EPSV}> RETR f\n< 550 Non trouvé\n> CWD f\n< 550 No",
        facts("f")
    );
    let error = failure("/f", &dialogue).await.to_string();
    assert!(error.contains("550 Non trouvé"), "{error}");
}

#[tokio::test]
async fn hanging_up_on_epsv_gets_a_hint() {
    let error = failure("/f", &(facts("f") + "> EPSV\nclose")).await;
    assert_eq!(error.remedy(), Some(Remedy::DisableEpsv));
}

#[tokio::test]
async fn text_gets_local_line_ends_and_is_never_measured() {
    let transfer = format!(
        "> MDTM f\n< 550 No\n{EPSV}> RETR f\n< 150 Opening (3 bytes)\ndata a␍␊b␍␍␊c␍\n< 226 Done\n"
    );
    let fixture = Fixture::new(&logged_in(&format!(
        "> TYPE A\n< 200 Text\n{transfer}{transfer}{transfer}"
    )));
    let request = || fixture.request("/f;type=a");
    let local = if cfg!(windows) {
        "a\r\nb\r\r\nc\r"
    } else {
        "a\nb\r\nc\r"
    };
    assert_eq!(fixture.read(request()).await.unwrap(), local);
    assert_eq!(
        fixture.read(request().with_raw(true)).await.unwrap(),
        "a\r\nb\r\r\nc\r"
    );
    let response = fixture.open(request().with_resume_from(2)).await.unwrap();
    assert!(response.metadata().is_converted());
    assert_eq!(response.metadata().offset(), 0);
    fixture.verify();
}

#[tokio::test]
async fn names_are_bytes() {
    gives_hello("/k%E4se", &file("käse")).await;
    gives_hello("/%FF", &file("ÿÿ")).await;
    let doubled = format!(
        "> SIZE ÿÿ\n< 550 No\n> MDTM ÿÿ\n< 550 No\n{EPSV}> RETR ÿÿ\n< 550 No\n> CWD ÿÿ\n< 550 No\n"
    );
    gives_hello("/%FF", &(doubled + &file("ÿ"))).await;
}
