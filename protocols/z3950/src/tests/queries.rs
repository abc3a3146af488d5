use anyget_core::Charset;

use super::script::hex;
use crate::ber::{Framer, Tag, Writer};
use crate::pdu::request;
use crate::query::Query;

fn parse(text: &str) -> Query {
    Query::parse(text.as_bytes()).unwrap()
}

#[test]
fn a_known_record_is_found_by_doc_id_and_urx() {
    let written = Writer::message(Tag::context(21), |out| Query::document(b"1").write(out));
    let expected = "b5 2c a1 2a  06 07 2a8648ce130301  a0 1f bf66 1c  bf2c 15
        30 09 9f78 01 01 9f79 02 0408  30 08 9f78 01 04 9f79 01 68  9f2d 01 31";
    assert_eq!(written, hex(expected));
}

#[test]
fn spellings_of_one_query_agree() {
    let cases = [
        ("café  noir", "@attr 1=1016 @and café noir"),
        (
            r#"a "b c""#,
            "@and @attr 1=1016 a @attr 1=1016 @attr 4=1 {b c}",
        ),
        (
            "@attr 1=4 @or a @attr 1=5 b",
            "@attrset Bib-1 @or @attr 1=4 a @attr 1=5 b",
        ),
        ("@attrset gils x", "@attrset 1.2.840.10003.3.5 x"),
        (r"@not \@a \x41\101\ ", r#"@not "@a" "AA ""#),
    ];
    for (one, other) in cases {
        assert_eq!(parse(one), parse(other), "{one}");
    }
    assert_ne!(parse("@and a b"), parse("@or a b"));
}

#[test]
fn a_charset_changes_terms_and_not_the_notation() {
    // In Shift JIS the second byte of this character is a backslash.
    assert_eq!(
        parse("@attr 1=4 表")
            .encoded_in(Charset::SHIFT_JIS)
            .unwrap(),
        parse(r"@attr 1=4 \x95\x5c")
    );
    let error = parse("tide 한글").encoded_in(Charset::CP437).unwrap_err();
    assert!(error.message().starts_with("\"한\" can't be"), "{error}");
}

#[test]
fn a_mistake_is_named() {
    let too_deep = "@and a ".repeat(51) + "b";
    let too_many = (1..=33)
        .map(|kind| format!("@attr {kind}=1 "))
        .collect::<String>()
        + "a";
    let cases = [
        (r#""""#, "no words"),
        ("@and a", "ends where a term"),
        ("@attr 1=4 a b", "`b` is left over"),
        ("@attr title a", "`title` stands where an attribute"),
        ("@near a b", "`@near` is not"),
        ("@and a \"b", "closing `\"`"),
        ("@term numeric x", "a number"),
        ("@prox 0 x", "a distance"),
        (&too_deep, "more than 50 deep"),
        (&too_many, "more than 32 attributes"),
    ];
    for (text, complaint) in cases {
        let error = Query::parse(text.as_bytes()).unwrap_err();
        assert!(error.contains(complaint), "{text}: {error}");
    }
}

#[test]
fn the_largest_queries_stay_within_the_depth_that_we_accept() {
    for text in ["a ".repeat(5000), "@and a ".repeat(50) + "@attr 1=title b"] {
        let message = request::search(&[b"db".into()], &parse(&text));
        assert_eq!(Framer::default().advance(&message), Ok(Some(message.len())));
    }
}
