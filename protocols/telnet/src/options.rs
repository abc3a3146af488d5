//! Telnet's own settings.

use anyget_core::{Error, ErrorKind, Result};

/// RFC 1091's bound on the name of a terminal.
const MAX_TERMINAL_TYPE_LENGTH: usize = 40;

/// What to tell a server about the terminal, and what to ask of it.
///
/// Give them to [`TelnetHandler::with_options`](crate::TelnetHandler::with_options), or to one
/// request in place of those.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TelnetOptions {
    pub(crate) terminal_type: String,
    pub(crate) asks_for_binary: bool,
}

impl TelnetOptions {
    /// The terminal type `dumb`, which asks a server for text without control sequences.
    pub fn new() -> Self {
        Self {
            terminal_type: "dumb".to_owned(),
            asks_for_binary: false,
        }
    }

    /// Names the terminal, such as `ANSI` or `vt100`: 1 to 40 printable ASCII characters.
    pub fn with_terminal_type(mut self, name: &str) -> Result<Self> {
        let printable = name.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        if !printable || !(1..=MAX_TERMINAL_TYPE_LENGTH).contains(&name.len()) {
            return Err(Error::new(
                ErrorKind::Usage,
                format!("\"{name}\" is not a terminal type"),
            )
            .with_hint("give up to 40 ASCII characters, such as ANSI or vt100"));
        }
        self.terminal_type = name.to_owned();
        Ok(self)
    }

    /// Whether to ask for BINARY in both directions at the start. By default nothing is asked for.
    ///
    /// [`Session::negotiated`](anyget_core::Session::negotiated) shows what the server agrees to.
    #[must_use]
    pub fn with_binary(mut self, asks: bool) -> Self {
        self.asks_for_binary = asks;
        self
    }
}

impl Default for TelnetOptions {
    fn default() -> Self {
        Self::new()
    }
}
