//! The schemes that have listings.

use std::fs;
use std::time::{Duration, SystemTime};

use anyget_testkit::{Article, Document, FtpMock, GopherMock, Menu, NntpMock, WaisMock, Z3950Mock};

use super::lab::{Lab, Site, document, folder, stripped, tree};
use crate::MirrorOptions;
use crate::Outcome::*;

fn long_ago(seconds: u64) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + seconds)
}

fn ftp_tree() -> FtpMock {
    let ftp = FtpMock::start();
    for path in [
        "/pub/a.txt",
        "/pub/.message",
        "/pub/sub/b.iso",
        "/pub/sub/deep/c.txt",
        "/other",
    ] {
        ftp.file(path, path).modified(path, long_ago(0));
    }
    ftp.directory("/pub/empty");
    ftp
}

#[tokio::test]
async fn a_tree_is_copied_under_its_host_with_its_dates() {
    let (ftp, lab) = (ftp_tree(), Lab::new());
    lab.run(&ftp.url("/pub"), &MirrorOptions::new())
        .await
        .assert_whole();
    let names = [".message", "a.txt", "empty/", "sub/b.iso", "sub/deep/c.txt"];
    let names = names.map(|name| format!("127.0.0.1+{}/pub/{name}", ftp.port()));
    assert_eq!(lab.names(), names);
    assert_eq!(lab.read(&names[3]), "/pub/sub/b.iso");
    let saved = fs::metadata(lab.path(&names[1])).unwrap();
    assert_eq!(saved.modified().unwrap(), long_ago(0));
}

#[tokio::test]
async fn an_update_fetches_only_what_has_changed_or_gone_missing() {
    for has_facts in [true, false] {
        let (ftp, lab) = (ftp_tree(), Lab::new());
        if !has_facts {
            ftp.without("MLSD").without("MLST");
        }
        let url = ftp.url("/pub/");
        lab.run(&url, &stripped()).await.assert_whole();
        assert_eq!(lab.run(&url, &stripped()).await.with(Saved), [""; 0]);
        assert_eq!(ftp.count("RETR"), 4);

        // The same size, and an older date.
        let earlier = long_ago(0) - Duration::from_secs(200_000);
        ftp.file("/pub/a.txt", "/pub/A.TXT")
            .modified("/pub/a.txt", earlier);
        fs::remove_file(lab.path("sub/b.iso")).unwrap();
        fs::write(lab.path(".message"), "my own words").unwrap();
        let reports = lab.run(&url, &stripped()).await;
        assert_eq!(reports.with(Saved), ["/pub/a.txt", "/pub/sub/b.iso"]);
        assert_eq!(ftp.count("RETR"), 6);
        assert_eq!(
            [lab.read("a.txt"), lab.read(".message")],
            ["/pub/A.TXT", "my own words"]
        );
    }
}

#[tokio::test]
async fn an_older_version_that_is_put_back_is_fetched() {
    let (ftp, lab) = (FtpMock::start(), Lab::new());
    for (text, seconds, fetches) in [
        ("new", 9, 1),
        ("new", 9, 1),
        ("old", 0, 2),
        ("longer", 0, 3),
    ] {
        ftp.file("/a", text).modified("/a", long_ago(seconds));
        lab.run(&ftp.url("/a"), &stripped()).await.assert_whole();
        assert_eq!((&*lab.read("a"), ftp.count("RETR")), (text, fetches));
    }
}

#[tokio::test]
async fn depth_and_globs_narrow_it() {
    let accept = |glob| stripped().with_accept(glob).unwrap();
    let reject = |glob| stripped().with_reject(glob).unwrap();
    for (options, expected) in [
        (stripped().with_depth(0), ""),
        (stripped().with_depth(1), ".message a.txt empty/ sub/"),
        (accept("*.txt"), "a.txt empty/ sub/deep/c.txt"),
        (accept("sub/*"), "empty/ sub/b.iso sub/deep/"),
        (reject("deep"), ".message a.txt empty/ sub/b.iso"),
        (reject("/pub/sub"), ".message a.txt empty/"),
        (reject("*.{txt,iso}"), ".message empty/ sub/deep/"),
    ] {
        let (ftp, lab) = (ftp_tree(), Lab::new());
        lab.run(&ftp.url("/pub/"), &options).await.assert_whole();
        assert_eq!(lab.names().join(" "), expected);
        let files = lab.names().into_iter().filter(|name| !name.ends_with('/'));
        assert_eq!(ftp.count("RETR"), files.count());
    }
    assert!(stripped().with_accept("[").is_err());
}

#[tokio::test]
async fn a_dry_run_tells_what_would_happen_and_changes_nothing() {
    let (site, url) = (Site::default(), "ftp://h.test/");
    let (lab, dry) = (
        site.lab("ftp"),
        stripped().with_dry_run(true).with_delete(true),
    );
    site.set(&[("/", "a b"), ("/a", "A"), ("/b", "B")]);
    assert_eq!(lab.run(url, &dry).await.with(Saved), ["/a", "/b"]);
    assert_eq!(fs::read_dir(&lab.folder).unwrap().count(), 0);

    lab.run(url, &stripped()).await;
    let everything = || (tree(lab.folder.path()), tree(&lab.path(".anyget")));
    let before = everything();
    site.set(&[("/", "a c"), ("/a", "new"), ("/c", "C")]);
    let reports = lab.run(url, &dry).await;
    assert_eq!(
        [reports.with(Saved), reports.with(Deleted)],
        [vec!["/a", "/c"], vec!["/b"]]
    );
    assert_eq!(everything(), before);
}

#[tokio::test]
async fn a_line_that_is_not_understood_fails_its_listing_but_not_the_rest() {
    let (ftp, lab) = (FtpMock::start(), Lab::new());
    ftp.file("/a", "A").listing(
        "/",
        "-rw-r--r-- 1 a b 1 Nov 30  2011 a\r\n?? what is this\r\n",
    );
    assert_eq!(
        lab.run(&ftp.url("/"), &stripped()).await.with(Failed),
        ["/"]
    );
    assert_eq!(lab.names(), ["a"]);
}

#[tokio::test]
async fn a_menu_becomes_a_gophermap_that_leads_to_the_copy() {
    let (gopher, lab) = (GopherMock::start(), Lab::new());
    let (host, port) = ("127.0.0.1", gopher.port());
    let menu = format!(
        "iWelcome\t\terror.host\t1\r\n\
         0Notes\t/hole/my notes\t{host}\t{port}\r\n\
         1More\t/hole/sub\t{host}\t{port}\r\n\
         0A trap\t/hole/gophermap\t{host}\t{port}\r\n\
         0Outside\t/other\t{host}\t{port}\r\n\
         7Find\t/hole/find\t{host}\t{port}\r\n\
         =rm -rf\t/x\tfar.example\t70\r\n\
         hWeb\tURL:http://www.example/\t{host}\t{port}\r\n.\r\n"
    );
    gopher
        .file("/hole", menu)
        .text("/hole/my notes", "tides\n")
        .text("/hole/gophermap", "=x\n");
    gopher.menu("/hole/sub", Menu::new().item('1', "Back", "/hole"));
    let url = gopher.url("/1/hole");
    lab.run(&url, &stripped()).await.assert_whole();
    let names = lab.names();
    assert!(
        matches!(&names[..], [map, trap, notes, sub] if map == "gophermap"
        && trap.starts_with("gophermap~") && notes == "my notes" && sub == "sub/gophermap"),
        "{names:?}"
    );
    let expected = format!(
        "iWelcome\t\tnull.host\t1\n0Notes\tmy%20notes\n1More\tsub\n0A trap\t{}\n\
         0Outside\t/other\t{host}\t{port}\n7Find\t/hole/find\t{host}\t{port}\n\
         9rm -rf\t/x\tfar.example\t70\nhWeb\tURL:http://www.example/\n",
        names[1]
    );
    assert_eq!(lab.read("gophermap"), expected);
    assert_eq!(lab.read("sub/gophermap"), "1Back\t/\n");

    let dates = || {
        names
            .iter()
            .map(|name| fs::metadata(lab.path(name)).unwrap().modified().unwrap())
    };
    let before: Vec<_> = dates().collect();
    assert_eq!(lab.run(&url, &stripped()).await.with(Unchanged).len(), 4);
    assert_eq!(Vec::from_iter(dates()), before);
}

#[tokio::test]
async fn news_is_saved_by_group_and_number_and_only_new_articles_are_fetched() {
    let (news, lab) = (NntpMock::start(), Lab::new());
    for group in ["rec.a", "rec.b", "sci.c"] {
        news.group(group, "")
            .article(group, Article::new("First", "one\n"));
    }
    news.group("rec.empty", "");
    let url = format!("news://{}/rec.*", news.address());
    lab.run(&url, &MirrorOptions::new()).await.assert_whole();
    news.article("rec.a", Article::new("Second", "two\n"));
    let reports = lab.run(&url, &MirrorOptions::new()).await;
    assert_eq!(reports.with(Saved), ["/rec.a/2"]);
    assert_eq!(news.count("ARTICLE"), 3);
    let names = ["rec.a/1.eml", "rec.a/2.eml", "rec.b/1.eml", "rec.empty/"];
    assert_eq!(
        lab.names(),
        names.map(|name| format!("127.0.0.1+{}/{name}", news.port()))
    );

    let lab = Lab::new();
    lab.run(&news.url("/rec.a/2-"), &stripped())
        .await
        .assert_whole();
    assert_eq!(lab.names(), ["2.eml"]);
    lab.run(&news.url("/rec.a/1"), &stripped())
        .await
        .assert_whole();
    assert_eq!(lab.names(), ["1.eml", "2.eml"]);
}

#[tokio::test]
async fn every_hit_of_a_search_is_saved_in_its_database() {
    let (wais, library) = (WaisMock::start(), Z3950Mock::start());
    for number in 0..60 {
        let title = format!("Tide {number}");
        wais.document("sea", Document::new(&title, format!("the tide {number}")));
        library.document(
            "sea",
            Document::new(&title, "the tide").id(format!("id{number}")),
        );
    }
    for (url, port) in [
        (wais.url("/sea?tide"), wais.port()),
        (library.url("/sea/search?query=tide"), library.port()),
    ] {
        let lab = Lab::new();
        lab.run(&url, &MirrorOptions::new()).await.assert_whole();
        let folder = format!("127.0.0.1+{port}/sea/");
        assert_eq!(
            lab.names()
                .iter()
                .filter(|name| name.starts_with(&folder))
                .count(),
            60
        );
        assert_eq!(
            lab.run(&url, &MirrorOptions::new()).await.with(Saved),
            [""; 0]
        );
    }
}

#[tokio::test]
async fn an_outside_handlers_listings_mirror_too() {
    let lab = Lab::answering("shelf", |url| match url.path() {
        "/room/" => folder(url, ["../", "box/", "/loose"]),
        "/room/box/" => folder(url, ["book", "shelf://elsewhere.test/x"]),
        path => document(url, path),
    });
    lab.run("shelf://h.test/room/", &MirrorOptions::new())
        .await
        .assert_whole();
    assert_eq!(lab.names(), ["h.test/loose", "h.test/room/box/book"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_local_folder_is_copied_exactly_even_if_it_holds_the_copy() {
    use std::os::unix::ffi::OsStrExt;

    let lab = Lab::new();
    for name in [
        &b"caf\xe9"[..],
        b" edged ",
        b"-rf",
        b"50%25?#",
        b"a.part",
        b"a",
        b"back\\slash",
    ] {
        fs::write(
            lab.folder.path().join(std::ffi::OsStr::from_bytes(name)),
            name,
        )
        .unwrap();
    }
    let source = tree(lab.folder.path());
    let url = anyget::Url::from_file_path(lab.folder.path()).unwrap();
    for _ in 0..2 {
        lab.run(url.as_str(), &MirrorOptions::new())
            .await
            .assert_whole();
    }
    assert_eq!(
        tree(&lab.path(&format!("localhost{}", lab.folder.path().display()))),
        source
    );
}
