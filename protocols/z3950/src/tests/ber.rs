use super::script::{hex, nested};
use crate::ber::{BerError, Element, Framer, MAX_MESSAGE, Oid};
use crate::pdu::request;
use crate::syntax::Syntax;

const MAX_DEPTH: usize = 64;

fn frame(bytes: &[u8]) -> Result<Option<usize>, BerError> {
    Framer::default().advance(bytes)
}

#[test]
fn the_end_is_found_under_either_kind_of_length() {
    assert_eq!(
        frame(&hex("b5 80  04 02 0000  a1 03 80 01 00  0000  ff")),
        Ok(Some(13))
    );
    assert_eq!(frame(&hex("b5 84 00000004  a1 80 0000")), Ok(Some(10)));
    assert_eq!(frame(&hex("b5 80  04 02 0000")), Ok(None));
}

#[test]
fn broken_structure_is_refused() {
    for bytes in [
        "b5 02 04 05",
        "b5 80 04 80",
        "b5 02 0000",
        "b5 02 a1 80 0000",
        "bf ffffffffff 01",
    ] {
        assert!(
            matches!(frame(&hex(bytes)), Err(BerError::Malformed(_))),
            "{bytes}"
        );
    }
}

#[test]
fn depth_and_size_have_exact_limits() {
    let deep = |depth| nested(&vec!["a0"; depth].join(" "), b"");
    assert_eq!(frame(&deep(MAX_DEPTH)), Ok(Some(4 * MAX_DEPTH)));
    assert_eq!(frame(&deep(MAX_DEPTH + 1)), Err(BerError::TooDeep));
    assert_eq!(frame(&hex("b5 83 fffffb")), Ok(None));
    assert_eq!(frame(&hex("b5 83 fffffc")), Err(BerError::TooLarge));
    let piece = [hex("04 83 100000"), vec![0; 1 << 20]].concat();
    let endless = [hex("b5 80"), piece.repeat(MAX_MESSAGE >> 20)].concat();
    assert_eq!(frame(&endless), Err(BerError::TooLarge));
}

#[test]
fn a_string_may_come_in_pieces() {
    assert_eq!(
        Element::parse(&hex("a1 80  04 01 61  24 03 04 01 62  0000"))
            .unwrap()
            .octets(),
        b"ab"
    );
}

#[test]
fn identifiers_read_as_they_are_written() {
    let bytes = hex("06 08 2a8648ce13056d0a");
    let oid = Element::parse(&bytes).unwrap().oid().unwrap();
    assert_eq!(oid.to_string(), "1.2.840.10003.5.109.10");
    assert_eq!(Oid::parse("1.2.840.10003.5.109.10"), Some(oid));
    assert_eq!(Oid::parse("1.40"), None);
}

#[test]
fn requests_have_the_standards_bytes() {
    assert_eq!(
        request::init(None),
        hex("b4 1c  83 02 05e0  84 02 06c0  85 03 100000  86 04 00f00000  9f6f 06 616e79676574")
    );
    assert_eq!(
        request::present(200, 1, &Syntax::parse("SUTRS").unwrap(), Some(b"F")),
        hex(
            "b8 20  9f1f 07 64656661756c74  9e 02 00c8  9d 01 01  b3 03 80 01 46  9f68 07 2a8648ce130565"
        )
    );
}
