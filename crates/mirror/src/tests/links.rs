//! Finding links.

use anyget::Url;
use proptest::prelude::*;

use super::lab::{Site, stripped};
use crate::Outcome;
use crate::links::{Links, Purpose};
use crate::state::Kind;

/// The references between blanks. A star marks what the document needs.
fn found(source: impl AsRef<[u8]>, kind: Kind) -> String {
    let links = Links::find(
        source.as_ref(),
        kind,
        &Url::parse("http://h.test/").unwrap(),
        None,
    );
    let mark = |purpose| {
        if purpose == Purpose::Requisite {
            "*"
        } else {
            ""
        }
    };
    let marked = links
        .all
        .iter()
        .map(|link| format!("{}{}", mark(link.purpose), link.reference));
    Vec::from_iter(marked).join(" ")
}

#[test]
fn html() {
    for (source, expected) in [
        (
            "<A HREF=a#x><area href=' b\n.html '><a href='c&#38;d&amp;e'>",
            "a b.html c&d&e",
        ),
        (
            "<link rel='Shortcut Icon' href=i><link rel=next href=n>",
            "*i n",
        ),
        (
            "<frame src=f><body background=b><video poster=p><object data=o>",
            "*f *b *p *o",
        ),
        (
            "<img srcset='a,b.png 1x,c.png, d.png 2x'>",
            "*a,b.png *c.png *d.png",
        ),
        (
            "<meta http-equiv=Refresh content=\"0; URL='n?a=b'\">",
            "n?a=b",
        ),
        (
            "<style media='a>b'>@import 'i';</style><p style=\"x:url('u')\">",
            "*i *u",
        ),
        (
            "<!-- <a href=no> --><script>'<img src=no>'</script><meta content=no>",
            "",
        ),
    ] {
        assert_eq!(found(source, Kind::Page), expected);
    }
    let utf16 = "\u{feff}<a href=é>"
        .encode_utf16()
        .flat_map(u16::to_le_bytes);
    assert_eq!(found(Vec::from_iter(utf16), Kind::Page), "é");
}

#[test]
fn css() {
    for (source, expected) in [
        (
            "@import \"a\" screen; @IMPORT url(b); p{content:'url(no)'}",
            "*a *b",
        ),
        (
            "/* url(no) */ p{x:URL( 'c d' ),url( e.eot?#iefix )}",
            "*c d *e.eot?",
        ),
        (
            "p{x:image-set('a' type('no'), url('b') 2x, 'c' 3x);y:'no'}",
            "*a *b *c",
        ),
        ("p{x:url(a\\)\\41 b);y:'open\nz:url(c)}", "*a)Ab *c"),
    ] {
        assert_eq!(found(source, Kind::Style), expected);
    }
}

#[tokio::test]
async fn a_page_with_a_long_base_and_many_links_is_saved_but_not_walked() {
    let (base, links) = ("a".repeat(60_000), "<a href=b>".repeat(5000));
    let (site, page) = (Site::default(), format!("<base href='/{base}/'>{links}"));
    site.set(&[("/", &page)]);
    let (lab, options) = (site.lab("http"), stripped().with_convert_links(true));
    let reports = lab.run("http://h.test/", &options).await;
    assert_eq!(reports.with(Outcome::Failed), ["/"]);
    assert!(lab.read("index.html") == page);
}

proptest! {
    #[test]
    fn any_source_gives_places_inside_it(pieces in prop::collection::vec(prop::sample::select(&[
        "<a href=", "<img srcset=", "<style>", "</style>", "<p style=", "<meta http-equiv=refresh content=",
        "url(", "@import", "image-set(", "/*", "'", "\"", "&quot;", "\\", ")", ">", "#", ",", ";", " ", "\n", "é", "a",
    ]), 0..30)) {
        let source = pieces.concat();
        for kind in [Kind::Page, Kind::Style] {
            let links = Links::find(source.as_bytes(), kind, &Url::parse("http://h.test/").unwrap(), None);
            prop_assert!(links.all.iter().all(|link| source.as_bytes().get(link.range.clone()).is_some()));
        }
    }
}
