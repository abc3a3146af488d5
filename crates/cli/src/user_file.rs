//! The files that flags name: reading a small one, and the error for one that can't be written.

use std::io::{self, stdin};
use std::path::Path;

use anyget::{Charset, Error, ErrorKind, Result, local_file, text_file};

const MAX_MIB: usize = 256;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    local_file::read_path(path, MAX_MIB)
}

/// The bytes of a file, or for `-` of standard input, less any byte order mark.
pub(crate) fn read_or_stdin(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    let bytes = match path.as_ref() {
        path if path == Path::new("-") => local_file::read(stdin(), "standard input", MAX_MIB)?,
        path => read(path)?,
    };
    Ok(Charset::strip_bom(&bytes).into_owned())
}

/// Like [`read_or_stdin`], as lines that end in LF. One that is not UTF-8 spoils no other.
pub(crate) fn text(path: impl AsRef<Path>) -> Result<String> {
    let lines = text_file::lines(&read_or_stdin(&path)?, &path.as_ref().to_string_lossy())?;
    let lines = lines.split_inclusive(|&byte| byte == b'\n');
    Ok(lines.map(anyget::header_text).collect())
}

pub(crate) fn unwritable(path: &Path, error: io::Error) -> Error {
    Error::from_io(
        ErrorKind::Write,
        format_args!("can't write {}", path.display()),
        error,
    )
}
