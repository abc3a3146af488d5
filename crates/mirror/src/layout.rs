//! The path in the mirror's folder that each URL gets, unless another has taken it.

use anyget::url::percent;
use anyget::{MediaType, Url};

use crate::family::{Family, gopher_path, host_folder};
use crate::local_path::LocalPath;
use crate::state::Kind;

pub(crate) const GOPHERMAP: &[u8] = b"gophermap";

/// The names on the way from the host's folder to the URL, as the server has them.
pub(crate) fn names(url: &Url) -> Vec<Vec<u8>> {
    let decoded = |segment| percent::decode(segment).into_owned();
    let mut names: Vec<_> = match Family::of(url) {
        Family::Gopher => {
            let selector = gopher_path(url);
            selector
                .split(|&byte| byte == b'/')
                .map(Vec::from)
                .collect()
        }
        // The group or the database. What lies in it is named by its listing or its reply.
        Family::News | Family::Search => url.path_segments().take(1).map(decoded).collect(),
        family => {
            let mut names: Vec<_> = url.path_segments().map(decoded).collect();
            let mut last = names.pop().unwrap_or_default();
            if last.is_empty() && family == Family::Web {
                last = b"index.html".into();
            }
            if let Some(query) = url.query() {
                last.extend([b"?", query.as_bytes()].concat());
            }
            names.push(last);
            names
        }
    };
    names.retain(|name| !name.is_empty());
    names
}

/// The names of the folder whose content a start URL stands for.
pub(crate) fn folder_names(start: &Url) -> Vec<Vec<u8>> {
    let mut names = names(start);
    if Family::of(start) == Family::Web {
        names.pop();
    }
    names
}

/// The path that a resource wants.
///
/// `name` is the name of an article or a hit. `stripped` is the start URL whose prefix goes.
pub(crate) fn wanted_path(
    url: &Url,
    kind: Kind,
    name: Option<&str>,
    stripped: Option<&Url>,
) -> LocalPath {
    let (family, mut names) = (Family::of(url), names(url));
    match (kind, family) {
        (Kind::Folder, Family::Web) => _ = names.pop(),
        (Kind::Folder, _) => {}
        (Kind::Menu, _) => names.push(GOPHERMAP.into()),
        (_, Family::News | Family::Search) => {
            let name = name.unwrap_or("index");
            let number = url
                .path_segments()
                .nth(1)
                .filter(|it| it.parse::<u64>().is_ok());
            if let Some(number) = number.filter(|_| family == Family::News) {
                names.push(format!("{number}.eml").into());
            } else if let Some((group, number)) =
                name.rsplit_once('/').filter(|_| family == Family::News)
            {
                // A URL by message-id has no group, so the name from its listing has.
                names = vec![group.into(), number.into()];
            } else {
                names.push(name.into());
            }
        }
        (Kind::Page | Kind::Style, Family::Web) if url.query().is_some() => {
            // A browser knows a local file's type by its ending, which the query has hidden.
            let ending = if kind == Kind::Page { ".html" } else { ".css" };
            if let Some(last) = names
                .last_mut()
                .filter(|it| !it.ends_with(ending.as_bytes()))
            {
                last.extend(ending.as_bytes());
            }
        }
        _ if names.is_empty() => names.push(b"index".into()),
        _ => {}
    }

    let prefix = stripped
        .filter(|start| is_same_server(start, url))
        .map(folder_names);
    let (base, rest) = match prefix.and_then(|prefix| names.strip_prefix(&*prefix)) {
        // The start URL is itself a file.
        Some([]) if kind != Kind::Folder => (LocalPath::default(), &names[names.len() - 1..]),
        Some(rest) => (LocalPath::default(), rest),
        None => (
            LocalPath::default().join(host_folder(url).as_bytes()),
            &names[..],
        ),
    };
    rest.iter().fold(base, |path, name| path.join(name))
}

/// A news URL with no host stands for whichever server its articles come from.
pub(crate) fn is_same_server(start: &Url, url: &Url) -> bool {
    let family = Family::of(start);
    family == Family::of(url)
        && (family != Family::Other || start.scheme() == url.scheme())
        && (family == Family::News && start.host().is_none()
            || host_folder(start) == host_folder(url))
}

/// Whether a web URL may be a page or a style, going by its name.
pub(crate) fn may_have_links(url: &Url) -> bool {
    let name = url.path_segments().next_back().unwrap_or_default();
    let is_script = [".php", ".pl", ".py", ".cgi"]
        .iter()
        .any(|it| name.ends_with(it));
    let has_links = |it: MediaType| it.is_html() || it.as_str() == "text/css";
    is_script || MediaType::from_file_name(name).is_none_or(has_links)
}
