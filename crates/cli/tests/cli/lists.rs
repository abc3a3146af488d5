//! Lists of URLs, which are worked on while they arrive.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyget_testkit::{FtpMock, GopherMock, HttpMock, TelnetMock};

use crate::harness::{self, Folder, anyget, command, run_with_input};

/// Writes each line only once the one before it has got its answer, and gives the answers.
fn answers(command: &mut Command, lines: &[&str]) -> Vec<String> {
    let (output, writer) = std::io::pipe().unwrap();
    let pipes = (command
        .stdin(Stdio::piped())
        .stdout(writer.try_clone().unwrap()))
    .stderr(writer);
    let mut child = pipes.spawn().unwrap();
    let (sender, receiver) = mpsc::channel();
    let mut output = BufReader::new(output).lines();
    std::thread::spawn(move || output.all(|line| sender.send(line.unwrap()).is_ok()));
    let mut input = child.stdin.take().unwrap();
    let ask = |line: &&str| {
        writeln!(input, "{line}").unwrap();
        receiver.recv_timeout(Duration::from_secs(60)).unwrap()
    };
    let answers = lines.iter().map(ask).collect();
    drop(input);
    child.wait().unwrap();
    answers
}

#[test]
fn a_result_comes_while_standard_input_is_open() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/a", "A\n").file("/b", "B\n");
    let (a, b) = (web.url("/a"), web.url("/b"));
    let mut showing = command(["--input-file", "-"]);
    assert_eq!(answers(&mut showing, &[&a, &b]), ["A", "B"]);

    folder.save(&["-O", &a]);
    let mut saving = folder.command(&["--no-clobber", "-O", "--input-file", "-"]);
    let notes = ["a.1", "a.2"].map(|name| format!("anyget: {a} is saved as {name}"));
    assert_eq!(answers(&mut saving, &[&a, &a]), notes);
}

#[test]
fn the_url_commands_answer_line_by_line() {
    let web = HttpMock::start();
    web.file("/a", "A");
    let url = web.url("/a");
    for (args, line, answer) in [
        (&["normalize"][..], "HTTP://h.test/%7e", "http://h.test/~"),
        (
            &["check"],
            "https://h.test/",
            "https://h.test/: nothing looks odd",
        ),
        (&["resolve", "ftp://h.test/a/b"], "c", "ftp://h.test/a/c"),
        (&["encode"], "é", "%C3%A9"),
        (&["decode"], "a", "a"),
        (&["expand"], &url, &url),
    ] {
        let mut command = command([&["url"], args].concat());
        assert_eq!(answers(&mut command, &[line, line]), [answer, answer]);
    }
}

#[test]
fn a_session_is_not_sent_the_rest_of_the_list() {
    let (board, web) = (TelnetMock::start(), HttpMock::start());
    web.file("/a", "the file");
    let padding = "# a comment\n".repeat(20_000);
    let list = format!("{}\n{padding}{}\n", board.url("/"), web.url("/a"));
    let ran = run_with_input(&mut command(["-m", "0.5", "--input-file", "-"]), list);
    assert!(ran.stdout.ends_with(b"the file"), "{ran:?}");
}

#[test]
fn folders_in_a_list_are_named_with_the_way_to_their_files() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    ftp.file("/pub/a", "A").file("/pub/sub/b", "B");
    let list = anyget(["--urls", &ftp.url("/pub/")]);
    let ran = run_with_input(
        &mut folder.command(&["-O", "--input-file", "-"]),
        list.bytes(),
    );
    assert_eq!(ran.text(), "");
    assert_eq!(folder.names(), ["a", "sub.listing"]);
    for words in [
        "not the files that they hold",
        &ftp.url("/pub/sub/"),
        "--urls",
    ] {
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
    }
}

#[cfg(unix)]
#[test]
fn many_hosts_are_all_saved_with_few_descriptors() {
    let web: Vec<_> = (0..20).map(|_| HttpMock::start()).collect();
    let ftp: Vec<_> = (0..15).map(|_| FtpMock::start()).collect();
    let gopher: Vec<_> = (0..5).map(|_| GopherMock::start()).collect();
    let mut urls = Vec::new();
    for _ in 0..6 {
        let mut add = |url: &dyn Fn(&str) -> String| urls.push(url(&format!("/{}", urls.len())));
        for mock in &web {
            add(&|path| mock.file(path, path).url(path));
        }
        for mock in &ftp {
            add(&|path| mock.file(path, path).url(path));
        }
        for mock in &gopher {
            add(&|path| mock.file(path, path).url(&format!("/9{path}")));
        }
    }
    let (folder, mut shell) = (Folder::new(), Command::new("/bin/sh"));
    let script = r#"ulimit -n 32 && exec "$0" -O "$@""#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_anyget")]);
    harness::run(shell.args(urls).env_clear().current_dir(&folder.0)).bytes();
    assert_eq!(folder.names().len(), 240);
    assert_eq!(folder.read("239"), "/239");
}
