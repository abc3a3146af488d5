//! What the commands work on: their arguments, or else the lines of standard input.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Stdin};

use anyget::{Charset, Error, ErrorKind, Result, Url, UrlList};

use crate::args::values::url_from_argument;

/// As for a list of URLs.
const MAX_INPUT_MIB: u64 = 256;

#[derive(Debug, clap::Args)]
pub(super) struct Urls {
    /// A URL, as you would give it to anyget [default: standard input]
    #[arg(value_name = "URL")]
    urls: Vec<OsString>,
}

impl Urls {
    pub(super) fn for_each(&self, act: impl FnMut(Result<Url>) -> Result<()>) -> Result<()> {
        if !self.urls.is_empty() {
            return self
                .urls
                .iter()
                .map(|text| url_from_argument(text))
                .try_for_each(act);
        }
        let list = UrlList::from_reader(piped_input()?)?;
        list.lines().map(|line| line.url()).try_for_each(act)
    }
}

/// Takes each line as it stands: in a text or a reference, blanks and `#` mean something.
pub(super) fn for_each_text(
    arguments: &[OsString],
    act: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    if !arguments.is_empty() {
        return arguments
            .iter()
            .map(|text| text.as_encoded_bytes())
            .try_for_each(act);
    }
    let input = read_input()?;
    let line_end = if input.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = input.split_inclusive(|&byte| byte == line_end);
    lines
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
        .map(|line| line.strip_suffix(b"\r").unwrap_or(line))
        .try_for_each(act)
}

/// Standard input, in UTF-8 if it starts with a byte order mark, and else as it is.
fn read_input() -> Result<Vec<u8>> {
    let (mut input, limit) = (Vec::new(), MAX_INPUT_MIB << 20);
    let read = piped_input()?.take(limit + 1).read_to_end(&mut input);
    read.map_err(|error| Error::from_io(ErrorKind::ReadFile, "can't read standard input", error))?;
    if input.len() as u64 > limit {
        let message = format!("standard input is larger than {MAX_INPUT_MIB} MiB");
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(match input[..] {
        [0xEF, 0xBB, 0xBF, ..] | [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            Charset::detect(&input).decode(&input).as_bytes().to_vec()
        }
        _ => input,
    })
}

fn piped_input() -> Result<Stdin> {
    if io::stdin().is_terminal() {
        return Err(Error::new(ErrorKind::Usage, "there is nothing to work on")
            .with_hint("give it as an argument, or pipe it in, one a line"));
    }
    Ok(io::stdin())
}
