//! Finding the records of a file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyget::{Error, ErrorKind, Result};
use flate2::bufread::GzDecoder;

use super::head::{FORMAT_VERSION, Head, damage, field};

const GZIP_FIRST_BYTE: u8 = 0x1f;

/// Enough of a block for an HTTP status or method.
const START_LENGTH: u64 = 16;

/// Where a record starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Location {
    /// In the file.
    pub(crate) offset: u64,
    /// In the gzip member at that offset. It is 0 unless the file was gzipped as a whole.
    pub(super) skip: u64,
}

/// A record that is all there.
pub(crate) struct Found {
    pub(crate) location: Location,
    pub(crate) head: Head,
    /// The first bytes of the block.
    pub(crate) start: Vec<u8>,
}

#[derive(Debug)]
pub(crate) struct Extent {
    /// `None` for an empty file.
    pub(super) is_gzip: Option<bool>,
    /// Where the last whole record, or gzip member, ends.
    pub(super) whole_length: u64,
    /// Whether the file ends inside a record.
    pub(crate) is_cut: bool,
    /// Whether the file ends inside a gzip member that has several records.
    pub(super) is_cut_in_shared_member: bool,
}

/// Reads the whole file, and holds one record's head at a time.
pub(crate) fn scan(file: &File, path: &Path, mut visit: impl FnMut(Found)) -> Result<Extent> {
    let mut input = Counted::new(BufReader::with_capacity(64 << 10, file));
    let mut extent = Extent {
        is_gzip: None,
        whole_length: 0,
        is_cut: false,
        is_cut_in_shared_member: false,
    };
    match read_all(&mut input, &mut extent, &mut visit) {
        Ok(()) => extent.is_cut_in_shared_member = false,
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof && input.is_at_end() => {
            extent.is_cut = true;
        }
        Err(error) => return Err(unreadable(path, extent.whole_length, error)),
    }
    Ok(extent)
}

/// The error for a failure to read the record at `offset`.
pub(crate) fn unreadable(path: &Path, offset: u64, error: io::Error) -> Error {
    use io::ErrorKind::{InvalidData, InvalidInput, UnexpectedEof, Unsupported};
    let path = path.display();
    let (doing, hint) = match error.kind() {
        Unsupported => (
            format!("can't read the archive {path}"),
            Some("upgrade anyget".into()),
        ),
        InvalidData | InvalidInput | UnexpectedEof if offset == 0 => {
            (format!("{path} is damaged, or is not a WARC archive"), None)
        }
        InvalidData | InvalidInput | UnexpectedEof => (
            format!("the archive {path} is damaged in the record at byte {offset}"),
            Some("a copy of the bytes before that is an archive too".to_owned()),
        ),
        _ => (format!("can't read the archive {path}"), None),
    };
    let error = Error::from_io(ErrorKind::ReadFile, doing, error);
    hint.into_iter().fold(error, Error::with_hint)
}

pub(super) fn starts_as_gzip(input: &mut impl BufRead) -> io::Result<Option<bool>> {
    Ok(input.fill_buf()?.first().map(|&it| it == GZIP_FIRST_BYTE))
}

fn read_all(
    input: &mut Counted<impl BufRead>,
    extent: &mut Extent,
    visit: &mut impl FnMut(Found),
) -> io::Result<()> {
    extent.is_gzip = starts_as_gzip(input)?;
    while !input.fill_buf()?.is_empty() {
        let offset = input.position;
        let at = |skip| Location { offset, skip };
        if extent.is_gzip == Some(true) {
            let mut member = Counted::new(BufReader::new(GzDecoder::new(&mut *input)));
            extent.is_cut_in_shared_member = false;
            while !member.fill_buf()?.is_empty() {
                let skip = member.position;
                extent.is_cut_in_shared_member = skip > 0;
                read_record(&mut member, at(skip))?.map(&mut *visit);
            }
        } else {
            read_record(input, at(0))?.map(&mut *visit);
        }
        extent.whole_length = input.position;
    }
    Ok(())
}

fn read_record(input: &mut impl BufRead, location: Location) -> io::Result<Option<Found>> {
    let Some(head) = Head::read(input)? else {
        return Ok(None);
    };
    if let Some(version) = head.get(field::FORMAT)
        && version.parse().is_ok_and(|it: u32| it > FORMAT_VERSION)
    {
        let reason = format!("its format is version {version}, which is later than this program's");
        return Err(io::Error::new(io::ErrorKind::Unsupported, reason));
    }
    let mut block = input.take(head.length()?);
    let mut start = Vec::new();
    (&mut block).take(START_LENGTH).read_to_end(&mut start)?;
    io::copy(&mut block, &mut io::sink())?;
    for _ in 0..2 {
        let mut line = Vec::new();
        input.take(2).read_until(b'\n', &mut line)?;
        match line[..] {
            [b'\r', b'\n'] | [b'\n'] => {}
            [] | [b'\r'] => return Err(io::ErrorKind::UnexpectedEof.into()),
            _ => return Err(damage("the record does not end where its length says")),
        }
    }
    Ok(Some(Found {
        location,
        head,
        start,
    }))
}

/// A reader that knows how much has been taken from it.
struct Counted<R> {
    inner: R,
    position: u64,
}

impl<R: BufRead> Counted<R> {
    fn new(inner: R) -> Self {
        Self { inner, position: 0 }
    }

    fn is_at_end(&mut self) -> bool {
        self.fill_buf().is_ok_and(<[u8]>::is_empty)
    }
}

impl<R: BufRead> Read for Counted<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(into)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl<R: BufRead> BufRead for Counted<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.inner.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        self.position += count as u64;
        self.inner.consume(count);
    }
}
