//! Attachments and read marks on INN. `feed-news` has sharutils write the uuencoded articles.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::lab::{self, Run};

fn anyget_in(folder: &TempDir, args: &[&str], path: &str) -> Run {
    lab::run(
        lab::command()
            .current_dir(folder)
            .args(args)
            .arg(lab::url("INN", path)),
    )
}

fn files_in(folder: impl AsRef<Path>) -> BTreeMap<OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|it| (it.file_name(), fs::read(it.path()).unwrap()))
        .collect()
}

fn originals() -> BTreeMap<OsString, Vec<u8>> {
    files_in(Path::new(&std::env::var("ANYGET_ARTICLES").unwrap()).join("attached"))
}

#[test]
fn every_encoding_is_joined_from_shuffled_parts() {
    let folder = TempDir::new().unwrap();
    let printed = anyget_in(&folder, &["--attachments", "."], "/misc.binaries.whole").text();
    assert_eq!(printed.lines().count(), 6, "{printed}");
    assert!(files_in(&folder) == originals());
}

#[test]
fn a_lost_and_a_damaged_part_are_named_and_stay_unread() {
    let folder = TempDir::new().unwrap();
    let args = ["--attachments", "out", "--newsrc", "rc"];
    let messages = anyget_in(&folder, &args, "/misc.binaries.broken").exited(18);
    for words in [
        "split.bin was not saved: part 2 of 3 is missing",
        "two words.bin was not saved: part 2 is damaged (its CRC is",
    ] {
        assert!(messages.contains(words), "{messages}");
    }
    let mut expected = originals();
    expected.retain(|name, _| name == "one.bin");
    assert!(files_in(folder.path().join("out")) == expected);
    let marks = fs::read_to_string(folder.path().join("rc")).unwrap();
    assert_eq!(marks, "misc.binaries.broken: 3\n");
}

#[test]
fn each_run_gives_what_the_last_ones_left() {
    let folder = TempDir::new().unwrap();
    let newsrc = folder.path().join("rc");
    let lines = |marks| format!("misc.empty! \nrec.gardening: {marks}\nmisc.bulk: 1-500\n");
    fs::write(&newsrc, lines("1,4,7-8")).unwrap();
    let fetch = |path| {
        let mailbox = anyget_in(&folder, &["--mbox", "--newsrc", "rc"], path).bytes();
        let text = String::from_utf8_lossy(&mailbox);
        let numbers = text
            .lines()
            .filter_map(|it| it.strip_prefix("Xref: news.lab.test rec.gardening:"));
        Vec::from_iter(numbers).join(" ")
    };
    assert_eq!(fetch("/rec.gardening/9"), "9");
    assert_eq!(fetch("/rec.gardening/1-5"), "2 3 5");
    assert_eq!(fetch("/rec.gardening"), "6 10");
    assert_eq!(fetch("/rec.gardening"), "");
    assert_eq!(fs::read_to_string(&newsrc).unwrap(), lines("1-10"));
}
