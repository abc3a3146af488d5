//! Runs each example against mocks.

mod own_client;

use std::io::Write;
use std::process::{Command, Stdio};

use anyget_testkit::*;

fn output_of(program: &str, args: &[&str], input: &str) -> String {
    let mut command = Command::new(program);
    command
        .args(args)
        .env_clear()
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn fetch_prints_a_file_and_a_folder() {
    let ftp = FtpMock::start();
    ftp.file("/pub/a.txt", "Hello");
    let fetch = |path| output_of(env!("CARGO_BIN_EXE_fetch"), &[&ftp.url(path)], "");
    assert_eq!(fetch("/pub/a.txt"), "Hello");
    assert_eq!(fetch("/"), "directory pub\n");
}

#[test]
fn the_browser_follows_links_across_schemes_with_back_and_search() {
    let (web, gopher, ftp) = (HttpMock::start(), GopherMock::start(), FtpMock::start());
    let (news, wais) = (NntpMock::start(), WaisMock::start());
    let links = [
        gopher.url("/"),
        ftp.url("/"),
        news.url("/garden"),
        wais.url("/books"),
        "file:///".into(),
    ];
    web.file(
        "/a.html",
        links
            .map(|url| format!("<p><a href='{url}'>go</a>"))
            .concat(),
    );
    gopher.file("/hole.txt", "In the hole.\n");
    ftp.file("/notes.txt", "On the site.\n");
    news.article("garden", Article::new("Beans", "In the group.\n"));
    wais.document("books", Document::new("Tides", "In the database.\n"));

    let keys = "1\n1\nb\nb\n2\n1\nb\nb\n3\n1\nb\nb\n5\n6\n4\ns tides\n1\nq\n";
    let shown = output_of(env!("CARGO_BIN_EXE_browser"), &[&web.url("/a.html")], keys);
    let mut rest = shown.as_str();
    for text in [
        "go[5]",
        "hole.txt[1]",
        "In the hole.",
        "On the site.",
        "Beans[1]",
        "In the group.",
        "can't open a local file",
        "no link has that number",
        "Tides[1]",
        "In the database.",
    ] {
        rest = rest
            .split_once(text)
            .unwrap_or_else(|| panic!("no {text:?} in {shown}"))
            .1;
    }
}

#[test]
fn the_browser_walks_a_newsgroup_over_its_gaps_with_one_login() {
    let news = NntpMock::start();
    news.require_login("ann", "secret");
    for number in [3, 4, 5000] {
        news.article(
            "garden",
            Article::new(format!("No. {number}"), "Text.\n").number(number),
        );
    }
    let group = news.url("/garden/4-9").replace("://", "://ann:secret@");
    let keys = "p\nb\nn\n1\nn\np\np\np\nu\nq\n";
    let shown = output_of(env!("CARGO_BIN_EXE_browser"), &[&group], keys);
    let steps = shown.lines().filter_map(|line| {
        let (_, step) = line.rsplit_once("== ").or(line.split_once("> ! "))?;
        step.rsplit('/').next()
    });
    let expected = [
        "4-9",
        "1-3",
        "4-9",
        "5000-5499",
        "5000",
        "nothing comes next",
        "4",
        "3",
        "nothing comes before",
        "garden",
    ];
    assert_eq!(steps.collect::<Vec<_>>(), expected, "{shown}");
}

#[test]
fn telnet_login_prints_what_the_command_printed() {
    let dialogue = Script::new()
        .send("login: ")
        .expect("ann\r\n")
        .send("Password: ")
        .expect("secret\r\n")
        .send("Welcome\r\n$ ")
        .expect("uptime\r\n")
        .send("uptime\r\nup 3 days\r\n$ ")
        .read_line();
    let telnet = TelnetMock::start();
    telnet.dialogue(dialogue);
    let url = telnet.url("").replace("://", "://ann:secret@");
    assert_eq!(
        output_of(env!("CARGO_BIN_EXE_telnet-login"), &[&url, "uptime"], ""),
        "up 3 days\n"
    );
}

#[test]
fn finger_opens_its_scheme_at_an_anchor() {
    let script = Script::new()
        .expect("ann\r\n")
        .send("Login: ann\r\nPlan: beans\r\n");
    let server = ScriptedMock::play("finger", script);
    let shown = output_of(
        env!("CARGO_BIN_EXE_finger"),
        &[&server.url("/ann#line=1")],
        "",
    );
    assert_eq!(shown, "Plan: beans\n");
}
