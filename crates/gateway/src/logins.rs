//! The logins that browsers have typed into an address, kept so that links need no password.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyget::{Client, Login, Request, Url};
use hyper::header::{COOKIE, HeaderMap};
use tokio::time::Instant;

/// The oldest login is forgotten past this many.
const MAX_LOGINS: usize = 256;
/// A login that has not been used for this long is forgotten.
const MAX_IDLE: Duration = Duration::from_secs(3600);

#[derive(Default)]
pub(crate) struct Logins(Mutex<VecDeque<Kept>>);

struct Kept {
    token: String,
    /// Browsers send a cookie to every port of a host, so the token alone must not be enough.
    address: IpAddr,
    /// The request whose URL had the login.
    request: Request,
    last_use: Instant,
}

/// The logins of one browser.
pub(crate) struct BrowserLogins<'a> {
    all: &'a Logins,
    address: IpAddr,
    cookie_name: String,
    /// What the browser's cookie holds, if it is a token that the gateway gave to its address.
    token: Option<String>,
}

impl Logins {
    /// The logins of the browser that sent these headers to the gateway on `port`.
    pub(crate) fn of(&self, address: IpAddr, port: u16, headers: &HeaderMap) -> BrowserLogins<'_> {
        let cookie_name = format!("anyget-{port}");
        let lines = headers
            .get_all(COOKIE)
            .iter()
            .filter_map(|line| line.to_str().ok());
        let token = lines
            .flat_map(|line| line.split(';'))
            .find_map(|cookie| cookie.trim().strip_prefix(&cookie_name)?.strip_prefix('='))
            .filter(|token| {
                self.current()
                    .iter()
                    .any(|kept| kept.token == *token && kept.address == address)
            });
        BrowserLogins {
            all: self,
            address,
            token: token.map(str::to_owned),
            cookie_name,
        }
    }

    fn current(&self) -> MutexGuard<'_, VecDeque<Kept>> {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|kept| kept.last_use.elapsed() < MAX_IDLE);
        all
    }
}

impl BrowserLogins<'_> {
    /// The newest login that would go along with a link to `url`.
    pub(crate) fn find(&self, client: &Client, url: &Url) -> Option<Login> {
        let token = self.token.as_ref().filter(|_| url.password().is_none())?;
        let mut all = self.all.current();
        all.iter_mut()
            .rev()
            .filter(|kept| kept.token == *token)
            .find_map(|kept| {
                let login = client.follow_link(&kept.request, url).ok()?.login();
                let login = login.filter(|login| login.password().is_some())?;
                kept.last_use = Instant::now();
                Some(login)
            })
    }

    /// Keeps the URL's login, if it has one with a password. Gives the cookie to set.
    pub(crate) fn keep(self, url: &Url) -> Option<String> {
        url.password()?;
        let token = self.token.or_else(new_token)?;
        let mut all = self.all.current();
        all.retain(|kept| kept.token != token || kept.request.url().origin() != url.origin());
        if all.len() == MAX_LOGINS {
            all.pop_front();
        }
        let cookie = format!(
            "{}={token}; Path=/; HttpOnly; SameSite=Strict",
            self.cookie_name
        );
        all.push_back(Kept {
            token,
            address: self.address,
            request: url.into(),
            last_use: Instant::now(),
        });
        Some(cookie)
    }
}

impl std::fmt::Debug for Logins {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Logins").finish_non_exhaustive()
    }
}

fn new_token() -> Option<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).ok()?;
    Some(format!("{:032x}", u128::from_le_bytes(bytes)))
}
