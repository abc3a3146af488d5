//! Retries, to a file and to a reader that can't take bytes back.

use std::time::Duration;

use tokio::time::Instant;

use super::server::{Fault, broken, busy};
use super::{Lab, URL, noise};
use crate::save::{Restart, Retry};
use crate::{ByteRange, Error, ErrorKind, IntoRequest, Request};

const SIZE: usize = 100_000;

fn seconds<const N: usize>(waits: [u64; N]) -> [Duration; N] {
    waits.map(Duration::from_secs)
}

#[tokio::test(start_paused = true)]
async fn a_retry_continues_after_a_doubling_wait() {
    let content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    let faults = [
        Fault::BreakAt(10),
        Fault::Refuse(broken()),
        Fault::BreakAt(70_000),
    ];
    lab.server.plan(faults);
    let start = Instant::now();
    let options = lab.options().with_retry(Retry::new(3));
    lab.save(options).await.unwrap();
    assert_eq!(lab.server.asked(), [0, 10, 10, 70_000]);
    assert_eq!(lab.told().waits, seconds([1, 2, 4]));
    assert_eq!(start.elapsed().as_secs(), 7);
    lab.assert_whole(&content);
}

#[tokio::test(start_paused = true)]
async fn a_retry_starts_again_if_the_resource_has_changed() {
    let (lab, new) = (Lab::serving(&noise(1, SIZE)), noise(2, SIZE + 1));
    let faults = [
        Fault::BreakAt(10),
        Fault::Replace(new.clone()),
        Fault::BreakAt(20),
    ];
    lab.server.plan(faults);
    let options = lab.options().with_retry(Retry::new(2));
    lab.save(options).await.unwrap();
    assert_eq!(lab.server.asked(), [0, 10, 0, 20]);
    assert_eq!(lab.told().restarts, [Restart::Changed]);
    lab.assert_whole(&new);
}

#[tokio::test(start_paused = true)]
async fn only_what_can_succeed_is_repeated_and_only_so_often() {
    let after = |seconds| broken().with_retry_after(Duration::from_secs(seconds));
    for (error, waits) in [
        (Error::new(ErrorKind::NotFound, "gone"), &[][..]),
        (broken(), &seconds([1, 2])),
        (busy(), &seconds([1, 2])),
        (after(30), &seconds([30, 30])),
        (after(3601), &[]),
    ] {
        let lab = Lab::serving(b"content");
        lab.server
            .plan((0..3).map(|_| Fault::Refuse(error.clone())));
        let result = lab.save(lab.options().with_retry(Retry::new(2))).await;
        assert_eq!(result.unwrap_err().kind(), error.kind());
        assert_eq!(lab.told().waits, waits);
    }
}

#[test]
fn the_wait_stops_doubling_at_ten_minutes() {
    let mut retry = Retry::new(200);
    let longest = std::iter::from_fn(|| retry.spend(&broken())).max();
    assert_eq!(longest, Some(Duration::from_secs(600)));
}

/// What a reader gets with three retries, and how the stream ends.
async fn read(lab: &Lab, request: impl IntoRequest) -> (Vec<u8>, Result<(), ErrorKind>) {
    let opening = lab
        .client
        .open_with_retry(request, Retry::new(3), |_, _| {});
    let mut stream = opening.await.unwrap().into_stream().unwrap();
    let mut got = Vec::new();
    loop {
        match stream.next_chunk().await {
            Ok(Some(chunk)) => got.extend_from_slice(&chunk),
            end => return (got, end.map(drop).map_err(|error| error.kind())),
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_stream_goes_on_with_no_byte_twice() {
    let content = noise(1, SIZE);
    for (url, has_validators, asked) in [
        (URL, true, [0, 0, 15_000, 15_000]),
        (URL, false, [0; 4]),
        ("plain://h.test/f", true, [0; 4]),
    ] {
        let lab = Lab::serving(&content);
        if !has_validators {
            lab.server.drop_validators();
        }
        let faults = [
            Fault::Refuse(broken()),
            Fault::BreakAt(15_000),
            Fault::BreakAt(7),
        ];
        lab.server.plan(faults);
        assert!(read(&lab, url).await == (content.clone(), Ok(())));
        assert_eq!(lab.server.asked(), asked);
    }
}

#[tokio::test(start_paused = true)]
async fn a_range_goes_on_too() {
    let lab = Lab::serving(b"0123456789");
    lab.server.plan([Fault::BreakAt(4)]);
    let request = URL.parse::<Request>().unwrap();
    let request = request.with_range(ByteRange::between(2, 6));
    assert_eq!(read(&lab, request).await, (b"23456".into(), Ok(())));
}

#[tokio::test(start_paused = true)]
async fn a_stream_never_goes_on_with_another_version() {
    let old = noise(1, SIZE);
    let mut edited = old.clone();
    edited[0] ^= 1;
    for (has_validators, new) in [
        (true, noise(2, SIZE + 1)),
        (true, noise(2, 10)),
        (false, edited),
        (false, old[..10].to_vec()),
    ] {
        let lab = Lab::serving(&old);
        if !has_validators {
            lab.server.drop_validators();
            lab.server.state().hides_size = true;
        }
        (lab.server).plan([Fault::BreakAt(90_000), Fault::Replace(new)]);
        let (got, end) = read(&lab, URL).await;
        assert!(got == old[..90_000]);
        assert_eq!(end, Err(ErrorKind::CutShort));
        assert_eq!(lab.server.asked().len(), 2);
    }
}

#[tokio::test(start_paused = true)]
async fn a_converted_stream_is_retried_only_before_its_first_byte() {
    let lab = Lab::serving(b"content");
    lab.server.state().converts = true;
    lab.server.plan([Fault::BreakAt(0), Fault::BreakAt(3)]);
    let failed = (b"con".into(), Err(ErrorKind::Broken));
    assert_eq!(read(&lab, URL).await, failed);
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_goes_on_must_reach_the_size_first_stated() {
    for (retries, expected) in [(1, Err(ErrorKind::CutShort)), (2, Ok(b"0123456789".into()))] {
        let lab = Lab::serving(b"0123456789");
        lab.server.plan([Fault::BreakAt(4), Fault::EndAt(7)]);
        let opening = lab
            .client
            .open_with_retry(URL, Retry::new(retries), |_, _| {});
        let stream = opening.await.unwrap().into_stream().unwrap();
        lab.server.state().hides_size = true;
        let got = stream.into_bytes(100).await;
        assert_eq!(got.map_err(|error| error.kind()), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_breaks_after_its_last_byte_is_found_to_be_whole() {
    let content = noise(1, SIZE);
    let lab = Lab::serving(&content);
    lab.server.plan([Fault::BreakAt(SIZE)]);
    assert!(read(&lab, URL).await == (content, Ok(())));
}
