//! Relative references (RFC 3986, section 5).

use std::borrow::Cow;

use crate::parse::{lower_case, parse_absolute, split_tail, tidy, within_limit};
use crate::url::Parts;
use crate::{ParseError, ParseErrorKind, Url, scheme};

impl Url {
    /// Resolves a reference, such as a link or a redirect, with this URL as its base.
    ///
    /// As RFC 3986 allows and browsers do, `http:g` is relative when the base is `http:` too.
    /// In gopher, news and WAIS only the dots of a relative path are resolved.
    ///
    /// ```
    /// let base = anyget_url::Url::parse("ftp://h.example/pub/docs/a.txt")?;
    /// assert_eq!(base.join("../b c.txt")?.as_str(), "ftp://h.example/pub/b%20c.txt");
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    pub fn join(&self, reference: &str) -> Result<Self, ParseError> {
        let input = tidy(reference, self.scheme())?;
        let (scheme, rest) = match scheme::split(&input) {
            Some((scheme, rest)) => (lower_case(scheme), rest),
            None => (Cow::Borrowed(self.scheme()), &*input),
        };
        let names_scheme = rest.len() < input.len();
        let stands_alone = scheme != self.scheme() || !self.shares_scheme_with_relatives();
        if (names_scheme && stands_alone) || starts_with_authority(&scheme, rest) {
            let url = parse_absolute(&input, &scheme, rest)?;
            return Ok(url.with_path(&without_dots(&scheme, url.path())));
        }
        self.join_relative(rest)
    }

    /// Whether a reference that repeats this scheme may still be relative. `news:group` never is.
    fn shares_scheme_with_relatives(&self) -> bool {
        scheme::needs_host(self.scheme()) && !scheme::has_opaque_path(self.scheme())
    }

    fn join_relative(&self, reference: &str) -> Result<Self, ParseError> {
        let base = self.parts();
        let (path, query, fragment) = split_tail(base.scheme, reference);
        let (path, query) = if path.is_empty() {
            (Cow::Borrowed(base.path), query.or(base.query))
        } else if base.authority.is_none() && !base.path.starts_with('/') {
            return Err(ParseError::whole(ParseErrorKind::Base, self.as_str()));
        } else if path.starts_with('/') {
            (without_dots(base.scheme, &path), query)
        } else {
            (Cow::Owned(merge(&base, &path)), query)
        };
        let parts = Parts {
            path: &path,
            query,
            fragment,
            ..base
        };
        within_limit(parts.build())
    }
}

fn starts_with_authority(scheme: &str, reference: &str) -> bool {
    match reference.as_bytes() {
        [b'/', b'/', ..] => true,
        [b'/' | b'\\', b'/' | b'\\', ..] => scheme::is_web(scheme),
        _ => false,
    }
}

fn merge(base: &Parts<'_>, relative: &str) -> String {
    let folder = base.path.rfind('/').map_or("/", |end| &base.path[..=end]);
    let mut path = without_dots(base.scheme, folder).into_owned();
    walk(&mut path, relative);
    path
}

/// Removes the dot segments of a path that is a hierarchy.
pub(crate) fn without_dots<'a>(scheme: &str, path: &'a str) -> Cow<'a, str> {
    match path.strip_prefix('/') {
        Some(relative) if !scheme::has_opaque_path(scheme) => {
            let mut path = String::with_capacity(path.len());
            path.push('/');
            walk(&mut path, relative);
            Cow::Owned(path)
        }
        _ => Cow::Borrowed(path),
    }
}

/// Follows `relative` from `path`, which starts and ends with a slash.
fn walk(path: &mut String, relative: &str) {
    for step in relative.split_inclusive('/') {
        match dots(step.strip_suffix('/').unwrap_or(step)) {
            Some(1) => {}
            Some(2) => {
                let parent = path[..path.len() - 1].rfind('/').unwrap_or(0);
                path.truncate(parent + 1);
            }
            _ => path.push_str(step),
        }
    }
}

/// The number of dots, encoded or not, in a segment that has nothing else.
fn dots(segment: &str) -> Option<usize> {
    crate::percent::units(segment).try_fold(0, |count, unit| {
        (unit.text == "." || unit.escaped == Some(b'.')).then_some(count + 1)
    })
}
