//! Which URLs belong to the mirror.

use anyget::url::percent;
use anyget::{Host, Url};
use globset::GlobMatcher;

use crate::family::{Family, gopher_path};
use crate::layout::{folder_names, is_same_server, names};
use crate::local_path::path_from_bytes;
use crate::options::MirrorOptions;

/// What lies under one start URL.
pub(crate) struct Scope<'a> {
    pub(crate) start: &'a Url,
    pub(crate) options: &'a MirrorOptions,
}

impl Scope<'_> {
    /// Whether a link is followed. `is_requisite` says that a page needs it, as it does a picture.
    pub(crate) fn includes(&self, from: &Url, url: &Url, is_requisite: bool) -> bool {
        let (start, family) = (self.start, Family::of(self.start));
        if !is_same_server(start, url) {
            let is_spanned = |host| {
                self.options
                    .spanned_hosts
                    .iter()
                    .any(|it| is_within(host, it))
            };
            return family.is_hypertext()
                && family == Family::of(url)
                && url.host().is_some_and(is_spanned);
        }
        match family {
            Family::Tree => {
                let (folder, names) = (names(from), names(url));
                names.len() > folder.len() && names.starts_with(&folder)
            }
            Family::Web => is_requisite || is_in_web_folder(start, url),
            Family::Gopher => {
                let selectors = [start, url].map(gopher_path);
                // Servers take a selector with or without its first slash.
                let [start, url] = selectors
                    .each_ref()
                    .map(|it| it.strip_prefix(b"/").unwrap_or(it));
                url.starts_with(start)
            }
            Family::News | Family::Search => true,
            // All but the way up.
            Family::Other => !names(start).starts_with(&names(url)),
        }
    }

    pub(crate) fn rejects(&self, url: &Url, name: Option<&str>) -> bool {
        self.matches(&self.options.rejected, url, name, true)
    }

    pub(crate) fn accepts(&self, url: &Url, name: Option<&str>) -> bool {
        let accepted = &self.options.accepted;
        accepted.is_empty() || self.matches(accepted, url, name, false)
    }

    /// A glob with a slash is tried on the path below the start URL, and on the whole path.
    ///
    /// Web and gopher links can lead into a folder without passing it, so `with_folders` also tries
    /// the folders on the way.
    fn matches(
        &self,
        globs: &[GlobMatcher],
        url: &Url,
        name: Option<&str>,
        with_folders: bool,
    ) -> bool {
        if globs.is_empty() {
            return false;
        }
        let mut names = match Family::of(url) {
            Family::Web => names(&url.with_query(None)),
            _ => names(url),
        };
        names.extend(name.and_then(|name| name.rsplit('/').next()).map(Vec::from));
        let prefix = folder_names(self.start);
        let start = if names.starts_with(&prefix) {
            prefix.len()
        } else {
            0
        };
        let first_end = if with_folders { start + 1 } else { names.len() };
        let fits = |glob: &GlobMatcher, end: usize| {
            let is_match = |bytes: &[u8]| glob.is_match(path_from_bytes(bytes));
            let (whole, name) = (names[..end].join(&b'/'), &names[end - 1]);
            let query = url.query().filter(|_| end == names.len());
            match glob.glob().glob().contains('/') {
                true => {
                    is_match(&names[start.min(end)..end].join(&b'/'))
                        || is_match(&whole)
                        || is_match(&[b"/", &*whole].concat())
                }
                false => {
                    let with_query = |query| [name, &b"?"[..], &percent::decode(query)].concat();
                    is_match(name) || query.is_some_and(|query| is_match(&with_query(query)))
                }
            }
        };
        (first_end.max(1)..=names.len()).any(|end| globs.iter().any(|glob| fits(glob, end)))
    }
}

/// The folder counts with or without its closing slash.
fn is_in_web_folder(start: &Url, url: &Url) -> bool {
    let folder = start.path().rsplit_once('/').unwrap_or_default().0;
    let rest = url.path().strip_prefix(folder);
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn is_within(host: &Host, domain: &Host) -> bool {
    match (host, domain) {
        (Host::Name(host), Host::Name(domain)) => {
            let rest = host.strip_suffix(&**domain);
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        }
        _ => host == domain,
    }
}
