//! The handler, which finds each request a session.

use anyget_core::{
    Capability, Context, ErrorKind, Handler, Pool, PoolKey, Request, Response, Result, TraceKind,
    Url, async_trait,
};

use crate::FtpOptions;
use crate::fetch::{Opened, fetch};
use crate::session::{Berth, Session, Settings};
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
        let target = Target::from_url(request.url())?;
        let settings = Settings::new(request, &self.options)?;
        let berth = Berth {
            pool: self.pool.clone(),
            key: PoolKey::new(&settings.endpoint, request, context),
        };
        let fits = |session: &Session| {
            session.options == settings.options && session.can_reach(&target.folders)
        };
        let mut kept = self.pool.take(&berth.key).filter(fits);
        loop {
            let is_reused = kept.is_some();
            let mut session = match kept.take() {
                Some(session) => session,
                None => Session::start(&settings, context).await?,
            };
            match fetch_in_either_spelling(&mut session, &target, request).await {
                Ok(opened) => return Ok(opened.into_response(session, berth)),
                Err(error)
                    if is_reused
                        && (!session.is_sound() || error.kind() == ErrorKind::Protocol) =>
                {
                    context.trace(TraceKind::Note, "the kept connection has gone stale");
                }
                Err(error) => {
                    if error.kind() != ErrorKind::Protocol {
                        berth.keep(session);
                    }
                    return Err(error);
                }
            }
        }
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
