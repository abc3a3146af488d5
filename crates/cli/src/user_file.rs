//! Reading a small file that a flag names.

use std::io::stdin;
use std::path::Path;

use anyget::{Charset, Result, local_file};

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

/// Like [`read_or_stdin`], as text.
pub(crate) fn text(path: impl AsRef<Path>) -> Result<String> {
    Ok(anyget::header_text(&read_or_stdin(path)?))
}
