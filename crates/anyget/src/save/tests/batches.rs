//! Many downloads at once.

use std::time::Duration;

use tokio::time::Instant;

use super::Lab;
use super::server::{Fault, broken, busy};
use crate::save::{Destination, SaveOptions};
use crate::{Client, ErrorKind, Request};

fn urls(hosts: usize, each: usize) -> Vec<String> {
    let url = |n| format!("http://h{}.example/{n}", n / each);
    (0..hosts * each).map(url).collect()
}

fn slow_lab() -> Lab {
    let lab = Lab::serving(b"");
    lab.server.state().pace = Duration::from_millis(10);
    lab
}

#[tokio::test(start_paused = true)]
async fn the_limits_are_reached_and_not_passed() {
    let options = SaveOptions::new;
    for (urls, options, most) in [
        (urls(1, 20), options(), 6),
        (urls(2, 20), options(), 12),
        (urls(10, 6), options(), 24),
        (urls(2, 9), options().with_parallel_max_host(2), 4),
        (urls(3, 3), options().with_parallel_max(0), 1),
        (urls(1, 3), options().with_parallel_max(usize::MAX), 3),
        (urls(0, 1), options(), 0),
    ] {
        let lab = slow_lab();
        let results = lab.save_all(&urls, options).await;
        assert_eq!(lab.server.state().most_at_once, most);
        assert_eq!(results.len(), urls.len());
        for (url, saved) in urls.iter().zip(results) {
            let path = saved.unwrap().path().to_owned();
            assert_eq!(&std::fs::read_to_string(path).unwrap(), url);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_that_limits_connections_gets_fewer_and_no_file_fails() {
    for limit in [1, 2, 5] {
        let lab = slow_lab();
        lab.server.state().connection_limit = Some(limit);
        let results = lab.save_all(&urls(1, 30), lab.options()).await;
        assert!(results.iter().all(Result::is_ok));
        assert_eq!(lab.names().len(), 30);
        assert_eq!(lab.told().limits, Vec::from_iter((limit..6).rev()));
    }
}

#[tokio::test(start_paused = true)]
async fn a_busy_server_is_left_alone_for_as_long_as_it_asks() {
    let lab = Lab::serving(b"");
    let refusal = busy().with_retry_after(Duration::from_secs(20));
    lab.server.plan([Fault::Refuse(refusal)]);
    let start = Instant::now();
    let results = lab.save_all(&urls(1, 9), lab.options()).await;
    assert!(results.iter().all(Result::is_ok));
    assert_eq!(start.elapsed().as_secs(), 20);
}

#[tokio::test(start_paused = true)]
async fn a_server_that_is_always_busy_is_given_up_once_for_all_its_files() {
    let lab = Lab::serving(b"");
    lab.server.state().connection_limit = Some(0);
    let start = Instant::now();
    let results = lab.save_all(&urls(1, 50), lab.options()).await;
    assert!(results.iter().all(|r| r.as_ref().unwrap_err().is_busy()));
    assert_eq!(start.elapsed().as_secs(), 7);
}

#[tokio::test]
async fn a_failure_stops_no_other() {
    let lab = Lab::serving(b"");
    lab.server.plan([Fault::Refuse(broken())]);
    let urls = ["http://h.test/a", "nope://h.test/b", "http://h.test/c"];
    let results = lab.save_all(&urls, lab.options()).await;
    let kinds = results.iter().map(|r| r.as_ref().err().map(|e| e.kind()));
    let expected = [
        Some(ErrorKind::Broken),
        Some(ErrorKind::UnknownScheme),
        None,
    ];
    assert_eq!(Vec::from_iter(kinds), expected);
    assert_eq!(lab.names(), ["c"]);
}

#[tokio::test]
async fn those_that_want_one_name_all_survive_in_order() {
    let lab = Lab::serving(b"");
    lab.write("x", "last night");
    lab.write("x.2", "the user's own");
    let urls = ["a/x", "b/x", "x.1", "x.part", "c/x"].map(|path| format!("http://h.test/{path}"));
    let results = lab.save_all(&urls, lab.options()).await;
    let names = ["x", "x.3", "x.1", "x.part.1", "x.4"];
    for ((url, name), saved) in urls.iter().zip(names).zip(&results) {
        assert_eq!(saved.as_ref().unwrap().path(), lab.path(name));
        assert_eq!(lab.read(name), url.as_bytes());
    }
    assert_eq!(results[1].as_ref().unwrap().wanted_path(), lab.path("x"));
    assert_eq!(lab.read("x.2"), b"the user's own");
}

#[tokio::test]
async fn the_callers_name_beats_a_urls_however_it_is_spelt() {
    let lab = Lab::serving(b"");
    let request = |url: &str| url.parse::<Request>().unwrap();
    let downloads = [
        (request("http://h.test/x"), lab.here()),
        (
            request("http://h.test/y"),
            Destination::file(lab.path("./x")),
        ),
    ];
    lab.client.save_all(downloads, &lab.options()).await;
    assert_eq!(lab.read("x"), b"http://h.test/y");
    assert_eq!(lab.read("x.1"), b"http://h.test/x");
}

#[test]
fn the_blocking_client_saves_too() {
    let lab = Lab::serving(b"content");
    let client = crate::blocking::Client::from_async(lab.client.clone()).unwrap();
    client.save(super::URL, lab.here(), &lab.options()).unwrap();
    lab.assert_whole(b"content");
}

#[tokio::test]
async fn saving_can_be_spawned() {
    let lab = Lab::serving(b"content");
    let (client, here): (Client, _) = (lab.client.clone(), lab.here());
    let saving = async move { client.save(super::URL, here, &SaveOptions::new()).await };
    tokio::spawn(saving).await.unwrap().unwrap();
    lab.assert_whole(b"content");
}
