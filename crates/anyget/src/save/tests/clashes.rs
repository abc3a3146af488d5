//! No two downloads share a file, and no file is harmed that the user did not name.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use proptest::prelude::*;
use proptest::sample::select;

use super::server::Fault;
use super::{Lab, noise};
use crate::Request;
use crate::save::{Destination, Outcome};

/// Names that are one another's parts, numbers and cleaned forms.
const NAMES: [&str; 12] = [
    "a",
    ".a",
    "a ",
    "a.1",
    "a.2",
    "a.part",
    "a.part.anyget",
    "a.1.part",
    "a.1.part.anyget",
    "a.part.part",
    "-a",
    "_a",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Replace,
    NoClobber,
    ServerName,
}

async fn save_among(users: BTreeSet<&str>, names: Vec<&str>, mode: Mode, resume: bool) {
    let lab = Lab::serving(b"");
    // Slow enough that the downloads overlap, and each stores its validators.
    lab.server.state().pace = std::time::Duration::from_millis(60);
    lab.server.state().suggests_last_segment = mode == Mode::ServerName;
    users.iter().for_each(|name| lab.write(name, "the user's"));
    let url = |(n, name): (usize, &&str)| format!("http://h.test/{n}/{}", name.replace(' ', "%20"));
    let urls: Vec<_> = names.iter().enumerate().map(url).collect();
    let options = (lab.options().with_resume(resume))
        .with_no_clobber(mode == Mode::NoClobber)
        .with_server_name(mode == Mode::ServerName);
    let results = lab.save_all(&urls, options).await;

    let mut expected: BTreeMap<_, _> = (users.iter())
        .map(|name| (name.to_string(), "the user's".to_owned()))
        .collect();
    let mut saved_names = BTreeSet::new();
    for ((url, name), saved) in urls.into_iter().zip(names).zip(results) {
        let path = saved.unwrap().path().to_owned();
        let saved_name = path.file_name().unwrap().to_str().unwrap().to_owned();
        assert!(saved_names.insert(saved_name.clone()), "{saved_name} twice");
        let is_named = mode == Mode::Replace && saved_name == name;
        assert!(expected.insert(saved_name, url).is_none() || is_named);
        // Naming a file gives up what an earlier download of it would have left.
        if is_named && expected.remove(&format!("{name}.part")).is_some() {
            expected.remove(&format!("{name}.part.anyget"));
        }
    }
    let read = |name: String| (name.clone(), fs::read_to_string(lab.path(&name)).unwrap());
    assert_eq!(
        BTreeMap::from_iter(lab.names().into_iter().map(read)),
        expected
    );
}

proptest! {
    #[test]
    fn every_download_gets_a_file_of_its_own_and_spares_the_users(
        users in prop::collection::btree_set(select(&NAMES), 0..5),
        names in prop::collection::vec(select(&NAMES), 1..9),
        mode in select(&[Mode::Replace, Mode::NoClobber, Mode::ServerName]),
        resume: bool,
    ) {
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        runtime.block_on(save_among(users, names, mode, resume));
    }
}

#[tokio::test]
async fn a_cleaned_name_never_replaces_a_file() {
    for url in ["http://h.test/.message", "plain://h.test/.message"] {
        let lab = Lab::serving(b"new");
        lab.write("message", "mine");
        lab.save_all(&[url], lab.options()).await;
        assert_eq!(lab.read("message"), b"mine");
        assert_eq!(lab.read("message.1"), b"new");
    }
}

#[tokio::test]
async fn each_url_continues_its_own_part_in_any_order_or_alone() {
    let content = noise(1, 300_000);
    let [a, b, c] = ["a", "b", "c"].map(|folder| format!("http://h.test/{folder}/x"));
    for again in [vec![&a, &b, &c], vec![&c, &b, &a], vec![&c], vec![&b, &a]] {
        let lab = Lab::serving(&content);
        lab.server.plan([1000, 2000, 3000].map(Fault::BreakAt));
        lab.save_all(&[&a, &b, &c], lab.options()).await;
        let results = lab.save_all(&again, lab.options().with_resume(true)).await;
        for (url, saved) in again.iter().zip(results) {
            let names = BTreeMap::from([(&a, "x"), (&b, "x.1"), (&c, "x.2")]);
            let saved = saved.unwrap();
            assert_eq!(saved.path(), lab.path(names[url]));
            assert_eq!(saved.outcome(), Outcome::Resumed);
        }
    }
}

#[cfg(unix)]
#[tokio::test]
async fn two_paths_to_one_file_do_not_overwrite_each_other() {
    for at_once in [1, 2] {
        let lab = Lab::serving(b"");
        lab.server.state().pace = std::time::Duration::from_millis(60);
        std::os::unix::fs::symlink(".", lab.path("here")).unwrap();
        let download = |(url, path): (&str, &str)| {
            let request = url.parse::<Request>().unwrap();
            (request, Destination::file(lab.path(path)))
        };
        let downloads = [("http://h.test/a", "x"), ("http://h.test/b", "here/x")].map(download);
        let options = lab.options().with_parallel_max(at_once);
        lab.client.save_all(downloads, &options).await;
        assert_eq!(lab.read("x"), b"http://h.test/a");
        assert_eq!(lab.read("x.1"), b"http://h.test/b");
    }
}
