//! The URLs behind a page's numbered links.

use anyget::text::{Link, Place, printable};
use anyget::{ByteStream, Bytes, Document};
use futures_util::{StreamExt, stream};

/// The document's text, and then the links that show in it. `cut_to` is the part that it holds.
pub(super) fn appended(document: Document, cut_to: Option<Place>) -> ByteStream {
    let start = cut_to.map_or(0, |place| place.start());
    let end = cut_to.and_then(|place| place.end()).unwrap_or(u64::MAX);
    let is_shown =
        |link: &Link| link.range().end as u64 > start && (link.range().start as u64) < end;
    let links = document.page().into_iter().flat_map(|page| page.links());
    let shown: Vec<_> = (1u64..)
        .zip(links.cloned())
        .filter(|(_, link)| is_shown(link))
        .collect();
    let heading = (!shown.is_empty()).then(|| "\nLinks:\n".to_owned());
    let lines = heading
        .into_iter()
        .chain(shown.into_iter().map(|(number, link)| line(number, &link)));
    let list = stream::iter(lines.map(|line| Ok(Bytes::from(line))));
    ByteStream::from_stream(document.into_stream().chain(list))
}

fn line(number: u64, link: &Link) -> String {
    let advice = if link.is_search() {
        "  (with --search WORDS)"
    } else {
        ""
    };
    match link.url() {
        Some(url) => format!("[{number}] {}{advice}\n", printable(url.as_str())),
        None => format!("[{number}] (not a URL)\n"),
    }
}
