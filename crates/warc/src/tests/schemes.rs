//! Schemes other than HTTP.

use anyget::nntp::NntpOptions;
use anyget::{
    ByteStream, Context, EntryKind, Handler, Listing, Response, Result, Timestamp, Url, async_trait,
};
use anyget_testkit::{Article, Fault, FolderSetup, FtpMock, GopherMock, NntpMock};

use super::*;

#[tokio::test]
async fn every_scheme_replays_as_it_was_served() {
    let served = TempDir::new().unwrap();
    std::fs::write(served.path().join("a.txt"), "tides\n.\n..turn\n").unwrap();
    std::fs::write(served.path().join("b.bin"), noise(1, 300_000)).unwrap();
    let mocks = FolderSetup::new(served.path()).start().unwrap();
    let local = Url::from_file_path(served.path()).unwrap();
    let cases: [(&str, &[&str]); 7] = [
        ("file", &["/", "/a.txt"]),
        (
            "ftp",
            &["/", "/a.txt", "/a.txt;type=a", "/b.bin", "/absent"],
        ),
        (
            "gopher",
            &["/", "/0/a.txt", "/9/b.bin", "/0/absent", "/7/find"],
        ),
        ("http", &["/", "/a.txt", "/b.bin", "/absent"]),
        (
            "nntp",
            &["/", "/mock.files", "/mock.files/1", "/mock.files/9"],
        ),
        ("wais", &["/files", "/files?tides"]),
        ("z39.50s", &["/files", "/files/search?query=tides"]),
    ];
    let mut requests = Vec::new();
    for (scheme, paths) in cases {
        let base = mocks.url(scheme).unwrap_or_else(|| local.as_str().into());
        requests.extend(paths.iter().map(|path| request(base.clone() + path)));
    }
    let shelf = Shelf::new("a.warc.gz");
    let (plain, recording) = (Client::new(), shelf.recording());
    let mut live = Vec::new();
    while let Some(request) = requests.get(live.len()).cloned() {
        let seen = see(&recording, request.clone()).await;
        let unrecorded = see(&plain, request.clone()).await;
        assert_eq!(
            (&seen.bytes, &seen.entries),
            (&unrecorded.bytes, &unrecorded.entries)
        );
        let hits = seen.entries.iter().filter(|it| it.kind() == EntryKind::Hit);
        requests.extend(hits.map(|hit| Request::from(hit.url().unwrap())));
        live.push(seen);
    }
    assert_eq!(live.iter().filter(|seen| seen.failure.is_some()).count(), 4);
    assert!(live.len() >= 26, "the hits are fetched too");

    drop((mocks, served));
    let replaying = shelf.replaying();
    for (request, seen) in requests.into_iter().zip(live) {
        assert_eq!(see(&replaying, request.clone()).await, seen, "{request:?}");
    }
}

#[tokio::test]
async fn a_resource_has_the_servers_own_bytes_and_serves_raw_requests() {
    let (gopher, ftp) = (GopherMock::start(), FtpMock::start());
    gopher.text("/a", ".profile\r\n");
    let folder = b"-rw-r--r-- 1 ftp ftp 5 Nov 30  2011 caf\xe9\r\n";
    ftp.without("MLSD").listing("/", folder);
    let shelf = Shelf::new("a.warc");
    let client = shelf.recording();
    assert_eq!(
        see(&client, gopher.url("/0/a")).await.text(),
        ".profile\r\n"
    );
    assert_eq!(see(&client, ftp.url("/")).await.names(), ["café"]);

    let stored = shelf.records("resource");
    let raw = [&b"..profile\r\n.\r\n"[..], folder];
    assert_eq!([&stored[0].1, &stored[1].1], raw);
    assert_eq!(stored[0].0.get(field::PROTOCOL), Some("gopher"));
    let client = shelf.replaying();
    for (url, raw) in [gopher.url("/0/a"), ftp.url("/")].iter().zip(raw) {
        assert_eq!(see(&client, request(url).with_raw(true)).await.bytes, raw);
    }
    let cyrillic = request(ftp.url("/")).with_charset(anyget::Charset::from_label("cp1251"));
    assert_eq!(see(&client, cyrillic).await.names(), ["cafй"]);
}

fn newsgroup() -> NntpMock {
    let news = NntpMock::start();
    for subject in ["one", "two", "three"] {
        news.article("misc.test", Article::new(subject, "text\r\n"));
    }
    news
}

#[tokio::test]
async fn a_limited_listing_replays_only_within_its_limit() {
    let news = newsgroup();
    let newest = |count| request(news.url("/misc.test")).with_limit_for(EntryKind::Article, count);
    let shelf = Shelf::new("a.warc");
    let recording = shelf.recording();
    let live = see(&recording, newest(2)).await;
    assert_eq!((live.names(), live.is_cut), (vec!["two", "three"], true));

    let client = shelf.replaying();
    assert_eq!(see(&client, newest(2)).await, live);
    assert_eq!(see(&client, newest(1)).await.names(), ["three"]);
    let all = see(&client, news.url("/misc.test")).await;
    assert_eq!(all.kind(), Some(ErrorKind::CutShort));

    see(&recording, news.url("/misc.test")).await;
    see(&recording, newest(1)).await;
    let client = shelf.replaying();
    assert_eq!(see(&client, newest(2)).await, live);
    assert_eq!(see(&client, news.url("/misc.test")).await.entries.len(), 3);
}

#[tokio::test]
async fn a_mailbox_and_a_listing_of_one_url_are_kept_apart() {
    let news = newsgroup();
    let group = request(news.url("/misc.test"));
    let mailbox = (group.clone()).with_options(NntpOptions::new().with_mbox(true));
    let shelf = Shelf::new("a.warc");
    let recording = shelf.recording();
    let listed = see(&recording, group.clone()).await;
    let missing = see(&shelf.replaying(), mailbox.clone()).await;
    assert_eq!(missing.kind(), Some(ErrorKind::NotFound));

    let live = see(&recording, mailbox.clone()).await;
    assert!(live.text().starts_with("From "));
    assert_eq!(see(&shelf.replaying(), mailbox).await, live);
    assert_eq!(see(&shelf.replaying(), group).await, listed);
}

#[tokio::test]
async fn a_broken_transfer_is_marked_and_hides_no_whole_one() {
    let (ftp, content) = (FtpMock::start(), noise(2, 200_000));
    ftp.file("/a", &content)
        .fault(Fault::cut_after(70_000).on_data());
    let shelf = Shelf::new("a.warc");
    let (recording, url) = (shelf.recording(), &ftp.url("/a"));
    assert!(see(&recording, url).await.failure.is_some());
    assert!(shelf.records("resource")[0].0.is_partial());
    let replayed = see(&shelf.replaying(), url).await;
    assert_eq!(replayed.kind(), Some(ErrorKind::CutShort));
    assert!(replayed.bytes == content[..70_000]);

    ftp.clear_faults();
    let resumed = see(&recording, request(url).with_resume_from(70_000)).await;
    assert_eq!(resumed.metadata.unwrap().offset(), 0);
    drop(recording.open(url).await.unwrap());
    let later = Timestamp::from_date(9000, 1, 1);
    let unchanged = see(&recording, request(url).with_if_modified_since(later)).await;
    assert!(unchanged.metadata.unwrap().is_unchanged());

    let reasons = shelf.records("resource");
    let reasons: Vec<_> = reasons
        .iter()
        .map(|it| it.0.get(field::TRUNCATED))
        .collect();
    assert_eq!(reasons[1..], [None, Some("unspecified")]);
    assert_eq!(shelf.records("revisit").len(), 1);
    let replayed = see(&shelf.replaying(), url).await;
    assert!(replayed.failure.is_none() && replayed.bytes == content);
}

#[tokio::test]
async fn a_gopher_reply_that_was_dropped_never_replays_as_whole() {
    let gopher = GopherMock::start();
    gopher.file("/a", noise(3, 2_000_000));
    let shelf = Shelf::new("a.warc");
    let response = shelf.recording().open(gopher.url("/9/a")).await.unwrap();
    response.into_stream().unwrap().next_chunk().await.unwrap();
    let replayed = see(&shelf.replaying(), gopher.url("/9/a")).await;
    assert_eq!(replayed.kind(), Some(ErrorKind::CutShort));
}

#[tokio::test]
async fn a_range_replays_as_that_range_alone() {
    let ftp = FtpMock::start();
    ftp.file("/a", "0123456789");
    let part = |range: &str| request(ftp.url("/a")).with_range(range.parse().ok());
    let shelf = Shelf::new("a.warc");
    let recording = shelf.recording();
    for (range, bytes) in [("2-4", "234"), ("7-", "789")] {
        assert_eq!(see(&recording, part(range)).await.text(), bytes);
        assert_eq!(see(&shelf.replaying(), part(range)).await.text(), bytes);
    }
    let whole = see(&shelf.replaying(), ftp.url("/a")).await;
    assert_eq!(whole.kind(), Some(ErrorKind::NotFound));
    see(&recording, ftp.url("/a")).await;
    assert_eq!(see(&shelf.replaying(), part("-2")).await.text(), "89");
}

#[tokio::test]
async fn an_ftp_password_is_not_recorded() {
    let ftp = FtpMock::start();
    ftp.require_login("ann", "swordfish").file("/a", "text");
    let url = |login: &str, path| ftp.url(path).replace("://", &format!("://{login}@"));
    let shelf = Shelf::new("a.warc");
    let client = shelf.recording();
    for path in ["/", "/a", "/absent"] {
        see(&client, url("ann:swordfish", path)).await;
    }
    assert!(!shelf.text().contains("swordfish"));
    assert_eq!(
        see(&shelf.replaying(), url("ann", "/a")).await.text(),
        "text"
    );
}

/// It knows nothing of archives.
struct Outsider;

#[async_trait]
impl Handler for Outsider {
    fn schemes(&self) -> &[&str] {
        &["x-outside"]
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        let metadata =
            Metadata::new(request.url()).with_attribute("tags", vec!["a\r\nb".to_owned()]);
        let entries = ["a", "b", "c"].map(|name| Entry::new(EntryKind::File, name));
        Ok(match request.url().path() {
            "/" => Response::new(metadata, Listing::from_entries(entries).with_limit(2)),
            "/old" => Response::new(metadata, Redirect::to(request.url().join("a")?)),
            _ => Response::new(metadata, ByteStream::from_bytes("content")),
        })
    }
}

#[tokio::test]
async fn an_outside_handler_is_recorded_and_replayed() {
    let plain = Client::new().with_handler(Outsider);
    let shelf = Shelf::new("a.warc");
    let recording = Recorder::open(&shelf.path).unwrap().record(plain.clone());
    for path in ["/", "/old", "/a"] {
        let url = &format!("x-outside://host.example{path}");
        let expected = see(&plain, url).await;
        assert_eq!(expected.is_cut, path == "/");
        assert_eq!(see(&recording, url).await, expected);
        let replaying = Archive::open([&shelf.path]).unwrap().replay(plain.clone());
        assert_eq!(see(&replaying, url).await, expected);
        let other = see(&replaying, "x-outside://host.example/b").await;
        assert_eq!(other.kind(), Some(ErrorKind::NotFound));
    }
}
