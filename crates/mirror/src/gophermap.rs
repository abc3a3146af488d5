//! A menu as the `gophermap` file from which Gophernicus and its like serve it.

use anyget::attribute::GOPHER_TYPE;
use anyget::text::printable;
use anyget::url::percent;
use anyget::{Entry, EntryKind, Url};

use crate::family::{Family, gopher_item};

/// An entry's line. `saved` is the percent-encoded selector of its copy, if it has one.
pub(crate) fn line(entry: &Entry, saved: Option<&str>) -> Vec<u8> {
    let stated = entry.attributes().value(GOPHER_TYPE);
    let stated = stated.and_then(|text| text.bytes().next());
    let local = |selector: &[u8]| vec![selector.to_owned()];
    let (item_type, fields) = match (entry.url(), saved) {
        (None, _) => {
            let item_type = if entry.kind() == EntryKind::Error {
                b'3'
            } else {
                b'i'
            };
            (
                item_type,
                vec![Vec::new(), b"null.host".into(), b"1".into()],
            )
        }
        (Some(url), Some(selector)) => (gopher_item(url).0, local(selector.as_bytes())),
        (Some(url), None) if Family::of(url) == Family::Gopher => {
            let (item_type, selector) = gopher_item(url);
            (item_type, remote(selector, url))
        }
        (Some(url), None) if matches!(stated, Some(b'8' | b'2' | b'T')) => {
            let user = percent::decode(url.user().unwrap_or_default()).into_owned();
            (stated.unwrap_or(b'8'), remote(user, url))
        }
        (Some(url), None) => (b'h', local(format!("URL:{url}").as_bytes())),
    };
    // Other first characters are commands to the server, and `=` runs a program.
    let is_item = item_type.is_ascii_alphanumeric() || b";<".contains(&item_type);
    let mut line = vec![if is_item { item_type } else { b'9' }];
    line.extend(printable(entry.name()).as_bytes());
    for field in fields {
        line.push(b'\t');
        line.extend(field.iter().filter(|byte| !b"\t\r\n\0".contains(byte)));
    }
    line.push(b'\n');
    line
}

fn remote(selector: Vec<u8>, url: &Url) -> Vec<Vec<u8>> {
    let host = url.host().map(ToString::to_string).unwrap_or_default();
    let port = url.port_or_default().unwrap_or_default().to_string();
    vec![selector, host.replace(['[', ']'], "").into(), port.into()]
}
