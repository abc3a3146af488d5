use crate::{ParseErrorKind, Url};

#[test]
fn what_people_paste_is_understood() {
    for (text, expected) in [
        ("<URL:gopher://h.example/1>", "gopher://h.example/1"),
        ("\u{FEFF} “http://h.example/a b” ", "http://h.example/a%20b"),
        ("'<url: news:comp.misc>'", "news:comp.misc"),
        ("<http://h.example/a.>.", "http://h.example/a."),
        ("\"http://h.example/a\",", "http://h.example/a"),
        ("»http://h.example/a«", "http://h.example/a"),
        ("“http://h.example/a\"", "http://h.example/a"),
        ("\u{202A}http://h.example/a\u{202C}", "http://h.example/a"),
        ("http://h.example/a'.", "http://h.example/a'."),
        ("h.example", "http://h.example"),
        ("h.example:8080/a", "http://h.example:8080/a"),
        ("intranet:8080", "http://intranet:8080"),
        ("[::1]:70/a", "http://[::1]:70/a"),
        ("FTP.h.example/pub", "ftp://ftp.h.example/pub"),
        ("ann:pw@ftp.h.example", "ftp://ann:pw@ftp.h.example"),
        ("gopher.h.example", "gopher://gopher.h.example"),
        ("h.example/?to=ftp://x", "http://h.example/?to=ftp://x"),
        ("h.example/wiki/A_(b)", "http://h.example/wiki/A_(b)"),
        ("wiki백과.com", "http://xn--wiki-ei4p334e.com"),
        ("mailto:ann@h.example", "mailto:ann@h.example"),
        ("tel:5550100", "tel:5550100"),
        ("Z39.50S://h.example/db", "z39.50s://h.example/db"),
    ] {
        assert_eq!(Url::guess(text).unwrap().as_str(), expected);
    }
}

#[test]
fn a_broken_scheme_is_not_taken_for_a_host() {
    let kind = |text| Url::guess(text).unwrap_err().kind();
    assert_eq!(kind("ht tp://h.example/"), ParseErrorKind::Scheme);
    assert_eq!(kind("http//h.example/"), ParseErrorKind::Scheme);
    assert_eq!(kind("://h.example/"), ParseErrorKind::Scheme);
    assert_eq!(kind("\"\""), ParseErrorKind::Empty);
}

#[cfg(unix)]
#[test]
fn all_of_a_path_is_the_name_of_a_file() {
    use std::os::unix::ffi::OsStrExt;

    let url = Url::guess("/tmp/100% #1?.txt ").unwrap();
    assert_eq!(url.as_str(), "file:///tmp/100%25%20%231%3F.txt%20");
    let here = std::env::current_dir().unwrap();
    assert_eq!(Url::guess("./a"), Url::from_file_path(here.join("a")));
    let latin1 = std::ffi::OsStr::from_bytes(b"/caf\xE9/");
    let url = Url::from_file_path(latin1).unwrap();
    assert_eq!(url.as_str(), "file:///caf%E9/");
}
