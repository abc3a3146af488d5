//! Sessions in a terminal.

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
