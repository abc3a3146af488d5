//! The flags that every scheme shares, tried on each.

use std::time::{Duration, SystemTime};

use anyget_testkit::*;
use tempfile::TempDir;

use crate::harness::{anyget, command, run};

const NOTES: &str = "0123456789 tides\n";

/// One folder, served over every protocol.
struct Served {
    mocks: FolderMocks,
    folder: TempDir,
}

impl Served {
    fn new(setup: impl FnOnce(FolderSetup) -> FolderSetup) -> Self {
        let folder = TempDir::new().unwrap();
        for name in ["a.txt", "b.txt", "c.txt"] {
            std::fs::write(folder.path().join(name), NOTES).unwrap();
        }
        let mocks = setup(FolderSetup::new(folder.path())).start().unwrap();
        Self { mocks, folder }
    }

    fn url(&self, scheme: &str, path: &str) -> String {
        match scheme {
            "file" => format!("file://{}{path}", self.folder.path().display()),
            _ => self.mocks.url(scheme).unwrap() + path,
        }
    }

    /// A URL whose output has the word "tides", or the name of a file that has.
    fn sample(&self, scheme: &str) -> String {
        let path = match scheme {
            "gopher" | "gophers" => "/0/a.txt",
            "nntp" | "nntps" => "/mock.files/1",
            "wais" => "/files?tides",
            "z39.50s" => "/files/search?query=tides&record=1",
            _ => "/a.txt",
        };
        self.url(scheme, path)
    }

    fn ca(&self) -> &str {
        self.mocks.ca_file().unwrap().to_str().unwrap()
    }

    fn listings(&self) -> [String; 6] {
        [
            self.url("file", "/"),
            self.url("ftp", "/"),
            self.url("gopher", "/"),
            self.url("nntp", "/mock.files"),
            self.url("wais", "/files?tides"),
            self.url("z39.50s", "/files/search?query=tides"),
        ]
    }
}

#[test]
fn every_listing_comes_in_each_form_and_its_urls_open() {
    let served = Served::new(|setup| setup);
    for url in served.listings() {
        let (columns, json) = (anyget([&url]), anyget(["--json", &url]));
        let (mut names, mut urls) = (String::new(), String::new());
        assert_eq!(columns.text().lines().count(), 3, "{url}");
        for (line, json) in columns.text().lines().zip(json.text().lines()) {
            let entry: serde_json::Value = serde_json::from_str(json).unwrap();
            let [kind, name, link] =
                ["kind", "name", "url"].map(|key| entry[key].as_str().unwrap());
            assert_eq!(line, format!("{kind}\t{name}\t{link}"));
            assert!(anyget([link]).text().contains("tides"), "{link}");
            names += &format!("{name}\n");
            urls += &format!("{link}\n");
        }
        assert_eq!(anyget(["-l", &url]).text(), names);
        assert_eq!(anyget(["--urls", &url]).text(), urls);
        let limited = anyget(["--limit", "2", &url]);
        assert_eq!(
            (limited.text().lines().count(), limited.stderr.as_str()),
            (2, ""),
            "{url}"
        );
    }
}

#[test]
fn a_default_limit_that_cuts_says_so() {
    let catalog = Z3950Mock::start();
    (0..60).for_each(|n| _ = catalog.document("db", Document::new(format!("Tides {n}"), "")));
    let url = catalog.url("/db");
    let best = anyget([&url, "--search", "tides"]);
    assert_eq!(best.text().lines().count(), 50);
    assert_eq!(
        best.stderr,
        "anyget: these are the best 50 of 60 hits; --limit 0 gives all\n"
    );
    assert_eq!(
        anyget([&url, "--search", "tides", "--limit", "0"])
            .text()
            .lines()
            .count(),
        60
    );
}

#[cfg(unix)]
#[test]
fn only_a_terminal_gets_the_newest_500_articles() {
    let news = NntpMock::start();
    (1..=502).for_each(|n| _ = news.article("misc.bulk", Article::new(format!("No. {n}."), "")));
    let url = news.url("/misc.bulk");
    assert_eq!(anyget([&url]).text().lines().count(), 502);
    let shown = crate::harness::in_terminal([&url]);
    assert!(!shown.contains("No. 2.") && shown.contains("No. 3.") && shown.contains("No. 502."));
    assert!(shown.contains("the newest 500"), "{shown}");
}

#[test]
fn search_words_go_where_each_scheme_wants_them() {
    let (gopher, web) = (GopherMock::start(), HttpMock::start());
    gopher.search("/find", |words| Menu::new().info(words));
    web.file("/index", "found");
    let search = |url: String| anyget(["-l", "--search", "café tides", &url]);
    assert_eq!(search(gopher.url("/7/find")).text(), "café tides\n");
    assert_eq!(search(web.url("/index")).text(), "found");
    web.assert_received("GET /index?caf%C3%A9");
    search("ftp://127.0.0.1/".into()).assert_failed(2, "nothing to search");
}

#[test]
fn a_range_is_exact_or_refused() {
    let served = Served::new(|setup| setup);
    for scheme in ["file", "ftp", "http"] {
        for (range, bytes) in [("2-4", "234"), ("11-", "tides\n"), ("-3", "es\n")] {
            assert_eq!(
                anyget(["-r", range, &served.sample(scheme)]).text(),
                bytes,
                "{scheme}"
            );
        }
        anyget(["-r", "99-", &served.sample(scheme)]).assert_failed(33, "range");
    }
    for url in [
        served.url("telnet", ""),
        served.sample("gopher"),
        served.url("ftp", "/"),
    ] {
        anyget(["-r", "2-4", &url]).assert_failed(33, "no ranges");
    }
}

#[test]
fn metadata_comes_without_the_content() {
    let served = Served::new(|setup| setup);
    for scheme in ["file", "ftp", "http"] {
        let url = served.sample(scheme);
        let facts: serde_json::Value =
            serde_json::from_str(anyget(["-I", "--json", &url]).text()).unwrap();
        assert_eq!(facts["url"], url);
        assert_eq!(
            (&facts["size"], &facts["media_type"]),
            (&17.into(), &"text/plain".into())
        );
        assert!(facts["modified"].as_str().unwrap().ends_with('Z'));
        assert!(anyget(["-I", &url]).text().contains("\nsize: 17\n"));
    }
    for url in served.listings() {
        assert!(anyget(["-I", &url]).text().starts_with("url: "), "{url}");
    }
}

#[test]
fn only_what_is_newer_is_fetched() {
    let served = Served::new(|setup| setup);
    let marker = tempfile::NamedTempFile::new().unwrap();
    let (path, day) = (marker.path().to_str().unwrap(), Duration::from_secs(86_400));
    for (date, expected) in [
        (SystemTime::now() + day, ""),
        (SystemTime::now() - day, NOTES),
    ] {
        marker.as_file().set_modified(date).unwrap();
        for scheme in ["file", "ftp", "http"] {
            assert_eq!(
                anyget(["-z", path, &served.sample(scheme)]).text(),
                expected,
                "{scheme}"
            );
        }
    }
}

#[test]
fn a_login_comes_from_the_flag_the_url_or_netrc_and_is_never_shown() {
    let served = Served::new(|setup| setup.require_login("ann", "hunter:2"));
    let home = TempDir::new().unwrap();
    let netrc = home.path().join(".netrc");
    std::fs::write(&netrc, "machine 127.0.0.1 login ann password hunter:2\r\n").unwrap();
    for scheme in ["ftp", "http", "nntp", "z39.50s"] {
        let url = served.sample(scheme);
        let with = |flags: &[&str], url: &str| {
            run(command(flags).args(["-v", url]).env("HOME", home.path()))
        };
        for ran in [
            with(&["-u", "ann:hunter:2"], &url),
            with(&["-n"], &url),
            with(
                &["-u", "ann", "--netrc-file", netrc.to_str().unwrap()],
                &url,
            ),
            with(&[], &url.replace("://", "://ann:hunter%3A2@")),
        ] {
            assert!(ran.text().contains("tides"), "{scheme}");
            assert!(
                ran.stderr.contains("\n> ") && ran.stderr.contains("\n< "),
                "{}",
                ran.stderr
            );
            assert!(
                !ran.stderr.contains("hunter") && !ran.stderr.contains("YW5uOmh1"),
                "{}",
                ran.stderr
            );
        }
        let code = if scheme == "http" { 22 } else { 67 };
        with(&[], &url).assert_failed(code, "-u");
        assert!(
            !with(&["-u", "ann:hunter3"], &url)
                .assert_failed(code, "anyget: ")
                .stderr
                .contains("hunter")
        );
    }
}

#[cfg(unix)]
#[test]
fn a_terminal_is_asked_for_a_missing_password() {
    let served = Served::new(|setup| setup.require_login("ann", "hunter2"));
    let mut asking = command(["-u", "ann", &served.sample("ftp")]);
    asking.stdin(std::process::Stdio::inherit());
    let mut terminal = rexpect::session::spawn_command(asking, Some(60_000)).unwrap();
    terminal.exp_string("Password for ann: ").unwrap();
    terminal.send_line("hunter2").unwrap();
    assert!(terminal.exp_eof().unwrap().contains("tides"));
}

#[cfg(unix)]
#[test]
fn a_signal_at_the_password_prompt_turns_the_echo_on_again() {
    let served = Served::new(|setup| setup.require_login("ann", "hunter2"));
    let script = r#"stty echo; "$0" -u ann "$1" </dev/tty & pid=$!
        until stty -a | grep -qw -- -echo; do sleep 0.01; done
        kill $pid; wait $pid; echo "code $?"; stty -a | grep -ow -- '-\?echo'"#;
    let mut shell = std::process::Command::new("/bin/sh");
    let (binary, url) = (env!("CARGO_BIN_EXE_anyget"), served.sample("ftp"));
    shell.args(["-c", script, binary, &url]);
    shell.env_clear().env("PATH", "/usr/bin:/bin");
    let mut terminal = rexpect::session::spawn_command(shell, Some(60_000)).unwrap();
    let shown = terminal.exp_eof().unwrap();
    assert!(shown.ends_with("code 143\r\necho\r\n"), "{shown:?}");
}

#[test]
fn secrets_go_to_the_first_urls_host_alone() {
    let web = HttpMock::start();
    web.file("/a", "a");
    let rule = format!("::{}", web.address());
    let urls = [
        "http://one.example/a",
        "http://two.example/a",
        "http://one.example/a",
    ];
    let flags = [
        "--connect-to",
        &rule,
        "-u",
        "ann:pw",
        "-H",
        "Cookie: c",
        "-H",
        "X-Plain: p",
        "-A",
        "Mosaic",
    ];
    assert_eq!(anyget(flags.into_iter().chain(urls)).text(), "aaa");
    for (request, is_trusted) in web.transcript().iter().zip([true, false, true]) {
        assert_eq!(request.header("Authorization").is_some(), is_trusted);
        assert_eq!(request.header("Cookie").is_some(), is_trusted);
        assert_eq!(
            (request.header("X-Plain"), request.header("User-Agent")),
            (Some("p"), Some("Mosaic"))
        );
    }
}

#[test]
fn a_certificate_must_be_trusted_in_every_scheme() {
    let served = Served::new(FolderSetup::tls);
    for scheme in ["https", "ftps", "gophers", "nntps", "ftp", "nntp"] {
        let url = served.sample(scheme);
        anyget(["--ssl-reqd", &url]).assert_failed(60, "--cacert");
        assert!(
            anyget(["--ssl-reqd", "--cacert", served.ca(), &url])
                .text()
                .contains("tides")
        );
        assert!(anyget(["--ssl-reqd", "-k", &url]).text().contains("tides"));
        let misnamed = url.replace("127.0.0.1", "other.invalid.test");
        let flags = [
            "--ssl-reqd",
            "--cacert",
            served.ca(),
            "--connect-to",
            "::127.0.0.1:",
        ];
        anyget(flags.into_iter().chain([misnamed.as_str()])).assert_failed(60, "name");
    }
}

#[test]
fn tls_that_is_demanded_is_never_done_without() {
    let served = Served::new(|setup| setup);
    for scheme in ["http", "ftp", "gopher", "nntp", "telnet", "wais", "z39.50s"] {
        anyget(["--ssl-reqd", &served.sample(scheme)]).assert_failed(35, "TLS");
    }
}

#[test]
fn both_kinds_of_proxy_carry_every_scheme() {
    let served = Served::new(FolderSetup::tls);
    let (web_proxy, socks) = (HttpProxyMock::start(), Socks5Mock::start());
    let calls = || web_proxy.connections() + socks.connections();
    for scheme in [
        "http", "https", "ftp", "ftps", "gopher", "nntp", "wais", "z39.50s",
    ] {
        let (url, variable) = (
            served.sample(scheme),
            format!("{}_proxy", scheme.replace('.', "_")),
        );
        let fetch = || command(["--cacert", served.ca(), &url]);
        let direct = run(&mut fetch());
        for (command, is_proxied) in [
            (fetch().args(["-x", &web_proxy.url("")]), true),
            (fetch().env(&variable, socks.url("")), true),
            (
                fetch()
                    .env("all_proxy", socks.url(""))
                    .env("no_proxy", "127.0.0.0/8"),
                false,
            ),
            (
                fetch().args(["-x", &socks.url(""), "--noproxy", "*"]),
                false,
            ),
        ] {
            let before = calls();
            assert_eq!(run(command).text(), direct.text());
            assert_eq!(calls() > before, is_proxied, "{command:?}");
        }
    }
}

#[test]
fn redirects_cross_schemes_as_far_as_the_flags_allow() {
    let (served, web) = (Served::new(|setup| setup), HttpMock::start());
    for scheme in ["ftp", "gopher", "file"] {
        web.redirect(format!("/{scheme}"), served.sample(scheme));
    }
    assert_eq!(anyget(["-fLZ", &web.url("/ftp#char=11")]).text(), "tides\n");
    anyget([web.url("/gopher")]).assert_failed(1, "--proto-redir");
    assert_eq!(
        anyget(["--proto-redir", "+gopher", &web.url("/gopher")]).text(),
        NOTES
    );
    anyget(["--proto-redir", "all", &web.url("/file")]).assert_failed(1, "local file");
    web.redirect(
        "/session",
        served.url("telnet", "/8").replace("telnet:", "gopher:"),
    );
    anyget(["--proto-redir", "all", "-m", "30", &web.url("/session")]).assert_failed(1, "session");
    anyget(["--proto", "-ftp", &web.url("/ftp")]).assert_failed(1, "--proto");
    anyget(["--max-redirs", "0", &web.url("/ftp")]).assert_failed(47, "redirects");
}

#[test]
fn one_ip_version_can_be_chosen() {
    let served = Served::new(|setup| setup);
    let url = served.sample("gopher").replace("127.0.0.1", "localhost");
    assert_eq!(anyget(["-6", "-4", &url]).text(), NOTES);
    anyget(["-4", "-6", &served.sample("gopher")]).assert_failed(6, "no IPv6 address");
}

#[test]
fn size_and_speed_can_be_capped() {
    let served = Served::new(|setup| setup);
    for scheme in ["file", "ftp", "gopher", "http"] {
        let url = served.sample(scheme);
        assert_eq!(
            anyget(["--max-filesize", "17", "--limit-rate", "1K", &url]).text(),
            NOTES
        );
        anyget(["--max-filesize", "16", &url]).assert_failed(63, "16 bytes");
    }
    anyget(["--limit-rate", "1", "-m", "0.2", &served.sample("file")]).assert_failed(28, "0.2 s");
}

#[test]
fn the_caps_count_a_servers_bytes_behind_a_listing() {
    let served = Served::new(|setup| setup);
    for url in [served.url("ftp", "/"), served.url("gopher", "/")] {
        let whole = anyget(["--max-filesize", "1K", &url]);
        assert_eq!(whole.text(), anyget([&url]).text());
    }
    let menu = served.url("gopher", "/");
    let size = anyget(["--raw", &menu]).bytes().len();
    anyget(["--max-filesize", &size.to_string(), &menu]).bytes();
    anyget(["--max-filesize", &(size - 1).to_string(), &menu]).assert_failed(63, "allowed");
    for url in served.listings() {
        anyget(["--max-filesize", "12", &url]).assert_failed(63, "12 bytes");
        anyget(["--limit-rate", "1", "-m", "0.2", &url]).assert_failed(28, "0.2 s");
    }
}

#[test]
fn the_size_cap_ends_lines_that_make_no_entry() {
    for (scheme, bytes) in [("gopher", b"\r\n"), ("telnet", b"\xff\xf1")] {
        let server = ScriptedMock::play(scheme, Script::new().repeat(bytes.repeat(1024), u64::MAX));
        let url = server.url("/");
        anyget(["--max-filesize", "100K", &url]).assert_failed(63, "102400 bytes");
    }
}

#[test]
fn metadata_gives_the_name_that_saving_would() {
    let (web, folder) = (HttpMock::start(), crate::harness::Folder::new());
    web.file("/a;type=b", "A");
    let url = web.url("/a;type=b");
    assert!(anyget(["-I", &url]).text().contains("\nname: a;type=b\n"));
    folder.save(&["-O", &url]);
    assert_eq!(folder.names(), ["a;type=b"]);
}

#[test]
fn a_netrc_password_is_sent_as_its_own_bytes() {
    let served = Served::new(|setup| setup.require_login("ann", b"caf\xe9"));
    let netrc = served.folder.path().join("netrc");
    std::fs::write(&netrc, b"machine 127.0.0.1 login ann password caf\xe9\n").unwrap();
    for scheme in ["ftp", "http", "nntp"] {
        let url = served.sample(scheme);
        let ran = anyget(["--netrc-file", netrc.to_str().unwrap(), &url]);
        assert!(ran.text().contains("tides"), "{scheme}");
    }
}

/// Only Linux refuses at once at a loopback address where nothing listens.
#[cfg(target_os = "linux")]
#[test]
fn the_address_that_pasv_names_is_used_only_on_request() {
    let mock = FtpMock::start();
    mock.file("/a.txt", NOTES).without("EPSV");
    mock.passive_address([127, 0, 0, 2].into());
    let url = mock.url("/a.txt");
    assert_eq!(anyget([&url]).text(), NOTES);
    anyget(["--no-ftp-skip-pasv-ip", &url]).assert_failed(7, "127.0.0.2");
}
