use std::fs;

use super::{Client, assert_holds, exchange};
use crate::{FolderMocks, FolderSetup};

pub(super) fn address(mocks: &FolderMocks, scheme: &str) -> String {
    mocks
        .url(scheme)
        .unwrap()
        .split_once("://")
        .unwrap()
        .1
        .to_owned()
}

fn subjects(mocks: &FolderMocks) -> Vec<String> {
    let mut news = Client::greeted(address(mocks, "nntp"));
    news.ask("GROUP mock.files");
    news.ask("HDR Subject 1-");
    news.block()
}

#[test]
fn files_are_articles_in_the_order_of_their_names() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("b")).unwrap();
    for (name, content) in [
        ("c.txt", &b".c"[..]),
        ("a.bin", b"\0\x01\x02"),
        ("b/d.txt", b"d"),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let mocks = FolderSetup::new(folder.path()).start().unwrap();
    assert_eq!(subjects(&mocks), ["1 a.bin", "2 b/d.txt", "3 c.txt"]);
    let articles = exchange(
        address(&mocks, "nntp"),
        "GROUP mock.files\r\nARTICLE 1\r\nBODY 3\r\n",
    );
    assert_holds(&articles, "Content-Transfer-Encoding: base64\r\n");
    assert_holds(&articles, "\r\n\r\nAAEC\r\n.\r\n");
    assert!(articles.ends_with("\r\n..c\r\n.\r\n"));

    fs::write(folder.path().join("new.txt"), "new").unwrap();
    assert_eq!(exchange(address(&mocks, "gopher"), "/new.txt\r\n"), "new");
}

#[cfg(unix)]
#[test]
fn nothing_outside_the_folder_is_served() {
    use std::os::unix::fs::symlink;

    let top = tempfile::tempdir().unwrap();
    let (folder, outside) = (top.path().join("in"), top.path().join("in-not"));
    for place in [&folder, &outside] {
        fs::create_dir(place).unwrap();
    }
    fs::write(outside.join("private"), "SECRET").unwrap();
    fs::write(folder.join("open"), "public").unwrap();
    fs::write(folder.join("swapped"), "public").unwrap();
    for (target, name) in [
        ("../in-not/private", "file"),
        ("../in-not", "dir"),
        ("open", "inner"),
        (".", "circle"),
        ("self", "self"),
    ] {
        symlink(target, folder.join(name)).unwrap();
    }
    let _socket = std::os::unix::net::UnixListener::bind(folder.join("socket")).unwrap();
    let mocks = FolderSetup::new(&folder).start().unwrap();
    assert_eq!(subjects(&mocks), ["1 inner", "2 open", "3 swapped"]);
    fs::remove_file(folder.join("swapped")).unwrap();
    symlink(outside.join("private"), folder.join("swapped")).unwrap();

    let absolute = outside.join("private").display().to_string();
    for path in [
        "/file",
        "/dir/private",
        "/dir/",
        "/swapped",
        "/socket",
        "/../in-not/private",
        "/%2e%2e/in-not/private",
        "/..%2fin-not%2fprivate",
        "/circle/../../in-not/private",
        &absolute,
    ] {
        assert_holds(
            &exchange(
                address(&mocks, "http"),
                format!("GET {path} HTTP/1.0\r\n\r\n"),
            ),
            "404",
        );
        assert_holds(
            &exchange(address(&mocks, "gopher"), format!("{path}\r\n")),
            "3Not found",
        );
        assert_holds(
            &Client::greeted(address(&mocks, "ftp")).ask(&format!("MLST {path}")),
            "550",
        );
    }
    assert_holds(
        &exchange(address(&mocks, "nntp"), "GROUP mock.files\r\nBODY 3\r\n"),
        "\r\n403",
    );
    assert_eq!(
        exchange(address(&mocks, "gopher"), "/circle/inner\r\n"),
        "public"
    );
    let menu = exchange(address(&mocks, "gopher"), "\r\n");
    let items: Vec<_> = menu
        .lines()
        .filter_map(|line| Some(line.split_once('\t')?.0))
        .collect();
    assert_eq!(items, ["1circle", "0inner", "0open"]);
}
