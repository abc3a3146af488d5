//! What the commands work on: their arguments, or else the lines of standard input.

use std::ffi::OsString;
use std::io::{self, BufRead, IsTerminal, Read, Stdin};

use anyget::text::Sniffer;
use anyget::{Charset, Error, ErrorKind, Result, Url, UrlList};

use crate::args::values::url_from_argument;

const MAX_LINE_MIB: usize = 256;

#[derive(Debug, clap::Args)]
pub(super) struct Urls {
    /// A URL, as you would give it to anyget [default: standard input]
    #[arg(value_name = "URL")]
    urls: Vec<OsString>,
}

impl Urls {
    /// Gives each URL as soon as its line has arrived, or why the line is none.
    pub(super) fn iter(&self) -> Result<Box<dyn Iterator<Item = Result<Url>> + '_>> {
        Ok(match self.urls.is_empty() {
            true => Box::new(UrlList::stream(piped_input()?).map(|line| line?.url())),
            false => Box::new(self.urls.iter().map(|text| url_from_argument(text))),
        })
    }
}

/// Takes each line as it stands: in a text or a reference, blanks and `#` mean something.
pub(super) fn for_each_text(
    arguments: &[OsString],
    mut act: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    if !arguments.is_empty() {
        return arguments
            .iter()
            .map(|text| text.as_encoded_bytes())
            .try_for_each(act);
    }
    let unreadable =
        |error| Error::from_io(ErrorKind::ReadFile, "can't read standard input", error);
    let mut input = piped_input()?.lock();
    // Text with a byte order mark becomes UTF-8. Any other bytes are taken as they are.
    let mut decoder = Sniffer::marked(input.fill_buf().map_err(unreadable)?).map(Charset::decoder);
    let (mut buffer, mut line, mut has_had_lf) = (vec![0; 64 * 1024], Vec::new(), false);
    loop {
        let count = input.read(&mut buffer).map_err(unreadable)?;
        let decoded =
            (decoder.as_mut()).map(|decoder| decoder.decode(&buffer[..count], count == 0));
        let bytes = decoded.as_ref().map_or(&buffer[..count], String::as_bytes);
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            line.extend_from_slice(piece);
            if let Some(text) = line.strip_suffix(b"\n") {
                act(without_cr(text))?;
                has_had_lf = true;
                line.clear();
            }
        }
        if line.len() > MAX_LINE_MIB << 20 {
            let message = format!("standard input has a line of more than {MAX_LINE_MIB} MiB");
            return Err(Error::new(ErrorKind::Limit, message));
        }
        if count == 0 {
            // A CR ends a line only in a text that has no LF.
            let lines = line.split_inclusive(|&byte| byte == b'\r' && !has_had_lf);
            return lines.map(without_cr).try_for_each(act);
        }
    }
}

fn without_cr(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r").unwrap_or(line)
}

fn piped_input() -> Result<Stdin> {
    if io::stdin().is_terminal() {
        return Err(Error::new(ErrorKind::Usage, "there is nothing to work on")
            .with_hint("give it as an argument, or pipe it in, one a line"));
    }
    Ok(io::stdin())
}
