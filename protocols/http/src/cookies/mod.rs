//! Keeping the cookies that servers set.

mod cookie;
mod netscape;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::UNIX_EPOCH;
use std::{fmt, fs};

use anyget_core::{Error, ErrorKind, Result, Url, local_file, text_file};
use hyper::HeaderMap;
use hyper::header::SET_COOKIE;

use cookie::{Cookie, Place, site};

/// Enough for a full jar of the largest cookies.
const MAX_FILE_MIB: usize = 128;
/// A server can add no cookie to a jar that has so many.
const MAX_COOKIES: usize = 10_000;
/// Past this, a site's new cookie takes the place of its oldest.
const MAX_COOKIES_OF_SITE: usize = 180;
/// Servers refuse a longer header.
const MAX_HEADER_LENGTH: usize = 8190;

/// The cookies of [requests](crate::HttpOptions::with_cookie_jar) and their redirects.
///
/// A cookie goes only to the domain and path that it is for, and none can be set for a public suffix
/// such as `co.uk`. Clones share the cookies, and are equal. `Debug` shows only how many there are.
///
/// ```
/// let jar = anyget_http::CookieJar::new();
/// jar.read(&b"www.example\tFALSE\t/\tFALSE\t0\tflavour\toat\n"[..], "my cookies")?;
/// assert!(jar.to_bytes().ends_with(b"flavour\toat\n"));
/// # Ok::<(), anyget_core::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct CookieJar(Arc<Mutex<Vec<Cookie>>>);

impl CookieJar {
    /// An empty jar.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the cookies of a file in Netscape's format. An error names the file and the line.
    pub fn read_file(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        self.read(local_file::open(path)?, &path.to_string_lossy())
    }

    /// Like [`read_file`](Self::read_file) for any reader, which errors call by `name`.
    pub fn read(&self, reader: impl Read, name: &str) -> Result<()> {
        let text = text_file::lines(&local_file::read(reader, name, MAX_FILE_MIB)?, name)?;
        let read = netscape::parse(&text, now()).map_err(|(line, fault)| {
            Error::new(ErrorKind::Usage, format!("{name}, line {line}: {fault}"))
                .with_hint("give a cookie file in Netscape's format, as curl and wget write it")
        })?;
        let mut cookies = self.cookies();
        cookies.extend(read);
        drop_replaced(&mut cookies);
        Ok(())
    }

    /// Forgets the cookies that have no date, as a browser does when it is closed.
    pub fn end_session(&self) {
        self.cookies().retain(|cookie| cookie.expires.is_some());
    }

    /// The cookies that have not expired, in Netscape's format and the newest first.
    pub fn to_bytes(&self) -> Vec<u8> {
        let now = now();
        // curl also writes the newest first and reads the first as the oldest. Its order is kept,
        // though each reload reverses the ages, so that both write the same jars and headers.
        netscape::format(
            self.cookies()
                .iter()
                .rev()
                .filter(|it| !it.has_expired(now)),
        )
    }

    /// Replaces the file whole with one that only its owner can read. A device is written to.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        write(path, &self.to_bytes()).map_err(|error| {
            let doing = format!("can't write the cookies to {}", path.display());
            Error::from_io(ErrorKind::Write, doing, error)
        })
    }

    /// The pairs for a `Cookie` header, in curl's order: the longest path first.
    pub(crate) fn pairs_for(&self, url: &Url) -> Vec<Vec<u8>> {
        let (Some(place), now) = (Place::of(url), now()) else {
            return Vec::new();
        };
        let cookies = self.cookies();
        let newest_first = cookies.iter().rev();
        let mut sent: Vec<_> =
            (newest_first.filter(|it| it.is_for(&place) && !it.has_expired(now))).collect();
        sent.sort_by_key(|it| Reverse((it.path.len(), it.domain.len(), it.name.len())));
        let mut length = 0;
        let pairs = sent
            .iter()
            .map(|it| [&it.name[..], b"=", &it.value].concat());
        let fits = |pair: &Vec<u8>| {
            length += pair.len() + b"; ".len();
            length <= MAX_HEADER_LENGTH
        };
        pairs.take_while(fits).collect()
    }

    /// Takes the cookies that a reply to `url` sets.
    pub(crate) fn store(&self, url: &Url, headers: &HeaderMap) {
        let (Some(place), now) = (Place::of(url), now()) else {
            return;
        };
        for header in headers.get_all(SET_COOKIE) {
            if let Some(new) =
                Cookie::parse(header.as_bytes(), now).and_then(|it| it.set_by(&place))
            {
                insert(&mut self.cookies(), new, &place, now);
            }
        }
    }

    /// The oldest first.
    fn cookies(&self) -> MutexGuard<'_, Vec<Cookie>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Of the cookies that have one key, keeps the last.
fn drop_replaced(cookies: &mut Vec<Cookie>) {
    let mut seen = HashSet::new();
    let mut is_kept = Vec::from_iter(cookies.iter().rev().map(|it| seen.insert(it.key())));
    cookies.retain(|_| is_kept.pop() == Some(true));
}

fn insert(cookies: &mut Vec<Cookie>, new: Cookie, place: &Place<'_>, now: i64) {
    let own_site = site(&place.host);
    let is_of_site = |it: &Cookie| it.domain.ends_with(own_site) && site(&it.domain) == own_site;
    // Anyone on the way can write a plain reply, so it must not replace or hide a secure cookie.
    if !place.is_secure
        && (cookies.iter()).any(|it| it.is_secure && it.name == new.name && is_of_site(it))
    {
        return;
    }
    match cookies.iter().position(|old| old.key() == new.key()) {
        Some(at) if new.has_expired(now) => drop(cookies.remove(at)),
        Some(at) => cookies[at] = new,
        None if new.has_expired(now) => {}
        None => {
            if cookies.iter().filter(|it| is_of_site(it)).count() >= MAX_COOKIES_OF_SITE
                && let Some(oldest) = cookies.iter().position(is_of_site)
            {
                cookies.remove(oldest);
            }
            if cookies.len() < MAX_COOKIES {
                cookies.push(new);
            }
        }
    }
}

fn write(path: &Path, text: &[u8]) -> io::Result<()> {
    let is_device = path.metadata().is_ok_and(|found| !found.is_file());
    if is_device || path.starts_with("/dev/fd") || path == Path::new("/dev/stdout") {
        return fs::File::options().append(true).open(path)?.write_all(text);
    }
    local_file::Replacement::begin(path)?.finish(text)
}

fn now() -> i64 {
    UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

impl PartialEq for CookieJar {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for CookieJar {}

impl fmt::Debug for CookieJar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "CookieJar({} cookies)", self.cookies().len())
    }
}
