//! The keys, variables, routes and exit codes that scripts read.

use std::fs;

use anyget_testkit::{Article, HttpMock, NntpMock};
use serde_json::{Value, json};

use super::{assert_holds, json_of};
use crate::harness::{Folder, anyget};
use crate::mock::{Served, TIDES};

#[cfg(feature = "mirror")]
#[test]
fn a_mirror_keeps_its_keys_outcomes_and_manifest() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let index = "<a href=a.txt></a><a href=dead.txt></a><a href=x.iso></a>";
    web.file("/index.html", index).file("/a.txt", "Hello");
    let (url, file) = (web.url("/index.html"), web.url("/a.txt"));
    let mirror = || {
        let flags = ["--mirror", "--json", "--delete", "--reject", "*.iso"];
        folder.anyget(&[&flags[..], &["--manifest", "sums", &url]].concat())
    };
    let line = |ran: &crate::harness::Ran, url: &str| -> Value {
        let lines = str::from_utf8(&ran.stdout).unwrap().lines();
        let mut lines = lines.map(|line| serde_json::from_str::<Value>(line).unwrap());
        lines.rfind(|line| line["url"] == url).unwrap()
    };
    let path = format!("127.0.0.1+{}/a.txt", web.port());

    let first = mirror();
    assert_eq!(first.code, Some(22));
    assert_holds(
        &line(&first, &file),
        &json!({"outcome": "saved", "path": path, "size": 5}),
    );
    for (name, outcome) in [("/dead.txt", "failed"), ("/x.iso", "skipped")] {
        let line = line(&first, &web.url(name));
        assert!(
            line["outcome"] == outcome && line["reason"].is_string(),
            "{line}"
        );
    }
    let digest = "185f8db32271fe25f561a6fc938b2e264306ec304eda518007d1764826381969";
    assert!(folder.read("sums").contains(&format!("{digest}  {path}\n")));
    assert!(folder.path(".anyget").is_dir());

    assert_eq!(line(&mirror(), &file)["outcome"], "unchanged");
    web.fault(anyget_testkit::Fault::replace(
        "GET /a.txt",
        "HTTP/1.0 404 Not Found\r\nContent-Length: 0\r\n\r\n",
    ));
    assert_holds(
        &line(&mirror(), &file),
        &json!({"outcome": "deleted", "path": path}),
    );
}

#[test]
fn attachments_keep_their_keys_and_a_newsrc_its_form() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    news.article(
        "g",
        Article::new("cat", "begin 644 cat.txt\n#0V%T\n`\nend\n"),
    );
    let ran = folder.anyget(&[
        "--attachments",
        ".",
        "--json",
        "--newsrc",
        "rc",
        &news.url("/g"),
    ]);
    assert_holds(
        &serde_json::from_str(ran.text()).unwrap(),
        &json!({"path": "./cat.txt", "size": 3, "subject": "cat", "new": true}),
    );
    assert_eq!(folder.read("rc"), "g: 1\n");
}

#[test]
fn links_keep_their_keys() {
    let web = HttpMock::start();
    let page = web.file("/a.html", "<a href=b.txt>Next</a>").url("/a.html");
    assert_holds(
        &json_of(&["--links", "--json", &page]),
        &json!({"kind": "link", "name": "Next", "url": web.url("/b.txt")}),
    );
}

#[test]
fn write_out_keeps_its_variables() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let url = web.file("/a.txt", "Hello").url("/a.txt");
    let write_out = |format| folder.anyget(&["-s", "-o", "out", "-w", format, &url]);
    let found: Value = serde_json::from_str(write_out("%{json}").text()).unwrap();
    let expected = json!({
        "content_type": "text/plain", "exitcode": 0, "filename_effective": "out", "http_code": 200,
        "http_version": "1.1", "method": "GET", "num_connects": 1, "num_redirects": 0,
        "remote_ip": "127.0.0.1", "remote_port": web.port(), "response_code": 200, "scheme": "HTTP",
        "size_download": 5, "size_upload": 0, "speed_upload": 0, "url": url, "url_effective": url,
        "urlnum": 0,
    });
    assert_holds(&found, &expected);
    let numbers =
        "num_headers size_header speed_download time_appconnect time_connect time_namelookup
        time_pretransfer time_redirect time_starttransfer time_total";
    for key in numbers.split_whitespace() {
        assert!(found[key].is_number(), "{key}");
    }
    for key in ["errormsg", "redirect_url"] {
        assert_eq!(found.get(key), Some(&Value::Null), "{key}");
    }

    let headers: Value = serde_json::from_str(write_out("%{header_json}").text()).unwrap();
    assert_eq!(headers["content-length"], json!(["5"]));
    let ran = write_out("%{http_code} %{stderr}E%{stdout}%header{content-length}%{onerror}!");
    assert_eq!((ran.text(), &*ran.stderr), ("200 5", "E"));
}

#[test]
fn exit_codes_keep_their_meaning() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let (url, absent) = (web.file("/a", "Hello").url("/a"), web.url("/none"));
    fs::write(folder.path("junk"), "junk\n").unwrap();
    let cases: [(&[&str], i32); 6] = [
        (&["--no-fail", &absent], 0),
        (&["--fail-with-body", &absent], 22),
        (&["--cert", "junk", &url], 58),
        (
            &["--checksum", "md5:8b1a9953c4611296a827abf8c47804d7", &url],
            0,
        ),
        (
            &["--checksum", "md5:00000000000000000000000000000000", &url],
            121,
        ),
        (&["mock", ".", "--", "./absent"], 127),
    ];
    for (args, code) in cases {
        assert_eq!(folder.anyget(args).code, Some(code), "{args:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_command_beside_the_mocks_keeps_its_variables() {
    let folder = Folder::new();
    let ran = folder.anyget(&["mock", ".", "--tls", "--control", "--", "/usr/bin/env"]);
    let schemes = "http https ftp ftps gopher gophers nntp nntps telnet wais";
    let variable = |scheme: &str| {
        format!(
            "ANYGET_MOCK_{}={scheme}://127.0.0.1:",
            scheme.to_uppercase()
        )
    };
    let others = [
        "ANYGET_MOCK_Z39_50S=z39.50s://127.0.0.1:",
        "ANYGET_MOCK_CONTROL=http://127.0.0.1:",
        "ANYGET_MOCK_CA=/",
        "NNTPSERVER=127.0.0.1:",
    ];
    for start in schemes
        .split(' ')
        .map(variable)
        .chain(others.map(String::from))
    {
        assert!(
            ran.text().lines().any(|line| line.starts_with(&start)),
            "{start}"
        );
    }
}

#[test]
fn the_ready_line_and_the_control_routes_keep_their_shape() {
    let served = Served::start(&["--control", "--tls"]);
    assert!(fs::exists(served.line["ca"].as_str().unwrap()).unwrap());
    assert_eq!(
        served.control("GET /files/tides.txt", ""),
        (200, TIDES.into())
    );
    assert_eq!(served.control("PUT /files/new", "set").0, 204);
    let url = served.url("gopher", "/9/new");
    assert_eq!(anyget([&url]).text(), "set");

    let requests: Value = serde_json::from_str(&served.control("GET /requests", "").1).unwrap();
    assert_holds(
        &requests[0],
        &json!({"scheme": "gopher", "request": "/new"}),
    );
    assert!(requests[0]["connection"].is_number());
    assert_eq!(
        served.control("GET /requests/0/body", ""),
        (200, String::new())
    );

    let fault = r#"{"scheme":"gopher","replace":["/new","other"],"times":1}"#;
    assert_eq!(served.control("POST /faults", fault).0, 204);
    assert_eq!(anyget([&url]).text(), "other\r\n");

    assert_eq!(served.control("POST /reset", "").0, 204);
    let (status, body) = served.control("GET /files/new", "");
    assert_eq!(status, 404);
    assert!(serde_json::from_str::<Value>(&body).unwrap()["error"].is_string());
}

#[cfg(all(unix, feature = "reader"))]
#[test]
fn bookmarks_keep_their_place() {
    let folder = Folder::new();
    fs::create_dir(folder.path("anyget")).unwrap();
    fs::write(
        folder.path("anyget/bookmarks"),
        "gopher://a.example/ # Tide tables\n",
    )
    .unwrap();
    let mut command = folder.command(&["--browse"]);
    command.env("XDG_DATA_HOME", folder.0.path());
    crate::pty::Emulator::start(&mut command, 80, 24).shows("Tide tables");
}
