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
mod in_a_terminal {
    use std::fs::File;
    use std::os::unix::process::ExitStatusExt;
    use std::process::ExitStatus;
    use std::sync::{Arc, Mutex};

    use rustix::process::{Pid, Signal, kill_process};
    use rustix::termios::{self, LocalModes};

    use super::*;
    use crate::pty::{Emulator, modes, new_terminal, open_device, set_size};

    /// The command in a terminal that outlives it, so that the modes it leaves can be seen.
    struct Terminal {
        child: Child,
        keys: File,
        device: File,
        screen: Arc<Mutex<Vec<u8>>>,
        original_modes: String,
    }

    impl Terminal {
        fn start() -> (Self, Server) {
            let (keys, name) = new_terminal();
            let device = open_device(&name);
            set_size(&device, 100, 40);
            let original_modes = modes(&device);

            let screen = Arc::<Mutex<Vec<u8>>>::default();
            let (shown, mut output) = (Arc::clone(&screen), keys.try_clone().unwrap());
            std::thread::spawn(move || {
                let mut piece = [0; 4096];
                while let Ok(count @ 1..) = output.read(&mut piece) {
                    shown.lock().unwrap().extend(&piece[..count]);
                }
            });
            let copy = || device.try_clone().unwrap();
            let (child, mut server) = call(
                command([""; 0]).stdin(copy()).stdout(copy()).stderr(copy()),
                "",
            );
            let terminal = Self {
                child,
                keys,
                device,
                screen,
                original_modes,
            };
            server.say(b"ready>");
            terminal.shows("Ctrl-] leaves the session\r\nready>");
            (terminal, server)
        }

        fn start_raw() -> (Self, Server) {
            let (terminal, mut server) = Self::start();
            server.say(b"\xff\xfb\x01raw>");
            server.expect(b"\xff\xfd\x01");
            terminal.shows("raw>");
            assert!(terminal.is_raw());
            (terminal, server)
        }

        fn press(&mut self, keys: &str) {
            self.keys.write_all(keys.as_bytes()).unwrap();
        }

        #[track_caller]
        fn shows(&self, text: &str) {
            wait_until(|| String::from_utf8_lossy(&self.screen.lock().unwrap()).find(text));
        }

        fn is_raw(&self) -> bool {
            let local = termios::tcgetattr(&self.device).unwrap().local_modes;
            !local.intersects(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG)
        }

        fn signal(&self, signal: Signal) {
            kill_process(Pid::from_child(&self.child), signal).unwrap();
        }

        #[track_caller]
        fn ends_restored(&mut self) -> ExitStatus {
            let status = wait_until(|| self.child.try_wait().unwrap());
            assert_eq!(modes(&self.device), self.original_modes);
            status
        }
    }

    impl Drop for Terminal {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }

    /// The command in the middle of a download into `folder`.
    fn downloading(folder: &Path) -> (Emulator, Server) {
        let (listener, url) = listen("");
        let mut command = command([&url, "--zmodem"]);
        let terminal = Emulator::start(command.arg(folder).env("TERM", "xterm"), 100, 10);
        let mut server = answer(&listener);
        server.say(b"Sending.\r\n");
        server.offer_file();
        terminal.shows("0%");
        (terminal, server)
    }

    #[test]
    fn a_download_leaves_one_line_between_the_servers_own() {
        let folder = tempfile::tempdir().unwrap();
        let (mut terminal, mut server) = downloading(folder.path());
        server.say(&[CONTENT, SIGN_OFF, b"Done."].concat());
        let note = format!("anyget: saved {}/tides (4 B)", folder.path().display());
        terminal.has_rows(2, &["Sending.", &note, "Done.", ""]);
        terminal.press("\x1d");
        assert_eq!(terminal.ends_restored().code(), Some(0));
        assert_eq!(std::fs::read(folder.path().join("tides")).unwrap(), b"high");
    }

    #[test]
    fn a_key_cancels_a_download_and_the_session_goes_on() {
        for key in ["\x03", "\x18"] {
            let folder = tempfile::tempdir().unwrap();
            let (mut terminal, mut server) = downloading(folder.path());
            terminal.press(key);
            server.expect(&[[0x18; 8], [0x08; 8]].concat());
            server.say(b"\x18\x18\x18\x18\x18menu>");
            terminal.has_rows(3, &["anyget: tides: the transfer was cancelled", "menu>"]);
            terminal.press("g\r");
            server.expect(b"\xff\xfe\0g\r\n");
            drop(server);
            assert_eq!(terminal.ends_restored().code(), Some(18));
            assert_eq!(names_in(folder.path()), [""; 0]);
        }
    }

    #[test]
    fn leaving_or_a_signal_leaves_no_file_that_looks_whole() {
        let folder = tempfile::tempdir().unwrap();
        let (mut terminal, _server) = downloading(folder.path());
        terminal.press("\x1d");
        assert_eq!(terminal.ends_restored().code(), Some(18));
        assert_eq!(names_in(folder.path()), [""; 0]);

        let (mut terminal, _server) = downloading(folder.path());
        terminal.signal(Signal::TERM);
        assert_eq!(
            terminal.ends_restored().signal(),
            Some(Signal::TERM.as_raw())
        );
        assert!(
            names_in(folder.path())
                .iter()
                .all(|name| name.ends_with(".part"))
        );
    }

    #[test]
    fn a_device_can_be_read_as_a_file() {
        let (keys, name) = new_terminal();
        let _held_open = open_device(&name);
        (&keys).write_all(b"from a device\n\x04").unwrap();
        assert_eq!(crate::harness::anyget([name]).text(), "from a device\n");
    }

    #[test]
    fn lines_are_edited_and_shown_until_the_server_echoes() {
        let (mut terminal, mut server) = Terminal::start();
        terminal.press("anx\x7fn\r");
        server.expect(b"ann\r\n");
        terminal.shows("ready>anx");

        server.say(b"\xff\xfb\x01Password:");
        server.expect(b"\xff\xfd\x01");
        terminal.shows("Password:");
        terminal.press("s\x03\x1a\x04");
        server.expect(b"s\x03\x1a\x04");
        terminal.press("\r");
        server.expect(b"\r\n");

        server.say(b"\xff\xfc\x01ok>");
        server.expect(b"\xff\xfe\x01");
        terminal.shows("Password:ok>");
        terminal.press("seen");
        terminal.shows("ok>seen");
    }

    #[test]
    fn the_escape_key_leaves_in_either_mode_and_is_not_sent() {
        for start in [Terminal::start, Terminal::start_raw] {
            let (mut terminal, mut server) = start();
            terminal.press("x\x1d");
            assert!(terminal.ends_restored().success());
            let mut rest = Vec::new();
            server.0.read_to_end(&mut rest).unwrap();
            assert_eq!(rest, b"x");
        }
    }

    #[test]
    fn the_escape_key_leaves_a_server_that_never_pauses() {
        let (mut terminal, mut server) = Terminal::start_raw();
        std::thread::spawn(move || while server.0.write_all(&[b'x'; 4096]).is_ok() {});
        terminal.shows("xxxx");
        terminal.press("\x1d");
        assert!(terminal.ends_restored().success());
    }

    #[test]
    fn the_escape_key_leaves_behind_a_paste_that_the_server_does_not_read() {
        let (mut terminal, _server) = Terminal::start_raw();
        let mut keys = terminal.keys.try_clone().unwrap();
        // More than the sockets' buffers hold.
        let paste = [vec![b'x'; 12 << 20], vec![0x1d]].concat();
        std::thread::spawn(move || keys.write_all(&paste));
        assert!(terminal.ends_restored().success());
    }

    #[test]
    fn the_terminal_type_and_each_size_reach_the_server() {
        let (terminal, mut server) = Terminal::start();
        server.say(b"\xff\xfd\x18\xff\xfa\x18\x01\xff\xf0\xff\xfd\x1f");
        server.expect(
            b"\xff\xfb\x18\xff\xfa\x18\0xterm\xff\xf0\xff\xfb\x1f\xff\xfa\x1f\0\x64\0\x28\xff\xf0",
        );
        set_size(&terminal.device, 255, 50);
        terminal.signal(Signal::WINCH);
        server.expect(b"\xff\xfa\x1f\0\xff\xff\0\x32\xff\xf0");
    }

    #[test]
    fn a_close_or_a_failure_restores_modes_and_colours() {
        for (last_words, code) in [(&b"\x1b[31mbye"[..], 0), (b"\x1b[31mbye\xff", 18)] {
            let (mut terminal, mut server) = Terminal::start_raw();
            server.say(last_words);
            drop(server);
            assert_eq!(terminal.ends_restored().code(), Some(code));
            terminal.shows("bye\x1b[0m\x1b[?25h\r\n");
        }
    }

    #[test]
    fn a_signal_restores_the_terminal_and_still_kills() {
        for signal in [Signal::INT, Signal::TERM, Signal::HUP, Signal::USR1] {
            let (mut terminal, _server) = Terminal::start_raw();
            terminal.signal(signal);
            assert_eq!(terminal.ends_restored().signal(), Some(signal.as_raw()));
        }
    }

    #[test]
    fn a_stopped_session_gives_the_terminal_back_until_it_goes_on() {
        use rustix::process::{WaitOptions, waitpid};

        let (terminal, _server) = Terminal::start_raw();
        terminal.signal(Signal::TSTP);
        let options = WaitOptions::UNTRACED | WaitOptions::NOHANG;
        let (_, status) =
            wait_until(|| waitpid(Some(Pid::from_child(&terminal.child)), options).unwrap());
        assert!(status.stopped());
        assert_eq!(modes(&terminal.device), terminal.original_modes);
        terminal.signal(Signal::CONT);
        wait_until(|| terminal.is_raw().then_some(()));
    }
}
