//! Servers that never stop.

use anyget_core::ErrorKind;

use super::script::{EPSV, Fixture, file, logged_in};

fn listing(data: &str) -> String {
    logged_in(&format!(
        "> TYPE A\n< 200 Ok\n> FEAT\n< 211 None\n{EPSV}> LIST\n< 150 Go\n{data}"
    ))
}

#[tokio::test]
async fn an_endless_reply_is_refused() {
    for dialogue in [
        "flood 2",
        "flood ␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␍␊",
        "flood 120 Soon, or perhaps later␊",
        "< 220-Hello\nflood and so on, and so forth␊",
    ] {
        let error = Fixture::new(dialogue).get("/f").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit, "{dialogue}");
    }
}

#[tokio::test]
async fn a_banner_too_long_for_suppaftp_is_read() {
    let banner = "< A line of a very long welcome, with the rules of the house.\n".repeat(5000);
    let fixture = Fixture::new(&format!("< 220-Hello\n{banner}{}", logged_in(&file("f"))));
    assert_eq!(fixture.get("/f").await.unwrap(), "hello");
}

#[tokio::test]
async fn an_endless_line_in_a_listing_is_refused() {
    let error = Fixture::new(&listing("flood-data name"))
        .list("/")
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[tokio::test]
async fn an_endless_listing_streams() {
    let fixture = Fixture::new(&listing("flood-data +r,\tname␊"));
    let listing = fixture
        .open(fixture.request("/"))
        .await
        .unwrap()
        .into_listing()
        .unwrap();
    assert_eq!(
        listing.with_limit(5000).into_entries().await.unwrap().len(),
        5000
    );
}

#[tokio::test]
async fn a_stated_size_is_not_allocated() {
    let dialogue = file("f").replace("213 5\n", &format!("213 {}\n", i64::MAX));
    let error = Fixture::new(&logged_in(&dialogue))
        .get("/f")
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::CutShort);
}
