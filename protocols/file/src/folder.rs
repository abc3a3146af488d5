//! The entries of a folder.

use std::collections::VecDeque;
use std::ffi::OsString;
use std::fs::{self, ReadDir};
use std::path::{Path, PathBuf};

use anyget_core::{
    ByteStream, Bytes, Entry, EntryKind, Listing, MediaType, Metadata, Request, Response, Result,
    Source, Url, async_trait, attribute,
};
use anyget_text::NameCharsets;
use anyget_url::percent;

use crate::disk::{blocking, modified, unreadable};

/// How many names are held and sorted at a time. A larger folder comes as several sorted runs.
const SORTED_RUN: usize = 100_000;

/// How many entries are looked at in one trip to the blocking threads.
const BATCH: usize = 256;

/// Opens a folder. It blocks.
pub(crate) fn open(path: &Path, metadata: Metadata, request: &Request) -> Result<Response> {
    let folder = Folder {
        unread: fs::read_dir(path).map_err(unreadable)?,
        names: VecDeque::new(),
        path: path.to_owned(),
        url: request.url().without_fragment().with_query(None),
        charsets: NameCharsets::new(request.charset()),
    };
    let entries = Entries {
        folder: (!request.is_metadata_only()).then_some(folder),
        ready: VecDeque::new(),
    };
    Ok(match request.is_raw() {
        true => Response::new(
            metadata.with_media_type(MediaType::TEXT),
            ByteStream::new(Names(entries)),
        ),
        false => Response::new(metadata, Listing::new(entries)),
    })
}

struct Folder {
    unread: ReadDir,
    names: VecDeque<OsString>,
    path: PathBuf,
    url: Url,
    charsets: NameCharsets,
}

impl Folder {
    /// The next entries, and none at the end. It blocks.
    fn next_batch(&mut self) -> Result<VecDeque<Entry>> {
        if self.names.is_empty() {
            self.read_names()?;
        }
        let names: Vec<_> = self.names.drain(..BATCH.min(self.names.len())).collect();
        Ok(names.iter().map(|name| self.entry(name)).collect())
    }

    fn read_names(&mut self) -> Result<()> {
        for entry in self.unread.by_ref().take(SORTED_RUN) {
            self.names.push_back(entry.map_err(unreadable)?.file_name());
        }
        self.names.make_contiguous().sort_unstable();
        self.charsets
            .study(self.names.iter().map(|name| name.as_encoded_bytes()));
        Ok(())
    }

    fn entry(&self, name: &OsString) -> Entry {
        let (path, bytes) = (self.path.join(name), name.as_encoded_bytes());
        // An entry that can't be looked at, or has just gone, is still listed.
        let stat = fs::symlink_metadata(&path).ok();
        let kind = match &stat {
            Some(stat) if stat.is_dir() => EntryKind::Directory,
            Some(stat) if stat.is_symlink() => EntryKind::Link,
            _ => EntryKind::File,
        };
        let slash = if kind == EntryKind::Directory {
            "/"
        } else {
            ""
        };
        let base = self.url.path().trim_end_matches('/');
        let url = self
            .url
            .with_path(&format!("{base}/{}{slash}", percent::encode_segment(bytes)));
        let mut entry = Entry::new(kind, self.charsets.decode(bytes))
            .with_name_bytes(bytes)
            .with_url(url);
        let Some(stat) = stat else { return entry };
        if stat.is_file() {
            entry = entry
                .with_size(stat.len())
                .with_media_type(MediaType::from_file_name(bytes));
        }
        if stat.is_symlink()
            && let Ok(target) = fs::read_link(&path)
        {
            entry = entry.with_value(
                attribute::TARGET,
                self.charsets.decode(target.as_os_str().as_encoded_bytes()),
            );
        }
        #[cfg(unix)]
        {
            let mode = std::os::unix::fs::MetadataExt::mode(&stat);
            entry = entry
                .with_value(attribute::PERMISSIONS, permissions(mode))
                .with_value(
                    attribute::SPECIAL_FILE,
                    special_kind(stat.file_type()).map(String::from),
                );
        }
        entry.with_modified(modified(&stat))
    }
}

#[cfg(unix)]
fn special_kind(kind: fs::FileType) -> Option<&'static str> {
    use std::os::unix::fs::FileTypeExt;
    match kind {
        _ if kind.is_fifo() => Some("pipe"),
        _ if kind.is_socket() => Some("socket"),
        _ => (kind.is_block_device() || kind.is_char_device()).then_some("device"),
    }
}

/// A mode as `ls -l` shows it, without the letter for the kind.
#[cfg(unix)]
fn permissions(mode: u32) -> String {
    let mut text = String::new();
    for (shift, special, mark) in [(6, 0o4000, 's'), (3, 0o2000, 's'), (0, 0o1000, 't')] {
        let may = |bit: u32| mode >> shift & bit != 0;
        text.push(if may(4) { 'r' } else { '-' });
        text.push(if may(2) { 'w' } else { '-' });
        text.push(match (mode & special != 0, may(1)) {
            (true, true) => mark,
            (true, false) => mark.to_ascii_uppercase(),
            (false, true) => 'x',
            (false, false) => '-',
        });
    }
    text
}

struct Entries {
    folder: Option<Folder>,
    ready: VecDeque<Entry>,
}

#[async_trait]
impl Source for Entries {
    type Item = Entry;

    async fn next(&mut self) -> Result<Option<Entry>> {
        if self.ready.is_empty()
            && let Some(mut folder) = self.folder.take()
        {
            (self.ready, self.folder) =
                blocking(move || Ok((folder.next_batch()?, Some(folder)))).await?;
        }
        Ok(self.ready.pop_front())
    }
}

/// A folder's raw form: each name's own bytes, on a line.
struct Names(Entries);

#[async_trait]
impl Source for Names {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        let entry = self.0.next().await?;
        Ok(entry.map(|entry| [entry.name_bytes(), b"\n"].concat().into()))
    }
}
