//! One spelling for each URL (RFC 3986, section 6).

use crate::fragment::DIRECTIVES_MARK;
use crate::resolve::without_dots;
use crate::scheme::is_web;
use crate::url::{Authority, Parts};
use crate::{Url, default_port, percent};

impl Url {
    /// The normal form, for comparing URLs or storing them.
    ///
    /// The default port goes, an empty path after a host becomes `/`, escapes become upper-case or,
    /// if needless, plain characters, and dot segments are removed. Gopher selectors, message ids
    /// and WAIS ids keep their dots. A web URL loses an empty login.
    ///
    /// ```
    /// let url = anyget_url::Url::parse("HTTP://Example.COM:80/foo/./bar/../%7ebaz%2f")?;
    /// assert_eq!(url.normalize().as_str(), "http://example.com/foo/~baz%2F");
    /// # Ok::<(), anyget_url::ParseError>(())
    /// ```
    #[must_use]
    pub fn normalize(&self) -> Self {
        let scheme = self.scheme();
        let (mut user, mut password) = (self.user(), self.password());
        // FTP tells an empty login from none; the web does not.
        if is_web(scheme) {
            password = password.filter(|password| !password.is_empty());
            user = user.filter(|user| !user.is_empty() || password.is_some());
        }
        let (user, password) = (user.map(normalize_part), password.map(normalize_part));
        let local_file = scheme == "file" && self.path().starts_with('/');
        let authority = (self.parts().authority.is_some() || local_file).then(|| Authority {
            user: user.as_deref(),
            password: password.as_deref(),
            host: self.host(),
            port: self
                .port()
                .filter(|&port| Some(port) != default_port(scheme)),
        });
        let path = match self.path() {
            "" if authority.is_some() => "/".to_owned(),
            path => normalize_part(path),
        };
        Parts {
            scheme,
            authority,
            path: &without_dots(scheme, &path),
            query: self.query().map(normalize_part).as_deref(),
            fragment: self.fragment().map(normalize_fragment).as_deref(),
        }
        .build()
    }
}

fn normalize_part(text: &str) -> String {
    normalize_escapes(text, b"-._~")
}

/// In a fragment `:~:` starts the directives, and in those a bare `-` marks a prefix or suffix.
fn normalize_fragment(fragment: &str) -> String {
    let (id, directives) =
        fragment.split_at(fragment.find(DIRECTIVES_MARK).unwrap_or(fragment.len()));
    let mut normal = normalize_part(id).replace(DIRECTIVES_MARK, ":%7E:");
    normal.push_str(&normalize_escapes(directives, b"._~"));
    normal
}

/// Decodes the escapes of letters, digits and `plain`, and puts the others in upper case.
fn normalize_escapes(text: &str, plain: &[u8]) -> String {
    let mut normal = String::with_capacity(text.len());
    for unit in percent::units(text) {
        match unit.escaped {
            Some(byte) if byte.is_ascii_alphanumeric() || plain.contains(&byte) => {
                normal.push(char::from(byte));
            }
            Some(byte) => percent::push_escape(&mut normal, byte),
            // Left bare, a stray `%` could join decoded digits to make a new escape.
            None if unit.text == "%" => percent::push_escape(&mut normal, b'%'),
            None => normal.push_str(unit.text),
        }
    }
    normal
}
