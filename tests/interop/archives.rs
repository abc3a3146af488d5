//! Archives of the real servers, checked by warcio, and the archives of wget and warcio.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::UNIX_EPOCH;

use tempfile::TempDir;

use crate::lab::{self, anyget, url};

fn path_in(folder: &TempDir, name: &str) -> String {
    folder.path().join(name).to_str().unwrap().to_owned()
}

fn warcio(program: &str) -> Command {
    Command::new(Path::new(&lab::warcio_programs()).join(program))
}

/// warcio passes a record with no digest, so this counts its checks. It skips empty metadata.
#[track_caller]
fn assert_warcio_accepts(archive: &str) {
    let report = lab::run(warcio("warcio").args(["check", "-v", archive])).text();
    let lengths =
        lab::run(warcio("warcio").args(["index", "-f", "warc-type,content-length", archive]))
            .json();
    let filled = lengths
        .iter()
        .filter(|it| it["content-length"] != "0" || it["warc-type"] != "metadata")
        .count();
    assert!(filled > 1, "{report}");
    assert_eq!(report.matches("digest pass").count(), filled, "{report}");
}

#[test]
fn real_servers_replay_as_they_answered() {
    let web =
        "/hello.txt /binary.bin /gzip/pub/files/long.txt /pub/ /pub /absent /members/minutes.txt";
    let servers = [
        (
            "VSFTPD",
            "/ /names/ /empty/ /binary.bin /odd/empty.txt /odd/locked.txt /absent",
        ),
        ("NGINX", web),
        ("NGINX_TLS", web),
        (
            "GOPHERNICUS",
            "/1/menu /1/names /0/dots.txt /9/binary.bin /7/cgi-bin/search%09a /0/absent",
        ),
        (
            "INN_LOGIN",
            "/rec.* /rec.gardening /rec.gardening/1 /misc.empty /no.such",
        ),
        (
            "YAZ",
            "/Default /Default/search?query=3 /Default/search?query=3&record=2",
        ),
    ];
    let (folder, ca, login) = (TempDir::new().unwrap(), lab::ca(), lab::login());
    for name in ["a.warc", "a.warc.gz"] {
        let archive = &path_in(&folder, name);
        for (server, paths) in servers {
            let wants_login = matches!(server, "INN_LOGIN" | "NGINX_TLS");
            for path in paths.split(' ') {
                let url = url(server, path);
                let fetch = |flag: &str, form: &str| {
                    let mut command = lab::command();
                    command.args([flag, archive, "-s", "--compressed", "--json", form, &url]);
                    command.args(["--cacert", &ca]);
                    command.args(["-u", &login].iter().filter(|_| wants_login));
                    let output = command.output().unwrap();
                    (output.status.code(), output.stdout)
                };
                let live = fetch("--warc", "-L");
                let is_refused = ["absent", "locked", "no.such"]
                    .iter()
                    .any(|it| path.contains(it))
                    || path.contains("members") && !wants_login;
                assert_eq!(live.0 != Some(0), is_refused, "{url}");
                assert!(fetch("--archive", "-L") == live, "{url}");
                assert_eq!(fetch("--archive", "-I").0, live.0, "{url}");
            }
        }
        assert_warcio_accepts(archive);
    }
    let plain = fs::read(folder.path().join("a.warc")).unwrap();
    let plain = String::from_utf8_lossy(&plain);
    assert!(plain.contains("WARC-Protocol: h2\r\n"));
    assert!(!plain.contains(&lab::password()) && !plain.contains("Authorization:"));
}

#[test]
fn warcio_reads_the_payloads_of_our_records() {
    let folder = TempDir::new().unwrap();
    let archive = &path_in(&folder, "a.warc.gz");
    let urls = [
        url("NGINX", "/gzip/binary.bin"),
        url("NGINX_TLS", "/binary.bin"),
        url("VSFTPD", "/binary.bin"),
    ];
    let flags = ["--warc", archive, "--compressed", "--cacert", &lab::ca()];
    lab::run(lab::command().args(flags).args(urls)).bytes();
    let script = "
import sys, warcio
for record in warcio.ArchiveIterator(open(sys.argv[1], 'rb'), verify_http=True):
    if record.rec_type in ('response', 'resource'):
        sys.stdout.buffer.write(record.content_stream().read())";
    let payloads = lab::run(warcio("python").args(["-c", script, archive])).bytes();
    assert!(payloads == lab::fixture("binary.bin").repeat(3));
}

#[test]
fn the_archives_of_wget_and_warcio_open() {
    let folder = TempDir::new().unwrap();
    let moved = url("NGINX", "/redirect?to=/hello.txt");
    let chunked = url("NGINX", "/gzip/pub/files/long.txt");
    let (absent, file) = (url("NGINX", "/absent"), url("VSFTPD", "/binary.bin"));
    for form in ["--quiet", "--no-warc-compression"] {
        let mut wget = Command::new("wget");
        wget.args([
            "--no-proxy",
            "--warc-file=wget",
            form,
            "--header=Accept-Encoding: gzip",
        ]);
        lab::run(
            wget.args([&moved, &chunked, &absent, &file])
                .current_dir(&folder),
        )
        .exited(8);
    }
    let script = "
import sys
from warcio.capture_http import capture_http
import http.client, urllib.parse
with capture_http(sys.argv[1]):
    for url in map(urllib.parse.urlsplit, sys.argv[2:]):
        server = http.client.HTTPConnection(url.netloc)
        server.request('GET', url.path + '?' * bool(url.query) + url.query, headers={'Accept-Encoding': 'gzip'})
        server.getresponse().read()";
    let mut python = warcio("python");
    python.args(["-c", script, "warcio.warc.gz", &moved, &chunked, &absent]);
    lab::run(python.arg(url("NGINX", "/hello.txt")).current_dir(&folder)).exited(0);

    for name in ["wget.warc.gz", "wget.warc", "warcio.warc.gz"] {
        let archive = &path_in(&folder, name);
        let replay = |url: &str| anyget(["--archive", archive, "--compressed", url]);
        assert_eq!(replay(&moved).bytes(), lab::fixture("hello.txt"));
        assert!(replay(&chunked).bytes() == lab::fixture("pub/files/long.txt"));
        assert!(replay(&absent).exited(22).contains("404"));
        if name.starts_with("warcio") {
            replay(&file).exited(78);
            anyget(["--warc", archive, &file]).bytes();
            assert_warcio_accepts(archive);
        }
        assert!(replay(&file).bytes() == lab::fixture("binary.bin"));
    }
}

#[test]
fn the_archive_of_a_mirror_makes_the_same_copy() {
    for (server, path) in [
        ("VSFTPD", "/tree/"),
        ("NGINX", "/tree/"),
        ("NGINX_TLS", "/tree/"),
        ("GOPHERNICUS", "/1/pub"),
        ("INN", "/rec.gardening"),
        ("YAZ", "/Default/search?query=7"),
    ] {
        let folder = TempDir::new().unwrap();
        let archive = &path_in(&folder, "a.warc.gz");
        let [live, again] = ["--warc", "--archive"].map(|flag| {
            let (copy, url) = (path_in(&folder, &flag[2..]), url(server, path));
            anyget([
                "--mirror",
                flag,
                archive,
                "--cacert",
                &lab::ca(),
                "--output-dir",
                &copy,
                &url,
            ])
            .bytes();
            let mut tree = crate::mirror::tree(Path::new(&copy));
            // These servers state no dates.
            if matches!(server, "GOPHERNICUS" | "YAZ") {
                tree.values_mut()
                    .flatten()
                    .for_each(|file| file.1 = UNIX_EPOCH);
            }
            tree
        });
        assert!(live.values().flatten().count() > 3, "{server}");
        crate::mirror::assert_same(&again, &live, server);
        assert_warcio_accepts(archive);
    }
}
