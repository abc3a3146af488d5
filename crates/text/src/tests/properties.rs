use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use unicode_segmentation::UnicodeSegmentation;

use super::*;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(5147),
        failure_persistence: None,
        ..Config::default()
    }
}

fn joined(parts: &'static [&'static str], most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(parts), 1..most).prop_map(|parts| parts.concat())
}

#[rustfmt::skip]
const SOUP: &[&str] = &[
    "<", ">", "</", "<!--", "-->", "&", "&amp;", "&eacute", "&#x1b;", ";", "\"", "=", " ", " ", "\r",
    "\n", "\t", "a", "b", "a b", "é", "\u{301}", "문", "語", "'", "\u{feff}", "<p>", "<p id=a>", "</p>",
    "<a href=a>", "</a>", "<br>", "<hr>", "<pre>", "</pre>", "<h1>", "</h1>", "<ol>", "<li>", "</ol>",
    "<table>", "<tr>", "<td>", "<td colspan=3>", "</table>", "<script>", "</script>", "<b hidden>",
    "</b>", "<dd>", "<img alt=a>", "long-enough-to-wrap", "<sup>", "</sup>", "<sub>", "<q>", "</q>", "<del>",
    "</del>", "<math>", "<mfrac>", "<msup>", "<mi>", "</mi>", "<ruby>", "<rt>", "<ol reversed>", "<select>",
    "<option>", "<td rowspan=2>", "<i>", "<iframe>", "<x y='", "(", "²", "€",
];
const FRAGMENTS: &[&str] = &[
    "a",
    "line=1,3",
    "char=3,9",
    ":~:text=a",
    ":~:text=e,b",
    "a:~:text=b-,a,-b&text=문,語&text=a%20b",
];

/// The first match by the letter of the specification, trying every position in turn.
fn slow_search(text: &str, terms: [Option<&str>; 4]) -> Option<(usize, usize)> {
    let [prefix, start, end, suffix] = terms;
    let start = start?;
    let is_boundary = |at| {
        at == text.len()
            || text
                .split_word_bound_indices()
                .any(|(start, _)| start == at)
    };
    let has_prefix = |at: usize| match prefix {
        None => is_boundary(at),
        Some(prefix) => (text[..at].trim_end().strip_suffix(prefix))
            .is_some_and(|before| is_boundary(before.len())),
    };
    let has_suffix = |at: usize| match suffix {
        None => is_boundary(at),
        Some(suffix) => (text[at..].trim_start().strip_prefix(suffix))
            .is_some_and(|after| is_boundary(text.len() - after.len())),
    };
    let is_at = |term, at: usize| text[at..].starts_with(term);
    let mut starts = (0..text.len()).filter(|&at| is_at(start, at) && has_prefix(at));
    starts.find_map(|from| {
        let after = from + start.len();
        let Some(end) = end else {
            return has_suffix(after).then_some((from, after));
        };
        let is_end = |&at: &usize| is_at(end, at) && is_boundary(at) && has_suffix(at + end.len());
        let at = (after..text.len()).find(is_end)?;
        is_boundary(after).then_some((from, at + end.len()))
    })
}

proptest! {
    #![proptest_config(seeded(800))]

    #[test]
    fn text_fragments_agree_with_a_slow_search(
        text in joined(&["a", "a", "b", "a ", "b ", "1", ".", "' ", "_", ";"], 40),
        directives in prop::collection::vec(
            (prop::array::uniform4(joined(&["a", "a", "b", "a b", "1", "."], 3)), any::<[bool; 3]>()),
            1..5,
        ),
    ) {
        let directives = directives.iter().map(|(terms, [has_prefix, has_end, has_suffix])| {
            let [prefix, start, end, suffix] = terms.each_ref().map(String::as_str);
            [has_prefix.then_some(prefix), Some(start), has_end.then_some(end), has_suffix.then_some(suffix)]
        });
        let written = directives.clone().map(|terms| {
            let written = [terms[0].map(|t| format!("{t}-")), terms[1].map(Into::into), terms[2].map(Into::into), terms[3].map(|t| format!("-{t}"))];
            written.into_iter().flatten().collect::<Vec<_>>().join(",")
        });
        let fragment = format!(":~:text={}", written.collect::<Vec<_>>().join("&text="));
        let place = locate(&fragment, Syntax::Plain, Charset::UTF_8, text.as_bytes());
        let found = place.map(|place| (place.start as usize, place.end as usize));
        let matches = directives.filter_map(|terms| slow_search(&text, terms));
        prop_assert_eq!(found, matches.min_by_key(|(start, _)| *start));
    }

    #[test]
    fn tag_soup_and_bad_bytes_keep_every_promise(
        settings: u8,
        fragment in select(FRAGMENTS),
        soup in joined(SOUP, 60),
        noise in prop::collection::vec(any::<u8>(), 0..12),
    ) {
        for settings in [settings, 0] {
            let parts = [&[settings], fragment.as_bytes(), b"\n", &noise, soup.as_bytes(), &noise];
            crate::fuzz::anchors(&parts.concat());
        }
    }

    #[test]
    fn the_same_text_is_found_in_every_charset(
        fragment in select(FRAGMENTS),
        soup in joined(SOUP, 40),
        syntax in select(&[Syntax::Html, Syntax::Plain]),
        label in select(&["utf-16le", "utf-16be", "gb18030"]),
    ) {
        let charset: Charset = label.parse().unwrap();
        let moved = |offset: u64| charset.encode(&soup[..offset as usize]).len() as u64;
        let expected = locate(fragment, syntax, Charset::UTF_8, soup.as_bytes())
            .map(|place| Place { start: moved(place.start), end: moved(place.end), ..place });
        prop_assert_eq!(locate(fragment, syntax, charset, &charset.encode(&soup)), expected);
    }
}
