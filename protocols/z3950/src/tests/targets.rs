use anyget_core::{ErrorKind, Handler, Url};

use super::script::get;
use crate::Z3950Handler;
use crate::handler::Plan;
use crate::syntax::Syntax;
use crate::target::{Target, Wanted};

fn url(rest: &str) -> Url {
    Url::parse(&format!("z39.50s://library.example{rest}")).unwrap()
}

#[test]
fn each_form_is_read() {
    let cases = [
        ("", "Default", Wanted::Database),
        ("/a+b%2Bc/", "a b+c", Wanted::Database),
        ("/search", "search", Wanted::Database),
        ("/db/search?query=", "db", Wanted::Database),
        ("/db?x%3By+z", "db", Wanted::Known(b"x;y+z".into())),
        ("/search?query=a", "Default", Wanted::Hits(b"a".into())),
        ("//search?query=a", "Default", Wanted::Hits(b"a".into())),
        (
            "/db/search?query=@attr+1=4+a;b",
            "db",
            Wanted::Hits(b"@attr 1=4 a;b".into()),
        ),
        (
            "/db/search?record=7&query=a",
            "db",
            Wanted::Hit(b"a".into(), 7),
        ),
    ];
    for (rest, databases, wanted) in cases {
        let target = Target::parse(&url(rest)).unwrap();
        assert_eq!(
            (target.databases.join(&b' '), target.wanted),
            (databases.into(), wanted),
            "{rest}"
        );
    }
}

#[test]
fn the_form_of_a_record_may_stand_in_three_places() {
    for rest in [
        "/db;esn=B;rs=XML+marc",
        "/db?1;ESN=B;rs=xml+usmarc",
        "/db/search?query=a&rs=xml+1.2.840.10003.5.10&esn=B",
    ] {
        let form = Target::parse(&url(rest)).unwrap().form;
        assert_eq!(
            form.syntaxes
                .iter()
                .map(Syntax::to_string)
                .collect::<Vec<_>>(),
            ["xml", "usmarc"]
        );
        assert_eq!(form.element_set.as_deref(), Some(&b"B"[..]));
    }
}

#[test]
fn a_mistake_is_a_bad_url_before_any_connection() {
    let rests = [
        "/db?1;rs=vinyl",
        "/db?query=a",
        "/db/search?q=a",
        "/db/search?record=1",
        "/db/search?query=a&record=0",
        "/db/search?query=@and",
    ];
    for url in rests
        .map(|rest| url(rest).to_string())
        .into_iter()
        .chain(["z39.50r://library.example/db".into()])
    {
        assert_eq!(
            Plan::new(&get(&url)).unwrap_err().kind(),
            ErrorKind::BadUrl,
            "{url}"
        );
    }
}

#[test]
fn a_search_keeps_the_databases_and_the_form() {
    let search = |from: &Url| Z3950Handler::new().search_url(from, "a&b");
    assert_eq!(
        search(&url("/a+b/search?query=old&record=2&esn=F")),
        Some(url("/a+b/search?query=a%26b&esn=F"))
    );
    assert_eq!(
        search(get("z39.50r://library.example/db").url()),
        Some(url("/db/search?query=a%26b"))
    );
}

#[test]
fn a_search_keeps_the_form_however_it_is_written() {
    for rest in [
        "/db;rs=marcxml;esn=B",
        "/db?rs=MARC-XML&esn=B",
        "/db?esn=B;rs=marcxml",
        "/db?7&rs=marcxml&esn=B",
        "/db/search?rs=marcxml&esn=B",
        "/db/search?query=old;rs=marcxml;esn=B",
    ] {
        assert_eq!(
            Z3950Handler::new().search_url(&url(rest), "a"),
            Some(url("/db/search?query=a&esn=B&rs=marcxml")),
            "{rest}"
        );
    }
}

#[test]
fn an_unknown_syntax_is_answered_with_the_names_in_a_search_too() {
    let search = Z3950Handler::new().search_url(&url("/db?rs=vinyl"), "a");
    let error = Plan::new(&search.unwrap().into()).unwrap_err();
    assert_eq!(error.message(), "\"vinyl\" is not a record syntax");
    let hint = error.hint().unwrap();
    assert!(
        hint.contains("usmarc, marc21, marc, unimarc, xml, marcxml") && hint.ends_with("ukmarc"),
        "{hint}"
    );
}
