use super::url;
use crate::ParseErrorKind;

#[track_caller]
fn assert_resolves(base: &str, cases: &[(&str, &str)]) {
    for (reference, expected) in cases {
        let resolved = url(base).join(reference).unwrap();
        assert_eq!(resolved.as_str(), *expected, "{reference}");
    }
}

const RFC_3986_BASE: &str = "http://a/b/c/d;p?q";

#[test]
fn rfc_3986_normal_examples() {
    let cases = [
        ("g:h", "g:h"),
        ("g", "http://a/b/c/g"),
        ("./g", "http://a/b/c/g"),
        ("g/", "http://a/b/c/g/"),
        ("/g", "http://a/g"),
        ("//g", "http://g"),
        ("?y", "http://a/b/c/d;p?y"),
        ("g?y", "http://a/b/c/g?y"),
        ("#s", "http://a/b/c/d;p?q#s"),
        ("g#s", "http://a/b/c/g#s"),
        ("g?y#s", "http://a/b/c/g?y#s"),
        (";x", "http://a/b/c/;x"),
        ("g;x", "http://a/b/c/g;x"),
        ("g;x?y#s", "http://a/b/c/g;x?y#s"),
        ("", "http://a/b/c/d;p?q"),
        (".", "http://a/b/c/"),
        ("./", "http://a/b/c/"),
        ("..", "http://a/b/"),
        ("../", "http://a/b/"),
        ("../g", "http://a/b/g"),
        ("../..", "http://a/"),
        ("../../", "http://a/"),
        ("../../g", "http://a/g"),
    ];
    assert_resolves(RFC_3986_BASE, &cases);
}

#[test]
fn rfc_3986_abnormal_examples() {
    let cases = [
        ("../../../g", "http://a/g"),
        ("../../../../g", "http://a/g"),
        ("/./g", "http://a/g"),
        ("/../g", "http://a/g"),
        ("g.", "http://a/b/c/g."),
        (".g", "http://a/b/c/.g"),
        ("g..", "http://a/b/c/g.."),
        ("..g", "http://a/b/c/..g"),
        ("./../g", "http://a/b/g"),
        ("./g/.", "http://a/b/c/g/"),
        ("g/./h", "http://a/b/c/g/h"),
        ("g/../h", "http://a/b/c/h"),
        ("g;x=1/./y", "http://a/b/c/g;x=1/y"),
        ("g;x=1/../y", "http://a/b/c/y"),
        ("g?y/./x", "http://a/b/c/g?y/./x"),
        ("g?y/../x", "http://a/b/c/g?y/../x"),
        ("g#s/./x", "http://a/b/c/g#s/./x"),
        ("g#s/../x", "http://a/b/c/g#s/../x"),
        // Of the two results that the RFC allows, this is the one that browsers give.
        ("http:g", "http://a/b/c/g"),
    ];
    assert_resolves(RFC_3986_BASE, &cases);
}

#[test]
fn selectors_keep_their_dots() {
    let cases = [
        ("#x", "gopher://h/0/a/../b#x"),
        ("c", "gopher://h/0/a/../c"),
        ("/1/../c", "gopher://h/1/../c"),
        ("gopher://g/0../c/./d", "gopher://g/0../c/./d"),
        ("http://g/a/../b", "http://g/b"),
    ];
    assert_resolves("gopher://h/0/a/../b#old", &cases);
}

#[test]
fn a_login_stays_with_its_host() {
    let cases = [("b", "ftp://ann:pw@h/b"), ("//g/b", "ftp://g/b")];
    assert_resolves("ftp://ann:pw@h", &cases);
}

#[test]
fn a_base_without_a_hierarchy_takes_no_relative_path() {
    let cases = [("#x", "news:a.b#x"), ("news:c.d", "news:c.d")];
    assert_resolves("news:a.b", &cases);
    let error = url("mailto:ann@h").join("g").unwrap_err();
    assert_eq!(error.kind(), ParseErrorKind::Base);
}

#[test]
fn on_the_web_a_tab_does_not_hide_a_scheme() {
    let base = url("http://h.example/");
    assert_eq!(base.join("mail\tto:a@b").unwrap().as_str(), "mailto:a@b");
    let search = base.join("gopher://h.example/7/s\ta").unwrap();
    assert_eq!(search.path(), "/7/s%09a");
}
