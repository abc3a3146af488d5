//! Every flag on every kind of URL: it is honoured, refused, warned of, or another protocol's own.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use anyget_testkit::{Fault, FolderMocks, FolderSetup, HttpMock, Script, ScriptedMock};

use crate::harness::{Folder, anyget};

/// The kinds of URL, as the scheme and the path on the mocks.
const CASES: [(&str, &str); 14] = [
    ("file", "/a.html"),
    ("file", "/"),
    ("ftp", "/a.html"),
    ("ftp", "/"),
    ("gopher", "/h/a.html"),
    ("gopher", "/"),
    ("http", "/a.html"),
    ("nntp", "/mock.files/1"),
    ("nntp", "/mock.files"),
    ("nntp", "/"),
    ("wais", "/files?tides"),
    ("z39.50s", "/files/search?query=tides"),
    ("z39.50s", "/files/search?query=tides&record=1"),
    ("telnet", "/"),
];

/// Says where the result without the flag is already what the flag asks for.
type IsAlreadySo = fn(scheme: &str, path: &str) -> bool;

const NEVER: IsAlreadySo = |_, _| false;
const WITHOUT_NETWORK: IsAlreadySo = |scheme, _| scheme == "file";

fn is_document(_: &str, path: &str) -> bool {
    path.ends_with(".html") || path.ends_with('1')
}

/// Each must change something, or be named in a warning.
const TRIED: &[(&[&str], IsAlreadySo)] = &[
    (&["--input-file", "absent"], NEVER),
    (&["--json"], NEVER),
    (&["--list-only"], NEVER),
    (&["--urls"], NEVER),
    (&["--text"], NEVER),
    (&["--browse"], NEVER),
    (&["--links"], |scheme, path| {
        scheme != "telnet" && !is_document(scheme, path)
    }),
    (&["--raw"], is_document),
    (&["--search", "moon"], NEVER),
    (&["--limit", "1"], |scheme, path| {
        (scheme, path) == ("nntp", "/")
    }),
    (&["--head"], NEVER),
    (&["--range", "1-2"], NEVER),
    (&["--time-cond", "tomorrow"], NEVER),
    (&["--user", "ann:secret"], |scheme, _| scheme == "nntp"),
    (&["--ssl-reqd"], WITHOUT_NETWORK),
    (&["--max-filesize", "2"], NEVER),
    (&["--limit-rate", "1", "--max-time", "0.2"], NEVER),
    (&["--output", "out"], NEVER),
    (&["--remote-name"], NEVER),
    (&["--output-dir", "out"], NEVER),
    (&["--remote-header-name"], NEVER),
    (&["--remote-time"], NEVER),
    (&["--mirror"], NEVER),
    (&["--strip-prefix"], NEVER),
    (&["--depth", "1"], NEVER),
    (&["--accept", "a"], NEVER),
    (&["--reject", "a"], NEVER),
    (&["--span-hosts", "a.test"], NEVER),
    (&["--convert-links"], NEVER),
    (&["--delete"], NEVER),
    (&["--dry-run"], NEVER),
    (&["--wait", "1"], NEVER),
    (&["--no-robots"], NEVER),
    (&["--manifest", "sums"], NEVER),
    (&["--continue-at", "-"], NEVER),
    (&["--netrc-file", "absent"], NEVER),
    (&["--cacert", "absent"], NEVER),
    (&["--proxy", "http://{refusing}"], WITHOUT_NETWORK),
    (&["--connect-to", "::{refusing}"], WITHOUT_NETWORK),
    (&["--ipv6"], WITHOUT_NETWORK),
    (&["--proto", "=https"], NEVER),
    (&["--verbose"], WITHOUT_NETWORK),
    (&["--header", "A: b"], |scheme, _| scheme != "http"),
    (&["--user-agent", "b"], |scheme, _| scheme != "http"),
    (&["--url", "nope:x"], NEVER),
    (&["--config", "absent"], NEVER),
    (&["--write-out", "%{size_download}"], NEVER),
    (&["--dump-header", "-"], NEVER),
    (&["--show-headers"], NEVER),
    (&["--etag-save", "tag"], NEVER),
    (&["--skip-existing"], NEVER),
    (&["--remove-on-error"], NEVER),
    (
        &["--checksum", "md5:00000000000000000000000000000000"],
        NEVER,
    ),
    (&["--stderr", "log"], NEVER),
    (&["--cookie-jar", "jar"], NEVER),
    (&["--junk-session-cookies"], NEVER),
    (&["--capath", "absent"], NEVER),
    (&["--cert", "absent"], NEVER),
    (&["--socks5", "{refusing}"], WITHOUT_NETWORK),
    (&["--socks5-hostname", "{refusing}"], WITHOUT_NETWORK),
    (&["--request", "PUT"], NEVER),
    (&["--data", "a=b"], NEVER),
    (&["--data-urlencode", "a=b"], NEVER),
    (&["--cookie", "a=b"], |scheme, _| scheme != "http"),
    (&["--referer", "b"], |scheme, _| scheme != "http"),
    (&["--oauth2-bearer", "b"], |scheme, _| scheme != "http"),
    (&["--http1.0"], |scheme, _| scheme != "http"),
    (&["--tr-encoding"], |scheme, _| scheme != "http"),
    (&["--ftp-port", "-"], |scheme, _| scheme != "ftp"),
    (&["--use-ascii"], |scheme, path| {
        scheme != "ftp" || path == "/"
    }),
    (&["--disable-epsv"], |scheme, _| scheme != "ftp"),
    (&["--warc", "out.warc"], NEVER),
    (&["--archive", "tomorrow"], NEVER),
    (&["--zmodem", "out"], |scheme, _| scheme == "telnet"),
    (&["--attachments", "out"], NEVER),
    (&["--newsrc", "marks"], NEVER),
    (&["--mbox"], |scheme, _| scheme != "nntp"),
];

/// These act the same on every kind of URL, or only when something else happens, such as a failure,
/// a redirect, an anchor or a second URL. Their own tests bring that about.
const CONDITIONAL: &str = "--help --version --charset --whole --require-anchor --fail --location \
    --no-clobber --create-dirs --retry --parallel-max --parallel-max-host --parallel --max-time \
    --connect-timeout --idle-timeout --netrc --insecure --noproxy --ipv4 --proto-redir --max-redirs \
    --no-ftp-skip-pasv-ip \
    --glob --globoff --next --fail-with-body --no-fail --no-location --location-trusted --fail-early \
    --etag-compare --retry-delay --retry-max-time --retry-all-errors --retry-connrefused --speed-limit \
    --speed-time --netrc-optional --key --tlsv1.2 --tlsv1.3 --ssl --proxy-user --proxytunnel --resolve \
    --basic --digest --anyauth --http1.1 --http2 --get --ftp-pasv --disable-eprt --ftp-method \
    --disable --no-buffer --progress-bar --no-progress-meter \
    --compressed --http0.9 --ftp-account --term --silent --show-error";

#[test]
fn no_flag_is_left_out() {
    let help = anyget(["--help", "all"]);
    let definitions = help
        .text()
        .lines()
        .filter(|line| line.trim_start().starts_with('-'));
    let defined: BTreeSet<_> = definitions
        .filter(|line| !line.starts_with("          "))
        .filter_map(|line| line.split_whitespace().find(|word| word.starts_with("--")))
        .collect();
    let tried = TRIED.iter().map(|(args, _)| args[0]);
    assert_eq!(defined, tried.chain(CONDITIONAL.split(' ')).collect());
}

#[test]
fn no_flag_is_ignored_in_silence() {
    let ignored = std::thread::scope(|scope| {
        let walks = CASES.map(|(scheme, path)| scope.spawn(move || ignored_flags(scheme, path)));
        walks.map(|walk| walk.join().unwrap()).concat()
    });
    assert_eq!(ignored, [""; 0]);
}

fn ignored_flags(scheme: &str, path: &str) -> Vec<String> {
    let (servers, refusing) = (Servers::start(), HttpMock::start());
    refusing.fault(Fault::refuse());
    let url = servers.url(scheme, path);
    let plain = servers.observe(&[&url]);
    assert_eq!(plain.code, Some(0), "{url}: {plain:?}");
    assert_eq!(plain, servers.observe(&[&url]), "{url} is not repeatable");

    let is_ignored = |args: &[&str]| {
        let address = refusing.address().to_string();
        let args: Vec<_> = (args.iter().map(|arg| arg.replace("{refusing}", &address))).collect();
        let args: Vec<_> = args.iter().chain([&url]).map(String::as_str).collect();
        servers.observe(&args) == plain
    };
    (TRIED.iter())
        .filter(|(args, is_already_so)| !is_already_so(scheme, path) && is_ignored(args))
        .map(|(args, _)| format!("{} on {scheme}:{path}", args[0]))
        .collect()
}

struct Servers {
    mocks: FolderMocks,
    board: ScriptedMock,
    served: Folder,
    requests: Arc<Mutex<Vec<String>>>,
}

/// All that a person or a server can see of a run.
#[derive(Debug, PartialEq)]
struct Observed {
    code: Option<i32>,
    output: Vec<u8>,
    messages: String,
    files: Vec<String>,
    requests: BTreeSet<String>,
}

impl Servers {
    fn start() -> Self {
        let (served, requests) = (Folder::new(), Arc::<Mutex<Vec<_>>>::default());
        for name in ["a.html", "b.txt"] {
            fs::write(served.path(name), "<p>The <b>tides</b> turn").unwrap();
        }
        let log = Arc::clone(&requests);
        let setup = FolderSetup::new(served.0.path()).watch(move |_, request| {
            // A client may hang up before or after its last command has been read.
            if !["QUIT", "close"].contains(&request.line()) {
                log.lock().unwrap().push(request.text().to_owned());
            }
        });
        Self {
            mocks: setup.start().unwrap(),
            board: ScriptedMock::play("telnet", Script::new().send("Welcome\r\n")),
            served,
            requests,
        }
    }

    fn url(&self, scheme: &str, path: &str) -> String {
        match scheme {
            "file" => format!("file://{}{path}", self.served.0.path().display()),
            "telnet" => self.board.url("/"),
            _ => self.mocks.url(scheme).unwrap() + path,
        }
    }

    fn observe(&self, args: &[&str]) -> Observed {
        let folder = Folder::new();
        let marker = fs::File::create(folder.path("tomorrow")).unwrap();
        let day = Duration::from_secs(86_400);
        marker.set_modified(SystemTime::now() + day).unwrap();
        fs::write(folder.path("marks"), "mock.files: 1\n").unwrap();
        self.requests.lock().unwrap().clear();
        let ran = folder.anyget(args);
        Observed {
            code: ran.code,
            output: ran.stdout,
            messages: ran.stderr,
            files: folder.names(),
            requests: self.requests.lock().unwrap().drain(..).collect(),
        }
    }
}
