//! Only what the server no longer has is removed.

use std::fs;

use super::lab::{Site, stripped};
use crate::MirrorOptions;
use crate::Outcome::*;

const FTP: &str = "ftp://h.test/";
const TREE: [(&str, &str); 6] = [
    ("/", "a edited sub/"),
    ("/a", "A"),
    ("/edited", "E"),
    ("/sub/", "deep/"),
    ("/sub/deep/", "b"),
    ("/sub/deep/b", "B"),
];

fn deleting() -> MirrorOptions {
    stripped().with_delete(true)
}

#[tokio::test]
async fn what_has_gone_goes_but_never_what_the_user_made_or_changed() {
    let site = Site::default();
    let lab = site.lab("ftp");
    site.set(&TREE);
    lab.run(FTP, &stripped()).await;
    fs::write(lab.path("edited"), "changed").unwrap();
    fs::write(lab.path("sub/mine"), "mine").unwrap();
    site.set(&[("/", "a"), ("/a", "A")]);
    assert_eq!(lab.run(FTP, &stripped()).await.with(Deleted), [""; 0]);

    let reports = lab.run(FTP, &deleting()).await;
    assert_eq!(reports.with(Deleted), ["/sub/deep/", "/sub/deep/b"]);
    assert_eq!(lab.names(), ["a", "edited", "sub/mine"]);
}

#[tokio::test]
async fn nothing_goes_under_a_listing_that_failed_or_was_not_read() {
    let broken = |path| {
        TREE.map(|file| if file.0 == path { (path, "!") } else { file })
            .to_vec()
    };
    let without = |path| Vec::from_iter(TREE.into_iter().filter(|file| file.0 != path));
    for (files, url, options) in [
        (broken("/"), FTP, deleting()),
        (broken("/sub/"), FTP, deleting()),
        (without("/"), FTP, deleting()),
        (without("/sub/"), FTP, deleting()),
        (without("/a"), FTP, deleting()),
        (TREE.to_vec(), FTP, deleting().with_depth(1)),
        (TREE.to_vec(), FTP, deleting().with_reject("sub").unwrap()),
        (TREE.to_vec(), FTP, deleting().with_accept("a").unwrap()),
        (TREE.to_vec(), "ftp://other.test/sub/deep/", deleting()),
    ] {
        let site = Site::default();
        let lab = site.lab("ftp");
        site.set(&TREE);
        lab.run(FTP, &stripped()).await;
        site.set(&files);
        assert_eq!(lab.run(url, &options).await.with(Deleted), [""; 0]);
        assert_eq!([lab.read("a"), lab.read("sub/deep/b")], ["A", "B"]);
    }
}

#[tokio::test]
async fn a_page_goes_only_if_the_server_says_that_it_is_gone() {
    let (site, url) = (Site::default(), "http://h.test/");
    let lab = site.lab("http");
    let index = "<a href=unlinked></a><a href=old/gone></a><a href=dead></a>";
    site.set(&[
        ("/", index),
        ("/unlinked", "U"),
        ("/old/gone", "G"),
        ("/dead", "D"),
    ]);
    lab.run(url, &stripped()).await.assert_whole();

    site.set(&[]);
    assert_eq!(lab.run(url, &deleting()).await.with(Deleted), [""; 0]);

    site.set(&[("/", "<a href=dead></a>"), ("/unlinked", "U")]);
    assert_eq!(
        lab.run(url, &deleting()).await.with(Deleted),
        ["/dead", "/old/gone"]
    );
    assert_eq!(lab.names(), ["index.html", "unlinked"]);
}

#[tokio::test]
async fn a_file_and_a_folder_can_change_places() {
    let site = Site::default();
    let lab = site.lab("ftp");
    site.set(&[("/", "a b/"), ("/a", "A"), ("/b/", "x"), ("/b/x", "X")]);
    lab.run(FTP, &deleting()).await;
    site.set(&[("/", "a/ b"), ("/a/", "y"), ("/a/y", "Y"), ("/b", "B")]);
    lab.run(FTP, &deleting()).await.assert_whole();
    assert_eq!(lab.names(), ["a/y", "b"]);
}
