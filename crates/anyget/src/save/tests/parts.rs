//! A file takes its name only when it is whole, and harms nothing on the way.

use std::fs;
use std::time::{Duration, SystemTime};

use tokio::time::{sleep, timeout};

use super::server::{DATE, Fault};
use super::{Lab, URL, noise};
use crate::save::part::Paths;
use crate::save::{Destination, Outcome};
use crate::{ByteRange, ErrorKind, Request, Timestamp};

#[tokio::test]
async fn every_size_arrives_whole_and_leaves_nothing_else() {
    let (block, mib) = (256 * 1024, 1024 * 1024);
    for size in [1, block - 1, block, block + 1, mib, mib + 1, 3 * mib + 17] {
        let content = noise(1, size);
        let lab = Lab::serving(&content);
        let saved = lab.save(lab.options()).await.unwrap();
        lab.assert_whole(&content);
        assert_eq!(saved.path(), lab.path("f.bin"));
        assert_eq!(saved.size(), size as u64);
        assert_eq!(saved.outcome(), Outcome::Fetched);
        let positions = lab.told().positions;
        assert!(positions.is_sorted() && positions.last() == Some(&saved.size()));
    }
}

#[tokio::test]
async fn an_empty_resource_replaces_the_file() {
    let lab = Lab::serving(b"x");
    lab.server.plan([Fault::EndAt(0)]);
    lab.server.state().hides_size = true;
    lab.write("f.bin", "last night");
    lab.save(lab.options()).await.unwrap();
    lab.assert_whole(b"");
}

#[tokio::test]
async fn a_failure_keeps_the_old_file_and_every_byte_that_came() {
    let content = noise(1, 3_000_000);
    for cut in [1, 300_000, 2_500_000] {
        let lab = Lab::serving(&content);
        lab.write("f.bin", "last night");
        lab.server.plan([Fault::BreakAt(cut)]);
        let error = lab.save(lab.options()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Broken);
        assert_eq!(lab.names(), ["f.bin", "f.bin.part", "f.bin.part.anyget"]);
        assert_eq!(lab.read("f.bin"), b"last night");
        assert!(lab.read("f.bin.part") == content[..cut]);
    }
}

#[tokio::test]
async fn a_failure_before_the_first_byte_changes_nothing() {
    let lab = Lab::serving(b"content");
    lab.server.plan([Fault::BreakAt(0), Fault::BreakAt(0)]);
    lab.resume().await.unwrap_err();
    assert_eq!(lab.names(), [""; 0]);

    lab.write("f.bin.part", "hours of work");
    lab.save(lab.options()).await.unwrap_err();
    assert_eq!(lab.read("f.bin.part"), b"hours of work");
}

#[tokio::test(start_paused = true)]
async fn two_runs_never_write_one_part() {
    let content = noise(1, 5000);
    let lab = Lab::serving(&content);
    lab.server.plan([Fault::StallAt(1000)]);
    let first = timeout(Duration::from_secs(9), lab.save(lab.options()));
    let second = async {
        sleep(Duration::from_secs(1)).await;
        let numbered = lab.save(lab.options().with_no_clobber(true)).await;
        (lab.resume().await.unwrap_err(), numbered.unwrap())
    };
    let (_, (error, numbered)) = tokio::join!(first, second);
    assert_eq!(error.kind(), ErrorKind::Write);
    assert!(error.message().starts_with("another run is saving to"));
    assert_eq!(numbered.path(), lab.path("f.bin.1"));

    // The first was dropped, which kept its bytes and freed the lock.
    assert_eq!(lab.read("f.bin.part"), content[..1000]);
    assert_eq!(lab.resume().await.unwrap().outcome(), Outcome::Resumed);
    assert_eq!(lab.read("f.bin"), content);
}

#[tokio::test(start_paused = true)]
async fn no_clobber_spares_a_file_that_appears_meanwhile() {
    let lab = Lab::serving(b"new");
    lab.server.state().pace = Duration::from_secs(2);
    let intruder = async {
        sleep(Duration::from_secs(1)).await;
        lab.write("f.bin", "theirs");
    };
    let (saved, ()) = tokio::join!(lab.save(lab.options().with_no_clobber(true)), intruder);
    assert_eq!(saved.unwrap().path(), lab.path("f.bin.1"));
    assert_eq!(lab.names(), ["f.bin", "f.bin.1"]);
    assert_eq!(lab.read("f.bin"), b"theirs");
}

#[tokio::test]
async fn folders_are_made_only_on_request() {
    let lab = Lab::serving(b"content");
    let deep = || Destination::file(lab.path("a/b/c"));
    let error = lab.client.save(URL, deep(), &lab.options()).await;
    assert!(error.unwrap_err().hint().unwrap().contains("folder"));
    let options = lab.options().with_create_dirs(true);
    lab.client.save(URL, deep(), &options).await.unwrap();
    assert_eq!(lab.read("a/b/c"), b"content");

    for folder in ["a", "new/", "a/.."] {
        let destination = Destination::file(lab.path(folder));
        let error = lab.client.save(URL, destination, &options).await;
        assert!(error.unwrap_err().message().ends_with("it is a folder"));
    }
    assert_eq!(lab.names(), ["a"]);
}

#[tokio::test]
async fn the_remote_date_is_kept_and_an_old_resource_is_left() {
    let lab = Lab::serving(b"content");
    let options = lab.options().with_remote_time(true);
    lab.save(options.clone()).await.unwrap();
    let modified = fs::metadata(lab.path("f.bin")).unwrap().modified().unwrap();
    let date = SystemTime::UNIX_EPOCH + Duration::from_secs(DATE as u64);
    assert_eq!(modified, date);

    lab.write("f.bin", "mine");
    let since = Timestamp::from_unix(DATE);
    let request = URL
        .parse::<Request>()
        .unwrap()
        .with_if_modified_since(since);
    let saved = lab.client.save(request, lab.here(), &options).await;
    assert_eq!(saved.unwrap().outcome(), Outcome::Unchanged);
    lab.assert_whole(b"mine");
}

#[tokio::test]
async fn a_resource_that_has_the_callers_etag_is_left() {
    let lab = Lab::serving(b"content");
    for (etag, outcome) in [
        ("\"one\"", Outcome::Unchanged),
        ("\"old\"", Outcome::Fetched),
    ] {
        let request = URL
            .parse::<Request>()
            .unwrap()
            .with_if_none_match(etag.to_owned());
        let saved = lab.client.save(request, lab.here(), &lab.options()).await;
        assert_eq!(saved.unwrap().outcome(), outcome);
    }
}

#[tokio::test]
async fn a_range_is_saved_but_its_part_is_not_kept() {
    let lab = Lab::serving(b"0123456789");
    let request = URL.parse::<Request>().unwrap();
    let request = request.with_range(ByteRange::between(2, 6));
    lab.server.plan([Fault::BreakAt(4)]);
    let options = lab.options().with_resume(true);
    let save = || lab.client.save(request.clone(), lab.here(), &options);
    save().await.unwrap_err();
    assert_eq!(lab.names(), [""; 0]);
    save().await.unwrap();
    lab.assert_whole(b"23456");
}

#[tokio::test]
async fn what_came_before_a_servers_complaint_is_kept_though_it_can_not_be_continued() {
    let lab = Lab::serving(b"0123456789");
    lab.server.state().converts = true;
    lab.server.plan([Fault::ComplainAt(4)]);
    lab.save(lab.options()).await.unwrap_err();
    assert_eq!(lab.read("f.bin.part"), b"0123");
    lab.resume().await.unwrap();
    lab.assert_whole(b"0123456789");
}

#[tokio::test]
async fn what_has_no_content_is_refused_unopened() {
    let lab = Lab::serving(b"content");
    let head = URL.parse::<Request>().unwrap().with_metadata_only(true);
    for request in [head, "talk://bbs.example".parse().unwrap()] {
        let error = lab.client.save(request, lab.here(), &lab.options()).await;
        assert_eq!(error.unwrap_err().kind(), ErrorKind::Usage);
    }
    assert!(lab.server.asked().is_empty() && lab.names().is_empty());
}

#[tokio::test]
async fn the_longest_name_has_a_part_too() {
    let (lab, name) = (Lab::serving(b"content"), "n".repeat(255));
    let options = lab.options().with_resume(true);
    let save = || (lab.client).save(URL, Destination::file(lab.path(&name)), &options);
    lab.server.plan([Fault::BreakAt(3)]);
    save().await.unwrap_err();
    assert_eq!(save().await.unwrap().outcome(), Outcome::Resumed);
    assert_eq!(lab.names(), [name.as_str()]);

    // Parts on users' disks are found by this name.
    let stored = format!("{}-c2c977771654d7a9.part", "n".repeat(200));
    assert_eq!(Paths::beside(name.as_ref()).part.as_os_str(), &*stored);
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[tokio::test]
    async fn a_private_file_stays_private() {
        let lab = Lab::serving(b"secret");
        let mode = |name| fs::metadata(lab.path(name)).unwrap().permissions().mode() & 0o777;
        lab.write("f.bin", "old");
        fs::set_permissions(lab.path("f.bin"), fs::Permissions::from_mode(0o400)).unwrap();
        lab.server.plan([Fault::BreakAt(3)]);
        lab.save(lab.options()).await.unwrap_err();
        assert_eq!(mode("f.bin.part"), 0o600);
        lab.resume().await.unwrap();
        assert_eq!(mode("f.bin"), 0o400);
    }

    #[tokio::test]
    async fn only_the_callers_own_name_is_followed_through_a_link() {
        let lab = Lab::serving(b"new");
        lab.write("target", "old");
        symlink("target", lab.path("f.bin")).unwrap();
        lab.resume().await.unwrap();
        assert_eq!(lab.read("target"), b"old");
        assert!(!lab.path("f.bin").is_symlink());

        symlink("target", lab.path("f.bin.part")).unwrap();
        let error = lab.save(lab.options()).await.unwrap_err();
        assert!(error.message().ends_with("not an ordinary file"), "{error}");
        assert_eq!(lab.read("target"), b"old");

        symlink("target", lab.path("link")).unwrap();
        let link = Destination::file(lab.path("link"));
        lab.client.save(URL, link, &lab.options()).await.unwrap();
        assert!(lab.path("link").is_symlink());
        assert_eq!(lab.read("target"), b"new");
    }

    #[cfg(target_os = "linux")]
    #[tokio::test]
    async fn a_full_device_is_a_write_error_that_is_not_retried() {
        let lab = Lab::serving(&noise(1, 3_000_000));
        let options = lab.options().with_retry(crate::save::Retry::new(2));
        let full = Destination::file("/dev/full");
        let error = lab.client.save(URL, full, &options).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Write);
        assert_eq!(lab.server.asked(), [0]);
    }
}
