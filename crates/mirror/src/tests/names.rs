//! No URL is lost to a name, and nothing outside the folder is touched.

use std::collections::BTreeSet;
use std::fs;
use std::path::Component;

use proptest::prelude::*;

use super::lab::{Lab, Site, document, folder, missing, stripped, tree};
use crate::Outcome::*;
use crate::local_path::LocalPath;

const REFERENCES: [&str; 16] = [
    "a",
    "a/",
    "a/b",
    "a/b/c",
    "a?x=1",
    "a%3Fx=1",
    "a/index.html",
    "a%2Fb",
    "a%252Fb",
    "a//b",
    ".a",
    ".anyget/state.db",
    "%252Eanyget",
    "a%0A",
    "a%250A",
    "index.html/x",
];

/// Each page links only to the next, so they are found and saved in the order given.
async fn mirror_chain(references: Vec<&'static str>) {
    let chain = references.clone();
    let lab = Lab::answering("http", move |url| {
        let own = &url.as_str()["http://h.test/".len()..];
        let place = chain.iter().position(|&it| it == own);
        let next = chain.get(place.map_or(0, |place| place + 1)).unwrap_or(&"");
        match place.is_some() || own.is_empty() {
            true => document(url, &format!("<a href='/{next}'>{own}")),
            false => missing(),
        }
    });
    lab.run("http://h.test/", &stripped()).await.assert_whole();
    let first = tree(lab.folder.path());
    let own = |page: &Vec<u8>| {
        String::from_utf8_lossy(page)
            .split_once('>')
            .unwrap()
            .1
            .to_owned()
    };
    let expected = references.iter().chain(&[""]).map(ToString::to_string);
    assert_eq!(
        BTreeSet::from_iter(first.values().map(own)),
        expected.collect()
    );
    assert_eq!(
        lab.run("http://h.test/", &stripped()).await.with(Saved),
        [""; 0]
    );
    assert_eq!(tree(lab.folder.path()), first);
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn every_url_gets_a_file_and_keeps_it(references in Just(REFERENCES.to_vec()).prop_shuffle()) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.unwrap().block_on(mirror_chain(references));
    }
}

proptest! {
    #[test]
    fn any_bytes_make_one_harmless_name(name in prop_oneof![
        prop::collection::vec(prop::sample::select(b"./\\\0\x1b%a\xe9"), 1..5),
        prop::collection::vec(any::<u8>(), 1..400),
    ]) {
        let local = LocalPath::default().join(&name);
        let path = local.to_path();
        prop_assert!(matches!(Vec::from_iter(path.components())[..], [Component::Normal(_)]));
        prop_assert!(local.bytes().len() <= 255 && !local.bytes().iter().any(u8::is_ascii_control));
        prop_assert_eq!(LocalPath::from_encoded(local.encoded()), local);
    }
}

#[tokio::test]
async fn a_page_beside_a_folder_of_its_name_gets_the_same_file_in_either_order() {
    let mut copies = Vec::new();
    for (start, blog, index) in [("blog", "blog/", "/"), ("blog/", "blog/", "/blog")] {
        let site = Site::default();
        let pages = [start, blog, index].map(|link| format!("<a href={link}>"));
        site.set(&[
            ("/", &pages[0]),
            ("/blog", "<a href=next>"),
            ("/next", &pages[1]),
            ("/blog/", &pages[2]),
        ]);
        let lab = site.lab("http");
        lab.run("http://h.test/", &stripped()).await.assert_whole();
        copies.push(lab.names());
    }
    assert_eq!(copies[0], copies[1]);
    assert!(
        copies[0][0] == "blog/index.html" && copies[0][1].starts_with("blog~"),
        "{copies:?}"
    );
}

#[tokio::test]
async fn names_too_long_for_the_disk_stay_apart() {
    let names = ["1", "2"].map(|end| "é".repeat(200) + end + ".txt");
    let lab = Lab::answering("ftp", move |url| match url.path() {
        "/" => folder(url, names.iter().map(String::as_str)),
        path => document(url, path),
    });
    lab.run("ftp://h.test/", &stripped()).await.assert_whole();
    assert_eq!(
        lab.names()
            .iter()
            .filter(|name| name.ends_with(".txt"))
            .count(),
        2
    );
}

#[tokio::test]
async fn a_listing_can_not_lead_out_of_its_folder() {
    let lab = Lab::answering("ftp", |url| match url.path() {
        "/pub/" => folder(
            url,
            [
                "../up",
                "/etc/passwd",
                "%2E%2E/",
                "..%2F..%2Fout",
                "ok",
                "file:///etc/passwd",
            ],
        ),
        path => document(url, path),
    });
    lab.run("ftp://h.test/pub/", &stripped())
        .await
        .assert_whole();
    assert_eq!(lab.names(), ["..%2F..%2Fout", "ok"]);
}

#[cfg(unix)]
#[tokio::test]
async fn no_symbolic_link_is_written_through_and_no_file_of_the_users_is_lost() {
    use std::os::unix::fs::symlink;

    let (site, outside) = (Site::default(), Lab::new());
    site.set(&[
        ("/", "sub/ link mine same"),
        ("/sub/", "x"),
        ("/sub/x", "X"),
        ("/link", "L"),
        ("/mine", "M"),
        ("/same", "S"),
    ]);
    let lab = site.lab("ftp");
    fs::write(outside.path("target"), "precious").unwrap();
    symlink(&outside.folder, lab.path("sub")).unwrap();
    symlink(outside.path("target"), lab.path("link")).unwrap();
    fs::write(lab.path("mine"), "my work").unwrap();
    fs::write(lab.path("same"), "S").unwrap();
    let reports = lab.run("ftp://h.test/", &stripped()).await;
    assert_eq!(reports.with(Failed), ["/sub/", "/sub/x"]);
    assert_eq!(
        (outside.names().len(), &*outside.read("target")),
        (1, "precious")
    );
    assert_eq!([lab.read("link"), lab.read("mine")], ["L", "M"]);
    assert_eq!(
        Vec::from_iter(tree(&lab.path(".anyget/replaced/1")).into_keys()),
        ["link", "mine"]
    );
    assert_eq!(lab.read(".anyget/replaced/1/mine"), "my work");
}
