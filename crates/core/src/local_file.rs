//! Reading a file that the user names, within a bound: the name may be a device's that never ends.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::{Error, ErrorKind, Result};

/// Bytes in a mebibyte.
pub const MIB: usize = 1024 * 1024;

/// Opens the file for reading.
pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| unreadable(&path.display().to_string(), error))
}

/// All of a file, which must end within `max_mib`.
pub fn read_path(path: &Path, max_mib: usize) -> Result<Vec<u8>> {
    read(open(path)?, &path.display().to_string(), max_mib)
}

/// Reads to the end, which must come within `max_mib`.
pub fn read(reader: impl Read, name: &str, max_mib: usize) -> Result<Vec<u8>> {
    let (mut bytes, max) = (Vec::new(), max_mib * MIB);
    let read = reader.take(max as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| unreadable(name, error))? > max {
        return Err(too_large(format!("{name} is larger than {max_mib} MiB")));
    }
    Ok(bytes)
}

/// The error for a file that can't be read.
pub fn unreadable(name: &str, error: io::Error) -> Error {
    Error::from_io(ErrorKind::ReadFile, format!("can't read {name}"), error)
}

/// Whether an error says only that there is no such file.
pub fn is_missing(error: &Error) -> bool {
    let cause = std::error::Error::source(error).and_then(|it| it.downcast_ref::<io::Error>());
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::NotFound)
}

/// The error for a file that passes its bound.
pub fn too_large(message: String) -> Error {
    Error::new(ErrorKind::Limit, message).with_hint("check that it is the right file")
}
