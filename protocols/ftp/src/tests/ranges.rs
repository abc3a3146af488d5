//! Fetching part of a file, or none of it.

use anyget_core::{ByteRange, ErrorKind, Timestamp};

use super::script::{EPSV, Fixture, facts, file, logged_in, retrieval};

#[tokio::test]
async fn a_range_starts_where_the_server_can() {
    let whole = format!("{EPSV}{}", retrieval("f"));
    for (range, dialogue, offset, content) in [
        (
            "3-",
            "> REST 3\n< 350 Ok\n> RETR f\n< 150 Opening\ndata lo\n< 226 Done",
            3,
            "lo",
        ),
        (
            "-1",
            "> REST 4\n< 350 Ok\n> RETR f\n< 150 Opening\ndata o\n< 226 Done",
            4,
            "o",
        ),
        ("5-", "", 5, ""),
        ("3-", &format!("> REST 3\n< 502 No\n{whole}"), 0, "hello"),
        (
            "3-",
            &format!("> REST 3\n< 350 Ok\n> RETR f\n< 554 No restart\n> REST 0\n< 350 Ok\n{whole}"),
            0,
            "hello",
        ),
    ] {
        let fixture = Fixture::new(&logged_in(&(facts("f") + EPSV + dialogue)));
        let request = fixture
            .request("/f")
            .with_range(range.parse::<ByteRange>().unwrap());
        let response = fixture.open(request).await.unwrap();
        assert_eq!(
            (response.metadata().offset(), response.metadata().size()),
            (offset, Some(5))
        );
        assert_eq!(
            response.into_stream().unwrap().into_bytes(9).await.unwrap(),
            content.as_bytes()
        );
        fixture.verify();
    }
}

#[tokio::test]
async fn a_server_that_only_pretends_to_restart_is_caught() {
    let fixture = Fixture::new(&logged_in(&format!(
        "{}{EPSV}> REST 3\n< 350 Ok\n{}",
        facts("f"),
        retrieval("f")
    )));
    let error = fixture
        .read(fixture.request("/f").with_resume_from(3))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Range);
}

#[tokio::test]
async fn past_the_end_a_range_fails_and_a_resumption_starts_again() {
    let fixture = Fixture::new(&logged_in(&(facts("f") + EPSV + "accept\n" + &file("f"))));
    let error = fixture
        .read(fixture.request("/f").with_range(ByteRange::starting_at(6)))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Range);
    assert_eq!(
        fixture
            .read(fixture.request("/f").with_resume_from(6))
            .await
            .unwrap(),
        "hello"
    );
    fixture.verify();
}

#[cfg(target_pointer_width = "64")]
#[tokio::test]
async fn offsets_pass_32_bits() {
    let dialogue = format!(
        "> SIZE f\n< 213 5000000005\n> MDTM f\n< 550 No\n{EPSV}> REST 5000000000\n< 350 Ok\n{}",
        retrieval("f")
    );
    let fixture = Fixture::new(&logged_in(&dialogue));
    assert_eq!(
        fixture
            .read(fixture.request("/f").with_range(ByteRange::tail(5)))
            .await
            .unwrap(),
        "hello"
    );
}

#[tokio::test]
async fn metadata_and_unchanged_files_need_no_transfer() {
    let fixture = Fixture::new(&logged_in(&(facts("f") + &facts("f") + &file("f"))));
    let head = fixture
        .open(fixture.request("/f").with_metadata_only(true))
        .await
        .unwrap();
    assert_eq!(head.metadata().size(), Some(5));
    let since = |time| fixture.request("/f").with_if_modified_since(time);
    assert!(
        fixture
            .open(since(head.metadata().modified()))
            .await
            .unwrap()
            .metadata()
            .is_unchanged()
    );
    assert_eq!(
        fixture
            .read(since(Timestamp::from_date(2011, 11, 30)))
            .await
            .unwrap(),
        "hello"
    );
    fixture.verify();
}
