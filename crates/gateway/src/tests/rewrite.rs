use anyget::{Charset, Client, ErrorKind, Result, Url};

use crate::links::{Links, Mode, unwrapped};
use crate::rewrite::{Source, rewrite};

fn links(mode: Mode) -> Links {
    let client = Client::new();
    let page = "https://h.example/".parse().unwrap();
    Links { client, page, mode }
}

fn rewritten(html: &str) -> Result<String> {
    let source = Source {
        html,
        url: &Url::parse("https://h.example/docs/a.html")?,
        charset: Charset::EUC_KR,
    };
    rewrite(&source, &links(Mode::Proxy))
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (html, expected) in cases {
        assert_eq!(rewritten(html).unwrap(), *expected);
    }
}

#[test]
fn links_become_ones_that_the_browser_can_follow() {
    check(&[
        (
            "<A HREF=../b.html?x=1&amp;y=&#x32;&copy=3#z>",
            "<A HREF=\"http://h.example/.anyget/https/b.html?x=1&amp;y=2&amp;copy=3#z\">",
        ),
        (
            "<img src='//cdn.example:8443/caf&eacute;.gif' srcset='a 2x'>",
            "<img src=\"http://cdn.example:8443/.anyget/https/caf%C3%A9.gif\">",
        ),
        ("<a href='#top'>", "<a href=\"#top\">"),
        ("<a href=news:a.b>", "<a href=\"news:a.b\">"),
        ("<a href=mailto:a@b>", "<a href=\"mailto:a@b\">"),
        (
            "<base href='ftp://f.example/pub/'><a href=x>",
            "<base><a href=\"ftp://f.example/pub/x\">",
        ),
        (
            "<meta http-equiv=Refresh content=\"0;url='http://o.example/'\">",
            "<meta http-equiv=Refresh content=\"0; URL=http://o.example/\">",
        ),
        (
            "<form>",
            "<form action=\"http://h.example/.anyget/https/docs/a.html\" accept-charset=\"EUC-KR\">",
        ),
        (
            "<NOFRAMES><a href=http:/b>b</a></NOFRAMES>",
            "<NOFRAMES><a href=\"http://b\">b</a></NOFRAMES>",
        ),
    ]);
}

#[test]
fn what_an_old_browser_would_print_or_run_is_dropped() {
    check(&[
        ("a<script>if (1<2) b()</script><STYLE>p{}</STYLE>c", "ac"),
        ("a<!-- b > c --><svg><text>d</text></svg>e", "ae"),
        ("<meta charset=euc-kr><link rel=stylesheet href=s>a", "a"),
        (
            "<noscript><b onclick=x() style=y>a</b></noscript>",
            "<b>a</b>",
        ),
        ("<a href=' Java&#9;Script:x()' href=javascript:y()>", "<a>"),
        ("<a href=#a HREF=javascript:y()>", "<a href=\"#a\">"),
        ("a<svg><svg/><svg></svg>b</svg>c<svg>d<p>e", "ac<p>e"),
        ("<template><p>a<template></template>b</template>c", "c"),
        (
            "<!DOCTYPE html><?xml?><a<script>a<title/>b",
            "<!DOCTYPE html>a<title></title>b",
        ),
        (
            "<noembed><img alt='</noembed><script>' title=a\"b ismap>",
            "<noembed><img alt=\"&lt;/noembed&gt;&lt;script&gt;\" title=\"a&#34;b\" ismap>",
        ),
        ("<a href=file:///etc/motd><img src=data:,x>", "<a><img>"),
    ]);
}

#[test]
fn entities_become_characters_but_never_markup() {
    check(&[
        (
            "&mdash;&#8217;&lt;b&gt;&amp;lt; AT&T",
            "—’&lt;b&gt;&amp;lt; AT&amp;T",
        ),
        ("<xmp><b>&lt;</xmp>", "<pre>&lt;b&gt;&amp;lt;</pre>"),
        ("<input value=ő>", "<input value=\"&#337;\">"),
    ]);
}

#[test]
fn a_long_base_cannot_blow_a_page_up() {
    let html = format!(
        "<base href=/{}/>{}",
        "a".repeat(60_000),
        "<a href=b>".repeat(300)
    );
    assert_eq!(rewritten(&html).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_wrapped_link_leads_back_to_its_url() {
    for (text, carrier) in [
        ("https://ann@[2001:db8::1]:8443/a/../b?c", "http"),
        ("gophers://h.example/7/find%09a", "http"),
        ("ftps://h.example//etc;type=d", "http"),
        ("nntp://h.example/a.b/3", "news"),
        ("z39.50s://h.example/db/search?query=a", "http"),
        ("gopher://h.example/1", "gopher"),
    ] {
        let url = Url::parse(text).unwrap();
        let link = Url::parse(&links(Mode::Proxy).to(&url).unwrap()).unwrap();
        assert_eq!(link.scheme(), carrier);
        assert_eq!(unwrapped(link).unwrap(), url);
    }
}
