//! The client: from a URL, through its redirects, to a response.

mod adapt;
mod limits;
mod links;
mod proxy_fallback;
mod range;
mod settings;

use anyget_text::Sauce;
use tokio::time::{Instant, timeout_at};

use crate::meter::measure_content;
use crate::{
    Body, ByteRange, Capability, Error, ErrorKind, Handler, Redirect, Remedy, Request, Response,
    Result, SchemeFilter, TraceKind, TransferLog, Url, art, wait_for_server,
};
pub use settings::Client;

/// What a client can open: a [`Request`], a [`Url`], or the text of a URL.
pub trait IntoRequest {
    /// The request, or why the text is not a URL.
    fn into_request(self) -> Result<Request>;
}

impl<T: TryInto<Request, Error: Into<Error>>> IntoRequest for T {
    fn into_request(self) -> Result<Request> {
        self.try_into().map_err(Into::into)
    }
}

impl Client {
    /// Opens a URL, following redirects, and returns as soon as the content can be streamed.
    ///
    /// The body is the whole resource, whatever the URL's fragment.
    pub async fn open(&self, request: impl IntoRequest) -> Result<Response> {
        let request = request.into_request()?;
        request.log().inspect(|log| log.start());
        let url = request.url().clone();
        self.in_time(&url, self.open_following(request, &url)).await
    }

    /// Like [`open`](Self::open), but a redirect is returned as [`Body::Redirect`].
    pub async fn open_once(&self, request: impl IntoRequest) -> Result<Response> {
        let request = request.into_request()?;
        request.log().inspect(|log| log.start());
        let response = self.in_time(request.url(), self.hop(&request)).await?;
        Ok(response.with_request(request))
    }

    /// The request that comes after a redirect, or why the redirect may not be followed.
    ///
    /// The fragment survives if the new URL has none. A login does not go to another origin.
    pub fn follow(&self, request: Request, redirect: &Redirect) -> Result<Request> {
        if !redirect.is_hand_over() {
            self.check_redirect(request.url(), redirect.url())
                .map_err(|error| error.with_url(request.url()))?;
        }
        Ok(request.redirected(redirect))
    }

    /// The URL that searches `url` for the words, in the way that its scheme wants.
    pub fn search_url(&self, url: &Url, words: &str) -> Result<Url> {
        let unsearchable = || {
            Error::new(ErrorKind::Usage, "there is nothing to search here")
                .with_hint("name a gopher search item, a WAIS or Z39.50 database, or an HTTP index")
        };
        self.handler(url)
            .and_then(|handler| handler.search_url(url, words).ok_or_else(unsearchable))
            .map_err(|error| error.with_url(url))
    }

    /// Whether the URL's handler has the capability for it. False for an unknown scheme.
    pub fn supports(&self, url: &Url, capability: Capability) -> bool {
        let handler = self.registry().handler(url.scheme());
        handler.is_ok_and(|handler| handler.supports(url, capability))
    }

    async fn in_time(
        &self,
        url: &Url,
        opening: impl Future<Output = Result<Response>>,
    ) -> Result<Response> {
        let limit = self.0.total_timeout;
        let Some((limit, deadline)) = limit.zip(limit.and_then(|l| Instant::now().checked_add(l)))
        else {
            return opening.await;
        };
        let message = format!("timed out: not finished in {} s", limit.as_secs_f64());
        let late = Error::new(ErrorKind::Timeout, message);
        match timeout_at(deadline, opening).await {
            Ok(response) => Ok(response?.with_deadline(deadline, late)),
            Err(_) => Err(late.with_url(url)),
        }
    }

    async fn open_following(&self, mut request: Request, first_url: &Url) -> Result<Response> {
        let mut hint = None;
        let (mut redirects, mut hand_overs, mut cookies) = (0, 0, 0);
        loop {
            let response = self.hop(&request).await;
            let response = response.map_err(|error| advise(error, hint.take()))?;
            let Body::Redirect(redirect) = response.body() else {
                let response = self.with_sauce(&request, response).await;
                return Ok(response.with_request(request));
            };
            match redirect.is_hand_over() {
                true => hand_overs += 1,
                false => redirects += 1,
            }
            let headers = response.metadata().headers();
            cookies += usize::from(headers.is_some_and(|it| it.get("set-cookie").is_some()));
            let most = self.0.max_redirects;
            if redirects > most || hand_overs > settings::MAX_REDIRECTS {
                return Err(too_many_redirects(most, cookies > 1).with_url(first_url));
            }
            hint = redirect.hint().map(str::to_owned);
            request = self.follow(request, redirect)?;
            if let Some(log) = request.log() {
                log.record(|report, now| {
                    (report.redirects, report.redirect_time) = (redirects, now)
                });
            }
            let note = format!("going on to {}", request.url().redacted());
            self.context().trace(TraceKind::Note, note);
        }
    }

    /// Art keeps its metadata in a record at its end, so that is fetched if metadata is asked for.
    async fn with_sauce(&self, request: &Request, response: Response) -> Response {
        let is_stream = matches!(response.body(), Body::Stream(_));
        if !(request.is_metadata_only() && is_stream && art::is_named_as_art(response.metadata())) {
            return response;
        }
        let has_ranges = self.supports(request.url(), Capability::Range);
        let tail = (has_ranges && response.metadata().size().is_some())
            .then(|| ByteRange::tail(Sauce::MAX_LENGTH as u64));
        let request = request.clone().with_metadata_only(false).with_range(tail);
        let end = async {
            let stream = self.hop(&request).await?.into_stream()?;
            stream.into_bytes(art::MAX_LOOK_AHEAD).await
        };
        let (metadata, body) = response.into_parts();
        // What the server has told stays true, even if it won't give the content.
        let end = Box::pin(end).await.unwrap_or_default();
        Response::new(
            Sauce::of(&end).into_iter().fold(metadata, art::with_facts),
            body,
        )
    }

    async fn hop(&self, request: &Request) -> Result<Response> {
        if self.0.tries_tls || self.0.limits.min_speed.is_some() || request.log().is_some() {
            // Boxed, so that a plain request does not carry this one's state.
            return Box::pin(self.watched_hop(request)).await;
        }
        self.plain_hop(request).await
    }

    async fn watched_hop(&self, request: &Request) -> Result<Response> {
        let opening = async {
            let Some(speed) = self.0.limits.min_speed else {
                return self.hop_trying_tls(request).await;
            };
            let opened = wait_for_server(speed.period, self.hop_trying_tls(request)).await;
            opened.unwrap_or_else(|| Err(speed.error().with_url(request.url())))
        };
        match request.log() {
            Some(log) => logged(log, request.url(), opening).await,
            None => opening.await,
        }
    }

    async fn hop_trying_tls(&self, request: &Request) -> Result<Response> {
        let can_upgrade = !request.requires_tls() && self.supports(request.url(), Capability::Tls);
        if self.0.tries_tls && can_upgrade {
            match self
                .plain_hop(&request.clone().with_required_tls(true))
                .await
            {
                Err(error) if error.remedy() == Some(Remedy::AllowCleartext) => {
                    let note = "the server offers no TLS, so it is asked again without";
                    self.context().trace(TraceKind::Note, note);
                }
                opened => return opened,
            }
        }
        self.plain_hop(request).await
    }

    async fn plain_hop(&self, request: &Request) -> Result<Response> {
        let opening = async {
            let handler = self.handler(request.url())?;
            let (response, read) = measure_content(self.ask(handler, request)).await;
            let response = adapt::response(request, response?)?;
            self.0.limits.apply(request, response, read)
        };
        opening.await.map_err(|error| error.with_url(request.url()))
    }

    /// Asks the handler, or else a proxy that will not let the handler through.
    async fn ask(&self, handler: &dyn Handler, request: &Request) -> Result<Response> {
        let adapted = || -> Result<Request> {
            let login = self.0.netrc.login_for_request(request);
            Ok(adapt::request(handler, request.clone())?.with_host_login(login))
        };
        let (registry, context) = (self.registry(), self.context());
        match handler.open(adapted()?, context).await {
            Err(refusal) if proxy_fallback::applies(request, &refusal) => {
                let asking = proxy_fallback::open(registry, context, handler, adapted()?, refusal);
                Box::pin(asking).await
            }
            opened => opened,
        }
    }

    fn handler(&self, url: &Url) -> Result<&dyn Handler> {
        let scheme = url.scheme();
        let handler = self.registry().handler(scheme)?;
        if !self.0.schemes.allows(scheme) {
            let message = format!("the scheme {scheme} is switched off");
            return Err(
                Error::new(ErrorKind::SchemeNotAllowed, message).with_remedy(Remedy::AllowScheme)
            );
        }
        Ok(handler)
    }

    fn check_redirect(&self, source: &Url, target: &Url) -> Result<()> {
        let scheme = target.scheme();
        let is_allowed = match &self.0.redirect_schemes {
            Some(schemes) => schemes.allows(scheme),
            None => scheme == source.scheme() || SchemeFilter::for_redirects().allows(scheme),
        };
        let refusal = || {
            let target = target.without_password().readable();
            let message = format!("a redirect to {target} was not followed");
            Error::new(ErrorKind::SchemeNotAllowed, message)
        };
        Err(if self.supports(target, Capability::LocalFiles) {
            refusal().with_hint("no server may send us to a local file")
        } else if self.supports(target, Capability::Session) {
            refusal().with_hint("no server may open a session, so open it yourself if you want it")
        } else if is_allowed {
            return Ok(());
        } else if self.registry().handler(scheme).is_err() {
            refusal().with_hint("its scheme needs another program")
        } else {
            refusal().with_remedy(Remedy::AllowRedirectScheme)
        })
    }
}

async fn logged(
    log: &TransferLog,
    url: &Url,
    opening: impl Future<Output = Result<Response>>,
) -> Result<Response> {
    log.record(|report, _| (report.url, report.peer) = (Some(url.without_password()), None));
    let opened = log.watch(opening).await;
    let metadata = (opened.as_ref()).map_or_else(Error::metadata, |it| Some(it.metadata()));
    if let Some(metadata) = metadata {
        log.record(|report, now| {
            (report.metadata, report.reply_time) = (Some(metadata.clone()), now)
        });
    }
    opened
}

/// A server that sets a cookie again and again is waiting for it to come back.
fn too_many_redirects(most: impl std::fmt::Display, repeats_cookie: bool) -> Error {
    let message = format!("there were more than {most} redirects");
    match repeats_cookie {
        true => {
            let message = message + ", from a server that keeps setting a cookie";
            Error::new(ErrorKind::TooManyRedirects, message).with_remedy(Remedy::KeepCookies)
        }
        false => {
            Error::new(ErrorKind::TooManyRedirects, message).with_remedy(Remedy::RaiseMaxRedirects)
        }
    }
}

/// A hand-over's advice explains why its server can't be reached, and nothing later.
fn advise(error: Error, hint: Option<String>) -> Error {
    match (error.kind(), hint) {
        (
            ErrorKind::HostNotFound
            | ErrorKind::Connect
            | ErrorKind::Timeout
            | ErrorKind::UnknownScheme,
            Some(hint),
        ) => error.with_hint(hint),
        _ => error,
    }
}
