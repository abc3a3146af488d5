//! From a request to its reply.

use std::net::{IpAddr, SocketAddr};

use anyget::http::HttpOptions;
use anyget::{Body, EntryKind, Error, ErrorKind, Login, Request, Result, Url};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hyper::StatusCode;
use hyper::header::{self, HeaderMap};

use crate::content::{self, Presenter};
use crate::http::request_line::{Method, RequestLine};
use crate::http::{MAX_HEAD_LENGTH, Opening};
use crate::links::{Links, Mode, check_served};
use crate::progress::watched;
use crate::reply::{Dialect, Reply};
use crate::visit::{OwnNames, Visit, Wish};
use crate::{Gateway, archive, pages, status};

/// The browser at the other end of one connection.
pub(crate) struct Visitor<'a> {
    pub(crate) gateway: &'a Gateway,
    pub(crate) address: IpAddr,
    /// The gateway's own address, as the browser reached it.
    pub(crate) reached: SocketAddr,
}

impl Visitor<'_> {
    pub(crate) async fn answer(&self, opening: &Opening, headers: HeaderMap) -> Reply {
        let dialect = Dialect {
            charset: self.gateway.charset,
            reads_parameters: headers.contains_key(header::HOST),
        };
        let (status, message) = match opening {
            _ if !self.gateway.admits(self.address) => {
                let address = self.address.to_canonical();
                let message = format!("this gateway does not serve {address} (see --allow)");
                (StatusCode::FORBIDDEN, message)
            }
            Opening::Request(line) if line.method == Method::Other => {
                let status = StatusCode::METHOD_NOT_ALLOWED;
                let message = "the gateway takes only GET and HEAD: it sends no POST form, and \
                               has no tunnel for https: (ask for the http: address)";
                return refusal(status, message, dialect).with_header(header::ALLOW, "GET, HEAD");
            }
            Opening::Request(line) => return self.route(line, &headers, dialect).await,
            Opening::TooLong => {
                let message = format!("the address is longer than {} KiB", MAX_HEAD_LENGTH >> 10);
                (StatusCode::URI_TOO_LONG, message)
            }
            Opening::NotHttp => (StatusCode::BAD_REQUEST, "the request is not HTTP".into()),
        };
        refusal(status, &message, dialect)
    }

    async fn route(&self, line: &RequestLine, headers: &HeaderMap, dialect: Dialect) -> Reply {
        let names = OwnNames {
            address: self.reached,
            others: &self.gateway.host_names,
        };
        let host = headers.get(header::HOST);
        let host = host.map(|host| String::from_utf8_lossy(host.as_bytes()));
        let visit = Visit::read(
            &line.target,
            host.as_deref(),
            &names,
            dialect.page_charset(),
        );
        let mode = match &visit {
            Ok(Visit::Open(wish)) => wish.mode,
            Err(_) if !line.target.starts_with('/') => Mode::Proxy,
            _ => Mode::Site,
        };
        let context = self.gateway.client.context();
        let reply = match visit {
            Ok(Visit::Home) => {
                let address =
                    SocketAddr::new(self.reached.ip().to_canonical(), self.reached.port());
                Ok(dialect.page(pages::home(&address.to_string())))
            }
            Ok(Visit::Open(wish)) => watched(context, self.show(wish, headers, dialect)).await,
            Ok(Visit::Save(url)) => watched(context, self.save(url)).await,
            Ok(Visit::ForeignHost(host)) => {
                let message = format!("this gateway is not called {host} (see --host-name)");
                return refusal(StatusCode::FORBIDDEN, &message, dialect);
            }
            Ok(Visit::NoSuchPage) => Err(Error::new(
                ErrorKind::NotFound,
                "the gateway has no such page",
            )),
            Err(error) => Err(error),
        };
        let reply = reply.unwrap_or_else(|error| failure(&error, mode, dialect));
        reply.guarded(mode)
    }

    async fn show(&self, wish: Wish, headers: &HeaderMap, dialect: Dialect) -> Result<Reply> {
        let client = &self.gateway.client;
        let Wish { url, words, mode } = wish;
        let url = match words.as_deref().map(str::trim) {
            None | Some("") => url,
            Some(words) => client.search_url(&url, words)?,
        };
        // On our own origin, a browser would send one server's login with every other's URL.
        let login = basic_login(headers).filter(|_| mode == Mode::Proxy);
        let request = self
            .request(&url)?
            .with_login(login)
            .with_limit_for(EntryKind::Article, pages::MAX_ARTICLES)
            .with_limit_for(EntryKind::Hit, pages::MAX_HITS);
        // Some servers compress unasked, and old browsers can't undo it.
        let unpacking = HttpOptions::new().with_compression(true);
        let mut opened = client.open(request.clone().with_options(unpacking)).await;
        if archive::was_unpacked(&opened) {
            drop(opened);
            opened = client.open(request).await;
        }
        let response = match opened {
            Err(error) if mode == Mode::Proxy && wants_login(&error, &url) => {
                return Ok(challenge(&error, &url, dialect));
            }
            response => response?,
        };
        let links = Links {
            client: client.clone(),
            mode,
        };
        let presenter = Presenter { links, dialect };
        match response.into_parts() {
            (metadata, Body::Listing(listing)) => presenter.listing(metadata, listing).await,
            (metadata, Body::Stream(stream)) => presenter.stream(metadata, stream).await,
            _ => Err(Error::new(
                ErrorKind::SchemeNotAllowed,
                "the gateway can't show this",
            )),
        }
    }

    async fn save(&self, url: Url) -> Result<Reply> {
        let response = self.gateway.client.open(self.request(&url)?).await?;
        let metadata = response.metadata().clone();
        Ok(content::download(&metadata, response.into_stream()?))
    }

    fn request(&self, url: &Url) -> Result<Request> {
        check_served(&self.gateway.client, url).map_err(|error| error.with_url(url))?;
        // The options keep the client's own headers, which may hold a login, from going along.
        Ok(Request::from(url).with_options(HttpOptions::new()))
    }
}

/// The page for a request that was not looked into. It has no address form, which would fail too.
fn refusal(status: StatusCode, message: &str, dialect: Dialect) -> Reply {
    let error = Error::new(ErrorKind::Usage, message);
    error_page(status, &error, Mode::Proxy, dialect).guarded(Mode::Site)
}

fn failure(error: &Error, mode: Mode, dialect: Dialect) -> Reply {
    match status::of(error) {
        // Without a challenge, which only a proxy may give, 401 is not a valid answer.
        StatusCode::UNAUTHORIZED => error_page(StatusCode::FORBIDDEN, error, mode, dialect),
        status => error_page(status, error, mode, dialect),
    }
}

fn error_page(status: StatusCode, error: &Error, mode: Mode, dialect: Dialect) -> Reply {
    dialect
        .page(pages::error(status, error, mode))
        .with_status(status)
}

/// Whether a login would help. One given for `url` follows no redirect to another server.
fn wants_login(error: &Error, url: &Url) -> bool {
    let origin = |url: &Url| {
        (
            url.scheme().to_owned(),
            url.host().cloned(),
            url.port_or_default(),
        )
    };
    status::of(error) == StatusCode::UNAUTHORIZED
        && error
            .url()
            .is_none_or(|failed| origin(failed) == origin(url))
}

/// Has the browser ask for a login, which it then sends with this server's URLs alone.
fn challenge(error: &Error, url: &Url, dialect: Dialect) -> Reply {
    let realm = format!("Basic realm=\"{} login\"", url.scheme());
    error_page(StatusCode::UNAUTHORIZED, error, Mode::Proxy, dialect)
        .with_header(header::WWW_AUTHENTICATE, &realm)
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
