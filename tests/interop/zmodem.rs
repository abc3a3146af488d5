//! ZMODEM against lrzsz's `sz`, through inetutils telnetd.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use anyget::zmodem::Receiver;
use anyget::{Client, DownloadState, ErrorKind, Session, SessionEvent};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::lab::{self, Run};
use crate::telnet::typed;

const PATIENCE: Duration = Duration::from_secs(120);

/// A folder of files to send, with the folder for what arrives in it.
struct Files(TempDir);

impl Files {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Writes a file, and gives its path.
    fn add(&self, name: &str, content: &[u8]) -> String {
        let path = self.0.path().join(name);
        fs::write(&path, content).unwrap();
        path.to_str().unwrap().to_owned()
    }

    fn downloads(&self) -> PathBuf {
        self.0.path().join("downloads")
    }

    /// Runs these commands and `quit`, as a script.
    fn run(&self, url: &str, flags: &[&str], commands: &str) -> Run {
        let mut command = lab::command();
        command.args(["-m", "300", url]).args(flags);
        command.arg("--zmodem").arg(self.downloads());
        lab::run(command.stdin(typed(&format!("{commands}\nquit\n"))))
    }

    #[track_caller]
    fn assert_received(&self, wanted: &[(&str, &[u8])]) {
        let entries = fs::read_dir(self.downloads()).into_iter().flatten();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        assert_eq!(names, wanted.iter().map(|it| it.0).collect::<Vec<_>>());
        for (name, content) in wanted {
            let received = fs::read(self.downloads().join(name)).unwrap();
            assert!(received == *content, "{name} differs");
        }
    }

    /// Starts to download a large file, and gives the process id of its sender.
    async fn start_download(&self) -> (Session, Pid) {
        let path = self.add("large", &random(50_000_000));
        let response = Client::new().open(telnetd()).await.unwrap();
        let mut session = Receiver::new(self.downloads()).attach(response.into_session().unwrap());
        session.wait_for("lab> ", PATIENCE).await.unwrap();
        session.send(format!("sz {path}\n")).await.unwrap();
        session.wait_for("pid=", PATIENCE).await.unwrap();
        let pid = session.wait_for(";", PATIENCE).await.unwrap();
        let pid = str::from_utf8(&pid[..pid.len() - 1]).unwrap().parse();
        assert_eq!(next_state(&mut session).await, DownloadState::Started);
        assert_eq!(next_state(&mut session).await, DownloadState::Advanced);
        (session, Pid::from_raw(pid.unwrap()).unwrap())
    }

    /// Checks that the download fails, leaves nothing, and gives the session back.
    async fn assert_cut_short(&self, mut session: Session) {
        let error = loop {
            match next_state(&mut session).await {
                DownloadState::Advanced => {}
                DownloadState::Failed(error) => break error,
                other => panic!("{other:?}"),
            }
        };
        assert_eq!(error.kind(), ErrorKind::CutShort, "{error}");
        self.assert_received(&[]);
        session.send("hello\n").await.unwrap();
        let screen = session.wait_for("hello", PATIENCE).await.unwrap();
        assert!(screen.len() < 500, "{screen:?}");
    }
}

async fn next_state(session: &mut Session) -> DownloadState {
    loop {
        let event = tokio::time::timeout(PATIENCE, session.next_event()).await;
        if let SessionEvent::Download(download) = event.unwrap().unwrap().unwrap() {
            return download.state().clone();
        }
    }
}

fn telnetd() -> String {
    lab::url("TELNETD", "")
}

fn random(length: usize) -> Vec<u8> {
    let mut state = 1986_u64;
    let mut bytes = Vec::with_capacity(length + 8);
    while bytes.len() < length {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        bytes.extend_from_slice(&state.to_le_bytes());
    }
    bytes.truncate(length);
    bytes
}

/// Every byte after every other, so also CR NUL, CR LF and telnet's commands.
fn all_pairs() -> Vec<u8> {
    (0..=u16::MAX).flat_map(u16::to_be_bytes).collect()
}

/// A line to telnetd that may change each piece that passes, in either direction. Gives its URL.
fn relay(
    to_server: impl FnMut(&mut Vec<u8>) + Send + 'static,
    to_client: impl FnMut(&mut Vec<u8>) + Send + 'static,
) -> String {
    fn copy(mut from: TcpStream, mut to: TcpStream, mut change: impl FnMut(&mut Vec<u8>)) {
        to.set_nodelay(true).unwrap();
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = from.read(&mut buffer) {
            let mut piece = buffer[..count].to_vec();
            change(&mut piece);
            if to.write_all(&piece).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Write);
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("telnet://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        let (client, _) = listener.accept().unwrap();
        let server = TcpStream::connect(lab::address("TELNETD")).unwrap();
        let (from, to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
        thread::spawn(move || copy(from, to, to_server));
        copy(server, client, to_client);
    });
    url
}

#[test]
fn a_batch_arrives_exactly_with_its_dates_and_the_script_goes_on() {
    let (files, content) = (Files::new(), all_pairs());
    let (pairs, empty) = (files.add("pairs", &content), files.add(".empty", b""));
    let date = SystemTime::UNIX_EPOCH + Duration::from_secs(700_000_000);
    File::open(&pairs).unwrap().set_modified(date).unwrap();

    let commands = format!("sz {pairs} {empty}\nbytes\nsz -f {pairs}");
    let run = files.run(&telnetd(), &["--charset", "cp437"], &commands);
    // The folder's random name may hold any letter.
    let screen = run.text().replace(files.0.path().to_str().unwrap(), "");
    assert!(screen.contains("bytes=\u{a0}░▒▓\r\n"), "{screen:?}");
    assert!(screen.ends_with("lab> quit\r\nGoodbye.\r\n"), "{screen:?}");
    assert!(!screen.contains(['*', '\x18', 'O']), "{screen:?}");
    assert!(run.exited(0).contains("pairs.1 (128.00 KiB)\n"));
    files.assert_received(&[("empty", b""), ("pairs", &content), ("pairs.1", &content)]);
    let saved = fs::metadata(files.downloads().join("pairs")).unwrap();
    assert_eq!(saved.modified().unwrap(), date);
}

#[test]
fn every_mode_of_the_sender_gives_the_same_file() {
    let content = [all_pairs(), random(200_000)].concat();
    let modes = [
        "-e",
        "-b",
        "-8",
        "--start-8k",
        "-w 4096",
        "-o",
        "-o -e -8",
        "-l 2048",
        "-L 32",
    ];
    thread::scope(|scope| {
        for mode in modes {
            let content = &content;
            scope.spawn(move || {
                let files = Files::new();
                let command = format!("sz {mode} {}", files.add("file", content));
                assert_eq!(files.run(&telnetd(), &["-s"], &command).exited(0), "");
                files.assert_received(&[("file", content)]);
            });
        }
    });
}

#[test]
fn fifty_megabytes_arrive() {
    let (files, content) = (Files::new(), random(50_000_000));
    let command = format!("sz {}", files.add("large", &content));
    files.run(&telnetd(), &[], &command).exited(0);
    files.assert_received(&[("large", &content)]);
}

#[test]
fn line_noise_is_repaired() {
    let (files, content) = (Files::new(), random(600_000));
    let (mut passed, mut hits) = (0, 0);
    let (noted, noise) = std::sync::mpsc::channel();
    let url = relay(
        |_| {},
        move |piece| {
            // Bytes of telnet's own commands are spared, since TCP would not let them be damaged.
            for at in (2..piece.len()).rev() {
                passed += 1;
                if passed > 30_011 && hits < 30 && !piece[at - 2..=at].contains(&255) {
                    match hits % 4 {
                        0 => piece[at] = (piece[at] ^ 0x04) & 0x7f,
                        1 => piece[at] = 0x18,
                        2 => drop(piece.remove(at)),
                        _ => drop(piece.splice(at..at, *b"~#{*\x18C")),
                    }
                    (passed, hits) = (0, hits + 1);
                    noted.send(()).unwrap();
                }
            }
        },
    );
    let command = format!("sz {}", files.add("file", &content));
    files.run(&url, &[], &command).exited(0);
    files.assert_received(&[("file", &content)]);
    assert!(noise.try_iter().count() >= 20);
}

#[test]
fn a_server_that_does_not_agree_to_binary_still_delivers() {
    let (files, content) = (Files::new(), all_pairs());
    let hide_request = |piece: &mut Vec<u8>| {
        if let Some(at) = piece.windows(3).position(|it| it == b"\xff\xfd\0") {
            piece.drain(at..at + 3);
        }
    };
    let command = format!("sz {}", files.add("pairs", &content));
    let run = files.run(&relay(hide_request, |_| {}), &["-v"], &command);
    let trace = run.exited(0);
    assert!(
        trace.contains("> DO BINARY") && !trace.contains("< WILL BINARY"),
        "{trace}"
    );
    files.assert_received(&[("pairs", &content)]);
}

#[test]
fn a_file_over_the_limit_is_skipped_and_fails_the_run() {
    let files = Files::new();
    let (large, small) = (
        files.add("large", &random(50_000)),
        files.add("small", b"ok"),
    );
    let command = format!("sz {large} {small}");
    let run = files.run(&telnetd(), &["--max-filesize", "20000"], &command);
    let messages = run.exited(63);
    assert!(
        messages.contains("large: the content is 50000 bytes"),
        "{messages}"
    );
    files.assert_received(&[("small", b"ok")]);
}

#[test]
fn the_limit_holds_for_each_file_and_not_for_their_sum() {
    let (files, content) = (Files::new(), random(50_000));
    let command = format!(
        "sz {} {}",
        files.add("a", &content),
        files.add("b", &content)
    );
    let run = files.run(&telnetd(), &["--max-filesize", "50000"], &command);
    run.exited(0);
    files.assert_received(&[("a", &content), ("b", &content)]);
}

#[test]
fn a_full_disk_fails_the_file_and_the_session_goes_on() {
    let files = Files::new();
    let (large, small) = (
        files.add("large", &random(5_000_000)),
        files.add("small", b"ok"),
    );
    // A limit on the size of files makes a write fail halfway, as a full disk does.
    let mut command = std::process::Command::new("sh");
    command
        .env_clear()
        .args(["-c", "trap '' XFSZ; ulimit -f 1000; exec \"$@\"", "sh"]);
    command.arg(lab::command().get_program());
    command
        .args(["-m", "300", &telnetd(), "--zmodem"])
        .arg(files.downloads());
    let script = typed(&format!("sz {large}\nsz {small}\nquit\n"));
    let messages = lab::run(command.stdin(script)).exited(23);
    assert!(messages.contains("large: can't write"), "{messages}");
    files.assert_received(&[("small", b"ok")]);
}

#[test]
fn a_command_of_the_sender_is_refused_and_the_session_goes_on() {
    let files = Files::new();
    let command = format!("sz -c true\nsz {}", files.add("next", b"ok"));
    let messages = files.run(&telnetd(), &[], &command).exited(8);
    assert!(messages.contains("asked to run a command"), "{messages}");
    files.assert_received(&[("next", b"ok")]);
}

#[tokio::test]
async fn we_can_cancel() {
    let files = Files::new();
    let (mut session, _) = files.start_download().await;
    session.cancel_download();
    files.assert_cut_short(session).await;
}

#[tokio::test]
async fn the_sender_can_cancel_or_be_killed() {
    for signal in [Signal::TERM, Signal::KILL] {
        let files = Files::new();
        let (session, sender) = files.start_download().await;
        kill_process(sender, signal).unwrap();
        files.assert_cut_short(session).await;
    }
}
