//! A session on standard input and output, be they a terminal or pipes.

mod input;
mod screen;
#[cfg_attr(not(unix), path = "plain_terminal.rs")]
mod terminal;

use std::io::{self, IsTerminal};

use anyget::{Charset, Metadata, Result, Session, SessionEvent, SessionReader, SessionWriter};

use crate::console::Console;
use input::Input;
use screen::Screen;
use terminal::{Keyboard, Window};

/// Ctrl-], which leaves a session when it is typed at a terminal.
const ESCAPE: u8 = 0x1d;

/// Tells the person whom to log in as, and how to leave.
pub(crate) fn announce(metadata: &Metadata, console: Console) {
    if let Some(user) = metadata.attributes().text("user") {
        console.note(format_args!("if the server asks, log in as {user}"));
    }
    if io::stdin().is_terminal() {
        console.note("connected; Ctrl-] leaves the session");
    }
}

/// Runs until the server closes or the person leaves. `charset` is the server's.
pub(crate) async fn run(session: Session, charset: Option<Charset>) -> Result<()> {
    let (reader, mut writer) = session.split();
    let keyboard = Keyboard::take()?;
    let mut window = Window::watch()?;
    // Before anything is read, so that the server's first question gets the true size.
    if let Some(size) = window.size() {
        writer.resize(size).await?;
    }
    tokio::select! {
        shown = show_output(reader, Screen::new(charset), keyboard.as_ref()) => shown,
        sent = send_input(writer, Input::new(charset), &mut window) => sent,
    }
}

async fn show_output(
    mut reader: SessionReader,
    mut screen: Screen,
    keyboard: Option<&Keyboard>,
) -> Result<()> {
    while let Some(event) = reader.next_event().await? {
        match (event, keyboard) {
            (SessionEvent::Data(data), _) => screen.show(&data)?,
            (SessionEvent::RemoteEcho(echo), Some(keyboard)) => keyboard.set_raw(echo)?,
            _ => {}
        }
        // A server that never pauses must not keep Ctrl-] from being read.
        tokio::task::yield_now().await;
    }
    Ok(())
}

/// Returns only when the person leaves. The end of a pipe is not the end of the output.
///
/// A failure to send is left for the reader to report, after the server's last words.
async fn send_input(
    mut writer: SessionWriter,
    mut input: Input,
    window: &mut Window,
) -> Result<()> {
    let is_typed = io::stdin().is_terminal();
    let mut is_open = true;
    loop {
        let _ = tokio::select! {
            size = window.resized() => writer.resize(size).await,
            piece = input::read(), if is_open => match piece? {
                Some(piece) => {
                    let escape = piece.iter().position(|&byte| is_typed && byte == ESCAPE);
                    let sent = writer.send(input.encode(&piece[..escape.unwrap_or(piece.len())])).await;
                    if escape.is_some() {
                        return Ok(());
                    }
                    sent
                }
                None if is_typed => return Ok(()),
                None => {
                    is_open = false;
                    writer.finish().await
                }
            },
        };
    }
}
