//! Reading a small file that a flag names.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyget::{Error, ErrorKind, Result};

/// A flag may name a device that never ends.
const MAX_MIB: u64 = 256;

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let (mut bytes, limit) = (Vec::new(), MAX_MIB << 20);
    let doing = format_args!("can't read {}", path.display());
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::from_io(ErrorKind::ReadFile, doing, error))?;
    if bytes.len() as u64 > limit {
        let message = format!("{} is larger than {MAX_MIB} MiB", path.display());
        return Err(
            Error::new(ErrorKind::Limit, message).with_hint("check that it is the right file")
        );
    }
    Ok(bytes)
}
