//! Sending the server what is typed or piped in, and the size of the window.

use std::io::{self, IsTerminal};
use std::pin::pin;
use std::time::Duration;

use anyget::{Result, SessionWriter};
use tokio::sync::mpsc;

use super::input::{self, CANCEL_KEYS, ESCAPE, Input};
use super::pacing::{self, Activity};
use super::terminal::Window;

/// How long the keys that were typed before Ctrl-] may take to go out.
const LAST_KEYS_LIMIT: Duration = Duration::from_millis(200);

/// Something to do for the person or the script.
enum Action {
    Send(Vec<u8>),
    CancelDownload,
}

/// Returns only when the person leaves. The end of a pipe is not the end of the output.
///
/// `activity` is given if the session receives files.
pub(super) async fn relay_input(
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
