use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::script::*;
use crate::ber::{Element, Tag, Writer};
use crate::fuzz;
use crate::marc::Marc;

fn damaged(mut bytes: Vec<u8>, damage: &[(Index, u8)]) -> Vec<u8> {
    for (place, byte) in damage {
        *place.get_mut(&mut bytes) = *byte;
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(3950),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn elements_read_back(tag: u32, number: i64, shift in 0..64, octets in vec(any::<u8>(), 0..300)) {
        let written = Writer::message(Tag::context(tag), |out| {
            out.octets(Tag::context(tag), &octets);
            out.integer(Tag::INTEGER, number >> shift);
        });
        let element = Element::parse(&written).unwrap();
        prop_assert_eq!(element.child(Tag::context(tag)).unwrap().octets(), octets);
        prop_assert_eq!(element.child(Tag::INTEGER).unwrap().integer(), Ok(number >> shift));
    }

    #[test]
    fn marc_fields_read_back(texts in vec("[a-zéß中 ]{0,40}", 0..20)) {
        let fields: Vec<_> = texts.iter().map(|text| ("009", text.as_bytes())).collect();
        let record = Marc::first(&marc('a', &fields), None).unwrap();
        prop_assert_eq!(record.fields.into_iter().map(|field| field.head).collect::<Vec<_>>(), texts);
    }

    #[test]
    fn damaged_replies_cause_no_panic(damage in vec(any::<(Index, u8)>(), 1..4)) {
        for reply in [init().1, search(3).1, refusal(13), records(&[usmarc(&book("a")), sutrs("b"), surrogate(14)])] {
            fuzz::ber(&damaged(reply, &damage));
        }
    }

    #[test]
    fn damaged_records_and_queries_cause_no_panic(damage in vec(any::<(Index, u8)>(), 1..4)) {
        let samples = [
            marc(' ', &[("001", b"7"), ("245", b"10$a\xe2e\x1b(Sabc\x1b(3abc\x1b)4\xc1\x1b(2ab&#x41;")]),
            br#"<datafield tag="245"><subfield code="a">&#65;&amp;</subfield><title>t"#.to_vec(),
            br#"<?xml version="1.0"?><collection xmlns:m="a"><m:r><![CDATA[b]]></m:r></collection>"#.to_vec(),
            br#"@prox 0 1 1 2 k 2 @attr gils 1=4 "a\x41" @term numeric 5"#.to_vec(),
        ];
        for sample in samples {
            fuzz::record(&damaged(sample, &damage));
        }
    }
}
