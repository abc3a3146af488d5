//! The kit's own tests. Their client is a bare socket.

#[cfg(feature = "conformance")]
mod conformance;
mod expectations;
mod faults;
mod folder;
mod ftp;
mod garbage;
mod lines;
mod old_news;
mod proxies;
mod recordings;
mod rules;
mod torture;
mod wais;
mod wais_captures;
mod writing;
mod z3950;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use crate::text::lossy;

struct Client(BufReader<TcpStream>);

impl Client {
    fn to(address: impl ToSocketAddrs) -> Self {
        let stream = TcpStream::connect(address).unwrap();
        stream
            .set_read_timeout(Some(Duration::from_secs(30)))
            .unwrap();
        Self(BufReader::new(stream))
    }

    /// Connects and reads the greeting.
    fn greeted(address: impl ToSocketAddrs) -> Self {
        let mut client = Self::to(address);
        assert!(client.line().starts_with('2'));
        client
    }

    fn send(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
        self
    }

    fn line(&mut self) -> String {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line).unwrap();
        lossy(&line).trim_end_matches(['\r', '\n']).to_owned()
    }

    fn ask(&mut self, command: &str) -> String {
        self.send(format!("{command}\r\n")).line()
    }

    /// The lines up to a lone dot.
    fn block(&mut self) -> Vec<String> {
        std::iter::repeat_with(|| self.line())
            .take(1000)
            .take_while(|line| line != ".")
            .collect()
    }

    fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }

    fn try_rest(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes).map(|_| bytes)
    }

    fn rest(&mut self) -> String {
        lossy(&self.try_rest().unwrap())
    }

    fn finish(&mut self) -> &mut Self {
        let _ = self.0.get_ref().shutdown(Shutdown::Write);
        self
    }

    /// Opens FTP's data connection.
    fn passive(&mut self) -> Self {
        let reply = self.ask("EPSV");
        let port: u16 = reply.split('|').nth(3).unwrap().parse().unwrap();
        Self::to(("127.0.0.1", port))
    }
}

/// All that the server says to one request.
fn exchange(address: impl ToSocketAddrs, request: impl AsRef<[u8]>) -> String {
    Client::to(address).send(request).finish().rest()
}

#[track_caller]
fn panic_message(test: impl FnOnce()) -> String {
    let panic = catch_unwind(AssertUnwindSafe(test)).expect_err("a panic");
    panic.downcast_ref::<String>().unwrap().clone()
}

#[track_caller]
fn assert_holds(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in {text:?}");
}

fn unhex(digits: &str) -> Vec<u8> {
    let digits: String = digits.split_whitespace().collect();
    let byte = |at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap();
    (0..digits.len()).step_by(2).map(byte).collect()
}
