//! What a server sends without end is refused or streamed, by a process that can't have 64 MB.
#![cfg(target_os = "linux")]

use std::process::Command;

use anyget_testkit::*;

use crate::harness::{Ran, run, run_with_input};

/// The kernel refuses this process more than 60 MiB of data, and it would then abort.
fn confined<'a>(args: impl IntoIterator<Item = &'a str>) -> Command {
    let mut shell = Command::new("/bin/sh");
    shell.args([
        "-c",
        r#"ulimit -d 61440 && exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_anyget"),
    ]);
    shell
        .args(args)
        .env_clear()
        .stdin(std::process::Stdio::null());
    shell
}

fn fetch(url: &str) -> Ran {
    run(&mut confined([url]))
}

fn endless(script: Script, bytes: &[u8]) -> Script {
    script.repeat(bytes.repeat(1024), u64::MAX)
}

#[test]
fn the_confinement_holds() {
    let ran = run_with_input(&mut confined(["url", "encode"]), vec![b'a'; 70 << 20]);
    assert!(
        ran.code != Some(0) && ran.stderr.contains("memory"),
        "{ran:?}"
    );
}

#[test]
fn an_endless_line_is_refused_wherever_it_starts() {
    let (web, gopher) = (HttpMock::start(), GopherMock::start());
    let (ftp, news) = (FtpMock::start(), NntpMock::start());
    web.file("/a", "a").fault(Fault::endless_line_after(25));
    gopher.file("/a", "a").fault(Fault::endless_line_after(3));
    ftp.file("/a", "a")
        .fault(Fault::endless_line_after(3).on_data());
    news.article("a", Article::new("a", "a"))
        .fault(Fault::endless_line_after(3).on("GROUP"));
    let greeter = ScriptedMock::play("ftp", endless(Script::new().send("220 "), b"x"));
    for url in [
        web.url("/a"),
        gopher.url("/"),
        ftp.url("/"),
        news.url("/a"),
        greeter.url("/"),
    ] {
        fetch(&url).assert_failed(8, "anyget: ");
    }
}

#[test]
fn endless_headers_replies_and_subnegotiations_are_refused() {
    let start = |text: &[u8]| Script::new().send(text);
    for (scheme, script) in [
        (
            "http",
            endless(
                Script::new().read_line().send("HTTP/1.1 200 OK\r\n"),
                b"X: y\r\n",
            ),
        ),
        (
            "ftp",
            endless(start(b"220-hello\r\n"), b"220-and more of the same\r\n"),
        ),
        (
            "nntp",
            endless(
                start(b"200 hi\r\n").read_line().send("101 list\r\n"),
                b"X-MORE of it\r\n",
            ),
        ),
        ("telnet", endless(start(b"\xff\xfa\x18"), b"x")),
    ] {
        fetch(&ScriptedMock::play(scheme, script).url("/a")).assert_failed(8, "anyget: ");
    }
}

#[test]
fn a_length_of_4_gb_in_30_bytes_is_refused() {
    let says = |scheme, reply: &[u8]| {
        ScriptedMock::play(scheme, Script::new().read_bytes(8).send(reply).stall())
    };
    let wais = says("wais", b"4000000000z2wais        0abcde");
    fetch(&wais.url("/a?b")).assert_failed(8, "16 MiB");
    let catalog = says(
        "z39.50s",
        &[&b"\xb5\x84\xee\x6b\x28\x00"[..], &[0; 24]].concat(),
    );
    fetch(&catalog.url("/a/search?query=b")).assert_failed(8, "16 MiB");
}

#[test]
fn deep_ber_is_refused() {
    let nest = endless(Script::new().read_bytes(8).send(b"\xb5\x80"), b"\x30\x80");
    fetch(&ScriptedMock::play("z39.50s", nest).url("/a/search?query=b")).assert_failed(8, "64");
}

#[test]
fn a_redirect_loop_and_a_giant_url_are_refused() {
    let web = HttpMock::start();
    web.redirect("/a", "/b").redirect("/b", "/a");
    fetch(&web.url("/a")).assert_failed(47, "20 redirects");
    assert_eq!(web.count("GET"), 21);
    fetch(&web.url(&"/a".repeat(33_000))).assert_failed(3, "64 KiB");
}

#[test]
fn a_compression_bomb_stops_at_the_size_cap() {
    // One block of fixed codes: a zero, then 258 copies of the last byte over and over.
    let gzip_start = b"\x1f\x8b\x08\0\0\0\0\0\0\x03\x62\x18\x05";
    let eight_copies = b"\xa3\x60\x14\x8c\x82\x51\x30\x0a\x46\xc1\x28\x18\x05";
    let head = "HTTP/1.1 200 OK\r\nContent-Encoding: gzip\r\n\r\n";
    let script = Script::new()
        .read_until("\r\n\r\n")
        .send(head)
        .send(gzip_start);
    let web = ScriptedMock::play("http", endless(script, eight_copies));
    let ran = run(&mut confined([
        "--compressed",
        "--max-filesize",
        "1M",
        &web.url("/"),
    ]));
    assert!(ran.assert_failed(63, "1048576 bytes").stdout.len() <= 1 << 20);
}

#[test]
fn html_too_large_to_render_is_refused() {
    let head = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n";
    let script = endless(
        Script::new().read_until("\r\n\r\n").send(head),
        b"<p>words and words",
    );
    let web = ScriptedMock::play("http", script);
    run(&mut confined(["--text", &web.url("/")])).assert_failed(8, "32 MiB");
}

#[test]
fn a_million_entries_stream_through() {
    let menu = Script::new()
        .read_line()
        .repeat("ia\t\t\t0\r\n".repeat(1000), 1000)
        .send(".\r\n");
    let gopher = ScriptedMock::play("gopher", menu);
    assert_eq!(
        run(&mut confined(["-l", &gopher.url("/")])).bytes().len(),
        2_000_000
    );
}
