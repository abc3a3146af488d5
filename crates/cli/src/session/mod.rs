//! A session on standard input and output, be they a terminal or pipes.

mod input;
mod screen;
#[cfg_attr(not(unix), path = "plain_terminal.rs")]
mod terminal;

use std::io::{self, IsTerminal};
use std::pin::pin;
use std::time::Duration;

use anyget::{
    Metadata, Request, Response, Result, SessionEvent, SessionReader, SessionWriter, attribute,
};
use tokio::sync::mpsc;

use crate::args::FetchArgs;
use crate::console::Console;
#[cfg(all(unix, feature = "reader"))]
pub(crate) use input::read as read_keys;
use input::{ESCAPE, Input};
use screen::Screen;
use terminal::{Keyboard, Window};

/// How long the keys that were typed before Ctrl-] may take to go out.
const LAST_KEYS_LIMIT: Duration = Duration::from_millis(200);

/// Tells the person whom to log in as, and how to leave.
fn announce(metadata: &Metadata, console: Console) {
    if let Some(user) = metadata.attributes().value(attribute::USER) {
        console.note(format_args!("if the server asks, log in as {user}"));
    }
    if io::stdin().is_terminal() {
        console.note("connected; Ctrl-] leaves the session");
    }
}

/// Runs until the server closes or the person leaves.
pub(crate) async fn run(response: Response, args: &FetchArgs, console: Console) -> Result<()> {
    announce(response.metadata(), console);
    let charset = response.request().and_then(Request::charset);
    let (reader, mut writer) = response.into_session()?.split();
    let keyboard = Keyboard::take()?;
    let mut window = Window::watch()?;
    // Before anything is read, so that the server's first question gets the true size.
    if let Some(size) = window.size() {
        writer.resize(size).await?;
    }
    tokio::select! {
        shown = show_output(reader, Screen::new(charset), keyboard.as_ref()) => shown,
        left = relay_input(writer, Input::new(charset), &mut window) => left,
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
async fn relay_input(mut writer: SessionWriter, input: Input, window: &mut Window) -> Result<()> {
    let is_typed = io::stdin().is_terminal();
    // A terminal is read ahead of the server, so that Ctrl-] is seen behind a long paste.
    let room = if is_typed {
        tokio::sync::Semaphore::MAX_PERMITS
    } else {
        1
    };
    let (queue, queued) = mpsc::channel(room);
    {
        let mut sending = pin!(send_input(queued, &mut writer, window));
        tokio::select! {
            read = read_input(input, queue, is_typed) => read?,
            () = &mut sending => unreachable!("the queue ends only after the reading"),
        }
        if is_typed {
            let _ = tokio::time::timeout(LAST_KEYS_LIMIT, sending).await;
            return Ok(());
        }
        sending.await;
    }
    let _ = writer.finish().await;
    loop {
        let _ = writer.resize(window.resized().await).await;
    }
}

/// Queues standard input until its end, or until Ctrl-] if it `is_typed`.
async fn read_input(mut input: Input, queue: mpsc::Sender<Vec<u8>>, is_typed: bool) -> Result<()> {
    while let Some(piece) = input::read().await? {
        let escape = piece.iter().position(|&byte| is_typed && byte == ESCAPE);
        let keys = input.encode(&piece[..escape.unwrap_or(piece.len())]);
        if queue.send(keys).await.is_err() || escape.is_some() {
            break;
        }
    }
    Ok(())
}

/// Sends the queue until it ends, and each new size of the window.
///
/// A failure to send is left for the reader to report, after the server's last words.
async fn send_input(
    mut queued: mpsc::Receiver<Vec<u8>>,
    writer: &mut SessionWriter,
    window: &mut Window,
) {
    loop {
        let _ = tokio::select! {
            size = window.resized() => writer.resize(size).await,
            keys = queued.recv() => match keys {
                Some(keys) => writer.send(keys).await,
                None => return,
            },
        };
    }
}
