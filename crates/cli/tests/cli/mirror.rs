//! `--mirror`.

use std::fs;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyget_testkit::{Fault, FtpMock, GopherMock, HttpMock};
use serde_json::{Value, json};

use crate::harness::{self, Folder};

const MIRROR: [&str; 2] = ["--mirror", "--strip-prefix"];

#[test]
fn json_gives_a_line_for_each_url_and_the_summary_names_failures() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let index = "<a href=a.txt></a><a href=dead.txt></a><a href=x.iso></a>";
    web.file("/index.html", index).file("/a.txt", "A");
    let url = web.url("/index.html");
    let flags = ["--json", "--reject", "*.iso", "--output-dir", "copy", &url];
    let ran = folder.anyget(&[&MIRROR[..], &flags].concat());
    ran.assert_failed(22, "2 saved, 1 skipped, 1 failed; ")
        .assert_failed(
            22,
            &format!("tries them again:\nanyget:   {}: ", web.url("/dead.txt")),
        );
    let lines = str::from_utf8(&ran.stdout).unwrap().lines();
    let mut lines: Vec<Value> = lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    lines.sort_by_key(|line| line["url"].to_string());
    assert_eq!(
        lines[0],
        json!({"url": web.url("/a.txt"), "outcome": "saved", "path": "a.txt", "size": 1})
    );
    let outcomes = lines.iter().map(|line| {
        (
            line["outcome"].as_str().unwrap(),
            line["reason"].is_string(),
        )
    });
    let expected = [
        ("saved", false),
        ("failed", true),
        ("saved", false),
        ("skipped", true),
    ];
    assert_eq!(Vec::from_iter(outcomes), expected);
    assert_eq!(folder.read("copy/a.txt"), "A");
}

#[test]
fn a_menu_whose_items_are_all_on_another_server_says_how_to_get_them() {
    let (start, other, folder) = (GopherMock::start(), GopherMock::start(), Folder::new());
    let item = |mock: &GopherMock| format!("0A\t/hole/a\t127.0.0.1\t{}\r\n", mock.port());
    let search = format!("7Find\t/hole/find\t127.0.0.1\t{}\r\n", start.port());
    other.text("/hole/a", "A\n");
    start.text("/hole/a", "A\n");
    start.file("/hole", format!("{search}{}.\r\n", item(&other)));
    let (url, suggested) = (start.url("/1/hole"), other.url("/1/hole"));
    let said = folder.save(&["--mirror", &url]);
    let advice = format!("--span-hosts:\nanyget:   {suggested}: the items of {url} are all on");
    assert!(said.contains(&advice), "{said}");

    let says_nothing = |flags: &[&str]| {
        let said = folder.save(&[&["--mirror", &url], flags].concat());
        assert!(!said.contains("--span-hosts"), "{said}");
    };
    says_nothing(&["--depth", "0"]);
    says_nothing(&["--span-hosts", "127.0.0.1"]);
    let copy = format!("127.0.0.1+{}/hole/a", other.port());
    assert!(folder.path(&copy).is_file());
    start.file("/hole", format!("{}{}.\r\n", item(&other), item(&start)));
    says_nothing(&[]);
}

#[test]
fn a_dry_run_says_what_it_would_do() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    let url = ftp.file("/a", "A").url("/");
    let ran = folder.anyget(&[&MIRROR[..], &["--dry-run", "--manifest", "sums", &url]].concat());
    assert_eq!(ran.text(), "would save a\n");
    assert_eq!(folder.names(), [""; 0]);
}

#[cfg(target_os = "linux")]
#[test]
fn sha256sum_reads_the_manifest() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    for name in [&b"/-"[..], b"/back\\slash", b"/sub/caf\xe9", b"/ *edge "] {
        ftp.file(name, name);
    }
    folder.save(&[&MIRROR[..], &["--manifest", "sums", &ftp.url("/")]].concat());
    let checked = harness::run(
        Command::new("sha256sum")
            .args(["-c", "--strict", "sums"])
            .current_dir(&folder.0),
    );
    assert_eq!(checked.bytes().split(|&byte| byte == b'\n').count(), 5);
}

#[test]
fn a_login_serves_the_whole_tree_and_flags_that_can_not_are_refused() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    let url = ftp
        .require_login("ann", "secret")
        .file("/sub/a", "A")
        .url("/");
    folder.save(&[&MIRROR[..], &["-u", "ann:secret", "--wait", "0.01", &url]].concat());
    assert_eq!((&*folder.read("sub/a"), ftp.peak_connections()), ("A", 1));
    folder
        .anyget(&["--mirror", "--raw", &url])
        .assert_failed(2, "cannot be used with");
    folder
        .anyget(&["--delete", &url])
        .assert_failed(2, "--mirror");
    folder
        .anyget(&["--mirror", "telnet://h.test/"])
        .assert_failed(2, "a session can't be mirrored");
}

/// 30 files in 5 folders, as their paths and contents.
fn many_files(ftp: &FtpMock) -> Vec<(String, String)> {
    let file = |n: usize| (format!("{}/{n}", n % 5), n.to_string().repeat(20_000));
    let files: Vec<_> = (0..30).map(file).collect();
    files
        .iter()
        .for_each(|(path, text)| _ = ftp.file(format!("/{path}"), text));
    files
}

#[test]
fn a_run_that_is_killed_again_and_again_finishes_with_few_files_fetched_twice() {
    for seed in 1..=3_u64 {
        let (ftp, folder) = (FtpMock::start(), Folder::new());
        let (files, url) = (many_files(&ftp), ftp.url("/"));
        let (sender, requests) = mpsc::channel();
        ftp.watch(move |_| _ = sender.send(()));
        let args = [&MIRROR[..], &["-s", "--parallel-max-host", "2", &url]].concat();
        let (mut random, kills) = (seed, 4);
        for _ in 0..kills {
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            requests.try_iter().for_each(drop);
            let mut child = folder.command(&args).stdout(Stdio::null()).spawn().unwrap();
            for _ in 0..=(random >> 33) % 50 {
                if requests.recv_timeout(Duration::from_secs(2)).is_err() {
                    break;
                }
            }
            child.kill().unwrap();
            child.wait().unwrap();
            for (path, text) in files.iter().filter(|file| folder.path(&file.0).exists()) {
                assert!(
                    folder.read(path) == *text,
                    "{path} is not whole, with seed {seed}"
                );
            }
        }
        folder.save(&args);
        assert!(files.iter().all(|(path, text)| folder.read(path) == *text));
        // Two were running at each kill, and one may have ended since the last commit.
        assert!(ftp.count("RETR") <= files.len() + kills * 3, "seed {seed}");
        assert!(!folder.path(".anyget/replaced").exists());
    }
}

#[test]
fn a_large_file_is_continued_where_it_broke() {
    let (ftp, folder, text) = (FtpMock::start(), Folder::new(), "0123456789".repeat(60_000));
    ftp.file("/big", &text)
        .modified("/big", std::time::UNIX_EPOCH + Duration::from_secs(9));
    ftp.fault(Fault::cut_after(400_000).on_data().on("RETR").times(1));
    let url = ftp.url("/");
    let args = [&MIRROR[..], &[&url]].concat();
    folder.anyget(&args).assert_failed(18, "1 failed");
    folder.save(&args);
    ftp.assert_received("REST 400000");
    assert!(folder.read("big") == text);
    assert_eq!(
        fs::read_dir(folder.path(".anyget/incoming"))
            .unwrap()
            .count(),
        0
    );
}

#[cfg(unix)]
#[test]
fn no_progress_meter_hides_the_status_line_and_the_counts() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    let (url, copy) = (
        ftp.file("/a", "A").url("/"),
        folder.0.path().to_str().unwrap(),
    );
    let flags = ["--no-progress-meter", "--output-dir", copy, &url];
    assert_eq!(harness::in_terminal([&MIRROR[..], &flags].concat()), "");
    assert_eq!(folder.read("a"), "A");
}

#[cfg(unix)]
#[test]
fn a_terminal_sees_it_move() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    many_files(&ftp);
    ftp.fault(Fault::delay(Duration::from_millis(30)));
    let shown = harness::in_terminal([
        "--mirror",
        "--output-dir",
        folder.0.path().to_str().unwrap(),
        &ftp.url("/"),
    ]);
    for piece in [" to go", "iB/s", "anyget: 36 saved; "] {
        assert!(shown.contains(piece), "no {piece:?} in {shown}");
    }
}
