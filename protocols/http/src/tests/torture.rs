//! Good replies, cut, split and stalled at every byte.

use std::time::Duration;

use anyget_core::ErrorKind;
use tokio::task::JoinSet;

use super::*;

const REPLIES: [&[u8]; 2] = [
    b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello",
    b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3\r\nllo\r\n0\r\n\r\n",
];

/// Each run's outcome, where the server says the start of a reply and then follows `rest`.
async fn at_every_byte(
    idle_timeout: Duration,
    rest: fn(&[u8]) -> Vec<Step>,
) -> Vec<Result<Vec<u8>>> {
    let mut outcomes = Vec::new();
    for (reply, way) in REPLIES
        .into_iter()
        .flat_map(|reply| WAYS.map(|way| (reply, way)))
    {
        let mut runs = JoinSet::new();
        for at in 0..reply.len() {
            runs.spawn(async move {
                let script = [
                    vec![Step::Hear, Step::say(&reply[..at])],
                    rest(&reply[at..]),
                ]
                .concat();
                let server = Server::following(vec![script]).await;
                let context = server.context().with_idle_timeout(idle_timeout);
                Ok(whole(open(way.request("/"), &context).await).await?.1)
            });
        }
        outcomes.extend(runs.join_all().await);
    }
    outcomes
}

const PATIENT: Duration = Duration::from_secs(60);

#[tokio::test]
async fn a_split_changes_nothing() {
    for outcome in at_every_byte(PATIENT, |rest| vec![Step::Pause, Step::say(rest)]).await {
        assert_eq!(outcome.unwrap(), b"hello");
    }
}

#[tokio::test]
async fn a_cut_is_an_error() {
    for outcome in at_every_byte(PATIENT, |_| vec![]).await {
        let error = outcome.unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::EmptyReply | ErrorKind::CutShort),
            "{error}"
        );
    }
}

#[tokio::test]
async fn a_stall_is_a_timeout() {
    for outcome in at_every_byte(Duration::from_millis(200), |_| vec![Step::Stall]).await {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Timeout);
    }
}
