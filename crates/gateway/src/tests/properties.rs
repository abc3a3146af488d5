use std::sync::LazyLock;

use anyget::text::markup::{Token, tokenize};
use anyget::view::ViewOptions;
use anyget::{
    Body, ByteStream, Charset, Client, Entry, EntryKind, Error, ErrorKind, Listing, MediaType,
    Metadata, Response, Source as _, Url,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::BrowserCharset;
use crate::links::{Links, Mode};
use crate::pages::{self, DocumentPage, ListingPage, Navigation};
use crate::request_line::RequestLine;
use crate::rewrite::{Source, rewrite};
use crate::route::{OwnNames, Route};

static CLIENT: LazyLock<Client> = LazyLock::new(Client::new);

/// Text that is rich in what means something to HTML, a URL or a terminal.
fn awkward_text() -> impl Strategy<Value = String> {
    let pieces = "<zz>|\" zz=|<a href=|<p id=é>|<noframes>|</|https://h/|news:|/.anyget/|/fetch\\?url=\
        |&#60;|&lt;zz|＜zz|\x1b\\[|[<>\"'&#%?/ \n\té한]|\\PC";
    proptest::string::string_regex(&format!("({pieces}){{0,24}}")).unwrap()
}

/// Each kind of page that the gateway makes, with `text` wherever a server has a say.
async fn every_page(text: &str, url: &Url, mode: Mode) -> anyget::Result<String> {
    let links = Links {
        client: CLIENT.clone(),
        page: url.into(),
        mode,
    };
    let view = async |media_type, body: Body| {
        let metadata = Metadata::new(url)
            .with_media_type(media_type)
            .with_attribute("subject", text);
        CLIENT
            .view(
                Response::new(metadata, body),
                &ViewOptions::new().with_width(20),
            )
            .await
    };
    let error = Error::new(ErrorKind::Server, text)
        .with_reply(1, text)
        .with_url(url);
    let mut html = pages::error(
        hyper::StatusCode::BAD_GATEWAY,
        &error,
        Some(text),
        mode,
        |_| None,
    );
    for media_type in [MediaType::TEXT, MediaType::HTML] {
        let body = ByteStream::from_bytes(text.to_owned()).into();
        html += &DocumentPage::new(
            view(media_type, body).await?,
            &Navigation::default(),
            links.clone(),
        )
        .whole()
        .await?;
    }
    use EntryKind::{Article, File, Group, Hit, Info, Search};
    let entries = [File, Info, Search, Group, Article, Hit].map(|kind| {
        let entry = Entry::new(kind, text).with_url(url.clone());
        let facts = ["author", "description", "target"].into_iter();
        Ok(facts.fold(entry, |entry, name| entry.with_attribute(name, text)))
    });
    let entries = futures_util::stream::iter(entries.into_iter().chain([Err(error)]));
    let listing = view(MediaType::TEXT, Listing::from_stream(entries).into()).await?;
    let mut page = ListingPage::open(listing, links).await?;
    while let Some(piece) = page.next().await? {
        html += &piece;
    }
    Ok(html)
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_servers_text_stays_text_in_every_page(text in awkward_text(), is_proxy: bool, is_folder: bool) {
        let mode = if is_proxy { Mode::Proxy } else { Mode::Site };
        let url = Url::parse(if is_folder { "ftp://h/" } else { "gopher://h/" }).unwrap().with_path(&text).with_query(Some(&text));
        let url = url.with_fragment(Some("é"));
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
        let html = runtime.block_on(every_page(&text, &url, mode)).unwrap();
        let html = String::from_utf8(BrowserCharset::ASCII.encode_html(html)).unwrap();
        prop_assert!(!html.contains("<zz") && !html.contains("\" zz=") && !html.contains('\x1b'));
    }

    #[test]
    fn any_page_can_be_rewritten(html in awkward_text()) {
        let url = &Url::parse("https://h/").unwrap();
        let links = Links { client: CLIENT.clone(), page: url.into(), mode: Mode::Proxy };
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
        if let Err(error) = Route::read(&line.target, None, &names, BrowserCharset::UTF_8) {
            prop_assert!(matches!(error.kind(), ErrorKind::BadUrl | ErrorKind::SchemeNotAllowed));
        }
    }
}
