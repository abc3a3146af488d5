//! `anyget demo`.

use crate::harness::{command, run};

#[test]
fn the_demo_opens_every_scheme_whatever_the_proxy_settings() {
    let proxy = anyget_testkit::HttpProxyMock::start();
    let ran = run(command(["demo"])
        .env("all_proxy", proxy.url(""))
        .env("http_proxy", proxy.url("")));
    let mut rest = ran.text();
    for words in [
        "file:///",
        "High water",
        "ftp://",
        "charts",
        "file://127.0.0.1:",
        "flashes twice",
        "gopher://",
        "Welcome to the harbour",
        "High water",
        "news://",
        "Re: Roses",
        "salt wind",
        "telnet://",
        "harbour> weather",
        "force 4",
        "wais://",
        "The lighthouse",
        "High water",
        "z39.50s://",
        "The lighthouse",
        "http://",
        "east quay",
        "--mirror",
        "saved      lighthouse.txt",
        "unchanged  lighthouse.txt",
    ] {
        let found = rest.split_once(words);
        rest = found.unwrap_or_else(|| panic!("no {words:?} in {rest}")).1;
    }
    assert!(!ran.text().contains("before the anchor"));
    assert_eq!((proxy.connections(), ran.stderr.as_str()), (0, ""));
}
