//! Properties of the parsers of headers.

use anyget_core::Timestamp;
use anyget_url::percent;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::content_range::ContentRange;
use crate::{date, disposition};

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(9110), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_date_reads_back(seconds in 0..200_000_000_000i64) {
        let time = Timestamp::from_unix(seconds).unwrap();
        prop_assert_eq!(date::parse(&date::format(time)), Some(time));
    }

    #[test]
    fn a_damaged_date_is_none_or_a_time_in_utc(at in 0..29usize, junk in "\\PC{0,3}") {
        let mut text = "Sun, 06 Nov 1994 08:49:37 GMT".to_owned();
        text.replace_range(at..=at, &junk);
        prop_assert!(date::parse(&text).is_none_or(Timestamp::is_utc));
    }

    #[test]
    fn a_part_is_never_empty_or_past_the_total(text in "(bytes[ =])?([0-9]{1,20}-[0-9]{1,20}|\\*)(/([0-9]{1,20}|\\*))?") {
        if let Some(ContentRange { part: Some(part), total }) = ContentRange::parse(&text) {
            prop_assert!(!part.is_empty() && total.is_none_or(|total| part.end <= total));
        }
    }

    #[test]
    fn any_name_survives_either_spelling(name in "[ -~é한]{1,20}") {
        let quoted = name.replace('\\', "\\\\").replace('"', "\\\"");
        let encoded = percent::encode_component(name.as_bytes());
        for header in [format!("a; filename=\"{quoted}\"; b=c"), format!("a; filename*=utf-8''{encoded}; b=c")] {
            prop_assert_eq!(disposition::file_name(header.as_bytes()), Some(name.clone()));
        }
    }

    #[test]
    fn any_disposition_gives_a_name_or_none(header in "(filename\\*?|[=;\"\\\\' %]|utf-8|\\PC){0,12}") {
        prop_assert_ne!(disposition::file_name(header.as_bytes()), Some(String::new()));
    }
}
