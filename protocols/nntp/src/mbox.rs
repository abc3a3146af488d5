//! Writing articles in the mboxrd format, with the line ends that mail readers expect.

use anyget_core::Timestamp;
use bytes::BytesMut;

use crate::article::header::{Header, lines, without_line_end};

/// The sender and date that RFC 4155's readers are used to when the real ones are unknown.
const NO_SENDER: &str = "MAILER-DAEMON";
const NO_DATE: &str = "Thu Jan  1 00:00:00 1970";

/// Starts a message: its `From ` line, then its header.
pub(crate) fn begin(out: &mut BytesMut, header: Header<'_>) {
    let from = header.field("From").unwrap_or_default();
    let posted = header.field("Date").and_then(Timestamp::parse);
    let date = posted.map(|time| time.strftime("%a %b %e %H:%M:%S %Y"));
    let date = date.as_deref().unwrap_or(NO_DATE);
    let sender = address(&from).unwrap_or(NO_SENDER);
    out.extend_from_slice(format!("From {sender} {date}\n").as_bytes());
    lines(header.0).for_each(|line| push_line(out, line));
}

pub(crate) fn push_line(out: &mut BytesMut, line: &[u8]) {
    if needs_quote(line) {
        out.extend_from_slice(b">");
    }
    out.extend_from_slice(without_line_end(line));
    out.extend_from_slice(b"\n");
}

/// Whether a line of a mailbox starts a message.
pub fn is_from_line(line: &[u8]) -> bool {
    line.starts_with(b"From ")
}

/// A line of a mailbox as its message had it.
pub fn unquoted_line(line: &[u8]) -> &[u8] {
    let rest = line.strip_prefix(b">");
    rest.filter(|rest| needs_quote(rest)).unwrap_or(line)
}

fn needs_quote(line: &[u8]) -> bool {
    let quotes = line.iter().take_while(|&&byte| byte == b'>').count();
    is_from_line(&line[quotes..])
}

pub(crate) fn end(out: &mut BytesMut) {
    out.extend_from_slice(b"\n");
}

/// The address in `Ann <ann@host>`, `ann@host (Ann)` or `host!ann (Ann)`, if it is one plain word.
fn address(from: &[u8]) -> Option<&str> {
    let word = match memchr::memrchr(b'<', from) {
        Some(bracket) => from[bracket + 1..].split(|&byte| byte == b'>').next()?,
        None => from.split(|&byte| byte == b' ' || byte == b'(').next()?,
    };
    let is_plain = !word.is_empty() && word.iter().all(u8::is_ascii_graphic);
    str::from_utf8(word).ok().filter(|_| is_plain)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_from_line_names_the_sender_and_the_time_in_utc() {
        for (header, first_line) in [
            (
                "From: Ann <ann@x.example>\r\nDate: 5 Mar 1994 23:00:01 -0200\r\n",
                "From ann@x.example Sun Mar  6 01:00:01 1994",
            ),
            (
                "From: eagle!jerry (Jerry)\r\n",
                "From eagle!jerry Thu Jan  1 00:00:00 1970",
            ),
            (
                "From: <a b\x1b>\r\nDate: soon\r\n",
                "From MAILER-DAEMON Thu Jan  1 00:00:00 1970",
            ),
        ] {
            let mut out = BytesMut::new();
            begin(&mut out, Header(header.as_bytes()));
            assert_eq!(out, format!("{first_line}\n{}", header.replace('\r', "")));
        }
    }

    #[test]
    fn quoting_can_be_undone() {
        let mut out = BytesMut::new();
        lines(b"From here\r\n>>From there\r\nFrom: x\n> From y\r\n")
            .for_each(|l| push_line(&mut out, l));
        assert_eq!(out, ">From here\n>>>From there\nFrom: x\n> From y\n");
    }
}
