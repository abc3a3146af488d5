//! The login that `-u` gives.

use std::ffi::OsStr;
use std::io::IsTerminal;

use anyget::text::printable;
use anyget::{Capability, Error, ErrorKind, Login, Result, Url};

use super::run::Run;
use crate::args::values;

pub(super) fn from_flag(run: Run<'_>, text: &OsStr, first_url: &Url) -> Result<Login> {
    let given = values::login(text);
    if given.password().is_some() {
        return Ok(given);
    }
    let connection = &run.args.connection;
    let has_other_source = connection.netrc
        || connection.netrc_optional
        || connection.netrc_file.is_some()
        || run.client.supports(first_url, Capability::Session);
    if has_other_source || !std::io::stdin().is_terminal() {
        return Ok(given);
    }
    let prompt = format!("Password for {}: ", printable(&text.to_string_lossy()));
    // The prompt turns the echo off, and a signal must not leave it so.
    #[cfg(unix)]
    let _modes = crate::terminal_modes::TerminalModes::save()?;
    let password = rpassword::prompt_password(prompt)
        .map_err(|error| Error::from_io(ErrorKind::Login, "can't ask for the password", error))?;
    Ok(Login::new(given.user(), password))
}
