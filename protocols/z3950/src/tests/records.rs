use anyget_core::{Charset, Metadata, Result, Url};

use super::script::{book, marc};
use crate::ber::{Tag, Writer};
use crate::marc::Marc;
use crate::record::{Record, Summary};
use crate::syntax::Syntax;

fn render(content: &[u8]) -> Result<String> {
    let url = Url::parse("z39.50r://library.example/db?1").unwrap();
    crate::marc::format().render(content, &Metadata::new(&url))
}

fn title(coding: char, bytes: &[u8]) -> String {
    let record = marc(coding, &[("245", &[b"10$a", bytes].concat())]);
    Marc::first(&record, None).unwrap().title().unwrap()
}

fn summary(syntax: &str, content: impl AsRef<[u8]>) -> Summary {
    Record {
        syntax: Syntax::parse(syntax).unwrap(),
        content: content.as_ref().to_vec().into(),
    }
    .summary(None)
}

#[test]
fn records_read_as_a_line_for_each_field() {
    let first = marc(' ', &[("001", b"77"), ("245", b"10$aTides /$cA. Moon")]);
    let page = render(&[&first[..], b"\r\n", &book("Ebb"), b"\n\x1a"].concat()).unwrap();
    let expected = "LDR 00074nam  2200049   4500\n001 77\n245 10 $a Tides / $c A. Moon\n\n\
        LDR 00046nam  2200037   4500\n245 10 $a Ebb\n";
    assert_eq!(page, expected);
}

#[test]
fn marc_8_becomes_composed_unicode() {
    let cases: [(&[u8], &str); 10] = [
        (b"Dvo\xe9r\xe2ak, \xa1\xe2od\xe2z", "Dvořák, Łódź"),
        (b"Vi\xf2\xe3et \xf0ca", "Việt ça"),
        (b"\xebt\xecs", "t\u{361}s"),
        (b"H\x1bb2\x1bsO \x1bga\x1bs", "H₂O α"),
        (b"\x1b(NmIR\x1b(B ok", "Мир ok"),
        (b"\x1b)N\xed\xc9\xd2\x1b)!E \xe8o", "Мир ö"),
        (b"\x88The \x89end &#x263A; &#x; x", "The end ☺ &#x; x"),
        (b"a\xaf", "a\u{fffd}"),
        (b"e\xe2", "é"),
        (b"Soci\x1bt\xe2e", "Soci\u{fffd}té"),
    ];
    for (bytes, text) in cases {
        assert_eq!(title(' ', bytes), text);
    }
}

#[test]
fn the_bytes_outweigh_a_wrong_label_and_the_caller_outweighs_both() {
    assert_eq!(title('a', "Cafe\u{301}".as_bytes()), "Café");
    assert_eq!(title(' ', "Café".as_bytes()), "Café");
    assert_eq!(title('a', b"Caf\xe2e"), "Café");
    let latin_1 = marc(' ', &[("245", b"10$aCaf\xe9")]);
    assert_eq!(
        Marc::first(&latin_1, Some(Charset::WINDOWS_1252))
            .unwrap()
            .title()
            .unwrap(),
        "Café"
    );
}

#[test]
fn unimarc_has_its_own_tags_and_accents() {
    let record = marc(
        ' ',
        &[
            ("100", b"  $a19940101"),
            ("200", b"1 $aLes mis\xc2erables"),
            ("700", b" 1$aHugo$bVictor"),
        ],
    );
    let summary = summary("unimarc", record);
    assert_eq!(
        (summary.title.unwrap(), summary.author.unwrap()),
        ("Les misérables".into(), "Hugo Victor".into())
    );
}

#[test]
fn unimarc_names_its_charset_in_field_100() {
    let cases: [(&str, &[u8], &str); 10] = [
        ("0103    ", b"\x88Les \x89mis\xc2erables", "Les misérables"),
        ("03      ", b"\xc2et\xc2e", "été"),
        ("0102    ", b"\xed\xc9\xd2 1", "Мир 1"),
        ("0204    ", b"mIR \xc4", "Мир ё"),
        ("0105    ", b"\xa2\xe1\xe2", "άβ"),
        (
            "010302  ",
            b"\x1bnmIR\x0f \xc2e \x1b}\xc9\x1b~\xc2e",
            "Мир é иé",
        ),
        ("0189    ", b"\xcc\xe8\xf0", "Мир"),
        ("79      ", b"\x8c\xa8\xe0", "Мир"),
        ("0199    ", b"\xed\xc9\xd2", "Мир"),
        ("50      ", "\u{88}Le \u{89}thé".as_bytes(), "Le thé"),
    ];
    for (sets, bytes, title) in cases {
        let codes = format!("  $a19940101d1994    m  y0frey{sets}ba");
        let fields = [
            ("001", &b"id7"[..]),
            ("100", codes.as_bytes()),
            ("200", &[b"1 $a", bytes].concat()),
        ];
        let summary = summary("unimarc", marc(' ', &fields));
        assert_eq!(summary.title.as_deref(), Some(title), "{sets}");
        assert_eq!(summary.id.as_deref(), Some("id7"));
    }
}

#[test]
fn words_in_a_charset_that_is_not_named_are_not_taken_for_accents() {
    let text = "Основы гидравлического расчета инженерных сетей";
    let bytes = Charset::from_label("windows-1251").unwrap().encode(text);
    assert_eq!(title(' ', &bytes), text);
}

#[test]
fn non_sort_marks_are_dropped_in_every_encoding() {
    for text in ["\u{88}The \u{89}end", "\u{98}The \u{9c}end"] {
        assert_eq!(title('a', text.as_bytes()), "The end");
    }
    let latin_1 = marc(' ', &[("245", b"10$a\x88Le \x89th\xe9")]);
    let record = Marc::first(&latin_1, Some(Charset::WINDOWS_1252)).unwrap();
    assert_eq!(record.title().unwrap(), "Le thé");
    let xml = summary("xml", "<title>&#x88;The &#137;end</title>");
    assert_eq!(xml.title.unwrap(), "The end");
}

#[test]
fn xml_is_read_as_xml() {
    let cases: [(&[u8], &str); 5] = [
        (
            b"<a><!-- <title>no</title> --><title b='>'>yes</title></a>",
            "yes",
        ),
        (b"<title><![CDATA[a <b> &amp;]]> c</title>", "a <b> &amp; c"),
        (
            b"<a><title/><title>On <i>Salt</i> & sea</title></a>",
            "On Salt & sea",
        ),
        (
            b"<?xml version='1.0' encoding='ISO-8859-2'?><title>\xb3</title>",
            "ł",
        ),
        (b"<HTML><meta a=b><TITLE>Caf&eacute;</title><p>text", "Café"),
    ];
    for (record, title) in cases {
        assert_eq!(summary("xml", record).title.as_deref(), Some(title));
    }
}

#[test]
fn fields_are_found_despite_the_directory() {
    let lines = |directory: &str, data: &str| {
        let page = render(format!("00000nam a2200000   4500{directory}\x1e{data}\x1d").as_bytes())
            .unwrap();
        page.lines().skip(1).collect::<Vec<_>>().join("|")
    };
    let counted_in_characters = lines("001000300000003000200003", "éé\x1eb\x1e");
    assert_eq!(counted_in_characters, "001 éé|003 b");
    assert_eq!(
        lines("001000200002003000200000", "b\x1ea\x1e"),
        "001 a|003 b"
    );
    assert_eq!(
        lines("001000200000003000200007", "a\x1egone\x1eb\x1e"),
        "001 a|003 b"
    );
}

#[test]
fn a_cut_or_oversized_record_is_an_error() {
    let two_fields = marc(' ', &[("001", b"77"), ("245", b"10$aTides")]);
    assert!(render(&two_fields[..50]).is_err());
    assert!(render(b"not MARC").is_err());
    assert!(render(&marc(' ', &vec![("500", &b""[..]); 20_001])).is_err());
}

#[test]
fn xml_and_text_have_titles_too() {
    let marcxml = r#"<?xml version="1.0"?><m:record><m:controlfield tag="001">7</m:controlfield>
        <m:datafield ind1=" " tag = '245'><m:subfield code="a">Salt &amp; s&#xE9;a /</m:subfield></m:datafield></m:record>"#;
    assert_eq!(
        summary("xml", marcxml),
        Summary {
            title: Some("Salt & séa".into()),
            id: Some("7".into()),
            ..Summary::default()
        }
    );
    let dublin_core = summary(
        "xml",
        "<dc><dc:title lang=\"en\">Neap\n tides</dc:title><dc:creator>Moon</dc:creator></dc>",
    );
    assert_eq!(
        (dublin_core.title.unwrap(), dublin_core.author.unwrap()),
        ("Neap tides".into(), "Moon".into())
    );
    assert_eq!(
        summary("sutrs", "Author: Moon\r\nTITLE : Ebb: a life\r\n")
            .title
            .unwrap(),
        "Ebb: a life"
    );
    assert_eq!(summary("usmarc", "junk"), Summary::default());
}

#[test]
fn only_so_much_of_a_record_is_read() {
    let with_note = |length| {
        format!(
            "00000nam a2200037   4500500999900000\x1e{}\x1e",
            "a".repeat(length)
        )
    };
    assert!(render(with_note(2_000_000).as_bytes()).is_ok());
    assert!(render(with_note(2 << 20).as_bytes()).is_err());
    let title_after = |filler: String| summary("xml", filler + "<title>t</title>").title;
    assert!(title_after("<b/>".repeat(9999)).is_some());
    assert!(title_after("<b/>".repeat(10_000)).is_none());
    assert!(title_after(" ".repeat(256 * 1024)).is_none());
}

#[test]
fn the_year_and_the_isbn_are_found_in_marc_21_and_unimarc() {
    let facts = |fields: &[(&str, &[u8])]| {
        let summary = summary("usmarc", marc('a', fields));
        (summary.year, summary.isbn)
    };
    let title: (&str, &[u8]) = ("245", b"10$aTides");
    assert_eq!(
        facts(&[
            ("020", b"  $a0-8044-2957-x (pbk.)"),
            title,
            ("260", b"  $aLeeds,$cc1991.")
        ]),
        (Some(1991), Some("080442957X".into()))
    );
    assert_eq!(
        facts(&[
            ("008", b"910710s1987    nju"),
            ("010", b"  $a2001012345"),
            title
        ]),
        (Some(1987), None)
    );
    assert_eq!(
        facts(&[
            ("010", b"  $a978-2-07-036002-4"),
            ("200", b"1 $aMar"),
            ("210", b"  $d[2003]")
        ]),
        (Some(2003), Some("9782070360024".into()))
    );
}

#[test]
fn an_opac_record_shows_its_work_and_its_holdings() {
    let tag = Tag::context;
    let record = Writer::message(Tag::SEQUENCE, |record| {
        record.nest(tag(1), |work| work.octets(tag(1), book("Ebb")));
        record.nest(tag(2), |holdings| {
            holdings.nest(tag(2), |holding| {
                holding.octets(tag(9), "Main hall");
                holding.octets(tag(11), "GC301 .E2");
                holding.nest(tag(19), |copies| {
                    copies.nest(Tag::SEQUENCE, |copy| {
                        copy.boolean(tag(1), false);
                        copy.octets(tag(2), "1999-05-01");
                    });
                });
            });
        });
    });
    let metadata = Metadata::new(&Url::parse("z39.50r://library.example/db?1").unwrap());
    let render = |content| crate::opac::format().render(content, &metadata);
    assert_eq!(
        render(&record).unwrap(),
        "LDR 00046nam  2200037   4500\n245 10 $a Ebb\n\nHolding 1\n  Location: Main hall\n  \
         Call number: GC301 .E2\n  Not available\n    Available from: 1999-05-01\n"
    );
    assert_eq!(summary("opac", &record).title.unwrap(), "Ebb");
    assert!((0..record.len()).all(|length| render(&record[..length]).is_err()));
}
