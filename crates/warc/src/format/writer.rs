//! Adding records to a file, each whole or not at all.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::SystemTime;

use anyget::{Error, ErrorKind, Result, Timestamp};
use flate2::Compression;
use flate2::write::GzEncoder;
use sha1::{Digest, Sha1};
use uuid::Uuid;

use super::digest;
use super::head::{FORMAT_VERSION, Head, MAGIC, field};
use super::scan::{Extent, scan};
use super::spool::Spool;

/// A download waits for its record. Higher levels take far longer, and save little more.
const LEVEL: Compression = Compression::new(3);

const WARCINFO: &str = concat!(
    "software: anyget/",
    env!("CARGO_PKG_VERSION"),
    "\r\nformat: WARC File Format 1.1\r\n"
);

/// A record that is still to be written.
#[derive(Debug)]
pub(crate) struct Record {
    pub(crate) id: String,
    pub(crate) head: Head,
    /// The block up to its payload.
    pub(crate) prefix: Vec<u8>,
    pub(crate) payload: Option<Spool>,
}

impl Record {
    pub(crate) fn new(kind: &str, date: SystemTime) -> Self {
        let id = format!("<{}>", Uuid::new_v4().urn());
        let head = (Head::default().with(field::TYPE, kind))
            .with(field::ID, &id)
            .with_some(field::DATE, Timestamp::from_system_time(date));
        Self {
            id,
            head,
            prefix: Vec::new(),
            payload: None,
        }
    }

    fn read_payload(&self, take: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
        (self.payload.as_ref()).map_or(Ok(()), |payload| payload.read(take))
    }

    /// The head with the digests and the length.
    fn finished_head(&self) -> io::Result<Head> {
        let mut block = Sha1::new_with_prefix(&self.prefix);
        let mut payload = self.head.is_http().then(Sha1::new);
        let mut length = self.prefix.len() as u64;
        self.read_payload(|piece| {
            block.update(piece);
            payload.iter_mut().for_each(|hasher| hasher.update(piece));
            length += piece.len() as u64;
            Ok(())
        })?;
        let is_resource = self.head.get(field::TYPE) == Some("resource");
        let payload = payload.or_else(|| is_resource.then(|| block.clone()));
        Ok((self.head.clone())
            .with(field::BLOCK_DIGEST, digest::label(block))
            .with_some(field::PAYLOAD_DIGEST, payload.map(digest::label))
            .with(field::LENGTH, length))
    }

    fn write(&self, head: &Head, output: &mut impl Write) -> io::Result<()> {
        output.write_all(head.to_text().as_bytes())?;
        output.write_all(&self.prefix)?;
        self.read_payload(|piece| output.write_all(piece))?;
        output.write_all(b"\r\n\r\n")
    }
}

/// An archive that is open for adding. Threads may share it.
#[derive(Debug)]
pub(crate) struct Writer {
    path: PathBuf,
    folder: Arc<Path>,
    is_gzip: bool,
    warcinfo_id: String,
    file: Mutex<File>,
    /// The first failure. Nothing is written after it.
    failure: OnceLock<Error>,
}

impl Writer {
    /// Opens or makes the archive, and adds a `warcinfo` record after its last whole one.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (file, is_gzip) = open_at_end(path)?;
        let mut warcinfo = Record::new("warcinfo", SystemTime::now());
        warcinfo.head = (warcinfo.head.with(field::FORMAT, FORMAT_VERSION))
            .with(field::CONTENT_TYPE, "application/warc-fields");
        warcinfo.prefix = WARCINFO.into();
        let is_named_gzip = (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("gz"));
        let writer = Self {
            path: path.to_owned(),
            folder: folder_of(path).into(),
            is_gzip: is_gzip.unwrap_or(is_named_gzip),
            warcinfo_id: warcinfo.id.clone(),
            file: Mutex::new(file),
            failure: OnceLock::new(),
        };
        writer.append(&[warcinfo])?;
        Ok(writer)
    }

    pub(crate) fn warcinfo_id(&self) -> &str {
        &self.warcinfo_id
    }

    pub(crate) fn spool(&self) -> Spool {
        Spool::new(Arc::clone(&self.folder))
    }

    /// Writes the records next to each other. It blocks.
    pub(crate) fn append(&self, records: &[Record]) -> Result<()> {
        self.check()?;
        let outcome = self.write(records);
        outcome.unwrap_or_else(|error| self.fail(error));
        self.check()
    }

    pub(crate) fn fail(&self, error: io::Error) {
        _ = self.failure.set(unwritable(&self.path, error));
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().cloned().map_or(Ok(()), Err)
    }

    /// Waits for a record that is being written, and for the disk to have it all.
    pub(crate) fn sync(&self) -> Result<()> {
        let file = self.lock();
        if file.metadata().is_ok_and(|it| it.is_file()) {
            file.sync_data().unwrap_or_else(|error| self.fail(error));
        }
        self.check()
    }

    fn write(&self, records: &[Record]) -> io::Result<()> {
        let heads: Vec<_> =
            (records.iter().map(Record::finished_head)).collect::<io::Result<_>>()?;
        let encode = |output: &mut dyn Write| {
            let mut output = BufWriter::with_capacity(64 << 10, output);
            for (record, head) in records.iter().zip(&heads) {
                if self.is_gzip {
                    let mut member = GzEncoder::new(&mut output, LEVEL);
                    record.write(head, &mut member)?;
                    member.finish()?;
                } else {
                    record.write(head, &mut output)?;
                }
            }
            output.flush()
        };
        let mut payloads = records.iter().filter_map(|record| record.payload.as_ref());
        if !payloads.all(Spool::is_in_memory) {
            return self.write_whole(encode);
        }
        // Small records are compressed side by side, and take the lock for one write.
        let mut encoded = Vec::new();
        encode(&mut encoded)?;
        self.write_whole(|file| file.write_all(&encoded))
    }

    fn write_whole(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.lock();
        if self.failure.get().is_some() {
            return Ok(());
        }
        let length = file.metadata()?.len();
        if let Err(error) = write(&mut *file) {
            // If this fails too, the next run finds the cut. No other thread may write behind it.
            _ = file.set_len(length);
            self.fail(error);
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, File> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The file, locked and with no cut record at its end, and whether its records are gzipped.
fn open_at_end(path: &Path) -> Result<(File, Option<bool>)> {
    let failed = |error| unwritable(path, error);
    // A pipe or a device has no earlier records to read.
    let is_file = path.metadata().ok().is_none_or(|it| it.is_file());
    let mut options = File::options();
    let file = (options.read(is_file).append(true).create(true).open(path)).map_err(failed)?;
    if !is_file {
        return Ok((file, None));
    }
    // Some file systems have no locks, which is no reason to refuse them.
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        let message = format!("another run is writing the archive {}", path.display());
        return Err(Error::new(ErrorKind::Write, message)
            .with_hint("let it finish, or give each run an archive of its own"));
    }
    let extent = scan(&file, path, |_| {})?;
    if extent.is_cut_in_shared_member {
        let message = format!(
            "{} was gzipped as a whole, and is cut short",
            path.display()
        );
        return Err(Error::new(ErrorKind::Write, message).with_hint("record into another archive"));
    }
    if extent.is_cut {
        remove_cut_record(&file, path, &extent).map_err(failed)?;
    }
    Ok((file, extent.is_gzip.filter(|_| extent.whole_length > 0)))
}

/// A damaged length makes a record look cut, so an end that may hold others is kept in a file.
fn remove_cut_record(mut file: &File, path: &Path, extent: &Extent) -> io::Result<()> {
    let cut_record = SeekFrom::Start(extent.whole_length);
    file.seek(cut_record)?;
    if extent.is_gzip == Some(false) && has_later_record(BufReader::new(file))? {
        let mut prefix = path.file_name().unwrap_or_default().to_owned();
        prefix.push(".cut-");
        let mut aside = (tempfile::Builder::new().prefix(&prefix)).tempfile_in(folder_of(path))?;
        file.seek(cut_record)?;
        io::copy(&mut file, &mut aside)?;
        aside.keep()?;
    }
    file.set_len(extent.whole_length)
}

fn has_later_record(mut input: impl BufRead) -> io::Result<bool> {
    let mut start = Vec::new();
    while start.ends_with(b"\n") || input.skip_until(b'\n')? > 0 {
        start.clear();
        ((&mut input).take(MAGIC.len() as u64)).read_until(b'\n', &mut start)?;
        if start == MAGIC {
            return Ok(true);
        }
    }
    Ok(false)
}

fn folder_of(path: &Path) -> &Path {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    folder.unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: io::Error) -> Error {
    let doing = format!("can't write the archive {}", path.display());
    Error::from_io(ErrorKind::Write, doing, error)
}
