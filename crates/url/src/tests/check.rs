use super::url;
use crate::check::FindingKind::{self, *};
use crate::check::{Checker, Finding};

fn kinds(checker: &Checker, text: &str) -> Vec<FindingKind> {
    checker
        .check(&url(text))
        .iter()
        .map(Finding::kind)
        .collect()
}

#[test]
fn warnings() {
    for (text, kind) in [
        ("https://gooogle.com/", Typo),
        ("https://www.gogle.com./", Typo),
        ("https://googel.com/", Typo),
        ("https://google.con/", Typo),
        ("https://wwwgoogle.com/", Typo),
        ("https://en.wikipedja.org/", Typo),
        ("https://appple.com/", Typo),
        ("https://gmial.com/", Typo),
        ("https://äpple.com/", Typo),
        ("https://paypa1.com/", Lookalike),
        ("https://g00gle.com/", Lookalike),
        ("https://rnicrosoft.com/", Lookalike),
        (
            "https://\u{430}\u{440}\u{440}\u{4CF}\u{435}.com/",
            Lookalike,
        ),
        ("https://b\u{430}nk.example/", Lookalike),
        ("https://bank.example@evil.example", Disguise),
        ("https://bank.example:443@evil.example", Disguise),
        ("https://banque.fr%2Flogin@evil.example", Disguise),
        ("https://192.0.2.1@evil.example", Disguise),
        ("https://www.paypal.com.evil.example/", Disguise),
        ("http://ann:hunter2@h.example/", ExposedPassword),
        ("telnet://ann:hunter2@h.example/", ExposedPassword),
        ("file://ann:hunter2@h.example/", ExposedPassword),
    ] {
        let findings = Checker::new().check(&url(text));
        let warnings = findings.iter().filter(|finding| finding.is_warning());
        assert_eq!(
            warnings.map(Finding::kind).collect::<Vec<_>>(),
            [kind],
            "{text}"
        );
        assert!(!format!("{findings:?}").contains("hunter2"));
    }
}

#[test]
fn ordinary_urls_raise_no_warning() {
    for text in [
        "https://www.google.com/search?q=a",
        "https://google.ca/",
        "https://www.amazon.com.br/",
        "https://commons.wikimedia.org/",
        "https://mail.com/",
        "https://apply.com/",
        "https://cython.org/",
        "https://wiki백과.com/wiki/대한민국",
        "https://한국.kr/",
        "https://académie-française.fr/œuvres",
        "https://cœur.example/",
        "https://яндекс.рф/",
        "https://ann.smith@git.example/",
        "https://ann:hunter2@h.example/",
        "ftp://ann.li@h.example/",
        "ftp://ann%40mail.example@h.example/",
        "ftp://anonymous:ann%40mail.example@h.example/",
        "telnet://1234@h.example/",
        "mailto:ann@h.example",
    ] {
        let findings = Checker::new().check(&url(text));
        assert!(
            !findings.iter().any(Finding::is_warning),
            "{text}: {findings:?}"
        );
    }
}

#[test]
fn hints() {
    for (text, expected) in [
        ("https://h/products/12?page=2&q=id", &[][..]),
        ("file:///srv/index.php", &[]),
        ("gopher://h/7/cgi-bin/find", &[NoTls]),
        ("http://h/index.php?page=name", &[NoTls, Script]),
        ("https://h/cgi-bin/feed", &[Script]),
        ("https://h/a;jsessionid=12", &[SessionId]),
        ("https://h/?PHPSESSID=1f", &[SessionId]),
        ("https://h/kb?cat=8&id=41", &[DatabaseId]),
    ] {
        assert_eq!(kinds(&Checker::new(), text), expected, "{text}");
    }
}

#[test]
fn known_hosts_are_trusted_and_guarded() {
    let checker = ["www.bank.example", "Bücher.example", "gooogle.com"]
        .iter()
        .fold(Checker::new(), |checker, host| {
            checker.with_known_host(&host.parse().unwrap())
        });
    assert_eq!(kinds(&Checker::new(), "https://bamk.example/"), []);
    assert_eq!(kinds(&checker, "https://bamk.example/"), [Typo]);
    assert_eq!(kinds(&checker, "https://büchar.example/"), [Typo]);
    assert_eq!(kinds(&checker, "https://login.bank.example/"), []);
    assert_eq!(kinds(&checker, "https://gooogle.com/"), []);
}
