use anyget::text::{Charset, Finder, Syntax, printable};
use anyget::url::check::{Checker, FindingKind};
use anyget::url::{default_port, percent};
use anyget::{Netrc, Result, Url, UrlList};

#[test]
fn urls() -> Result<()> {
    let url =
        Url::parse("HTTP://ann:pw@Bücher.example:80/a/../b c?q=x+y#id:~:text=one,two")?.normalize();
    assert_eq!(
        (url.scheme(), url.user(), url.password()),
        ("http", Some("ann"), Some("pw"))
    );
    assert_eq!(url.host().unwrap().to_string(), "xn--bcher-kva.example");
    assert_eq!(
        (url.port(), url.port_or_default()),
        (None, default_port("http"))
    );
    assert_eq!(url.path_segments().collect::<Vec<_>>(), ["b%20c"]);
    assert_eq!(
        url.query_pairs().collect::<Vec<_>>(),
        [("q".into(), "x y".into())]
    );
    assert_eq!(
        (url.fragment_id(), url.text_directives()[0].end()),
        (Some("id"), Some("two"))
    );
    assert_eq!(
        url.without_userinfo().join("é")?.readable(),
        "http://bücher.example/é"
    );
    assert_eq!(
        Url::guess("<URL:ftp.example/a>")?.as_str(),
        "ftp://ftp.example/a"
    );
    assert_eq!(
        *percent::decode(&percent::encode_component(b"a/\xff")),
        *b"a/\xff"
    );
    assert!(
        Url::parse("http://a.example:99999/")
            .unwrap_err()
            .text()
            .contains("99999")
    );

    let findings = Checker::new().check(&Url::parse("https://bank.example@evil.example/")?);
    assert!(
        findings
            .iter()
            .any(|found| found.kind() == FindingKind::Disguise && found.is_warning())
    );
    Ok(())
}

#[test]
fn text() -> Result<()> {
    let korean = Charset::from_label("euc-kr").unwrap();
    assert_eq!(korean.decode(&korean.encode("문화")), "문화");
    assert_eq!(printable("a\x1b"), "a␛");
    let url = Url::parse("http://www.example/#x")?;
    let mut finder = Finder::new(&url, Syntax::Html, Charset::UTF_8).unwrap();
    let place = finder.feed(b"<p><a name=x>").or_else(|| finder.finish());
    assert_eq!(place.unwrap().start(), 3);
    Ok(())
}

#[test]
fn files_that_people_save() -> Result<()> {
    let list = UrlList::from_bytes("# list\r\ngopher.example\r\n");
    let line = list.lines().next().unwrap();
    assert_eq!((line.number(), line.url()?.scheme()), (2, "gopher"));
    let netrc = Netrc::from_bytes("machine a.example login ann password pw")?;
    assert_eq!(
        netrc.login_for(&"a.example".parse()?, None).unwrap().user(),
        b"ann"
    );
    Ok(())
}
