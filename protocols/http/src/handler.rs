//! The handler.

use anyget_core::{
    ByteRange, Capability, Context, Error, ErrorKind, Handler, MediaType, Pool, Request, Response,
    Result, Url, async_trait, attribute,
};
use anyget_url::percent;
use hyper::header::{AUTHORIZATION, COOKIE, HeaderValue};
use hyper::{Method, StatusCode, Version};

use crate::challenge::Challenge;
use crate::content_range::ContentRange;
use crate::message::{Message, authorization};
use crate::transport::{Connection, Reply, Transport};
use crate::{AuthScheme, HttpOptions, digest, recording, response};

const HTTP_MESSAGE: MediaType = MediaType::from_static("application/http");

/// Opens `http:` URLs, and `https:` URLs with the `tls` feature.
///
/// It keeps connections for the next request, and prepares nothing before the first. Clones share
/// those connections.
#[derive(Clone, Debug, Default)]
pub struct HttpHandler {
    options: HttpOptions,
    pool: Pool<Connection>,
}

impl HttpHandler {
    /// A handler with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the options of the requests that bring none.
    #[must_use]
    pub fn with_options(mut self, options: HttpOptions) -> Self {
        self.options = options;
        self
    }

    async fn fetch(&self, request: &Request, context: &Context) -> Result<Response> {
        let options = request.options().unwrap_or(&self.options);
        let mut message = Message::new(request, options)?;
        if message.is_secure() && !cfg!(feature = "tls") {
            return Err(Error::new(
                ErrorKind::UnknownScheme,
                "this build has no TLS",
            ));
        }
        if request.requires_tls() && !message.is_secure() {
            let complaint = "TLS is required, and http: has none";
            return Err(Error::new(ErrorKind::Usage, complaint).with_hint("write https:"));
        }
        let transport = Transport::new(&self.pool, request, context)?;
        let (mut is_amended, mut has_answered) = (false, false);
        let mut reply = loop {
            let reply = transport.send(&message).await?;
            if let Some(jar) = &options.cookie_jar {
                jar.store(request.url(), &reply.headers);
            }
            if reply.status == StatusCode::UNAUTHORIZED
                && message.header(AUTHORIZATION).is_none()
                && let Some(answer) = answer(&reply, &message, request)
            {
                // A balancer may have set a cookie that leads back to the server that asked.
                message.set(
                    COOKIE,
                    Message::new(request, options)?.header(COOKIE).cloned(),
                );
                message.set(AUTHORIZATION, Some(answer));
                has_answered = true;
            } else if !is_amended && amend(&mut message, &reply, request) {
                // A Digest answer is good for one request, so the next needs a new challenge.
                if has_answered {
                    message.set(AUTHORIZATION, None);
                }
                is_amended = true;
            } else {
                break reply;
            }
        };
        if let Some(tap) = request.options() {
            reply = Box::pin(recording::tapped(reply, &message, tap)).await;
        }
        if options.error_pages && reply.status.as_u16() >= 400 {
            // Boxed, so that other requests do not carry its state.
            return Box::pin(response::with_page(
                reply, message, transport, request, options,
            ))
            .await;
        }
        response::interpret(reply, message, transport, request, options)
    }
}

/// The login that answers a server's challenge, in a scheme that the caller allows.
fn answer(reply: &Reply, message: &Message, request: &Request) -> Option<HeaderValue> {
    let scheme = message.auth_scheme;
    let login = request.login().filter(|_| scheme != AuthScheme::Basic)?;
    let (challenges, nonce) = (Challenge::all(&reply.headers), digest::client_nonce()?);
    let asked = (message.method.as_str(), &*message.origin_form());
    let by_digest = (challenges.iter()).find_map(|it| digest::answer(it, &login, asked, &nonce));
    let takes_basic = scheme == AuthScheme::Any && challenges.iter().any(|it| it.is("basic"));
    by_digest.or_else(|| authorization(&login).filter(|_| takes_basic))
}

/// Changes a message that the server could not serve, for a second try. False if nothing helps.
fn amend(message: &mut Message, reply: &Reply, request: &Request) -> bool {
    let resume_at = message
        .range
        .and_then(ByteRange::first)
        .filter(|_| request.is_resuming());
    let served = || ContentRange::of(&reply.headers);
    match (reply.status, resume_at) {
        (StatusCode::METHOD_NOT_ALLOWED | StatusCode::NOT_IMPLEMENTED, _)
            if message.method == Method::HEAD =>
        {
            message.method = Method::GET;
        }
        // Squid fetches a text file in FTP's ASCII mode, which changes its line ends and has no size.
        (StatusCode::OK, _) if reply.content_length().is_none() => {
            return message.ask_for_binary_mode();
        }
        // A 416 has no ETag or date. If the caller has the whole file, we get them by asking for
        // its last byte.
        (StatusCode::RANGE_NOT_SATISFIABLE, Some(offset)) => {
            let has_all = served().is_some_and(|range| range.total == Some(offset));
            let last = offset.checked_sub(1).filter(|_| has_all);
            message.set_range(last.map(ByteRange::starting_at));
        }
        (StatusCode::PARTIAL_CONTENT, Some(offset))
            if served()
                .and_then(|range| range.part)
                .is_none_or(|part| part.start > offset) =>
        {
            message.set_range(None);
        }
        _ => return false,
    }
    true
}

#[async_trait]
impl Handler for HttpHandler {
    fn schemes(&self) -> &[&str] {
        match cfg!(feature = "tls") {
            true => &["http", "https"],
            false => &["http"],
        }
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let response = self.fetch(&request, context).await;
        response.map_err(|error| error.with_url(request.url()))
    }

    /// A stream of the type `application/http` is a whole reply, head and all.
    async fn replay(&self, request: Request, stored: Response) -> Result<Response> {
        if stored.metadata().media_type() != Some(&HTTP_MESSAGE) {
            return Ok(stored);
        }
        let options = request.options().unwrap_or(&self.options);
        let message = Message::new(&request, options)?;
        let version = stored
            .metadata()
            .attributes()
            .value(attribute::HTTP_VERSION);
        let is_http2 = version.is_some_and(|version| version == "HTTP/2.0");
        let (transport, mut reply) =
            Transport::read_stored(stored.into_stream()?, &message, &request).await?;
        if is_http2 {
            reply.version = Version::HTTP_2;
        }
        if let Some(tap) = request.options() {
            reply = recording::tapped(reply, &message, tap).await;
        }
        response::interpret(reply, message, transport, &request, options)
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        match capability {
            Capability::Range | Capability::Login => true,
            Capability::Tls | Capability::CpuBound => url.scheme() == "https",
            _ => false,
        }
    }

    /// The words fill a query that ends in `=`. Otherwise they are the query, as for `ISINDEX`.
    fn search_url(&self, url: &Url, words: &str) -> Option<Url> {
        let encode = |word: &str| percent::encode_component(word.as_bytes());
        let words: Vec<_> = words.split_whitespace().map(encode).collect();
        let form = url.query().filter(|query| query.ends_with('='));
        let query = format!("{}{}", form.unwrap_or_default(), words.join("+"));
        Some(url.with_query(Some(&query)))
    }
}
