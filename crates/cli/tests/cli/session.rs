//! Sessions, through pipes and in a terminal. Each test plays the server itself.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::harness::{PATIENCE, Ran, command, wait_until};

// A ZMODEM sender's side of the file `tides`, which holds `high`.
const START: &[u8] = b"rz\r**\x18B00000000000000\r\n";
const OFFER: &[u8] = b"**\x18B04000000008906\r\ntides\x004\x18k\x18\xc9\xb0";
const CONTENT: &[u8] = b"**\x18B0a0000000046ae\r\nhigh\x18h\xc0\x18\xc2**\x18B0b04000000260e\r\n";
const SIGN_OFF: &[u8] = b"**\x18B0800000000022d\r\nOO";

struct Server(TcpStream);

impl Server {
    fn say(&mut self, bytes: &[u8]) {
        self.0.write_all(bytes).unwrap();
    }

    #[track_caller]
    fn expect(&mut self, wanted: &[u8]) {
        let mut got = vec![0; wanted.len()];
        self.0.read_exact(&mut got).unwrap();
        assert_eq!(
            got.escape_ascii().to_string(),
            wanted.escape_ascii().to_string()
        );
    }

    /// Offers a file by ZMODEM, until the client asks for its content.
    #[track_caller]
    fn offer_file(&mut self) {
        self.say(START);
        self.expect(b"\xff\xfd\0");
        self.say(b"\xff\xfb\0");
        self.expect(b"**\x18B0100000023be50\r\n\x11");
        self.say(OFFER);
        self.expect(b"**\x18B0900000000a87c\r\n\x11");
    }
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
    (entries.map(|entry| entry.file_name().into_string().unwrap())).collect()
}

/// A server that has not answered yet, and its URL.
fn listen(userinfo: &str) -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("telnet://{userinfo}{}", listener.local_addr().unwrap());
    (listener, url)
}

fn answer(listener: &TcpListener) -> Server {
    let (socket, _) = wait_until(|| listener.accept().ok());
    socket.set_nonblocking(false).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    Server(socket)
}

/// Adds a server's URL to the command, starts it, and answers its call.
fn call(command: &mut Command, userinfo: &str) -> (Child, Server) {
    let (listener, url) = listen(userinfo);
    let child = command.arg(url).spawn().unwrap();
    (child, answer(&listener))
}

fn piped(flags: &[&str], userinfo: &str, input: &[u8]) -> (Child, Server) {
    let mut command = command(flags);
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let (mut child, server) = call(&mut command, userinfo);
    child.stdin.take().unwrap().write_all(input).unwrap();
    (child, server)
}

fn ended(child: Child) -> Ran {
    child.wait_with_output().unwrap().into()
}

#[test]
fn a_pipe_is_sent_whole_and_its_end_does_not_end_the_output() {
    let (child, mut server) = piped(&[], "ann:secret@", b"a\x1db\xff\n");
    server.expect(b"a\x1db\xff\xff\r\n");
    server.say(b"\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0");
    server.expect(b"\xff\xfb\x18\xff\xfa\x18\0dumb\xff\xf0");
    server.say(b"\x1b[1mlate\xff\xff");
    drop(server);
    let ran = ended(child);
    assert_eq!(ran.bytes(), b"\x1b[1mlate\xff");
    assert_eq!(ran.stderr, "anyget: if the server asks, log in as ann\n");
}

#[test]
fn a_charset_applies_in_both_directions() {
    let (child, mut server) = piped(
        &["--charset", "cp437", "--term", "ANSI"],
        "",
        "café한\n".as_bytes(),
    );
    server.expect(b"caf\x82?\r\n");
    server.say(b"\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0\x1b[31m\xb0\xb1\xb2\xdb");
    server.expect(b"\xff\xfb\x18\xff\xfa\x18\0ANSI\xff\xf0");
    drop(server);
    assert_eq!(ended(child).text(), "\x1b[31m░▒▓█");
}

#[test]
fn a_home_computers_board_gets_its_own_line_ends() {
    let (child, mut server) = piped(&["--charset", "petscii"], "", b"Ann\nx");
    server.expect(b"\xc1NN\rX");
    server.say(b"\x93\x1c\xc8I\r");
    drop(server);
    assert_eq!(ended(child).text(), "Hi\n");

    let (child, mut server) = piped(&["--charset", "atascii"], "", b"Ann\nx");
    server.expect(b"Ann\x9bx");
    server.say(b"\x0d\x00\x9b");
    drop(server);
    assert_eq!(ended(child).text(), "⎺♥\n");
}

#[test]
fn a_time_limit_ends_a_session_that_the_server_keeps_open() {
    for flag in ["--idle-timeout", "--max-time"] {
        let (child, _server) = piped(&[flag, "1"], "", b"");
        ended(child).assert_failed(28, "timed out");
    }
}

#[test]
fn without_the_flag_a_transfer_is_only_output() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = command([""; 0]);
    (command.current_dir(&folder).stdin(Stdio::null())).stdout(Stdio::piped());
    let (child, mut server) = call(&mut command, "");
    let transfer = [START, OFFER, CONTENT, SIGN_OFF].concat();
    server.say(&transfer);
    drop(server);
    assert_eq!(ended(child).bytes(), transfer);
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[test]
fn a_hang_up_in_a_download_fails_the_run_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (child, mut server) = piped(&["--zmodem", folder.path().to_str().unwrap()], "", b"");
    server.offer_file();
    drop(server);
    let output = child.wait_with_output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(18), "{messages}");
    assert!(messages.starts_with("anyget: tides: the session ended during the transfer\n"));
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[cfg(unix)]
mod in_a_terminal;
