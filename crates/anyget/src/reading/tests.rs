use std::time::Duration;

use futures_util::{StreamExt, stream};

use super::*;
use crate::{Bytes, Context, Format, Handler, Listing, Request, async_trait};

const PAGE: &str = "<title>T</title><p>One <a href=b>cat</a>.<h2 id=two>Two</h2><p>A dog.";
const KOREAN: &str = "대한민국의 문화 그리고 오랜 역사와 전통을 소개합니다.";

fn metadata(fragment: &str, media_type: &str) -> Metadata {
    let url = Url::parse(&format!("http://h.example/a#{fragment}")).unwrap();
    Metadata::new(&url).with_media_type(MediaType::parse(media_type))
}

fn chunks(content: &[u8], size: usize) -> impl futures_core::Stream<Item = Result<Bytes>> + use<> {
    let chunks = content.chunks(size).map(Bytes::copy_from_slice);
    stream::iter(chunks.map(Ok).collect::<Vec<_>>())
}

fn response(metadata: &Metadata, content: &[u8], size: usize) -> Response {
    Response::new(
        metadata.clone(),
        ByteStream::from_stream(chunks(content, size)),
    )
}

fn client() -> Client {
    Client::from_registry(Registry::new()).with_handler(Shouting)
}

fn form(form: Form) -> Reading {
    Reading::new().with_form(form)
}

async fn all(document: Document) -> Vec<u8> {
    document.into_stream().into_bytes(1 << 24).await.unwrap()
}

/// What is delivered, which must be the same however the content is split.
async fn bytes(
    metadata: Metadata,
    content: &[u8],
    reading: &Reading,
) -> Result<Vec<u8>, ErrorKind> {
    let mut results = Vec::new();
    for size in [usize::MAX, 1, 7] {
        results.push(
            match client()
                .read(response(&metadata, content, size), reading)
                .await
            {
                Ok(document) => Ok(all(document).await),
                Err(error) => Err(error.kind()),
            },
        );
    }
    assert!(
        results.iter().all(|result| *result == results[0]),
        "{results:?}"
    );
    results.remove(0)
}

async fn text(metadata: Metadata, content: impl AsRef<[u8]>, reading: &Reading) -> String {
    String::from_utf8(bytes(metadata, content.as_ref(), reading).await.unwrap()).unwrap()
}

/// Brings a format, and opens nothing.
struct Shouting;

#[async_trait]
impl Handler for Shouting {
    fn schemes(&self) -> &[&str] {
        &["shout"]
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        let metadata = Metadata::new(request.url()).with_media_type(MediaType::HTML);
        Ok(response(&metadata, PAGE.as_bytes(), 5))
    }

    fn formats(&self) -> Vec<Format> {
        let shout =
            |content: &[u8], _: &Metadata| Ok(String::from_utf8_lossy(content).to_uppercase());
        vec![Format::new(
            MediaType::from_static("application/x-shout"),
            shout,
        )]
    }
}

#[tokio::test]
async fn a_document_is_cut_at_its_anchor() {
    for (fragment, media_type, expected) in [
        ("two", "text/html", "<h2 id=two>Two</h2><p>A dog."),
        ("two", "", "<h2 id=two>Two</h2><p>A dog."),
        (":~:text=a%20dog", "application/xhtml+xml", "A dog."),
        (":~:text=one,cat", "text/html", "One <a href=b>cat"),
        ("char=1,6", "text/plain", "title"),
        ("char=1,6", "message/rfc822", "title"),
        ("char=1,6", "application/json", PAGE),
        ("two", "application/octet-stream", PAGE),
        ("two", "text/plain", PAGE),
        ("", "text/html", PAGE),
    ] {
        let cut = text(metadata(fragment, media_type), PAGE, &Reading::new()).await;
        assert_eq!(cut, expected, "#{fragment} in {media_type}");
    }
    assert_eq!(
        text(metadata("line=1", ""), "a\nb", &Reading::new()).await,
        "b"
    );
    assert_eq!(
        text(metadata("line=1", ""), "\0\nb", &Reading::new()).await,
        "\0\nb"
    );
    assert_eq!(text(metadata("line=1", ""), "", &Reading::new()).await, "");
}

#[tokio::test]
async fn the_anchor_is_reported_and_can_be_left_uncut() {
    let read = async |fragment, anchor| {
        let metadata = metadata(fragment, "text/html").with_size(PAGE.len() as u64);
        let reading = Reading::new().with_anchor(anchor);
        let document = client()
            .read(response(&metadata, PAGE.as_bytes(), 4), &reading)
            .await
            .unwrap();
        let start = document.anchor().map(|place| place.start());
        let facts = (
            start,
            document.missing_anchor().is_some(),
            document.metadata().size().is_some(),
        );
        (facts, all(document).await == PAGE.as_bytes())
    };
    assert_eq!(
        read("two", AnchorUse::Cut).await,
        ((Some(41), false, false), false)
    );
    assert_eq!(
        read("two", AnchorUse::Locate).await,
        ((Some(41), false, true), true)
    );
    assert_eq!(
        read("two", AnchorUse::Ignore).await,
        ((None, false, true), true)
    );
    assert_eq!(
        read("six", AnchorUse::Cut).await,
        ((None, true, true), true)
    );
}

#[tokio::test]
async fn a_required_anchor_must_be_there() {
    for form in [form(Form::Bytes), form(Form::Readable)] {
        let reading = form.with_required_anchor(true);
        for (fragment, media_type) in [
            ("six", "text/html"),
            ("two", "image/png"),
            (":~:text=a,b,c", "text/html"),
        ] {
            let result = bytes(metadata(fragment, media_type), PAGE.as_bytes(), &reading).await;
            assert_eq!(result, Err(ErrorKind::NotFound));
        }
        assert!(
            text(metadata("", "text/html"), PAGE, &reading)
                .await
                .contains("One")
        );
        let listing = Response::new(metadata("two", ""), Listing::from_entries([]));
        let error = client().read(listing, &reading).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
    }
}

#[tokio::test]
async fn the_charset_is_declared_marked_or_detected() {
    let html = format!("{}<p>{KOREAN}", "<p>ASCII".repeat(300));
    let tail = &KOREAN[KOREAN.find("문화").unwrap()..];
    let url = || metadata(":~:text=문화", "text/html");
    let (bom, meta) = (
        format!("\u{feff}{html}"),
        format!("<meta charset=euc-kr>{html}"),
    );
    for (metadata, charset, html) in [
        (url(), Charset::UTF_8, &html),
        (url(), Charset::EUC_KR, &html),
        (url(), Charset::EUC_KR, &meta),
        (url().with_charset(Charset::EUC_KR), Charset::EUC_KR, &html),
        (url(), Charset::UTF_16LE, &html),
        (url(), Charset::UTF_16BE, &html),
        (
            url().with_charset(Charset::UTF_16LE),
            Charset::UTF_16BE,
            &bom,
        ),
        (
            url().with_charset(Charset::WINDOWS_1252),
            Charset::UTF_8,
            &bom,
        ),
    ] {
        let content = charset.encode(html);
        let exact = bytes(metadata.clone(), &content, &Reading::new()).await;
        assert_eq!(exact.unwrap(), *charset.encode(tail), "{charset}");
        assert_eq!(text(metadata, content, &form(Form::Utf8)).await, tail);
    }
}

#[tokio::test]
async fn the_callers_charset_beats_the_servers() {
    let declared = metadata("", "text/plain").with_charset(Charset::UTF_8);
    let reading = form(Form::Utf8).with_charset(Charset::CP437);
    assert_eq!(text(declared, b"caf\x82\r\n", &reading).await, "café\r\n");
    let reading = form(Form::Utf8).with_charset(Charset::UTF_16LE);
    assert_eq!(
        text(metadata("char=1", ""), b"\xfe\xff\0a\0b", &reading).await,
        "b"
    );
}

#[tokio::test]
async fn printable_text_is_harmless_and_highlighted() {
    let reading = form(Form::Printable).with_highlight("[", "]");
    let content = "a\r\n\x1b[2J b\r\nc\u{9b}";
    assert_eq!(
        text(metadata(":~:text=b%20c", "text/plain"), content, &reading).await,
        "[b\nc]�"
    );
    let whole = text(
        metadata(":~:text=b", "text/plain"),
        content,
        &reading.with_anchor(AnchorUse::Locate),
    )
    .await;
    assert_eq!(whole, "a\n␛[2J [b]\nc�");
}

#[tokio::test]
async fn binary_data_is_never_converted() {
    for (media_type, content) in [
        ("image/gif", &b"GIF89a\x01\0\x01\0\x80"[..]),
        ("application/pdf", b"%PDF-1.4\n%\xe2\xe3\xcf\xd3\n"),
        ("text/plain", b"\x7fELF\x02\x01\x01\0\0\0\xff"),
        ("", b"\x1f\x8b\x08\0"),
    ] {
        let read = async |to| bytes(metadata("", media_type), content, &form(to)).await;
        assert_eq!(
            read(Form::Readable).await,
            Err(ErrorKind::Write),
            "{media_type}"
        );
        assert_eq!(read(Form::Utf8).await.unwrap(), content);
    }
    let stray = "One zero byte\0 does not make a file binary.";
    let shown = text(metadata("", ""), stray, &form(Form::Readable)).await;
    assert_eq!(shown, stray.replace('\0', "␀"));
    let misnamed = metadata("", "application/octet-stream");
    assert_eq!(
        text(misnamed, "READ ME", &form(Form::Readable)).await,
        "READ ME"
    );
}

#[cfg(feature = "render")]
#[tokio::test]
async fn html_is_laid_out_from_its_anchor() {
    let reading = form(Form::Readable).with_highlight("[", "]");
    let read = async |fragment| text(metadata(fragment, "text/html"), PAGE, &reading).await;
    assert_eq!(read("").await, "One cat.\n\nTwo\n---\n\nA dog.\n");
    assert_eq!(read("two").await, "Two\n---\n\nA dog.\n");
    assert_eq!(read(":~:text=DOG").await, "[dog].\n");

    let response = response(&metadata("", "text/html"), PAGE.as_bytes(), 9);
    let document = client().read(response, &reading).await.unwrap();
    assert_eq!(document.metadata().media_type(), Some(&MediaType::TEXT));
    assert_eq!(document.page().unwrap().links()[0].range(), 4..7);
}

#[tokio::test]
async fn a_format_makes_its_type_readable_up_to_a_limit() {
    let shout = metadata("line=1", "application/x-shout");
    assert_eq!(
        text(shout.clone(), "a\nb\x1b", &form(Form::Readable)).await,
        "B␛"
    );
    assert_eq!(
        text(shout.clone(), "a\nb", &form(Form::Printable)).await,
        "a\nb"
    );

    let endless = stream::repeat(Ok(Bytes::from(vec![b'a'; 1 << 20])));
    let response = Response::new(shout, ByteStream::from_stream(endless));
    let error = client()
        .read(response, &form(Form::Readable))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
}

#[tokio::test(start_paused = true)]
async fn output_begins_while_the_server_stalls() {
    for (fragment, media_type, sent, expected) in [
        ("b", "text/html", "<p>é<p id=b>x", "<p id=b>x"),
        (":~:text=b", "", "a b c", "b c"),
        ("line=1,2", "text/plain", "a\nb\n", "b\n"),
    ] {
        let stalling = chunks(sent.as_bytes(), 99).chain(stream::pending());
        let response = Response::new(
            metadata(fragment, media_type),
            ByteStream::from_stream(stalling),
        );
        let first = async {
            let document = client().read(response, &Reading::new()).await?;
            document.into_stream().next_chunk().await
        };
        let first = tokio::time::timeout(Duration::from_secs(1), first).await;
        assert_eq!(first.unwrap().unwrap().unwrap(), expected);
    }
}

#[tokio::test(start_paused = true)]
async fn a_pause_inside_a_character_does_not_spoil_the_charset() {
    let slow = chunks("문화".as_bytes(), 1).then(|chunk| async {
        tokio::time::sleep(Duration::from_secs(1)).await;
        chunk
    });
    let response = Response::new(metadata("", "text/plain"), ByteStream::from_stream(slow));
    let document = client().read(response, &form(Form::Utf8)).await.unwrap();
    assert_eq!(all(document).await, "문화".as_bytes());
}

#[tokio::test]
async fn a_broken_transfer_is_an_error_before_or_after_the_anchor() {
    for fragment in ["two", "six"] {
        let broken = stream::iter([Err(Error::new(ErrorKind::CutShort, "cut"))]);
        let stream = ByteStream::from_stream(chunks(PAGE.as_bytes(), 9).chain(broken));
        let whole = async {
            let response = Response::new(metadata(fragment, "text/html"), stream);
            let document = client().read(response, &form(Form::Utf8)).await?;
            document.into_stream().into_bytes(999).await
        };
        assert_eq!(whole.await.unwrap_err().kind(), ErrorKind::CutShort);
    }
}

#[tokio::test]
async fn what_is_held_back_survives_the_file_and_the_lack_of_one() {
    let folder = tempfile::tempdir().unwrap();
    let content: String = (0..100_000).map(|line| format!("{line}\n")).collect();
    let read = async |fragment, in_all, name| {
        let metadata = metadata(fragment, "text/plain");
        let reader = Reader {
            url: metadata.url(),
            registry: &Registry::new(),
            reading: &Reading::new(),
            limits: SpoolLimits {
                in_memory: 1000,
                in_all,
                folder: folder.path().join(name),
            },
        };
        let document = reader
            .read(response(&metadata, content.as_bytes(), 900))
            .await
            .unwrap();
        let is_missing = document.missing_anchor().is_some();
        (is_missing, String::from_utf8(all(document).await).unwrap())
    };
    assert!(
        read("line=2,99999", u64::MAX, "").await == (false, content[4..content.len() - 6].into())
    );
    assert!(read("missing", u64::MAX, "").await == (true, content.clone()));
    assert!(read("line=99999", 300_000, "").await == (true, content.clone()));
    assert!(read("line=99999", u64::MAX, "absent").await == (true, content.clone()));
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_blocking_client_reads_too() {
    let client = crate::blocking::Client::from_async(client()).unwrap();
    let response = client.open("shout://h.example/#:~:text=dog").unwrap();
    let document = client.read(response, &form(Form::Utf8)).unwrap();
    assert_eq!(document.anchor().unwrap().matched(), Some(65..68));
    assert_eq!(
        std::io::read_to_string(document.into_stream()).unwrap(),
        "dog."
    );
}

#[tokio::test(start_paused = true)]
async fn nothing_is_held_back_for_an_anchor_that_no_document_could_have() {
    for (fragment, media_type) in [
        ("two", "text/plain"),
        ("line=9,2", "text/plain"),
        (":~:text=a,b,c", "text/html"),
    ] {
        let endless = chunks(PAGE.as_bytes(), usize::MAX).chain(stream::pending());
        let response = Response::new(
            metadata(fragment, media_type),
            ByteStream::from_stream(endless),
        );
        let (client, reading) = (client(), Reading::new());
        let read = tokio::time::timeout(Duration::from_secs(60), client.read(response, &reading));
        let document = read.await.expect(fragment).unwrap();
        assert!(document.missing_anchor().is_some());
        assert_eq!(
            document.into_stream().next_chunk().await.unwrap().unwrap(),
            PAGE
        );
    }
}

/// A file of art with a SAUCE record and one line of comment.
pub(crate) fn with_sauce(content: &[u8], font: &str) -> Vec<u8> {
    let comment = format!("\x1aCOMNT{:64}", "Greets to all");
    let names = format!("SAUCE00{:35}{:20}{:20}19960430", "Tides", "ann", "");
    let numbers = b"\0\0\0\0\x01\x01\x50\0\x02\0\0\0\0\0\x01\0";
    let font = format!("{font:\0<22}");
    [
        content,
        comment.as_bytes(),
        names.as_bytes(),
        numbers,
        font.as_bytes(),
    ]
    .concat()
}

#[tokio::test]
async fn art_has_its_glyphs_and_its_sauce_record_is_metadata() {
    let art = with_sauce(b"\x01\x03\x10\x1f\x7f \x9b\r\n", "IBM VGA");
    let plain = || metadata("", "text/plain");
    assert_eq!(
        text(plain(), &art, &form(Form::Readable)).await,
        "☺♥►▼⌂ ¢\n"
    );
    assert_eq!(
        text(metadata("", ""), &art, &form(Form::Utf8)).await,
        "☺♥►▼⌂ ¢\r\n"
    );
    assert_eq!(bytes(plain(), &art, &form(Form::Bytes)).await.unwrap(), art);
    for (font, content, shown) in [
        ("IBM VGA 850", &b"\x9b"[..], "ø"),
        ("Amiga Topaz 1", b"\xaf", "¯"),
        ("IBM VGA", "▓▒".as_bytes(), "▓▒"),
    ] {
        assert_eq!(
            text(plain(), with_sauce(content, font), &form(Form::Readable)).await,
            shown
        );
    }

    let long = with_sauce(&b"\x1b[1m\x04\xdc\xdf\r\n".repeat(500), "IBM VGA");
    let reading = form(Form::Readable);
    let document = client()
        .read(response(&plain(), &long, 100), &reading)
        .await
        .unwrap();
    let json = crate::ListingFormat::metadata_json(document.metadata());
    let facts = r#"{"title":"Tides","author":"ann","created":"1996-04-30","columns":80,"lines":2,"font":"IBM VGA","comments":["Greets to all"]}"#;
    assert!(json.contains(facts), "{json}");
    assert_eq!(all(document).await, "␛[1m♦▄▀\n".repeat(500).as_bytes());
}

#[tokio::test]
async fn only_a_record_at_the_very_end_is_left_out() {
    let prose = "COMNT and SAUCE00 start a record. S".repeat(60);
    let plain = || metadata("", "text/plain");
    let reading = form(Form::Utf8);
    assert_eq!(text(plain(), &prose, &reading).await, prose);
    assert_eq!(
        text(plain(), with_sauce(prose.as_bytes(), ""), &reading).await,
        prose
    );
}

#[tokio::test]
async fn a_record_that_was_sent_as_lines_is_left_out_too() {
    let art = [&with_sauce(b"art\r\n", "")[..], b"\r\n"].concat();
    let shown = text(metadata("", "text/plain"), art, &form(Form::Readable)).await;
    assert_eq!(shown, "art\n");
}
