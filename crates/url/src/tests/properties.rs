use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::check::Checker;
use crate::invisible::is_invisible;
use crate::{Url, percent};

#[rustfmt::skip]
const STARTS: &[&str] = &[
    "", "http://", "http://h/", "HTTPS:", "ftp://", "ftp://u:p@h/", "gopher://h", "gopher://h/1",
    "news:", "nntp://h/", "file:", "file:///", "x:", "x:/", "x://",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "/", "/", "//", "\\", ".", "..", ":", "@", "?", "#", "%", "%2e", "%2F", "%25", "%41", "%7e",
    "%2d", "%C3", "%a9", "4", "1", "0x", "80", "a", "B", "-", ",", "&", "=", "~", ":~:", "text=",
    "xn--", "[", "]", "[::1]", "<", ">", "\"", " ", "\t", "\n", "\0", "é", "ß", "한", "\u{430}",
    "א", "。", "／", "\u{AD}", "\u{202E}", "\u{301}",
];

/// Texts that are nearly URLs, which reach far deeper into the parser than noise does.
fn text() -> impl Strategy<Value = String> {
    let piece = prop_oneof![
        20 => select(PIECES).prop_map(str::to_owned),
        1 => any::<char>().prop_map(String::from),
    ];
    (select(STARTS), prop::collection::vec(piece, 0..10))
        .prop_map(|(start, pieces)| start.to_owned() + &pieces.concat())
}

fn any_url() -> impl Strategy<Value = Url> {
    text().prop_filter_map("not a URL", |text| Url::parse(&text).ok())
}

/// Equal texts are not enough: the parts must lie where a fresh parse finds them.
fn assert_reparses(url: &Url) {
    let again = Url::parse(url.as_str()).unwrap();
    assert_eq!(again.as_str(), url.as_str());
    assert!(url.as_str().bytes().all(|b| b.is_ascii_graphic()));
    assert_eq!((again.host(), again.port()), (url.host(), url.port()));
    assert_eq!(
        (again.user(), again.password()),
        (url.user(), url.password())
    );
    assert_eq!((again.path(), again.query()), (url.path(), url.query()));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1738),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_a_sound_url_or_a_printable_error(base in any_url(), text in text()) {
        for result in [Url::parse(&text), Url::guess(&text), base.join(&text)] {
            match result {
                Ok(url) => assert_reparses(&url),
                Err(error) => {
                    prop_assert!(error.text().get(error.span()).is_some());
                    prop_assert!(!error.to_string().contains(char::is_control));
                }
            }
        }
    }

    #[test]
    fn edits_give_a_sound_url(url in any_url(), text in text()) {
        assert_reparses(&url.with_path(&text));
        assert_reparses(&url.with_query(Some(&text)).with_fragment(Some(&text)));
    }

    #[test]
    fn normalising_twice_changes_nothing(url in any_url()) {
        let normal = url.normalize();
        assert_reparses(&normal);
        prop_assert_eq!(normal.text_directives(), url.text_directives());
        prop_assert_eq!(normal.normalize(), normal);
    }

    #[test]
    fn the_display_form_leads_back(url in any_url()) {
        let url = url.without_password();
        let shown = url.readable();
        prop_assert!(!shown.contains(is_invisible));
        prop_assert_eq!(Url::parse(&shown).unwrap().normalize(), url.normalize());
    }

    #[test]
    fn findings_are_printable(url in any_url()) {
        for finding in Checker::new().check(&url) {
            prop_assert!(!finding.to_string().contains(|c| c != ' ' && is_invisible(c)));
        }
    }

    #[test]
    fn any_name_survives_a_path(name in any::<Vec<u8>>()) {
        let url = Url::parse(&format!("ftp://h/{}", percent::encode_segment(&name))).unwrap();
        let segments: Vec<_> = url.path_segments().map(percent::decode).collect();
        prop_assert_eq!(segments, [name]);
    }
}
