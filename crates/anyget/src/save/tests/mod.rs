//! Saving, against a handler that serves from memory and misbehaves on demand.

mod batches;
mod clashes;
mod decisions;
mod names;
mod opened;
mod parts;
mod queue;
mod resuming;
mod retries;
mod server;

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tempfile::TempDir;

use super::{Destination, Event, Restart, SaveOptions, Saved};
use crate::{Client, Registry, Request, Result};
use server::Server;

const URL: &str = "http://files.example/pub/f.bin";

/// Bytes that never repeat, and differ with the seed.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let mut state = seed;
    let next = |_| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        state.to_be_bytes()[0]
    };
    (0..length).map(next).collect()
}

/// A server, a client for it, a folder, and what the events have told.
struct Lab {
    server: Server,
    client: Client,
    folder: TempDir,
    told: Arc<Mutex<Told>>,
}

#[derive(Default)]
struct Told {
    restarts: Vec<Restart>,
    waits: Vec<Duration>,
    limits: Vec<usize>,
    positions: Vec<u64>,
}

impl Lab {
    fn serving(content: &[u8]) -> Self {
        let server = Server::new(content);
        Self {
            client: Client::from_registry(Registry::new()).with_handler(server.clone()),
            server,
            folder: TempDir::new().unwrap(),
            told: Arc::default(),
        }
    }

    fn options(&self) -> SaveOptions {
        let told = Arc::clone(&self.told);
        SaveOptions::new().with_progress(move |_, event| {
            let mut told = told.lock().unwrap();
            match event {
                Event::Restarted { reason, .. } => told.restarts.push(reason),
                Event::Retrying { wait, .. } => told.waits.push(wait),
                Event::Throttled { parallel_max, .. } => told.limits.push(parallel_max),
                Event::Advanced { position } => told.positions.push(position),
                _ => {}
            }
        })
    }

    fn told(&self) -> Told {
        std::mem::take(&mut self.told.lock().unwrap())
    }

    fn here(&self) -> Destination {
        Destination::folder(self.folder.path())
    }

    async fn save(&self, options: SaveOptions) -> Result<Saved> {
        self.client.save(URL, self.here(), &options).await
    }

    async fn resume(&self) -> Result<Saved> {
        self.save(self.options().with_resume(true)).await
    }

    async fn save_all(&self, urls: &[impl AsRef<str>], options: SaveOptions) -> Vec<Result<Saved>> {
        let request = |url: &str| url.parse::<Request>().unwrap();
        let downloads = urls.iter().map(|url| (request(url.as_ref()), self.here()));
        self.client.save_all(downloads, &options).await
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder.path()).unwrap();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// Asserts that the folder holds `f.bin` alone, with this content.
    #[track_caller]
    fn assert_whole(&self, content: &[u8]) {
        assert_eq!(self.names(), ["f.bin"]);
        assert!(self.read("f.bin") == content, "the content is wrong");
    }
}
