//! URL lists and netrc files, however they were saved.

use crate::*;

fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        text.into(),
        text.trim_end().into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        text.replace('\n', "\0\0\n").into(),
        format!("{windows}\x1a").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
        text.chars().map(|c| c as u8).collect(),
    ]
}

#[test]
fn a_url_list_reads_the_same_in_every_form() {
    let list = "# Les résumés de l'été\n\n  \"ftp://a.example/café crème.txt\"\nhttp://[\n\
                <URL:http://b.example/#HDR 2>  # manual\n/music/track #1.ogg\n";
    for bytes in saved_forms(list) {
        let list = UrlList::from_bytes(&bytes);
        let read = |line: UrlLine| {
            line.url()
                .map_or(line.number().to_string(), |url| url.as_str().into())
        };
        let expected = [
            "ftp://a.example/caf%C3%A9%20cr%C3%A8me.txt",
            "4",
            "http://b.example/#HDR%202",
            "file:///music/track%20%231.ogg",
        ];
        assert_eq!(
            list.lines().map(read).collect::<Vec<_>>(),
            expected,
            "{bytes:?}"
        );
    }
}

#[test]
fn a_netrc_reads_the_same_in_every_form() {
    let netrc = "# clés privées, \"unquoted\nmachine a.example\n login ann\n password #é1\n\
                 macdef init\nmachine b.example login macro password macro\n\n\
                 MACHINE B.example port 21 login bob password \"two \\\"words\\\"\" # work\n\
                 machine b.example login cy password c\nmachine ::1 password any\n\
                 default login anonymous password guest\n";
    for bytes in saved_forms(netrc) {
        let netrc = Netrc::from_bytes(&bytes).unwrap();
        let login = |host: &str, user: Option<&str>| {
            netrc.login_for(&host.parse().unwrap(), user.map(str::as_bytes))
        };
        assert_eq!(
            login("a.example", None),
            Some(Login::new("ann", "#é1")),
            "{bytes:?}"
        );
        assert_eq!(
            login("b.example", None),
            Some(Login::new("bob", "two \"words\""))
        );
        assert_eq!(login("b.example", Some("cy")), Some(Login::new("cy", "c")));
        assert_eq!(login("b.example", Some("dee")), None);
        assert_eq!(login("[::1]", Some("dee")), Some(Login::new("dee", "any")));
        assert_eq!(
            login("c.example", None),
            Some(Login::new("anonymous", "guest"))
        );
    }
}

#[test]
fn a_broken_netrc_is_named_by_its_line_and_not_quoted() {
    for (text, message) in [
        (
            "machine a.example\npassword \"hunter2\n",
            "netrc, line 2: a quote is not closed",
        ),
        (
            "\x1b[32mmachine a.example",
            "netrc, line 1: a word has a control character",
        ),
        (
            "\nmachine a.example password hunter2\nlogin\n\n",
            "netrc, line 3: \"login\" has no value",
        ),
    ] {
        assert_eq!(Netrc::from_bytes(text).unwrap_err().message(), message);
    }
}

#[test]
fn an_endless_file_is_refused() {
    let error = crate::user_file::read(std::io::repeat(b'x'), "the list", 1).unwrap_err();
    assert_eq!(error.message(), "the list is larger than 1 MiB");
}

#[test]
fn a_binary_file_is_refused() {
    let error = UrlList::from_reader(&b"PK\x03\x04\x14\0\x06\0\nxl\n"[..]).unwrap_err();
    assert_eq!(error.message(), "the list of URLs is not text");
}

#[test]
fn a_line_with_more_than_a_url_is_refused() {
    let read = |line| UrlList::from_bytes(line).lines().next().unwrap().url();
    for line in [
        "http://a.example/a\tThe manual",
        "file\ta\tftp://a.example/a",
        "\"http://a.example/a\",\"The manual\"",
        "http://a.example/a http://a.example/b",
    ] {
        let error = read(line).unwrap_err();
        assert_eq!(error.message(), "line 1: there is more than a URL on it");
    }
    for (line, url) in [
        ("\thttp://a.example/a\t# The manual", "http://a.example/a"),
        (
            "gopher://a.example/7/find\ttides",
            "gopher://a.example/7/find%09tides",
        ),
        (
            "http://a.example/?to=http://b.example/a b",
            "http://a.example/?to=http://b.example/a%20b",
        ),
    ] {
        assert_eq!(read(line).unwrap().as_str(), url);
    }
}

#[test]
fn a_login_that_has_lost_its_machine_goes_to_no_other() {
    for (first, login) in [
        ("login ann password a", Login::new("ann", "a")),
        ("login ann", Login::without_password("ann")),
    ] {
        for lost in ["# machine b.example", "machin b.example"] {
            let text = format!("machine a.example {first}\n{lost}\nlogin bob\npassword b\n");
            let netrc = Netrc::from_bytes(text).unwrap();
            let found = netrc.login_for(&"a.example".parse().unwrap(), None);
            assert_eq!(found.as_ref(), Some(&login));
        }
    }
}
