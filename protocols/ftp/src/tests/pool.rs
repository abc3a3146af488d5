//! Keeping control connections.

use anyget_core::{Context, ErrorKind, Handler, Login, Url};
use anyget_testkit::{Fault, FtpMock};

use super::script::{ANONYMOUS, EPSV, Fixture, GREETING, SET_UP, facts, file, logged_in};

async fn fetches(dialogues: &[&str], paths: &[&str]) {
    let fixture = Fixture::playing(dialogues).with_short_idle_timeout();
    let mut contents = Vec::new();
    for path in paths {
        contents.push(fixture.get(path).await);
    }
    fixture.verify();
    contents
        .into_iter()
        .for_each(|content| assert_eq!(content.unwrap(), "hello"));
}

fn cwd(folders: &[&str]) -> String {
    folders
        .iter()
        .map(|folder| format!("> CWD {folder}\n< 250 Ok\n"))
        .collect()
}

#[tokio::test]
async fn a_kept_connection_moves_no_more_than_it_must() {
    let moves = [
        &["a"][..],
        &[],
        &["b"],
        &["/home", "c"],
        &["/home"],
        &["/", "etc"],
    ];
    let dialogue: String = moves
        .iter()
        .map(|folders| cwd(folders) + &file("f"))
        .collect();
    fetches(
        &[&logged_in(&dialogue)],
        &["/a/f", "/a/f", "/a/b/f", "/c/f", "/f", "//etc/f"],
    )
    .await;
}

#[tokio::test]
async fn without_a_way_home_it_logs_in_again() {
    let start = format!("{GREETING}{ANONYMOUS}> PWD\n< 500 What?\n> TYPE I\n< 200 Binary\n");
    fetches(
        &[
            &format!("{start}{}{}", cwd(&["a"]), file("f")),
            &(start + &file("f")),
        ],
        &["/a/f", "/f"],
    )
    .await;
}

#[tokio::test]
async fn a_stale_connection_is_replaced() {
    for end in ["close", "< 421 Timeout\nclose", "wait"] {
        fetches(
            &[&logged_in(&(file("f") + end)), &logged_in(&file("g"))],
            &["/f", "/g"],
        )
        .await;
    }
}

#[tokio::test]
async fn a_second_closing_reply_shifts_nothing() {
    fetches(
        &[&logged_in(&(file("f") + "< 226 Done again\n" + &file("g")))],
        &["/f", "/g"],
    )
    .await;
}

#[tokio::test]
async fn only_vsftpd_is_asked_for_a_port_during_a_transfer() {
    let start = format!("< 220 (vsFTPd 3.0.3)\n{ANONYMOUS}{SET_UP}");
    let ahead = |name| {
        format!(
            "> RETR {name}\n> EPSV\n< 150 Opening\ndata hello\n< 226 Done\n< 229 (|||{{port}}|)\n"
        )
    };
    let dialogue =
        start + &file("f") + &facts("g") + EPSV + &ahead("g") + &facts("h") + &ahead("h");
    fetches(&[&dialogue], &["/f", "/g", "/h"]).await;
}

#[tokio::test]
async fn vsftpd_gets_whole_paths_for_further_folders_unless_it_refuses() {
    let ftp = FtpMock::start();
    ftp.home("/home")
        .fault(Fault::greeting("220 (vsFTPd 3.0.3)\r\n"));
    ftp.fault(Fault::replace("RETR /home/c", "550 No\r\n"));
    let (handler, context) = (crate::FtpHandler::new(), Context::new());
    for path in ["/a/f", "/b/f", "/c/f", "/~/f"] {
        ftp.file(format!("/home{path}"), path);
        let url = Url::parse(&ftp.url(path)).unwrap();
        let opened = handler.open(url.into(), &context).await.unwrap();
        assert_eq!(
            opened.into_stream().unwrap().into_bytes(9).await.unwrap(),
            path.as_bytes()
        );
    }
    let mut moves = ftp.requests();
    moves.retain(|line| line.starts_with("CWD") || line.starts_with("RETR"));
    assert_eq!(
        moves.join(", "),
        "CWD a, RETR f, RETR /home/b/f, RETR /home/c/f, CWD /home, CWD c, RETR f, CWD /home, CWD ./~, RETR f"
    );
}

#[tokio::test]
async fn a_refusal_leaves_the_connection_good() {
    let missing =
        format!("> CWD a\n< 550 No\n> SIZE f\n< 213 99\n> MDTM f\n< 550 No\n{EPSV}accept\n");
    let fixture = Fixture::new(&logged_in(&(missing + &cwd(&["/home"]) + &file("f"))));
    assert_eq!(
        fixture.get("/a/f").await.unwrap_err().kind(),
        ErrorKind::NotFound
    );
    assert_eq!(fixture.get("/f").await.unwrap(), "hello");
    fixture.verify();
}

#[tokio::test]
async fn another_login_gets_another_connection() {
    let ann = format!("{GREETING}> USER ann\n< 230 In\n{SET_UP}{}", file("f"));
    let fixture = Fixture::playing(&[&logged_in(&file("f")), &ann]);
    assert_eq!(fixture.get("/f").await.unwrap(), "hello");
    assert_eq!(
        fixture
            .read(fixture.request("/f").with_login(Login::new("ann", "x")))
            .await
            .unwrap(),
        "hello"
    );
    fixture.verify();
}

#[tokio::test]
async fn dropping_at_any_point_poisons_nothing() {
    let fixture = Fixture::on(FtpMock::start());
    fixture.mock.file("/f", "hello").file("/g", "bye");
    let mut dropped = 0;
    for polls in 1.. {
        fixture.get("/f").await.unwrap();
        let mut fetch = Box::pin(fixture.get("/f"));
        let mut has_ended = false;
        for _ in 0..polls {
            has_ended = std::future::poll_fn(|cx| {
                std::task::Poll::Ready(fetch.as_mut().poll(cx).is_ready())
            })
            .await;
            if has_ended {
                break;
            }
            tokio::task::yield_now().await;
        }
        drop(fetch);
        assert_eq!(
            fixture.get("/g").await.unwrap(),
            "bye",
            "after {polls} polls"
        );
        if has_ended {
            break;
        }
        dropped += 1;
    }
    assert!(dropped > 1);
}
