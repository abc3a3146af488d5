use anyget_core::Url;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::script::{diagnostic, hit, hit_with, records, text};
use crate::target::{Document, Target, Wanted, document_url};
use crate::wire::element::{Reader, Writer};

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(210),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn elements_read_back(tag: u64, value in vec(any::<u8>(), 0..300)) {
        let written = Writer::default().bytes(tag, &value).finish();
        prop_assert_eq!(Reader::new(&written).element(), Ok(Some((tag, &value[..]))));
    }

    #[test]
    fn any_id_survives_its_url(kind in vec(any::<u8>(), 1..8), id in vec(any::<u8>(), 1..60)) {
        let url = document_url(&Url::parse("wais://wais.example/db").unwrap(), &kind, &id);
        let url = Url::parse(url.as_str()).unwrap().normalize();
        let wanted = Wanted::Document(Document { kind, id, stated_length: None });
        prop_assert_eq!(Target::parse(&url).unwrap().wanted, wanted);
    }

    #[test]
    fn damaged_replies_and_descriptions_cause_no_panic(damage in vec(any::<(Index, u8)>(), 1..5)) {
        let dated = hit_with(b"b", b"\x7a\x06940317\x81\x04\x06\x81\x05\x03URL");
        let reply = records(&[hit("a", 3), dated, text(b"words"), diagnostic("S1", "no")]);
        let source = br#"(:source :ip-name "a.example" :tcp-port 21 :database-name "d" :k (a b))"#;
        for mut bytes in [reply[25..].to_vec(), source.to_vec()] {
            for (place, byte) in &damage {
                *place.get_mut(&mut bytes) = *byte;
            }
            crate::fuzz::reply(&bytes);
        }
    }
}
