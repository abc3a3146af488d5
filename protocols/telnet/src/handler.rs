//! The handler.

use anyget_core::{
    Capability, Charset, Context, Endpoint, Error, ErrorKind, Handler, Metadata, Request, Response,
    Result, SessionSide, Url, async_trait, attribute, check_command,
};

use crate::machine::{Identity, Machine};
use crate::socket::Socket;
use crate::{TelnetOptions, driver};

/// Opens `telnet:` URLs.
///
/// The login's user is offered to a server that asks, and is the metadata's `user` attribute. No
/// password is ever sent, and nothing of the process's environment.
#[derive(Clone, Debug, Default)]
pub struct TelnetHandler {
    options: TelnetOptions,
}

impl TelnetHandler {
    /// A handler with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the options of the requests that bring none.
    #[must_use]
    pub fn with_options(mut self, options: TelnetOptions) -> Self {
        self.options = options;
        self
    }

    async fn call(&self, request: &Request, context: &Context) -> Result<Response> {
        if request.requires_tls() {
            return Err(Error::new(
                ErrorKind::Usage,
                "TLS is required, and telnet has none",
            ));
        }
        let options = request.options().unwrap_or(&self.options);
        let identity = Identity {
            user: user(request)?,
            terminal_type: options.terminal_type.clone(),
        };
        let mut metadata = Metadata::new(request.url());
        if let Some(user) = &identity.user {
            metadata =
                metadata.with_value(attribute::USER, String::from_utf8_lossy(user).into_owned());
        }
        let route = context.route(&Endpoint::from_url(request.url())?).await?;
        let socket = Socket::new(context.dial(&route).await?);
        let mut machine = Machine::new(identity);
        // PETSCII and ATASCII give CR, LF and NUL other meanings. We don't ask for BINARY instead,
        // because many of their boards speak no telnet and would take the request as typing.
        machine.converts_line_ends =
            ![Some(Charset::PETSCII), Some(Charset::ATASCII)].contains(&request.charset());
        if options.asks_for_binary {
            machine.request_binary(SessionSide::Client, true);
            machine.request_binary(SessionSide::Server, true);
        }
        let session = match request.is_metadata_only() {
            true => driver::start(tokio::io::empty(), machine, context),
            false => driver::start(socket, machine, context),
        };
        Ok(Response::new(metadata, session))
    }
}

fn user(request: &Request) -> Result<Option<Vec<u8>>> {
    let Some(login) = request.login().filter(|login| !login.user().is_empty()) else {
        return Ok(None);
    };
    check_command(login.user())?;
    // Servers put the name on the command line of `login`, where it would be an option.
    if login.user().trim_ascii_start().starts_with(b"-") {
        return Err(
            Error::new(ErrorKind::BadUrl, "a telnet user can't start with a hyphen")
                .with_hint("leave it out, and type it at the server's prompt"),
        );
    }
    Ok(Some(login.user().to_vec()))
}

#[async_trait]
impl Handler for TelnetHandler {
    fn schemes(&self) -> &[&str] {
        &["telnet"]
    }

    async fn open(&self, request: Request, context: &Context) -> Result<Response> {
        let response = self.call(&request, context).await;
        response.map_err(|error| error.with_url(request.url()))
    }

    fn supports(&self, _: &Url, capability: Capability) -> bool {
        matches!(capability, Capability::Session | Capability::Login)
    }
}
