use super::*;
use crate::{Page, Style};

fn page(html: &str, fragment: &str) -> Page {
    Page::render(html, &url(fragment), 24).unwrap()
}

#[track_caller]
fn check(html: &str, lines: &[&str]) {
    assert_eq!(page(html, "").text(), lines.join("\n") + "\n");
}

#[test]
fn words_fill_lines() {
    check(
        "  The quick\r\n brown <b>fox</b> jumps over the la<i>zy</i> dog<p>Next<br>line<br><br><br>end",
        &[
            "The quick brown fox",
            "jumps over the lazy dog",
            "",
            "Next",
            "line",
            "",
            "end",
        ],
    );
    check(
        "a http://h.example/a/very/long/word b",
        &["a", "http://h.example/a/very/long/word", "b"],
    );
    check(
        "日本語の文章には空白がないので文字で折り返す。",
        &["日本語の文章には空白がな", "いので文字で折り返す。"],
    );
    assert_eq!(page("<p> </p>", "").text(), "");
}

#[test]
fn a_page_of_1993_is_laid_out() {
    let html = "<HEADER><TITLE>The  Web\n</TITLE><NEXTID N=55></HEADER><BODY><H1>Web</H1>Intro.\
        <DL><DT><A NAME=1 HREF=What.html>What</A><DD>Pointers to the world of online information\
        <DT>Help<DD>None</DL><XMP>\r\n<a>\t&amp;\r\n\r\n b</XMP><HR><ADDRESS>TBL</ADDRESS>";
    check(
        html,
        &[
            "Web",
            "===",
            "",
            "Intro.",
            "",
            "What",
            "    Pointers to the",
            "    world of online",
            "    information",
            "Help",
            "    None",
            "",
            "<a>     &amp;",
            "",
            " b",
            "",
            "________________________",
            "",
            "TBL",
        ],
    );
    assert_eq!(page(html, "").title(), Some("The Web"));
}

#[test]
fn lists_nest_and_count() {
    check(
        "<ol start=9><li><p>one item that has to be wrapped<li>two<ul><li>in</ul><li value=20>x</ol>y",
        &[
            " 9. one item that has to",
            "    be wrapped",
            "",
            "10. two",
            "      * in",
            "20. x",
            "",
            "y",
        ],
    );
}

#[test]
fn tables_that_fit_get_columns() {
    let html = "<table><tr><th>Name<th>Size<th>X<tr><td>문화<td><td><a href=y>y</a>\
        <tr><td colspan=2>both<td>z<tr><td><td>1234567</table>after";
    check(
        html,
        &[
            "Name  Size     X",
            "문화           y",
            "both           z",
            "      1234567",
            "",
            "after",
        ],
    );
    let page = page(html, "");
    assert_eq!(&page.text()[page.links()[0].range()], "y");
    check(
        "<table><tr><td>a<td>long long long long<tr><td>long long long<td>b</table>",
        &["a  long long long long", "long long long  b"],
    );
}

#[test]
fn one_long_cell_does_not_spoil_a_table() {
    check(
        "<table><tr><td>a<td>long long long<tr><td>abc<td>b<tr><td>long long long<td>c</table>",
        &["a    long long long", "abc  b", "long long long  c"],
    );
}

#[test]
fn links_know_their_label_and_target() {
    let page = page(
        "<base href=/b/>Some words before <a href=' x?a=1&amp;b\n'> a wrapped label </a>\
         <a href=empty></a><a href=//o.example/><img src=i></a> <a href=#n><img alt=Up><a name=n>no\
         <frame name=menu src=m.html>",
        "",
    );
    let describe =
        |link: &crate::Link| format!("{} {}", &page.text()[link.range()], link.url().unwrap());
    assert_eq!(
        page.links().iter().map(describe).collect::<Vec<_>>(),
        [
            "a\nwrapped label http://h.example/b/x?a=1&b",
            "[image] http://o.example/",
            "[Up] http://h.example/b/#n",
            "[frame: menu] http://h.example/b/m.html",
        ]
    );
}

#[test]
fn the_anchor_is_placed_in_the_text() {
    let html = "<h1>Caf&eacute;</h1><ul><li>one<li id=b>two words that <b>go on</b> and on</ul><a name=z></a>";
    let from = |fragment| {
        let page = page(html, fragment);
        page.text()[page.anchor().unwrap().start() as usize..].to_owned()
    };
    assert_eq!(from("b"), "  * two words that go on\n    and on\n");
    assert_eq!(from("z"), "");
    for (terms, expected) in [
        ("cafe", "Café"),
        ("on%20and", "on\n    and"),
        ("one,two", "one\n  * two"),
    ] {
        let page = page(html, &format!(":~:text={terms}"));
        let matched = page.anchor().unwrap().matched().unwrap();
        assert_eq!(
            &page.text()[matched.start as usize..matched.end as usize],
            expected
        );
    }
    assert_eq!(page(html, "nowhere").anchor(), None);
}

#[test]
fn control_characters_stay_text() {
    let page = page(
        "<title>\x1b]0;x</title>&#27;[2J<pre>\u{9b}\x07</pre><img alt='&#27;c'>",
        "",
    );
    assert_eq!(page.text(), "␛[2J\n\n�␇\n\n[␛c]\n");
    assert_eq!(page.title(), Some("␛]0;x"));
}

#[test]
fn deep_nesting_keeps_its_text() {
    let html = "<blockquote><table><td><font>".repeat(5_000) + "deep";
    assert_eq!(page(&html, "").text().trim(), "deep");
}

#[test]
fn too_much_html_or_text_is_an_error() {
    let url = url("");
    assert!(Page::render(&" ".repeat(Page::MAX_HTML_LENGTH + 1), &url, 80).is_err());
    let wide = "x".repeat(70_000);
    let table = format!("<table><tr><td>{wide}{}", "<tr><td>a<td>b".repeat(1_000));
    assert!(Page::render(&table, &url, usize::MAX).is_err());
}

#[track_caller]
fn check_line(html: &str, line: &str) {
    let page = Page::render(html, &url(""), 200).unwrap();
    assert_eq!(page.text().trim_end(), line, "{html}");
}

#[test]
fn superscripts_and_subscripts_keep_their_meaning() {
    for (html, line) in [
        ("2<sup>32</sup> bytes", "2^32 bytes"),
        ("H<sub>2</sub>O", "H_2O"),
        ("10<SUP>-3</SUP>, x<sup>n+1</sup>", "10^-3, x^(n+1)"),
        ("2<sup>3</sup>4 x<sup>2n</sup>", "2^3 4 x^(2n)"),
        ("a<sub>i</sub>b<sub>j</sub><sup>2</sup>", "a_i b_j^2"),
        ("2<sup>2<sup>n</sup></sup>", "2^(2^n)"),
        ("Fact.<sup><a href=#n>[1]</a></sup>", "Fact.^[1]"),
        ("a<sup></sup>b<sub> </sub>c", "ab c"),
        ("<p>x<sup>2<p>y", "x^2\n\ny"),
        (
            "m<span style='vertical-align: Super'><span>2</span>3</span>",
            "m^23",
        ),
    ] {
        check_line(html, line);
    }
}

#[test]
fn edits_quotes_and_ruby_are_marked() {
    for (html, line) in [
        ("<del>5</del><ins>6</ins>", "[deleted: 5][inserted: 6]"),
        ("<s>$9 </s>$5", "[struck out: $9] $5"),
        (
            "<i style=text-decoration:line-through>a</i>",
            "[struck out: a]",
        ),
        (
            "<span style=text-decoration:line-through>a</span>",
            "[struck out: a]",
        ),
        (
            "<p style=text-decoration:line-through>a<p>b",
            "[struck out: a]\n\nb",
        ),
        ("<del><p>a<p>b</p></del>c", "[deleted: a\n\nb]\n\nc"),
        ("<q>He said <q>no</q></q>.", "\"He said 'no'\"."),
        ("<ruby>漢<rp>(<rt>kan<rp>)</ruby>!", "漢(kan)!"),
        (
            "<ruby>漢<rp>(</rp><rt>kan<rb>字<rt>ji</ruby>!",
            "漢(kan)字(ji)!",
        ),
        ("a<dialog>Deleted!</dialog><dialog open>b</dialog>", "a\nb"),
    ] {
        check_line(html, line);
    }
}

#[test]
fn formulas_keep_their_structure() {
    for (formula, line) in [
        ("<msup><mn>2</mn><mn>32</mn></msup>", "2^32"),
        ("<msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup>", "x_i^2"),
        (
            "<mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><mn>2</mn></mfrac>",
            "((a+1)/2)",
        ),
        (
            "<msup><mi>e</mi><msqrt><mn>2</mn></msqrt></msup>",
            "e^(√(2))",
        ),
        (
            "<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr></mtable>",
            "[[1, 2]]",
        ),
        (
            "<semantics><mi>x</mi><annotation>\\x</annotation></semantics>",
            "x",
        ),
    ] {
        check_line(&format!("<math>{formula}</math>"), line);
    }
}

#[test]
fn controls_show_their_state() {
    for (html, line) in [
        (
            "<input type=checkbox checked> a <input type=CHECKBOX> b",
            "[x] a [ ] b",
        ),
        (
            "<input type=radio checked><input value=5><input type=password value=p>",
            "(*)[5]",
        ),
        ("<button>Yes</button><button>No</button>", "[Yes][No]"),
        (
            "in <select><option>1<option selected>2<option>3</select> days",
            "in [2] days",
        ),
        ("<select><option hidden>0<option>1<option>2</select>", "[1]"),
        (
            "<progress value=7 max=10>70%</progress> done",
            "[7 of 10] done",
        ),
    ] {
        check_line(html, line);
    }
}

#[test]
fn lists_are_numbered_as_they_ask() {
    for (html, markers) in [
        (
            "<ol type=a start=26><li>x<li>x<li type=I>x",
            "z. aa. XXVIII.",
        ),
        ("<ol type=i start=0><li>x<li value=1994>x", "0. mcmxciv."),
        (
            "<ol type=1 style='list-style: upper-alpha inside'><li>x",
            "A.",
        ),
        (
            "<ol reversed><li>x<ol reversed><li>x<li>x</ol><li hidden>x<li>x",
            "2. 2. 1. 1.",
        ),
        ("<ol reversed start='1.'><li>x<li>x<li>x", "1. 0. -1."),
        ("<ol start=3><li><ol type=a><li>x<li>x", "3. a. b."),
    ] {
        let text = page(html, "").text().replace(" x\n", " ");
        assert_eq!(
            text.split_whitespace().collect::<Vec<_>>().join(" "),
            markers
        );
    }
}

#[test]
fn cells_stay_in_their_columns() {
    check(
        "<table><tr><td rowspan=2>Bean<td>1<span id=x></span><tr><td>2<tr><td>Pea<td>3</table>",
        &["Bean  1", "      2", "Pea   3"],
    );
    check(
        "<table><thead><th rowspan=5>Name<th>N</thead><tbody><tr><td>a<td>1</table>",
        &["Name  N", "a     1"],
    );
}

#[test]
fn styles_and_ids_follow_their_text() {
    let page = page(
        "<h1 id=top>A <i>b</i></h1>some words before the <b>bold <a name=in>one</a></b> end\
         <table><tr><th>h<td><u id=u>c<tr><td>long<td>d</table><pre id=p> x</pre><p hidden id=h>",
        "",
    );
    let spans = page
        .spans(0..page.text().len())
        .map(|(at, style)| (&page.text()[at], style));
    assert_eq!(
        spans.collect::<Vec<_>>(),
        [
            ("A", Style::HEADING),
            ("b", Style::HEADING | Style::ITALIC),
            ("bold one", Style::BOLD),
            ("h", Style::BOLD),
            ("c", Style::UNDERLINE),
            (" x", Style::PREFORMATTED),
        ]
    );
    let line_from = |at: usize| page.text()[at..].lines().next().unwrap_or_default();
    let anchors = page.anchors_from(0).map(|(id, at)| (id, line_from(at)));
    assert_eq!(
        anchors.collect::<Vec<_>>(),
        [
            ("top", "A b"),
            ("in", "one end"),
            ("u", "c"),
            ("p", " x"),
            ("h", "")
        ]
    );
}

#[test]
fn text_fragments_match_the_source_and_not_our_marks() {
    let html = "is 2<sup>32</sup> or <q>so</q> <del>5</del> <select><option>one</select>";
    for (terms, expected) in [("232", "2^32"), ("or%20so", "or \"so"), ("5", "5")] {
        let page = page(html, &format!(":~:text={terms}"));
        let matched = page.anchor().unwrap().matched().unwrap();
        assert_eq!(
            &page.text()[matched.start as usize..matched.end as usize],
            expected
        );
    }
    for terms in ["2%5E32", "deleted", "one"] {
        assert_eq!(page(html, &format!(":~:text={terms}")).anchor(), None);
    }
}

#[test]
fn a_comment_that_never_ends_does_not_hide_the_rest() {
    let page = page("<!-- a > b --><!-- c ><p>one<p id=x>two", "x");
    assert_eq!(page.text(), "one\n\ntwo\n");
    assert_eq!(page.anchor().unwrap().start(), 5);
}

#[test]
fn transliterated_text_still_fits_its_lines_and_columns() {
    let html = "<table><tr><td>€<td>1<tr><td>é<td>2</table>—— —— —— ——";
    let layout = crate::PageLayout {
        repertoire: crate::Repertoire::ASCII,
        ..crate::PageLayout::new(12)
    };
    let page = Page::render_in(layout, html, &url("")).unwrap();
    assert_eq!(page.text(), "EUR  1\ne    2\n\n---- ----\n---- ----\n");
}
