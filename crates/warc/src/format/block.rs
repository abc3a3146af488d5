//! Reading one record back.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::bufread::GzDecoder;
use sha1::{Digest, Sha1};

use super::digest;
use super::head::{Head, damage, field};
use super::scan::{Location, starts_as_gzip};

/// The content of a record. Its last bytes are given only if all of it fits the digest.
pub(crate) struct Block {
    input: io::Take<Box<dyn BufRead + Send>>,
    check: Option<(Sha1, [u8; 20])>,
}

impl Block {
    pub(crate) fn open(path: &Path, location: Location) -> io::Result<(Head, Self)> {
        let mut file = BufReader::new(File::open(path)?);
        file.seek(SeekFrom::Start(location.offset))?;
        let mut input: Box<dyn BufRead + Send> = match starts_as_gzip(&mut file)? {
            Some(true) => Box::new(BufReader::new(GzDecoder::new(file))),
            _ => Box::new(file),
        };
        io::copy(&mut (&mut input).take(location.skip), &mut io::sink())?;
        let head = Head::read(&mut input)?.ok_or(io::ErrorKind::UnexpectedEof)?;
        let expected = head.get(field::BLOCK_DIGEST).and_then(digest::parse);
        let block = Self {
            input: input.take(head.length()?),
            check: expected.map(|expected| (Sha1::new(), expected)),
        };
        Ok((head, block))
    }

    /// How many bytes are unread.
    pub(crate) fn left(&self) -> u64 {
        self.input.limit()
    }
}

impl Read for Block {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(into)?;
        let is_at_end = self.left() == 0;
        if count == 0 && !into.is_empty() && !is_at_end {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if let Some((hasher, expected)) = &mut self.check {
            hasher.update(&into[..count]);
            if is_at_end && hasher.clone().finalize()[..] != expected[..] {
                return Err(damage("its content does not fit its digest"));
            }
        }
        Ok(count)
    }
}
