use std::io::BufRead;

use super::{Client, exchange, unhex};
use crate::protocol::z3950::ber::{
    EXTERNAL, GENERAL_STRING, INTEGER, SEQUENCE, Unreadable, VISIBLE_STRING, Value,
};
use crate::{Document, Z3950Mock};

pub(super) const INIT: &str = "b412 830205e0 840206c0 8503010000 8603010000";

/// For the doc-id `1` in the database `Default`, as the result set `1`.
pub(super) const SEARCH: &str = "b649 8d0100 8e0101 8f0100 900101 910131 b20a 9f6907 44656661756c74
    b52c a12a 06072a8648ce130301 a01f bf661c bf2c15 3008 9f780104 9f790168 3009 9f780101 9f79020408 9f2d0131";

pub(super) fn present(start: u8, syntax: u8) -> String {
    format!("b814 9f1f0131 9e01{start:02x} 9d0101 9f6807 2a8648ce1305{syntax:02x}")
}

fn ask(client: &mut Client, request: &[u8]) -> (Value, Vec<u8>) {
    client.send(request);
    let mut bytes = Vec::new();
    loop {
        let count = client.0.fill_buf().unwrap().len();
        assert!(count > 0, "the mock closed");
        bytes.extend(client.bytes(count));
        if let Ok((value, _)) = Value::decode(&bytes) {
            return (value, bytes);
        }
    }
}

fn library() -> Z3950Mock {
    let library = Z3950Mock::start();
    library.document(
        "Default",
        Document::new("Tides", "High water.\n").author("Ann"),
    );
    library
}

#[test]
fn a_record_comes_in_either_kind_of_length() {
    for is_indefinite in [false, true] {
        let library = library();
        if is_indefinite {
            library.indefinite_lengths();
        }
        let mut client = Client::to(library.address());
        let mut ask = |request: &str| ask(&mut client, &unhex(request));
        assert_eq!(ask(INIT).0.number(12), Some(1));
        assert_eq!(ask(SEARCH).0.number(23), Some(1));
        let mut record = |syntax| {
            let (reply, bytes) = ask(&present(1, syntax));
            assert_eq!(bytes[1] == 0x80, is_indefinite);
            reply
                .get(28)
                .unwrap()
                .get(SEQUENCE)
                .unwrap()
                .get(1)
                .unwrap()
                .children()[0]
                .clone()
        };
        let text = record(101).get(EXTERNAL).unwrap().get(0).unwrap().clone();
        assert_eq!(text.get(GENERAL_STRING).unwrap().bytes, b"High water.\n");
        let marc = record(10)
            .get(EXTERNAL)
            .unwrap()
            .get(1)
            .unwrap()
            .bytes
            .clone();
        assert!(
            marc.starts_with(b"00110nam a2200073   4500001000200000100000800002")
                && marc.len() == 110
        );
        assert_eq!(record(99).get(SEQUENCE).unwrap().number(INTEGER), Some(239));
        assert_eq!(
            ask(&present(2, 10)).0.get(130).unwrap().number(INTEGER),
            Some(13)
        );
        let heard = [
            "init",
            "search Default @attr 4=104 @attr 1=1032 1",
            "present 1+1 sutrs",
        ];
        assert_eq!(library.requests()[..3], heard);
    }
}

#[test]
fn nothing_is_searched_without_the_login() {
    let library = library();
    library.require_login("ann", "hush");
    assert_eq!(
        ask(&mut Client::to(library.address()), &unhex(SEARCH))
            .0
            .tag,
        48.into()
    );
    for (login, result) in [("ann/hush", 1), ("ann/hash", 0)] {
        let init = Value::constructed(
            20,
            [Value::constructed(
                7,
                [Value::primitive(VISIBLE_STRING, login)],
            )],
        );
        assert_eq!(
            ask(&mut Client::to(library.address()), &init.encode(false))
                .0
                .number(12),
            Some(result)
        );
    }
    assert!(!format!("{:?}", library.transcript()).contains("hush"));
}

#[test]
fn ascii_is_taken_for_http() {
    assert!(exchange(library().address(), "0000000019z2wais \r\n\r\n").starts_with("HTTP/1.1 400"));
}

#[test]
fn ber_is_bounded_and_its_integers_stay_positive() {
    assert_eq!(
        Value::decode(&[0xa0, 0x80].repeat(1000)).unwrap_err(),
        Unreadable::Malformed
    );
    assert_eq!(
        Value::decode(&unhex("a084ffffffff00")).unwrap_err(),
        Unreadable::Unfinished
    );
    for (number, bytes) in [
        (0, "020100"),
        (127, "02017f"),
        (128, "02020080"),
        (65536, "0203010000"),
    ] {
        assert_eq!(Value::integer(INTEGER, number).encode(false), unhex(bytes));
    }
}
