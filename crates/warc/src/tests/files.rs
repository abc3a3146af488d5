//! Files that are cut, damaged, or can't be written.

use std::error::Error as _;
use std::fs;

use anyget::Url;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;

/// An archive of a local file, and that file's URL.
async fn small_archive(name: &str) -> (Shelf, Url) {
    let shelf = Shelf::new(name);
    let file = shelf.folder.path().join("a.txt");
    fs::write(&file, "The tides turn").unwrap();
    let url = Url::from_file_path(file).unwrap();
    see(&shelf.recording(), &url).await;
    (shelf, url)
}

#[tokio::test]
async fn an_archive_cut_at_any_byte_opens_and_is_added_to() {
    for name in ["a.warc", "a.warc.gz"] {
        let (shelf, url) = small_archive(name).await;
        let whole = fs::read(&shelf.path).unwrap();
        for length in 0..whole.len() {
            fs::write(&shelf.path, &whole[..length]).unwrap();
            // A gzip member that lacks only its checksum still has its record.
            let seen = see(&shelf.replaying(), &url).await;
            assert!(seen.kind() == Some(ErrorKind::NotFound) || seen.text() == "The tides turn");
            see(&shelf.recording(), &url).await;
            assert_eq!(shelf.records("resource").len(), 1, "{name} cut at {length}");
        }
    }
}

#[tokio::test]
async fn a_cut_is_reported_and_the_files_own_form_is_kept() {
    let (shelf, url) = small_archive("a.warc.gz").await;
    let whole = fs::read(&shelf.path).unwrap();
    let renamed = Shelf::holding([&whole[..], &whole[..30]].concat());
    let cut_files = || Archive::open([&renamed.path]).unwrap().cut_files().count();
    assert_eq!(cut_files(), 1);
    see(&renamed.recording(), &url).await;
    assert_eq!((cut_files(), renamed.records("resource").len()), (0, 2));
}

#[tokio::test]
async fn records_behind_a_damaged_length_are_not_lost() {
    let (shelf, _) = small_archive("a.warc").await;
    let damaged = shelf
        .text()
        .replacen("Content-Length: ", "Content-Length: 99", 1);
    let shelf = Shelf::holding(&damaged);
    shelf.recording();
    let files = fs::read_dir(&shelf.folder)
        .unwrap()
        .map(|it| it.unwrap().path());
    let aside: Vec<_> = files.filter(|path| *path != shelf.path).collect();
    assert_eq!(fs::read_to_string(&aside[0]).unwrap(), damaged);
}

#[tokio::test]
async fn damaged_content_is_an_error() {
    let (shelf, url) = small_archive("a.warc").await;
    let damaged = Shelf::holding(shelf.text().replace("tides", "tidez"));
    let seen = see(&damaged.replaying(), &url).await;
    assert_eq!(
        (seen.kind(), seen.bytes.len()),
        (Some(ErrorKind::ReadFile), 0)
    );
}

#[tokio::test]
async fn what_is_no_archive_of_ours_to_add_to_is_left_alone() {
    let whole = small_archive("a.warc").await.0.text();
    for (content, words) in [
        ("Dear diary".to_owned(), "is not a WARC archive"),
        (
            whole.replace("Anyget-Format: 1", "Anyget-Format: 2"),
            "upgrade anyget",
        ),
        (
            whole.clone() + "rubbish\r\n" + &whole,
            "is damaged in the record at byte",
        ),
    ] {
        let shelf = Shelf::holding(&content);
        let errors = [
            Recorder::open(&shelf.path).err(),
            Archive::open([&shelf.path]).err(),
        ];
        for error in errors.map(Option::unwrap) {
            assert!(error.to_string().contains(words), "{error}");
        }
        assert_eq!(shelf.text(), content);
    }
}

#[test]
fn a_second_writer_is_refused() {
    let shelf = Shelf::new("a.warc");
    let _first = Recorder::open(&shelf.path).unwrap();
    let error = Recorder::open(&shelf.path).unwrap_err();
    assert!(error.message().starts_with("another run is writing"));
}

#[cfg(unix)]
#[tokio::test]
async fn a_failure_to_write_fails_this_request_and_all_later_ones() {
    use std::os::fd::AsRawFd;

    let (_shelf, url) = small_archive("a.warc").await;
    let (reader, writer) = std::io::pipe().unwrap();
    let recorder = Recorder::open(format!("/dev/fd/{}", writer.as_raw_fd())).unwrap();
    drop(reader);
    let client = recorder.record(Client::new());
    assert_eq!(see(&client, &url).await.kind(), Some(ErrorKind::Write));
    for error in [
        client.open(&url).await.unwrap_err(),
        recorder.finish().unwrap_err(),
    ] {
        let source = error.source().unwrap().downcast_ref::<std::io::Error>();
        assert_eq!(source.unwrap().kind(), std::io::ErrorKind::BrokenPipe);
    }
}

#[tokio::test]
async fn of_several_archives_the_later_record_wins() {
    let (older, url) = small_archive("a.warc").await;
    fs::write(older.folder.path().join("a.txt"), "Slack water").unwrap();
    let newer = Shelf::new("b.warc");
    see(&newer.recording(), &url).await;
    let older = Shelf::holding(older.text().replace("WARC-Date: 2", "WARC-Date: 1"));
    for paths in [[&older.path, &newer.path], [&newer.path, &older.path]] {
        let client = Archive::open(paths).unwrap().replay(Client::new());
        assert_eq!(see(&client, &url).await.text(), "Slack water");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    /// Without digests, the damage reaches the readers of descriptions, entries and replies.
    #[test]
    fn no_damage_causes_a_panic(
        is_gzip in prop::bool::weighted(0.1),
        changes in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), b'0'..=b'9']), 1..12),
    ) {
        let mut bytes = if is_gzip { foreign::VERSION_1.to_vec() } else { foreign::undigested() };
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        let shelf = Shelf::holding(bytes);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        match Archive::open([&shelf.path]) {
            Err(error) => prop_assert_eq!(error.kind(), ErrorKind::ReadFile),
            Ok(archive) => {
                let client = archive.replay(Client::new());
                for &(url, _) in foreign::VERSION_1_CONTENT {
                    runtime.block_on(see(&client, request(url).with_limit(2)));
                }
            }
        }
    }
}
