//! A mirror's archive alone makes the same copy again.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::mpsc;
use std::time::Duration;

use anyget_testkit::FolderSetup;

use crate::harness::Folder;

const FILES: usize = 12;

/// The files and their bytes, without the mirror's state.
fn files(root: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
            if path.is_file() {
                let name = path.strip_prefix(root).unwrap().to_owned();
                found.insert(name, fs::read(path).unwrap());
            } else if !path.ends_with(".anyget") {
                folders.push(path);
            }
        }
    }
    found
}

fn served() -> Folder {
    let served = Folder::new();
    fs::create_dir(served.path("sub")).unwrap();
    for number in 0..FILES {
        let name = format!("{}{number}.txt", ["", "sub/"][number % 2]);
        // One is too large to be recorded before it is read. No catalogue could hold it.
        let lines = if number == 3 { 20_000 } else { number + 1 };
        let word = if number == 3 { "moon" } else { "tides" };
        fs::write(
            served.path(&name),
            format!("{word} {number}\n").repeat(lines),
        )
        .unwrap();
    }
    served
}

#[test]
fn also_after_killed_runs_and_an_update() {
    let cases = [
        ("file", "/"),
        ("ftp", "/"),
        ("gopher", "/"),
        ("http", "/"),
        ("nntp", "/mock.files"),
        ("wais", "/files?tides"),
        ("z39.50s", "/files/search?query=tides"),
    ];
    for (seed, (scheme, path)) in (1_u64..).zip(cases) {
        let (served, folder, (sender, requests)) = (served(), Folder::new(), mpsc::channel());
        let setup = FolderSetup::new(served.0.path()).watch(move |_, _| _ = sender.send(()));
        let mocks = setup.start().unwrap();
        let local = || format!("file://{}", served.0.path().display());
        let url = &(mocks.url(scheme).unwrap_or_else(local) + path);
        let mirror = |flag, copy| {
            [
                "--mirror",
                "-sS",
                flag,
                "a.warc.gz",
                "--output-dir",
                copy,
                url,
            ]
        };

        let mut random = seed;
        for _ in 0..if scheme == "file" { 0 } else { 3 } {
            random = random
                .wrapping_mul(6_364_136_223_846_793_005)
                .wrapping_add(1);
            requests.try_iter().for_each(drop);
            let mut command = folder.command(&mirror("--warc", "live"));
            let mut child = command.stdout(Stdio::null()).spawn().unwrap();
            let next_request = |_: &u64| requests.recv_timeout(Duration::from_secs(2)).is_ok();
            (0..=(random >> 33) % 10)
                .take_while(next_request)
                .for_each(drop);
            child.kill().unwrap();
            child.wait().unwrap();
        }
        folder.save(&mirror("--warc", "live"));
        fs::write(served.path("new.txt"), "Added since\n").unwrap();
        folder.save(&mirror("--warc", "live"));

        drop((mocks, served));
        assert_eq!(folder.save(&mirror("--archive", "again")), "", "{scheme}");
        let (live, again) = (files(&folder.path("live")), files(&folder.path("again")));
        assert!(live.len() >= FILES - 1, "{scheme}: {:?}", live.keys());
        assert_eq!(Vec::from_iter(again.keys()), Vec::from_iter(live.keys()));
        assert!(again == live, "{scheme}");
    }
}
