use super::*;

#[track_caller]
fn from<'a>(fragment: &str, html: &'a str) -> Option<&'a str> {
    cut(fragment, Syntax::Html, html)
}

#[test]
fn an_id_is_found_however_it_is_written() {
    for (fragment, element) in [
        ("x", r#"<h2 id="x">"#),
        ("x", "<H2 ID=x>"),
        ("x", "<my-widget\r\n\tclass = 'a>b' id\n=\n'x'/>"),
        ("x", r#"<p title="a"id="x">"#),
        ("x", "<p hidden id=x>"),
        ("z12", "<A NAME=z12 HREF=../Help.html#z1>"),
        ("HDR 2 8", r#"<A NAME="HDR 2 8">"#),
        ("Q&A", r#"<a name="Q&amp;A">"#),
        ("café", "<a name=caf&eacute;>"),
        ("café", "<a name=caf&#233>"),
        ("a&copy=1", "<a name='a&copy=1'>"),
        ("문화", r#"<span id="문화">"#),
        ("문화", r#"<span id="&#xBB38;&#54868;">"#),
        ("문화", r#"<span id="%EB%AC%B8%ED%99%94">"#),
        ("a%3Ab", r#"<p id="a:b">"#),
        ("top", "<p id=top>"),
        ("x", "<script id=x>"),
    ] {
        let html = format!("<!DOCTYPE html>1 < 2 <p id=other>before{element}");
        assert_eq!(from(fragment, &html), Some(element), "#{fragment}");
    }
}

#[test]
fn what_only_looks_like_the_id_is_passed_over() {
    for decoy in [
        "<p id=X>",
        "<p id=xx>",
        "<p name=x>",
        "<p data-id=x>",
        "<p id=y id=x>",
        "</p id=x>",
        "<p title='<b id=x>'>",
        "&lt;p id=x>",
        "<!-- > <p id=x> -- -> --->",
        "<!--><!---><!-- --!>",
        "<?php <p id=x>",
        "<script>a = '</scr' + '<p id=x></scripts>'</SCRIPT >",
        "<style><p id=x></style>",
        "<title><p id=x></title>",
        "<textarea><p id=x></textarea>",
        "<XMP><p id=x></XMP>",
        "<script src=a.js />",
    ] {
        assert_eq!(from("x", decoy), None, "{decoy}");
        assert_eq!(from("x", &format!("{decoy}<b id=x>")), Some("<b id=x>"));
    }
    assert_eq!(from("x", "<PLAINTEXT></PLAINTEXT><p id=x>"), None);
    assert_eq!(from("x", "<p id=x"), None);
}

#[test]
fn the_first_of_an_id_and_a_name_wins() {
    assert_eq!(from("x", ".<a name=x><p id=x>"), Some("<a name=x><p id=x>"));
}

#[test]
fn the_fragment_as_written_beats_its_decoded_form() {
    assert_eq!(
        from("a%3Ab", "<p id=a:b><p id=a%3Ab>"),
        Some("<p id=a%3Ab>")
    );
}

#[test]
fn top_is_the_start_and_an_empty_fragment_is_no_anchor() {
    assert_eq!(from("top", "a<p>"), Some("a<p>"));
    assert_eq!(from("TOP", "a<p id=top>"), Some("a<p id=top>"));
    for fragment in ["", ":~:", ":~:unknown"] {
        assert!(Finder::new(&url(fragment), Syntax::Html, Charset::UTF_8).is_none());
    }
}

#[test]
fn an_id_is_reported_as_soon_as_its_tag_is_whole() {
    let mut finder = finder("문화", Syntax::Html);
    assert_eq!(finder.feed("ab<p id=문화".as_bytes()), None);
    let place = finder.feed(b">").unwrap();
    assert_eq!(
        (place.start(), place.end(), place.matched()),
        (2, None, None)
    );
}

#[test]
fn a_huge_attribute_does_not_hide_the_id_beside_it() {
    let html = format!(".<img src='data:{}' id=x>", "A".repeat(300_000));
    let place = finder("x", Syntax::Html).feed(html.as_bytes());
    assert_eq!(place.unwrap().start(), 1);
}
