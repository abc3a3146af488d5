use super::*;
use crate::Page;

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
