//! What `tests/real-servers/with-servers` has started, and the `anyget` binary to point at it.

use std::env;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

fn variable(name: &str) -> String {
    env::var(format!("ANYGET_{name}")).unwrap_or_else(|_| {
        panic!("ANYGET_{name} is not set: run this test under tests/real-servers/with-servers")
    })
}

/// A URL on the server that `ANYGET_<server>` names, as in `url("VSFTPD", "/hello.txt")`.
pub(crate) fn url(server: &str, path: &str) -> String {
    variable(server) + path
}

/// The server's `host:port`.
pub(crate) fn address(server: &str) -> String {
    let url = variable(server);
    let (_scheme, address) = url.split_once("://").expect("a URL");
    address.to_owned()
}

/// The file with the certificate of the CA that vouches for every TLS server.
pub(crate) fn ca() -> String {
    variable("CA")
}

/// The folder with `warcio`, and with a `python` that can import it.
pub(crate) fn warcio_programs() -> String {
    variable("WARCIO")
}

/// The user of every server that wants a login.
pub(crate) fn user() -> String {
    variable("USER")
}

/// The password of [`user`].
pub(crate) fn password() -> String {
    variable("PASSWORD")
}

/// `user:password`, for `-u` or a URL.
pub(crate) fn login() -> String {
    format!("{}:{}", user(), password())
}

/// The folder that is served. Tests share it, so none may change it.
pub(crate) fn root() -> PathBuf {
    variable("ROOT").into()
}

/// The bytes of a served file, as in `fixture("pub/geret/presentation.txt")`.
pub(crate) fn fixture(path: impl AsRef<Path>) -> Vec<u8> {
    read(&root().join(path))
}

/// An article as INN serves it, with CRLF line ends and no doubled dots.
pub(crate) fn article(group: &str, number: u64) -> Vec<u8> {
    read(&Path::new(&variable("ARTICLES")).join(format!("{group}/{number}")))
}

fn read(path: &Path) -> Vec<u8> {
    fs::read(path).unwrap_or_else(|error| panic!("can't read {}: {error}", path.display()))
}

/// The folder that has the built command and the C library.
pub(crate) fn build_folder() -> PathBuf {
    // Test binaries are in target/PROFILE/deps.
    let test = env::current_exe().expect("the path of this test");
    test.ancestors().nth(2).expect("a folder").to_owned()
}

/// The built `anyget`, with no input and none of this machine's proxy, netrc or news settings.
pub(crate) fn command() -> Command {
    let binary = build_folder().join("anyget");
    assert!(
        binary.is_file(),
        "{} is missing: run `cargo build`",
        binary.display()
    );
    let mut command = Command::new(binary);
    command
        .env_clear()
        .env("HOME", "/nonexistent")
        .stdin(Stdio::null());
    command
}

/// Runs `anyget` with these arguments.
pub(crate) fn anyget(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
    run(command().args(args))
}

/// Runs a [`command`] to its end.
pub(crate) fn run(command: &mut Command) -> Run {
    Run {
        command: format!("{command:?}"),
        output: command.output().expect("the command starts"),
    }
}

/// A finished command. Each way of looking at its output first checks its exit code.
#[must_use]
pub(crate) struct Run {
    command: String,
    output: Output,
}

impl Run {
    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.exited(0);
        self.output.stdout.clone()
    }

    /// The same, as UTF-8.
    #[track_caller]
    pub(crate) fn text(&self) -> String {
        String::from_utf8(self.bytes()).expect("output in UTF-8")
    }

    /// The same, as JSON Lines.
    #[track_caller]
    pub(crate) fn json(&self) -> Vec<serde_json::Value> {
        let parse = |line| serde_json::from_str(line).expect("a line of JSON");
        self.text().lines().map(parse).collect()
    }

    /// The standard error of a run that must have ended with this code.
    #[track_caller]
    pub(crate) fn exited(&self, code: i32) -> String {
        let messages = String::from_utf8_lossy(&self.output.stderr).into_owned();
        let (command, output) = (&self.command, &self.output.stdout);
        let latest = String::from_utf8_lossy(&output[output.len().saturating_sub(4000)..]);
        assert_eq!(
            self.output.status.code(),
            Some(code),
            "{command}\n{latest}\n{messages}"
        );
        messages
    }
}

/// A server's own program, as in `program("usr/sbin/gophernicus")`.
pub(crate) fn program(path: &str) -> PathBuf {
    Path::new(&variable("UNPACKED")).join(path)
}
