use anyget_core::{EntryKind, Request, Timestamp};

use super::{Dialogue, mbox, open, read, request};

async fn listed(request: Request, dialogue: Dialogue<'_>) -> String {
    read(open(request, dialogue).await).await.unwrap()
}

#[tokio::test]
async fn an_overview_has_what_threading_needs() {
    let overview = "224|7\tRe: =?iso-8859-1?q?=E9t=E9?=\tAnn\t30 Nov 2011 10:00 +0100\t<c@x>\t<a@x> <b@x>\t321\t4|.";
    let request = "snews://ann:pw@h.example:1563/a%23b".parse().unwrap();
    let dialogue = [
        ("AUTHINFO USER ann", "281"),
        ("GROUP a#b", "211 1 7 8 a#b"),
        ("OVER 7-8", overview),
    ];
    let response = open(request, &dialogue).await.unwrap();
    let numbers =
        ["low", "high", "count"].map(|name| response.metadata().attributes().number(name));
    assert_eq!(numbers, [7, 8, 1].map(Some));
    let entry = response
        .into_listing()
        .unwrap()
        .into_entries()
        .await
        .unwrap()
        .remove(0);
    assert_eq!(
        (entry.kind(), entry.name(), entry.size()),
        (EntryKind::Article, "Re: été", Some(321))
    );
    assert_eq!(
        entry.url().unwrap().as_str(),
        "nntps://ann@h.example:1563/a%23b/7"
    );
    assert_eq!(
        entry.modified().unwrap().to_string(),
        "2011-11-30T09:00:00Z"
    );
    assert_eq!(entry.attributes().text("message_id"), Some("<c@x>"));
    assert_eq!(
        entry.attributes().list("references").unwrap(),
        ["<a@x>", "<b@x>"]
    );
}

#[tokio::test]
async fn there_are_many_ways_to_say_nothing() {
    for status in ["211 0 5 4 g", "211 0 0 0 g", "211 0 3 9 g"] {
        assert_eq!(listed(request("g"), &[("GROUP g", status)]).await, "");
        assert_eq!(listed(mbox("g"), &[("GROUP g", status)]).await, "");
    }
    let group = ("GROUP g", "211 2 1 9 g");
    for reply in ["423 none", "420 none", "224 here|."] {
        assert_eq!(
            listed(request("g/3-4"), &[group, ("OVER 3-4", reply)]).await,
            ""
        );
    }
    assert_eq!(listed(request("g/10-"), &[group]).await, "");
    assert_eq!(
        listed(request("g").with_metadata_only(true), &[group]).await,
        ""
    );
}

#[tokio::test]
async fn over_gives_way_to_xover_and_that_to_head() {
    let group = ("GROUP g", "211 2 1 3 g");
    for refusal in [
        "400 hm",
        "480 who?",
        "500 what?",
        "501 syntax",
        "502 not for you",
        "503 no database",
    ] {
        let over = ("OVER 1-3", refusal);
        let xover = ("XOVER 1-3", "224|1\ta|junk|3\tc|99\tnot asked for|.");
        assert_eq!(listed(request("g"), &[group, over, xover]).await, "a,c");
    }
    let oldest = [
        group,
        ("OVER 1-3", "500"),
        ("XOVER 1-3", "500"),
        ("LISTGROUP g 1-3", "500"),
        (
            "HEAD 1|HEAD 2|HEAD 3",
            "221|Subject: a|.|423|221|Subject: c||.",
        ),
    ];
    assert_eq!(listed(request("g"), &oldest).await, "a,c");
    assert_eq!(
        listed(request("g").with_raw(true), &oldest).await,
        "Subject: a||Subject: c||"
    );
}

#[tokio::test]
async fn a_limit_keeps_the_newest_whatever_the_gaps() {
    let dialogue = [
        ("GROUP g", "211 1000 1 1000 g"),
        ("LISTGROUP g 998-1000", "211|1000|."),
        // This server ignores the range.
        ("LISTGROUP g 974-997", "211|5|975|980|1000|."),
        ("OVER 980-1000", "224|980\told|1000\tnew|."),
    ];
    let response = open(
        request("g").with_limit_for(EntryKind::Article, 2),
        &dialogue,
    )
    .await;
    let listing = response.unwrap().into_listing().unwrap();
    assert!(listing.is_cut());
    let entries = listing.into_entries().await.unwrap();
    assert_eq!(
        entries.iter().map(|entry| entry.name()).collect::<Vec<_>>(),
        ["old", "new"]
    );
}

#[tokio::test]
async fn a_limit_that_only_gaps_exceed_cuts_nothing() {
    let dialogue = [
        ("GROUP g", "211 4 1 4 g"),
        ("LISTGROUP g 2-4", "500"),
        ("OVER 2-4", "224|4\td|."),
        ("OVER 1-1", "224|1\ta|."),
        ("OVER 1-4", "224|1\ta|4\td|."),
    ];
    let listing = open(request("g").with_limit(2), &dialogue)
        .await
        .unwrap()
        .into_listing()
        .unwrap();
    assert!(!listing.is_cut());
    assert_eq!(listing.into_entries().await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_limit_works_with_head_alone() {
    let dialogue = [
        ("GROUP g", "211 9 1 9 g"),
        ("LISTGROUP g 8-9", "500"),
        ("OVER 8-9", "500"),
        ("XOVER 8-9", "500"),
        ("HEAD 8|HEAD 9", "221|Subject: h|.|221|Subject: i|."),
        ("HEAD 9", "221|Subject: i|."),
    ];
    assert_eq!(listed(request("g").with_limit(1), &dialogue).await, "i");
}

#[tokio::test]
async fn groups_come_with_their_descriptions() {
    let dialogue = [
        ("LIST NEWSGROUPS a.*", "215|a.b \t All about b. |a.c|."),
        (
            "LIST ACTIVE a.*",
            "215|a.b 0000000009 0000000002 m|a.c 0 1 y|.",
        ),
    ];
    let listing = open(request("a.*"), &dialogue)
        .await
        .unwrap()
        .into_listing()
        .unwrap();
    let entries = listing.into_entries().await.unwrap();
    assert_eq!(entries[0].kind(), EntryKind::Group);
    assert_eq!(entries[0].url().unwrap().as_str(), "news://h.example/a.b");
    let attributes = entries[0]
        .attributes()
        .iter()
        .map(|(name, value)| format!("{name}={value}"));
    assert_eq!(
        attributes.collect::<Vec<_>>(),
        ["description=All about b.", "low=2", "high=9", "status=m"]
    );
    assert_eq!(entries[1].attributes().get("description"), None);
}

#[tokio::test]
async fn a_pattern_is_matched_here_if_the_server_will_not() {
    let all = "215|a.b 2 1 y|b.a.c 2 1 y|.";
    let refusing = [
        ("LIST NEWSGROUPS a.*", "501"),
        ("LIST NEWSGROUPS", "503"),
        ("LIST ACTIVE a.*", "501"),
        ("LIST", all),
    ];
    assert_eq!(listed(request("a.*"), &refusing).await, "a.b");

    let ignoring = [("LIST NEWSGROUPS a.*", all), ("LIST ACTIVE a.*", all)];
    let listing = open(request("a.*"), &ignoring)
        .await
        .unwrap()
        .into_listing()
        .unwrap();
    let entries = listing.into_entries().await.unwrap();
    assert_eq!(entries.len(), 1);
    assert_eq!(entries[0].attributes().get("description"), None);

    assert_eq!(
        listed(request("").with_raw(true), &[("LIST", all)]).await,
        "a.b 2 1 y|b.a.c 2 1 y|"
    );
}

#[tokio::test]
async fn a_limit_holds_for_raw_groups() {
    let raw = request("*").with_raw(true).with_limit(2);
    let dialogue = [("LIST", "215|a 1 1 y|b 1 1 y|c 1 1 y|.")];
    assert_eq!(listed(raw, &dialogue).await, "a 1 1 y|b 1 1 y|");
}

#[tokio::test]
async fn a_group_is_fetched_only_if_an_article_is_newer_than_the_date() {
    let overview = (
        "OVER 1-2",
        "224|1\ta\t\t3 Jan 1999 12:00 GMT|2\tb\t\t1 Jan 1999 12:00 GMT|.",
    );
    let dating = [
        ("GROUP g", "211 2 1 2 g"),
        ("LISTGROUP g 1-2", "211|1|2|."),
        overview,
    ];
    for request in [request("g"), request("g").with_raw(true), mbox("g")] {
        let request = request.with_if_modified_since(Timestamp::parse("3 Jan 1999 12:00 GMT"));
        let response = open(request, &dating).await.unwrap();
        assert!(response.metadata().is_unchanged());
        assert_eq!(read(Ok(response)).await.unwrap(), "");
    }
    let earlier = request("g").with_if_modified_since(Timestamp::parse("2 Jan 1999 12:00 GMT"));
    assert_eq!(
        listed(earlier, &[&dating[..], &[overview]].concat()).await,
        "a,b"
    );
}
