//! Saving to a device or a pipe, where nothing can be taken back.

use std::fs::{File, OpenOptions};
use std::path::Path;

use anyget_core::Result;

use super::content::Content;
use super::pump::Pump;
use super::transfer::Transfer;
use super::{Event, Outcome, Retry, Saved, continued, file_error};

pub(super) async fn attempt(transfer: &mut Transfer<'_>) -> Result<Saved> {
    let (batch, request) = (transfer.batch, &transfer.request);
    let _turn = match transfer.path() == Path::new("/dev/null") {
        true => None,
        false => Some(batch.direct_output.lock().await),
    };
    let response = batch.client.open(request.clone()).await?;

    // From here on the stream does its own retrying, which repeats no byte.
    let (listener, index) = (batch.options.listener.clone(), transfer.index);
    let response = continued::wrap(batch.client, request, response, transfer.retry, {
        move |error, wait| {
            if let Some(listener) = &listener {
                listener(index, Event::Retrying { error, wait });
            }
        }
    });
    transfer.retry = Retry::new(0);
    let written = async {
        let content = Content::new(batch, &transfer.request, response).await?;
        write(transfer, content).await
    };
    written.await.map_err(|error| error.with_busy(false))
}

async fn write(transfer: &Transfer<'_>, mut content: Content) -> Result<Saved> {
    if content.metadata.is_unchanged() {
        return Ok(transfer.saved(0, Outcome::Unchanged, content));
    }
    let path = transfer.path();
    let file = open(path).await?;
    transfer.report(Event::Started {
        path,
        position: 0,
        size: content.size(),
    });
    let progress = |position| transfer.report(Event::Advanced { position });
    let pump = Pump::prime(&mut content.stream).await?;
    let size = pump.write_beside(file.into(), path, progress).await?;
    Ok(transfer.saved(size, Outcome::Fetched, content))
}

/// Opening a pipe waits for its reader. `/dev/stdout` may be a file that the shell appends to.
async fn open(path: &Path) -> Result<File> {
    let owned = path.to_owned();
    let opening = tokio::task::spawn_blocking(move || {
        let appends = owned.is_file();
        OpenOptions::new().write(true).append(appends).open(owned)
    });
    let opened = opening.await.unwrap_or_else(|error| Err(error.into()));
    opened.map_err(|error| file_error("write", path, error))
}
