//! The handler, which finds each request a session.

use anyget_core::{
    Capability, Context, Endpoint, Error, ErrorKind, Exchange, Handler, Pool, PoolKey, Pooled,
    Request, Response, Result, TraceKind, Url, async_trait,
};

use crate::FtpOptions;
use crate::fetch::{Opened, fetch};
use crate::queue::{Servers, Turn};
use crate::session::{Greeted, Session, Settings, release};
use crate::target::{Target, TypeCode};

const SCHEMES: &[&str] = if cfg!(feature = "tls") {
    &["ftp", "ftps"]
} else {
    &["ftp"]
};

/// Opens `ftp:` URLs, and `ftps:` ones with TLS from the first byte.
///
/// It keeps the control connection of each response that was read to its end, for the next request
/// with the same login. Clones share those connections.
#[derive(Clone, Debug, Default)]
pub struct FtpHandler {
    options: FtpOptions,
    pool: Pool<Session>,
    servers: Servers,
}

impl FtpHandler {
    /// A handler with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the options for requests that have none of their own.
    #[must_use]
    pub fn with_options(mut self, options: FtpOptions) -> Self {
        self.options = options;
        self
    }

    async fn respond(&self, request: &Request, context: &Context) -> Result<Response> {
        let url = request.url();
        let mut target = Target::from_url(url)?;
        if request.options().unwrap_or(&self.options).ascii && target.type_code == TypeCode::Image {
            target.type_code = TypeCode::Ascii;
        }
        let endpoint = Endpoint::with_default_port(url, default_port(url.scheme()))?;
        let key = PoolKey::new(&endpoint, request, context);
        let exchange = FtpExchange {
            handler: self,
            key: &key,
            request,
            context,
            target,
            settings: Settings::new(request, endpoint, &self.options)?,
        };
        self.pool.run(&key, context, &exchange).await
    }
}

fn default_port(scheme: &str) -> u16 {
    if scheme == "ftps" { 990 } else { 21 }
}

struct FtpExchange<'a> {
    handler: &'a FtpHandler,
    key: &'a PoolKey,
    request: &'a Request,
    context: &'a Context,
    target: Target,
    settings: Settings,
}

impl Exchange for FtpExchange<'_> {
    type Connection = Session;
    type Output = Response;

    async fn dial(&self) -> Result<Session> {
        let (settings, context) = (&self.settings, self.context);
        let server = self.handler.servers.get(&settings.endpoint);
        let mut pipelines = settings.options.pipelining;
        loop {
            let greeting = Greeted::connect(settings, context);
            let turn = server.wait_for_turn(greeting, &self.handler.pool, self.key, context);
            let note = match turn.await? {
                Turn::Greeted(greeted, registration) => {
                    let started = greeted.start_session(settings, registration, pipelines, context);
                    if let Some(session) = started.await? {
                        return Ok(session);
                    }
                    // A late reply would be taken for another's, so that connection can't go on.
                    pipelines = false;
                    "the server loses commands that come together: starting again"
                }
                Turn::Idle(session) if self.can_reuse(&session) => {
                    context.trace(TraceKind::Note, "no greeting: reusing our other connection");
                    return Ok(session);
                }
                _ => "no greeting while our other connection was open: dialling again",
            };
            context.trace(TraceKind::Note, note);
        }
    }

    async fn run(&self, mut session: Pooled<Session>) -> Result<Response> {
        match fetch_in_either_spelling(&mut session, &self.target, self.request).await {
            Ok(opened) => Ok(opened.into_response(session, self.request)),
            Err(error) => {
                // After a reply that makes no sense, later ones may answer the wrong command.
                if error.kind() != ErrorKind::Protocol {
                    release(session);
                }
                Err(error)
            }
        }
    }

    fn can_reuse(&self, idle: &Session) -> bool {
        idle.options == self.settings.options && idle.can_reach(&self.target.folders)
    }

    /// Servers end an idle session with 421 or without a word, and routers forget it.
    fn may_be_stale(&self, error: &Error) -> bool {
        use ErrorKind::*;
        matches!(
            error.kind(),
            Broken | Connect | CutShort | EmptyReply | Protocol | Timeout | Tls | Unavailable
        )
    }
}

/// The byte 0xFF, Cyrillic "я" among others, must be doubled for some servers and not for the rest.
async fn fetch_in_either_spelling(
    session: &mut Session,
    target: &Target,
    request: &Request,
) -> Result<Opened> {
    let has_iac = target
        .folders
        .iter()
        .chain(&target.name)
        .any(|name| name.contains(&0xff));
    session.double_iac(true);
    match fetch(session, target, request).await {
        Err(error)
            if has_iac
                && error.kind() == ErrorKind::NotFound
                && session.can_reach(&target.folders) =>
        {
            session.double_iac(false);
            fetch(session, target, request).await
        }
        outcome => outcome,
    }
}

#[async_trait]
impl Handler for FtpHandler {
    fn schemes(&self) -> &[&str] {
        SCHEMES
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let response = self.respond(&request, context).await;
        response.map_err(|error| error.with_url(request.url()))
    }

    fn default_port(&self, scheme: &str) -> Option<u16> {
        SCHEMES.contains(&scheme).then(|| default_port(scheme))
    }

    fn supports(&self, url: &Url, capability: Capability) -> bool {
        let may_be_binary_file =
            |target: Target| target.name.is_some() && target.type_code == TypeCode::Image;
        match capability {
            // A URL that can't be read is let through, to be refused with the better reason.
            Capability::Range => Target::from_url(url).map_or(true, may_be_binary_file),
            Capability::Login => true,
            Capability::Tls => cfg!(feature = "tls"),
            _ => false,
        }
    }
}
