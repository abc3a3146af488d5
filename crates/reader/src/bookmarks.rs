//! Bookmarks, kept as a list of URLs with each one's title as a comment.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyget::text::{Charset, printable};
use anyget::{Error, ErrorKind, Result, Url, UrlList};

pub(crate) struct Bookmark {
    pub(crate) url: Url,
    pub(crate) title: Option<String>,
}

/// The lines that are URLs. There are none before the file exists.
pub(crate) fn read(path: &Path) -> Result<Vec<Bookmark>> {
    let bytes = content(path).map_err(|error| failure(ErrorKind::ReadFile, "read", path, error))?;
    let text = Charset::detect(&bytes).decode(&bytes);
    let bookmark = |line: &str| {
        let url = UrlList::from_bytes(line).lines().next()?.url().ok()?;
        let title = line
            .split_once(" # ")
            .map(|(_, title)| title.trim().to_owned());
        Some(Bookmark {
            url,
            title: title.filter(|title| !title.is_empty()),
        })
    };
    Ok(text.lines().filter_map(bookmark).collect())
}

/// Adds a line, without the URL's password. False if the URL is there already.
pub(crate) fn add(path: &Path, url: &Url, title: &str) -> Result<bool> {
    let url = url.without_password();
    if read(path)?.iter().any(|known| known.url == url) {
        return Ok(false);
    }
    let append = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let is_line_open = content(path)?.last().is_some_and(|&byte| byte != b'\n');
        let line_end = if is_line_open { "\n" } else { "" };
        let line = format!("{line_end}{} # {}\n", url.as_str(), printable(title));
        File::options()
            .append(true)
            .create(true)
            .open(path)?
            .write_all(line.as_bytes())
    };
    append().map_err(|error| failure(ErrorKind::Write, "write", path, error))?;
    Ok(true)
}

fn content(path: &Path) -> io::Result<Vec<u8>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        read => read,
    }
}

fn failure(kind: ErrorKind, verb: &str, path: &Path, error: io::Error) -> Error {
    Error::from_io(
        kind,
        format!("can't {verb} the bookmarks in {}", path.display()),
        error,
    )
}
