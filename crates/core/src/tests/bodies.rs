use std::time::Duration;

use futures_util::{StreamExt, stream};
use tokio::io::AsyncReadExt;

use super::url;
use crate::*;

fn cut_after(chunk: &'static str) -> ByteStream {
    let chunks = [
        Ok(Bytes::from(chunk)),
        Err(Error::new(ErrorKind::CutShort, "cut")),
    ];
    let metadata = Metadata::new(&url("ftp://ann:hunter2@ftp.example/a"));
    let response = Response::new(metadata, ByteStream::from_stream(stream::iter(chunks)));
    response.into_stream().unwrap()
}

#[tokio::test]
async fn a_failed_stream_never_looks_ended() {
    let mut stream = cut_after("half");
    assert_eq!(stream.next_chunk().await.unwrap().unwrap(), "half");
    for _ in 0..2 {
        let error = stream.next_chunk().await.unwrap_err();
        assert_eq!(error.to_string(), "ftp://ann@ftp.example/a: cut");
    }
}

#[tokio::test]
async fn an_error_survives_the_way_through_async_read() {
    let mut content = Vec::new();
    let error = cut_after("half")
        .read_to_end(&mut content)
        .await
        .unwrap_err();
    assert_eq!(content, b"half");
    assert_eq!(Error::from(error).kind(), ErrorKind::CutShort);
}

#[tokio::test]
async fn bytes_put_back_come_first_and_count_toward_the_limit() {
    let restored = || {
        let mut stream = ByteStream::from_bytes("cd");
        stream.unread("ab".into());
        stream
    };
    assert_eq!(restored().into_bytes(4).await.unwrap(), b"abcd");
    assert_eq!(
        restored().into_bytes(3).await.unwrap_err().kind(),
        ErrorKind::TooLarge
    );
}

#[tokio::test]
async fn a_listing_is_cut_only_if_an_entry_was_left_out() {
    for (limit, count, cut) in [(0, 0, true), (2, 2, true), (3, 3, false), (4, 3, false)] {
        let entries = ["a", "b", "c"].map(|name| Entry::new(EntryKind::File, name));
        let mut listing = Listing::from_entries(entries).with_limit(limit);
        assert_eq!((&mut listing).count().await, count);
        assert_eq!(listing.is_cut(), cut, "limit {limit}");
    }
}

#[test]
fn an_entry_keeps_the_user_and_not_the_password() {
    let entry = Entry::new(EntryKind::File, "a").with_url(url("ftp://ann:pw@ftp.example/a"));
    assert_eq!(entry.url().unwrap().as_str(), "ftp://ann@ftp.example/a");
}

struct Says(std::vec::IntoIter<Bytes>);

#[async_trait]
impl Source for Says {
    type Item = SessionEvent;

    async fn next(&mut self) -> Result<Option<SessionEvent>> {
        match self.0.next() {
            Some(data) => Ok(Some(SessionEvent::Data(data))),
            None => std::future::pending().await,
        }
    }
}

struct Deaf;

#[async_trait]
impl SessionSink for Deaf {
    async fn send(&mut self, _: &[u8]) -> Result<()> {
        Ok(())
    }
}

#[tokio::test(start_paused = true)]
async fn waiting_for_a_prompt_loses_no_output() {
    let output = ["hi\r\nlo", "gi", "n: more"].map(Bytes::from).to_vec();
    let mut session = Session::new(Says(output.into_iter()), Deaf);
    let second = Duration::from_secs(1);
    assert_eq!(
        session.wait_for("login:", second).await.unwrap(),
        "hi\r\nlogin:"
    );

    let late = session.wait_for("$", second).await.unwrap_err();
    assert_eq!(
        (late.kind(), late.server_words()),
        (ErrorKind::Timeout, Some("more"))
    );
    let rest = session.next_event().await.unwrap();
    assert_eq!(rest, Some(SessionEvent::Data(" more".into())));
}

#[tokio::test(start_paused = true)]
async fn waiting_for_a_prompt_holds_a_bounded_amount() {
    let flood = vec![Bytes::from(vec![b'x'; 1 << 20]); 64];
    let mut session = Session::new(Says(flood.into_iter()), Deaf);
    let error = session
        .wait_for("$", Duration::from_secs(1))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[test]
fn timestamps_convert_both_ways_on_either_side_of_1970() {
    for (seconds, text) in [
        (-86_401, "1969-12-30T23:59:59Z"),
        (1_700_000_000, "2023-11-14T22:13:20Z"),
    ] {
        let time = Timestamp::from_unix(seconds).unwrap();
        assert_eq!((time.to_string().as_str(), time.to_unix()), (text, seconds));
        assert_eq!(
            Timestamp::from_system_time(time.to_system_time()),
            Some(time)
        );
    }
    assert_eq!(Timestamp::from_unix(i64::MAX), None);
    assert_eq!(Timestamp::from_date(2023, 2, 29), None);
}
