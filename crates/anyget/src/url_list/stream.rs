//! Reading a list of URLs while it arrives.

use std::io::{BufRead, BufReader, ErrorKind as IoErrorKind, Read};

use super::decoder::ListDecoder;
use super::line::{OwnedUrlLine, UrlLine};
use crate::local_file::{self, MIB};
use crate::text_file::without_padding;
use crate::{Error, ErrorKind, Result};

/// As much as a pipe holds. All of one read is checked before any of its lines is given.
const READ_SIZE: usize = 64 * 1024;
const MAX_LINE_MIB: usize = 16;

/// The lines of a list that hold more than blanks and a comment, from
/// [`UrlList::stream`](crate::UrlList::stream).
///
/// An error is the last item: the reader failed, the list is not text, or a line passes 16 MiB.
/// A line that is not a URL is an item like any other, and its [`url`](OwnedUrlLine::url) fails.
pub struct UrlLines<R> {
    reader: BufReader<R>,
    name: String,
    decoder: ListDecoder,
    /// The whole lines of the last read. Those before `position` have been given.
    text: String,
    position: usize,
    number: usize,
    has_ended: bool,
}

impl<R: Read> UrlLines<R> {
    pub(super) fn new(reader: R, name: &str) -> Self {
        Self {
            reader: BufReader::with_capacity(READ_SIZE, reader),
            name: name.to_owned(),
            decoder: ListDecoder::new(),
            text: String::new(),
            position: 0,
            number: 0,
            has_ended: false,
        }
    }

    /// Reads to the end for the error alone.
    pub(super) fn check_all(mut self) -> Result<()> {
        while !self.has_ended {
            self.read_lines()?;
        }
        Ok(())
    }

    /// Reads once, and gives the lines that this completes.
    fn read_lines(&mut self) -> Result<String> {
        let bytes = match self.reader.fill_buf() {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == IoErrorKind::Interrupted => return Ok(String::new()),
            Err(error) => return Err(local_file::unreadable(&self.name, error)),
        };
        let count = bytes.len();
        self.has_ended = count == 0;
        let text = self.decoder.decode(bytes, self.has_ended);
        self.reader.consume(count);

        let (name, unfinished) = (&self.name, self.decoder.unfinished_line());
        if !text.is_empty() {
            refuse_binary(text.as_bytes(), name)?;
            refuse_binary(without_padding(unfinished), name)?;
        }
        if unfinished.len() > MAX_LINE_MIB * MIB {
            let message = format!("{name} has a line of more than {MAX_LINE_MIB} MiB");
            return Err(local_file::too_large(message));
        }
        Ok(text)
    }
}

impl<R: Read> Iterator for UrlLines<R> {
    type Item = Result<OwnedUrlLine>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((line, _)) = self.text[self.position..].split_once('\n') {
                self.position += line.len() + 1;
                self.number += 1;
                if let Some(line) = UrlLine::new(self.number, line) {
                    return Some(Ok(line.into()));
                }
            } else if self.has_ended {
                return None;
            } else {
                match self.read_lines() {
                    Ok(text) => (self.text, self.position) = (text, 0),
                    Err(error) => {
                        self.has_ended = true;
                        return Some(Err(error));
                    }
                }
            }
        }
    }
}

/// A list may hold passwords, so its text is not shown.
impl<R> std::fmt::Debug for UrlLines<R> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UrlLines").finish_non_exhaustive()
    }
}

/// Pieces of a workbook or an archive would pass for host names, and be looked up.
pub(super) fn refuse_binary(text: &[u8], name: &str) -> Result<()> {
    if text.contains(&0) {
        return Err(Error::new(ErrorKind::Usage, format!("{name} is not text"))
            .with_hint("check that it is the right file, and save it as plain text"));
    }
    Ok(())
}
