mod files;
mod foreign;
mod http;
mod schemes;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyget::{Body, Client, Entry, ErrorKind, IntoRequest, Metadata, Redirect, Request};
use tempfile::TempDir;

use crate::format::{Block, Head, field, scan};
use crate::{Archive, Recorder};

/// An archive in a folder of its own.
struct Shelf {
    folder: TempDir,
    path: PathBuf,
}

impl Shelf {
    fn new(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        Self { folder, path }
    }

    fn holding(content: impl AsRef<[u8]>) -> Self {
        let shelf = Self::new("a.warc");
        std::fs::write(&shelf.path, content).unwrap();
        shelf
    }

    fn recording(&self) -> Client {
        Recorder::open(&self.path).unwrap().record(Client::new())
    }

    fn replaying(&self) -> Client {
        Archive::open([&self.path]).unwrap().replay(Client::new())
    }

    /// The records of a type, with their blocks.
    fn records(&self, kind: &str) -> Vec<(Head, Vec<u8>)> {
        let mut records = records(&self.path);
        records.retain(|(head, _)| head.get(field::TYPE) == Some(kind));
        records
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.path).unwrap()).into_owned()
    }
}

/// It fails unless the file is whole and every block fits its digest.
fn records(path: &Path) -> Vec<(Head, Vec<u8>)> {
    let mut records = Vec::new();
    let extent = scan(&File::open(path).unwrap(), path, |found| {
        let (head, mut block) = Block::open(path, found.location).unwrap();
        let mut content = Vec::new();
        block.read_to_end(&mut content).unwrap();
        records.push((head, content));
    });
    assert!(!extent.unwrap().is_cut);
    records
}

/// All that a caller can see of a URL.
#[derive(Debug, Default, PartialEq)]
struct Seen {
    metadata: Option<Metadata>,
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    is_cut: bool,
    redirect: Option<Redirect>,
    failure: Option<(ErrorKind, Option<u32>)>,
}

impl Seen {
    #[track_caller]
    fn text(&self) -> &str {
        assert_eq!(self.failure, None);
        str::from_utf8(&self.bytes).unwrap()
    }

    fn names(&self) -> Vec<&str> {
        self.entries.iter().map(Entry::name).collect()
    }

    fn kind(&self) -> Option<ErrorKind> {
        self.failure.map(|(kind, _)| kind)
    }
}

async fn see(client: &Client, request: impl IntoRequest) -> Seen {
    let mut seen = Seen::default();
    let reading = async {
        let (metadata, body) = client.open_once(request).await?.into_parts();
        seen.metadata = Some(metadata);
        match body {
            Body::Stream(mut stream) => {
                while let Some(chunk) = stream.next_chunk().await? {
                    seen.bytes.extend(chunk);
                }
            }
            Body::Listing(mut listing) => {
                while let Some(entry) = listing.next_entry().await? {
                    seen.entries.push(entry);
                }
                seen.is_cut = listing.is_cut();
            }
            Body::Redirect(redirect) => seen.redirect = Some(redirect),
            other => panic!("{other:?}"),
        }
        Ok::<_, anyget::Error>(())
    };
    let failure = reading.await.err();
    seen.failure = failure.map(|error| (error.kind(), error.server_code()));
    seen
}

fn request(url: impl AsRef<str>) -> Request {
    url.as_ref().parse().unwrap()
}

/// Bytes that never repeat for long, and differ by seed.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let step = |state: &u64| Some(state.wrapping_mul(6364136223846793005).wrapping_add(1));
    let states = std::iter::successors(Some(seed), step);
    states
        .map(|state| (state >> 56) as u8)
        .take(length)
        .collect()
}
