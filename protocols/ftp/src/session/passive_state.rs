//! What a session has learnt about the server's passive mode.

use std::sync::Arc;

use suppaftp::Mode;

use super::dial::DataDialler;
use crate::control::Ftp;

/// How a session gets its data connections.
pub(super) struct Passive {
    pub(super) mode: Mode,
    /// Whether a data connection has been made this way.
    pub(super) has_worked: bool,
    /// vsftpd reads no command while it transfers, where other servers may abort the transfer. It
    /// also goes on reading commands while a passive port waits.
    pub(super) is_vsftpd: bool,
    /// Whether the server must hear of a transfer before it names a port, as DrFTPD must.
    pub(super) needs_pret: bool,
    pub(super) dialler: Arc<DataDialler>,
}

impl Passive {
    pub(super) fn new(dialler: DataDialler, epsv: bool, greeting: &str) -> Self {
        Self {
            mode: match epsv || dialler.is_ipv6() {
                true => Mode::ExtendedPassive,
                false => Mode::Passive,
            },
            has_worked: false,
            is_vsftpd: greeting.contains("(vsFTPd "),
            needs_pret: false,
            dialler: Arc::new(dialler),
        }
    }

    /// Makes suppaftp dial through our dialler.
    pub(super) fn install(&self, ftp: Ftp) -> Ftp {
        let dialler = Arc::clone(&self.dialler);
        ftp.passive_stream_builder(move |address| Box::pin(Arc::clone(&dialler).dial(address)))
    }

    pub(super) fn command(&self) -> &'static [u8] {
        match self.mode {
            Mode::ExtendedPassive => b"EPSV",
            _ => b"PASV",
        }
    }

    pub(super) fn can_fall_back(&self) -> bool {
        self.mode == Mode::ExtendedPassive && !self.has_worked
    }
}
