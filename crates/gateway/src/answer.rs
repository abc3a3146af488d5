//! From a request to its reply.

use std::net::{IpAddr, SocketAddr};

use anyget::http::HttpOptions;
use anyget::{EntryKind, Error, ErrorKind, Login, Remedy, Request, Result, Url};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::StatusCode;
use hyper::header::{self, HeaderMap};

use crate::budget::Budget;
use crate::content::{Presenter, download, peek};
use crate::gateway::Gateway;
use crate::links::{Links, Mode, check_served};
use crate::reply::{BrowserProfile, Reply};
use crate::request_line::{FirstLine, MAX_HEAD_LENGTH, Method, RequestLine};
use crate::route::{OwnNames, Route, Target};
use crate::time_limit::TimeLimit;
use crate::{archive, pages, status};

/// The most articles and hits on one page.
const MAX_ARTICLES: u64 = 500;
const MAX_HITS: u64 = 100;

/// The browser at the other end of one connection.
pub(crate) struct Visitor<'a> {
    pub(crate) gateway: &'a Gateway,
    pub(crate) budget: &'a Budget,
    pub(crate) address: IpAddr,
    /// The gateway's own address, as the browser reached it.
    pub(crate) reached: SocketAddr,
}

impl Visitor<'_> {
    pub(crate) async fn answer(&self, first_line: &FirstLine, headers: HeaderMap) -> Reply {
        let browser = BrowserProfile {
            charset: self.gateway.charset,
            reads_parameters: headers.contains_key(header::HOST),
        };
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
        let mode = match &route {
            Ok(Route::Open(target)) => target.mode,
            Err(_) if !line.target.starts_with('/') => Mode::Proxy,
            _ => Mode::Site,
        };
        let time = TimeLimit::new(self.gateway.client.context());
        let reply = match route {
            Ok(Route::Home) => {
                let address =
                    SocketAddr::new(self.reached.ip().to_canonical(), self.reached.port());
                Ok(browser.page(pages::home(&address.to_string())))
            }
            Ok(Route::Open(target)) => self.show(target, headers, browser, time).await,
            Ok(Route::Save(url)) => self.save(url, time).await,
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
        let mut reply = reply.unwrap_or_else(|error| self.failure(&error, mode, browser));
        reply.body = time.for_each_piece(reply.body);
        reply.with_security_headers(mode)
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
        // On our own origin, a browser would send one server's login with every other's URL.
        let login = basic_login(headers).filter(|_| mode == Mode::Proxy);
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
        if archive::was_unpacked(&opened) {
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
            page: response.metadata().url().into(),
            mode,
        };
        let budget = self.budget;
        Presenter {
            links,
            browser,
            budget,
            time,
        }
        .present(response)
        .await
    }

    async fn save(&self, url: Url, mut time: TimeLimit) -> Result<Reply> {
        let response = time
            .wait_for(self.gateway.client.open(self.request(&url)?))
            .await?;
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
        self.error_page(status, error, Mode::Proxy, browser)
            .with_security_headers(Mode::Site)
    }

    fn failure(&self, error: &Error, mode: Mode, browser: BrowserProfile) -> Reply {
        let status = match status::of(error) {
            // Without a challenge, which only a proxy may give, 401 is not a valid answer.
            StatusCode::UNAUTHORIZED => StatusCode::FORBIDDEN,
            status => status,
        };
        self.error_page(status, error, mode, browser)
    }

    /// Has the browser ask for a login, which it then sends with this server's URLs alone.
    fn challenge(&self, error: &Error, url: &Url, browser: BrowserProfile) -> Reply {
        let realm = format!("Basic realm=\"{} login\"", url.scheme());
        self.error_page(StatusCode::UNAUTHORIZED, error, Mode::Proxy, browser)
            .with_header(header::WWW_AUTHENTICATE, &realm)
    }

    fn error_page(
        &self,
        status: StatusCode,
        error: &Error,
        mode: Mode,
        browser: BrowserProfile,
    ) -> Reply {
        let html = pages::error(status, error, mode, self.gateway.setting_names);
        browser.page(html).with_status(status)
    }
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
