//! The file as newsreaders and people write it.

use std::fs;
use std::path::Path;

use anyget_core::{Metadata, Result};

use super::Newsrc;

fn mark(path: &Path, group: &str, number: u64) -> Result<()> {
    let url = format!("nntp://news.example/{group}/{number}")
        .parse()
        .unwrap();
    Newsrc::open(path)?.mark_article(&Metadata::new(&url))
}

/// The file after article 4 of the group `g` has been marked.
fn marked(before: impl AsRef<[u8]>) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("newsrc");
    fs::write(&path, &before).unwrap();
    let result = mark(&path, "g", 4);
    let after = fs::read(&path).unwrap();
    assert!(result.is_ok() || after == before.as_ref());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    result.map(|()| after)
}

#[test]
fn only_the_numbers_of_the_group_change() {
    for (before, after) in [
        (&b""[..], &b"g: 4\n"[..]),
        (
            b"options -n all\ng.x: 9,1\ng! 1-3\n\xe9:junk",
            b"options -n all\ng.x: 9,1\ng! 1-4\n\xe9:junk",
        ),
        (b"g:9, 2 - 3,1-2,,\t7-9 \r\nh:\r\n", b"g: 1-4,7-9\r\nh:\r\n"),
        (b"h: 1\r\ni!", b"h: 1\r\ni!\r\ng: 4\r\n"),
        (b"h: 1\r\n\x1a", b"h: 1\r\ng: 4\r\n\x1a"),
        (b"h: 1\rg: 0,1-0\r", b"h: 1\rg: 4\r"),
        (b"\xef\xbb\xbfg: 0-3\n", b"\xef\xbb\xbfg: 1-4\n"),
        (b"g: 1\ng! 2\n", b"g: 1-2,4\ng! 2\n"),
        (b"g:  9,4\n", b"g:  9,4\n"),
        (
            b"g: 5-18446744073709551615\n",
            b"g: 4-18446744073709551615\n",
        ),
        (
            b"\xff\xfeg\0:\0\n\0\xe9\0",
            b"\xff\xfeg\0:\0 \x004\0\n\0\xe9\0",
        ),
        (b"\xfe\xff\0g\0!", b"\xfe\xff\0g\0!\0 \x004"),
    ] {
        let found = marked(before).unwrap();
        assert_eq!(
            found.escape_ascii().to_string(),
            after.escape_ascii().to_string()
        );
    }
}

#[test]
fn what_is_unclear_is_named_and_left_alone() {
    for (before, words) in [
        ("h: 1\r\ng: 1-3,x\r\n", "line 2: \"x\" is not"),
        ("g: 9-3\n", "line 1: \"9-3\" is not"),
        ("g: 1 3\n", "line 1: \"1 3\" is not"),
        ("g: 3-\n", "line 1: \"3-\" is not"),
        ("g\0:\0 \x001\0\n\0", "UTF-16 with no byte order mark"),
    ] {
        let message = marked(before).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[cfg(unix)]
#[test]
fn a_link_and_the_mode_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("link"), folder.path().join("real"));
    symlink("real", &link).unwrap();
    mark(&link, "g", 1).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    mark(&link, "g", 2).unwrap();
    assert!(link.is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    fs::set_permissions(&real, PermissionsExt::from_mode(0o440)).unwrap();
    assert!(
        mark(&link, "g", 3)
            .unwrap_err()
            .message()
            .ends_with("it is read-only")
    );
    assert_eq!(fs::read_to_string(&real).unwrap(), "g: 1-2\n");
}

#[test]
fn writers_at_the_same_time_keep_each_others_marks() {
    let folder = tempfile::tempdir().unwrap();
    let path = &folder.path().join("newsrc");
    std::thread::scope(|scope| {
        for first in [1, 6, 11, 16] {
            scope.spawn(move || {
                (first..first + 5).for_each(|number| mark(path, "g", number).unwrap())
            });
        }
    });
    assert_eq!(fs::read_to_string(path).unwrap(), "g: 1-20\n");
}
