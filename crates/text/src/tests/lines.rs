use super::*;

#[test]
fn positions_lie_between_lines_and_characters() {
    let text = "one\r\ntwö\nthree\rfour";
    for (fragment, expected) in [
        ("line=0", Some(text)),
        ("line=1", Some("twö\nthree\rfour")),
        ("line=1,3", Some("twö\nthree\r")),
        ("line=,1", Some("one\r\n")),
        ("line=3,", Some("four")),
        ("line=2,2", Some("")),
        ("line=2,99", Some("three\rfour")),
        ("line=999", Some("")),
        ("line=99999999999999999999999", Some("")),
        ("line=3;length=20,UTF-8", Some("four")),
        ("char=4", Some("twö\nthree\rfour")),
        ("char=3,7", Some("\r\ntwö")),
        ("char=,4", Some("one\r\n")),
        ("top", Some(text)),
        ("line=9,2", None),
        ("LINE=1", None),
        ("line=", None),
        ("line=,", None),
        ("line=+1", None),
        ("line=1,2,3", None),
        ("one", None),
    ] {
        assert_eq!(cut(fragment, Syntax::Plain, text), expected, "#{fragment}");
    }
}

#[test]
fn a_byte_order_mark_is_no_character() {
    assert_eq!(cut("char=1,2", Syntax::Plain, "\u{feff}abc"), Some("b"));
    assert_eq!(cut("char=,1", Syntax::Plain, "\u{feff}abc"), Some("a"));
}

#[test]
fn lines_mean_nothing_in_html() {
    assert_eq!(cut("line=1", Syntax::Html, "a\nb\n"), None);
}

#[test]
fn a_range_is_reported_with_its_last_line() {
    let place = finder("line=1,2", Syntax::Plain).feed(b"a\nb\n").unwrap();
    assert_eq!((place.start(), place.end()), (2, Some(4)));
}
