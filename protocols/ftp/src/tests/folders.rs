//! Listing folders.

use anyget_core::{Entry, EntryKind, ErrorKind, attribute};
use anyget_testkit::{Fault, FtpMock};

use super::script::{EPSV, Fixture, logged_in};

const TEXT: &str = "> TYPE A\n< 200 Text\n";
const NO_MLSD: &str = "> FEAT\n< 211 None\n";
const MLSD: &str = "> FEAT\n< 211-Features\n< 211- MLST type*;\n< 211 End\n";
const LIST: &str =
    "> LIST\n< 150 Opening\ndata drwxr-xr-x 2 a b 512 Nov 30  2011 maps␍␊\n< 226 Done\n";

/// Each entry's kind, name and path.
async fn listed(path: &str, dialogue: &str) -> Vec<String> {
    let fixture = Fixture::new(&logged_in(dialogue));
    let entries = fixture.list(path).await;
    fixture.verify();
    let show = |entry: &Entry| {
        format!(
            "{} {} {}",
            entry.kind(),
            entry.name(),
            entry.url().map_or("-", |url| url.path())
        )
    };
    entries.unwrap().iter().map(show).collect()
}

#[tokio::test]
async fn mlsd_is_used_where_mlst_is_offered() {
    let data = "type=cdir; /␍␊type=file;size=3;modify=20220301101500; a;b 50%.txt␍␊type=OS.unix=slink:/x; l";
    let fixture = Fixture::new(&logged_in(&format!(
        "{TEXT}{MLSD}{EPSV}> MLSD\n< 150 Opening\ndata {data}\n< 226 Done"
    )));
    let [file, link] = &fixture.list("").await.unwrap()[..] else {
        panic!("two entries")
    };
    assert_eq!(
        file.url().unwrap().as_str(),
        fixture.url("/a%3Bb%2050%25.txt")
    );
    assert_eq!((file.name(), file.size()), ("a;b 50%.txt", Some(3)));
    assert_eq!(file.modified().unwrap().to_string(), "2022-03-01T10:15:00Z");
    assert_eq!(
        (link.kind(), link.attributes().text("target")),
        (EntryKind::Link, Some("/x"))
    );
}

#[tokio::test]
async fn list_is_used_without_mlsd() {
    for start in [
        NO_MLSD,
        "> FEAT\n< 500 What?\n",
        &format!("{MLSD}{EPSV}> MLSD\n< 500 What?\n"),
    ] {
        assert_eq!(
            listed("/", &format!("{TEXT}{start}{EPSV}{LIST}")).await,
            ["directory maps /maps/"]
        );
    }
}

#[tokio::test]
async fn a_folder_needs_no_closing_slash() {
    let as_file =
        format!("> SIZE pub\n< 550 No\n> MDTM pub\n< 550 No\n{EPSV}> RETR pub\n< 550 No\n");
    let dialogue = format!("{as_file}> CWD pub\n< 250 Ok\n{TEXT}{NO_MLSD}{EPSV}{LIST}");
    assert_eq!(
        listed("/pub#top", &dialogue).await,
        ["directory maps /pub/maps/"]
    );
}

#[tokio::test]
async fn entries_of_an_absolute_path_stay_absolute() {
    for (path, steps, entry) in [
        (
            "//etc/",
            "> CWD /\n< 250 Ok\n> CWD etc\n< 250 Ok\n",
            "directory maps //etc/maps/",
        ),
        (
            "/%2Fetc/",
            "> CWD /etc\n< 250 Ok\n",
            "directory maps /%2Fetc/maps/",
        ),
    ] {
        assert_eq!(
            listed(path, &format!("{TEXT}{steps}{NO_MLSD}{EPSV}{LIST}")).await,
            [entry]
        );
    }
}

#[tokio::test]
async fn type_d_lists_the_names_in_a_folder_or_of_a_pattern() {
    let names = |command| format!("{EPSV}> {command}\n< 150 Opening\ndata a.txt␍␊\n< 226 Done");
    let folder = format!("{TEXT}> CWD pub\n< 250 Ok\n{}", names("NLST"));
    assert_eq!(
        listed("/pub;type=d", &folder).await,
        ["file a.txt /pub/a.txt"]
    );
    let pattern = format!("{TEXT}> CWD *.txt\n< 550 No\n{}", names("NLST *.txt"));
    assert_eq!(
        listed("/*.txt;type=d", &pattern).await,
        ["file a.txt /a.txt"]
    );
    let fixture = Fixture::new(&logged_in(&pattern.replace("a.txt␍␊", "")));
    assert_eq!(
        fixture.list("/*.txt;type=d").await.unwrap_err().kind(),
        ErrorKind::NotFound
    );
}

#[tokio::test]
async fn a_refusal_to_list_nothing_is_an_empty_listing() {
    assert!(
        listed(
            "/",
            &format!("{TEXT}{NO_MLSD}{EPSV}> LIST\n< 550 No files found.")
        )
        .await
        .is_empty()
    );
}

#[tokio::test]
async fn a_missing_folder_and_a_cut_listing_fail() {
    for (dialogue, kind) in [
        (format!("< 550 No\n{NO_MLSD}{EPSV}"), ErrorKind::NotFound),
        (
            format!("< 550 Permission denied\n{NO_MLSD}{EPSV}> CWD /home\n< 250 Ok"),
            ErrorKind::AccessDenied,
        ),
        (
            format!("< 250 Ok\n{NO_MLSD}{EPSV}{}", LIST.replace("226", "426")),
            ErrorKind::CutShort,
        ),
    ] {
        let fixture = Fixture::new(&logged_in(&format!("{TEXT}> CWD a\n{dialogue}")));
        assert_eq!(fixture.list("/a/").await.unwrap_err().kind(), kind);
    }
}

#[tokio::test]
async fn raw_is_the_servers_own_list() {
    let fixture = Fixture::new(&logged_in(&format!("{TEXT}{EPSV}{LIST}")));
    let text = fixture
        .read(fixture.request("/").with_raw(true))
        .await
        .unwrap();
    assert_eq!(text, "drwxr-xr-x 2 a b 512 Nov 30  2011 maps\r\n");
}

#[tokio::test]
async fn strange_lines_and_unsendable_names_have_no_url() {
    let data = "What is this?␊+r,\ta␍DELE b␊";
    let dialogue = format!("{TEXT}{NO_MLSD}{EPSV}> LIST\n< 150 Opening\ndata {data}\n< 226 Done");
    assert_eq!(
        listed("/", &dialogue).await,
        ["info What is this? -", "file a\rDELE b -"]
    );
}

fn listing(text: &str) -> Fixture<FtpMock> {
    let fixture = Fixture::on(FtpMock::start());
    fixture.mock.listing("/", text);
    fixture
}

#[tokio::test]
async fn strange_lines_and_special_files_are_marked() {
    let fixture = listing("total 0\r\nprw-r--r-- 1 a b 0 Nov  3  2011 p\r\nWhat?\r\n");
    let [pipe, strange] = &fixture.list("/").await.unwrap()[..] else {
        panic!("two entries")
    };
    let special = pipe.attributes().value(attribute::SPECIAL_FILE);
    assert_eq!(special.unwrap(), "pipe");
    let line = strange.attributes().value(attribute::UNPARSED_LINE);
    assert_eq!((strange.kind(), line), (EntryKind::Info, Some(&3)));
}

#[tokio::test]
async fn an_older_version_has_a_url_of_its_own() {
    let entries = listing("A.TXT;3\r\nA.TXT;2\r\n").list("/").await.unwrap();
    let paths = Vec::from_iter(entries.iter().map(|it| it.url().unwrap().path()));
    assert_eq!(paths, ["/A.TXT", "/A.TXT%3B2"]);
}

#[tokio::test]
async fn a_listing_that_holds_only_a_refusal_is_one() {
    for text in [
        "total 0\r\nls: .: Permission denied\r\n",
        "*.*;0  <%RMS-E-PRV, insufficient privilege>\r\n",
    ] {
        let error = listing(text).list("/").await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::AccessDenied, "{text}");
    }
    let partly = listing("ls: b: Permission denied\r\n+r,\ta\r\n");
    assert_eq!(partly.list("/").await.unwrap().len(), 2);
}

#[tokio::test]
async fn a_listing_that_breaks_off_gives_its_whole_lines_first() {
    let fixture = listing("+r,\tone\r\n+r,\tanother\r\n");
    fixture.mock.fault(Fault::cut_after(16).on_data());
    let response = fixture.open(fixture.request("/")).await.unwrap();
    let mut entries = response.into_listing().unwrap();
    assert_eq!(entries.next_entry().await.unwrap().unwrap().name(), "one");
    assert_eq!(
        entries.next_entry().await.unwrap_err().kind(),
        ErrorKind::CutShort
    );
}

#[tokio::test]
async fn dot_files_are_asked_for_only_as_far_as_the_server_understands() {
    let all =
        "> LIST -a\n< 150 Opening\ndata -rw-r--r-- 1 a b 5 Nov 30  2011 .message␍␊\n< 226 Done\n";
    let as_name = "> LIST -a\n< 150 Opening\ndata -a: No such file or directory␍␊\n< 226 Done\n";
    for (dialogue, name) in [
        (all.to_owned(), ".message"),
        (format!("{as_name}{EPSV}{LIST}"), "maps"),
        (
            format!("> LIST -a\n< 550 No such file\n{EPSV}{LIST}"),
            "maps",
        ),
    ] {
        let fixture = Fixture::new(&logged_in(&format!("{TEXT}{NO_MLSD}{EPSV}{dialogue}")));
        let response = fixture
            .open(fixture.request("").with_hidden_entries(true))
            .await;
        let entries = response
            .unwrap()
            .into_listing()
            .unwrap()
            .into_entries()
            .await;
        assert_eq!(
            Vec::from_iter(entries.unwrap().iter().map(Entry::name)),
            [name]
        );
        fixture.verify();
    }
}
