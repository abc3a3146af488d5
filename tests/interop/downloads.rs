//! Saving, resuming and parallel downloads.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use tempfile::TempDir;

use crate::lab::{self, Run};

const WITH_RANGES: [&str; 7] = [
    "NGINX",
    "NGINX_TLS",
    "VSFTPD",
    "VSFTPD_IMPLICIT",
    "PROFTPD",
    "PUREFTPD",
    "NGINX_TLS_HTTP1",
];
/// The date of every served file.
const FIXTURE_DATE: Duration = Duration::from_secs(1_322_656_496);

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = lab::command();
        command.current_dir(&self.0);
        command.args(["--cacert", &lab::ca()]).args(args);
        command
    }

    fn anyget(&self, args: &[&str]) -> Run {
        lab::run(&mut self.command(args))
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let name = |entry: std::io::Result<fs::DirEntry>| entry.unwrap().file_name();
        let names = fs::read_dir(&self.0).unwrap().map(name);
        let mut names: Vec<_> = names.map(|name| name.into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Starts saving `binary.bin` slowly, and kills the command once some of it is on the disk.
    fn kill_halfway(&self, url: &str) -> u64 {
        let mut command = self.command(&["--limit-rate", "4k", "-O", url]);
        let mut child = command.spawn().unwrap();
        let length = || fs::metadata(self.path("binary.bin.part")).map_or(0, |part| part.len());
        let deadline = Instant::now() + Duration::from_secs(30);
        while length() == 0 && Instant::now() < deadline {
            sleep(Duration::from_millis(20));
        }
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(self.names(), ["binary.bin.part", "binary.bin.part.anyget"]);
        length()
    }

    #[track_caller]
    fn assert_has_binary_alone(&self) {
        assert_eq!(self.names(), ["binary.bin"]);
        assert!(self.read("binary.bin") == lab::fixture("binary.bin"));
    }
}

#[track_caller]
fn assert_asked_from(trace: &str, offset: u64) {
    let commands = [format!("bytes={offset}-"), format!("REST {offset}\n")];
    assert!(commands.iter().any(|sent| trace.contains(sent)), "{trace}");
    assert!(!trace.contains("starting again"), "{trace}");
}

#[test]
fn a_killed_download_goes_on_where_it_stopped() {
    for server in WITH_RANGES {
        let (folder, url) = (Folder::new(), lab::url(server, "/binary.bin"));
        let length = folder.kill_halfway(&url);
        let trace = folder.anyget(&["-v", "-C", "-", "-O", &url]).exited(0);
        assert_asked_from(&trace, length);
        folder.assert_has_binary_alone();
    }
}

#[test]
fn gopher_starts_again_and_says_so() {
    for server in ["GOPHERNICUS", "PYGOPHERD"] {
        let (folder, url) = (Folder::new(), lab::url(server, "/9/binary.bin"));
        folder.kill_halfway(&url);
        let messages = folder.anyget(&["-C", "-", "-O", &url]).exited(0);
        assert!(
            messages.contains("can't resume; starting again"),
            "{messages}"
        );
        folder.assert_has_binary_alone();
    }
}

#[test]
fn another_programs_file_is_continued_only_if_it_matches() {
    for server in WITH_RANGES {
        let (folder, url) = (Folder::new(), lab::url(server, "/binary.bin"));
        let resume = || folder.anyget(&["-v", "-C", "-", "-O", &url]).exited(0);
        let mut start = lab::fixture("binary.bin")[..100_000].to_vec();
        fs::write(folder.path("binary.bin"), &start).unwrap();
        assert_asked_from(&resume(), 100_000 - 65_536);
        folder.assert_has_binary_alone();

        assert!(!resume().contains("starting again"));
        folder.assert_has_binary_alone();

        start[99_999] ^= 1;
        fs::write(folder.path("binary.bin"), &start).unwrap();
        assert!(resume().contains("differs from the server's; starting again"));
        folder.assert_has_binary_alone();
    }
}

#[test]
fn converted_bytes_start_again() {
    let text = lab::fixture("pub/files/long.txt");
    let with_crlf = String::from_utf8_lossy(&text).replace('\n', "\r\n");
    let gzip = lab::url("NGINX", "/gzip/pub/files/long.txt");
    let ascii = lab::url("PROFTPD", "/pub/files/long.txt;type=a");
    for url in [gzip, ascii] {
        let whole = lab::anyget(["--compressed", &url]).bytes();
        assert!(whole == text || whole == with_crlf.as_bytes());
        let folder = Folder::new();
        fs::write(folder.path("long.txt"), &whole[..1000]).unwrap();
        let messages = (folder.anyget(&["--compressed", "-C", "-", "-O", &url])).exited(0);
        assert!(messages.contains("starting again"), "{messages}");
        assert_eq!(folder.names(), ["long.txt"]);
        assert!(folder.read("long.txt") == whole);
    }
}

#[test]
fn a_nightly_job_keeps_the_date_and_fetches_only_what_is_newer() {
    for server in WITH_RANGES {
        let (folder, url) = (Folder::new(), lab::url(server, "/hello.txt"));
        let fetch = || {
            folder
                .anyget(&["-R", "-z", "hello.txt", "-O", &url])
                .exited(0)
        };
        assert_eq!(fetch(), "");
        let date = fs::metadata(folder.path("hello.txt")).unwrap().modified();
        assert_eq!(
            date.unwrap(),
            SystemTime::UNIX_EPOCH + FIXTURE_DATE,
            "{server}"
        );

        fs::write(folder.path("hello.txt"), "newer").unwrap();
        fetch();
        assert_eq!(folder.read("hello.txt"), b"newer", "{server}");
    }
}

#[test]
fn no_file_fails_on_a_server_that_limits_connections() {
    let crowded_ftp = lab::url("VSFTPD_CROWDED", "/binary.bin");
    let crowded_http = lab::url("NGINX", "/crowded/binary.bin");
    for (url, refusal) in [(crowded_ftp, "421"), (crowded_http, "429")] {
        let folder = Folder::new();
        let args = [&["-v", "-O"][..], &[url.as_str(); 6]].concat();
        let trace = folder.anyget(&args).exited(0);
        let is_refusal =
            |line: &str| line.starts_with('<') && line.contains(&format!(" {refusal} "));
        assert!(trace.lines().any(is_refusal), "{trace}");
        assert_eq!(folder.names().len(), 6);
        for name in folder.names() {
            assert!(folder.read(&name) == lab::fixture("binary.bin"), "{name}");
        }
    }
}

/// Saves what `anyget --urls URL` lists.
fn save_listed(url: &str) -> Folder {
    let (list, folder) = (tempfile::NamedTempFile::new().unwrap(), Folder::new());
    fs::write(&list, lab::anyget(["--urls", url]).bytes()).unwrap();
    let mut command = folder.command(&["--input-file", "-", "--output-dir", "."]);
    lab::run(command.stdin(list.reopen().unwrap())).exited(0);
    folder
}

#[test]
fn a_whole_folder_is_saved_from_its_listing() {
    for server in ["VSFTPD", "PROFTPD", "PUREFTPD"] {
        let folder = save_listed(&lab::url(server, "/names/"));
        let names = [
            "%C7%D1%B1%DB.txt",
            "50% #1?.txt",
            "caf%E9.txt",
            "field notes.txt",
            "naïve.txt",
        ];
        assert_eq!(folder.names(), names, "{server}");
        assert_eq!(folder.read(names[1]), lab::fixture("names/50% #1?.txt"));

        let folder = save_listed(&lab::url(server, "/pub/"));
        assert_eq!(folder.names(), ["files.listing", "geret.listing"]);
        let piped = lab::anyget([lab::url(server, "/pub/files/")]).bytes();
        assert_eq!(folder.read("files.listing"), piped);
    }
}

#[test]
fn a_whole_menu_is_saved_from_its_listing() {
    let folder = save_listed(&lab::url("PYGOPHERD", "/1/pub/files"));
    assert_eq!(folder.names(), ["foobar.html", "long.txt"]);
    assert_eq!(folder.read("long.txt"), lab::fixture("pub/files/long.txt"));
}

#[test]
fn every_article_and_hit_gets_a_name_of_its_own() {
    let group = lab::url("INN", "/rec.gardening");
    let search = lab::url("YAZ", "/Default/search?query=3");
    for (url, count) in [(group, 8), (search, 3)] {
        let folder = save_listed(&url);
        let mut saved: Vec<_> = folder
            .names()
            .iter()
            .map(|name| folder.read(name))
            .collect();
        let listed = lab::anyget(["--urls", &url]).text();
        let mut piped: Vec<_> = listed
            .lines()
            .map(|url| lab::anyget([url]).bytes())
            .collect();
        saved.sort();
        piped.sort();
        assert_eq!((saved.len(), saved), (count, piped));
    }
}
