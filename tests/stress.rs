//! Many fetches on one client. It counts the process's descriptors and memory, so it runs alone.
#![cfg(target_os = "linux")]

use std::time::Duration;

use anyget::{Body, Client, Result};
use anyget_testkit::*;
use futures_util::{StreamExt, stream};

const FETCHES: usize = 10_000;
const ROUNDS: usize = 5;
const AT_ONCE: usize = 200;
const FILES: usize = 13;

/// Every line tells the file, so that no piece of one can pass for a piece of another.
fn content(file: usize) -> String {
    format!("file{file} says hello\r\n").repeat(1 + file * file * 10)
}

/// Opens the URL and checks the body, or else drops the response, before or after its first chunk.
async fn fetch(client: &Client, (url, expected): &(String, Vec<u8>), turn: usize) -> Result<()> {
    match (client.open(url).await?.into_body(), turn % 11) {
        (_, 0) => {}
        (Body::Stream(mut stream), 1) => {
            assert!(
                expected.starts_with(&stream.next_chunk().await?.unwrap()),
                "{url}"
            );
        }
        (Body::Stream(stream), _) => {
            assert!(stream.into_bytes(1 << 20).await? == *expected, "{url}")
        }
        (Body::Listing(listing), _) => {
            let entries = listing.into_entries().await?;
            assert!(
                entries.iter().any(|entry| entry.name_bytes() == expected),
                "{url}"
            );
        }
        (Body::Session(mut session), _) => {
            session.send([&expected[..], b"\n"].concat()).await?;
            session.wait_for(expected, Duration::from_secs(60)).await?;
        }
        (body, _) => panic!("{url} opened {body:?}"),
    }
    Ok(())
}

fn descriptors() -> usize {
    std::fs::read_dir("/proc/self/fd").unwrap().count()
}

fn resident_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find(|line| line.starts_with("RssAnon:"));
    line.unwrap()
        .split_whitespace()
        .nth(1)
        .unwrap()
        .parse()
        .unwrap()
}

/// Both ends of a dropped connection need a moment to close.
async fn settle(what: &str, count: impl Fn() -> usize, most: usize) {
    for _ in 0..3000 {
        if count() <= most {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!(
        "{} {what} are left, and {most} were expected at most",
        count()
    );
}

#[tokio::test]
async fn ten_thousand_mixed_fetches_are_right_and_leave_nothing_behind() {
    rustix::process::setrlimit(rustix::process::Resource::Nofile, {
        let limit = rustix::process::getrlimit(rustix::process::Resource::Nofile);
        rustix::process::Rlimit {
            current: limit.maximum,
            ..limit
        }
    })
    .unwrap();
    let (web, ftp, gopher) = (HttpMock::start(), FtpMock::start(), GopherMock::start());
    let (news, telnet) = (NntpMock::start(), TelnetMock::start());
    let (wais, catalog) = (WaisMock::start(), Z3950Mock::start());
    let folder = tempfile::tempdir().unwrap();
    let mut samples = Vec::new();
    for file in 0..FILES {
        let (name, content) = (format!("file{file}"), content(file));
        let path = format!("/{name}");
        let article = format!("Subject: {name}\r\n\r\n{content}");
        web.file(&path, &content).watch(|_| {});
        ftp.file(&path, &content).watch(|_| {});
        gopher.file(&path, &content).watch(|_| {});
        news.article("a", Article::raw(&article)).watch(|_| {});
        telnet.watch(|_| {});
        wais.document("a", Document::new(&name, &content).id(&name))
            .watch(|_| {});
        catalog
            .document("a", Document::new(&name, "").id(&name))
            .watch(|_| {});
        std::fs::write(folder.path().join(&name), &content).unwrap();
        let mut add = |url, expected: &str| samples.push((url, expected.as_bytes().to_vec()));
        add(web.url(&path), &content);
        add(ftp.url(&path), &content);
        add(gopher.url(&format!("/9{path}")), &content);
        add(news.url(&format!("/a/{}", file + 1)), &article);
        add(wais.url(&format!("/a/TEXT{path}")), &content);
        add(
            format!("file://{}{path}", folder.path().display()),
            &content,
        );
        add(ftp.url("/"), &name);
        add(news.url("/a"), &name);
        add(catalog.url(&format!("/a/search?query={name}")), &name);
        add(telnet.url(""), &name);
    }

    let at_start = descriptors();
    let client = Client::new();
    let mut memory = Vec::new();
    for _ in 0..ROUNDS {
        let turns = stream::iter(samples.iter().cycle().zip(0..FETCHES / ROUNDS));
        let fetches = turns.map(|(sample, turn)| fetch(&client, sample, turn));
        fetches
            .buffer_unordered(AT_ONCE)
            .for_each(async |result| result.unwrap())
            .await;
        // What stays open is pooled: 64 at most for each of five protocols, at both ends.
        settle("descriptors", descriptors, at_start + 5 * 64 * 2).await;
        memory.push(resident_kib());
    }
    let growth = memory[ROUNDS - 1].saturating_sub(memory[1]);
    println!("resident KiB after each round: {memory:?}");
    assert!(
        growth < 8 * 1024,
        "resident KiB after each round: {memory:?}"
    );

    drop(client);
    settle("descriptors", descriptors, at_start).await;
    let runtime = tokio::runtime::Handle::current().metrics();
    settle("tasks", || runtime.num_alive_tasks(), 0).await;
}
