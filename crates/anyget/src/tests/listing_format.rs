use crate::*;

#[test]
fn each_format_gives_one_harmless_line() {
    let entry = Entry::new(EntryKind::Article, "a\tb\n\x1b[2J\u{9b}é")
        .with_url(Url::parse("news:1@a.example").unwrap())
        .with_modified(Timestamp::from_date(2011, 11, 30))
        .with_attribute("number", 3)
        .with_attribute("references", vec!["<0@a.example>".to_owned()]);
    let line = |format: ListingFormat| format.line(&entry).unwrap();
    assert_eq!(
        line(ListingFormat::Columns),
        "article\ta␉b␊␛[2J�é\tnews:1@a.example\n"
    );
    assert_eq!(line(ListingFormat::Names), "a␉b␊␛[2J�é\n");
    assert_eq!(line(ListingFormat::Urls), "news:1@a.example\n");
    let json = concat!(
        r#"{"kind":"article","name":"a\tb\n\u001b[2J\u009bé","url":"news:1@a.example","#,
        r#""modified":"2011-11-30","attributes":{"number":3,"references":["<0@a.example>"]}}"#,
        "\n"
    );
    assert_eq!(line(ListingFormat::Json), json);
}

#[test]
fn urls_leave_out_what_cant_be_saved() {
    let url = Url::parse("gopher://a.example/7find").unwrap();
    for kind in [
        EntryKind::Info,
        EntryKind::Error,
        EntryKind::Search,
        EntryKind::Session,
    ] {
        assert_eq!(
            ListingFormat::Urls.line(&Entry::new(kind, "a").with_url(url.clone())),
            None
        );
    }
}
