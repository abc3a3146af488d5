//! Downloads that are added while others run.

use std::time::Duration;

use tokio::time::{Instant, timeout};

use super::server::{Fault, broken};
use super::{Lab, URL, noise};
use crate::save::{Outcome, Queue, Retry};
use crate::{Error, ErrorKind, Remedy, Url, blocking};

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

#[tokio::test(start_paused = true)]
async fn results_come_as_they_end_and_more_can_be_pushed_at_any_time() {
    let lab = Lab::serving(b"");
    lab.server.plan([Fault::StallAt(3)]);
    let mut queue = Queue::new(&lab.client, &lab.options());
    assert!(queue.next_finished().await.is_none());
    queue.push(url("http://h.test/stalled"), lab.here());
    for (index, name) in [(1, "x"), (2, "x.1")] {
        assert_eq!(queue.push(url("http://h.test/x"), lab.here()), index);
        let finished = queue.next_finished().await.unwrap();
        assert_eq!((finished.index, finished.url.path()), (index, "/x"));
        assert_eq!(finished.result.unwrap().path(), lab.path(name));
        let waiting = timeout(Duration::from_secs(1), queue.next_finished());
        assert!(waiting.await.is_err());
        assert_eq!(queue.len(), 1);
    }
    drop(queue);
    assert_eq!(lab.read("stalled.part"), b"htt");
}

#[tokio::test(start_paused = true)]
async fn a_download_that_waits_to_retry_holds_up_only_its_own_host() {
    let lab = Lab::serving(b"");
    lab.server.plan([Fault::Refuse(broken())]);
    let options = lab.options().with_parallel_max(1).with_retry(Retry::new(1));
    let (mut queue, start) = (Queue::new(&lab.client, &options), Instant::now());
    for text in ["http://a.test/0", "http://a.test/1", "http://b.test/2"] {
        queue.push(url(text), lab.here());
    }
    let mut ends = Vec::new();
    while let Some(finished) = queue.next_finished().await {
        finished.result.unwrap();
        ends.push((finished.index, start.elapsed().as_secs()));
    }
    assert_eq!(ends, [(2, 0), (0, 1), (1, 1)]);
}

#[tokio::test(start_paused = true)]
async fn a_shortage_of_descriptors_costs_no_download_unless_it_stays() {
    let shortage = || {
        let error = Error::new(ErrorKind::Limit, "too many open files");
        Fault::Refuse(error.with_remedy(Remedy::RaiseOpenFileLimit))
    };
    let urls: Vec<_> = (0..8).map(|n| format!("http://h{n}.test/{n}")).collect();
    let lab = Lab::serving(b"");
    lab.server.plan((0..8).map(|_| shortage()));
    let results = lab.save_all(&urls, lab.options()).await;
    assert!(results.iter().all(Result::is_ok));

    lab.server.plan((0..100).map(|_| shortage()));
    let results = lab.save_all(&urls, lab.options()).await;
    assert!(results.iter().all(Result::is_err));
}

#[test]
fn the_blocking_queue_runs_between_calls_and_frees_its_parts_when_dropped() {
    let content = noise(1, 5000);
    let lab = Lab::serving(&content);
    lab.server.plan([Fault::StallAt(1000)]);
    let client = blocking::Client::from_async(lab.client.clone()).unwrap();
    let mut queue = client.queue(&lab.options());
    queue.push(url(URL), lab.here());
    while !lab.told().positions.contains(&1000) {
        std::thread::sleep(Duration::from_millis(5));
    }
    assert_eq!(queue.push(url("http://h.test/x"), lab.here()), 1);
    assert_eq!(queue.next().unwrap().result.unwrap().path(), lab.path("x"));
    assert_eq!(queue.len(), 1);
    drop(queue);

    let saved = client.save(URL, lab.here(), &lab.options().with_resume(true));
    assert_eq!(saved.unwrap().outcome(), Outcome::Resumed);
    assert_eq!(lab.read("f.bin"), content);
}

#[tokio::test(start_paused = true)]
async fn a_wait_lies_between_the_downloads_of_each_host() {
    let lab = Lab::serving(b"");
    let options = lab.options().with_wait(Duration::from_secs(5));
    let (mut queue, start) = (Queue::new(&lab.client, &options), Instant::now());
    let mut ends = Vec::new();
    for batch in [&["a", "a", "b"][..], &["a"]] {
        for host in batch {
            queue.push(url(&format!("http://{host}.test/x")), lab.here());
        }
        while let Some(finished) = queue.next_finished().await {
            ends.push((finished.index, start.elapsed().as_secs()));
        }
    }
    assert_eq!(ends, [(0, 0), (2, 0), (1, 5), (3, 10)]);
}
