//! Entry points for fuzzing, which the property tests also run.

use anyget_url::Url;

use crate::markup::Token;
use crate::{Charset, Finder, Syntax};

const CHARSETS: [&str; 12] = [
    "utf-8",
    "latin1",
    "euc-kr",
    "utf-16le",
    "utf-16be",
    "shift_jis",
    "gb18030",
    "iso-2022-jp",
    "big5",
    "cp437",
    "petscii",
    "atascii",
];

/// Takes a byte of settings, a fragment, a line feed and a document. Panics if the place depends
/// on how the document is split, or lies outside it, or if its page breaks a promise.
pub fn anchors(data: &[u8]) {
    let Some((&settings, data)) = data.split_first() else {
        return;
    };
    let mut parts = data.splitn(2, |&byte| byte == b'\n');
    let fragment = String::from_utf8_lossy(parts.next().unwrap_or_default());
    let document = parts.next().unwrap_or_default();
    let Ok(url) = Url::parse(&format!("http://h.example/#{fragment}")) else {
        return;
    };
    let syntax = [Syntax::Html, Syntax::Plain][usize::from(settings & 1)];
    let label = CHARSETS[usize::from(settings >> 1) % CHARSETS.len()];
    let charset = Charset::from_label(label).expect("a known charset");

    let find = |size| {
        let mut finder = Finder::new(&url, syntax, charset)?;
        let place = document.chunks(size).find_map(|chunk| finder.feed(chunk));
        place.or_else(|| finder.finish())
    };
    let place = find(usize::MAX);
    for size in [1, 2, 7] {
        assert_eq!(find(size), place, "in pieces of {size}");
    }
    if let Some(place) = place {
        assert!(place.start <= place.end && place.end <= document.len() as u64);
    }
    Charset::of_html(document);
    tokens(&charset.decode(document));
    #[cfg(feature = "render")]
    page(&charset.decode(document), &url, settings.into());
}

fn tokens(html: &str) {
    crate::markup::tokenize(html, |token| match token {
        Token::Text(text) => assert!(!text.is_empty()),
        Token::Declaration(source) => assert!(source.starts_with('<') && source.ends_with('>')),
        Token::Tag(tag) => {
            assert!(tag.name().starts_with(|c: char| c.is_ascii_alphabetic()));
            for attribute in tag.attributes() {
                let has_value = !attribute.written_value().is_empty();
                assert!(
                    !attribute.name().is_empty() && (has_value || attribute.value().is_empty())
                );
            }
        }
    });
}

#[cfg(feature = "render")]
fn page(html: &str, url: &Url, width: usize) {
    let repertoire = [crate::Repertoire::UNICODE, crate::Repertoire::ASCII][width / 128];
    let links = [crate::LinkLabels::Authored, crate::LinkLabels::Numbered][html.len() % 2];
    let layout = crate::PageLayout {
        width: width % 128,
        repertoire,
        links,
    };
    let Ok(page) = crate::Page::render_in(layout, html, url) else {
        return;
    };
    let text = page.text();
    assert!(text.chars().all(|c| c == '\n' || !c.is_control()));
    let mut previous_end = 0;
    for link in page.links() {
        assert!(previous_end <= link.range().start && text.get(link.range()).is_some());
        previous_end = link.range().end;
    }
    let mut previous_end = 0;
    for (range, _) in page.spans(0..text.len()) {
        assert!(previous_end <= range.start && text.get(range.clone()).is_some());
        previous_end = range.end;
    }
    assert!(
        page.anchors_from(0)
            .all(|(_, at)| text.is_char_boundary(at))
    );
    if let Some(place) = page.anchor() {
        assert!(text.get(place.start as usize..place.end as usize).is_some());
    }
}
