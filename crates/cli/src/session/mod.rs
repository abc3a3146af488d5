//! A session on standard input and output, be they a terminal or pipes.

mod downloads;
mod input;
mod pacing;
mod screen;
mod sending;
#[cfg_attr(not(unix), path = "plain_terminal.rs")]
mod terminal;

use std::io::{self, IsTerminal};

use anyget::zmodem::Receiver;
use anyget::{Metadata, Request, Response, Result, SessionEvent, SessionReader, attribute};

use crate::args::FetchArgs;
use crate::console::Console;
use crate::output::is_closed_pipe;
use downloads::Downloads;
use input::Input;
#[cfg(all(unix, feature = "reader"))]
pub(crate) use input::read as read_keys;
use pacing::Activity;
use screen::Screen;
use sending::relay_input;
use terminal::{Keyboard, Window};

/// Tells the person whom to log in as, and how to leave.
fn announce(metadata: &Metadata, receives_files: bool, console: Console) {
    if let Some(user) = metadata.attributes().value(attribute::USER) {
        console.note(format_args!("if the server asks, log in as {user}"));
    }
    if io::stdin().is_terminal() {
        console.note("connected; Ctrl-] leaves the session");
        if receives_files {
            console.note("ZMODEM downloads start by themselves; Ctrl-X cancels one");
        }
    }
}

/// Runs until the server closes or the person leaves. It then fails if a download did.
pub(crate) async fn run(response: Response, args: &FetchArgs, console: Console) -> Result<()> {
    let folder = args.session.zmodem.as_ref();
    announce(response.metadata(), folder.is_some(), console);
    let charset = response.request().and_then(Request::charset);
    let url = response.metadata().url().clone();
    let mut session = response.into_session()?;
    if let Some(folder) = folder {
        let max_size = args.request.max_size();
        session = Receiver::new(folder)
            .with_max_size(max_size)
            .attach(session);
    }
    let (reader, mut writer) = session.split();
    let keyboard = Keyboard::take()?;
    let mut window = Window::watch()?;
    // Before anything is read, so that the server's first question gets the true size.
    if let Some(size) = window.size() {
        writer.resize(size).await?;
    }
    let (mut downloads, activity) = (Downloads::new(args, console), Activity::new());
    let (screen, input) = (Screen::new(charset), Input::new(charset));
    let ended = tokio::select! {
        shown = show_output(reader, screen, keyboard.as_ref(), &mut downloads, &activity) => shown,
        left = relay_input(writer, input, &mut window, folder.map(|_| &activity)) => left,
    };
    let downloaded = downloads.finish().map_err(|error| error.with_url(&url));
    match ended {
        // A closed pipe ends a run quietly, which must not hide a lost file.
        Err(error) if is_closed_pipe(&error) => downloaded.and(Err(error)),
        ended => ended.and(downloaded),
    }
}

async fn show_output(
    mut reader: SessionReader,
    mut screen: Screen,
    keyboard: Option<&Keyboard>,
    downloads: &mut Downloads,
    activity: &Activity,
) -> Result<()> {
    let mut is_raw = false;
    while let Some(event) = reader.next_event().await? {
        match event {
            SessionEvent::Data(data) => {
                activity.note_output(&data);
                screen.show(&data)?;
            }
            SessionEvent::Download(download) => {
                if downloads.is_on_terminal() {
                    screen.make_room()?;
                }
                downloads.show(&download);
                activity.note_download(downloads.is_running());
            }
            _ => {}
        }
        // The keys that cancel a download must not wait for Enter, nor be a signal.
        let wants_raw = reader.is_remote_echo() || downloads.is_running();
        if let Some(keyboard) = keyboard.filter(|_| wants_raw != is_raw) {
            keyboard.set_raw(wants_raw)?;
            is_raw = wants_raw;
        }
        // A server that never pauses must not keep Ctrl-] from being read.
        tokio::task::yield_now().await;
    }
    Ok(())
}
