use anyget_core::{Capability, ErrorKind, Handler, Url};

use crate::WaisHandler;
use crate::target::{Document, Target, Wanted};

fn url(path: &str) -> Url {
    Url::parse(&format!("wais://wais.example{path}")).unwrap()
}

fn document(kind: &str, id: &[u8], stated_length: Option<u64>) -> Wanted {
    Wanted::Document(Document {
        kind: kind.into(),
        id: id.into(),
        stated_length,
    })
}

#[test]
fn each_form_is_read() {
    let cases = [
        ("", "INFO", Wanted::Database),
        ("/db/", "db", Wanted::Database),
        ("/db?+", "db", Wanted::Database),
        (
            "/a%2Fb?x+y%2B%E9",
            "a/b",
            Wanted::Search(b"x y+\xe9".into()),
        ),
        ("/db/TEXT/%00%FF+", "db", document("TEXT", b"\0\xff+", None)),
        ("/db/TEXT/12/../x", "db", document("TEXT", b"12/../x", None)),
        (
            "/db/TEXT/9/2=a%3Bb;3=/../c;7=%00;",
            "db",
            document("TEXT", b"\x02\x03a;b\x03\x05/../c\x07\x01\0", Some(9)),
        ),
        (
            "/db/PS,TEXT/0/3=x",
            "db",
            document("PS", b"\x03\x01x", None),
        ),
    ];
    for (path, database, wanted) in cases {
        assert_eq!(
            Target::parse(&url(path)).unwrap(),
            Target {
                database: database.into(),
                wanted
            },
            "{path}"
        );
    }
}

#[test]
fn what_names_nothing_is_a_bad_url() {
    let long = format!("/{}", "d".repeat(4097));
    for path in [
        "/db/TEXT",
        "/db/TEXT/",
        "/db//id",
        "/db/TEXT/id?x",
        "/db/TEXT/5/1=a;oops;",
        &long,
    ] {
        assert_eq!(
            Target::parse(&url(path)).unwrap_err().kind(),
            ErrorKind::BadUrl,
            "{path}"
        );
    }
}

#[test]
fn only_databases_are_searched_and_only_documents_have_ranges() {
    let handler = WaisHandler::new();
    assert_eq!(
        handler.search_url(&url("/db?old"), "c++ é"),
        Some(url("/db?c%2B%2B%20%C3%A9"))
    );
    assert_eq!(handler.search_url(&url("/db/TEXT/id"), "x"), None);
    assert!(handler.supports(&url("/db/TEXT/id"), Capability::Range));
    assert!(!handler.supports(&url("/db?x"), Capability::Range));
    assert!(!handler.supports(&url("/db/TEXT/id"), Capability::Tls));
}
