//! FTP against vsftpd, ProFTPD and Pure-FTPd.

use std::collections::HashSet;
use std::fs;
use std::process::Command;
use std::time::{Duration, SystemTime};

use anyget_testkit::FtpMock;
use serde_json::Value;

use crate::lab;

const PLAIN: [&str; 3] = ["VSFTPD", "PROFTPD", "PUREFTPD"];

/// Each server, with the flags that it needs.
fn servers() -> Vec<(&'static str, Vec<String>)> {
    let trust = || vec!["--cacert".to_owned(), lab::ca()];
    let mut all = Vec::from(PLAIN.map(|server| (server, Vec::new())));
    all.push(("VSFTPD_IPV6", Vec::new()));
    all.push(("VSFTPD_IMPLICIT", trust()));
    all.push((
        "VSFTPD_EXPLICIT",
        [trust(), vec!["--ssl-reqd".to_owned()]].concat(),
    ));
    all
}

fn anyget(flags: &[String], rest: &[&str]) -> lab::Run {
    lab::anyget(flags.iter().map(String::as_str).chain(rest.iter().copied()))
}

fn entry<'a>(entries: &'a [Value], name: &str) -> &'a Value {
    let found = entries.iter().find(|entry| entry["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} in {entries:?}"))
}

#[test]
fn files_come_exactly_and_on_one_connection() {
    let paths = [
        "binary.bin",
        "pub/geret/presentation.txt",
        "odd/empty.txt",
        "odd/crlf.txt",
        "pub/files/long.txt",
        "hello.txt",
    ]
    .repeat(3);
    let expected: Vec<u8> = paths.iter().flat_map(lab::fixture).collect();
    for (server, flags) in servers() {
        let urls = paths
            .iter()
            .map(|path| lab::url(server, &format!("/{path}")));
        let run = lab::anyget(flags.into_iter().chain(["-v".to_owned()]).chain(urls));
        assert!(run.bytes() == expected, "{server}");
        assert_eq!(run.exited(0).matches("> USER").count(), 1, "{server}");
    }
}

#[test]
fn a_file_url_with_a_host_and_port_is_ftp() {
    let url = format!(
        "file://{}/pub/geret/presentation.txt",
        lab::address("VSFTPD")
    );
    assert_eq!(
        lab::anyget([url]).bytes(),
        lab::fixture("pub/geret/presentation.txt")
    );
}

#[test]
fn folders_are_listed_with_or_without_their_slash() {
    for (server, flags) in servers() {
        let list = |path| anyget(&flags, &["--json", &lab::url(server, path)]).json();
        let root = list("");
        assert_eq!(
            root.len(),
            fs::read_dir(lab::root()).unwrap().count(),
            "{server}"
        );
        let hello = entry(&root, "hello.txt");
        assert_eq!(
            (&hello["kind"], &hello["size"]),
            (&"file".into(), &lab::fixture("hello.txt").len().into())
        );
        assert!(
            hello["modified"]
                .as_str()
                .unwrap()
                .starts_with("2011-11-30")
        );
        assert_eq!(entry(&root, "pub")["url"], lab::url(server, "/pub/"));
        assert_eq!(entry(&list("/pub"), "geret")["kind"], "directory");
        assert_eq!(list("/pub"), list("/pub/"));
        assert!(list("/empty/").is_empty(), "{server}");
    }
}

#[test]
fn every_listed_name_is_readable_and_its_url_fetches_it() {
    for server in PLAIN {
        let entries = lab::anyget(["--json", &lab::url(server, "/names/")]).json();
        for (name, content) in [
            ("field notes.txt", "a blank"),
            ("50% #1?.txt", "signs"),
            ("naïve.txt", "UTF-8"),
            ("café.txt", "Latin-1"),
            ("한글.txt", "EUC-KR"),
        ] {
            let bytes = lab::anyget([entry(&entries, name)["url"].as_str().unwrap()]).bytes();
            assert!(
                String::from_utf8_lossy(&bytes).contains(content),
                "{server} {name}"
            );
        }
    }
}

#[test]
fn links_lead_to_files_and_folders() {
    for server in PLAIN {
        let fetch = |path| lab::anyget(["-l", &lab::url(server, path)]);
        assert!(
            fetch("/links/to-folder").text().contains("geret"),
            "{server}"
        );
        fetch("/links/dangling").exited(78);
        assert_eq!(
            lab::anyget([lab::url(server, "/links/to-file")]).bytes(),
            lab::fixture("hello.txt")
        );
    }
    let entries = lab::anyget(["--json", &lab::url("VSFTPD", "/links/")]).json();
    assert_eq!(
        entry(&entries, "to-file")["attributes"]["target"],
        "../hello.txt"
    );
}

#[test]
fn type_codes() {
    for server in PLAIN {
        let text = lab::anyget([lab::url(server, "/dots.txt;type=a")]);
        assert_eq!(text.bytes(), lab::fixture("dots.txt"), "{server}");
        let mut names: Vec<_> = lab::anyget(["-l", &lab::url(server, "/pub/files;type=d")])
            .text()
            .lines()
            .map(str::to_owned)
            .collect();
        names.sort();
        assert_eq!(names, ["foobar.html", "long.txt"], "{server}");
    }
    // Pure-FTPd takes no pattern after NLST.
    for server in ["VSFTPD", "PROFTPD"] {
        let matches = lab::anyget(["--urls", &lab::url(server, "/pub/files/*.txt;type=d")]).text();
        assert_eq!(matches.trim_end(), lab::url(server, "/pub/files/long.txt"));
    }
    let on_the_wire = lab::anyget(["--raw", &lab::url("PROFTPD", "/hello.txt;type=a")]);
    assert_eq!(on_the_wire.text(), "Hello from the lab.\r\n");
}

#[test]
fn ranges_and_metadata() {
    let whole = lab::fixture("binary.bin");
    for (server, flags) in servers() {
        let url = lab::url(server, "/binary.bin");
        for (range, part) in [
            ("100-199", &whole[100..200]),
            ("70000-", &whole[70000..]),
            ("-7", &whole[whole.len() - 7..]),
        ] {
            assert!(
                anyget(&flags, &["-r", range, &url]).bytes() == part,
                "{server} {range}"
            );
        }
        anyget(&flags, &["-r", "999999-", &url]).exited(33);
        let head = &anyget(&flags, &["-I", "--json", &url]).json()[0];
        assert_eq!(
            (&head["size"], &head["modified"]),
            (&whole.len().into(), &"2011-11-30T12:34:56Z".into())
        );
        anyget(&flags, &["-I", &lab::url(server, "/pub")]).exited(0);
        anyget(&flags, &["-I", &lab::url(server, "/missing")]).exited(78);
    }
}

#[test]
fn what_is_missing_or_locked_fails_in_the_servers_words() {
    for (server, flags) in servers() {
        for (path, code) in [
            ("/missing", 78),
            ("/missing/", 78),
            ("/pub/missing/a", 78),
            ("/odd/locked.txt", 9),
        ] {
            let (bad, good) = (lab::url(server, path), lab::url(server, "/hello.txt"));
            let message = anyget(&flags, &[&bad, &good]).exited(code);
            assert!(
                message.contains("550") && !message.contains("hello.txt"),
                "{server}: {message}"
            );
        }
    }
}

#[test]
fn a_login_starts_in_its_own_folder() {
    let url = |path| lab::url("PROFTPD", path);
    let run = lab::anyget([
        "-v",
        "-u",
        &lab::login(),
        &url("/%2Fhello.txt"),
        &url("//pub/geret/presentation.txt"),
        &url("/minutes.txt"),
    ]);
    let expected = [
        "hello.txt",
        "pub/geret/presentation.txt",
        "members/minutes.txt",
    ]
    .map(lab::fixture);
    assert_eq!(run.bytes(), expected.concat());
    assert!(!run.exited(0).contains(&lab::password()));

    let folder = tempfile::tempdir().unwrap();
    let netrc = folder.path().join("netrc");
    fs::write(
        &netrc,
        format!(
            "machine 127.0.0.1 login {} password {}\n",
            lab::user(),
            lab::password()
        ),
    )
    .unwrap();
    let by_netrc = lab::anyget([
        "--netrc-file",
        netrc.to_str().unwrap(),
        &url("/minutes.txt"),
    ]);
    assert_eq!(by_netrc.bytes(), expected[2]);

    let message =
        lab::anyget([url("/").replace("//", &format!("//{}:not-this@", lab::user()))]).exited(67);
    assert!(
        message.contains("530") && !message.contains("not-this"),
        "{message}"
    );
}

#[test]
fn tls_is_checked_and_never_given_up() {
    let hello = |server| lab::url(server, "/hello.txt");
    lab::anyget([hello("VSFTPD_IMPLICIT")]).exited(60);
    lab::anyget(["--ssl-reqd", &hello("VSFTPD_EXPLICIT")]).exited(60);
    assert!(
        lab::anyget([hello("VSFTPD_EXPLICIT")])
            .exited(67)
            .contains("--ssl-reqd")
    );
    for server in PLAIN {
        assert!(
            !lab::anyget(["-v", "--ssl-reqd", &hello(server)])
                .exited(35)
                .contains("> USER")
        );
    }
}

#[test]
fn pasv_works_too() {
    for server in PLAIN {
        let run = lab::anyget(["-v", "--disable-epsv", &lab::url(server, "/hello.txt")]);
        assert_eq!(run.bytes(), lab::fixture("hello.txt"));
        assert!(!run.exited(0).contains("> EPSV"));
    }
}

/// The servers refuse a data connection from another address than the control connection's, and
/// the proxies call from addresses of their own.
#[test]
fn data_goes_through_the_proxy_too() {
    for proxy in ["MICROSOCKS", "TINYPROXY"] {
        for (server, flags) in servers()
            .into_iter()
            .filter(|(server, _)| *server != "VSFTPD_IPV6")
        {
            let run = anyget(
                &flags,
                &[
                    "-v",
                    "-x",
                    &lab::url(proxy, ""),
                    &lab::url(server, "/binary.bin"),
                ],
            );
            assert!(
                run.bytes() == lab::fixture("binary.bin"),
                "{server} {proxy}"
            );
            assert_eq!(run.exited(0).matches("through the proxy").count(), 2);
        }
    }
}

#[test]
fn data_follows_connect_to() {
    let rule = format!("www.example:990:{}", lab::address("VSFTPD_IMPLICIT"));
    let run = lab::anyget([
        "--cacert",
        &lab::ca(),
        "--connect-to",
        &rule,
        "ftps://www.example/hello.txt",
    ]);
    assert_eq!(run.bytes(), lab::fixture("hello.txt"));
}

#[test]
fn many_files_are_saved_at_once() {
    let single = ("VSFTPD_SINGLE", vec!["--max-time".into(), "30".into()]);
    for (server, flags) in servers().into_iter().chain([single]) {
        let folder = tempfile::tempdir().unwrap();
        let paths = [
            "binary.bin",
            "dots.txt",
            "hello.txt",
            "odd/crlf.txt",
            "odd/empty.txt",
            "odd/unfinished.txt",
            "pub/files/foobar.html",
            "pub/files/long.txt",
            "docs/web.1.html",
        ];
        let urls = paths.map(|path| lab::url(server, &format!("/{path}")));
        let saving = [
            "--output-dir".to_owned(),
            folder.path().to_str().unwrap().to_owned(),
        ];
        lab::anyget(flags.into_iter().chain(saving).chain(urls)).exited(0);
        for path in paths {
            let saved = fs::read(folder.path().join(path.rsplit('/').next().unwrap())).unwrap();
            assert!(saved == lab::fixture(path), "{server} {path}");
        }
    }
}

#[test]
fn a_port_that_goes_unused_leaves_the_connection_good() {
    for (server, flags) in servers() {
        let urls = ["/no/such/file", "/hello.txt"].map(|path| lab::url(server, path));
        let run = anyget(&flags, &["-v", &urls[0], &urls[1]]);
        let trace = run.exited(78);
        assert_eq!(trace.matches("> USER").count(), 1, "{server}: {trace}");
        assert!(trace.contains("< 226"), "{server}: {trace}");
    }
}

#[test]
fn a_folder_that_cannot_be_listed_is_not_called_empty() {
    for server in PLAIN {
        let url = |path| lab::url(server, &format!("/odd/unlistable{path}"));
        for (flag, path) in [
            ("--json", "/"),
            ("--raw", "/"),
            ("-l", ";type=d"),
            ("-l", ""),
        ] {
            lab::anyget([flag, &url(path)]).exited(9);
            let empty = lab::url(server, &format!("/empty{path}"));
            lab::anyget([flag, &empty]).exited(0);
        }
        let known = lab::anyget([url("/known.txt")]).bytes();
        assert_eq!(known, lab::fixture("odd/unlistable/known.txt"));
    }
}

#[test]
fn a_listing_that_the_server_truncates_is_an_error() {
    for path in ["/", "/;type=d"] {
        let message = lab::anyget(["-l", &lab::url("PUREFTPD_LIMITED", path)]).exited(18);
        assert!(message.contains("truncated"), "{message}");
    }
}

#[test]
fn a_tilde_names_a_file_or_folder() {
    for server in PLAIN {
        let url = |path| lab::url(server, path);
        let file = lab::anyget([url("/odd/tilde/~/~")]).bytes();
        assert_eq!(file, lab::fixture("odd/tilde/~/~"), "{server}");
        assert_eq!(lab::anyget(["-l", &url("/odd/tilde/~")]).text(), "~\n");
        lab::anyget([url("/pub/~/hello.txt")]).exited(78);
    }
    let at_home = lab::anyget([lab::url("VSFTPD", "/~/hello.txt")]);
    assert_eq!(at_home.bytes(), lab::fixture("hello.txt"));
}

#[test]
fn a_server_that_forbids_cwd_gets_whole_paths() {
    let fetch = |path| lab::anyget([lab::url("VSFTPD_NO_CWD", path)]);
    let file = fetch("/pub/files/long.txt").bytes();
    assert_eq!(file, lab::fixture("pub/files/long.txt"));
    for path in ["/pub", "/pub/", "/links/to-folder/"] {
        assert!(fetch(path).text().contains("geret"), "{path}");
    }
    assert_eq!(fetch("/empty/").text(), "");
    for path in ["/missing", "/pub/missing/", "/missing/a", "/hello.txt/"] {
        fetch(path).exited(78);
    }
    fetch("/odd/locked.txt").exited(9);
}

/// Checks that a listing gives the kind and size of each of `entries`, and no other.
#[track_caller]
fn assert_lists(url: &str, entries: &[(&str, &str, Option<u64>)]) {
    let listed = lab::anyget(["--json", url]).json();
    assert_eq!(listed.len(), entries.len(), "{url}: {listed:?}");
    for &(name, kind, size) in entries {
        let found = entry(&listed, name);
        let read = (found["kind"].as_str(), found["size"].as_u64());
        assert_eq!(read, (Some(kind), size), "{url} {name}");
    }
}

#[test]
fn the_output_of_ls_is_read_in_each_style_and_installed_locale() {
    let entries = [
        ("2012 report", "file", Some(2011)),
        ("May 5 2010 minutes", "file", Some(12)),
        (" indented", "file", Some(0)),
        ("a -> b", "file", Some(5_000_000_000)),
        ("recent.txt", "file", Some(31)),
        ("maps", "directory", None),
    ];
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    for (name, _, size) in &entries[..5] {
        let file = fs::File::create(folder.path().join(name)).unwrap();
        file.set_len(size.unwrap()).unwrap();
        if *name != "recent.txt" {
            let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_320_311_225);
            file.set_modified(long_ago).unwrap();
        }
    }
    let locales = Command::new("locale").arg("-a").output().unwrap().stdout;
    let locales = String::from_utf8(locales).unwrap();
    let options = [
        "-n",
        "-go",
        "-is",
        "-F",
        "--author",
        "--full-time",
        "--time-style=iso",
        "--time-style=long-iso",
        "--time-style=+%c",
        "--time-style=+%d.%m.%Y %R",
    ];
    let runs = locales.lines().map(|locale| (locale, "-l"));
    let (mock, mut seen) = (FtpMock::start(), HashSet::new());
    for (locale, option) in runs.chain(options.map(|option| ("C", option))) {
        let mut ls = Command::new("ls");
        ls.args(["-l", option]).arg(folder.path());
        let listing = ls.env("LC_ALL", locale).output().unwrap().stdout;
        if seen.insert(listing.clone()) {
            mock.listing(format!("/{locale}"), listing);
            assert_lists(&mock.url(&format!("/{locale}/")), &entries);
        }
    }
}

#[test]
fn a_sticky_bit_reads_alike_by_list_and_mlsd() {
    for server in PLAIN {
        let entries = lab::anyget(["--json", &lab::url(server, "/odd/")]).json();
        let permissions = &entry(&entries, "sticky")["attributes"]["permissions"];
        assert_eq!(permissions, "rwxrwxrwt", "{server}");
    }
}
