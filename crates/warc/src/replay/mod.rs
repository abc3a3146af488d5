//! Opening URLs from archives.

mod bodies;
mod index;
mod stored;

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyget::{
    Client, Context, Error, ErrorKind, Handler, Registry, Request, Response, Result, TraceKind,
    async_trait,
};

use crate::format::{scan, unreadable};
use crate::key::Variant;
use crate::wrap::{Layer, wrap};
use index::{Index, IndexedRecord};
use stored::Stored;

/// WARC files, as anyget, wget and others write them, to open URLs from. Clones share them.
///
/// Of a URL's records, the latest whole one is replayed. A truncated one is replayed only if there
/// is no other, and then ends in an error.
#[derive(Clone, Debug)]
pub struct Archive(Arc<Files>);

#[derive(Debug, Default)]
struct Files {
    paths: Vec<Arc<Path>>,
    cut: Vec<PathBuf>,
    index: Index,
}

impl Archive {
    /// Reads the files through, so this blocks. It keeps about 100 bytes of memory for each URL.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        let mut files = Files::default();
        for path in paths {
            files.add(path.as_ref())?;
        }
        Ok(Self(Arc::new(files)))
    }

    /// The files that end inside a record, as after a killed run. Their other records are replayed.
    pub fn cut_files(&self) -> impl Iterator<Item = &Path> {
        self.0.cut.iter().map(PathBuf::as_path)
    }

    /// The same client, which opens URLs from here alone. Add any handlers of your own first.
    ///
    /// A URL that was not recorded is [`ErrorKind::NotFound`], even a local file's.
    pub fn replay(&self, client: Client) -> Client {
        wrap(client, self)
    }

    /// A record of all the content serves a range too, and the server's own bytes a raw request.
    fn find(&self, request: &Request, variant: &Variant) -> Option<IndexedRecord> {
        let plain = variant.without_raw();
        [variant, &variant.whole(), &plain, &plain.whole()]
            .into_iter()
            .filter_map(|variant| self.0.index.get(request.url(), &variant.words()))
            .filter(|indexed| !(indexed.has_entries && request.is_raw()))
            .reduce(IndexedRecord::better)
    }
}

impl Files {
    fn add(&mut self, path: &Path) -> Result<()> {
        let failed = |error| unreadable(path, 0, error);
        // Records are read again by their place, which a pipe does not allow.
        if !path.metadata().map_err(failed)?.is_file() {
            return Err(failed(io::Error::other("it is not an ordinary file")));
        }
        let file = File::open(path).map_err(failed)?;
        let mut builder = self.index.builder(self.paths.len());
        let extent = scan(&file, path, |found| builder.push(found))?;
        builder.finish();
        self.cut.extend(extent.is_cut.then(|| path.to_owned()));
        (self.paths).push(std::path::absolute(path).map_err(failed)?.into());
        Ok(())
    }
}

#[async_trait]
impl Layer for Archive {
    async fn open(
        &self,
        handler: &dyn Handler,
        registry: &Registry,
        request: Request,
        context: &Context,
    ) -> Result<Response> {
        let variant = Variant::of(handler, &request);
        let Some(indexed) = self.find(&request, &variant) else {
            let message = match variant.whole().without_raw().words().as_str() {
                "" => "not found in the archive".to_owned(),
                words => format!("not found in the archive as {words}"),
            };
            return Err(Error::new(ErrorKind::NotFound, message));
        };
        let path = &self.0.paths[indexed.file];
        let (name, offset) = (path.display(), indexed.location.offset);
        let note = format!("replaying the record at byte {offset} of {name}");
        context.trace(TraceKind::Note, note);
        let stored = Stored::open(path, indexed.location, request.url()).await?;
        let replayed = stored.replay(handler, registry, request, &variant).await;
        // A retry would read the same record.
        replayed.map_err(|error| error.with_busy(false).with_retryable(false))
    }
}
