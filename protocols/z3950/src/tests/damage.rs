//! MARC records that are damaged in each of their parts.

use anyget_core::{Error, Metadata, Url};

use super::script::{book, marc};

/// Three fields have one length, so that a wrong offset can point at a likely field.
const FIELDS: [(&str, &[u8]); 5] = [
    ("001", b"77"),
    ("245", b"10$aTides /$cA. Moon"),
    ("650", b" 0$aSea"),
    ("651", b" 0$aBay"),
    ("700", b"1 $aSun"),
];
const LINES: &str = "001 77|245 10 $a Tides / $c A. Moon|650  0 $a Sea|651  0 $a Bay|700 1  $a Sun";
const BASE: usize = 24 + 5 * 12 + 1;

/// The lines, other than its leader, of a record that stands between two good ones.
fn read(record: &[u8]) -> (String, Option<Error>) {
    let metadata = Metadata::new(&Url::parse("z39.50r://library.example/db?1").unwrap());
    let file = [&book("a"), record, &book("z")].concat();
    let (page, loss) = crate::marc::format()
        .render_partial(&file, &metadata)
        .unwrap();
    let [first, middle, last] = page.split("\n\n").collect::<Vec<_>>()[..] else {
        panic!("{page}")
    };
    assert!(
        first.ends_with("$a a") && last.ends_with("$a z\n"),
        "{page}"
    );
    let lines = middle.lines().filter(|line| !line.starts_with("LDR"));
    (lines.collect::<Vec<_>>().join("|"), loss)
}

fn changed(at: usize, removed: usize, added: &[u8]) -> Vec<u8> {
    let mut record = marc(' ', &FIELDS);
    record.splice(at..at + removed, added.iter().copied());
    record
}

#[track_caller]
fn assert_whole(record: &[u8]) {
    let (lines, loss) = read(record);
    assert_eq!(lines, LINES, "{}", record.escape_ascii());
    assert!(loss.is_none(), "{}", record.escape_ascii());
}

#[test]
fn no_wrong_byte_of_the_leader_a_length_or_an_offset_costs_a_field() {
    let is_tag = |at| (24..BASE - 1).contains(&at) && at % 12 < 3;
    for at in (0..BASE).filter(|&at| !is_tag(at)) {
        for byte in b"0123456789 x-\0\n\x1d\x1e\x1f\xff" {
            assert_whole(&changed(at, 1, &[*byte]));
        }
    }
}

#[test]
fn nor_does_a_wrong_number() {
    let length = marc(' ', &FIELDS).len();
    let with_the_next = format!("{:05}", length + book("z").len());
    for at in [0, 12, 24 + 7, 48 + 7, 72 + 7] {
        for number in ["00000", "99999", "     ", "00024", "00032", &with_the_next] {
            assert_whole(&changed(at, 5, number.as_bytes()));
        }
    }
    assert_whole(&changed(0, 24, &[b'?'; 24]));
}

#[test]
fn nor_does_a_byte_more_or_less_in_the_leader_or_a_number() {
    for at in [3, 10, 19, 24 + 5, 48 + 3, 48 + 9, 72 + 11] {
        assert_whole(&changed(at, 1, b""));
        assert_whole(&changed(at, 0, b"0"));
    }
}

#[test]
fn nor_does_a_wrong_terminator() {
    let end = marc(' ', &FIELDS).len() - 1;
    for at in [BASE - 1, BASE + 2, end] {
        assert_whole(&changed(at, 1, b"#"));
    }
    for at in [BASE - 1, end - 1, end] {
        assert_whole(&changed(at, 1, b""));
    }
}

#[test]
fn damage_to_a_field_or_its_tag_stays_there() {
    let cases = [
        (changed(48, 1, b"\n"), "650", "\u{fffd}50"),
        (changed(BASE + 8, 1, b"\x1e"), "Tides", "T\x1edes"),
        (changed(BASE + 8, 1, b"\x1d"), "Tides", "T\x1ddes"),
        (changed(BASE + 8, 3, b""), "Tides", "Ts"),
        (changed(BASE + 47, 1, b"#"), "Sun", "Sun#"),
        (changed(BASE + 8, 1, b""), "Tides", "Tdes"),
        (changed(72, 12, b""), "700", "???"),
    ];
    for (record, before, after) in cases {
        assert_eq!(read(&record).0, LINES.replace(before, after));
    }
}

#[test]
fn what_is_lost_is_named_in_place_and_is_an_error() {
    let whole = marc(' ', &FIELDS);
    let cases = [
        (
            whole[..BASE + 10].to_vec(),
            "001 77|245 10 $a Tid|(missing or cut short: 245 650 651 700)",
            "field 245 of MARC record 2 is missing or cut short",
        ),
        (
            changed(BASE + 3, 21, b""),
            "001 77|650  0 $a Sea|651  0 $a Bay|700 1  $a Sun|(missing or cut short: 245)",
            "field 245 of MARC record 2 is missing or cut short",
        ),
        (
            b"The server is down for the night.\n".to_vec(),
            "(record 2 is not well-formed MARC, or is too large)",
            "record 2 is not well-formed MARC, or is too large",
        ),
    ];
    for (record, expected, message) in cases {
        let (lines, loss) = read(&record);
        assert_eq!((&*lines, loss.unwrap().message()), (expected, message));
    }
}

#[test]
fn numbers_may_outgrow_their_places() {
    let long = "a".repeat(100_000);
    let mut record = marc(
        ' ',
        &[("001", b"7"), ("002", long.as_bytes()), ("003", b"8")],
    );
    record.remove(0);
    assert_eq!(read(&record).0, format!("001 7|002 {long}|003 8"));
}

#[test]
fn an_unusual_entry_map_is_followed() {
    let record = b"00054nam  2200047   34100010030000x0030030003x\x1e77\x1eab\x1e\x1d";
    assert_eq!(read(record).0, "001 77|003 ab");
}
