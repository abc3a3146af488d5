use anyget_core::{ErrorKind, Handler};

use super::{mbox, open, read, request};
use crate::NntpHandler;

const HEADER: &str = "From: Ann <ann@x>|Subject: =?utf-8?q?caf=C3=A9?=|Date: 19-Nov-82 16:14 EST|\
    Message-ID: <b/c@x>|References: <a@x>";
const FROM_LINE: &str = "From ann@x Fri Nov 19 21:14:00 1982";

#[tokio::test]
async fn an_article_loses_only_its_framing() {
    let reply = format!("220 0 <B/c@x>|{HEADER}||..x|.y|..|bare\n|.");
    let response = open(request("B%2Fc@x"), &[("ARTICLE <B/c@x>", &reply)])
        .await
        .unwrap();
    assert_eq!(response.metadata().name(), Some("B_c@x.eml"));
    assert_eq!(response.metadata().attributes().get("number"), None);
    assert_eq!(
        read(Ok(response)).await.unwrap(),
        format!("{HEADER}||.x|y|.|bare\n|")
    );
}

#[tokio::test]
async fn metadata_alone_takes_only_the_header() {
    for ending in ["|.", "||."] {
        let reply = format!("221 12 <b/c@x>|{HEADER}{ending}");
        let dialogue = [("GROUP g", "211 9 1 20 g"), ("HEAD 12", &reply)];
        let response = open(request("g/12").with_metadata_only(true), &dialogue)
            .await
            .unwrap();
        let metadata = response.metadata();
        assert_eq!(metadata.media_type().unwrap().as_str(), "message/rfc822");
        assert_eq!(
            metadata.modified().unwrap().to_string(),
            "1982-11-19T21:14:00Z"
        );
        assert_eq!(metadata.name(), Some("g-12.eml"));
        let attributes = metadata
            .attributes()
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        assert_eq!(
            attributes.collect::<Vec<_>>(),
            [
                "subject=café",
                "number=12",
                "message_id=<b/c@x>",
                "author=Ann <ann@x>",
                "references=<a@x>"
            ]
        );
        assert_eq!(read(Ok(response)).await.unwrap(), "");
    }
}

#[tokio::test]
async fn the_handler_brings_a_format_for_its_articles() {
    let response = open(
        request("a@x"),
        &[(
            "ARTICLE <a@x>",
            "220|Path: x|Subject: =?utf-8?b?w6k=?=||hi|.",
        )],
    )
    .await;
    let metadata = response.as_ref().unwrap().metadata().clone();
    let article = response
        .unwrap()
        .into_stream()
        .unwrap()
        .into_bytes(99)
        .await
        .unwrap();
    let format = NntpHandler::new().formats().remove(0);
    assert_eq!(Some(format.media_type()), metadata.media_type());
    assert_eq!(
        format.render(&article, &metadata).unwrap(),
        "Subject: é\n\nhi\n"
    );
}

#[tokio::test]
async fn refusals_keep_the_servers_words() {
    for (reply, exit_code) in [
        ("430 why", 78),
        ("480 why", 67),
        ("483 why", 35),
        ("502 why", 9),
        ("400 why", 7),
        ("223 why", 8),
    ] {
        let error = open(request("a@x"), &[("ARTICLE <a@x>", reply)])
            .await
            .unwrap_err();
        assert_eq!(error.kind().exit_code(), exit_code, "{reply}");
        assert!(error.to_string().contains(reply), "{error}");
    }
    let error = open(request("g/1"), &[("GROUP g", "411 no")])
        .await
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.message()),
        (ErrorKind::NotFound, "no such group")
    );
}

#[tokio::test]
async fn a_mailbox_is_pipelined_and_skips_gaps() {
    let replies = format!("220 2|{HEADER}||From me|..|.|423 cancelled|220 9|Subject: s|.");
    let dialogue = [
        ("GROUP g", "211 8 2 9 g"),
        ("LISTGROUP g 2-9", "211 list|2|5|9|."),
        ("ARTICLE 2|ARTICLE 5|ARTICLE 9", &replies),
    ];
    let response = open(mbox("g"), &dialogue).await.unwrap();
    assert_eq!(response.metadata().name(), Some("g.mbox"));
    let expected = format!(
        "{FROM_LINE}|{HEADER}||>From me|.||From MAILER-DAEMON Thu Jan  1 00:00:00 1970|Subject: s||"
    );
    assert_eq!(
        read(Ok(response)).await.unwrap(),
        expected.replace('|', "\n")
    );
}

#[tokio::test]
async fn a_mailbox_needs_nothing_but_group_and_article() {
    let replies = format!("423 gap|220 3|{HEADER}||a|.");
    let dialogue = [
        ("GROUP g", "211 2 1 3 g"),
        ("LISTGROUP g 2-3", "411 no group 'g 2-3'"),
        ("OVER 2-3", "500 what?"),
        ("XOVER 2-3", "500 what?"),
        ("ARTICLE 2|ARTICLE 3", &replies),
    ];
    let expected = format!("{FROM_LINE}|{HEADER}||a||").replace('|', "\n");
    assert_eq!(
        read(open(mbox("g/2-"), &dialogue).await).await.unwrap(),
        expected
    );

    let reply = format!("220 0|{HEADER}||a|.");
    assert_eq!(
        read(open(mbox("a@x"), &[("ARTICLE <a@x>", &reply)]).await)
            .await
            .unwrap(),
        expected
    );
}

#[tokio::test]
async fn the_opening_fails_only_if_no_article_comes() {
    let opening = [("GROUP g", "211 2 1 2 g"), ("LISTGROUP g 1-2", "211|1|2|.")];
    let with = |replies| [&opening[..], &[("ARTICLE 1|ARTICLE 2", replies)]].concat();
    let error = open(mbox("g"), &with("502 no|502 no")).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::AccessDenied);
    let response = open(mbox("g"), &with("220|A: b|.|400 bye")).await.unwrap();
    assert_eq!(
        read(Ok(response)).await.unwrap_err().kind(),
        ErrorKind::Unavailable
    );
}

#[tokio::test]
async fn a_refused_article_is_reported_after_all_the_others() {
    let dialogue = [
        ("GROUP g", "211 4 1 4 g"),
        ("LISTGROUP g 1-4", "211|1|2|3|4|."),
        (
            "ARTICLE 1|ARTICLE 2|ARTICLE 3|ARTICLE 4",
            "451 taken down|220|A: 2|.|403 disk|220|A: 4|.",
        ),
    ];
    let mut stream = open(mbox("g"), &dialogue)
        .await
        .unwrap()
        .into_stream()
        .unwrap();
    let mut mailbox = String::new();
    while let Ok(Some(chunk)) = stream.next_chunk().await {
        mailbox += str::from_utf8(&chunk).unwrap();
    }
    let from = "From MAILER-DAEMON Thu Jan  1 00:00:00 1970";
    assert_eq!(mailbox, format!("{from}\nA: 2\n\n{from}\nA: 4\n\n"));
    assert_eq!(
        stream.next_chunk().await.unwrap_err().to_string(),
        "news://h.example/g: the server did not send 2 articles, starting with 1 (the server said: 451 taken down)"
    );
}

#[tokio::test]
async fn the_name_of_a_mailbox_has_its_range() {
    for (path, name) in [
        ("g", "g.mbox"),
        ("g/1-2", "g-1-2.mbox"),
        ("g/3-", "g-3-.mbox"),
    ] {
        let response = open(mbox(path), &[("GROUP g", "211 0 1 0 g")])
            .await
            .unwrap();
        assert_eq!(response.metadata().name(), Some(name));
    }
}
