//! `anyget mock` as a harness: a command beside it, the control URL, dialects and recordings.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use anyget_testkit::{Answer, Document, Fault, FtpMock, Rule, WaisMock, Z3950Mock};
use serde_json::{Value, json};

use crate::harness::{Folder, anyget};
use crate::mock::{Served, TIDES};

/// The status and body of a request with these extra header lines.
fn send(url: &str, request: &str, headers: &str, body: &str) -> (u16, String) {
    let mut stream = TcpStream::connect(url.strip_prefix("http://").unwrap()).unwrap();
    let length = body.len();
    write!(
        stream,
        "{request} HTTP/1.0\r\n{headers}Content-Length: {length}\r\n\r\n{body}"
    )
    .unwrap();
    let mut reply = String::new();
    stream.read_to_string(&mut reply).unwrap();
    (
        reply[9..12].parse().unwrap(),
        reply.split_once("\r\n\r\n").unwrap().1.to_owned(),
    )
}

impl Served {
    pub(crate) fn control(&self, request: &str, body: &str) -> (u16, String) {
        send(self.line["control"].as_str().unwrap(), request, "", body)
    }
}

#[test]
fn the_control_url_reads_requests_and_sets_faults_and_files() {
    let served = Served::start(&["--control", "--writable"]);
    let fault = r#"{"scheme":"ftp","replace":["RETR","550 Gone fishing"],"times":1}"#;
    assert_eq!(served.control("POST /faults", fault).0, 204);
    assert_eq!(served.control("PUT /files/new/a%20b", "set").0, 204);
    let url = served.url("ftp", "/new/a%20b");
    assert!(anyget([&url]).stderr.contains("Gone fishing"));
    for url in [
        url,
        served.url("http", "/new/a%20b"),
        served.url("gopher", "/9/new/a%20b"),
    ] {
        assert_eq!(anyget([url]).text(), "set");
    }

    assert_eq!(served.control("POST /faults", r#"{"refuse":true}"#).0, 204);
    assert_eq!(anyget([served.url("gopher", "/")]).code, Some(7));
    assert_eq!(served.control("POST /reset", "").0, 204);
    assert_eq!(served.control("GET /files/new/a%20b", "").0, 404);

    assert_eq!(
        send(&served.url("http", ""), "PUT /up", "", "pw=hush").0,
        201
    );
    let requests: Value = serde_json::from_str(&served.control("GET /requests", "").1).unwrap();
    let request = "PUT /up HTTP/1.0\nContent-Length: 7";
    assert_eq!(
        requests,
        json!([{"scheme": "http", "connection": 2, "request": request, "body_size": 7}])
    );
    for route in ["GET /files/up", "GET /requests/0/body"] {
        assert_eq!(served.control(route, ""), (200, "pw=hush".into()));
    }
}

#[test]
fn a_bad_control_request_is_told_its_place() {
    let served = Served::start(&["--control"]);
    for (request, body, status, words) in [
        ("POST /faults", "{\n\"delay\": }", 400, "line 2 column 10"),
        (
            "POST /faults",
            r#"{"cut": 1}"#,
            400,
            r#"no key \"cut\": the keys are scheme, refuse"#,
        ),
        (
            "POST /faults",
            r#"{"cut-after": "x"}"#,
            400,
            r#"\"cut-after\" can't be \"x\""#,
        ),
        (
            "POST /faults",
            r#"{"replace": ["RETR"]}"#,
            400,
            r#"\"replace\" can't be"#,
        ),
        (
            "POST /faults",
            r#"{"scheme": "ftps", "refuse": true}"#,
            400,
            "the schemes are http, ftp",
        ),
        (
            "POST /faults",
            r#"{"times": 1}"#,
            400,
            "no fault to apply to",
        ),
        ("POST /faults", "{}", 400, "no fault is named"),
        (
            "PUT /files/tides.txt/a",
            "",
            409,
            "/tides.txt/a: not a directory",
        ),
        ("GET /requests/0/body", "", 404, "no request 0"),
        ("GET /reset", "", 405, "the routes are"),
        ("GET /", "", 404, "the routes are"),
    ] {
        let (found, reply) = served.control(request, body);
        assert!(
            found == status && reply.contains(words),
            "{request} {body}: {found} {reply}"
        );
    }
    let url = served.line["control"].as_str().unwrap();
    for header in [
        "Origin: null\r\n",
        "Host: www.example\r\n",
        "Host: 127.0.0.1.example\r\n",
    ] {
        assert_eq!(
            send(url, "POST /faults", header, r#"{"refuse":true}"#).0,
            403
        );
    }
    assert_eq!(anyget([served.url("http", "/tides.txt")]).text(), TIDES);
}

#[cfg(unix)]
#[test]
fn a_command_gets_the_mocks_and_sets_the_exit_code() {
    let folder = Folder::new();
    fs::write(folder.path("a"), "A").unwrap();
    let mock = |script: &str| {
        folder.anyget(&[
            "mock",
            ".",
            "--control",
            "--",
            "/bin/sh",
            "-c",
            script,
            env!("CARGO_BIN_EXE_anyget"),
        ])
    };
    let script = r#""$0" $ANYGET_MOCK_FTP/a; "$0" -l news:mock.files; "$0" -l $ANYGET_MOCK_Z39_50S/files/search?query=a
        "$0" $ANYGET_MOCK_CONTROL/files/a"#;
    assert_eq!(mock(script).text(), "Aa\na\nA");
    assert_eq!(mock("exit 42").code, Some(42));
    assert_eq!(mock("kill -TERM $PPID; exec /bin/sleep 60").code, Some(143));
    folder
        .anyget(&["mock", ".", "--", "./absent"])
        .assert_failed(127, "can't run ./absent");
    folder
        .anyget(&["mock", ".", "--", "./a"])
        .assert_failed(126, "can't run ./a");
    folder
        .anyget(&["mock", "--", "-absent"])
        .assert_failed(37, "can't serve the folder -absent");
    folder
        .anyget(&["mock"])
        .assert_failed(2, "nothing to serve");
}

#[test]
fn every_dialect_can_be_mirrored() {
    for dialect in ["unix", "dos", "vms", "netware", "eplf"] {
        let served = Served::start(&["--listing", dialect, "--control"]);
        served.control("PUT /files/maps/old%20chart.bin", "chart");
        served.control("PUT /files/maps/README", "read");
        // On VMS every name has a dot.
        let readme = if dialect == "vms" {
            "maps/README."
        } else {
            "maps/README"
        };
        let copy = Folder::new();
        copy.anyget(&["-s", "--mirror", "--strip-prefix", &served.url("ftp", "/")])
            .text();
        assert_eq!(
            ["tides.txt", "maps/old chart.bin", readme].map(|it| copy.read(it)),
            [TIDES, "chart", "read"],
            "{dialect}"
        );
        assert!(served.control("GET /requests", "").1.contains("\"LIST"));
    }
}

#[test]
fn computed_hits_can_be_listed_and_fetched() {
    let hits = Rule::prefix("search").reply_with(|request| {
        Answer::hits(
            ["b", "a"].map(|title| Document::new(title, format!("{title}: {}\n", request.line()))),
        )
    });
    let (wais, catalog) = (WaisMock::start(), Z3950Mock::start());
    wais.document("files", Document::new("own", "tide\n"))
        .rule(hits.clone().times(1));
    catalog.rule(hits);
    let urls = anyget(["--urls", &wais.url("/files?tide")]);
    assert_eq!(
        anyget(urls.text().lines()).text(),
        "b: search files tide\na: search files tide\n"
    );
    assert_eq!(anyget(["-l", &wais.url("/.%2Ffiles?tide")]).text(), "own\n");
    wais.assert_received("search ./files tide");
    assert_eq!(
        anyget(["-l", &catalog.url("/any/search?query=tide")]).text(),
        "b\na\n"
    );
}

#[cfg(unix)]
#[test]
fn every_protocol_is_recorded_and_replayed() {
    let (served, folder) = (Served::start(&["--user", "ann:hush"]), Folder::new());
    let fetches = [
        ("http", r#"$ANYGET_MOCK_HTTP/tides.txt"#),
        ("ftp", r#"$ANYGET_MOCK_FTP/tides.txt"#),
        ("gopher", r#"$("$0" --urls $ANYGET_MOCK_GOPHER)"#),
        ("nntp", r#"--mbox news:mock.files"#),
        ("wais", r#"$("$0" --urls $ANYGET_MOCK_WAIS/files?noon)"#),
        (
            "z39.50s",
            r#"--raw $ANYGET_MOCK_Z39_50S/files/search?query=noon"#,
        ),
    ];
    let run = |source: &[&str], fetch: &str| {
        let script = format!(r#"set -f; "$0" -s -u ann:hush {fetch}"#);
        let command = ["--", "/bin/sh", "-c", &script, env!("CARGO_BIN_EXE_anyget")];
        folder
            .anyget(&[&["mock"], source, &command].concat())
            .text()
            .to_owned()
    };
    let live =
        fetches.map(|(scheme, fetch)| run(&["--record", &served.url(scheme, ""), scheme], fetch));
    drop(served);
    for ((scheme, fetch), live) in fetches.into_iter().zip(live) {
        assert!(live.contains("High water"), "{scheme}: {live}");
        assert_eq!(run(&["--replay", scheme], fetch), live);
        let text = folder.read(scheme);
        assert!(
            !text.contains("hush") && !text.contains("YW5uOmh1c2g"),
            "{text}"
        );
    }
}

#[cfg(unix)]
#[test]
fn what_cannot_be_recorded_or_replayed_is_explained_and_costs_no_file() {
    let (folder, gone) = (Folder::new(), FtpMock::start());
    gone.fault(Fault::refuse());
    fs::write(
        folder.path("old"),
        "anyget-recording 1\nserver ftp://a.test\n\nnonsense\n",
    )
    .unwrap();
    let mock = |flags: &[&str]| folder.anyget(&[&["mock"], flags].concat());
    let fetch = [
        "/bin/sh",
        "-c",
        r#""$0" -s $ANYGET_MOCK_FTP/a; true"#,
        env!("CARGO_BIN_EXE_anyget"),
    ];
    mock(&[&["--record", &gone.url(""), "old", "--"][..], &fetch].concat())
        .assert_failed(7, "can't reach ftp://127.0.0.1");
    mock(&["--replay", "old"]).assert_failed(2, "old, line 4: ");
    mock(&["--replay", "absent"]).assert_failed(37, "absent");
    mock(&["--record", "https://a.test", "new"]).assert_failed(2, "without TLS");
    mock(&["--record", "ftp://a.test", "absent/new"]).assert_failed(23, "absent/new");
    mock(&["--record", "ftp://a.test", "new", "--port", "http=0"])
        .assert_failed(2, "scheme is ftp");
    assert_eq!(mock(&["--replay", "old", "--writable"]).code, Some(2));
    assert_eq!(folder.names(), ["old"]);
}
