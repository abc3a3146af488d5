//! Saving, resuming and retrying.

use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use anyget_testkit::{Fault, FtpMock, GopherMock, HttpMock, Reply};

use crate::harness::{self, Folder};

fn long_text() -> String {
    (0..20_000).map(|n| format!("line {n}\n")).collect()
}

#[test]
fn each_o_pairs_with_a_url_and_the_rest_keep_their_names() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/a", "A")
        .file("/b", "B")
        .file("/c d.txt", "C\nD\n");
    let (a, b, c) = (web.url("/a"), web.url("/b"), web.url("/c%20d.txt#line=1"));
    let flags = [
        "--output-dir",
        "new",
        "--create-dirs",
        "-o",
        "sub/x",
        "-o",
        "-",
    ];
    let ran = folder.anyget(&[&flags[..], &[&a, &b, &c]].concat());
    assert_eq!((ran.text(), &*ran.stderr), ("B", ""));
    assert_eq!(folder.read("new/sub/x"), "A");
    assert_eq!(folder.read("new/c d.txt"), "C\nD\n");

    folder.anyget(&["--output-dir", "made/here", &a]).bytes();
    assert_eq!(folder.read("made/here/a"), "A");
    folder
        .anyget(&["-o", "absent/a", &a])
        .assert_failed(23, "--create-dirs");
}

#[test]
fn the_code_is_that_of_the_first_url_to_fail_and_the_rest_are_saved() {
    let (ftp, web, folder) = (FtpMock::start(), HttpMock::start(), Folder::new());
    ftp.fault(Fault::delay(Duration::from_millis(30)));
    web.file("/good", "good");
    let urls = [ftp.url("/gone"), web.url("/lost"), web.url("/good")];
    let ran = folder.anyget(&["-O", &urls[0], &urls[1], &urls[2]]);
    ran.assert_failed(78, "/gone").assert_failed(78, "/lost");
    assert_eq!(ran.stderr.lines().count(), 2);
    assert_eq!(folder.names(), ["good"]);

    let ran = folder.anyget(&["-o", "no/such/folder", &urls[2]]);
    ran.assert_failed(23, "make the folder no/such");
    let ran = folder.anyget(&["-O", "telnet://127.0.0.1:1"]);
    ran.assert_failed(2, "a session can't be saved");
}

#[test]
fn a_name_that_two_urls_want_is_numbered_and_told() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/a/x", "A").file("/b/x", "B");
    let (a, b) = (web.url("/a/x"), web.url("/b/x"));
    let told = format!("anyget: {a} is saved as x\nanyget: {b} is saved as x.1\n");
    assert_eq!(folder.save(&["-O", &a, &b]), told);
    assert_eq!([folder.read("x"), folder.read("x.1")], ["A", "B"]);

    assert!(folder.save(&["--no-clobber", "-O", &b]).ends_with("x.2\n"));
    assert_eq!(folder.read("x"), "A");
    assert_eq!(folder.save(&["-O", &b]), "");
    assert_eq!(folder.read("x"), "B");
}

#[test]
fn the_servers_name_needs_j_and_a_redirect_names_nothing() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let header = "attachment; filename=plain; filename*=UTF-8''..%2F.caf%C3%A9%1B.txt";
    let reply = Reply::new(200).header("Content-Disposition", header);
    web.reply("/real", reply.body("menu"))
        .redirect("/get", "/real");
    let url = web.url("/get");
    for flag in ["-O", "-OJ", "-OJ"] {
        folder.save(&[flag, &url]);
    }
    assert_eq!(folder.names(), ["café.txt", "café.txt.1", "get"]);
}

#[test]
fn a_killed_run_leaves_the_old_file_and_a_part_to_continue() {
    let (web, folder, text) = (HttpMock::start(), Folder::new(), long_text());
    web.file("/f", &text)
        .fault(Fault::stall_after(50_000).times(1));
    fs::write(folder.path("f"), "last night").unwrap();
    let url = web.url("/f");
    let mut first = folder.command(&["-O", &url]).spawn().unwrap();
    let length = || fs::metadata(folder.path("f.part")).map_or(0, |part| part.len());
    let deadline = Instant::now() + Duration::from_secs(60);
    while length() == 0 && Instant::now() < deadline {
        sleep(Duration::from_millis(10));
    }
    let second = folder.anyget(&["-C", "-", "-O", &url]);
    first.kill().unwrap();
    first.wait().unwrap();
    second.assert_failed(23, "another run is saving to f");
    assert_eq!(folder.read("f"), "last night");

    let range = format!("bytes={}-", length());
    assert_eq!(folder.save(&["-C", "-", "-O", &url]), "");
    web.assert_received(&range);
    assert_eq!(folder.names(), ["f"]);
    assert_eq!(folder.read("f"), text);
}

#[test]
fn a_changed_file_starts_again_and_says_so() {
    let (ftp, folder, text) = (FtpMock::start(), Folder::new(), long_text());
    ftp.file("/f", &text)
        .fault(Fault::cut_after(50_000).on_data().times(1));
    let args = ["-C", "-", "-O", &ftp.url("/f")];
    assert_eq!(folder.anyget(&args).code, Some(18));
    assert_eq!(folder.names(), ["f.part", "f.part.anyget"]);

    ftp.file("/f", text.to_uppercase())
        .modified("/f", SystemTime::now());
    let warning = "anyget: warning: f: the resource has changed; starting again\n";
    assert_eq!(folder.save(&args), warning);
    assert_eq!(folder.read("f"), text.to_uppercase());
}

#[test]
fn a_retry_gives_each_byte_once_wherever_it_goes() {
    let mut places = vec!["f", "-"];
    places.extend(cfg!(unix).then_some("/dev/stdout"));
    for place in places {
        let (web, folder, text) = (HttpMock::start(), Folder::new(), long_text());
        web.file("/f", &text)
            .fault(Fault::cut_after(50_000).times(1));
        let ran = folder.anyget(&["--retry", "1", "-o", place, &web.url("/f")]);
        assert!(
            ran.stderr.ends_with("trying again in 1 s\n"),
            "{}",
            ran.stderr
        );
        match place {
            "f" => assert_eq!(folder.read("f"), text),
            _ => assert_eq!(ran.text(), text),
        }
        assert_eq!(web.count("bytes="), 1);
    }
}

#[test]
fn a_retry_honours_retry_after_and_repeats_only_what_can_succeed() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.reply("/later", Reply::new(503).header("Retry-After", "0"));
    for (path, requests) in [("/later", 4), ("/gone", 1)] {
        let ran = folder.anyget(&["--retry", "3", "-O", &web.url(path)]);
        assert_eq!((ran.code, web.count(path)), (Some(22), requests));
        assert_eq!(ran.stderr.matches("again in 0 s").count(), requests - 1);
    }
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn a_server_that_limits_connections_loses_no_file() {
    let (ftp, folder) = (FtpMock::start(), Folder::new());
    ftp.fault(Fault::busy_above(2))
        .fault(Fault::delay(Duration::from_millis(5)));
    let urls: Vec<_> = (0..12)
        .map(|n| ftp.file(format!("/{n}"), "x").url(&format!("/{n}")))
        .collect();
    let args: Vec<_> = urls.iter().map(String::as_str).chain(["-O"]).collect();
    assert_eq!(folder.save(&args), "");
    assert_eq!(folder.names().len(), 12);
    assert!(ftp.connections() > 2);
}

#[test]
fn a_saved_file_is_what_a_pipe_gets() {
    let (gopher, folder) = (GopherMock::start(), Folder::new());
    gopher.file("/docs/page.html", b"<h1>Caf\xe9</h1><p>Open <b>late</b>");
    let (menu, page) = (gopher.url("/1/docs"), gopher.url("/h/docs/page.html"));
    for (flags, url, name) in [
        (&[][..], &menu, "docs.listing"),
        (&["--json"], &menu, "docs.listing"),
        (&["--urls"], &menu, "docs.listing"),
        (&["--text"], &menu, "docs.listing"),
        (&["--raw"], &menu, "docs"),
        (&[], &page, "page.html"),
        (&["--text"], &page, "page.html"),
        (&["--charset", "latin1"], &page, "page.html"),
        (&["-I", "--json"], &page, "page.html"),
    ] {
        let piped = folder.anyget(&[flags, &[url]].concat());
        folder.save(&[flags, &["-O", url]].concat());
        assert!(!piped.bytes().is_empty());
        assert_eq!(
            fs::read(folder.path(name)).unwrap(),
            piped.bytes(),
            "{flags:?}"
        );
    }
}

#[test]
fn a_required_anchor_must_be_there_but_cuts_nothing() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let page = "<p>One<p id=two>Two";
    web.file("/p.html", page);
    let save = |url| folder.anyget(&["--require-anchor", "-O", &web.url(url)]);
    save("/p.html#three").assert_failed(78, "anchor");
    assert_eq!(folder.names(), [""; 0]);
    assert_eq!(save("/p.html#two").text(), "");
    assert_eq!(folder.read("p.html"), page);
}

#[cfg(unix)]
#[test]
fn descriptors_and_devices_are_written_in_place_and_in_order() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/a", "A").file("/b", "B");
    web.fault(Fault::pause_after(1, Duration::from_millis(100)).on("GET /a"));
    let (a, b) = (web.url("/a"), web.url("/b"));
    fs::write(folder.path("log"), "log:").unwrap();
    let log = fs::File::options().append(true).open(folder.path("log"));
    let mut command = folder.command(&["-o", "/dev/stdout", "-o", "/dev/stdout", &a, &b]);
    assert_eq!(harness::run(command.stdout(log.unwrap())).code, Some(0));
    assert_eq!(folder.read("log"), "log:AB");

    assert_eq!(
        folder.save(&["-o", "/dev/null", "-o", "/dev/null", &a, &b]),
        ""
    );
    assert_eq!(folder.names(), ["log"]);
}

#[cfg(unix)]
#[test]
fn a_file_that_can_not_grow_fails_with_23_and_harms_nothing() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/f", long_text().repeat(20));
    fs::write(folder.path("f"), "last night").unwrap();
    // In blocks of 512 or 1024 bytes, so that the writing thread meets the second limit.
    for blocks in [8, 3000] {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$@\"");
        let mut shell = Command::new("/bin/sh");
        shell.env_clear().current_dir(&folder.0);
        shell.args([
            "-c",
            &script,
            "sh",
            env!("CARGO_BIN_EXE_anyget"),
            "-O",
            &web.url("/f"),
        ]);
        harness::run(&mut shell).assert_failed(23, "can't write f.part");
        assert_eq!(folder.read("f"), "last night");
    }
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_bars_and_a_summary_unless_silenced() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    web.file("/slow", long_text())
        .redirect("/gone", "/elsewhere");
    let (slow, gone) = (web.url("/slow"), web.url("/gone"));
    let args = [
        "--output-dir",
        folder.0.path().to_str().unwrap(),
        &slow,
        &gone,
    ];
    assert_eq!(harness::in_terminal([&args[..], &["-s"]].concat()), "");

    web.fault(Fault::pause_after(100_000, Duration::from_millis(700)));
    let shown = harness::in_terminal(args);
    for piece in [
        "slow   ",
        "%",
        "iB/s",
        " left",
        "saved 1 of 2 files, 203.99 KiB",
    ] {
        assert!(shown.contains(piece), "no {piece:?} in {shown}");
    }
    let (_, failures) = shown.split_once("1 failed:\n").unwrap();
    assert!(
        failures.contains(&gone) && !failures.contains(&slow),
        "{shown}"
    );
}
