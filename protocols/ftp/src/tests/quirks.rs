//! Servers that depart from the standard, or lack part of it.

use anyget_core::{ErrorKind, Login};
use anyget_testkit::{Fault, FtpMock};

use super::script::{
    ANONYMOUS, EPSV, Fixture, GREETING, SET_UP, facts, file, logged_in, retrieval,
};

fn site() -> Fixture<FtpMock> {
    let fixture = Fixture::on(FtpMock::start());
    let mock = &fixture.mock;
    mock.file("/pub/a/f", "hello").directory("/pub/empty");
    fixture
}

#[tokio::test]
async fn any_code_of_success_will_do_and_may_come_twice() {
    for (command, reply) in [
        ("TYPE", "226 Ok"),
        ("TYPE", "250 Ok"),
        ("CWD", "257 Ok"),
        ("PWD", "250 \"/\""),
        ("USER", "330 Password?"),
        ("USER", "331 Password?\r\n331 Well?"),
        ("PASS", "230 In\r\n230 Welcome\r\n230 Again"),
        ("PASS", "230 In\r\nand welcome"),
        ("PASS", "120 Wait\r\n230 In"),
        ("SIZE", "213 -1"),
        ("SIZE", "213 18446744073709551615"),
    ] {
        let fixture = site();
        (fixture.mock).fault(Fault::reword(command, format!("{reply}\r\n")));
        for _ in 0..2 {
            assert_eq!(fixture.get("/pub/a/f").await.unwrap(), "hello", "{reply}");
            assert_eq!(fixture.names("/pub/").await.unwrap(), ["a", "empty"]);
        }
        assert_eq!(fixture.mock.connections(), 1, "{reply}");
    }
}

#[tokio::test]
async fn a_greeting_may_come_twice_or_stand_for_the_login() {
    for start in [
        format!("< 220 Hello\n< 220 Hello again\n{ANONYMOUS}"),
        "< 230 Come in\n> PWD\n< 257 \"/home\"\n".to_owned(),
        format!("< 230 Hello\n> PWD\n< 530 Log in first\n{ANONYMOUS}"),
    ] {
        let fixture = Fixture::new(&format!("{start}{SET_UP}{}", file("f")));
        assert_eq!(fixture.get("/f").await.unwrap(), "hello");
    }
    let needless = "< 230 Come in\n> USER ann\n< 503 You are in\n";
    let fixture = Fixture::new(&format!("{needless}{SET_UP}{}", file("f")));
    let request = fixture.request("/f").with_login(Login::new("ann", "x"));
    assert_eq!(fixture.read(request).await.unwrap(), "hello");
}

#[tokio::test]
async fn pret_is_sent_once_passive_mode_is_refused() {
    let refused = "> EPSV\n< 500 What?\n> PASV\n< 500 Not yet\n";
    let pret = |name, reply| format!("> PRET RETR {name}\n< {reply}\n");
    let dialogue = [
        GREETING.to_owned() + ANONYMOUS + SET_UP,
        facts("f") + refused + &pret("f", "200 Ok").repeat(2) + EPSV + &retrieval("f"),
        facts("g") + &pret("g", "550 No such file") + "> CWD g\n< 550 No\n",
        "> TYPE A\n< 200 Ok\n> FEAT\n< 211 None\n> PRET LIST\n< 200 Ok\n".to_owned(),
        EPSV.to_owned() + "> LIST\n< 150 Go\ndata +r,\tf\n< 226 Done",
    ];
    let fixture = Fixture::new(&dialogue.concat());
    assert_eq!(fixture.get("/f").await.unwrap(), "hello");
    let missing = fixture.get("/g").await.unwrap_err();
    assert_eq!(missing.kind(), ErrorKind::NotFound);
    assert_eq!(fixture.names("/").await.unwrap(), ["f"]);
}

#[tokio::test]
async fn without_cwd_commands_take_whole_paths() {
    for refusal in ["502 No", "202 Needless", "550 Permission denied."] {
        for (first, has_mlsd) in [("/pub/a/f", true), ("/pub", false), ("/pub/", false)] {
            let fixture = site();
            (fixture.mock).fault(Fault::replace("CWD", format!("{refusal}\r\n")));
            if !has_mlsd {
                fixture.mock.without("MLSD").without("MLST");
            }
            fixture.open(fixture.request(first)).await.unwrap();
            assert_eq!(fixture.get("/pub/a/f").await.unwrap(), "hello");
            assert_eq!(fixture.names("/pub/a").await.unwrap(), ["f"]);
            assert_eq!(fixture.names("/pub/empty/").await.unwrap(), [""; 0]);
            assert_eq!(fixture.names("/").await.unwrap(), ["pub"]);
            for missing in ["/pub/no", "/pub/no/", "/no/f"] {
                let head = fixture.request(missing).with_metadata_only(true);
                let error = fixture.open(head).await.unwrap_err();
                assert_eq!(error.kind(), ErrorKind::NotFound, "{missing}");
            }
        }
    }
}

#[tokio::test]
async fn a_tilde_is_a_name_and_only_at_the_start_a_home() {
    let named = "> CWD ./~\n< 250 Ok\n".to_owned() + &file("./~") + &file("./ a");
    let fixture = Fixture::new(&logged_in(&named));
    assert_eq!(fixture.get("/~/~").await.unwrap(), "hello");
    assert_eq!(fixture.get("/~/%20a").await.unwrap(), "hello");

    let missing = format!("> CWD ./~ann\n< 550 No\n{}{EPSV}accept\n", facts("f"));
    let home = missing + "> CWD ~ann\n< 250 Ok\n" + &file("f");
    let fixture = Fixture::new(&logged_in(&home));
    assert_eq!(fixture.get("/~ann/f").await.unwrap(), "hello");

    let fixture = site();
    let error = fixture.get("/pub/~/f").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    fixture.mock.assert_not_received("CWD ~");
}

#[tokio::test]
async fn an_odd_reply_to_rest_leaves_no_offset_behind() {
    let fixture = site();
    fixture.mock.fault(Fault::reword("REST 3", "200 Ok\r\n"));
    let request = fixture.request("/pub/a/f").with_resume_from(3);
    assert_eq!(fixture.read(request).await.unwrap(), "hello");
}

#[tokio::test]
async fn a_226_that_admits_a_failure_is_one() {
    for (path, reply, kind) in [
        (
            "/pub/empty/",
            "226 Transfer done (but failed to open directory).",
            ErrorKind::AccessDenied,
        ),
        (
            "/pub/empty;type=d",
            "226-Sorry, we were unable to read [.]\r\n226 0 matches total",
            ErrorKind::AccessDenied,
        ),
        (
            "/pub/",
            "226 Output truncated to 2 matches",
            ErrorKind::CutShort,
        ),
    ] {
        let fixture = site();
        fixture.mock.closing_reply(format!("{reply}\r\n"));
        let error = fixture.list(path).await.unwrap_err();
        assert_eq!((error.kind(), error.server_code()), (kind, Some(226)));
    }
    let fixture = site();
    (fixture.mock.directory("/denied")).closing_reply("226 Sent \"/denied\"\r\n");
    assert_eq!(fixture.names("/denied/").await.unwrap(), [""; 0]);
}

#[tokio::test]
async fn an_empty_list_does_not_hide_the_refusal_of_mlsd() {
    let fixture = site();
    (fixture.mock).fault(Fault::replace("MLSD", "550 Permission denied\r\n"));
    for raw in [false, true] {
        let request = fixture.request("/pub/empty/").with_raw(raw);
        let error = fixture.open(request).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::AccessDenied);
    }
    assert_eq!(fixture.names("/pub/a/").await.unwrap(), ["f"]);
}

#[tokio::test]
async fn the_refusal_of_a_listing_may_mean_that_it_is_empty() {
    use ErrorKind::{AccessDenied, NotFound};
    for (home, reply, outcome) in [
        ("/", "550 %RMS-E-FNF, file not found", Ok(0)),
        ("/", "452 %DIRECT-W-NOFILES, no files found", Ok(0)),
        ("/", "550 No members found.", Ok(0)),
        ("DISK:[ANN]", "550 no such file", Ok(0)),
        ("DISK:[ANN]", "550 directory not found", Err(NotFound)),
        ("/", "550 The system cannot find the path", Err(NotFound)),
        ("/", "550 Can't find it", Err(NotFound)),
        ("/", "550 Access is denied.", Err(AccessDenied)),
    ] {
        for is_closing in [false, true] {
            let (fixture, line) = (site(), format!("{reply}\r\n"));
            let mock = fixture.mock.listing("/", "");
            mock.fault(Fault::replace("PWD", format!("257 \"{home}\"\r\n")));
            match is_closing {
                true => mock.closing_reply(line),
                false => mock.fault(Fault::replace("LIST", line)),
            };
            let count = fixture.list("/").await.map(|entries| entries.len());
            assert_eq!(count.map_err(|error| error.kind()), outcome, "{reply}");
        }
    }
}

#[tokio::test]
async fn a_name_that_a_refusal_quotes_is_not_its_reason() {
    let fixture = site();
    let refusal = "550 not found.txt: Permission denied\r\n";
    fixture.mock.fault(Fault::replace("RETR", refusal));
    let error = fixture.get("/not%20found.txt").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AccessDenied);
}

#[tokio::test]
async fn facts_that_are_off_are_asked_for() {
    for (options, listing) in [("200 Ok", "MLSD"), ("501 No", "LIST")] {
        let (fixture, features) = (site(), "211-Has\r\n MLST Type*;perm;size;\r\n211 End\r\n");
        (fixture.mock)
            .fault(Fault::replace("FEAT", features))
            .fault(Fault::replace("OPTS", format!("{options}\r\n")))
            .expect_in_order(["OPTS MLST Type;size;", listing]);
        assert_eq!(fixture.list("/pub/a/").await.unwrap()[0].size(), Some(5));
    }
}

/// Only Linux answers at every loopback address.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn another_machine_in_a_pasv_reply_is_dialled_only_on_request() {
    use anyget_core::{AddressRule, Remedy};
    use anyget_testkit::ScriptedMock;
    use tokio::io::AsyncWriteExt;

    use crate::FtpOptions;

    // The server's own address refuses connections to the port.
    let closed = ScriptedMock::start();
    closed.fault(Fault::refuse());
    let other = tokio::net::TcpListener::bind(("127.0.0.2", closed.port()));
    let other = other.await.unwrap();
    let [high, low] = closed.port().to_be_bytes();
    let pasv = facts("f") + &format!("> PASV\n< 227 (127,0,0,2,{high},{low})\n");
    let get = async |dialogue: &str, trusted, rule: Option<AddressRule>| {
        let mut fixture = Fixture::new(&logged_in(dialogue));
        if let Some(rule) = rule {
            fixture.context = fixture.context.with_address_rule(rule);
        }
        let options = FtpOptions::new().with_epsv(false);
        let request = fixture.request("/f");
        (fixture.read(request.with_options(options.with_pasv_address(trusted)))).await
    };
    let ignored = get(&pasv, false, None).await.unwrap_err();
    assert_eq!(ignored.remedy(), Some(Remedy::TrustPasvAddress));
    let rule = AddressRule::public_only().with_allowed("127.0.0.1".parse().unwrap());
    let refused = get(&pasv, true, Some(rule)).await.unwrap_err();
    assert_eq!(refused.kind(), ErrorKind::AddressRefused);
    let whole = pasv + "> RETR f\n< 150 Go\n< 226 Done";
    let send = async { other.accept().await?.0.write_all(b"hello").await };
    let (content, sent) = tokio::join!(get(&whole, true, None), send);
    assert_eq!((&*content.unwrap(), sent.unwrap()), ("hello", ()));
}
