//! A recording as a text file. docs/recordings.md describes the format.

use std::fmt::{self, Write};
use std::io;
use std::str::FromStr;

use super::exchange::{Ending, Exchange, Recording};
use super::origin::{Origin, Wire};

const MAGIC: &str = "anyget-recording";
const VERSION: &str = "1";

/// A longer line of a reply goes on in the next line of the file.
const MAX_LINE_LENGTH: usize = 160;

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}\nserver {}", self.server)?;
        for connection in &self.connections {
            f.write_str("\nconnection\n")?;
            for (position, exchange) in connection.iter().enumerate() {
                if position > 0 {
                    write_line(f, ">", &exchange.request)?;
                }
                let (opening, rest) = exchange.around_data();
                // Data that no reply announced is never replayed, and would make the file invalid.
                let data = match opening {
                    [] => &[],
                    _ => &exchange.data[..],
                };
                for (mark, bytes) in [("<", opening), ("data", data), ("<", rest)] {
                    let lines = bytes.split_inclusive(|&byte| byte == b'\n');
                    for piece in lines.flat_map(|line| line.chunks(MAX_LINE_LENGTH)) {
                        write_line(f, mark, piece)?;
                    }
                }
                match exchange.ending {
                    Some(Ending::Close) => f.write_str("close\n")?,
                    Some(Ending::Reset) => f.write_str("reset\n")?,
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// All but printable ASCII is escaped, so that no editor's charset or trimming can change it.
fn write_line(f: &mut fmt::Formatter<'_>, mark: &str, bytes: &[u8]) -> fmt::Result {
    f.write_str(mark)?;
    for (position, &byte) in bytes.iter().enumerate() {
        if position == 0 {
            f.write_char(' ')?;
        }
        match byte {
            b' ' if position + 1 == bytes.len() => f.write_str("\\x20")?,
            b'\'' | b'"' => f.write_char(byte.into())?,
            _ => write!(f, "{}", byte.escape_ascii())?,
        }
    }
    f.write_char('\n')
}

impl FromStr for Recording {
    type Err = io::Error;

    /// An error is `InvalidData`, and starts with the number of its line.
    fn from_str(text: &str) -> io::Result<Self> {
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let mut lines = (1..)
            .zip(text.split(['\n', '\r']).map(str::trim_ascii))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
            .map(|(number, line)| (number, line.split_once([' ', '\t']).unwrap_or((line, ""))));
        let at = |number: usize, fault: &str| {
            let message = format!("line {number}: {fault}");
            io::Error::new(io::ErrorKind::InvalidData, message)
        };
        let first = match lines.next().unwrap_or((1, ("", ""))) {
            (number, (MAGIC, VERSION)) => number,
            (number, (MAGIC, other)) => {
                let fault =
                    format!("only version {VERSION} is known, so {other:?} needs a later anyget");
                return Err(at(number, &fault));
            }
            (number, _) => {
                return Err(at(
                    number,
                    &format!("a recording starts with `{MAGIC} {VERSION}`"),
                ));
            }
        };
        let server = match lines.next().unwrap_or((first + 1, ("", ""))) {
            (number, ("server", url)) => Origin::parse(url).map_err(|it| at(number, &it))?,
            (number, _) => return Err(at(number, "`server URL` must come here")),
        };
        let mut recording = Self {
            server,
            connections: Vec::new(),
        };
        for (number, (mark, rest)) in lines {
            recording.add(mark, rest).map_err(|it| at(number, it))?;
        }
        Ok(recording)
    }
}

impl Recording {
    fn add(&mut self, mark: &str, rest: &str) -> Result<(), &'static str> {
        if (mark, rest) == ("connection", "") {
            self.connections.push(vec![Exchange::default()]);
            return Ok(());
        }
        let connection = self.connections.last_mut();
        let connection = connection.ok_or("`connection` must come first")?;
        let last = connection.last_mut().filter(|it| it.ending.is_none());
        let last = last.ok_or("the connection has ended, so `connection` must come here")?;
        match (mark, rest) {
            (">", _) => connection.push(Exchange {
                request: unescaped(rest)?,
                ..Exchange::default()
            }),
            ("<", _) => last.reply.extend(unescaped(rest)?),
            ("data", _) if self.server.wire != Wire::Ftp || last.around_data().0.is_empty() => {
                return Err("`data` must follow an FTP reply such as `< 150 Opening\\r\\n`");
            }
            ("data", _) => last.data.extend(unescaped(rest)?),
            ("close", "") => last.ending = Some(Ending::Close),
            ("reset", "") => last.ending = Some(Ending::Reset),
            _ => {
                return Err(
                    "a line is `connection`, `close` or `reset`, or starts with `> `, `< `, `data ` or `#`",
                );
            }
        }
        Ok(())
    }
}

fn unescaped(text: &str) -> Result<Vec<u8>, &'static str> {
    let (mut rest, mut bytes) = (text.bytes(), Vec::new());
    while let Some(byte) = rest.next() {
        let digit = |byte: Option<u8>| char::from(byte?).to_digit(16);
        let meant = match byte {
            b'\\' => match rest.next() {
                Some(b'r') => Some(b'\r'),
                Some(b'n') => Some(b'\n'),
                Some(b't') => Some(b'\t'),
                Some(b'\\') => Some(b'\\'),
                Some(b'x') => (digit(rest.next()).zip(digit(rest.next())))
                    .map(|(high, low)| (high * 16 + low) as u8),
                _ => None,
            },
            _ => Some(byte),
        };
        bytes.push(meant.ok_or(r"the escapes are \r, \n, \t, \\ and \x with two hex digits")?);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_that_no_reply_announced_is_left_out() {
        let text = "anyget-recording 1\nserver ftp://ftp.example:21\n\nconnection\n> RETR a\n< 226 Done\\n\n";
        let mut recording: Recording = text.parse().unwrap();
        recording.connections[0][1].data = b"Hello".to_vec();
        assert_eq!(recording.to_string(), text);
    }
}
