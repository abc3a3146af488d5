use std::sync::LazyLock;

use anyget::text::Page;
use anyget::text::markup::{Token, tokenize};
use anyget::{Charset, Client, Entry, EntryKind, Error, ErrorKind, Metadata, Url};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::BrowserCharset;
use crate::http::request_line::RequestLine;
use crate::links::{Links, Mode};
use crate::pages::{self, ListingPage};
use crate::rewrite::{Source, rewrite};
use crate::visit::{OwnNames, Visit};

static CLIENT: LazyLock<Client> = LazyLock::new(Client::new);

/// Text that is rich in what means something to HTML, a URL or a terminal.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "<zz>|\" zz=|<a href=|<p id=é>|<noframes>|</|https://h/|news:|/.anyget/|/fetch\\?url=\
        |&#60;|&lt;zz|＜zz|\x1b\\[|[<>\"'&#%?/ \n\té한]|\\PC";
    proptest::string::string_regex(&format!("({pieces}){{0,24}}")).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_servers_text_stays_text_in_every_page(text in awkward_text(), is_proxy: bool) {
        let mode = if is_proxy { Mode::Proxy } else { Mode::Site };
        let links = Links { client: CLIENT.clone(), mode };
        let url = Url::parse("gopher://h/").unwrap().with_path(&text).with_query(Some(&text));
        let url = url.with_fragment(Some("é"));
        let error = Error::new(ErrorKind::Server, &text).with_reply(1, &text).with_url(&url);

        let mut html = pages::error(hyper::StatusCode::BAD_GATEWAY, &error, mode);
        html += &pages::plain_text(&text, &url, &links).unwrap();
        html += &pages::foreign_page(&Page::render(&text, &url, 20).unwrap(), &url, &links).unwrap();
        let mut listing = ListingPage::new(Metadata::new(&url), links);
        html += &listing.start();
        use EntryKind::{Article, File, Group, Hit, Info, Search};
        for kind in [File, Info, Search, Group, Article, Hit] {
            let entry = Entry::new(kind, &text).with_url(url.clone());
            let facts = ["author", "description", "target", "score"].into_iter();
            html += &listing.entry(facts.fold(entry, |entry, name| entry.with_attribute(name, &*text)));
        }
        html += &listing.end(Err(error));

        let html = String::from_utf8(BrowserCharset::ASCII.encode_html(html)).unwrap();
        prop_assert!(!html.contains("<zz") && !html.contains("\" zz=") && !html.contains('\x1b'));
    }

    #[test]
    fn any_page_can_be_rewritten(html in awkward_text()) {
        let links = Links { client: CLIENT.clone(), mode: Mode::Proxy };
        let url = &Url::parse("https://h/").unwrap();
        let source = Source { html: &html, url, charset: Charset::UTF_8 };
        let rewritten = rewrite(&source, &links).unwrap();
        // Each bracket belongs to a tag, so no browser can take text or a value for markup.
        let mut tags = 0;
        tokenize(&rewritten, |token| tags += usize::from(matches!(token, Token::Tag(_))));
        prop_assert_eq!([rewritten.matches('<').count(), rewritten.matches('>').count()], [tags; 2]);
    }

    #[test]
    fn any_target_is_a_visit_or_a_clear_error(target in awkward_text()) {
        let line = RequestLine::parse(format!("GET {target}x HTTP/1.0").as_bytes()).unwrap();
        prop_assert!(line.target.bytes().all(|byte| byte.is_ascii_graphic()));
        let names = OwnNames { address: ([127, 0, 0, 1], 80).into(), others: &[] };
        if let Err(error) = Visit::read(&line.target, None, &names, BrowserCharset::UTF_8) {
            prop_assert!(matches!(error.kind(), ErrorKind::BadUrl | ErrorKind::SchemeNotAllowed));
        }
    }
}
