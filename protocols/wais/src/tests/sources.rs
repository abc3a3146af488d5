use anyget_core::{Metadata, Url};

use crate::source::{self, Description};

fn url_of(keys: &str) -> Option<String> {
    Description::parse(format!("(:source {keys})").as_bytes())
        .url()
        .map(String::from)
}

#[test]
fn a_description_reads_as_a_page() {
    let content = b"\xef\xbb\xbf\r\n; (by hand\r\n(:source :version 3 :ip-name \"tides.example\" :tcp-port 8210\r\n\
        :database-name \"high water\" :cost 0.00 :cost-unit :free :maintainer \"wais@tides.example\"\r\n\
        :keyword-list (moon sea) :update-time (:time-interval :hour 1)\r\n\
        :description \"All \\\"tides\\\" (:tcp-port 1)\r\nsince 1900\")";
    let metadata = Metadata::new(&Url::parse("wais://wais.example/db/WSRC/id").unwrap());
    assert_eq!(
        source::format().render(content, &metadata).unwrap(),
        "Database: high water\nURL: wais://tides.example:8210/high%20water\n\
         Maintainer: wais@tides.example\nKeywords: moon, sea\n\nAll \"tides\" (:tcp-port 1)\nsince 1900\n"
    );
    assert_eq!(
        source::format().render(b"plain words", &metadata).unwrap(),
        "plain words"
    );
}

#[test]
fn the_url_needs_a_sound_host_and_port() {
    let cases = [
        (
            r#":ip-address "192.0.2.7" :database-name "/w/db""#,
            Some("wais://192.0.2.7:210/%2Fw%2Fdb"),
        ),
        (
            r#":IP-NAME "" :ip-address "2001:db8::1" :database-name "db""#,
            Some("wais://[2001:db8::1]:210/db"),
        ),
        (r#":ip-name "a.example/x?" :database-name "db""#, None),
        (r#":ip-name "ann:pw@a.example" :database-name "db""#, None),
        (
            r#":ip-name "a.example" :tcp-port 99999 :database-name "db""#,
            None,
        ),
        (r#":database-name "db""#, None),
    ];
    for (keys, url) in cases {
        assert_eq!(url_of(keys).as_deref(), url, "{keys}");
    }
}

#[test]
fn keys_and_nesting_are_bounded() {
    let keys = r#":ip-name "a.example" :database-name "db""#;
    assert!(url_of(&format!("{} {keys}", ":a 1 ".repeat(200))).is_some());
    assert!(url_of(&format!("{} {keys}", ":a 1 ".repeat(256))).is_none());
    assert!(url_of(&format!("{keys} :deep {}", "(".repeat(1_000_000))).is_some());
}
