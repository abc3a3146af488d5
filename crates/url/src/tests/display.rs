use super::url;

#[test]
fn normal_forms() {
    for (text, expected) in [
        ("HTTP://H.Example:80", "http://h.example/"),
        ("http://h/foo/./bar/../baz", "http://h/foo/baz"),
        (
            "http://h/a%2fb/%7Ec?%61=%c3%a9#%2e",
            "http://h/a%2Fb/~c?a=%C3%A9#.",
        ),
        ("http://h:443/a//b/%2E%2e/", "http://h:443/a//"),
        ("http://h/%%34%31", "http://h/%2541"),
        ("http://h/#:~:text=%61%2d,b", "http://h/#:~:text=a%2D,b"),
        ("http://h/#:%7e:text=a", "http://h/#:%7E:text=a"),
        ("ftps://%61nn@h:990/a/..", "ftps://ann@h/"),
        ("gopher://h:70/0/a/../b", "gopher://h/0/a/../b"),
        ("wais://h:210/db/TEXT/../x", "wais://h/db/TEXT/../x"),
        ("http://:@h", "http://h/"),
        ("ftp://:@h", "ftp://:@h/"),
        ("telnet://h:23", "telnet://h/"),
        ("nntp://h:119/g", "nntp://h/g"),
        ("snews://h:563/g", "snews://h/g"),
        ("z39.50s://h:210/db", "z39.50s://h/db"),
        ("file:/etc/../x", "file:///x"),
        ("MAILTO:Ann@H.example", "mailto:Ann@H.example"),
    ] {
        assert_eq!(url(text).normalize().as_str(), expected);
    }
}

#[test]
fn ordinary_words_are_shown_in_their_own_script() {
    for text in [
        "https://wiki백과.com/wiki/대한민국#문화",
        "gopher://bücher.example:7070/0/café?thé",
        "http://cœur.example/",
        "http://пример.рф/путь",
        "http://сахар.ru/",
        "http://日本語かなカナ.example/",
        "http://مثال.example/",
    ] {
        assert!(url(text).as_str().is_ascii());
        assert_eq!(url(text).readable(), text);
    }
}

#[test]
fn what_could_deceive_stays_encoded() {
    for text in [
        "http://p\u{430}ypal.com/",
        "http://\u{430}\u{440}\u{440}\u{4CF}\u{435}.com/",
        "http://\u{261}oogle.com/",
        "http://xn--a.example/",
        "http://h/a\u{202E}txt.exe",
        "http://h/a\u{A0}b\u{200B}\u{3164}\u{9B}",
        "http://h/a\u{2215}b",
        "http://h/%2F%20%1B%25%E9%C3",
        "http://bücher.example@h/",
    ] {
        assert_eq!(url(text).readable(), url(text).as_str());
    }
}

#[test]
fn only_the_plain_text_has_the_password() {
    let url = url("ftp://ann:hunter2@h/");
    assert_eq!(url.to_string(), "ftp://ann:hunter2@h/");
    assert_eq!(url.redacted(), "ftp://ann:***@h/");
    assert_eq!(url.readable(), "ftp://ann:***@h/");
    assert_eq!(format!("{url:?}"), r#"Url("ftp://ann:***@h/")"#);
}
