//! From dialling to a session that is ready for a request.

use std::time::Duration;

use anyget_core::{
    Context, Endpoint, Error, ErrorKind, Login, Remedy, Request, Result, check_command,
    wait_for_server,
};

use super::dial::DataDialler;
use super::passive_state::Passive;
use super::{Session, TransferType, active, answer};
use crate::control::{ACCOUNT, Bytewise, Connector, Ftp, PASSWORD, SharedDialogue, Tls, latin1};
use crate::queue::Registration;
use crate::{FolderMethod, FtpOptions};

/// Some servers want an address, and this one names nobody.
const ANONYMOUS_PASSWORD: &[u8] = b"anyget@example.com";

/// How long the other replies to a batch may take after the first, before they count as lost.
const BATCH_TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Security {
    Plain,
    /// `AUTH TLS` after the greeting (RFC 4217).
    Explicit,
    /// TLS from the first byte.
    Implicit,
}

/// All that it takes to log in.
pub(crate) struct Settings {
    pub(crate) endpoint: Endpoint,
    pub(crate) options: FtpOptions,
    security: Security,
    login: Option<Login>,
}

impl Settings {
    pub(crate) fn new(
        request: &Request,
        endpoint: Endpoint,
        defaults: &FtpOptions,
    ) -> Result<Self> {
        let mut options = request.options().unwrap_or(defaults).clone();
        options.account.take_if(|_| !request.is_at_first_origin());
        let security = match request.url().scheme() {
            "ftps" => Security::Implicit,
            _ if request.requires_tls() => Security::Explicit,
            _ => Security::Plain,
        };
        let settings = Self {
            endpoint,
            options,
            security,
            login: request.login(),
        };
        [settings.user(), settings.password(), settings.account()]
            .into_iter()
            .try_for_each(check_command)?;
        Ok(settings)
    }

    fn user(&self) -> &[u8] {
        self.login.as_ref().map_or(b"anonymous", Login::user)
    }

    fn password(&self) -> &[u8] {
        match self.login.as_ref().and_then(Login::password) {
            Some(password) => password,
            None if self.is_anonymous() => ANONYMOUS_PASSWORD,
            None => b"",
        }
    }

    fn account(&self) -> &[u8] {
        self.options.account.as_deref().unwrap_or_default()
    }

    fn is_anonymous(&self) -> bool {
        self.user().eq_ignore_ascii_case(b"anonymous") || self.user().eq_ignore_ascii_case(b"ftp")
    }

    fn is_encrypted(&self) -> bool {
        self.security != Security::Plain
    }
}

/// A control connection on which the server has greeted us.
pub(crate) struct Greeted {
    ftp: Ftp,
    dialogue: SharedDialogue,
    dialler: DataDialler,
    /// The TLS to start with `AUTH TLS`.
    explicit_tls: Option<Tls>,
}

impl Greeted {
    pub(crate) async fn connect(settings: &Settings, context: &Context) -> Result<Self> {
        let tls = |security| {
            let tls = || Tls::new(settings.endpoint.host(), context);
            (settings.security == security).then(tls).transpose()
        };
        let (implicit_tls, explicit_tls) = (tls(Security::Implicit)?, tls(Security::Explicit)?);
        let route = context.route(&settings.endpoint).await?;
        if settings.options.is_active && route.proxy().is_some() {
            let message = "in active mode the server calls us, which it can't through a proxy";
            return Err(Error::new(ErrorKind::Usage, message).with_hint("use passive mode"));
        }
        let socket = context.dial(&route).await?;
        let dialler = DataDialler::new(route, socket.peer_addr()?, &settings.options, context);
        let dialogue = SharedDialogue::new(context);
        let connector = Connector::new(&dialogue, implicit_tls, context);
        let greeted = Ftp::connect_secure_implicit_with_stream(socket, connector, "").await;
        Ok(Self {
            ftp: answer(greeted)?.map_err(|reply| reply.refused_greeting())?,
            dialogue,
            dialler,
            explicit_tls,
        })
    }

    /// Logs in. `None` if `pipelines` was asked for, and the server lost commands.
    pub(crate) async fn start_session(
        self,
        settings: &Settings,
        registration: Registration,
        pipelines: bool,
        context: &Context,
    ) -> Result<Option<Session>> {
        let (mut ftp, dialogue) = (self.ftp, self.dialogue);
        let greeting = ftp.get_welcome_msg().unwrap_or_default();
        let passive = Passive::new(self.dialler, settings.options.epsv, greeting);
        let is_logged_in = greeting.starts_with("230");
        if self.explicit_tls.is_some() {
            let connector = Connector::new(&dialogue, self.explicit_tls, context);
            ftp = upgrade(ftp, &dialogue, connector).await?;
        }
        ftp.set_encoding(Bytewise {
            password: settings.password().to_vec(),
            account: settings.account().to_vec(),
        })
        .await;
        if settings.options.is_active {
            ftp = active::install(ftp, context.connect_timeout());
            dialogue.lock().port_command = active::port_command(&settings.options);
        }
        let mut session = Session {
            ftp: passive.install(ftp),
            dialogue,
            context: context.clone(),
            options: settings.options.clone(),
            passive,
            pipelines,
            is_reusable: true,
            home: None,
            folders: Some(Vec::new()),
            transfer_type: None,
            has_cwd: settings.options.folder_method != FolderMethod::NoCwd,
            has_moved: false,
            has_mlsd: None,
            has_list_all: None,
            registration,
        };
        // A greeting of 230 says that no login is needed, but some servers only use the wrong code.
        if !is_logged_in || !settings.is_anonymous() || session.ask(b"PWD").await?.code == 530 {
            session.log_in(settings, is_logged_in).await?;
        }
        Ok(session.set_up(settings).await?.then_some(session))
    }
}

impl Session {
    async fn log_in(&mut self, settings: &Settings, is_logged_in: bool) -> Result<()> {
        let outcome = self
            .ftp
            .login(latin1(settings.user()), PASSWORD.into())
            .await;
        let mut outcome = self.check(outcome)?;
        if outcome.as_ref().is_err_and(|reply| reply.code == 332) && self.options.account.is_some()
        {
            let accounted = self
                .ftp
                .custom_command(format!("ACCT {ACCOUNT}"), &[])
                .await;
            outcome = self.check(accounted)?.map(drop);
        }
        match outcome {
            Err(reply) if is_logged_in && matches!(reply.code, 500..=504) => Ok(()),
            Err(reply) if !reply.is_success() => {
                Err(reply.refused_login(settings.is_anonymous(), settings.is_encrypted()))
            }
            _ => Ok(()),
        }
    }

    /// Sends the first batch of commands. False if the server lost some of it.
    async fn set_up(&mut self, settings: &Settings) -> Result<bool> {
        let protection: &[&[u8]] = if settings.is_encrypted() {
            &[b"PBSZ 0", b"PROT P"]
        } else {
            &[]
        };
        if self.pipelines {
            let mut dialogue = self.dialogue.lock();
            dialogue.send_ahead(b"PWD");
            dialogue.send_ahead(TransferType::Image.command());
            protection
                .iter()
                .for_each(|command| dialogue.send_ahead(command));
        }
        let home = self.ask(b"PWD").await?.directory();
        self.home = home.filter(|home| check_command(home).is_ok());

        let limit = if self.pipelines {
            BATCH_TIMEOUT
        } else {
            Duration::MAX
        };
        // If it is refused, that matters only once a file is wanted.
        match wait_for_server(limit, self.set_type(TransferType::Image)).await {
            Some(outcome) => drop(outcome?),
            None => return Ok(false),
        }
        for &command in protection {
            let reply = self.ask(command).await?;
            if command.starts_with(b"PROT") && !reply.is_success() {
                return Err(reply.error(ErrorKind::Tls, "the server will not encrypt the data"));
            }
        }
        Ok(true)
    }
}

async fn upgrade(ftp: Ftp, dialogue: &SharedDialogue, connector: Connector) -> Result<Ftp> {
    // suppaftp follows AUTH with PBSZ and PROT, which some servers refuse before the login.
    // They go in the first batch instead.
    dialogue.lock().defers_protection = true;
    let upgraded = ftp.into_secure(connector, "").await;
    dialogue.lock().defers_protection = false;
    answer(upgraded)?.map_err(|reply| {
        reply
            .error(ErrorKind::Tls, "the server offers no TLS")
            .with_remedy(Remedy::AllowCleartext)
    })
}
