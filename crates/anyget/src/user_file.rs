//! Reading text files as people save them.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::{Charset, Error, ErrorKind, Result};

const MIB: u64 = 1024 * 1024;

pub(crate) fn read_path(path: &Path, max_mib: u64) -> Result<String> {
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| unreadable(&name, error))?;
    read(file, &name, max_mib)
}

/// The [clean text](clean_text) of a file, which must not be binary.
pub(crate) fn read(reader: impl Read, name: &str, max_mib: u64) -> Result<String> {
    let mut bytes = Vec::new();
    let read = reader.take(max_mib * MIB + 1).read_to_end(&mut bytes);
    if read.map_err(|error| unreadable(name, error))? as u64 > max_mib * MIB {
        let message = format!("{name} is larger than {max_mib} MiB");
        return Err(
            Error::new(ErrorKind::Limit, message).with_hint("check that it is the right file")
        );
    }
    let text = clean_text(&bytes);
    // Pieces of a workbook or an archive would pass for host names, and be looked up.
    if text.contains('\0') {
        return Err(Error::new(ErrorKind::Usage, format!("{name} is not text"))
            .with_hint("check that it is the right file, and save it as plain text"));
    }
    Ok(text)
}

fn unreadable(name: &str, error: std::io::Error) -> Error {
    Error::from_io(ErrorKind::ReadFile, format!("can't read {name}"), error)
}

/// The text in UTF-8, with LF for every line end, and without the marks that editors add.
pub(crate) fn clean_text(bytes: &[u8]) -> String {
    let text = Charset::detect(bytes).decode(bytes);
    // DOS ends a file with Ctrl-Z, and joined files have byte order marks inside.
    let text = text
        .trim_end_matches(['\x1a', '\0'])
        .replace('\u{feff}', "");
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n");
    // Exports of fixed width pad their lines with zeros.
    let mut clean = String::with_capacity(text.len() + 1);
    for line in text.split(['\r', '\n']) {
        clean.extend([line.trim_end_matches('\0'), "\n"]);
    }
    clean
}
