//! Real clients against the test kit's mocks: curl, wget, lftp, lynx, telnet and yaz-client.

use std::fs;
use std::io::{Read, Write};
use std::process::{Command, Stdio};

use anyget_testkit::{
    Document, Fault, FolderMocks, FolderSetup, FtpMock, HttpMock, HttpProxyMock, Setup, Socks5Mock,
    TelnetMock, Tls, Z3950Mock,
};
use tempfile::TempDir;

use crate::lab::{self, Run};

const TIDES: &str = "High water at noon.\n.hidden by a dot\n";

/// Every byte value, over more than one of the mocks' chunks.
pub(crate) fn chart() -> Vec<u8> {
    (0..=255).cycle().take(700_001).collect()
}

fn serve(change: impl FnOnce(FolderSetup) -> FolderSetup) -> (FolderMocks, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("maps")).unwrap();
    fs::write(folder.path().join("maps/old chart.bin"), chart()).unwrap();
    fs::write(folder.path().join("tides.txt"), TIDES).unwrap();
    (
        change(FolderSetup::new(folder.path())).start().unwrap(),
        folder,
    )
}

fn url(mocks: &FolderMocks, scheme: &str, path: &str) -> String {
    mocks.url(scheme).unwrap() + path
}

/// A client with none of this machine's settings, which can't outlive the test.
pub(crate) fn client(program: &str) -> Command {
    let mut command = Command::new("timeout");
    command
        .args(["60", program])
        .env_clear()
        .stdin(Stdio::null());
    command.envs([
        ("PATH", "/usr/bin:/bin"),
        ("HOME", "/nonexistent"),
        ("TERM", "vt100"),
    ]);
    command
}

pub(crate) fn curl(args: &[&str]) -> Run {
    lab::run(client("curl").args(["-q", "-sS", "-f"]).args(args))
}

pub(crate) fn lftp(commands: &str) -> Run {
    lab::run(client("lftp").args([
        "--norc",
        "-c",
        &format!("set net:max-retries 1; {commands}"),
    ]))
}

pub(crate) fn lynx(url: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    lab::run(client("lynx").env("HOME", home.path()).args(["-dump", url])).text()
}

fn yaz(commands: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    fs::write(home.path().join("commands"), format!("{commands}\nquit\n")).unwrap();
    let mut yaz = client("yaz-client");
    lab::run(
        yaz.env("HOME", home.path())
            .current_dir(&home)
            .args(["-f", "commands"]),
    )
    .text()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| {
        let found = rest.split_once(part);
        found
            .unwrap_or_else(|| panic!("no {part:?} in its place in:\n{text}"))
            .1
    });
}

#[test]
fn curl_fetches_exact_bytes_with_and_without_tls() {
    let (mocks, _folder) = serve(|setup| setup.tls().require_login("ann", "pw"));
    let ca = mocks.ca_file().unwrap().to_str().unwrap();
    for (scheme, start, flags) in [
        ("http", "", &[][..]),
        ("http", "", &["--http1.0"]),
        ("https", "", &[]),
        ("ftp", "", &[]),
        ("ftp", "", &["--disable-epsv"]),
        ("ftp", "", &["--ftp-port", "127.0.0.1"]),
        ("ftp", "", &["--ftp-port", "127.0.0.1", "--disable-eprt"]),
        ("ftp", "", &["--ssl-reqd"]),
        ("ftps", "", &[]),
        ("gopher", "/9", &[]),
        ("gophers", "/9", &[]),
    ] {
        let url = url(&mocks, scheme, &format!("{start}/maps/old%20chart.bin"));
        let fetched = curl(&[&["--cacert", ca, "-u", "ann:pw", &url], flags].concat());
        assert!(fetched.bytes() == chart(), "{scheme} {flags:?}");
    }
    for (scheme, refusal) in [("http", 22), ("ftp", 67)] {
        let url = url(&mocks, scheme, "/tides.txt");
        assert_eq!(curl(&["-u", "ann:pw", "-r", "5-9", &url]).text(), "water");
        assert_in_order(
            &curl(&["-u", "ann:pw", "-I", &url]).text(),
            &["Last-Modified", "Content-Length: 37"],
        );
        curl(&["-u", "ann:wrong", &url]).exited(refusal);
    }
}

#[test]
fn curl_sees_each_fault_for_what_it_is() {
    for (fault, code) in [
        (Fault::refuse(), 7),
        (Fault::cut_after(0), 52),
        (Fault::cut_after(1000), 18),
        (Fault::reset_after(1000), 56),
        (Fault::stall_after(1000), 28),
        (Fault::busy_above(0), 22),
    ] {
        let web = HttpMock::start();
        web.file("/chart", chart()).fault(fault);
        let limit = if code == 28 { "1" } else { "30" };
        curl(&["-m", limit, &web.url("/chart")]).exited(code);
    }
    let ftp = FtpMock::start();
    ftp.file("/chart", chart())
        .fault(Fault::cut_after(1000).on_data().times(1));
    curl(&[&ftp.url("/chart")]).exited(18);
    assert!(curl(&["-C", "1000", &ftp.url("/chart")]).bytes() == chart()[1000..]);
}

/// The test that opens docs/testkit.md.
#[test]
fn curl_retries() {
    let ftp = FtpMock::start();
    ftp.file("/pub/a.txt", "Hello")
        .fault(Fault::replace("RETR", "450 Busy\r\n").times(1));
    ftp.expect_times("RETR a.txt", 2);
    assert_eq!(
        curl(&["--retry", "1", &ftp.url("/pub/a.txt")]).text(),
        "Hello"
    );
}

#[test]
fn curl_goes_through_both_proxies() {
    let (web, ftp) = (HttpMock::start(), FtpMock::start());
    web.file("/tides.txt", TIDES);
    ftp.file("/tides.txt", TIDES);
    let (socks, proxy) = (Socks5Mock::start(), HttpProxyMock::start());
    socks
        .host("www.example", web.address())
        .require_login("ann", "pw");
    proxy
        .host("www.example", web.address())
        .require_login("ann", "pw");
    for via in [socks.url(""), proxy.url("")] {
        assert_eq!(
            curl(&["-x", &via, "-U", "ann:pw", "http://www.example/tides.txt"]).text(),
            TIDES
        );
        assert_eq!(
            curl(&["-x", &via, "-U", "ann:pw", "-p", &ftp.url("/tides.txt")]).text(),
            TIDES
        );
    }
    socks.assert_received("connect www.example:80");
    proxy
        .assert_received("GET http://www.example/tides.txt")
        .assert_received("CONNECT");
}

#[test]
fn lftp_and_wget_copy_the_whole_folder() {
    let (mocks, _folder) = serve(FolderSetup::tls);
    let ca = mocks.ca_file().unwrap().display();
    let is_whole = |copy: &TempDir| {
        fs::read(copy.path().join("maps/old chart.bin")).unwrap() == chart()
            && fs::read_to_string(copy.path().join("tides.txt")).unwrap() == TIDES
    };
    for (scheme, setting) in [
        ("ftp", "ftp:use-mlsd on"),
        ("ftp", "ftp:use-mlsd off"),
        ("ftps", "ftp:ssl-force on"),
        ("https", "http:use-propfind off"),
    ] {
        let (copy, url) = (tempfile::tempdir().unwrap(), url(&mocks, scheme, "/"));
        let place = copy.path().display();
        lftp(&format!(
            "set ssl:ca-file {ca}; set {setting}; open {url}; mirror --no-perms . {place}"
        ))
        .exited(0);
        assert!(is_whole(&copy), "{scheme}, {setting}");
    }
    for scheme in ["ftp", "http"] {
        let copy = tempfile::tempdir().unwrap();
        let mut wget = client("wget");
        lab::run(wget.current_dir(&copy).args([
            "--no-config",
            "-r",
            "-nH",
            &url(&mocks, scheme, "/"),
        ]))
        .exited(0);
        assert!(is_whole(&copy), "wget, {scheme}");
    }
}

#[test]
fn lftp_upgrades_when_tls_is_required() {
    let ftp = FtpMock::start_with(Setup::new().tls(Tls::Required)).unwrap();
    ftp.file("/tides.txt", TIDES).require_login("ann", "pw");
    ftp.expect_in_order(["AUTH TLS", "USER ann", "PROT P", "RETR tides.txt"]);
    let (ca, url) = (ftp.ca_file().display(), ftp.url(""));
    assert_eq!(
        lftp(&format!(
            "set ssl:ca-file {ca}; open -u ann,pw {url}; cat -b tides.txt"
        ))
        .text(),
        TIDES
    );
}

#[test]
fn lynx_browses_pages_folders_menus_and_news() {
    let (mocks, _folder) = serve(|setup| setup);
    for (scheme, start) in [("http", ""), ("ftp", ""), ("gopher", "/0")] {
        assert_in_order(
            &lynx(&url(&mocks, scheme, "/")),
            &["maps", "tides.txt", &format!("{start}/tides.txt")],
        );
        assert_in_order(
            &lynx(&url(&mocks, scheme, &format!("{start}/tides.txt"))),
            &["High water at noon."],
        );
    }
    assert_in_order(
        &lynx(&url(&mocks, "nntp", "/*")),
        &["mock.files", "The files of a folder"],
    );
    assert_in_order(
        &lynx(&url(&mocks, "nntp", "/mock.files")),
        &["maps/old chart.bin", "tides.txt"],
    );
    let article = lynx(&url(&mocks, "nntp", "/2.mock.files@mock.test"));
    assert_in_order(
        &article,
        &["tides.txt", "High water at noon.", "\n.hidden by a dot"],
    );
}

#[test]
fn telnet_negotiates_and_is_echoed() {
    let mock = TelnetMock::start();
    let mut telnet = client("telnet");
    telnet.args(["-l", "ann", "--", "127.0.0.1", &format!("-{}", mock.port())]);
    let mut child = telnet
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // telnet hangs up at the end of its input, so that stays open until the mock has closed.
    let mut input = child.stdin.take().unwrap();
    input.write_all(b"ahoy there\nquit\n").unwrap();
    let mut screen = String::new();
    child
        .stdout
        .take()
        .unwrap()
        .read_to_string(&mut screen)
        .unwrap();
    child.wait().unwrap();
    assert_in_order(&screen, &["Welcome to the mock", "ahoy there"]);
    mock.expect("DO ECHO")
        .expect("SB TERMINAL-TYPE VT100")
        .expect("USER=ann")
        .expect("ahoy there");
}

#[test]
fn yaz_client_searches_the_folder_and_reads_each_syntax() {
    let (mocks, _folder) = serve(|setup| setup.require_login("ann", "pw"));
    let place = url(&mocks, "z39.50s", "/files").replace("z39.50s://", "tcp:");
    let said = yaz(&format!(
        "auth ann/pw\nopen {place}\nfind @and noon @attr 1=4 tides\nformat usmarc\nshow 1\nformat xml\nshow 1\n\
         format sutrs\nshow 1\nshow 2\nfind @attr 1=7 x\nbase nosuch\nfind noon\nclose"
    ));
    let marc = [
        "001 tides.txt",
        "245 00 $a tides.txt",
        "520    $a High water at noon.",
    ];
    let xml = ["<subfield code=\"a\">tides.txt</subfield>"];
    let rest = [
        "SUTRS",
        "High water at noon.",
        "[13]",
        "[114]",
        "[109]",
        "nosuch",
        "finished",
    ];
    assert_in_order(
        &said,
        &[&["accepted", "Number of hits: 1"][..], &marc, &xml, &rest].concat(),
    );
    assert_in_order(
        &yaz(&format!("auth ann wrong\nopen {place}")),
        &["rejected"],
    );
}

#[test]
fn yaz_client_reads_indefinite_lengths_and_records_that_come_with_the_search() {
    let library = Z3950Mock::start();
    for title in ["Tide tables", "Tidal mills", "Lighthouses"] {
        library.document("books", Document::new(title, "").author("Ann"));
    }
    library.indefinite_lengths().require_login("ann", "pw");
    let said = yaz(&format!(
        "auth ann pw\nopen tcp:{}/books\nssub 5\nfind @attr 5=1 tid",
        library.address()
    ));
    assert_in_order(
        &said,
        &[
            "Number of hits: 2",
            "100 1  $a Ann",
            "Tide tables",
            "Tidal mills",
        ],
    );
    library.assert_not_received("present");
}
