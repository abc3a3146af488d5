use super::*;
use crate::{LinkLabels, Page, PageLayout};

fn numbered(html: &str) -> Page {
    let layout = PageLayout {
        links: LinkLabels::Numbered,
        ..PageLayout::new(40)
    };
    Page::render_in(
        layout,
        html,
        &Url::parse("http://h.example/d/a?old").unwrap(),
    )
    .unwrap()
}

/// Each link as `label -> path`, with `?>` for a search.
fn links(page: &Page) -> Vec<String> {
    let shown = |link: &crate::Link| {
        let url = link.url().unwrap().as_str().replace("http://h.example", "");
        let arrow = if link.is_search() { "?>" } else { "->" };
        format!("{} {arrow} {url}", &page.text()[link.range()])
    };
    page.links().iter().map(shown).collect()
}

#[test]
fn numbers_count_towards_a_line_and_leave_preformatted_text_in_shape() {
    let page = numbered(
        "<p>Thirty-four columns come before: <a href=a>here</a>.\
         <pre><a href=b>b</a>   | <a href=c>c</a> |\nplain | d |\n<a href=e>e\n</a>f</pre>",
    );
    assert_eq!(
        page.text(),
        "Thirty-four columns come before:\nhere[1].\n\nb   | c | [2] [3]\nplain | d |\ne [4]\nf\n"
    );
    assert_eq!(
        links(&page),
        ["here -> /d/a", "b -> /d/b", "c -> /d/c", "e -> /d/e"]
    );
}

#[test]
fn what_has_no_words_is_a_link_too() {
    let html = "<meta http-equiv=Refresh content='0; URL=new'><img src=a.gif alt=Map><img src=b.gif>\
        <img src=c.gif alt=''><img src='data:,x'><a href=big><img src=small></a>\
        <map><area href=north alt=North><area href=south></map><iframe src=ad></iframe>";
    assert_eq!(
        links(&numbered(html)),
        [
            "[go on to new] -> /d/new",
            "[Map] -> /d/a.gif",
            "[image] -> /d/b.gif",
            "[image] -> /d/big",
            "[North] -> /d/north",
            "[south] -> /d/south",
            "[frame: ad] -> /d/ad",
        ]
    );
    assert_eq!(
        Page::render(html, &url(""), 40).unwrap().text(),
        "[Map][image]\n"
    );
}

#[test]
fn an_index_and_a_form_with_one_field_are_searches() {
    for (html, expected) in [
        ("<isindex>", &["[search] ?> /d/a?"][..]),
        (
            "<isindex prompt='Name:' action=/who>",
            &["[search: Name:] ?> /who"],
        ),
        ("<form><input name=q></form>", &["[search] ?> /d/a?q="]),
        (
            "<form action='/find?x#y'><p><input type=search name='q 1'>\
             <input type=hidden name=l value=é><input type=radio name=r value=1>\
             <input type=radio name=r value=2 checked><input type=submit name=go>\
             <select name=s><option value=a><option value=b selected><option value=c></select></form>",
            &["[search] ?> /find?l=%C3%A9&r=2&s=b&q%201="],
        ),
        ("<form method=POST><input name=q></form>", &[]),
        (
            "<form><input name=user><input name=pass type=password></form>",
            &[],
        ),
        ("<form><input name=a><input name=b></form>", &[]),
    ] {
        assert_eq!(links(&numbered(html)), expected, "{html}");
    }
}

#[test]
fn a_table_that_is_too_wide_is_stacked_under_its_headings() {
    let page = numbered(
        "<table><tr><th>Ship<th>Port<th>Cargo\
         <tr><td><a href=m>Mary Celeste</a><td>New York harbour<td>Denatured alcohol\
         <tr><td>Cutty Sark of London<td>Shanghai<td>Tea, and later wool</table>End",
    );
    assert_eq!(
        page.text(),
        "Ship  Port  Cargo\n\nShip: Mary Celeste[1]\nPort: New York harbour\nCargo: Denatured alcohol\n\n\
         Ship: Cutty Sark of London\nPort: Shanghai\nCargo: Tea, and later wool\n\nEnd\n"
    );
    assert_eq!(links(&page), ["Mary Celeste -> /d/m"]);
}
