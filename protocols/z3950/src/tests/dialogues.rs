use anyget_core::{EntryKind, ErrorKind, Login};

use super::script::*;
use crate::pdu::request;
use crate::query::Query;
use crate::syntax::Syntax;

fn books(titles: &[&str]) -> Vec<u8> {
    records(
        &titles
            .iter()
            .map(|title| usmarc(&book(title)))
            .collect::<Vec<_>>(),
    )
}

#[tokio::test]
async fn a_database_is_a_search_entry() {
    let response = open(&[init(), close()], get("z39.50s://library.example/db"))
        .await
        .unwrap();
    assert_eq!(response.metadata().attributes().text("server"), Some("Lib"));
    let entries = response
        .into_listing()
        .unwrap()
        .into_entries()
        .await
        .unwrap();
    assert_eq!(
        entries
            .iter()
            .map(|entry| (entry.kind(), entry.name()))
            .collect::<Vec<_>>(),
        [(EntryKind::Search, "db")]
    );
}

#[tokio::test]
async fn hits_are_titled_from_their_records() {
    let record = marc(
        ' ',
        &[
            ("001", b" 77 "),
            ("100", b"1 $aMoon, Ann,"),
            ("245", b"10$aTides :$ba guide /$cby A. Moon"),
        ],
    );
    let script = [
        init(),
        search(2),
        present(1, 2, "usmarc", records(&[usmarc(&record), surrogate(15)])),
        close(),
    ];
    let response = open(&script, get(&format!("{SEARCH}#top"))).await.unwrap();
    assert_eq!(response.metadata().total_entries(), Some(2));
    let entries = response
        .into_listing()
        .unwrap()
        .into_entries()
        .await
        .unwrap();
    let [hit, withheld] = &entries[..] else {
        panic!("{entries:?}")
    };
    assert_eq!(hit.name(), "Tides : a guide");
    assert_eq!(hit.url().unwrap().as_str(), format!("{SEARCH}&record=1"));
    assert_eq!(
        ["author", "record_id"].map(|key| hit.attributes().text(key)),
        [Some("Moon, Ann"), Some("77")]
    );
    assert_eq!(
        (withheld.kind(), withheld.name()),
        (
            EntryKind::Error,
            "record 2: the record may not be sent to other systems (15)"
        )
    );
}

#[tokio::test]
async fn no_hits_and_metadata_alone_need_no_present() {
    assert!(
        names(open(&[init(), search(0), close()], get(SEARCH)).await)
            .await
            .unwrap()
            .is_empty()
    );
    let response = open(
        &[init(), search(9), close()],
        get(SEARCH).with_metadata_only(true),
    )
    .await;
    assert_eq!(response.unwrap().metadata().total_entries(), Some(9));
}

#[tokio::test]
async fn a_limit_is_asked_for_and_reported() {
    let script = [
        init(),
        search(99),
        present(1, 2, "usmarc", books(&["a", "b", "unasked"])),
        close(),
    ];
    let response = open(&script, get(SEARCH).with_limit_for(EntryKind::Hit, 2)).await;
    let listing = response.unwrap().into_listing().unwrap();
    assert!(listing.is_cut());
    assert_eq!(listing.into_entries().await.unwrap().len(), 2);
}

#[tokio::test]
async fn batches_follow_what_the_server_manages() {
    let script = [
        init(),
        search(60),
        present(1, 50, "usmarc", books(&["a"; 49])),
        present(50, 11, "usmarc", refusal(16)),
        present(50, 5, "usmarc", books(&["b"; 5])),
        present(55, 5, "usmarc", books(&["c"; 5])),
        present(60, 1, "usmarc", books(&["d"])),
        close(),
    ];
    let names = names(open(&script, get(SEARCH)).await).await.unwrap();
    assert_eq!(names.concat(), "a".repeat(49) + "bbbbbcccccd");
}

#[tokio::test]
async fn a_listing_that_cannot_go_on_is_an_error() {
    let goodbye = hex("bf30 0a 9f8153 01 01  83 03 627965");
    let cases = [
        (records(&[]), ErrorKind::Server),
        (refusal(27), ErrorKind::Unavailable),
        (goodbye, ErrorKind::Unavailable),
        (search(1).1, ErrorKind::Protocol),
    ];
    for (reply, kind) in cases {
        let script = [
            init(),
            search(2),
            present(1, 2, "usmarc", books(&["a"])),
            present(2, 1, "usmarc", reply),
        ];
        assert_eq!(
            names(open(&script, get(SEARCH)).await)
                .await
                .unwrap_err()
                .kind(),
            kind
        );
    }
}

#[tokio::test]
async fn other_syntaxes_are_tried_unless_the_url_names_its_own() {
    let script = [
        init(),
        search(1),
        present(1, 1, "usmarc", refusal(239)),
        present(1, 1, "unimarc", records(&[surrogate(238)])),
        present(1, 1, "xml", records(&[sutrs("\nPlain words\nmore")])),
        close(),
    ];
    assert_eq!(
        names(open(&script, get(SEARCH)).await).await.unwrap(),
        ["Plain words"]
    );
    let error = open(&script[..3], get(&format!("{SEARCH}&rs=usmarc")))
        .await
        .unwrap_err();
    assert_eq!(
        (error.message(), error.server_code()),
        ("the record syntax is not supported", Some(239))
    );
}

#[tokio::test]
async fn a_record_and_a_raw_search_are_exact() {
    let script = [
        init(),
        search(3),
        present(3, 1, "usmarc", books(&["c"])),
        close(),
    ];
    let (metadata, bytes) = content(open(&script, get(&format!("{SEARCH}&record=3"))).await)
        .await
        .unwrap();
    assert_eq!(bytes, book("c"));
    assert_eq!(
        (metadata.name(), metadata.media_type().unwrap().as_str()),
        (Some("record-3.mrc"), "application/marc")
    );

    let script = [
        init(),
        search(2),
        present(1, 2, "usmarc", books(&["a", "b"])),
        close(),
    ];
    let (_, bytes) = content(open(&script, get(SEARCH).with_raw(true)).await)
        .await
        .unwrap();
    assert_eq!(bytes, [book("a"), book("b")].concat());
}

#[tokio::test]
async fn a_record_that_is_not_there_is_not_found() {
    let error = open(
        &[init(), search(2), close()],
        get(&format!("{SEARCH}&record=3")),
    )
    .await
    .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NotFound);
    for total in [0, 2] {
        let lookup = (
            request::search(&[b"db".into()], &Query::document(b"x")),
            search(total).1,
        );
        let error = open(
            &[init(), lookup, close()],
            get("z39.50r://library.example/db?x"),
        )
        .await
        .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
    }
}

#[tokio::test]
async fn a_failed_search_is_put_in_words_however_it_is_wrapped() {
    for (status, tags) in [("00", "bf8102"), ("01", "bf8102"), ("00", "bf814d 30")] {
        let content = [
            hex(&format!("97 01 00  96 01 {status}")),
            nested(tags, &diagnostic(235, "db\x07")),
        ];
        let error = open(
            &[init(), (search(0).0, nested("b7", &content.concat()))],
            get(SEARCH),
        )
        .await
        .unwrap_err();
        assert_eq!(
            (error.kind(), &*error.to_string()),
            (
                ErrorKind::NotFound,
                "no such database (the server said: 235 db␇)"
            )
        );
    }
}

#[tokio::test]
async fn a_refused_login_does_not_show_the_password() {
    let login = Login::new("ann", "s3cret");
    let request = request::init(Some(&login));
    let id_pass = hex("a7 0f 30 0d  81 03 616e6e  82 06 733363726574");
    assert!(
        request
            .windows(id_pass.len())
            .any(|window| window == id_pass)
    );
    let reason = nested(
        "ab 28 a0 bf8149 30 a4 a0 30 30 a1 a1",
        &diagnostic(1011, "ann/s3cret"),
    );
    let reply = nested("b5", &[hex("8c 01 00"), reason].concat());
    let error = open(&[(request, reply)], get(SEARCH).with_login(login))
        .await
        .unwrap_err();
    assert_eq!(
        (error.kind(), error.server_words()),
        (ErrorKind::Login, Some("ann/***"))
    );
}

#[tokio::test]
async fn a_version_2_server_gets_no_close() {
    let init = (init().0, hex("b5 07  83 02 06c0  8c 01 01"));
    let response = open(&[init], get("z39.50s://library.example/db")).await;
    assert_eq!(names(response).await.unwrap(), ["db"]);
}

#[tokio::test]
async fn another_protocol_or_a_message_past_a_limit_is_refused_at_once() {
    let cases = [
        (b"0000000000z2wais        0".to_vec(), ErrorKind::Protocol),
        (b"HTTP/1.1 400".to_vec(), ErrorKind::Protocol),
        (hex("b5 84 ffffffff 00"), ErrorKind::Limit),
        (hex("b5 80").repeat(65), ErrorKind::Limit),
    ];
    for (reply, kind) in cases {
        assert_eq!(
            open(&[(init().0, reply)], get(SEARCH))
                .await
                .unwrap_err()
                .kind(),
            kind
        );
    }
}

#[tokio::test]
async fn a_listing_of_nothing_but_refusals_is_an_error() {
    let script = [
        init(),
        search(2),
        present(1, 2, "usmarc", records(&[surrogate(15), surrogate(15)])),
        close(),
    ];
    assert_eq!(
        open(&script, get(SEARCH)).await.unwrap_err().kind(),
        ErrorKind::AccessDenied
    );
}

#[tokio::test]
async fn a_record_too_large_for_a_batch_is_asked_for_alone() {
    let (a, c) = (usmarc(&book("a")), usmarc(&book("c")));
    let script = [
        init(),
        search(3),
        present(1, 3, "usmarc", records(&[a, surrogate(16), c.clone()])),
        present(2, 2, "usmarc", records(&[surrogate(16), c])),
        present(2, 1, "usmarc", books(&["b"])),
        present(3, 1, "usmarc", books(&["c"])),
        close(),
    ];
    let names = names(open(&script, get(SEARCH)).await).await;
    assert_eq!(names.unwrap(), ["a", "b", "c"]);
}

#[tokio::test]
async fn marcxml_is_xml_in_the_element_set_of_that_name_if_the_server_has_it() {
    let present_in = |element_set: &[u8], reply| {
        let xml = Syntax::parse("xml").unwrap();
        (request::present(1, 1, &xml, Some(element_set)), reply)
    };
    let found = || records(&[xml("<title>a</title>")]);
    let without = present(1, 1, "xml", found());
    let cases = [
        ("", vec![present_in(b"marcxml", found())]),
        ("", vec![present_in(b"marcxml", refusal(25)), without]),
        ("&esn=B", vec![present_in(b"B", found())]),
    ];
    for (more, presents) in cases {
        let script = [vec![init(), search(1)], presents, vec![close()]].concat();
        let response = open(&script, get(&format!("{SEARCH}&rs=marcxml{more}"))).await;
        assert_eq!(names(response).await.unwrap(), ["a"]);
    }
}

#[tokio::test]
async fn another_kind_of_record_than_the_url_names_is_a_refusal() {
    let script = [
        init(),
        search(1),
        present(1, 1, "xml", books(&["a"])),
        present(1, 1, "sutrs", records(&[sutrs("b")])),
        close(),
    ];
    let error = open(&script[..3], get(&format!("{SEARCH}&rs=xml"))).await;
    assert_eq!(
        error.unwrap_err().message(),
        "the server sent usmarc in place of xml"
    );
    let response = open(&script, get(&format!("{SEARCH}&rs=xml+sutrs"))).await;
    assert_eq!(names(response).await.unwrap(), ["b"]);
}
