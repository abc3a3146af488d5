use futures_util::{FutureExt, StreamExt, stream};

use super::*;
use crate::text::Repertoire;
use crate::{
    ByteStream, Bytes, Entry, EntryKind, ErrorKind, Listing, MediaType, Registry, Timestamp,
};

fn url(text: &str) -> Url {
    Url::parse(text).unwrap()
}

async fn view_of(metadata: Metadata, body: impl Into<Body>, options: &ViewOptions) -> View {
    let client = Client::from_registry(Registry::new());
    client
        .view(Response::new(metadata, body), options)
        .await
        .unwrap()
}

async fn document(
    media_type: MediaType,
    fragment: &str,
    content: &str,
    options: &ViewOptions,
) -> View {
    let metadata = Metadata::new(&url(&format!("http://h.example/d/a#{fragment}")));
    let chunks = content
        .as_bytes()
        .chunks(5)
        .map(|chunk| Ok(Bytes::copy_from_slice(chunk)));
    let stream = ByteStream::from_stream(stream::iter(chunks.collect::<Vec<_>>()));
    view_of(metadata.with_media_type(media_type), stream, options).await
}

async fn listing(at: &str, entries: Vec<Entry>, options: &ViewOptions) -> Vec<String> {
    drawn(
        view_of(
            Metadata::new(&url(at)),
            Listing::from_entries(entries),
            options,
        )
        .await,
    )
    .await
}

async fn lines(mut view: View) -> Vec<Line> {
    let mut lines = Vec::new();
    while let Some(line) = view.next_line().await.unwrap() {
        lines.push(line);
    }
    lines
}

/// The lines, with `*bold*`, `~dim~`, `{matched}` and `[links]1` marked.
async fn drawn(view: View) -> Vec<String> {
    let span = |span: Span<'_>| {
        let mut text = span.text().to_owned();
        for (style, before, after) in [
            (Style::BOLD, '*', '*'),
            (Style::DIM, '~', '~'),
            (Style::MATCHED, '{', '}'),
        ] {
            if span.style().contains(style) {
                text = format!("{before}{text}{after}");
            }
        }
        span.link()
            .map_or(text.clone(), |link| format!("[{text}]{}", link.number()))
    };
    lines(view)
        .await
        .iter()
        .map(|line| line.spans().map(span).collect())
        .collect()
}

fn article(number: u64, parents: &[u64]) -> Entry {
    let id = |number: &u64| format!("<{number}@h>");
    Entry::new(EntryKind::Article, format!("No. {number}"))
        .with_value(attribute::MESSAGE_ID, id(&number))
        .with_value(
            attribute::REFERENCES,
            parents.iter().map(id).collect::<Vec<_>>(),
        )
}

#[tokio::test]
async fn a_page_has_styles_links_and_the_match_line_by_line() {
    let html = "<title>A\ttitle</title><ul><li>Go <a href='http://['>no</a> <a href=b>to <b>the next</b> page</a> or <a href=/c>c</a>";
    let options = ViewOptions::new().with_width(20);
    let view = document(MediaType::HTML, ":~:text=the,page", html, &options).await;
    assert_eq!(view.title(), Some("A title"));
    assert_eq!(
        drawn(view).await,
        [
            "  * Go no [to ]2[{*the*}]2",
            "    [{*next*}]2[{ page}]2 or [c]3"
        ]
    );
    let lines = lines(document(MediaType::HTML, "", html, &options).await).await;
    let urls: Vec<_> = lines[1]
        .links()
        .iter()
        .map(|link| link.url().as_str())
        .collect();
    assert_eq!(urls, ["http://h.example/d/b", "http://h.example/c"]);
}

#[tokio::test]
async fn anchors_are_on_their_lines_even_past_the_last() {
    let html = "<p id=a>one <a name=b>two</a><p>three<a name=end></a>";
    for (fragment, place) in [("b", (0, 4)), ("end", (3, 0))] {
        let lines =
            lines(document(MediaType::HTML, fragment, html, &ViewOptions::new()).await).await;
        let numbered = || lines.iter().enumerate();
        let starts = numbered().filter_map(|(row, line)| Some((row, line.fragment_start()?)));
        assert_eq!(starts.collect::<Vec<_>>(), [place]);
        let anchors = numbered()
            .flat_map(|(row, line)| line.anchors().map(move |(name, at)| (name, row, at)));
        assert_eq!(
            anchors.collect::<Vec<_>>(),
            [("a", 0, 0), ("b", 0, 4), ("end", 3, 0)]
        );
    }
    let view = document(MediaType::HTML, "none", html, &ViewOptions::new()).await;
    assert_eq!(view.missing_anchor().unwrap().kind(), ErrorKind::NotFound);
}

#[tokio::test]
async fn a_long_base_cannot_blow_the_links_of_a_page_up() {
    let html = format!(
        "<base href=/{}/>{}",
        "a".repeat(60_000),
        "<a href=b>b</a>".repeat(1200)
    );
    let mut view = document(MediaType::HTML, "", &html, &ViewOptions::new()).await;
    assert_eq!(view.next_line().await.unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(view.next_line().await.unwrap(), None);
}

#[tokio::test]
async fn plain_text_has_its_urls_as_links_and_no_control_character() {
    let text = "é\t\x1b[1m big\x1b[0m\x1b[3Ccat\x07\r\n\r\nsat <URL:ftp://f.example/a>, news:a.b.";
    let view = document(
        MediaType::TEXT,
        ":~:text=big,sat",
        text,
        &ViewOptions::new(),
    )
    .await;
    assert_eq!(
        drawn(view).await,
        [
            "é       * *{*big*}{   cat␇}",
            "",
            "{sat} <[URL:ftp://f.example/a]1>, [news:a.b]2."
        ]
    );
    for (fragment, row) in [("line=0", 0), ("line=1", 1), ("line=9", 2)] {
        let lines =
            lines(document(MediaType::TEXT, fragment, "a\nb\n", &ViewOptions::new()).await).await;
        assert_eq!(
            lines
                .iter()
                .position(|line| line.fragment_start() == Some(0)),
            Some(row)
        );
    }
}

#[tokio::test]
async fn an_endless_line_comes_in_parts() {
    let text = "語".repeat(30_000);
    let parts = lines(document(MediaType::TEXT, "", &text, &ViewOptions::new()).await).await;
    assert_eq!(
        parts
            .iter()
            .map(|part| part.text().len())
            .collect::<Vec<_>>(),
        [65_538, 24_462]
    );
    assert_eq!(parts.iter().map(Line::text).collect::<String>(), text);
}

#[tokio::test(start_paused = true)]
async fn lines_come_as_they_arrive_and_a_cancelled_wait_loses_nothing() {
    let (sender, mut receiver) = tokio::sync::mpsc::unbounded_channel();
    let stream = ByteStream::from_stream(stream::poll_fn(move |cx| receiver.poll_recv(cx)));
    sender.send(Ok(Bytes::from("one\ntw"))).unwrap();
    let mut view = view_of(
        Metadata::new(&url("gopher://h.example/0a")),
        stream,
        &ViewOptions::new(),
    )
    .await;
    assert_eq!(view.next_line().await.unwrap().unwrap().text(), "one");
    assert!(view.next_line().now_or_never().is_none());

    sender.send(Ok(Bytes::from("o"))).unwrap();
    sender
        .send(Err(Error::new(ErrorKind::CutShort, "cut")))
        .unwrap();
    assert_eq!(view.next_line().await.unwrap().unwrap().text(), "two");
    assert_eq!(
        view.next_line().await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn a_listing_is_linked_or_printed() {
    let link = || url("gopher://h.example/0a");
    let entries = vec![
        Entry::new(EntryKind::Info, "\x1b[1m/\\"),
        Entry::new(EntryKind::File, "Notes")
            .with_url(link())
            .with_media_type(MediaType::TEXT),
        Entry::new(EntryKind::Hit, "Tides")
            .with_url(link())
            .with_size(2048)
            .with_value(attribute::SCORE, 900),
        Entry::new(EntryKind::Group, "a.b").with_value(attribute::DESCRIPTION, "Beans".to_owned()),
        article(7, &[])
            .with_value(attribute::NUMBER, 7)
            .with_value(
                attribute::AUTHOR,
                "Ann Lee-Featherstonehaugh <a@h>".to_owned(),
            )
            .with_modified(Timestamp::from_unix(86_400)),
    ];
    let group = format!("{:34}~Beans~", "a.b");
    assert_eq!(
        listing("gopher://h.example/", entries.clone(), &ViewOptions::new()).await,
        [
            "         */\\*",
            "~   text~  [*Notes*]1",
            "[Tides]2  ~score 900, 2.00 KiB~",
            &group,
            "No. 7  ~Ann Lee-Featherstonehaugh <a@h>, 1970-01-02~",
        ]
    );
    let printed = ViewOptions::new().with_listing_layout(ListingLayout::Printed);
    assert_eq!(
        listing("gopher://h.example/", entries, &printed).await,
        [
            "         ␛[1m/\\",
            "~   file~  [*Notes*]1",
            "         ~gopher://h.example/0a~",
            "~    900~  [*Tides*]2",
            "         ~gopher://h.example/0a~",
            &group,
            "      7  ~1970-01-02~  Ann Lee-Featherston…  No. 7",
        ]
    );
}

#[tokio::test]
async fn a_folder_has_dates_sizes_and_targets() {
    let entries = vec![
        Entry::new(EntryKind::File, "a")
            .with_size(1023)
            .with_modified(Timestamp::from_unix(60)),
        Entry::new(EntryKind::Directory, "b")
            .with_size(512)
            .with_url(url("ftp://h.example/b/")),
        Entry::new(EntryKind::Link, "c")
            .with_size(u64::MAX)
            .with_value(attribute::TARGET, "a".to_owned()),
    ];
    assert_eq!(
        listing("ftp://h.example/", entries, &ViewOptions::new()).await,
        [
            "~1970-01-01 00:01~       1023 B  a",
            "                               [*b/*]1",
            "                    16.00 EiB  c -> a",
        ]
    );
}

#[tokio::test]
async fn replies_stand_under_their_articles_within_the_memory_given() {
    let articles = || {
        vec![
            article(1, &[3]),
            article(2, &[]),
            article(3, &[1, 9]),
            article(4, &[1, 3]),
        ]
    };
    for (memory, expected) in [
        (1 << 20, ["No. 1", "  No. 3", "    No. 4", "No. 2"]),
        (3000, ["No. 1", "  No. 3", "No. 2", "No. 4"]),
        (0, ["No. 1", "No. 2", "No. 3", "No. 4"]),
    ] {
        let options = ViewOptions::new().with_threads(memory);
        assert_eq!(listing("news:a.b", articles(), &options).await, expected);
    }

    let broken = stream::iter(articles())
        .map(Ok)
        .chain(stream::iter([Err(Error::new(ErrorKind::CutShort, "cut"))]));
    let options = ViewOptions::new().with_threads(1 << 20);
    let mut view = view_of(
        Metadata::new(&url("news:a.b")),
        Listing::from_stream(broken),
        &options,
    )
    .await;
    for depth in [0, 1, 2, 0] {
        assert_eq!(view.next_line().await.unwrap().unwrap().depth(), depth);
    }
    assert_eq!(
        view.next_line().await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn everything_is_transliterated_and_no_link_is_changed_by_it() {
    let ascii = ViewOptions::new().with_repertoire(Repertoire::ASCII);
    let page = document(
        MediaType::HTML,
        "",
        "<title>Œuvre</title>5 <a href=é>€</a>",
        &ascii,
    )
    .await;
    assert_eq!(page.title(), Some("OEuvre"));
    assert_eq!(drawn(page).await, ["5 [EUR]1"]);

    let text = "€ café http://h.example/é http://h.example/한 http://h.example/a";
    assert_eq!(
        drawn(document(MediaType::TEXT, ":~:text=cafe", text, &ascii).await).await,
        ["EUR {cafe} http://h.example/e http://h.example/? [http://h.example/a]1"]
    );
    let menu = vec![Entry::new(EntryKind::Info, "╔═╗")];
    assert_eq!(
        listing("gopher://h.example/", menu, &ascii).await,
        ["         +=+"]
    );
}

#[test]
fn up_leads_to_what_holds_a_resource() {
    for (from, to) in [
        ("ftp://ann@h/a/b;type=a#x", "ftp://ann@h/a/"),
        ("ftp://h/a/", "ftp://h/"),
        ("ftp://h/", ""),
        ("file:///a", "file:///"),
        ("http://h/a/b?q", "http://h/a/b"),
        ("http://h", ""),
        ("gopher://h/0/a/b.txt", "gopher://h/1/a"),
        ("gopher://h/1/a/", "gopher://h/1"),
        ("gopher://h/7find%09a/b", "gopher://h/1"),
        ("gopher://h/1/", ""),
        ("gopher://h", ""),
        ("nntp://h/a.b/3", "nntp://h/a.b"),
        ("nntp://h/a.b/3-9", "nntp://h/a.b"),
        ("news://h/a.b/", "news://h/"),
        ("news://h/a.*", ""),
        ("news://h/a/b@c", ""),
        ("wais://h/db?tea", "wais://h/db"),
        ("wais://h/db/TEXT/1", "wais://h/db"),
        ("wais://h/db", ""),
        (
            "z39.50s://h/db/search?query=a&record=3",
            "z39.50s://h/db/search?query=a",
        ),
        ("z39.50s://h/db/search?query=a", "z39.50s://h/db"),
        ("z39.50r://h/db?7", "z39.50s://h/db"),
    ] {
        let up = navigation::up(&url(from));
        assert_eq!(up.as_ref().map_or("", Url::as_str), to, "{from}");
    }
}

#[tokio::test]
async fn colours_last_from_line_to_line() {
    let art = "\x1b[1;31;44ma\nb\x1b[22;7mc\x1b[;38;5;208md\x1b[48;2;255;0;0me\x1b[mf";
    let view = document(MediaType::TEXT, "", art, &ViewOptions::new()).await;
    let lines = lines(view).await;
    let spans = lines.iter().flat_map(Line::spans);
    assert_eq!(
        spans
            .map(|span| (span.text(), span.foreground(), span.background()))
            .collect::<Vec<_>>(),
        [
            ("a", Some(9), Some(4)),
            ("b", Some(9), Some(4)),
            ("c", Some(4), Some(1)),
            ("d", Some(208), None),
            ("e", Some(208), Some(196)),
            ("f", None, None),
        ]
    );
}

#[tokio::test]
async fn numbers_in_the_text_are_those_of_the_links() {
    let options = ViewOptions::new().with_link_numbers(true);
    let text = document(MediaType::TEXT, "", "| news:a.b | news:c |", &options).await;
    assert_eq!(
        drawn(text).await,
        ["| [news:a.b]1 | [news:c]2 |~ [1]~~ [2]~"]
    );
    let page = document(MediaType::HTML, "", "<a href=b>B</a> <isindex>", &options).await;
    assert_eq!(drawn(page).await, ["[B]1[1] [[search]]2[2]"]);
}

#[tokio::test]
async fn a_search_knows_its_words_and_a_hit_its_author_and_year() {
    let hit = Entry::new(EntryKind::Hit, "Tides")
        .with_value(attribute::AUTHOR, "Moon".to_owned())
        .with_value(attribute::YEAR, 1991);
    for (layout, line) in [
        (ListingLayout::Linked, "Tides  ~Moon, 1991~"),
        (ListingLayout::Printed, "~    hit~  Tides  ~Moon, 1991~"),
    ] {
        let options = ViewOptions::new().with_listing_layout(layout);
        assert_eq!(
            listing("z39.50s://h/db", vec![hit.clone()], &options).await,
            [line]
        );
    }
    for (at, words, first) in [
        ("gopher://h/7/find%09neap%20tide", Some("neap tide"), 1),
        ("wais://h/db?neap+tide&start=51", Some("neap tide"), 51),
        (
            "z39.50s://h/db/search?query=neap%20tide&start=3&rs=xml",
            Some("neap tide"),
            3,
        ),
        ("gopher://h/1/a?b", None, 1),
    ] {
        let view = view_of(
            Metadata::new(&url(at)),
            Listing::empty(),
            &ViewOptions::new(),
        )
        .await;
        assert_eq!(
            (view.search_words().as_deref(), view.first_hit()),
            (words, first)
        );
    }
}
