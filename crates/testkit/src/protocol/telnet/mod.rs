//! The telnet mock (RFC 854, 1073, 1091 and 1572).

pub(crate) mod codec;
mod terminal;

use std::io;
use std::sync::Mutex;

use self::terminal::Terminal;
use super::scripted::{self, ScriptIo};
use crate::script::Wanted;
use crate::server::{Client, Serve};
use crate::text::{find, lossy, without_line_end};
use crate::{Mock, Received, Script, lock};

const GREETING: &[u8] = b"Welcome to the mock telnet server. It echoes; \"quit\" ends.\r\n";

/// A telnet server. Until it is given a dialogue it greets, echoes, and closes on the line `quit`.
///
/// It offers to echo, and asks for the terminal's type and size and for the environment. The
/// transcript has each typed line, ended by CR LF whichever end came, and commands in words:
/// `WILL NAWS`, `SB NAWS 80 24`, `SB TERMINAL-TYPE xterm`, `SB NEW-ENVIRON USER=ann`.
pub type TelnetMock = Mock<Telnet>;

/// The protocol of a [`TelnetMock`].
#[derive(Default)]
pub struct Telnet {
    greeting: Option<Vec<u8>>,
    dialogue: Option<Script>,
}

impl Mock<Telnet> {
    /// Sets what it says before it echoes.
    pub fn greeting(&self, text: impl AsRef<[u8]>) -> &Self {
        self.edit(|site| site.greeting = Some(text.as_ref().to_vec()))
    }

    /// Plays a script in place of greeting and echoing. The mock does telnet's own framing, and
    /// the script reads every line end as CR LF.
    pub fn dialogue(&self, script: Script) -> &Self {
        self.edit(|site| site.dialogue = Some(script))
    }
}

impl Serve for Telnet {
    const SCHEME: &str = "telnet";
    const TLS_SCHEME: &str = "telnets";

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let (greeting, dialogue) = {
            let site = lock(site);
            (site.greeting.clone(), site.dialogue.clone())
        };
        let wants_login = client.shared.wants_login();
        let mut terminal = Terminal::open(client).await?;
        if wants_login && !log_in(&mut terminal).await? {
            return terminal.write_step(b"Login incorrect\r\n").await;
        }
        match dialogue {
            Some(script) => scripted::play(&script, &mut terminal).await?,
            None => {
                terminal
                    .write_step(greeting.as_deref().unwrap_or(GREETING))
                    .await?;
                echo(&mut terminal).await?;
            }
        }
        terminal.settle().await;
        Ok(())
    }
}

async fn log_in(terminal: &mut Terminal<'_>) -> io::Result<bool> {
    let line = Wanted::Until(b"\n".into());
    terminal.write_step(b"login: ").await?;
    let user = terminal.read_step(&line).await?.unwrap_or_default();
    terminal.client().record(Received::text_of(&user), &user);
    terminal
        .write_step(&[&user[..], b"Password: "].concat())
        .await?;

    let typed = terminal.read_step(&line).await?.unwrap_or_default();
    let password = without_line_end(&typed);
    terminal
        .client()
        .record(format!("password {}", lossy(password)), &typed);
    terminal.write_step(b"\r\n").await?;
    Ok(terminal
        .client()
        .shared
        .accepts_login(without_line_end(&user), password))
}

async fn echo(terminal: &mut Terminal<'_>) -> io::Result<()> {
    let mut echoed = 0;
    loop {
        while let Some(end) = find(&terminal.typed, b"\n") {
            let line: Vec<u8> = terminal.typed.drain(..=end).collect();
            if terminal
                .client()
                .begin_request(Received::text_of(&line), &line)
                .await?
            {
                terminal.write_step(&line[echoed..]).await?;
            }
            echoed = 0;
            if without_line_end(&line) == b"quit" {
                return Ok(());
            }
            terminal.client().note_unexpected();
        }
        if echoed < terminal.typed.len() {
            let fresh = terminal.typed[echoed..].to_vec();
            terminal.write_step(&fresh).await?;
            echoed = terminal.typed.len();
        }
        if !terminal.advance().await? {
            let rest = std::mem::take(&mut terminal.typed);
            if !rest.is_empty() {
                terminal.client().record(lossy(&rest), &rest);
            }
            return Ok(());
        }
    }
}
