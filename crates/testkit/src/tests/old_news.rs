//! The commands of older newsreaders, and articles of any size.

use super::Client;
use crate::*;

#[test]
fn what_is_new_and_what_fits_a_pattern_is_true() {
    let news = NntpMock::start();
    let dated = |subject, year| {
        Article::new(subject, "").header("Date", format!("1 Jan {year} 12:00:00 +0100"))
    };
    news.article("a.old", dated("Tide tables", 1994))
        .article("a.old", dated("Re: tides, *again*", 2005));
    news.article(
        "b.new",
        Article::new("Today", "").header("Keywords", "fresh"),
    );
    let mut client = Client::greeted(news.address());
    let (first, second, third) = (
        "<1.a.old@mock.test>",
        "<2.a.old@mock.test>",
        "<1.b.new@mock.test>",
    );
    client.ask("GROUP a.old");
    for (command, code, lines) in [
        (
            "NEWNEWS * 19940101 110000 GMT",
            "230",
            &[first, second, third][..],
        ),
        ("NEWNEWS * 940101 110001", "230", &[second, third]),
        ("NEWNEWS *,!b.* 050101 000000", "230", &[second]),
        ("NEWNEWS * 29990101 000000", "230", &[]),
        (
            "NEWGROUPS 19900101 000000 GMT",
            "231",
            &["a.old 2 1 n", "b.new 1 1 n"],
        ),
        ("NEWGROUPS 200101 000000", "231", &["b.new 1 1 n"]),
        (
            "XPAT Subject 1- *[Tt]ide*",
            "221",
            &["1 Tide tables", "2 Re: tides, *again*"],
        ),
        ("XPAT Subject 1- [^R]* t?bles", "221", &["1 Tide tables"]),
        (
            "XPAT subject 1-2 *s, \\*[a-c]*",
            "221",
            &["2 Re: tides, *again*"],
        ),
        ("XPAT Keywords 1- *", "221", &[]),
        (
            &format!("XPAT Keywords {third} *"),
            "221",
            &[&format!("{third} fresh")],
        ),
        (
            &format!("XHDR Keywords {third}"),
            "221",
            &[&format!("{third} fresh")],
        ),
        (&format!("HDR Keywords {third}"), "225", &["0 fresh"]),
        ("HDR Keywords", "225", &["1 "]),
    ] {
        assert_eq!(&client.ask(command)[..3], code, "{command}");
        assert_eq!(client.block(), lines, "{command}");
    }
    for command in [
        "NEWNEWS *",
        "NEWGROUPS 20011301 000000",
        "NEWGROUPS é0101 000000",
        "HDR",
        "XPAT Subject 1-",
    ] {
        assert_eq!(&client.ask(command)[..3], "501", "{command}");
    }
}

#[test]
fn an_article_of_many_pieces_is_sent_and_measured_exactly() {
    let news = NntpMock::start();
    // Its lines fall across the pieces' ends in every way.
    let body = ".a\r\n.\n\n".repeat(300_000) + "end";
    news.article("g", Article::raw(format!("A: b\n\n{body}")));
    let mut client = Client::greeted(news.address());
    client.ask("GROUP g");
    client.ask("OVER");
    assert!(client.block()[0].ends_with("\t2700013\t900001"));
    client.ask("BODY");
    let sent = "..a\r\n..\r\n\r\n".repeat(300_000) + "end\r\n.\r\n";
    assert!(client.finish().rest() == sent);
}
