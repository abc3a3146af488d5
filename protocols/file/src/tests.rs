use std::fs;
use std::path::Path;

use anyget_core::{
    Body, ByteRange, Capability, Context, Entry, EntryKind, ErrorKind, Handler, MediaType, Request,
    Response, Result, Url,
};
use anyget_testkit::Conformance;
use tempfile::{TempDir, tempdir};

use crate::FileHandler;

const LARGE: usize = 700_000;

fn request(path: &Path) -> Request {
    Request::new(Url::from_file_path(path).unwrap())
}

async fn open(request: Request) -> Result<Response> {
    FileHandler::new().open(request, &Context::new()).await
}

async fn bytes(response: Response) -> Result<Vec<u8>> {
    response.into_stream()?.into_bytes(usize::MAX).await
}

async fn read(request: Request) -> Vec<u8> {
    bytes(open(request).await.unwrap()).await.unwrap()
}

async fn list(request: Request) -> Vec<Entry> {
    let listing = open(request).await.unwrap().into_listing().unwrap();
    listing.into_entries().await.unwrap()
}

fn folder_with(name: &str, content: &[u8]) -> TempDir {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join(name), content).unwrap();
    folder
}

fn pattern(length: usize) -> Vec<u8> {
    (0..length).map(|at| (at % 251) as u8).collect()
}

#[tokio::test]
async fn it_conforms() {
    let folder = folder_with("a.bin", &pattern(LARGE));
    fs::write(folder.path().join("b.txt"), "Hello").unwrap();
    let url = |name| request(&folder.path().join(name)).url().to_string();
    Conformance::new(FileHandler::new())
        .stream(&url("a.bin"), pattern(LARGE))
        .stream(&url("b.txt"), "Hello")
        .listing(&url(""), ["a.bin", "b.txt"])
        .missing(&url("absent"))
        .run()
        .await;
}

#[tokio::test]
async fn every_local_spelling_opens_the_file() {
    let folder = folder_with("a b+c#.txt", b"hello");
    let path = format!(
        "{}/a%20b+c%23.txt?x=1#top",
        request(folder.path()).url().path()
    );
    let own_name = format!(
        "//{}",
        gethostname::gethostname().to_string_lossy().to_uppercase()
    );
    for authority in [
        "",
        "//",
        "///",
        "//localhost",
        "//LOCALHOST",
        "//127.0.0.1",
        "//[::1]",
        &own_name,
    ] {
        let response = open(format!("file:{authority}{path}").parse().unwrap())
            .await
            .unwrap();
        assert_eq!(
            response.metadata().media_type(),
            Some(&MediaType::TEXT),
            "{authority}"
        );
        assert_eq!(response.metadata().size(), Some(5));
        assert_eq!(bytes(response).await.unwrap(), b"hello");
    }
}

#[tokio::test]
async fn another_host_a_port_or_a_user_means_ftp() {
    for rest in [
        "docs.example/a.txt;type=a#x",
        "localhost:2121/a",
        "ann:pw@localhost/a",
        "192.0.2.1/a",
    ] {
        let url = Url::parse(&format!("file://{rest}")).unwrap();
        assert!(FileHandler::new().supports(&url, Capability::Login));
        let Body::Redirect(redirect) = open(url.into()).await.unwrap().into_body() else {
            panic!("{rest} was taken for local");
        };
        assert_eq!(redirect.url().as_str(), format!("ftp://{rest}"));
        assert!(redirect.is_hand_over());
        assert!(redirect.hint().unwrap().contains("three slashes"));
    }
}

#[tokio::test]
async fn what_cannot_be_read_says_why() {
    let folder = tempdir().unwrap();
    let error = open(request(&folder.path().join("absent")))
        .await
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ReadFile);
    assert!(
        error.to_string().contains("absent: can't read it: "),
        "{error}"
    );
    let error = open("file:///a%00b".parse().unwrap()).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadUrl);
}

#[tokio::test]
async fn ranges_are_exact_in_small_and_large_files() {
    for size in [100, 256 * 1024, LARGE] {
        let content = pattern(size);
        let folder = folder_with("f", &content);
        let whole = request(&folder.path().join("f"));
        assert_eq!(read(whole.clone()).await, content);
        for (range, part) in [
            ("3-9", 3..10),
            ("-7", size - 7..size),
            ("50-9999999", 50..size),
            (&format!("{size}-"), size..size),
        ] {
            let range: ByteRange = range.parse().unwrap();
            let response = open(whole.clone().with_range(range)).await.unwrap();
            assert_eq!(response.metadata().offset(), part.start as u64);
            assert_eq!(response.metadata().size(), Some(size as u64));
            assert_eq!(bytes(response).await.unwrap(), content[part]);
        }
        let past = size as u64 + 1;
        let error = open(whole.clone().with_range(ByteRange::starting_at(past)))
            .await
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Range);
        assert_eq!(read(whole.with_resume_from(past)).await, content);
    }
}

#[tokio::test]
async fn a_file_gives_the_size_that_it_stated_or_an_error() {
    let folder = folder_with("f", &pattern(LARGE));
    let path = folder.path().join("f");
    let file = fs::File::options().write(true).open(&path).unwrap();

    let growing = open(request(&path)).await.unwrap();
    file.set_len(LARGE as u64 * 2).unwrap();
    assert_eq!(bytes(growing).await.unwrap(), pattern(LARGE));

    let shrinking = open(request(&path)).await.unwrap();
    file.set_len(10).unwrap();
    assert_eq!(
        bytes(shrinking).await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn metadata_comes_without_content() {
    let folder = folder_with("f.html", b"<p>");
    let path = folder.path().join("f.html");
    let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(784_111_777);
    fs::File::options()
        .write(true)
        .open(&path)
        .unwrap()
        .set_modified(time)
        .unwrap();
    let response = open(request(&path).with_metadata_only(true)).await.unwrap();
    assert_eq!(response.metadata().size(), Some(3));
    assert_eq!(
        response.metadata().modified().unwrap().to_string(),
        "1994-11-06T08:49:37Z"
    );
    assert_eq!(bytes(response).await.unwrap(), b"");
    assert_eq!(
        list(request(folder.path()).with_metadata_only(true)).await,
        []
    );
}

#[tokio::test]
async fn a_folder_is_listed_in_order_and_each_url_opens() {
    let folder = tempdir().unwrap();
    let mut names: Vec<_> = (0..600)
        .map(|number| format!("{number} 100%?#;é.txt"))
        .collect();
    for name in &names {
        fs::write(folder.path().join(name), name).unwrap();
    }
    names.sort();
    let url = request(folder.path())
        .url()
        .with_query(Some("q"))
        .with_fragment(Some("f"));
    let entries = list(url.into()).await;
    assert_eq!(entries.iter().map(Entry::name).collect::<Vec<_>>(), names);
    for entry in entries.iter().step_by(100) {
        assert_eq!(
            (entry.kind(), entry.size()),
            (EntryKind::File, Some(entry.name().len() as u64))
        );
        assert_eq!(read(entry.url().unwrap().into()).await, entry.name_bytes());
    }
    let raw = read(request(folder.path()).with_raw(true)).await;
    assert_eq!(String::from_utf8(raw).unwrap(), names.join("\n") + "\n");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::time::Duration;

    use anyget_core::Charset;

    use super::*;

    #[tokio::test]
    async fn links_are_shown_as_links_and_opened_as_their_targets() {
        let folder = tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("dir")).unwrap();
        fs::set_permissions(at("dir"), fs::Permissions::from_mode(0o1750)).unwrap();
        fs::write(at("dir/f"), "x").unwrap();
        symlink("dir", at("good")).unwrap();
        symlink("loop", at("loop")).unwrap();

        let [dir, good, circular] = list(request(folder.path())).await.try_into().unwrap();
        assert_eq!((dir.kind(), dir.size()), (EntryKind::Directory, None));
        assert!(dir.url().unwrap().path().ends_with("/dir/"));
        assert_eq!(dir.attributes().text("permissions"), Some("rwxr-x--T"));
        assert_eq!(
            (good.kind(), good.attributes().text("target")),
            (EntryKind::Link, Some("dir"))
        );
        assert_eq!(list(good.url().unwrap().into()).await[0].name(), "f");
        let error = open(circular.url().unwrap().into()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::ReadFile);
    }

    #[tokio::test]
    async fn names_that_are_not_utf8_are_readable_and_open() {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join(OsStr::from_bytes(b"K\xe4se.txt")), "x").unwrap();
        let [entry] = list(request(folder.path())).await.try_into().unwrap();
        assert_eq!(
            (entry.name(), entry.name_bytes()),
            ("Käse.txt", &b"K\xe4se.txt"[..])
        );
        assert!(entry.url().unwrap().path().ends_with("/K%E4se.txt"));
        assert_eq!(read(entry.url().unwrap().into()).await, b"x");
        let entries = list(request(folder.path()).with_charset(Charset::CP437)).await;
        assert_eq!(entries[0].name(), "KΣse.txt");
    }

    #[tokio::test]
    async fn one_folder_may_mix_charsets() {
        let folder = tempdir().unwrap();
        for name in [&b"caf\xe9.txt"[..], b"\xc7\xd1\xb1\xdb.txt"] {
            fs::write(folder.path().join(OsStr::from_bytes(name)), "x").unwrap();
        }
        let [french, korean] = list(request(folder.path())).await.try_into().unwrap();
        assert_eq!([french.name(), korean.name()], ["café.txt", "한글.txt"]);
    }

    #[tokio::test]
    async fn a_pipe_waits_for_its_writer_and_the_wait_can_be_cancelled() {
        let folder = tempdir().unwrap();
        let path = folder.path().join("pipe");
        assert!(
            std::process::Command::new("mkfifo")
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        let mut stream = open(request(&path)).await.unwrap().into_stream().unwrap();
        let early = tokio::time::timeout(Duration::from_millis(20), stream.next_chunk());
        assert!(early.await.is_err());
        fs::write(&path, "late").unwrap();
        assert_eq!(stream.into_bytes(100).await.unwrap(), b"late");
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_socket_is_marked_as_a_special_file() {
    use anyget_core::attribute::SPECIAL_FILE;

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a"), "").unwrap();
    std::os::unix::net::UnixListener::bind(folder.path().join("b")).unwrap();
    let request = Request::new(Url::from_file_path(folder.path()).unwrap());
    let response = FileHandler::new().open(request, &Context::new()).await;
    let entries = response
        .unwrap()
        .into_listing()
        .unwrap()
        .into_entries()
        .await
        .unwrap();
    let marks = entries
        .iter()
        .map(|it| it.attributes().value(SPECIAL_FILE).map(String::as_str));
    assert!(marks.eq([None, Some("socket")]));
}
