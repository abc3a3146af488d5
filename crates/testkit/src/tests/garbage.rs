//! No input may make a mock panic. A task that panics fails the test when the mock is checked.

use super::{Client, unhex, wais, z3950};
use crate::protocol::Protocol;
use crate::*;

/// Sends the request with each byte changed in a few ways, and cut off there.
fn mangle<P: Protocol>(mock: &Mock<P>, request: impl AsRef<[u8]>) {
    let request = request.as_ref();
    for at in 0..request.len() {
        let changed = [0, b'\n', 0x80, 0xff, request[at] ^ 1]
            .map(|byte| [&request[..at], &[byte], &request[at + 1..]].concat());
        for input in changed.iter().map(Vec::as_slice).chain([&request[..at]]) {
            Client::to(mock.address()).send(input).finish().rest();
        }
    }
    mock.verify();
}

#[test]
fn line_protocols_bear_mangled_requests() {
    mangle(
        HttpMock::start().file("/a", "abc"),
        "GET /%61 HTTP/1.1\r\nRange: bytes=1-2\r\n\r\n",
    );
    mangle(GopherMock::start().file("/a", "abc"), "/a\tb\r\n");
    mangle(
        FtpMock::start().file("/a", "abc"),
        "REST 1\r\nRETR a\r\nLIST -l /\r\nMLST a\r\nPASS x\r\n",
    );
    let news = NntpMock::start();
    mangle(
        news.article("g", Article::new("s", "b")),
        "GROUP g\r\nOVER 1-2\r\nHEAD 1\r\nLIST ACTIVE *\r\n",
    );
    mangle(
        &TelnetMock::start(),
        b"\xff\xfb\x27\xff\xfa\x27\x00\x00U\x02\x01\xff\xf0a\r\nquit\n",
    );
}

#[test]
fn writable_mocks_bear_mangled_requests() {
    mangle(
        HttpMock::start().writable(),
        "PUT /a HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n",
    );
    mangle(
        FtpMock::start()
            .writable()
            .dialect(Dialect::Vms)
            .file("/a", ""),
        "MKD d.DIR\r\nRNFR d\r\nRNTO e/\r\nMFMT 20010101000000 a;1\r\nSTOU\r\nRMD e\r\n",
    );
    mangle(
        NntpMock::start().writable().group("g", ""),
        "POST\r\nFrom:a\r\nNewsgroups:g\r\nSubject:s\r\n\r\n.\r\nGROUP g\r\nXPAT From 1 [^a-]\\*\r\nNEWNEWS * 010101 000000\r\n",
    );
}

/// Replies are rewritten in the same way when they are recorded.
#[test]
fn mangled_recordings_are_refused_or_replayed() {
    for (scheme, exchange, request) in [
        ("gopher", r"> /|< 1a\tb\ta.test\t70\t+\r\n", "/\r\n"),
        (
            "ftp",
            r"> PASV|< 227 (1,2,3,4,5,6)\n|> EPSV|< 229 (!!!7!)\n",
            "PASV\r\nEPSV\r\n",
        ),
        (
            "http",
            r"> GET /|< Location: http://a.test/\r\n",
            "GET / HTTP/1.0\r\n\r\n",
        ),
    ] {
        let mut replayed = 0;
        for at in 0..exchange.len() {
            for junk in ["", "\\n", "\\t", "\\xff", "é"] {
                let changed = [&exchange[..at], junk, &exchange[at + 1..]]
                    .concat()
                    .replace('|', "\n");
                let text =
                    format!("anyget-recording 1\nserver {scheme}://a.test\nconnection\n{changed}");
                if let Ok(recording) = text.parse() {
                    let mock = ReplayMock::replay(recording, Setup::new()).unwrap();
                    Client::to(mock.address()).send(request).finish().rest();
                    replayed += 1;
                }
            }
        }
        assert!(replayed > exchange.len());
    }
}

#[test]
fn binary_protocols_bear_mangled_requests() {
    let document = Document::new("t", "tide\n");
    let server = WaisMock::start();
    server.document("db", document.clone().id("id"));
    mangle(&server, wais::search("db", "(\"a b\" and c*)"));
    mangle(&server, wais::retrieval("wb", "1", "9"));
    let requests = unhex(&[z3950::INIT, z3950::SEARCH, &z3950::present(1, 10)].concat());
    mangle(Z3950Mock::start().document("Default", document), requests);
    // The name is unknown however it is mangled, so the proxy dials nothing.
    mangle(
        &Socks5Mock::start(),
        b"\x05\x01\x02\x01\x01x\x01y\x05\x01\x00\x03\x06a.test\x00\x50",
    );
}

#[test]
fn a_panic_inside_a_mock_fails_the_test() {
    let gopher = GopherMock::start();
    gopher.search("/s", |_| panic!("in the test's own closure"));
    Client::to(gopher.address()).send("/s\r\n").rest();
    super::assert_holds(&super::panic_message(|| gopher.verify()), "panicked");
}
