//! `anyget url`.

use anyget_testkit::{Fault, HttpMock, Reply};
use serde_json::{Value, json};

use crate::harness::{Ran, anyget, command, run_with_input};

fn url(args: &[&str]) -> Ran {
    anyget(["url"].iter().chain(args))
}

fn piped(args: &[&str], input: impl AsRef<[u8]>) -> Ran {
    run_with_input(&mut command(["url"].iter().chain(args)), input)
}

#[test]
fn parse_prints_a_table() {
    let ran = url(&[
        "parse",
        "ftp://ann:hunter2@Bücher.example/é?a=b+%1B#:~:text=p-,s,e",
    ]);
    let expected = "\
scheme    ftp
user      ann
password  ***
host      xn--bcher-kva.example (bücher.example)
port      21 (default)
path      /%C3%A9
query     a=b+%1B
param     a = b ␛
fragment  :~:text=p-,s,e
text      \"s\" to \"e\", after \"p\"
url       ftp://ann:***@xn--bcher-kva.example/%C3%A9?a=b+%1B#:~:text=p-,s,e
display   ftp://ann:***@bücher.example/é?a=b+%1B#:~:text=p-,s,e
";
    assert_eq!(ran.text(), expected);
}

#[test]
fn parse_prints_json_lines() {
    let ran = url(&[
        "parse",
        "--json",
        "https://ann@wiki백과.com/대?q=a+b&q#x",
        "mailto:a@b",
    ]);
    let objects: Vec<Value> = ran
        .text()
        .lines()
        .map(|line| line.parse().unwrap())
        .collect();
    let web = json!({
        "scheme": "https", "user": "ann", "host": "xn--wiki-ei4p334e.com",
        "host_unicode": "wiki백과.com", "port": 443, "path": "/%EB%8C%80", "query": "q=a+b&q",
        "params": [["q", "a b"], ["q", ""]], "fragment": "x",
        "url": "https://ann@xn--wiki-ei4p334e.com/%EB%8C%80?q=a+b&q#x",
        "display": "https://ann@wiki백과.com/대?q=a+b&q#x",
    });
    let mail = json!({
        "scheme": "mailto", "path": "a@b", "url": "mailto:a@b", "display": "mailto:a@b",
    });
    assert_eq!(objects, [web, mail]);
}

#[test]
fn a_bad_line_is_named_and_the_rest_go_on() {
    let list =
        "\u{FEFF}HTTP://H.example:80/a/./b/../%7e\r\n\r\n# note\r\nh:99999\r\ngopher.example\r\n";
    let ran = piped(&["normalize"], list);
    ran.assert_failed(3, "line 4: the port");
    assert_eq!(
        ran.stdout,
        b"http://h.example/a/~\ngopher://gopher.example/\n"
    );
}

#[test]
fn resolve_takes_each_line_as_it_stands() {
    let base = "http://a/b/c/d;p?q";
    assert_eq!(
        url(&["resolve", base, "../g", "//g"]).text(),
        "http://a/b/g\nhttp://g\n"
    );
    assert_eq!(
        piped(&["resolve", base], b"#s\r\n\r\n/caf\xe9").text(),
        "http://a/b/c/d;p?q#s\nhttp://a/b/c/d;p?q\nhttp://a/caf%E9\n"
    );
    url(&["resolve", "mailto:a@b", "c"]).assert_failed(3, "no path");
}

#[test]
fn encode_and_decode_match_javascript() {
    for (args, expected) in [
        (
            &["encode", "http://h/é %?a=b#c"][..],
            "http://h/%C3%A9%20%25?a=b#c\n",
        ),
        (
            &["encode", "--component", "a/b?c=(é)"],
            "a%2Fb%3Fc%3D(%C3%A9)\n",
        ),
        (&["decode", "%C3%A9%20%2F+%"], "é %2F+%\n"),
        (&["decode", "--component", "%C3%A9%2F+"], "é/+\n"),
    ] {
        assert_eq!(url(args).text(), expected);
    }
    assert_eq!(piped(&["decode"], b"%E9\xe8").bytes(), b"\xe9\xe8\n");
    let utf16 = b"\xff\xfe \0\xe9\0\r\0\n\0#\0";
    assert_eq!(piped(&["encode"], utf16).text(), "%20%C3%A9\n#\n");
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_no_decoded_control_and_is_not_waited_for() {
    use crate::harness::in_terminal;

    assert_eq!(in_terminal(["url", "decode", "%1B[2J"]), "␛[2J\n");
    assert!(in_terminal(["url", "parse"]).contains("nothing to work on"));
}

#[test]
fn check_fails_on_a_warning_alone() {
    let ran = url(&["check", "https://wiki백과.com/", "https://gooogle.com/"]);
    assert_eq!(ran.code, Some(120));
    assert_eq!(
        String::from_utf8_lossy(&ran.stdout),
        "https://wiki백과.com/: nothing looks odd\n\
         https://gooogle.com/: warning: gooogle.com is one slip away from google.com\n"
    );
    let ran = url(&["check", "--json", "telnet://h.example"]);
    let finding = json!({ "level": "hint", "kind": "no-tls", "message": "telnet: has no TLS" });
    let expected = json!({ "url": "telnet://h.example", "findings": [finding] });
    assert_eq!(ran.text().parse::<Value>().unwrap(), expected);
}

#[test]
fn check_learns_hosts_from_a_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let args = [
        "check",
        "--known",
        file.path().to_str().unwrap(),
        "https://bamk.example",
    ];
    std::fs::write(&file, "# ours\r\nhttps://www.bank.example/login\r\n").unwrap();
    assert_eq!(url(&args).code, Some(120));
    std::fs::write(&file, "other.example\n").unwrap();
    assert_eq!(url(&args).code, Some(0));
    std::fs::write(&file, "other.example\nmailto:a@b\n").unwrap();
    url(&args).assert_failed(2, "line 2: there is no host");
}

#[test]
fn expand_prints_each_hop_and_gets_no_body() {
    let web = HttpMock::start();
    web.redirect("/a", "b")
        .redirect("/b", "/c?d")
        .file("/c", "body");
    let hops = ["/a#x", "/b#x", "/c?d#x"].map(|path| web.url(path) + "\n");
    assert_eq!(url(&["expand", &web.url("/a#x")]).text(), hops.concat());
    web.assert_not_received("GET");
}

#[test]
fn expand_gets_past_a_server_that_knows_only_get() {
    for refusal in [
        "HTTP/1.0 404 Not Found\r\n\r\n",
        "<TITLE>Unknown method</TITLE>\n",
    ] {
        let web = HttpMock::start();
        web.redirect("/a", "/b").file("/b", "body");
        web.fault(Fault::replace("HEAD", refusal));
        let ran = url(&["expand", &web.url("/a")]);
        assert_eq!(ran.text().lines().last(), Some(&*web.url("/b")));
    }
}

#[test]
fn expand_shows_where_a_link_led_however_it_ends() {
    let web = HttpMock::start();
    web.redirect("/loop", "/loop")
        .redirect("/mail", "mailto:ann@h.example");
    web.redirect("/dead", "/gone")
        .reply("/gone", Reply::new(410));

    assert!(
        url(&["expand", &web.url("/mail")])
            .text()
            .ends_with("\nmailto:ann@h.example\n")
    );
    let dead = url(&["expand", &web.url("/dead")]);
    assert!(dead.assert_failed(22, "410").stdout.ends_with(b"/gone\n"));
    url(&["expand", &web.url("/loop")]).assert_failed(47, "more than 20 redirects");
}

#[test]
fn a_known_host_may_have_a_wildcard_but_no_second_cell() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let check = |known: &str| {
        std::fs::write(&file, known).unwrap();
        url(&[
            "check",
            "--known",
            file.path().to_str().unwrap(),
            "https://bamk.example/",
        ])
    };
    for known in ["*.bank.example", ".bank.example"] {
        assert_eq!(check(known).code, Some(120), "{known}");
    }
    check("\nbank.example,shop.example").assert_failed(2, "line 2: write one host a line");
    assert!(check("# none yet").stderr.contains("lists no host"));
}
