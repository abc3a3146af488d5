//! `--attachments` and `--newsrc`.

use std::fs;

use anyget::attachments::AttachmentOptions;
use anyget::newsrc::Newsrc;
use anyget_testkit::{Article, Fault, NntpMock};

use crate::harness::{Folder, Ran};

const CAT: &str = "begin 644 cat.txt\n#0V%T\n`\nend\n";

/// The part of the file `Cat` that has this letter.
fn yenc_part(name: &str, number: usize) -> Article {
    let head = format!(
        "=ybegin part={number} total=3 size=3 name={name}\n=ypart begin={number} end={number}\n"
    );
    let data = [b"Cat"[number - 1] + 42];
    Article::new(name, [head.as_bytes(), &data, b"\n=yend size=1\n"].concat())
}

/// A server whose group `g` has these articles, each with its number as its subject.
fn news_with(numbers: &[u64]) -> NntpMock {
    let news = NntpMock::start();
    for &number in numbers {
        news.article(
            "g",
            Article::new(number.to_string(), "text\n").number(number),
        );
    }
    news
}

fn subjects(mailbox: impl AsRef<[u8]>) -> String {
    let lines = str::from_utf8(mailbox.as_ref()).unwrap().lines();
    Vec::from_iter(lines.filter_map(|line| line.strip_prefix("Subject: "))).join(" ")
}

fn with_marks(marks: &str) -> Folder {
    let folder = Folder::new();
    fs::write(folder.path("rc"), marks).unwrap();
    folder
}

fn fetch_new(folder: &Folder, news: &NntpMock, more: &[&str]) -> Ran {
    folder.anyget(&[&["--newsrc", "rc", "--mbox", &news.url("/g")], more].concat())
}

#[test]
fn whole_files_come_and_the_others_are_named() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    news.article("g", yenc_part("lost", 3))
        .article("g", Article::new("cat", CAT))
        .article(
            "g",
            Article::new(
                "dog",
                CAT.replace("0V%T", "1&]G").replace("cat", "../\x1b.cat"),
            ),
        )
        .article("g", Article::new("cut", "=ybegin size=9 name=cut\nm\n"));
    for _ in 0..2 {
        let ran = folder.anyget(&["--attachments", ".", &news.url("/g")]);
        ran.assert_failed(18, "lost was not saved: parts 1-2 of 3 are missing")
            .assert_failed(18, "cut was not saved: it has no =yend line");
        assert_eq!(ran.stdout, b"./cat.txt\n./cat.txt.1\n");
        assert_eq!(folder.names(), ["cat.txt", "cat.txt.1"]);
        assert_eq!(folder.read("cat.txt") + &folder.read("cat.txt.1"), "CatDog");
    }
    assert_eq!(
        folder
            .anyget(&["--attachments", ".", "--json", &news.url("/g/2")])
            .text(),
        "{\"path\":\"./cat.txt\",\"size\":3,\"subject\":\"cat\",\"new\":false}\n"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn json_escapes_the_bytes_of_a_path_that_are_not_utf8() {
    use std::os::unix::ffi::OsStrExt;

    let (news, folder) = (NntpMock::start(), Folder::new());
    news.article("g", Article::new("cat", CAT));
    let mut command = folder.command(&["--json", &news.url("/g"), "--attachments"]);
    let ran = crate::harness::run(command.arg(std::ffi::OsStr::from_bytes(b"caf\xe9")));
    assert_eq!(
        ran.text(),
        "{\"path\":\"caf%E9/cat.txt\",\"size\":3,\"subject\":\"cat\",\"new\":true}\n"
    );
}

#[test]
fn the_size_is_each_files_and_the_limit_counts_articles() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    for number in 1..=3 {
        news.article("g", yenc_part("large", number));
    }
    news.article("g", Article::new("cat", CAT))
        .article("g", Article::new("s", "begin 644 c\n!0P``\n`\nend\n"));
    let ran = folder.anyget(&["--attachments", ".", "--max-filesize", "2", &news.url("/g")]);
    ran.assert_failed(63, "large was not saved: it is larger than 2 bytes")
        .assert_failed(63, "cat.txt was not");
    assert_eq!(folder.names(), ["c"]);
    let ran = folder.anyget(&["--attachments", "new", "--limit", "2", &news.url("/g")]);
    assert_eq!((ran.text(), &*ran.stderr), ("new/cat.txt\nnew/c\n", ""));
}

#[test]
fn the_first_failure_sets_the_exit_code_and_each_is_told_once() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    news.article("g", Article::new("cat", CAT))
        .article("g", Article::new("cut", "=ybegin size=2 name=cut\nm\n"));
    let ran = folder.anyget(&["--attachments", ".", "--max-filesize", "2", &news.url("/g")]);
    ran.assert_failed(63, "cat.txt was not saved")
        .assert_failed(63, "cut was not saved");
    assert_eq!(ran.stderr.matches("was not saved").count(), 2);
}

#[test]
fn an_article_that_is_cut_gives_no_file_and_stays_unread() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    let long = Article::new("long", "Q2F0\n\n".repeat(1000))
        .header("Content-Type", "image/gif; name=long")
        .header("Content-Transfer-Encoding", "base64");
    news.article("g", Article::new("cat", CAT))
        .article("g", long);
    news.fault(Fault::cut_after(3000).on("ARTICLE 2").times(1));
    let args = ["--attachments", ".", "--newsrc", "rc", &news.url("/g")];
    folder.anyget(&args).assert_failed(18, "closing dot");
    assert_eq!(folder.names(), ["cat.txt", "rc"]);
    assert_eq!(folder.read("rc"), "g: 1\n");
    news.fault(Fault::fail_first(1));
    let retried = [&args[..], &["--retry", "1"]].concat();
    assert_eq!(folder.anyget(&retried).text(), "./long\n");
    assert_eq!(
        (folder.read("long"), &*folder.read("rc")),
        ("Cat".repeat(1000), "g: 1-2\n")
    );
}

#[test]
fn the_articles_of_an_unfinished_file_stay_unread_until_it_is_whole() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    news.article("g", yenc_part("late", 3))
        .article("g", Article::new("cat", CAT))
        .article("g", yenc_part("late", 1).number(7));
    let options = AttachmentOptions::new().with_newsrc(Newsrc::open(folder.path("rc")).unwrap());
    let client = anyget::blocking::Client::new().unwrap();
    let fetch = || {
        let files = client
            .attachments(&*news.url("/g"), &folder.0, &options)
            .unwrap();
        Vec::from_iter(files.map(|file| {
            file.map(|it| it.path().to_owned())
                .map_err(|it| it.message().to_owned())
        }))
    };
    let missing = "late was not saved: part 2 of 3 is missing".to_owned();
    assert_eq!(fetch(), [Ok(folder.path("cat.txt")), Err(missing)]);
    assert_eq!(folder.read("rc"), "g: 2\n");
    news.article("g", yenc_part("late", 2));
    assert_eq!(fetch(), [Ok(folder.path("late"))]);
    assert_eq!(folder.read("late") + &folder.read("rc"), "Catg: 1-2,7-8\n");
    assert_eq!(fetch(), []);
}

#[cfg(target_os = "linux")]
#[test]
fn neither_a_large_file_nor_many_unfinished_ones_use_up_the_process() {
    let (news, folder) = (NntpMock::start(), Folder::new());
    for file in 0..300 {
        news.article("g", yenc_part(&format!("f{file}"), 1));
    }
    let (line, size) = ("k".repeat(4096) + "\n", 40 << 20);
    let large = format!(
        "=ybegin size={size} name=large\n{}=yend\n",
        line.repeat(size / 4096)
    );
    news.article("g", Article::new("large", large));
    let mut shell = std::process::Command::new("/bin/sh");
    let script = r#"ulimit -d 30720 && ulimit -n 32 && exec "$0" --attachments . "$1""#;
    shell.args(["-c", script, env!("CARGO_BIN_EXE_anyget"), &news.url("/g")]);
    let ran = crate::harness::run(shell.env_clear().current_dir(&folder.0));
    ran.assert_failed(18, "f299 was not saved: parts 2-3 of 3 are missing");
    assert_eq!(folder.names(), ["large"]);
    assert!(folder.read("large") == "A".repeat(size));
}

#[test]
fn a_second_run_gives_only_what_is_new() {
    for old_server in [&[][..], &["LISTGROUP"], &["LISTGROUP", "OVER", "XOVER"]] {
        let (news, folder) = (news_with(&[3, 4, 6, 7, 8]), with_marks("h: 2\ng! 7\n"));
        old_server
            .iter()
            .for_each(|command| _ = news.without(command));
        let list = |more: &[&str]| {
            folder.anyget(&[&["--newsrc", "rc", "-l", &news.url("/g")], more].concat())
        };
        assert_eq!(list(&[]).text(), "3\n4\n6\n8\n");
        assert_eq!(list(&["--limit", "2"]).text(), "6\n8\n");
        assert_eq!(folder.read("rc"), "h: 2\ng! 7\n");

        assert_eq!(
            subjects(fetch_new(&folder, &news, &["--limit", "2"]).bytes()),
            "6 8"
        );
        assert_eq!(subjects(fetch_new(&folder, &news, &[]).bytes()), "3 4");
        assert_eq!(fetch_new(&folder, &news, &[]).text(), "");
        assert_eq!(folder.read("rc"), "h: 2\ng! 1-4,6-8\n");
    }
}

#[cfg(unix)]
#[test]
fn a_group_with_nothing_unread_says_so() {
    let (news, folder) = (news_with(&[1, 2]), with_marks("g: 1-2\n"));
    let url = news.url("/g");
    assert_eq!(
        folder.save(&["--newsrc", "rc", "--text", &url]),
        "anyget: there are no unread articles here\n"
    );
    let [marks, mailbox] = ["rc", "a.mbox"].map(|name| folder.path(name).display().to_string());
    let shown = crate::harness::in_terminal(["--newsrc", &marks, "--mbox", "-o", &mailbox, &url]);
    let note = format!("there are no unread articles, so {mailbox} is not written");
    assert!(shown.contains(&note), "{shown}");
    assert_eq!(folder.names(), ["rc"]);
}

#[test]
fn a_saved_mailbox_is_marked_and_never_replaced() {
    for saving in [&["-O"][..], &["-o", "g.mbox"]] {
        let (news, folder) = (news_with(&[1, 2]), Folder::new());
        news.fault(Fault::cut_after(60).on("ARTICLE 2").times(1));
        let removing = [saving, &["--remove-on-error"]].concat();
        fetch_new(&folder, &news, &removing).assert_failed(18, "closing dot");
        assert_eq!(folder.names(), [""; 0]);

        fetch_new(&folder, &news, saving).bytes();
        fetch_new(&folder, &news, saving).bytes();
        news.article("g", Article::new("3", "text\n"));
        fetch_new(&folder, &news, saving).assert_failed(0, "is saved as g.mbox.1");
        assert_eq!(folder.names(), ["g.mbox", "g.mbox.1", "rc"]);
        assert_eq!(
            ["g.mbox", "g.mbox.1"].map(|name| subjects(folder.read(name))),
            ["1 2", "3"]
        );
        assert_eq!(folder.read("rc"), "g: 1-3\n");
    }
}

#[test]
fn a_failed_run_marks_only_the_articles_that_came_whole() {
    for (fault, code, marks) in [
        (Fault::cut_after(60).on("ARTICLE 2"), 18, "g: 1\n"),
        (
            Fault::replace("ARTICLE 2", "451 withheld\r\n"),
            8,
            "g: 1,3\n",
        ),
    ] {
        let (news, folder) = (news_with(&[1, 2, 3]), Folder::new());
        news.fault(fault);
        fetch_new(&folder, &news, &[]).assert_failed(code, "");
        assert_eq!(folder.read("rc"), marks);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_fails_marks_nothing() {
    let (news, folder) = (news_with(&[1, 2]), Folder::new());
    let mut command = folder.command(&["--newsrc", "rc", "--mbox", &news.url("/g")]);
    let full = fs::File::create("/dev/full").unwrap();
    crate::harness::run(command.stdout(full)).assert_failed(23, "can't write");
    fetch_new(&folder, &news, &["-o", "/dev/full"]).assert_failed(23, "can't write");
    assert_eq!(folder.names(), [""; 0]);

    // More than a pipe holds, in case another test's child has its other end for a moment.
    news.article("g", Article::new("3", "text\n".repeat(100_000)));
    let (_, closed) = std::io::pipe().unwrap();
    crate::harness::run(command.stdout(closed)).bytes();
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn what_makes_no_sense_is_refused_or_warned_of() {
    let (news, folder) = (news_with(&[1, 2]), with_marks("g: 1-90\n"));
    let (group, article) = (news.url("/g"), news.url("/g/1"));
    for (args, code, words) in [
        (
            &["--newsrc", "rc", "--mbox", &group][..],
            0,
            "rc marks up to 90, but the group ends at 2",
        ),
        (&["--newsrc", "rc", &article], 0, "--newsrc has no effect"),
        (
            &["--newsrc", "no/rc", "--mbox", &group],
            23,
            "can't mark articles in no/rc",
        ),
        (
            &["--newsrc", "rc", "--mbox", &format!("{group}#line=9")],
            2,
            "add --whole",
        ),
        (
            &["--newsrc", "rc", "--mbox", "-C", "-", &group],
            2,
            "cannot be used with",
        ),
        (
            &["--attachments", "d", "--mbox", &group],
            2,
            "cannot be used with",
        ),
        (
            &["--attachments", "d", &news.url("/")],
            2,
            "name an article, a range or a group",
        ),
        (
            &["--attachments", "rc/d", &group],
            23,
            "can't write in rc/d",
        ),
        (&["--attachments", ".", &group], 0, "no files were found"),
    ] {
        let ran = folder.anyget(args);
        ran.assert_failed(code, words);
        assert!(
            ran.stdout.is_empty() || args.contains(&&*article),
            "{args:?}"
        );
    }
    assert_eq!(
        (folder.names(), &*folder.read("rc")),
        (vec!["rc".to_owned()], "g: 1-90\n")
    );
}

#[cfg(feature = "warc")]
#[test]
fn an_archive_gives_the_files_and_never_takes_unread_articles_for_all() {
    let (news, folder) = (NntpMock::start(), with_marks("g: 1\n"));
    news.article("g", Article::new("cat", CAT))
        .article("g", Article::new("2", "text\n"));
    folder
        .anyget(&["--warc", "w", "--attachments", "a", &news.url("/g")])
        .bytes();
    assert_eq!(
        subjects(fetch_new(&folder, &news, &["--warc", "w"]).bytes()),
        "2"
    );
    news.fault(Fault::refuse());
    let ran = folder.anyget(&["--archive", "w", "--attachments", "b", &news.url("/g")]);
    assert_eq!(
        (ran.text(), &*folder.read("b/cat.txt")),
        ("b/cat.txt\n", "Cat")
    );
}

#[cfg(all(unix, feature = "reader"))]
#[test]
fn the_reader_lists_unread_articles_and_marks_those_that_are_opened() {
    let (news, folder) = (NntpMock::start(), with_marks("g: 2\n"));
    for subject in ["Roses", "Beans", "Leeks"] {
        news.article("g", Article::new(subject, format!("Of {subject}.\n")));
    }
    let mut command = folder.command(&["--browse", "--newsrc", "rc", &news.url("/g")]);
    let terminal = crate::pty::Emulator::start(&mut command, 80, 24);
    terminal.shows("[2] Leeks");
    assert_eq!(folder.read("rc"), "g: 2\n");
    terminal.press("\r").shows("Of Roses.");
    assert_eq!(folder.read("rc"), "g: 1-2\n");
    terminal
        .press("]")
        .shows("Of Leeks.")
        .press("[")
        .shows("Of Roses.");
    terminal.press("u").shows("no unread articles");
    assert_eq!(folder.read("rc"), "g: 1-3\n");
}
