//! Pseudo-terminals that outlive the command, so that the state it leaves can be seen.

use std::fs::File;
use std::io::{Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

use crate::harness::{PATIENCE, wait_until};

/// The command in an emulated terminal.
pub(crate) struct Emulator {
    child: Child,
    keys: File,
    device: File,
    original_modes: String,
    shown: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

impl Emulator {
    pub(crate) fn start(command: &mut Command, columns: u16, rows: u16) -> Self {
        let (keys, name) = new_terminal();
        let device = open_device(&name);
        set_size(&device, columns, rows);
        let parser = vt100::Parser::new(rows.try_into().unwrap(), columns.try_into().unwrap(), 0);
        let shown = Arc::new(Mutex::new((parser, Vec::new())));
        let (fed, mut output) = (Arc::clone(&shown), keys.try_clone().unwrap());
        std::thread::spawn(move || {
            let mut piece = [0; 4096];
            while let Ok(count @ 1..) = output.read(&mut piece) {
                let (parser, bytes) = &mut *fed.lock().unwrap();
                parser.process(&piece[..count]);
                bytes.extend(&piece[..count]);
            }
        });
        let (original_modes, copy) = (modes(&device), || device.try_clone().unwrap());
        let child = command
            .stdin(copy())
            .stdout(copy())
            .stderr(copy())
            .spawn()
            .unwrap();
        Self {
            child,
            keys,
            device,
            original_modes,
            shown,
        }
    }

    pub(crate) fn press(&self, keys: &str) -> &Self {
        (&self.keys).write_all(keys.as_bytes()).unwrap();
        self
    }

    pub(crate) fn signal(&self, signal: Signal) -> &Self {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
        self
    }

    pub(crate) fn resize(&self, columns: u16, rows: u16) -> &Self {
        let parser = &mut self.shown.lock().unwrap().0;
        parser
            .screen_mut()
            .set_size(rows.try_into().unwrap(), columns.try_into().unwrap());
        set_size(&self.device, columns, rows);
        self.signal(Signal::WINCH)
    }

    pub(crate) fn screen(&self) -> vt100::Screen {
        self.shown.lock().unwrap().0.screen().clone()
    }

    /// All that the command has sent.
    pub(crate) fn output(&self) -> String {
        String::from_utf8_lossy(&self.shown.lock().unwrap().1).into_owned()
    }

    /// Waits until the rows, without the blanks at their ends, pass the check.
    #[track_caller]
    pub(crate) fn until(&self, wanted: &str, check: impl Fn(&[String]) -> bool) -> &Self {
        let start = Instant::now();
        loop {
            let screen = self.screen();
            let rows: Vec<_> = screen
                .rows(0, screen.size().1.get())
                .map(|row| row.trim_end().to_owned())
                .collect();
            if check(&rows) {
                return self;
            }
            assert!(
                start.elapsed() < PATIENCE,
                "wanted:\n{wanted}\nthe screen has:\n{}",
                rows.join("\n")
            );
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    #[track_caller]
    pub(crate) fn shows(&self, text: &str) -> &Self {
        self.until(text, |rows| rows.iter().any(|row| row.contains(text)))
    }

    /// Waits for rows that are exactly these, from row `first` down.
    #[track_caller]
    pub(crate) fn has_rows(&self, first: usize, wanted: &[&str]) -> &Self {
        self.until(&wanted.join("\n"), |rows| {
            rows[first..first + wanted.len()] == *wanted
        })
    }

    #[track_caller]
    pub(crate) fn ends_restored(&mut self) -> ExitStatus {
        let status = wait_until(|| self.child.try_wait().unwrap());
        self.is_restored();
        status
    }

    #[track_caller]
    pub(crate) fn is_restored(&self) -> &Self {
        self.until("the terminal as it was", |_| {
            let screen = self.screen();
            !screen.alternate_screen()
                && !screen.hide_cursor()
                && modes(&self.device) == self.original_modes
        })
    }
}

impl Drop for Emulator {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The side that a person types into, and the name of the side that a program uses.
pub(crate) fn new_terminal() -> (File, String) {
    let keys = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    pty::grantpt(&keys)
        .and_then(|()| pty::unlockpt(&keys))
        .unwrap();
    let name = pty::ptsname(&keys, Vec::new()).unwrap();
    (keys, name.into_string().unwrap())
}

pub(crate) fn open_device(name: &str) -> File {
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    rustix::fs::open(name, flags, Mode::empty()).unwrap().into()
}

pub(crate) fn modes(device: &File) -> String {
    format!("{:?}", termios::tcgetattr(device).unwrap())
}

pub(crate) fn set_size(device: &File, ws_col: u16, ws_row: u16) {
    termios::tcsetwinsize(
        device,
        Winsize {
            ws_row,
            ws_col,
            ws_xpixel: 0,
            ws_ypixel: 0,
        },
    )
    .unwrap();
}
