//! Where a server names itself, a client must hear the mock's address.

use std::net::{Ipv4Addr, SocketAddr};
use std::ops::Range;

use super::origin::{Origin, Wire};
use crate::protocol::ftp::host_port;
use crate::text::{lossy, parse, split_at_byte, starts_ignoring_case, without_line_end};

/// Rewrites one reply, line by line: the items of a gopher menu, and HTTP's `Location`.
pub(super) struct Readdresser<'a> {
    server: &'a Origin,
    own: SocketAddr,
    pub(super) is_in_head: bool,
}

impl<'a> Readdresser<'a> {
    pub(super) fn new(server: &'a Origin, own: SocketAddr) -> Self {
        Self {
            server,
            own,
            is_in_head: server.wire == Wire::Http,
        }
    }

    pub(super) fn rewrite(&mut self, line: &[u8]) -> Vec<u8> {
        self.is_in_head &= !without_line_end(line).is_empty();
        let rewritten = match self.server.wire {
            Wire::Gopher => self.menu_item(line),
            _ if self.is_in_head && starts_ignoring_case(line, b"location:") => self.location(line),
            _ => None,
        };
        rewritten.unwrap_or_else(|| line.to_vec())
    }

    fn menu_item(&self, line: &[u8]) -> Option<Vec<u8>> {
        let item = without_line_end(line);
        let mut fields: Vec<_> = item.splitn(5, |&byte| byte == b'\t').collect();
        let [_, _, its_host, its_port, ..] = &mut fields[..] else {
            return None;
        };
        let is_ours = its_host.eq_ignore_ascii_case(self.server.bare_host().as_bytes())
            && parse(its_port) == Some(self.server.port);
        if !is_ours {
            return None;
        }
        let (host, port) = (self.own.ip().to_string(), self.own.port().to_string());
        (*its_host, *its_port) = (host.as_bytes(), port.as_bytes());
        Some([&fields.join(&b'\t')[..], &line[item.len()..]].concat())
    }

    fn location(&self, line: &[u8]) -> Option<Vec<u8>> {
        let (name, value) = split_at_byte(line, b':');
        let value = value.trim_ascii_start();
        let rest = value.strip_prefix(b"http://")?;
        let path = &rest[rest.iter().position(|byte| b"/?#\r\n".contains(byte))?..];
        let start = format!(": http://{}", self.own);
        (Origin::parse(&lossy(value)).ok()? == *self.server)
            .then(|| [name, start.as_bytes(), path].concat())
    }
}

/// A line of FTP's reply to `PASV` or `EPSV`, in whatever words.
pub(super) struct PassiveReply<'a> {
    line: &'a [u8],
    /// Where the numbers stand, and what they are.
    place: Range<usize>,
    address: Option<Ipv4Addr>,
    pub(super) port: u16,
}

impl<'a> PassiveReply<'a> {
    pub(super) fn parse(line: &'a [u8]) -> Option<Self> {
        let is_extended = match line.get(..3)? {
            b"227" => false,
            b"229" => true,
            _ => return None,
        };
        let is_part = |byte: &u8| byte.is_ascii_digit() || !is_extended && b", ".contains(byte);
        let mut start = 3;
        let mut runs = line[3..].split(|byte| !is_part(byte)).filter_map(|run| {
            let first = start + run.len() - run.trim_ascii_start().len();
            start += run.len() + 1;
            let place = first..first + run.trim_ascii().len();
            let (address, port) = if is_extended {
                (None, parse(run)?)
            } else {
                let named = host_port::parse(run)?;
                (Some(*named.ip()), named.port())
            };
            Some(Self {
                line,
                place,
                address,
                port,
            })
        });
        runs.next()
    }

    /// Names loopback in place of the server's own address. A wrong address stays wrong.
    pub(super) fn move_to_loopback(&mut self, server: SocketAddr) {
        if self.address.is_some_and(|named| named == server.ip()) {
            self.address = Some(Ipv4Addr::LOCALHOST);
        }
    }

    pub(super) fn with_port(&self, port: u16) -> Vec<u8> {
        let numbers = match self.address {
            Some(address) => host_port::format(address, port),
            None => port.to_string(),
        };
        let (before, after) = (&self.line[..self.place.start], &self.line[self.place.end..]);
        [before, numbers.as_bytes(), after].concat()
    }
}
