//! From the greeting to a server that is ready for a reader.
//!
//! `CAPABILITIES` is never sent. Some servers hang up on it, others list what they then refuse, and
//! trying a command costs no more than asking about it.

use anyget_core::{Connection, Error, ErrorKind, Host, Login, Result};

use super::Session;

impl Session {
    /// With `upgrade`, the connection goes on in TLS to that host before any secret is sent.
    pub(crate) async fn open(
        connection: Connection,
        upgrade: Option<&Host>,
        login: Option<Login>,
    ) -> Result<Self> {
        let mut session = Self {
            connection,
            login: None,
            // The greeting.
            unanswered: 1,
            block: None,
            status_had_crlf: true,
            is_unfit_for_reuse: false,
            last_refusal: None,
            selected: None,
            lacking: Vec::new(),
        };
        let greeting = session.status().await?;
        if !matches!(greeting.code, 200 | 201) {
            return Err(greeting.error());
        }
        let must_repeat_mode_reader = session.become_reader().await?;
        if let Some(host) = upgrade {
            session = session.start_tls(host).await?;
        }
        // Some servers hide groups until a login, so it is offered before it is asked for.
        if let Some(login) = login.filter(|login| !login.user().is_empty())
            && session.log_in(&login).await?.is_some()
        {
            session.login = Some(login);
        }
        if must_repeat_mode_reader {
            session.become_reader().await?;
        }
        Ok(session)
    }

    /// Sends `MODE READER`, which few servers need. True if this one wants a login or TLS first.
    async fn become_reader(&mut self) -> Result<bool> {
        let reply = self.exchange(b"MODE READER").await?;
        self.last_refusal = (reply.code >= 400).then(|| reply.error());
        Ok(matches!(reply.code, 480 | 483))
    }

    #[cfg(feature = "tls")]
    async fn start_tls(mut self, host: &Host) -> Result<Self> {
        let reply = self.exchange(b"STARTTLS").await?;
        if reply.code != 382 {
            let error = Error::new(ErrorKind::Tls, "the server will not start TLS");
            return Err(reply
                .explain(error)
                .with_hint("try nntps:, or do not require TLS")
                .with_remedy(anyget_core::Remedy::AllowCleartext));
        }
        self.connection = self.connection.start_tls(host).await?;
        Ok(self)
    }

    #[cfg(not(feature = "tls"))]
    async fn start_tls(self, _: &Host) -> Result<Self> {
        Err(Error::new(ErrorKind::Usage, "this build has no TLS"))
    }
}
