//! Lists of URLs, one a line.

mod decoder;
mod line;
mod stream;

use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use crate::{Result, local_file};
use decoder::ListDecoder;
pub use line::{OwnedUrlLine, UrlLine};
pub use stream::UrlLines;

const MAX_LIST_MIB: usize = 256;
const UNNAMED: &str = "the list of URLs";

/// A list of URLs as people save it: in any charset, with any line ends, blank lines and comments.
///
/// A comment starts with a `#` at the start of a line or after a blank.
///
/// ```
/// let list = anyget::UrlList::from_bytes(b"# mirrors\r\n 'ftp.example/a' \r\nhttp://[\r\n");
/// let urls: Vec<_> = list.lines().map(|line| line.url()).collect();
/// assert_eq!(urls[0].as_ref().unwrap().as_str(), "ftp://ftp.example/a");
/// assert!(urls[1].as_ref().unwrap_err().to_string().starts_with("line 3: "));
/// ```
#[derive(Clone)]
pub struct UrlList(String);

impl UrlList {
    /// The list that these bytes hold.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self(ListDecoder::new().decode(bytes.as_ref(), true))
    }

    /// Reads a text file of 256 MiB at most.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(local_file::open(path)?, &path.display().to_string())
    }

    /// Reads to the end, which must come within 256 MiB.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        Self::read(reader, UNNAMED)
    }

    /// Reads a list of any size, and gives each line as soon as it has arrived.
    ///
    /// ```
    /// let mut lines = anyget::UrlList::stream(&b"# mirrors\rftp.example/a\r"[..]);
    /// let line = lines.next().unwrap()?;
    /// assert_eq!((line.number(), line.url()?.as_str()), (2, "ftp://ftp.example/a"));
    /// # Ok::<(), anyget::Error>(())
    /// ```
    pub fn stream<R: Read>(reader: R) -> UrlLines<R> {
        UrlLines::new(reader, UNNAMED)
    }

    /// Like [`stream`](Self::stream), but errors name the file.
    ///
    /// A regular file is read through once first, so one that turns binary late gives no line.
    pub fn stream_file(path: impl AsRef<Path>) -> Result<UrlLines<File>> {
        let path = path.as_ref();
        let (mut file, name) = (local_file::open(path)?, path.display().to_string());
        let unreadable = |error| local_file::unreadable(&name, error);
        if file.metadata().map_err(unreadable)?.is_file() {
            // On some systems /dev/stdin shares its position with whoever read from it before.
            let start = file.stream_position().map_err(unreadable)?;
            UrlLines::new(&file, &name).check_all()?;
            file.seek(std::io::SeekFrom::Start(start))
                .map_err(unreadable)?;
        }
        Ok(UrlLines::new(file, &name))
    }

    /// The lines that hold more than blanks and a comment.
    pub fn lines(&self) -> impl Iterator<Item = UrlLine<'_>> {
        let lines = self.0.lines().zip(1..);
        lines.filter_map(|(line, number)| UrlLine::new(number, line))
    }

    fn read(reader: impl Read, name: &str) -> Result<Self> {
        let list = Self::from_bytes(local_file::read(reader, name, MAX_LIST_MIB)?);
        stream::refuse_binary(list.0.as_bytes(), name)?;
        Ok(list)
    }
}

/// A list may hold passwords, so its text is not shown.
impl std::fmt::Debug for UrlList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("UrlList").finish_non_exhaustive()
    }
}
