//! Names from URLs and servers.

use std::path::{Component, Path};

use super::{Lab, noise};
use crate::save::name::Name;
use crate::{Charset, ListingFormat, Request};

fn expected(request: &Request) -> String {
    let path = Name::expected(request).within(Path::new(""));
    path.to_str().unwrap().to_owned()
}

#[test]
fn a_urls_name_is_decoded_and_then_made_safe() {
    for (url, name) in [
        ("http://h.test/a%20b.txt?x=1#top", "a b.txt"),
        ("http://h.test/caf%C3%A9+1.txt", "café+1.txt"),
        ("http://h.test/caf%E9.txt", "caf%E9.txt"),
        ("http://h.test/%C7%D1%B1%DB%20a", "%C7%D1%B1%DB a"),
        ("http://h.test/%252F", "%2F"),
        ("http://h.test/..%2F..%2Fetc%2Fpasswd", "passwd"),
        ("http://h.test/..%5Cwin.ini", "win.ini"),
        ("http://h.test/.profile", "profile"),
        ("http://h.test/%01.%20.profile%20", "profile"),
        ("http://h.test/-rf", "_rf"),
        ("http://h.test/a%1B%5B2J%0A%00%C2%9Bb", "a[2Jb"),
        ("http://h.test/gpj.%E2%80%AEexe", "gpj.exe"),
        ("http://h.test/docs/", "index.html"),
        ("http://h.test/%2E%2E", "index.html"),
        ("http://h.test", "index.html"),
        ("ftp://h.test/pub/", "pub"),
        ("ftp://h.test/a;b;TYPE=A", "a;b"),
        ("ftp://h.test/a%3Btype=a", "a;type=a"),
        ("ftp://h.test/pub/;type=d", "pub"),
        ("gopher://h.test", "h.test"),
        ("news:a1@x.example", "a1@x.example"),
        ("file:///", "index"),
    ] {
        assert_eq!(expected(&url.parse().unwrap()), name, "{url}");
    }
    let request: Request = "ftp://h.test/%C7%D1%B1%DB.txt".parse().unwrap();
    let korean = request.with_charset(Charset::from_label("euc-kr"));
    assert_eq!(expected(&korean), "한글.txt");
}

#[test]
fn a_long_name_keeps_its_extension() {
    let url = format!("http://h.test/{}.tar", "한".repeat(500));
    assert_eq!(expected(&url.parse().unwrap()), "한".repeat(78) + ".tar");
}

#[test]
fn no_text_makes_an_unsafe_name() {
    let pieces = [
        "/", "\\", ".", "..", " ", "-", "\0", "\x1b", "\u{85}", "\u{202e}", "a", "한",
    ];
    for seed in 0..3000 {
        let picks = noise(seed, [3, 8, 400][seed as usize % 3]);
        let pick = |&byte: &u8| pieces[usize::from(byte) % pieces.len()];
        let mut text: String = picks.iter().map(pick).collect();
        if seed % 2 == 0 {
            text.retain(|c| !"/\\".contains(c));
        }
        let Some(path) = Name::safe(&text).map(|name| name.within(Path::new(""))) else {
            continue;
        };
        let parts: Vec<_> = path.components().collect();
        assert!(matches!(parts[..], [Component::Normal(_)]), "{text:?}");
        let name = path.to_str().unwrap();
        assert!(
            !name.starts_with(['.', '-', ' ']) && name.len() <= 240,
            "{text:?}"
        );
        assert!(
            !name.contains(['\\', '\0', '\x1b', '\u{85}', '\u{202e}']),
            "{text:?}"
        );
    }
}

#[tokio::test]
async fn a_web_servers_name_counts_only_on_request_and_never_replaces() {
    let lab = Lab::serving(b"new");
    lab.server.state().name = Some("../.notes".into());
    lab.write("notes", "mine");
    lab.write("notes.1.part", "a browser's");
    lab.save(lab.options()).await.unwrap();
    let options = lab.options().with_server_name(true).with_resume(true);
    lab.save(options.clone()).await.unwrap();
    assert_eq!(lab.names(), ["f.bin", "notes", "notes.1.part", "notes.2"]);
    assert_eq!(lab.read("notes"), b"mine");

    lab.server.state().name = Some("f.bin".into());
    assert_eq!(lab.save(options).await.unwrap().path(), lab.path("f.bin.1"));
}

#[tokio::test]
async fn a_handlers_name_is_the_urls_name() {
    let lab = Lab::serving(b"new");
    lab.server.state().name = Some("notes".into());
    lab.write("notes", "last night");
    lab.save_all(&["plain://h.test/0notes"], lab.options())
        .await;
    assert_eq!(lab.names(), ["notes"]);
    assert_eq!(lab.read("notes"), b"new");
}

#[tokio::test]
async fn no_clobber_takes_the_first_free_number() {
    let lab = Lab::serving(b"new");
    lab.write("f.bin", "n");
    lab.write("f.bin.1", "older");
    let options = lab.options().with_no_clobber(true).with_resume(true);
    assert_eq!(lab.save(options).await.unwrap().path(), lab.path("f.bin.2"));
    assert_eq!(lab.read("f.bin"), b"n");
}

#[tokio::test]
async fn a_folder_in_the_way_is_passed_by() {
    let lab = Lab::serving(b"new");
    std::fs::create_dir(lab.path("f.bin")).unwrap();
    lab.save(lab.options()).await.unwrap();
    assert_eq!(lab.read("f.bin.1"), b"new");
}

#[tokio::test]
async fn a_listing_is_saved_as_a_pipe_gets_it() {
    let lab = Lab::serving(b"");
    let urls = ["plain://h.test/pub/", "plain://h.test/"];
    lab.save_all(&urls, lab.options().with_resume(true)).await;
    assert_eq!(lab.names(), ["h.test.listing", "pub.listing"]);
    let line = b"file\ta b\tplain://h.test/pub/a%20b\n";
    assert_eq!(lab.read("pub.listing"), line);

    let options = lab.options().with_listing_format(ListingFormat::Names);
    lab.save_all(&urls, options).await;
    assert_eq!(lab.read("pub.listing"), b"a b\n");

    for (limit, is_cut) in [(0, true), (1, false)] {
        let request = urls[0].parse::<Request>().unwrap().with_limit(limit);
        let saved = lab.client.save(request, lab.here(), &lab.options()).await;
        assert_eq!(saved.unwrap().is_cut(), is_cut);
    }
}
