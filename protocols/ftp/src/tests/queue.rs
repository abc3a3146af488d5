//! Servers that serve one session at a time.

use std::time::Duration;

use anyget_core::{ErrorKind, Login, Response};
use anyget_testkit::{Fault, FtpMock};

use super::script::Fixture;

/// A server that is sending us a file, and meets the next connection with `fault`.
async fn occupied(fault: Fault) -> (Fixture<FtpMock>, Response) {
    let fixture = Fixture::on(FtpMock::start()).with_short_idle_timeout();
    fixture.mock.file("/f", "hello").file("/long", [b'x'; 50]);
    let slow = Fault::trickle(1, Duration::from_millis(100));
    fixture.mock.fault(slow.on("RETR long").on_data());
    let first = fixture.open(fixture.request("/long")).await.unwrap();
    fixture.mock.fault(fault.times(1));
    (fixture, first)
}

async fn read(response: Response) -> usize {
    let bytes = response.into_stream().unwrap().into_bytes(100).await;
    bytes.unwrap().len()
}

#[tokio::test]
async fn a_request_waits_out_a_transfer_longer_than_the_idle_timeout() {
    let (fixture, first) = occupied(Fault::greeting("")).await;
    let (first, second) = tokio::join!(read(first), fixture.get("/f"));
    assert_eq!((first, &*second.unwrap()), (50, "hello"));
    assert_eq!(fixture.mock.count("USER"), 1);
}

#[tokio::test]
async fn a_dropped_response_frees_the_server() {
    let (fixture, first) = occupied(Fault::greeting("")).await;
    let dropping = async {
        while fixture.mock.connections() < 2 {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        drop(first);
    };
    let ((), second) = tokio::join!(dropping, fixture.get("/f"));
    assert_eq!(second.unwrap(), "hello");
}

#[tokio::test]
async fn a_response_that_nobody_reads_is_not_waited_for_without_end() {
    let (fixture, _unread) = occupied(Fault::greeting("")).await;
    let error = fixture.get("/f").await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Timeout);
}

#[tokio::test]
async fn a_second_connection_that_is_closed_at_once_means_busy() {
    let (fixture, _unread) = occupied(Fault::fail_first(1)).await;
    assert!(fixture.get("/f").await.unwrap_err().is_busy());
}

#[tokio::test]
async fn the_idle_session_of_another_login_is_closed() {
    for fault in [Fault::greeting(""), Fault::busy_above(1)] {
        let fixture = Fixture::on(FtpMock::start());
        fixture.mock.file("/f", "hello");
        fixture.get("/f").await.unwrap();
        fixture.mock.fault(fault.times(1));
        let as_ann = fixture.request("/f").with_login(Login::new("ann", "x"));
        assert_eq!(fixture.read(as_ann).await.unwrap(), "hello");
        fixture.get("/f").await.unwrap();
        assert_eq!(fixture.mock.count("USER anonymous"), 2);
    }
}
