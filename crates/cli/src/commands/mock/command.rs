//! `-- COMMAND`: a test run beside the mocks.

use std::ffi::OsString;
use std::io;
use std::process::{ExitCode, ExitStatus};

use anyget::{Error, ErrorKind, Result};
use tokio::process::{Child, Command};

use super::servers::Servers;
use super::signals::Signals;
use crate::console::Console;

/// A shell's exit codes for a command that it can't run, and that it can't find.
const NOT_RUNNABLE: u8 = 126;
const NOT_FOUND: u8 = 127;

pub(super) async fn run(
    words: &[OsString],
    servers: &Servers,
    control: Option<String>,
    signals: &mut Signals,
) -> Result<ExitCode> {
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).kill_on_drop(true);
    for (scheme, url) in servers.urls() {
        if let Some(address) = url.strip_prefix("nntp://") {
            command.env("NNTPSERVER", address);
        }
        let name = scheme.to_ascii_uppercase().replace('.', "_");
        command.env(format!("ANYGET_MOCK_{name}"), url);
    }
    command.envs(control.map(|url| ("ANYGET_MOCK_CONTROL", url)));
    command.envs(servers.ca_file().map(|path| ("ANYGET_MOCK_CA", path)));

    let doing = format!("can't run {}", words[0].display());
    let mut child = match command.spawn() {
        Ok(child) => child,
        Err(error) => {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            Console::default().error(&Error::from_io(ErrorKind::Usage, doing, error));
            return Ok(if is_missing { NOT_FOUND } else { NOT_RUNNABLE }.into());
        }
    };
    loop {
        tokio::select! {
            status = child.wait() => {
                return status.map(exit_code).map_err(|it| Error::from_io(ErrorKind::Limit, doing, it));
            }
            signal = signals.next() => pass_on(signal, &child),
        }
    }
}

/// The mocks stay until the command has ended, as it may need them to clean up.
#[cfg(unix)]
fn pass_on(signal: rustix::process::Signal, child: &Child) {
    use rustix::process::{Pid, Signal, getpgrp, kill_process};

    // Ctrl-C has reached the command too.
    let is_in_front = rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|it| it == getpgrp());
    let id = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
    if let Some(id) = id.filter(|_| signal != Signal::INT || !is_in_front) {
        let _ = kill_process(id, signal);
    }
}

#[cfg(not(unix))]
fn pass_on((): (), _: &Child) {}

fn exit_code(status: ExitStatus) -> ExitCode {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return (128 + signal as u8).into();
    }
    let code = status.code().and_then(|code| u8::try_from(code).ok());
    code.map_or(ExitCode::FAILURE, ExitCode::from)
}
