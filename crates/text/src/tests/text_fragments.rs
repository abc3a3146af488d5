use super::*;

/// The document with brackets around what matched.
#[track_caller]
fn marked(directives: &str, syntax: Syntax, document: &str) -> String {
    let fragment = format!(":~:text={directives}");
    let mut marked = document.to_owned();
    if let Some(place) = locate(&fragment, syntax, Charset::UTF_8, document.as_bytes()) {
        let matched = place.matched().unwrap();
        marked.insert(matched.end as usize, ']');
        marked.insert(matched.start as usize, '[');
    }
    marked
}

/// Each document has brackets around the match that is expected, if any.
#[track_caller]
fn check(syntax: Syntax, cases: &[(&str, &str)]) {
    for (directives, expected) in cases {
        let document = expected.replace(['[', ']'], "");
        assert_eq!(
            marked(directives, syntax, &document),
            *expected,
            "{directives}"
        );
    }
}

#[test]
fn case_accents_and_width_are_ignored() {
    check(
        Syntax::Plain,
        &[
            ("cafe", "un [CAFÉ]."),
            ("CAFÉ", "un [cafe\u{301}] noir"),
            ("strasse", "die [Straße]"),
            ("stras,-se", "die Straße"),
            ("office", "an [oﬃce]"),
            ("oeuvre", "une [Œuvre]"),
            ("lodz", "[Łódź]"),
            ("οδος", "[ΟΔΌΣ]"),
            ("мой", "мои [МОЙ]"),
            ("don't", "I [don’t]"),
            ("abc", "[ＡＢＣ]"),
            ("hyphen", "[hy\u{ad}phen]"),
            ("한국", "[\u{1112}\u{1161}\u{11ab}\u{1100}\u{116e}\u{11a8}]"),
            ("하,-ㄴ", "한"),
        ],
    );
}

#[test]
fn terms_start_and_end_on_word_boundaries() {
    check(
        Syntax::Plain,
        &[
            ("cat", "concatenate cats cat_1 cat's [cat]."),
            ("3", "3.14 1,3 x3 [3], 4"),
            ("cat", "'[cat]'"),
            ("end.", "end.x [end.]"),
            ("con-,cat,-enate", "con[cat]enate"),
            ("on-,cat", "concat"),
            ("cat,-en", "catenate"),
            ("ca,e", "cat e ca the"),
            ("京都", "東[京都]に"),
            ("대한민국", "대한민국은 [대한민국] 헌법"),
            ("a+b", "a b [a+b]"),
        ],
    );
}

#[test]
fn ranges_and_context_go_on_to_later_candidates() {
    check(
        Syntax::Plain,
        &[
            (
                "stands%20for,scouts",
                "BSA [stands\r\n  for Boy Scouts] scouts",
            ),
            (
                "most%20tweeted-about%20celebrities",
                "the [most tweeted-about celebrities]",
            ),
            ("b-,x", "a x, b, x, b \n [x]"),
            ("x,-b", "x a x, b [x] b"),
            ("p-,s,e,-f", "s e f p [s e s e] f"),
            ("a,a", "[a b a] a"),
            ("a,a", "a"),
            ("e,s", "s e"),
            ("a%20a-,b", "a a a [b]"),
            ("a%20a%20b", "a a [a a b]"),
            ("a-,a,-a", "a [a] a"),
            ("a%2Cb%26c%2D", "[a,b&c-]"),
        ],
    );
}

#[test]
fn the_earliest_match_in_the_document_wins() {
    check(
        Syntax::Plain,
        &[
            ("c&text=a", "[a] b c"),
            ("b&text=a,d", "[a b c d]"),
            ("b&text=a,z", "a [b] c d"),
            ("b&text=a%20b%20c", "[a b c] d"),
            ("a,c&text=a", "[a b c] d"),
            ("&other=a&text=a,b,c&text=b", "a [b] c"),
            ("%20", "a b"),
        ],
    );
}

#[test]
fn html_is_matched_as_it_is_shown() {
    check(
        Syntax::Html,
        &[
            ("a%20b", "<p>a</p><p>b</p>[a <b>b]</b>"),
            ("a%20b", "a<hr>b<td>a<td>b<li>[a<br>b]"),
            ("ab", "<i>[a</i><!-- -->b]"),
            ("a", "a<i>b</i> [a]<p>b"),
            ("a,b", "<p>[a</p>\n<p>b]</p>"),
            ("a-,b,-c", "<h1>a</h1> <p>[b]</p> <p>c"),
            ("été", "l&rsquo; [&Eacute;t&#xe9;]!"),
            ("R%26D", "[R&D] "),
            ("R%26D", "[R&ampD]"),
            ("1%20<%202", "[1 < 2]"),
            ("<", "a [<]"),
            ("a%20b", "[a&nbsp;\n b]"),
            ("it's", "[it&#146;s]"),
            ("<b>%26lt;", "<xmp>[<b>&lt;]</xmp>"),
        ],
    );
}

#[test]
fn hidden_text_is_skipped() {
    for hidden in [
        "<title>x</title>",
        "<script>x</script>",
        "<style>x</style>",
        "<!-- x -->",
        "<img alt=x hidden>",
        "<template><p>x</template>",
        "<select><option>x</select>",
        "<div hidden><div>x</div>x</div>",
        "<span style='color: red; DISPLAY : none !important'><span>x</span> x</span>",
        "<p hidden>x<p>",
        "<ul><li hidden>x<ul><li>x</ul>x<li>",
        "<div><span hidden>x</div>",
        "<table><tr hidden><td>x<tr><td>",
    ] {
        check(Syntax::Html, &[("x", &format!("{hidden} [x]"))]);
    }
    check(
        Syntax::Html,
        &[
            ("x", "<p hidden=until-found>[x]"),
            ("x", "<body style=display:none>[x]"),
        ],
    );
}

#[test]
fn the_id_is_the_fallback() {
    let html = "<p id=sec>one <p>two";
    assert_eq!(cut("sec:~:text=two", Syntax::Html, html), Some("two"));
    assert_eq!(cut("sec:~:text=six", Syntax::Html, html), Some(html));
    assert_eq!(cut("line=1:~:text=c", Syntax::Plain, "a\nb"), Some("b"));
}

#[test]
fn a_match_is_reported_as_soon_as_its_word_is_over() {
    let mut html = finder(":~:text=cat&text=dog", Syntax::Html);
    assert_eq!(html.feed(b"<p>a cat"), None);
    assert_eq!(html.feed(b"</p>").unwrap().matched(), Some(5..8));
    let place = finder(":~:text=a,c", Syntax::Plain).feed(b"a b c\n");
    assert_eq!(place.unwrap().end(), Some(5));
}

/// A search that went back after each failure would take ten thousand million steps here.
#[test]
fn a_repetitive_text_and_term_are_read_once() {
    let term = "a%20".repeat(10_000);
    let text = "a ".repeat(500_000) + "b ";
    let place = finder(&format!(":~:text={term}b"), Syntax::Plain).feed(text.as_bytes());
    assert_eq!(place.unwrap().start(), 980_000);
}

#[test]
fn the_first_64_directives_are_all_tried() {
    let directives: Vec<_> = (0..65)
        .map(|n| format!("text=the-,cat%20sat,-on%20{n}"))
        .collect();
    let fragment = format!(":~:{}", directives.join("&"));
    let text = "the cat sat on it ".repeat(1000) + "the cat sat on 64, the cat sat on 63.";
    assert_eq!(cut(&fragment, Syntax::Plain, &text), Some("cat sat on 63."));
}
