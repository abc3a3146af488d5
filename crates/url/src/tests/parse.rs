use super::url;
use crate::{Host, MAX_URL_LENGTH, ParseErrorKind, Url, percent};

#[test]
fn every_part_comes_out() {
    let url = url("HTTP://ann:s%40fe@Host.Example:8080/a+b/c%2Fd/?x=1+2&&y=%2B&z#top");
    assert_eq!(url.scheme(), "http");
    assert_eq!((url.user(), url.password()), (Some("ann"), Some("s%40fe")));
    assert_eq!(url.host(), Some(&Host::Name("host.example".into())));
    assert_eq!(url.port(), Some(8080));
    assert!(url.path_segments().eq(["a+b", "c%2Fd", ""]));
    let pairs = [("x", "1 2"), ("y", "+"), ("z", "")];
    assert!(
        url.query_pairs()
            .eq(pairs.map(|(k, v)| (k.into(), v.into())))
    );
    assert_eq!(url.fragment(), Some("top"));
}

#[test]
fn empty_parts_differ_from_absent_ones() {
    let bare = url("ftp://h.example");
    assert_eq!(
        (bare.user(), bare.query(), bare.fragment()),
        (None, None, None)
    );
    assert_eq!((bare.port(), bare.port_or_default()), (None, Some(21)));
    assert_eq!(bare.path_segments().count(), 0);
    let empty = url("ftp://:@h.example/?#");
    let parts = [
        empty.user(),
        empty.password(),
        empty.query(),
        empty.fragment(),
    ];
    assert_eq!(parts, [Some(""); 4]);
}

#[test]
fn classic_urls_stay_as_written() {
    for text in [
        "file://user@host.example:2121/x",
        "file://localhost/etc/x",
        "file:///etc/x",
        "ftp://h.example/%2Fetc/x;type=a",
        "ftp://h.example//etc/x",
        "gopher://h.example/0/a/../b",
        "gopher://h.example/7/s?q%09x",
        "mailto:ann@mail.example?subject=hi",
        "news:*",
        "news:rec.gardening",
        "news:a$b@h.example",
        "telnet://www@h.example:23",
        "urn:isbn:0451450523",
        "wais://h.example:210/db?inria",
        "z39.50r://h.example/db?id;esn=F",
        "http://[2001:db8::1]:81/100%",
    ] {
        assert_eq!(url(text).as_str(), text);
    }
}

#[test]
fn what_cannot_travel_is_encoded() {
    for (text, expected) in [
        (
            "http://h/web.1.html#HDR 2 8",
            "http://h/web.1.html#HDR%202%208",
        ),
        (" http://h/a\r\n/b\t?c d ", "http://h/a/b?c%20d"),
        ("http:\\\\h\\a?b\\c", "http://h/a?b\\c"),
        ("ftp://h/a\\b", "ftp://h/a%5Cb"),
        (
            "ftp://ann@mail.example:p@ss@h/",
            "ftp://ann%40mail.example:p%40ss@h/",
        ),
        ("gopher://h/7/s\ttwo words", "gopher://h/7/s%09two%20words"),
        ("news:<a/b#1@h>", "news:a%2Fb%231@h"),
        ("nntp://h/<a@b>#line=2", "nntp://h/a@b#line=2"),
        ("https://wiki백과.com/", "https://xn--wiki-ei4p334e.com/"),
        ("gopher://한국.example/1", "gopher://xn--3e0b707e.example/1"),
        ("telnet://straße.example", "telnet://xn--strae-oqa.example"),
        ("wais://☃.example/é", "wais://xn--n3h.example/%C3%A9"),
        ("telnet://0x7f.1", "telnet://127.0.0.1"),
        ("http://h:/", "http://h/"),
    ] {
        assert_eq!(url(text).as_str(), expected);
    }
}

#[test]
fn errors_point_at_the_place() {
    use ParseErrorKind::*;
    for (text, kind, place) in [
        ("  ", Empty, ""),
        ("h.example/a", Scheme, "h.example/a"),
        ("gopher:///1", MissingHost, ""),
        ("http://ann@/", MissingHost, ""),
        ("http://bü cher.example/", HostName, " "),
        ("http://a%2Fb/", HostName, "a%2Fb"),
        ("http://1.2.3.256/", Ipv4, "1.2.3.256"),
        ("http://1.2.3.4.5/", Ipv4, "1.2.3.4.5"),
        ("http://2001:db8::1/", Ipv6, "2001:db8::1"),
        ("http://[fe80::1%25eth0]/", Ipv6, "[fe80::1%25eth0]"),
        ("http://h:65536/", Port, "65536"),
        ("http://h:+80/", Port, "+80"),
        ("ftp://ann:se/cret@h/", Password, "***"),
    ] {
        let error = Url::parse(text).unwrap_err();
        let found = (error.kind(), &error.text()[error.span()]);
        assert_eq!(found, (kind, place), "{text}");
    }
    assert_eq!(
        Url::parse("http://é.example:8o/").unwrap_err().to_string(),
        r#"the port must be a number from 0 to 65535: "8o" at character 18 of "http://é.example:8o/""#
    );
}

#[test]
fn errors_hold_no_password_or_control() {
    for text in [
        "ftp://ann:hunter2@h:x/\x1b[2J",
        "ftp://ann:hunter2#@h/",
        "ht tp://ann:hunter2@h/",
        "//ann:hunter2@h/",
        &format!("ftp://ann:hunter2@h/{}", "a".repeat(MAX_URL_LENGTH)),
    ] {
        let error = Url::parse(text).unwrap_err();
        let said = format!("{error} {error:?}");
        assert!(!said.contains("hunter") && !said.contains('\x1b'), "{said}");
        assert!(said.len() < 500, "{said}");
    }
}

#[test]
fn the_limit_counts_encoded_bytes() {
    let longest = format!("http://h/{}", "a".repeat(MAX_URL_LENGTH - 9));
    assert_eq!(url(&longest).as_str().len(), MAX_URL_LENGTH);
    let blanks = format!("a{}b", " ".repeat(MAX_URL_LENGTH / 3));
    for result in [
        Url::parse(&format!("{longest}a")),
        Url::parse(&format!("http://h/{blanks}")),
        url("http://h/").join(&blanks),
    ] {
        assert_eq!(result.unwrap_err().kind(), ParseErrorKind::TooLong);
    }
}

#[test]
fn edits_cannot_spill_into_another_part() {
    let base = url("ftp://ann:pw@h/a?q#f");
    assert_eq!(
        base.with_path("b?c#d").as_str(),
        "ftp://ann:pw@h/b%3Fc%23d?q#f"
    );
    assert_eq!(base.with_query(Some("#\r\n")).query(), Some("%23%0D%0A"));
    assert_eq!(base.without_password().as_str(), "ftp://ann@h/a?q#f");
    assert_eq!(
        base.without_userinfo().without_fragment().as_str(),
        "ftp://h/a?q"
    );
    assert_eq!(base.with_scheme("FTPS").unwrap().scheme(), "ftps");
    assert!(base.with_scheme("a/b").is_err());
    assert!(url("file:///a").with_scheme("ftp").is_err());
    assert_eq!(url(url("x:/a").with_path("//h/").as_str()).host(), None);
}

#[test]
fn text_directives_are_split_before_they_are_decoded() {
    let terms = |fragment: &str| -> Vec<String> {
        let directives = url(&format!("http://h/#{fragment}")).text_directives();
        let directives = directives.iter();
        directives
            .map(|d| [d.prefix(), Some(d.start()), d.end(), d.suffix()])
            .map(|terms| terms.map(Option::unwrap_or_default).join("|"))
            .collect()
    };
    assert_eq!(terms(":~:text=pre-,start,end,-suf"), ["pre|start|end|suf"]);
    assert_eq!(
        terms("id:~:text=a%2Cb%26+&x=1&text=문화"),
        ["|a,b&+||", "|문화||"]
    );
    assert_eq!(
        terms(":~:text=most%20tweeted-about"),
        ["|most tweeted-about||"]
    );
    for invalid in [
        "text=a",
        ":~:text=",
        ":~:text=a,,b",
        ":~:text=a,b,c",
        ":~:text=a-",
    ] {
        assert_eq!(terms(invalid), [""; 0], "{invalid}");
    }
    assert_eq!(url("http://h/#:~:text=a").fragment_id(), None);
}

/// The expected values follow the definitions in ECMA-262.
#[test]
fn encoding_matches_javascript() {
    let text = ";/?:@&=+$,# -_.!~*'()%[é";
    let uri = ";/?:@&=+$,#%20-_.!~*'()%25%5B%C3%A9";
    let component = "%3B%2F%3F%3A%40%26%3D%2B%24%2C%23%20-_.!~*'()%25%5B%C3%A9";
    assert_eq!(percent::encode_uri(text.as_bytes()), uri);
    assert_eq!(percent::encode_component(text.as_bytes()), component);
    assert_eq!(percent::decode_uri(uri), text.as_bytes());
    assert_eq!(percent::decode(component), text.as_bytes());
    assert_eq!(percent::decode_uri("%2f%23%41%2541%4"), b"%2f%23A%41%4");
}
