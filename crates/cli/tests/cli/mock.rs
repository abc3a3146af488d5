//! `anyget mock`, with `anyget` as its client.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{anyget, command, run_with_input};

pub(crate) const TIDES: &str = "High water at noon.\n";

pub(crate) struct Served {
    child: Child,
    pub(crate) line: Value,
    _folder: TempDir,
}

impl Served {
    pub(crate) fn start(flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("tides.txt"), TIDES).unwrap();
        fs::write(folder.path().join("anchors.txt"), "Heavy.\n").unwrap();
        let mut mock = command(["mock"]);
        mock.arg(folder.path())
            .args(flags)
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = mock.spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut line)
            .unwrap();
        Self {
            child,
            line: serde_json::from_str(&line).unwrap(),
            _folder: folder,
        }
    }

    pub(crate) fn url(&self, scheme: &str, path: &str) -> String {
        format!("{}{path}", self.line["urls"][scheme].as_str().unwrap())
    }

    fn schemes(&self) -> String {
        let urls = self.line["urls"].as_object().unwrap();
        urls.keys().cloned().collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        #[cfg(unix)]
        if let Ok(None) = self.child.try_wait() {
            use rustix::process::{Pid, Signal, kill_process};
            let _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
        }
        #[cfg(not(unix))]
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn a_folder_is_served_over_every_protocol() {
    let served = Served::start(&[]);
    assert_eq!(served.schemes(), "http ftp gopher nntp telnet wais z39.50s");
    assert_eq!(served.line.get("ca"), None);
    for (scheme, path) in [
        ("http", "/tides.txt"),
        ("ftp", "/tides.txt"),
        ("gopher", "/0/tides.txt"),
    ] {
        assert_eq!(anyget([served.url(scheme, path)]).text(), TIDES);
    }
    assert_eq!(
        anyget(["-l", &served.url("nntp", "/mock.files")]).text(),
        "anchors.txt\ntides.txt\n"
    );
    assert!(
        anyget([served.url("nntp", "/mock.files/2")])
            .text()
            .ends_with("\r\n\r\nHigh water at noon.\r\n")
    );

    let hits = anyget(["--urls", &served.url("wais", "/files?noon")]);
    assert_eq!(anyget(hits.text().lines()).text(), TIDES);
    let hits = anyget(["-l", &served.url("z39.50s", "/files/search?query=noon")]);
    assert_eq!(hits.text(), "tides.txt\n");

    let session = run_with_input(&mut command([served.url("telnet", "")]), "ahoy\nquit\n");
    assert!(
        session.text().starts_with("Welcome") && session.text().contains("ahoy"),
        "{session:?}"
    );
}

#[test]
fn tls_and_a_login_are_demanded_and_the_transcript_hides_the_password() {
    let transcript = tempfile::NamedTempFile::new().unwrap();
    let path = transcript.path().to_str().unwrap();
    let served = Served::start(&["--tls", "--user", "ann:s3:cret", "--transcript", path]);
    assert!(
        served
            .schemes()
            .ends_with("z39.50s https ftps gophers nntps")
    );
    let ca = served.line["ca"].as_str().unwrap();

    for (scheme, path, code) in [
        ("https", "/tides.txt", 22),
        ("ftps", "/tides.txt", 67),
        ("nntps", "/mock.files/2", 67),
    ] {
        let url = served.url(scheme, path);
        assert!(
            anyget(["--cacert", ca, "-u", "ann:s3:cret", &url])
                .text()
                .contains("High water")
        );
        assert_eq!(anyget(["--cacert", ca, &url]).code, Some(code), "{scheme}");
    }
    anyget([served.url("gophers", "/")]).assert_failed(60, "certificate");
    anyget([served.url("wais", "/files?noon")]).text();

    let recorded = fs::read_to_string(path).unwrap();
    let lines: Vec<Value> = recorded
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert!(
        lines.contains(
            &serde_json::json!({"scheme": "ftps", "connection": 1, "request": "PASS ***"})
        )
    );
    assert!(
        lines
            .iter()
            .any(|line| line["request"] == "search files noon" && line["hex"].is_string())
    );
    // The password as it is, in base64 and in hex.
    for secret in ["s3:cret", "YW5uOnMzOmNyZXQ", "73333a63726574"] {
        assert!(!recorded.contains(secret), "{recorded}");
    }
}

#[test]
fn faults_are_set_by_flags() {
    let served = Served::start(&["--fail-first", "1"]);
    let url = served.url("ftp", "/tides.txt");
    assert_ne!(anyget([&url]).code, Some(0));
    assert_eq!(anyget([&url]).text(), TIDES);

    let served = Served::start(&[
        "--replace",
        "RETR",
        "550 Gone fishing",
        "--fault-times",
        "1",
    ]);
    let url = served.url("ftp", "/tides.txt");
    assert!(anyget([&url]).stderr.contains("Gone fishing"));
    assert_eq!(anyget([&url]).text(), TIDES);

    let served = Served::start(&["--cut-after", "60", "--fault-on", "ARTICLE"]);
    assert_eq!(anyget([served.url("nntp", "/mock.files/1")]).code, Some(18));
    assert_eq!(anyget([served.url("http", "/tides.txt")]).text(), TIDES);
}

#[test]
fn what_cannot_be_served_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    let taken = anyget_testkit::GopherMock::start();
    let port = format!("gopher={}", taken.port());
    let mock =
        |flags: &[&str]| anyget([&["mock", folder.path().to_str().unwrap()], flags].concat());
    mock(&["--port", &port]).assert_failed(7, "can't serve gopher on port");
    mock(&["--port", "finger=7979"]).assert_failed(2, "the schemes are http, ftp");
    mock(&["--port", "https=8443"]).assert_failed(2, "only with TLS");
    mock(&["--port", "http"]).assert_failed(2, "gopher=7070");
    mock(&["--user", "ann"]).assert_failed(2, "USER:PASSWORD");
    mock(&["--fault-times", "1"]).assert_failed(2, "no fault");
    mock(&["--transcript", folder.path().to_str().unwrap()]).assert_failed(23, "transcript");
    anyget([Path::new("mock"), &folder.path().join("absent")]).assert_failed(37, "absent");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_it_cleanly() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut served = Served::start(&["--tls"]);
        let ca = Path::new(served.line["ca"].as_str().unwrap());
        assert!(ca.is_file());
        kill_process(Pid::from_child(&served.child), signal).unwrap();
        assert_eq!(served.child.wait().unwrap().code(), Some(0));
        assert!(!ca.exists());
    }
}

#[test]
fn only_a_mock_that_starts_empties_the_transcript() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("requests.jsonl");
    fs::write(&path, "old\n").unwrap();
    let served = Served::start(&["--transcript", path.to_str().unwrap()]);
    assert_eq!(fs::read_to_string(&path).unwrap(), "");
    assert_eq!(anyget([served.url("gopher", "/0/tides.txt")]).text(), TIDES);

    let taken = served.url("http", "").replace("://127.0.0.1:", "=");
    let (folder, file) = (folder.path().to_str().unwrap(), path.to_str().unwrap());
    anyget(["mock", folder, "--port", &taken, "--transcript", file]).assert_failed(7, "port");
    assert!(fs::read_to_string(&path).unwrap().contains("/tides.txt"));
}
