//! From a request to its reply.

use std::net::{IpAddr, SocketAddr};

use anyget::http::HttpOptions;
use anyget::{ByteStream, EntryKind, Error, ErrorKind, Login, Remedy, Request, Result, Url};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::StatusCode;
use hyper::header::{self, HeaderMap};

use crate::budget::Budget;
use crate::content::{Presenter, download};
use crate::gateway::Gateway;
use crate::links::{Links, Mode, check_served, place_name};
use crate::logins::{BrowserLogins, Logins};
use crate::peek::peek;
use crate::reply::{BrowserProfile, Reply};
use crate::request_line::{FirstLine, MAX_HEAD_LENGTH, Method, RequestLine};
use crate::route::{Fetch, OwnNames, PLACED_FIELD, Route, Target};
use crate::time_limit::TimeLimit;
use crate::{compressed_file, pages, status};

/// The most articles and hits on one page.
const MAX_ARTICLES: u64 = 500;
const MAX_HITS: u64 = 100;

/// The browser at the other end of one connection.
pub(crate) struct Visitor<'a> {
    pub(crate) gateway: &'a Gateway,
    pub(crate) budget: &'a Budget,
    pub(crate) logins: &'a Logins,
    pub(crate) address: IpAddr,
    /// The gateway's own address, as the browser reached it.
    pub(crate) reached: SocketAddr,
}

impl Visitor<'_> {
    pub(crate) async fn answer(&self, first_line: &FirstLine, headers: HeaderMap) -> Reply {
        let browser = BrowserProfile::new(&headers, self.gateway.charset);
        let (status, error) = match first_line {
            _ if !self.gateway.admits(self.address) => {
                let address = self.address.to_canonical();
                let message = format!("this gateway does not serve {address}");
                (
                    StatusCode::FORBIDDEN,
                    misuse(message).with_remedy(Remedy::AllowVisitors),
                )
            }
            FirstLine::Request(line) if line.method == Method::Other => {
                let status = StatusCode::METHOD_NOT_ALLOWED;
                let message = "the gateway takes only GET and HEAD: it sends no POST form, and \
                               has no tunnel for https: (ask for the http: address)";
                return self
                    .refusal(status, &misuse(message), browser)
                    .with_header(header::ALLOW, "GET, HEAD");
            }
            FirstLine::Request(line) => return self.route(line, &headers, browser).await,
            FirstLine::TooLong => {
                let message = format!("the address is longer than {} KiB", MAX_HEAD_LENGTH >> 10);
                (StatusCode::URI_TOO_LONG, misuse(message))
            }
            FirstLine::NotHttp => (StatusCode::BAD_REQUEST, misuse("the request is not HTTP")),
        };
        self.refusal(status, &error, browser)
    }

    async fn route(
        &self,
        line: &RequestLine,
        headers: &HeaderMap,
        browser: BrowserProfile,
    ) -> Reply {
        let names = OwnNames {
            address: self.reached,
            others: &self.gateway.host_names,
        };
        let host = headers.get(header::HOST);
        let host = host.map(|host| String::from_utf8_lossy(host.as_bytes()));
        let route = Route::read(
            &line.target,
            host.as_deref(),
            &names,
            browser.page_charset(),
        );
        let fetch = Fetch::of(&line.target, &names, browser.page_charset());
        let mode = match &route {
            Ok(Route::Open(target)) => target.mode,
            Err(_) if fetch.is_none() && !line.target.starts_with('/') => Mode::Proxy,
            _ => Mode::Site,
        };
        let time = TimeLimit::new(self.gateway.client.context());
        let is_unplaced =
            browser.wants_pages && fetch.as_ref().is_some_and(|fetch| !fetch.is_placed());
        let reply = match route {
            Ok(Route::Home) => {
                let address =
                    SocketAddr::new(self.reached.ip().to_canonical(), self.reached.port());
                Ok(browser.page(pages::home(&address.to_string())))
            }
            Ok(Route::Style) => Ok(Reply::new("text/css", ByteStream::from_bytes(pages::STYLE))
                .with_header(header::CACHE_CONTROL, "max-age=3600")),
            Ok(Route::Open(target)) => match place_name(&target.url).filter(|_| is_unplaced) {
                Some(place) => Ok(redirect_to_place(&line.target, place)),
                None => self.show(target, headers, browser, time).await,
            },
            Ok(Route::Save(url)) => self.save(url, headers, time).await,
            Ok(Route::ForeignHost(host)) => {
                let message = format!("this gateway is not called {host}");
                let error = misuse(message).with_remedy(Remedy::AddHostName);
                return self.refusal(StatusCode::FORBIDDEN, &error, browser);
            }
            Ok(Route::NoSuchPage) => Err(Error::new(
                ErrorKind::NotFound,
                "the gateway has no such page",
            )),
            Err(error) => Err(error),
        };
        let mut reply = reply.unwrap_or_else(|error| {
            let typed = fetch.and_then(|fetch| fetch.typed_address());
            self.failure(&error, typed.as_deref(), mode, browser)
        });
        reply.body = time.for_each_piece(reply.body);
        reply.with_security_headers(mode)
    }

    fn logins(&self, headers: &HeaderMap) -> BrowserLogins<'_> {
        self.logins.of(self.address, self.reached.port(), headers)
    }

    async fn show(
        &self,
        target: Target,
        headers: &HeaderMap,
        browser: BrowserProfile,
        mut time: TimeLimit,
    ) -> Result<Reply> {
        let client = &self.gateway.client;
        let Target { url, words, mode } = target;
        let url = match words.as_deref().map(str::trim) {
            None | Some("") => url,
            Some(words) => client.search_url(&url, words)?,
        };
        let logins = self.logins(headers);
        let login = match mode {
            Mode::Proxy => basic_login(headers),
            // On our own origin, a browser would send one server's login with every other's URL.
            Mode::Site => logins.find(client, &url),
        };
        let request = self
            .request(&url)?
            .with_login(login)
            .with_limit_for(EntryKind::Article, MAX_ARTICLES)
            .with_limit_for(EntryKind::Hit, MAX_HITS);
        // Some servers compress unasked, and old browsers can't undo it.
        let unpacking = HttpOptions::new().with_compression(true);
        let mut opened = time
            .wait_for(client.open(request.clone().with_options(unpacking)))
            .await;
        if compressed_file::was_unpacked(&opened) {
            drop(opened);
            opened = time.wait_for(client.open(request)).await;
        }
        let response = match opened {
            Err(error) if mode == Mode::Proxy && wants_login(&error, &url) => {
                return Ok(self.challenge(&error, &url, browser));
            }
            response => response?,
        };
        let links = Links {
            client: client.clone(),
            page: response
                .request()
                .cloned()
                .unwrap_or_else(|| response.metadata().url().into()),
            mode,
        };
        let budget = self.budget;
        let presenter = Presenter {
            links,
            browser,
            budget,
            time,
        };
        let reply = presenter.present(response).await?;
        Ok(
            match (mode == Mode::Site).then(|| logins.keep(&url)).flatten() {
                Some(cookie) => reply.with_header(header::SET_COOKIE, &cookie),
                None => reply,
            },
        )
    }

    async fn save(&self, url: Url, headers: &HeaderMap, mut time: TimeLimit) -> Result<Reply> {
        let client = &self.gateway.client;
        let request = self
            .request(&url)?
            .with_login(self.logins(headers).find(client, &url));
        let response = time.wait_for(client.open(request)).await?;
        let metadata = response.metadata().clone();
        let mut stream = response.into_stream()?;
        let start = time.wait_for(peek(&mut stream, Mode::Proxy)).await?;
        Ok(download(&metadata, stream, &start))
    }

    fn request(&self, url: &Url) -> Result<Request> {
        check_served(&self.gateway.client, url).map_err(|error| error.with_url(url))?;
        // The options keep the client's own headers, which may hold a login, from going along.
        Ok(Request::from(url).with_options(HttpOptions::new()))
    }

    /// The page for a request that was not looked into. It has no address form, which would fail too.
    fn refusal(&self, status: StatusCode, error: &Error, browser: BrowserProfile) -> Reply {
        self.error_page(status, error, None, Mode::Proxy, browser)
            .with_security_headers(Mode::Site)
    }

    fn failure(
        &self,
        error: &Error,
        typed: Option<&str>,
        mode: Mode,
        browser: BrowserProfile,
    ) -> Reply {
        let status = match status::of(error) {
            // Without a challenge, which only a proxy may give, 401 is not a valid answer.
            StatusCode::UNAUTHORIZED => StatusCode::FORBIDDEN,
            status => status,
        };
        self.error_page(status, error, typed, mode, browser)
    }

    /// Has the browser ask for a login, which it then sends with this server's URLs alone.
    fn challenge(&self, error: &Error, url: &Url, browser: BrowserProfile) -> Reply {
        let realm = format!("Basic realm=\"{} login\"", url.scheme());
        self.error_page(StatusCode::UNAUTHORIZED, error, None, Mode::Proxy, browser)
            .with_header(header::WWW_AUTHENTICATE, &realm)
    }

    fn error_page(
        &self,
        status: StatusCode,
        error: &Error,
        typed: Option<&str>,
        mode: Mode,
        browser: BrowserProfile,
    ) -> Reply {
        let html = pages::error(status, error, typed, mode, self.gateway.setting_names);
        browser.page(html).with_status(status)
    }
}

/// A form sends a typed fragment in its query, and a browser scrolls only to one in its address.
fn redirect_to_place(target: &str, place: &str) -> Reply {
    Reply::new("text/plain", ByteStream::empty())
        .with_status(StatusCode::FOUND)
        .with_header(
            header::LOCATION,
            &format!("{target}&{PLACED_FIELD}=1#{place}"),
        )
}

fn misuse(message: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Usage, message.to_string())
}

/// Whether a login would help. One given for `url` follows no redirect to another server.
fn wants_login(error: &Error, url: &Url) -> bool {
    status::of(error) == StatusCode::UNAUTHORIZED
        && error
            .url()
            .is_none_or(|failed| failed.origin() == url.origin())
}

fn basic_login(headers: &HeaderMap) -> Option<Login> {
    let (scheme, encoded) = headers
        .get(header::AUTHORIZATION)?
        .to_str()
        .ok()?
        .split_once(' ')?;
    let pair = BASE64_STANDARD.decode(encoded.trim()).ok()?;
    let colon = pair.iter().position(|&byte| byte == b':')?;
    let login = Login::new(&pair[..colon], &pair[colon + 1..]);
    scheme.eq_ignore_ascii_case("basic").then_some(login)
}
