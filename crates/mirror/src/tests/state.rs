//! The state: continuing from it, and what happens when it can't be used.

use std::fs;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyget::{Error, ErrorKind, Url};

use super::lab::{Lab, Site, document, folder, stripped, tree};
use crate::Outcome::*;

const URL: &str = "ftp://h.test/";

/// Three folders of five files that state no date. It fails every request after the `limit`.
fn counting_lab(requests: &Arc<AtomicUsize>, limit: &Arc<AtomicUsize>) -> Lab {
    let (requests, limit) = (Arc::clone(requests), Arc::clone(limit));
    Lab::answering("ftp", move |url: &Url| match url.path() {
        _ if requests.fetch_add(1, Relaxed) >= limit.load(Relaxed) => {
            Err(Error::new(ErrorKind::Connect, "refused"))
        }
        "/" => folder(url, ["x/", "y/", "z/"]),
        path if path.ends_with('/') => folder(url, ["1", "2", "3", "4", "5"]),
        path => document(url, path),
    })
}

#[tokio::test]
async fn a_run_that_is_stopped_anywhere_is_continued_with_what_was_in_flight() {
    for reports_taken in 0..19 {
        let requests = Arc::default();
        let lab = counting_lab(&requests, &Arc::new(usize::MAX.into()));
        let options = stripped().with_parallel_max_host(1);
        let mut mirror = lab.start(URL, &options).unwrap();
        for _ in 0..reports_taken {
            mirror.next_report().await.unwrap().unwrap();
        }
        drop(mirror);
        lab.run(URL, &options).await.assert_whole();
        assert_eq!(lab.names().len(), 15);
        assert!(
            requests.load(Relaxed) <= 19 + 1,
            "{requests:?} after {reports_taken}"
        );
        assert!(!lab.path(".anyget/replaced").exists());
    }
}

#[tokio::test]
async fn after_a_server_has_gone_away_its_saved_files_are_not_fetched_again() {
    let (requests, limit) = (Arc::default(), Arc::new(AtomicUsize::new(10)));
    let lab = counting_lab(&requests, &limit);
    assert_eq!(lab.run(URL, &stripped()).await.with(Failed).len(), 9);
    assert_eq!(lab.run(URL, &stripped()).await.with(Failed), ["/"]);
    limit.store(usize::MAX, Relaxed);
    for expected in [4 + 9, 4 + 15] {
        requests.store(0, Relaxed);
        lab.run(URL, &stripped()).await.assert_whole();
        assert_eq!(requests.load(Relaxed), expected);
    }
}

#[tokio::test]
async fn a_second_run_in_the_same_folder_is_refused() {
    let lab = Site::default().lab("ftp");
    let _first = lab.start(URL, &stripped()).unwrap();
    for options in [stripped(), stripped().with_dry_run(true)] {
        let error = lab.start(URL, &options).unwrap_err();
        assert!(
            error.message().starts_with("another run is mirroring"),
            "{error}"
        );
    }
}

#[tokio::test]
async fn state_that_is_damaged_or_later_is_named_and_costs_no_file() {
    type Harm = fn(&mut Vec<u8>);
    let harms: [(Harm, &str); 4] = [
        (|bytes| bytes[63] = 2, "from a later anyget"),
        (|bytes| bytes[..100].fill(b'x'), "is damaged"),
        (|bytes| bytes[8192..].fill(0xff), "is damaged"),
        (|bytes| bytes.truncate(5000), "is damaged"),
    ];
    for (harm, words) in harms {
        let site = Site::default();
        let (lab, deleting) = (site.lab("ftp"), stripped().with_delete(true));
        site.set(&[("/", "a b"), ("/a", "A"), ("/b", "B")]);
        lab.run(URL, &deleting).await;
        let database = lab.path(".anyget/state.db");
        let mut bytes = fs::read(&database).unwrap();
        harm(&mut bytes);
        fs::write(&database, &bytes).unwrap();
        let error = lab.start(URL, &deleting).unwrap_err();
        assert!(error.message().contains(words), "{error}");
        assert!(fs::read(&database).unwrap() == bytes);

        fs::remove_file(database).unwrap();
        site.set(&[("/", "a"), ("/a", "A")]);
        lab.run(URL, &deleting).await.assert_whole();
        assert_eq!(lab.names(), ["a", "b"]);
    }
}

/// The site of the fixture. It was mirrored with converted links, and a second run was then stopped.
const PAGES: [(&str, &str); 3] = [
    ("/", "<a href=/a.html></a><a href=/gone.txt></a>"),
    ("/a.html", "<a href=/>"),
    ("/gone.txt", "G"),
];

/// Never change this test or its fixture: every release must open version 1.
#[tokio::test]
async fn version_1_is_continued_and_updated() {
    let site = Site::default();
    let (lab, options) = (
        site.lab("http"),
        stripped()
            .with_convert_links(true)
            .with_parallel_max_host(1),
    );
    let fixture = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/version-1");
    for (name, bytes) in tree(&fixture) {
        let path = lab.path(&name.replace("anyget/", ".anyget/"));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    site.set(&PAGES[..2]);
    let reports = lab.run("http://h.test/", &options.with_delete(true)).await;
    assert_eq!(reports.with(Unchanged), ["/", "/a.html"]);
    assert_eq!(reports.with(Deleted), ["/gone.txt"]);
    assert_eq!(
        lab.read("index.html"),
        "<a href=a.html></a><a href=http://h.test/gone.txt></a>"
    );
}
