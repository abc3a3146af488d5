//! One file on its way to the disk.

use std::path::{Path, PathBuf};

use anyget_core::meter::Meter;
use anyget_core::{Download, DownloadState, Error, ErrorKind, Result};
use anyget_text::printable;
use tokio::io::{AsyncWriteExt, BufWriter};

use super::batch::too_large_for_zmodem;
use super::offer::Offer;
use crate::save::{IncomingFile, on_thread};

/// How many bytes are gathered for each write.
const BUFFER_SIZE: usize = 256 * 1024;

/// A file that the sender has offered.
pub(super) struct OfferedFile {
    offer: Offer,
    /// Safe to show.
    name: String,
    received: u64,
    meter: Meter,
    /// Dropping it removes what has arrived.
    part: Option<(BufWriter<tokio::fs::File>, IncomingFile)>,
}

impl OfferedFile {
    pub(super) fn new(offer: Offer, max_size: Option<u64>) -> Self {
        Self {
            name: printable(&offer.name).into_owned(),
            offer,
            received: 0,
            meter: Meter::new(max_size, None, 0),
            part: None,
        }
    }

    pub(super) fn report(&self, state: DownloadState) -> Download {
        let name = Some(self.name.clone());
        Download::new(name, self.offer.size, self.received, state)
    }

    pub(super) async fn open(&mut self, folder: &Path) -> Result<()> {
        let size = self.offer.size.unwrap_or(0);
        self.meter.check_size(size)?;
        u32::try_from(size).map_err(|_| too_large_for_zmodem())?;
        let (folder, name) = (folder.to_owned(), self.offer.name.clone());
        let (incoming, file) = off_thread(move || IncomingFile::create(&folder, &name)).await?;
        let name = incoming.wanted_path().file_name().unwrap_or_default();
        self.name = name.to_string_lossy().into_owned();
        self.part = Some((BufWriter::with_capacity(BUFFER_SIZE, file.into()), incoming));
        Ok(())
    }

    pub(super) async fn write(&mut self, data: &[u8]) -> Result<()> {
        let (file, incoming) = self.part.as_mut().ok_or_else(abandoned)?;
        self.meter.count(data.len() as u64)?;
        (file.write_all(data).await).map_err(|error| incoming.write_error(error))?;
        self.received += data.len() as u64;
        Ok(())
    }

    /// A file may be longer than stated, as when it grew or came from a pipe, but never shorter.
    pub(super) async fn save(&mut self) -> Result<PathBuf> {
        let (mut file, incoming) = self.part.take().ok_or_else(abandoned)?;
        if let Some(size) = self.offer.size.filter(|&size| self.received < size) {
            let message = format!("the sender stated {size} bytes and sent {}", self.received);
            return Err(Error::new(ErrorKind::CutShort, message));
        }
        (file.flush().await).map_err(|error| incoming.write_error(error))?;
        let (file, modified) = (file.into_inner().into_std().await, self.offer.modified);
        off_thread(move || {
            // A file is still whole on a disk that can't store the date.
            if let Some(modified) = modified {
                let _ = file.set_modified(modified.to_system_time());
            }
            drop(file);
            incoming.finish()
        })
        .await
    }
}

pub(super) fn abandoned() -> Error {
    Error::new(ErrorKind::CutShort, "the sender left the file unfinished")
}

async fn off_thread<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = on_thread(|| Ok(work())).await;
    done.map_err(|error| Error::from_io(ErrorKind::Write, "can't write", error))?
}
