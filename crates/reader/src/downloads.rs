//! The downloads that run while the person reads on.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyget::save::{Destination, Event, SaveOptions, Saved};
use anyget::{Client, Request, Result};
use futures_util::StreamExt;
use futures_util::future::LocalBoxFuture;
use futures_util::stream::FuturesUnordered;

#[derive(Default)]
pub(crate) struct Downloads {
    running: FuturesUnordered<LocalBoxFuture<'static, (u64, Result<Saved>)>>,
    progress: BTreeMap<u64, Arc<Mutex<Progress>>>,
    started: u64,
}

struct Progress {
    name: String,
    position: u64,
    size: Option<u64>,
}

impl Downloads {
    /// Starts to save. A file that has the name already is kept, and the new one gets a number.
    pub(crate) fn start(&mut self, client: &Client, request: Request, path: PathBuf) {
        let name = path.display().to_string();
        let progress = Arc::new(Mutex::new(Progress {
            name,
            position: 0,
            size: None,
        }));
        let reported = Arc::clone(&progress);
        let options = SaveOptions::new()
            .with_no_clobber(true)
            .with_progress(move |_, event| {
                let mut progress = reported.lock().unwrap_or_else(PoisonError::into_inner);
                match event {
                    Event::Started { position, size, .. } => {
                        (progress.position, progress.size) = (position, size)
                    }
                    Event::Advanced { position, .. } => progress.position = position,
                    _ => {}
                }
            });
        let destination = match path.is_dir() {
            true => Destination::folder(path),
            false => Destination::file(path),
        };
        let (client, id) = (client.clone(), self.started);
        self.started += 1;
        self.progress.insert(id, progress);
        self.running.push(Box::pin(async move {
            (id, client.save(request, destination, &options).await)
        }));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.running.is_empty()
    }

    /// Waits until one ends. Nothing is lost if this is cancelled.
    pub(crate) async fn next_finished(&mut self) -> Result<Saved> {
        let Some((id, result)) = self.running.next().await else {
            return std::future::pending().await;
        };
        self.progress.remove(&id);
        result
    }

    /// How far the oldest has come, and how many others there are.
    pub(crate) fn status(&self) -> Option<String> {
        let oldest = self
            .progress
            .values()
            .next()?
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let done = match oldest.size.filter(|&size| size > 0) {
            Some(size) => format!("{}%", u128::from(oldest.position) * 100 / u128::from(size)),
            None => format!("{} KiB", oldest.position >> 10),
        };
        Some(match self.progress.len() - 1 {
            0 => format!("Saving: {done} of {}", oldest.name),
            more => format!("Saving: {done} of {}, and {more} more", oldest.name),
        })
    }
}
