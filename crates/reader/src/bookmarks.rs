//! Bookmarks, kept as a list of URLs with each one's title as a comment.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyget::text::{Charset, printable};
use anyget::{Error, ErrorKind, Result, Url, UrlLine, UrlList};

pub(crate) struct Bookmark {
    /// An error names a line that is no URL.
    pub(crate) url: Result<Url>,
    pub(crate) title: Option<String>,
}

/// There are none before the file exists.
pub(crate) fn read(path: &Path) -> Result<Vec<Bookmark>> {
    let bytes = content(path).map_err(|error| failure(ErrorKind::ReadFile, "read", path, error))?;
    let bookmark = |line: UrlLine<'_>| Bookmark {
        url: line.url(),
        title: line.comment().map(str::to_owned),
    };
    let text = Charset::detect(&bytes).decode(&bytes);
    Ok(UrlList::from_bytes(&*text).lines().map(bookmark).collect())
}

/// Adds a line, without the URL's password. False if the URL is there already.
pub(crate) fn add(path: &Path, url: &Url, title: &str) -> Result<bool> {
    let url = url.without_password();
    if (read(path)?.iter()).any(|known| known.url.as_ref().is_ok_and(|known| *known == url)) {
        return Ok(false);
    }
    let append = || {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        // The line is in the charset that an editor has left the file in.
        let bytes = content(path)?;
        let charset = Charset::detect(&bytes);
        let is_line_open = (charset.decode(&bytes)).ends_with(|c| c != '\n' && c != '\r');
        let line_end = if is_line_open { "\n" } else { "" };
        let line = format!("{line_end}{} # {}\n", url.as_str(), printable(title));
        let mut file = File::options().append(true).create(true).open(path)?;
        file.write_all(&charset.encode(&line))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_an_editor_has_saved_is_read_and_added_to() {
        let text = "ftp://a.example/\t# Café du port\rhttp://[bad # Bad\rftp://b.example/#c";
        let marked = format!("\u{feff}{text}");
        for bytes in [
            Charset::UTF_8.encode(text),
            Charset::WINDOWS_1252.encode(text),
            Charset::UTF_16LE.encode(&marked),
        ] {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, bytes).unwrap();
            assert!(add(file.path(), &Url::parse("ftp://c.example/").unwrap(), "Thé").unwrap());
            let shown = |Bookmark { url, title }| match url {
                Ok(url) => format!("{} {}", url.as_str(), title.unwrap_or_default()),
                Err(fault) => fault.message()[.."line 2".len()].to_owned(),
            };
            let found: Vec<_> = read(file.path()).unwrap().into_iter().map(shown).collect();
            let expected = [
                "ftp://a.example/ Café du port",
                "line 2",
                "ftp://b.example/#c ",
                "ftp://c.example/ Thé",
            ];
            assert_eq!(found, expected);
        }
    }
}
