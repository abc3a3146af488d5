//! Ranges, dates and caps, whatever the handler makes of them.

use std::time::Duration;

use futures_util::stream;
use tokio::time::Instant;

use super::scripted_handler::{client, in_pieces, request, text};
use crate::*;

const DIGITS: &[u8] = b"0123456789";

/// Sends the digits from `start` to `end`, whatever is asked.
fn digits(start: usize, end: usize, size: Option<u64>) -> Client {
    client(move |request| {
        let metadata = Metadata::new(request.url())
            .with_size(size)
            .with_offset(start as u64);
        Ok(Response::new(metadata, in_pieces(&DIGITS[start..end])))
    })
}

fn ranged(range: &str) -> Request {
    request("http://a.example/").with_range(range.parse::<ByteRange>().unwrap())
}

#[tokio::test]
async fn every_range_is_exact_wherever_the_server_starts() {
    for size in [Some(10), None] {
        for first in 0..10 {
            for (start, last) in
                (0..=first).flat_map(|start| (first..12).map(move |last| (start, last)))
            {
                let got = text(&digits(start, 10, size), ranged(&format!("{first}-{last}"))).await;
                assert_eq!(got.unwrap().as_bytes(), &DIGITS[first..10.min(last + 1)]);
            }
        }
    }
    assert_eq!(
        text(&digits(0, 10, Some(10)), ranged("-4")).await.unwrap(),
        "6789"
    );
}

#[tokio::test]
async fn a_range_that_cant_be_given_is_an_error() {
    for (client, range, kind) in [
        (digits(5, 10, Some(10)), "4-", ErrorKind::Range),
        (digits(0, 10, Some(10)), "11-", ErrorKind::Range),
        (digits(0, 10, None), "11-", ErrorKind::Range),
        (digits(0, 10, None), "-4", ErrorKind::Range),
        (digits(2, 5, Some(10)), "2-7", ErrorKind::CutShort),
    ] {
        assert_eq!(text(&client, ranged(range)).await, Err(kind), "{range}");
    }
}

#[tokio::test]
async fn a_scheme_without_ranges_refuses_a_range_and_restarts_a_resume() {
    let (client, gopher) = (digits(0, 10, None), request("gopher://a.example/9a"));
    let range = gopher.clone().with_range(ByteRange::starting_at(4));
    assert_eq!(text(&client, range).await, Err(ErrorKind::Range));
    assert_eq!(
        text(&client, gopher.clone().with_resume_from(4))
            .await
            .unwrap(),
        "0123456789"
    );
    assert_eq!(
        text(&client, gopher.with_required_tls(true)).await,
        Err(ErrorKind::Tls)
    );
}

#[tokio::test]
async fn the_size_cap_holds_whether_or_not_the_size_is_told() {
    for size in [Some(10), None] {
        let capped = |bytes| digits(0, 10, size).with_max_size(bytes);
        assert!(text(&capped(10), "http://a.example/").await.is_ok());
        assert_eq!(
            text(&capped(9), "http://a.example/").await,
            Err(ErrorKind::TooLarge)
        );
        assert_eq!(text(&capped(2), ranged("4-5")).await.unwrap(), "45");
    }
    let told = digits(0, 10, Some(10)).with_max_size(9);
    assert!(told.open("http://a.example/").await.is_err());
}

#[tokio::test(start_paused = true)]
async fn the_rate_cap_spreads_the_bytes_over_time() {
    let start = Instant::now();
    let slow = digits(0, 10, None).with_rate_limit(2);
    assert_eq!(
        text(&slow, "http://a.example/").await.unwrap(),
        "0123456789"
    );
    assert_eq!(start.elapsed().as_secs(), 5);
}

#[tokio::test(start_paused = true)]
async fn the_total_timeout_reaches_into_streams_and_listings() {
    let client = client(|request| {
        let body: Body = match request.url().path() {
            "/" => Listing::from_stream(stream::pending()).into(),
            _ => ByteStream::from_stream(stream::pending()).into(),
        };
        Ok(Response::new(Metadata::new(request.url()), body))
    });
    let client = client.with_total_timeout(Duration::from_secs(3));
    assert_eq!(
        text(&client, "ftp://a.example/a").await,
        Err(ErrorKind::Timeout)
    );
    let listing = client
        .open("ftp://a.example/")
        .await
        .unwrap()
        .into_listing();
    let error = listing.unwrap().into_entries().await.unwrap_err();
    assert_eq!(
        error.to_string(),
        "ftp://a.example/: timed out: not finished in 3 s"
    );
}

#[tokio::test]
async fn content_is_withheld_only_if_it_is_surely_no_newer() {
    let day = Timestamp::from_date(2020, 5, 5).unwrap();
    let noon = day.at(12, 0, 0).unwrap();
    for (modified, expected) in [
        (Some(noon), ""),
        (day.at(12, 0, 1), "new"),
        (Some(day), "new"),
        (None, "new"),
    ] {
        let client = client(move |request| {
            let metadata = Metadata::new(request.url()).with_modified(modified);
            Ok(Response::new(metadata, in_pieces(b"new")))
        });
        let request = request("ftp://a.example/a").with_if_modified_since(noon);
        assert_eq!(text(&client, request).await.unwrap(), expected);
    }
}

#[tokio::test]
async fn the_metadata_of_art_has_the_facts_of_its_record() {
    let client = client(|request| {
        let art = crate::reading::tests::with_sauce(&[0xDB; 20_000], "");
        let metadata = Metadata::new(request.url()).with_size(art.len() as u64);
        Ok(Response::new(metadata, ByteStream::from_bytes(art)))
    });
    for (url, title) in [
        ("ftp://h.test/a.ANS", Some("Tides")),
        ("gopher://h.test/0/a.ans", Some("Tides")),
        ("ftp://h.test/a.zip", None),
    ] {
        let response = client
            .open(request(url).with_metadata_only(true))
            .await
            .unwrap();
        assert_eq!(response.metadata().attributes().text("title"), title);
    }
}
