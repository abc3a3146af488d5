//! A session on standard input and output, be they a terminal or pipes.

mod downloads;
mod input;
mod pacing;
mod screen;
#[cfg_attr(not(unix), path = "plain_terminal.rs")]
mod terminal;

use std::io::{self, IsTerminal};
use std::pin::pin;
use std::time::Duration;

use anyget::zmodem::Receiver;
use anyget::{
    Metadata, Request, Response, Result, SessionEvent, SessionReader, SessionWriter, attribute,
};
use tokio::sync::mpsc;

use crate::args::FetchArgs;
use crate::console::Console;
use crate::output::is_closed_pipe;
use downloads::Downloads;
#[cfg(all(unix, feature = "reader"))]
pub(crate) use input::read as read_keys;
use input::{CANCEL_KEYS, ESCAPE, Input};
use pacing::Activity;
use screen::Screen;
use terminal::{Keyboard, Window};

/// How long the keys that were typed before Ctrl-] may take to go out.
const LAST_KEYS_LIMIT: Duration = Duration::from_millis(200);

/// Something to do for the person or the script.
enum Action {
    Send(Vec<u8>),
    CancelDownload,
}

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

/// Returns only when the person leaves. The end of a pipe is not the end of the output.
///
/// `activity` is given if the session receives files.
async fn relay_input(
    mut writer: SessionWriter,
    input: Input,
    window: &mut Window,
    activity: Option<&Activity>,
) -> Result<()> {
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
        let reading = async {
            match is_typed {
                true => read_keyboard(input, queue, activity).await,
                false => read_script(input, queue, activity).await,
            }
        };
        tokio::select! {
            read = reading => read?,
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

/// Queues what is typed, until Ctrl-] or the end of input.
async fn read_keyboard(
    mut input: Input,
    queue: mpsc::Sender<Action>,
    activity: Option<&Activity>,
) -> Result<()> {
    while let Some(piece) = input::read().await? {
        let escape = piece.iter().position(|&byte| byte == ESCAPE);
        let keys = &piece[..escape.unwrap_or(piece.len())];
        let cancels = activity.is_some_and(Activity::is_downloading)
            && keys.iter().any(|key| CANCEL_KEYS.contains(key));
        let action = match cancels {
            true => Action::CancelDownload,
            false => Action::Send(input.encode(keys)),
        };
        if queue.send(action).await.is_err() || escape.is_some() {
            break;
        }
    }
    Ok(())
}

/// Queues a pipe or file to its end. With an `activity`, each line waits for its turn.
async fn read_script(
    mut input: Input,
    queue: mpsc::Sender<Action>,
    activity: Option<&Activity>,
) -> Result<()> {
    let mut last_byte = b'\n';
    while let Some(piece) = input::read().await? {
        let Some(activity) = activity else {
            let _ = queue.send(Action::Send(input.encode(&piece))).await;
            continue;
        };
        for line in pacing::lines(&piece) {
            if last_byte == b'\n' || last_byte == b'\r' && line != b"\n" {
                activity.take_turn().await;
            }
            last_byte = line[line.len() - 1];
            let _ = queue.send(Action::Send(input.encode(line))).await;
        }
    }
    Ok(())
}

/// Sends the queue until it ends, and each new size of the window.
///
/// A failure to send is left for the reader to report, after the server's last words.
async fn send_input(
    mut queued: mpsc::Receiver<Action>,
    writer: &mut SessionWriter,
    window: &mut Window,
) {
    loop {
        let _ = tokio::select! {
            size = window.resized() => writer.resize(size).await,
            action = queued.recv() => match action {
                Some(Action::Send(keys)) => writer.send(keys).await,
                Some(Action::CancelDownload) => {
                    writer.cancel_download();
                    continue;
                }
                None => return,
            },
        };
    }
}
