//! libanyget as C and Python programs use it, against the mocks.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyget_testkit::{Fault, FtpMock, GopherMock, HttpMock, Menu, Script, ScriptedMock};

use crate::lab;

const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/ffi");

/// Where the library is installed, as the manual says, with the examples built against it.
static PREFIX: LazyLock<PathBuf> = LazyLock::new(|| {
    let prefix = Path::new(env!("CARGO_TARGET_TMPDIR")).join("libanyget");
    let mut install = Command::new(format!("{SOURCE}/install"));
    lab::run(install.arg(&prefix).arg(lab::build_folder())).exited(0);
    // valgrind would take most of its time to read the debugging tables.
    let mut strip = Command::new("strip");
    lab::run(strip.arg("-g").arg(prefix.join("lib/libanyget.so"))).exited(0);
    let script = r#"
        set -e
        export PKG_CONFIG_PATH=$PWD/lib/pkgconfig
        flags="-std=c89 -pedantic -Wall -Wextra -Werror $(pkg-config --cflags anyget)"
        for name in fetch browse call; do
            cc $flags "$0/examples/$name.c" $(pkg-config --libs anyget) -Wl,-rpath,"$PWD/lib" -o $name
        done
        cc $flags "$0/examples/fetch.c" -Wl,--as-needed,-S lib/libanyget.a \
            $(pkg-config --static --libs anyget) -o fetch-static
        c++ -Wall -Werror -fsyntax-only -x c++ include/anyget.h
    "#;
    let mut build = Command::new("sh");
    lab::run(build.args(["-c", script, SOURCE]).current_dir(&prefix)).exited(0);
    prefix
});

/// An example, with this input. It ends with 99 if it leaks or touches memory that is not its own.
fn under_valgrind(example: &str, args: &[&str], input: &str, folder: &Path) -> lab::Run {
    let mut keys = tempfile::NamedTempFile::new().unwrap();
    keys.write_all(input.as_bytes()).unwrap();
    let mut valgrind = Command::new("valgrind");
    valgrind.env_remove("LD_LIBRARY_PATH");
    valgrind.args(["--quiet", "--error-exitcode=99", "--leak-check=full"]);
    valgrind.arg(concat!(
        "--suppressions=",
        env!("CARGO_MANIFEST_DIR"),
        "/interop/valgrind.supp"
    ));
    valgrind.arg(PREFIX.join(example)).args(args);
    lab::run(valgrind.current_dir(folder).stdin(keys.reopen().unwrap()))
}

fn fetch(url: &str) -> lab::Run {
    under_valgrind("fetch", &[url], "", Path::new("/"))
}

#[test]
fn fetch_prints_streams_and_names_and_exits_with_anygets_codes() {
    let (ftp, web) = (FtpMock::start(), HttpMock::start());
    let content: Vec<u8> = (0..=255).cycle().take(100_000).collect();
    ftp.file("/pub/all.bin", content.clone());
    ftp.file("/pub/b\x1b.txt", "b");
    assert!(fetch(&ftp.url("/pub/all.bin")).bytes() == content);
    assert_eq!(fetch(&ftp.url("/pub/")).text(), "all.bin\nb␛.txt\n");
    assert!(fetch(&ftp.url("/none")).exited(78).contains("550"));
    web.file("/a", content).fault(Fault::cut_after(1000));
    fetch(&web.url("/a")).exited(18);
    assert!(fetch("nope://h.example/").exited(1).contains("nope"));
}

#[test]
fn the_static_library_needs_no_shared_one_and_reads_real_servers() {
    let fetch = |url: &str| {
        let mut command = Command::new(PREFIX.join("fetch-static"));
        lab::run(command.env_clear().stdin(Stdio::null()).arg(url))
    };
    for server in ["NGINX", "VSFTPD"] {
        let got = fetch(&lab::url(server, "/hello.txt")).bytes();
        assert_eq!(got, lab::fixture("hello.txt"));
    }
    let article = fetch(&lab::url("INN", "/rec.gardening/1")).bytes();
    assert_eq!(article, lab::article("rec.gardening", 1));
    let menu = fetch(&lab::url("GOPHERNICUS", "/")).text();
    assert!(menu.contains("hello.txt"), "{menu}");
}

#[test]
fn browse_follows_searches_and_saves() {
    let (gopher, folder) = (GopherMock::start(), tempfile::tempdir().unwrap());
    let menu = Menu::new()
        .info("Harbour")
        .item('h', "Tides", "/tides.html");
    gopher.menu(
        "",
        menu.item('7', "Search", "/find")
            .item('9', "Chart", "/chart.bin"),
    );
    gopher.file("/chart.bin", "chart");
    gopher.file(
        "/tides.html",
        "<p>High at noon. <a href=file:///etc/passwd>More</a>",
    );
    gopher.search("/find", |words| {
        Menu::new().info(format!("No {words} today"))
    });
    let keys = "1\n1\nb\n2 red herring\nb\ns 3\nq\n";
    let ran = under_valgrind("browse", &[&gopher.url("/")], keys, folder.path());
    let back = format!("Back at {}", gopher.url("/"));
    let shown = [
        "    Harbour\n[1] Tides\n[2] Search\n[3] Chart",
        "High at noon. More[1]",
        &back,
        "    No red herring today",
        &back,
        "Saved as ./chart.bin\n",
    ];
    assert_eq!(ran.text(), shown.join("\n"));
    let messages = ran.exited(0);
    assert!(messages.contains("can't open a local file"), "{messages}");
    assert!(messages.contains("chart.bin: 5 bytes"), "{messages}");
    assert_eq!(fs::read(folder.path().join("chart.bin")).unwrap(), b"chart");
}

#[test]
fn call_talks_to_a_real_telnet_server_and_to_a_commodore_board() {
    let (url, root) = (lab::url("TELNETD", ""), Path::new("/"));
    let screen = under_valgrind("call", &[&url, "term", "vt52"], "size\nquit\n", root).text();
    assert!(
        screen.contains("term=vt52") && screen.contains("size=25 80"),
        "{screen}"
    );

    let script = Script::new().send(b"\x1c\xceAME? ").expect(b"\xc1NN\r");
    let board = ScriptedMock::play("telnet", script.send(b"\xc8I"));
    let args = [&board.url(""), "charset", "petscii"];
    let screen = under_valgrind("call", &args, "Ann\n", root).text();
    assert_eq!(screen, "\x1b[38;5;124mName? Hi");
}

#[test]
fn call_receives_a_file_from_sz() {
    let folder = tempfile::tempdir().unwrap();
    let keys = format!("sz {}\n", lab::root().join("hello.txt").display());
    let args = [
        &lab::url("TELNETD", ""),
        "zmodem",
        "in",
        "idle-timeout",
        "8",
    ];
    let messages = under_valgrind("call", &args, &keys, folder.path()).exited(28);
    assert!(messages.contains("saved in/hello.txt"), "{messages}");
    let received = fs::read(folder.path().join("in/hello.txt")).unwrap();
    assert_eq!(received, lab::fixture("hello.txt"));
}

#[test]
fn python_loads_it_with_ctypes() {
    let folder = tempfile::tempdir().unwrap();
    let page = "<title>Tides</title><p>Low<p id=high>High <a href=moon.txt>moon</a>";
    fs::write(folder.path().join("tides.html"), page).unwrap();
    // One byte over and over would not show that a partial file matches.
    let big: Vec<u8> = (0..250).cycle().take(3_000_000).collect();
    fs::write(folder.path().join("big.bin"), big).unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/interop/test_ctypes.py");
    let mut mocks = lab::command();
    mocks
        .arg("mock")
        .arg(folder.path())
        .args(["--", "/usr/bin/python3", "-B", "-m", "pytest"]);
    mocks.args(["-q", "-p", "no:cacheprovider", script]);
    mocks.env("ANYGET_TELNETD", lab::url("TELNETD", ""));
    let ran = lab::run(mocks.env("LIBANYGET", PREFIX.join("lib/libanyget.so")));
    assert!(ran.text().contains(" passed"));
}
