//! URL lists and netrc files, however they were saved.

use std::io::{Read, Write};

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
        marked.into(),
    ]
}

fn unmarked_utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Gives these pieces, one a read, and then fails the test, as a pipe that stays open would hang.
struct OpenPipe<'a>(std::slice::Chunks<'a, u8>);

impl Read for OpenPipe<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let mut piece = self.0.next().expect("no read past what has arrived");
        piece.read(buffer)
    }
}

fn texts(bytes: &[u8]) -> Vec<String> {
    let lines = UrlList::stream(bytes);
    lines.map(|line| line.unwrap().text().to_owned()).collect()
}

#[test]
fn each_line_is_given_as_soon_as_it_has_arrived() {
    let list = "\na\r# c\r\r\rftp://b.example/é\r\r\n\nc\r";
    let marked = unmarked_utf16(&format!("\u{feff}{list}"));
    for bytes in [list.as_bytes(), &marked, &unmarked_utf16(list)] {
        for size in 1..=bytes.len() {
            let lines = UrlList::stream(OpenPipe(bytes.chunks(size))).take(3);
            let read = |line: OwnedUrlLine| format!("{} {}", line.number(), line.text());
            let read: Vec<_> = lines.flatten().map(read).collect();
            assert_eq!(read, ["2 a", "6 ftp://b.example/é", "8 c"], "{size}");
        }
    }
}

#[test]
fn a_line_in_utf8_is_right_whatever_is_around_it() {
    let list =
        b"# r\xe9sum\xe9s d'\xe9t\xe9\n/caf\xc3\xa9\n/th\xe9\n/cr\xc3\xa8me # br\xfbl\xe9e\n";
    assert_eq!(texts(list), ["/café", "/thé", "/crème"]);
}

#[test]
fn a_short_name_in_an_old_charset_is_read_with_the_help_of_the_others() {
    for (charset, names) in [
        ("windows-1251", ["я", "годовой отчёт", "список литературы"]),
        ("koi8-r", ["да", "годовой отчёт", "список литературы"]),
        ("shift_jis", ["表", "日本語のファイル", "お知らせ"]),
        ("iso-2022-jp", ["表", "日本語のファイル", "お知らせ"]),
        ("euc-kr", ["집", "연간 보고서", "참고 문헌"]),
        (
            "windows-1250",
            ["řeč", "příliš žluťoučký kůň", "ďábelské ódy"],
        ),
    ] {
        let lines = names.map(|name| format!("ftp://a.example/{name}.txt"));
        let text = lines.join("\r\n");
        let bytes = Charset::from_label(charset).unwrap().encode(&text);
        assert_eq!(texts(&bytes), lines);
    }
}

#[test]
fn a_login_is_the_bytes_that_the_netrc_has() {
    let netrc = b"\xef\xbb\xbfmachine a.example login ren\xe9 password \"\xe9 \xa0\"\n";
    let login = Netrc::from_bytes(netrc).unwrap();
    let login = login.login_for(&"a.example".parse().unwrap(), None);
    assert_eq!(login, Some(Login::new(*b"ren\xe9", *b"\xe9 \xa0")));

    for (bytes, message) in [
        (
            &unmarked_utf16("machine a.example")[..],
            "netrc is binary, or UTF-16 with no byte order mark",
        ),
        (
            b"\rmachine caf\xe9.example",
            "netrc, line 2: the machine's name is not UTF-8",
        ),
    ] {
        assert_eq!(Netrc::from_bytes(bytes).unwrap_err().message(), message);
    }
}

#[test]
fn a_url_list_reads_the_same_in_every_form() {
    let list = "# Les résumés de l'été\n\n  \"ftp://a.example/café crème.txt\"\nhttp://[\n\
                <URL:http://b.example/#HDR 2>  # manual\n/music/track #1.ogg\n";
    let guessed = [
        unmarked_utf16(list),
        list.chars().map(|c| c as u8).collect(),
    ];
    for bytes in saved_forms(list).into_iter().chain(guessed) {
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
        (
            "machine a.example login ann password\nmachine b.example",
            "netrc, line 1: \"password\" has no value",
        ),
    ] {
        assert_eq!(Netrc::from_bytes(text).unwrap_err().message(), message);
    }
}

#[test]
fn an_endless_file_is_refused() {
    let error = crate::local_file::read(std::io::repeat(b'x'), "the list", 1).unwrap_err();
    assert_eq!(error.message(), "the list is larger than 1 MiB");
    let mut lines = UrlList::stream(std::io::repeat(b'x'));
    assert_eq!(lines.next().unwrap().unwrap_err().kind(), ErrorKind::Limit);
    assert!(lines.next().is_none());
}

#[test]
fn a_binary_file_is_refused() {
    let error = UrlList::from_reader(&b"PK\x03\x04\x14\0\x06\0\nxl\n"[..]).unwrap_err();
    assert_eq!(error.message(), "the list of URLs is not text");
    for bytes in [&b"%PDF-1.4\nobj\nx\0y\n"[..], b"GIF\nx\0y"] {
        let lines: Vec<_> = UrlList::stream(bytes).collect();
        assert!(matches!(&lines[..], [Err(error)] if error.kind() == ErrorKind::Usage));
    }
    let mut installer = tempfile::NamedTempFile::new().unwrap();
    write!(installer, "{}x\0y", "done\n".repeat(20_000)).unwrap();
    let error = UrlList::stream_file(installer.path()).unwrap_err();
    assert!(error.message().ends_with("is not text"));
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
