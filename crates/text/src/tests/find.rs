use crate::find_words;

fn found<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let places = text
        .char_indices()
        .map(|(at, c)| (c, at..at + c.len_utf8()));
    find_words(places, words).map(|range| &text[range])
}

#[test]
fn case_accents_and_white_space_are_ignored() {
    for (text, words, expected) in [
        ("concatenate", "CAT", Some("cat")),
        ("un CAFÉ noir", "cafe", Some("CAFÉ")),
        ("un cafe\u{301} noir", "café", Some("cafe\u{301}")),
        ("Große Straße", "strasse", Some("Straße")),
        ("one \n\t two", " one two ", Some("one \n\t two")),
        ("aaab", "aab", Some("aab")),
        ("한글 문서", "글", Some("글")),
        ("onetwo", "one two", None),
        ("anything", " ", None),
    ] {
        assert_eq!(found(text, words), expected, "{words:?} in {text:?}");
    }
}
