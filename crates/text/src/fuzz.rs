//! Entry points for fuzzing, which the property tests also run.

use anyget_url::Url;

use crate::{Charset, Finder, Syntax};

const CHARSETS: [&str; 10] = [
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
    #[cfg(feature = "render")]
    page(&charset.decode(document), &url, settings.into());
}

#[cfg(feature = "render")]
fn page(html: &str, url: &Url, width: usize) {
    let Ok(page) = crate::Page::render(html, url, width) else {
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
    for (range, _) in page.spans() {
        assert!(previous_end <= range.start && text.get(range.clone()).is_some());
        previous_end = range.end;
    }
    assert!(page.anchors().all(|(_, at)| text.is_char_boundary(at)));
    if let Some(place) = page.anchor() {
        assert!(text.get(place.start as usize..place.end as usize).is_some());
    }
}
