//! Uploads, changes and posts.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::{CertificateDer, pem::PemObject};
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

use super::folder::address;
use super::{Client, assert_holds, exchange};
use crate::*;

/// The code that ends the transfer.
fn upload(control: &mut Client, command: &str, content: impl AsRef<[u8]>) -> String {
    let mut data = control.passive();
    assert_holds(&control.ask(command), "150");
    data.send(content).finish();
    control.line()[..3].to_owned()
}

#[track_caller]
fn assert_codes(control: &mut Client, dialogue: &[(&str, &str)]) {
    for (command, code) in dialogue {
        let reply = control.ask(command);
        assert!(reply.starts_with(code), "{command}: {reply}");
    }
}

#[test]
fn ftp_stores_appends_and_resumes() {
    let ftp = FtpMock::start();
    ftp.writable();
    let control = &mut Client::greeted(ftp.address());
    assert_eq!(upload(control, "STOR text", "a\r\nb\rc\r"), "226");
    assert_eq!(ftp.read_file("/text").unwrap(), b"a\nb\rc\r");

    control.ask("TYPE I");
    let large = b"\r\n\0\xff".repeat(200_000);
    upload(control, "STOR a", &large);
    assert!(ftp.read_file("/a").unwrap() == large);
    control.ask("REST 2");
    upload(control, "STOR a", "cd");
    upload(control, "APPE a", "ef");
    upload(control, "APPE new", "");
    assert_eq!(ftp.read_file("a").unwrap(), b"\r\ncdef");
    upload(control, "STOU", "one");
    upload(control, "STOU", "two");
    assert_eq!(ftp.read_file("upload.1.2").unwrap(), b"two");
    assert_eq!(
        ftp.read_directory("/").unwrap(),
        ["a", "new", "text", "upload.1.1", "upload.1.2"]
    );
    assert_codes(
        control,
        &[
            ("REST 7", "350"),
            ("STOR a", "554"),
            ("STOR none/a", "550"),
            ("STOR /", "550"),
            ("STOR a/b", "550"),
            ("STOR a", "425"),
        ],
    );
    assert_eq!(ftp.read_file("a").unwrap(), b"\r\ncdef");
}

/// curl reads nothing during an upload, so a ticket would turn its close into a reset.
#[test]
fn session_tickets_come_with_a_download_and_not_with_an_upload() {
    let ftp = FtpMock::start_tls();
    ftp.writable();
    let mut roots = RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_slice(ftp.ca_pem().as_bytes()).unwrap())
        .unwrap();
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots);
    let config = Arc::new(config.with_no_client_auth());
    let connect = |port: u16| {
        let tls = ClientConnection::new(config.clone(), "localhost".try_into().unwrap());
        StreamOwned::new(tls.unwrap(), Client::to(("127.0.0.1", port)).0.into_inner())
    };
    for (command, gets_tickets) in [("STOR a", false), ("RETR a", true)] {
        let mut control = connect(ftp.port());
        write!(control, "EPSV\r\n{command}\r\n").unwrap();
        let mut replies = BufReader::new(control).lines().map(Result::unwrap);
        let passive = replies.nth(1).unwrap();
        let mut data = connect(passive.split('|').nth(3).unwrap().parse().unwrap());
        data.conn.complete_io(&mut data.sock).unwrap();
        data.conn.send_close_notify();
        data.read_to_end(&mut Vec::new()).unwrap();
        assert_eq!(
            data.conn.tls13_tickets_received() > 0,
            gets_tickets,
            "{command}"
        );
        assert_holds(&replies.nth(1).unwrap(), "226");
    }
}

#[test]
fn ftp_changes_names_and_dates() {
    let ftp = FtpMock::start();
    ftp.writable().file("/d/e/f", "f").file("/d0", "g");
    let long = format!("MKD {}", "n".repeat(2000));
    assert_codes(
        &mut Client::greeted(ftp.address()),
        &[
            ("MKD a\"b", "257 \"/a\"\"b\""),
            ("MKD a\"b", "550"),
            ("MKD x/y", "550"),
            (&long, "553"),
            ("RMD d", "550"),
            ("RMD /", "550"),
            ("DELE d", "550"),
            ("RMD a\"b", "250"),
            ("RNTO x", "503"),
            ("RNFR none", "550"),
            ("RNFR d", "350"),
            ("RNTO d/e/inside", "553"),
            ("RNFR d", "350"),
            ("RNTO d0", "550"),
            ("RNFR d", "350"),
            ("RNTO moved", "250"),
            ("RNTO again", "503"),
            (
                "MFMT 20200229123456 moved/e/f",
                "213 Modify=20200229123456; moved/e/f",
            ),
            ("MFMT 20210229123456 d0", "501"),
            ("MDTM moved/e/f", "213 20200229123456"),
            ("SIZE d/e/f", "550"),
            ("SIZE d0", "213 1"),
            ("DELE d0", "250"),
            ("DELE", "501"),
        ],
    );
    assert_eq!(ftp.read_directory("/").unwrap(), ["moved"]);
    assert_eq!(ftp.read_directory("/d"), None);
}

#[test]
fn a_fault_breaks_an_upload_at_its_byte() {
    let ftp = FtpMock::start();
    ftp.writable().fault(Fault::cut_after(3).on_data().times(1));
    let control = &mut Client::greeted(ftp.address());
    assert_eq!(upload(control, "STOR a", "abcdef"), "426");
    assert_eq!(ftp.read_file("a").unwrap(), b"abc");
    assert_eq!(upload(control, "APPE a", "def"), "226");
    assert_eq!(ftp.read_file("a").unwrap(), b"abcdef");

    ftp.fault(Fault::stall_after(1).on_data());
    let mut data = control.passive();
    control.ask("STOR b");
    data.send("xyz").finish();
    assert_holds(&control.ask("ABOR"), "426");
    assert_holds(&control.line(), "226");

    let web = HttpMock::start();
    web.writable().fault(Fault::cut_after(2).on("PUT"));
    assert_eq!(
        exchange(
            web.address(),
            "PUT /a HTTP/1.1\r\nContent-Length: 4\r\n\r\nabcd"
        ),
        ""
    );
    assert_eq!(
        (web.transcript()[0].body(), web.read_file("/a")),
        (b"ab".into(), None)
    );

    web.clear_faults().fault(Fault::reset_after(1).on_data());
    let mut client = Client::to(web.address());
    client.send("POST /a HTTP/1.1\r\nContent-Length: 4\r\n\r\nabcd");
    assert!(client.try_rest().is_err());
    assert_eq!(web.transcript()[1].body(), b"a");

    let news = NntpMock::start();
    news.writable()
        .group("g", "")
        .fault(Fault::cut_after(20).on_data());
    assert!(
        exchange(news.address(), format!("POST\r\n{POSTED}")).ends_with("340 Send the article\r\n")
    );
    assert_eq!(news.read_articles("g").len(), 0);
}

#[test]
fn a_body_belongs_to_its_request_and_is_never_shown() {
    let web = HttpMock::start();
    web.reply("/form", Reply::new(200));
    let replies = exchange(
        web.address(),
        "POST /form HTTP/1.1\r\nContent-Length: 7\r\n\r\npw=hush\
         PATCH /form HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2;x\r\nhu\r\n2\r\nsh\r\n0\r\nA: b\r\n\r\n\
         POST /form HTTP/1.1\r\nContent-Length: 9\r\n\r\nhush",
    );
    let statuses: Vec<_> = replies
        .split("HTTP/1.1 ")
        .skip(1)
        .map(|it| &it[..3])
        .collect();
    assert_eq!(statuses, ["200", "200", "400"]);
    let bodies: Vec<_> = web.transcript().iter().map(Received::body).collect();
    assert_eq!(bodies, [&b"pw=hush"[..], b"hush", b"hush"]);

    web.fault(Fault::replace("POST", "HTTP/1.1 417 No\r\n\r\n"));
    let waiting = "POST /form HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\nhush";
    assert_eq!(exchange(web.address(), waiting), "HTTP/1.1 417 No\r\n\r\n");
    web.assert_closed();
    assert_eq!(web.transcript().len(), 4);
    assert!(!format!("{:?}", web.transcript()).contains("hush"));
}

#[test]
fn a_fault_of_the_connection_still_counts_only_the_reply_of_a_mock_that_stores_nothing() {
    let web = HttpMock::start();
    web.reply("/", Reply::new(200)).fault(Fault::cut_after(4));
    assert_eq!(
        exchange(
            web.address(),
            "POST / HTTP/1.1\r\nContent-Length: 6\r\n\r\nabcdef"
        ),
        "HTTP"
    );
}

#[test]
fn http_puts_and_deletes() {
    let web = HttpMock::start();
    let status = |request: &str| exchange(web.address(), request)[9..12].to_owned();
    let put = |path: &str| {
        status(&format!(
            "PUT {path} HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi"
        ))
    };
    assert_eq!(put("/a"), "405");
    web.writable();
    assert_eq!(
        ["/d/a%20b", "/d/a%20b", "/d", "/d/a%20b/c", "/e/"].map(put),
        ["201", "204", "409", "409", "400"]
    );
    assert_eq!(web.read_file("/d/a b").unwrap(), b"hi");
    let delete = |path: &str| status(&format!("DELETE {path} HTTP/1.1\r\n\r\n"));
    assert_eq!(
        ["/d", "/d/a%20b", "/d/a%20b", "/d"].map(delete),
        ["409", "204", "404", "204"]
    );
    for (framing, refusal) in [
        ("Content-Length: 99999999999", "413"),
        ("Content-Length: -1", "400"),
        ("Transfer-Encoding: gzip", "501"),
        ("Transfer-Encoding: chunked\r\n\r\nx", "400"),
    ] {
        assert_eq!(
            status(&format!("PUT /x HTTP/1.1\r\n{framing}\r\n\r\n")),
            refusal
        );
    }
    assert_eq!(web.read_file("/x"), None);

    let mut client = Client::to(web.address());
    let head = "PUT /index.html HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n";
    assert_eq!(client.ask(head), "HTTP/1.1 100 Continue");
    assert_holds(&client.send("home").finish().rest(), "201 Created");
    assert_eq!(exchange(web.address(), "GET /\r\n"), "home");
}

const POSTED: &str =
    "From: ann@a.test\r\nNewsgroups: g, h,other\r\nSubject: Tides\r\n\r\n..dot\r\n.\r\n";

#[test]
fn news_takes_posts_and_offers() {
    let news = NntpMock::start();
    news.group("g", "").article("h", Article::new("Old", ""));
    assert_holds(&Client::greeted(news.address()).ask("POST"), "440");
    news.writable();
    let client = &mut Client::greeted(news.address());
    let offered = format!("Message-ID: <x@a.test>\r\n{POSTED}");
    for (command, article, reply) in [
        ("POST", POSTED, "240 Article received <1.g@mock.test>"),
        ("POST", "Subject: Bare\r\n\r\n.\r\n", "441"),
        ("POST", &POSTED.replace("g, h", "none"), "441"),
        ("IHAVE <y@a.test>", &offered, "437"),
        ("IHAVE <x@a.test>", &offered, "235"),
        ("POST", &offered, "441"),
    ] {
        assert!(client.ask(command).starts_with('3'));
        assert_holds(&client.send(article).line(), reply);
    }
    assert_codes(
        client,
        &[
            ("IHAVE <x@a.test>", "435"),
            ("IHAVE x", "501"),
            ("GROUP h", "211 3 1 3"),
            ("BODY 2", "222"),
        ],
    );
    assert_eq!(client.block(), ["..dot"]);
    assert!(news.read_articles("g")[0].ends_with(b"+0000\r\n\r\n.dot\r\n"));

    news.rule(
        Rule::exact("message")
            .header("Subject", "Tides")
            .reply("441 Not that again\r\n"),
    );
    client.ask("POST");
    assert_eq!(client.send(POSTED).line(), "441 Not that again");
    assert_eq!(news.read_articles("g").len(), 2);
}

#[test]
fn changes_show_in_every_protocol_and_never_in_the_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("d")).unwrap();
    for name in ["a", "d/b", "d/c"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let mocks = FolderSetup::new(folder.path()).writable().start().unwrap();
    let gopher = |selector: &str| exchange(address(&mocks, "gopher"), format!("{selector}\r\n"));
    let control = &mut Client::greeted(address(&mocks, "ftp"));
    upload(control, "APPE ../a", "!");
    assert_codes(
        control,
        &[
            ("DELE d/c", "250"),
            ("RNFR d", "350"),
            ("RNTO e", "250"),
            ("MKD d", "257"),
        ],
    );
    exchange(
        address(&mocks, "nntp"),
        format!("POST\r\n{}", POSTED.replace("g, h", "mock.files")),
    );
    mocks.write_file("/set/f", "F").unwrap();
    assert!(mocks.write_file("/e", "").is_err());
    assert_eq!(
        ["/a", "/e/b", "/d", "/set/f"].map(gopher),
        ["a!", "d/b", ".\r\n", "F"]
    );
    assert_eq!(mocks.read_file("e/c"), None);
    let group = || Client::greeted(address(&mocks, "nntp")).ask("GROUP mock.files");
    assert_holds(&group(), "211 4 ");

    assert!(mocks.fault("gopher", Fault::delay(Duration::from_secs(60))));
    assert!(!mocks.fault("gophers", Fault::refuse()));
    mocks.reset().unwrap();
    assert_eq!(["/a", "/d/c"].map(gopher), ["a", "d/c"]);
    assert_eq!(mocks.read_file("e/b"), None);
    assert_holds(&group(), "211 3 ");
}

#[cfg(unix)]
#[test]
fn renaming_a_circle_of_links_ends_and_moves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let long = "c".repeat(100);
    fs::create_dir(folder.path().join("d")).unwrap();
    std::os::unix::fs::symlink(".", folder.path().join("d").join(long)).unwrap();
    let mocks = FolderSetup::new(folder.path()).writable().start().unwrap();
    let dialogue = [
        ("RNFR d", "350"),
        ("RNTO e", "553"),
        ("CWD e", "550"),
        ("CWD d", "250"),
    ];
    assert_codes(&mut Client::greeted(address(&mocks, "ftp")), &dialogue);
}

#[test]
fn a_mock_with_no_room_refuses_and_gets_room_back() {
    let ftp = FtpMock::start();
    ftp.writable();
    let disk = &ftp.server.shared.quota.disk;
    let mut taken = disk.reservation();
    while disk.has(1 << 20) {
        taken.grow(1 << 19).unwrap();
    }
    let control = &mut Client::greeted(ftp.address());
    let content = vec![0; 400_000];
    assert_eq!(upload(control, "STOR a", &content), "226");
    assert_eq!(upload(control, "STOR b", &content), "552");
    assert_codes(control, &[("DELE a", "250"), ("DELE b", "250")]);
    assert_eq!(upload(control, "STOR b", &content), "226");
}
