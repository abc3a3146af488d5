//! `--warc` and `--archive`. Their own crate tests what is recorded.

use std::fs;

use anyget_testkit::{GopherMock, HttpMock, Script, ScriptedMock};

use crate::harness::Folder;

#[test]
fn what_was_shown_or_saved_opens_from_several_archives() {
    let (web, gopher, folder) = (HttpMock::start(), GopherMock::start(), Folder::new());
    web.redirect("/old", "/a").file("/a", "from the web");
    gopher.file("/b.txt", "from a hole");
    let (page, menu) = (&web.url("/old"), &gopher.url("/"));
    folder.save(&["--warc", "web.warc.gz", "-o", "a", page]);
    let listed = folder.anyget(&["--warc", "hole.warc", "--json", menu]);
    assert!(listed.text().contains("b.txt"));
    assert!(folder.read("hole.warc").starts_with("WARC/1.1\r\n"));
    assert_eq!(
        fs::read(folder.path("web.warc.gz")).unwrap()[..2],
        [0x1f, 0x8b]
    );

    let replay = |args: &[&str]| {
        folder.anyget(
            &[
                &["--archive", "web.warc.gz", "--archive", "hole.warc"],
                args,
            ]
            .concat(),
        )
    };
    assert_eq!(replay(&[page]).text(), "from the web");
    assert_eq!(replay(&["--json", menu]).text(), listed.text());
    replay(&[&gopher.url("/0/b.txt")]).assert_failed(78, "not found in the archive");
    assert_eq!((web.requests().len(), gopher.connections()), (2, 1));
}

#[test]
fn a_file_that_is_whole_already_is_recorded_whole() {
    for size in [10, 100_000, 400_000] {
        let (web, folder, content) = (HttpMock::start(), Folder::new(), "x".repeat(size));
        let url = &web.file("/a", &content).url("/a");
        folder.save(&["-O", url]);
        folder.save(&["-O", "-C", "-", "--warc", "a.warc", url]);
        assert!(folder.anyget(&["--archive", "a.warc", url]).text() == content);
    }
}

#[test]
fn an_archive_that_is_cut_missing_or_unwritable_is_told_of() {
    let (web, folder) = (HttpMock::start(), Folder::new());
    let url = &web.file("/a", "text").url("/a");
    (folder.anyget(&["--warc", "absent/a.warc", url])).assert_failed(23, "can't write the archive");
    (folder.anyget(&["--archive", "a.warc", url])).assert_failed(37, "can't read the archive");
    assert_eq!(web.connections(), 0);

    folder.anyget(&["--warc", "a.warc", url]).text();
    fs::write(folder.path("a.warc"), folder.read("a.warc") + "WARC/1").unwrap();
    let replayed = folder.anyget(&["--archive", "a.warc", url]);
    assert_eq!(replayed.text(), "text");
    assert!(replayed.stderr.contains("a.warc is cut short"));
}

#[test]
fn a_session_is_not_recorded_in_silence() {
    let board = ScriptedMock::play("telnet", Script::new().send("Welcome\r\n"));
    let ran = Folder::new().anyget(&["--warc", "a.warc", &board.url("/")]);
    assert!(ran.text().contains("Welcome") && ran.stderr.contains("--warc has no effect"));
}
