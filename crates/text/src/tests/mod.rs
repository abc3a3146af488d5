mod charsets;
mod find;
mod home_computers;
mod ids;
mod lines;
#[cfg(feature = "render")]
mod links;
mod markup;
mod names;
#[cfg(feature = "render")]
mod pages;
mod properties;
mod text_fragments;

use anyget_url::Url;

use crate::{Charset, Finder, Place, Syntax};

fn url(fragment: &str) -> Url {
    Url::parse(&format!("http://h.example/dir/page#{fragment}")).unwrap()
}

fn finder(fragment: &str, syntax: Syntax) -> Finder {
    Finder::new(&url(fragment), syntax, Charset::UTF_8).unwrap()
}

/// The place, which must be the same however the document is split.
#[track_caller]
fn locate(fragment: &str, syntax: Syntax, charset: Charset, document: &[u8]) -> Option<Place> {
    let url = url(fragment);
    let [whole, split @ ..] = [usize::MAX, 1, 2, 3, 5].map(|size| {
        let mut finder = Finder::new(&url, syntax, charset)?;
        let place = document.chunks(size).find_map(|chunk| finder.feed(chunk));
        place.or_else(|| finder.finish())
    });
    assert_eq!(split, [whole; 4], "#{fragment}");
    whole
}

/// What is left of a document when it is cut at the fragment.
#[track_caller]
fn cut<'a>(fragment: &str, syntax: Syntax, document: &'a str) -> Option<&'a str> {
    let place = locate(fragment, syntax, Charset::UTF_8, document.as_bytes())?;
    let end = place.end().map_or(document.len(), |end| end as usize);
    Some(&document[place.start() as usize..end])
}
