//! The command as scripts use it. What is here must pass unchanged in every later release.

mod flags;
mod formats;

use std::time::{Duration, UNIX_EPOCH};

use anyget_testkit::{Article, FtpMock, HttpMock, NntpMock};
use serde_json::{Value, json};

use crate::harness::{anyget, command, run};

/// Each subcommand and its flags.
const FLAGS: [(&str, &str); 9] = [
    (
        "",
        "-o --output -O --remote-name --output-dir --input-file --no-clobber -J --remote-header-name
         --create-dirs -z --time-cond -C --continue-at -r --range --retry -R --remote-time --limit-rate
         --max-filesize --parallel-max --parallel-max-host -Z --parallel -m --max-time --connect-timeout
         --idle-timeout -u --user -n --netrc --netrc-file -H --header -A --user-agent --compressed
         --http0.9 --term --ftp-account --disable-epsv --cacert -k --insecure --ssl-reqd -x --proxy
         --noproxy --connect-to -4 --ipv4 -6 --ipv6 --proto --proto-redir --max-redirs -s --silent -S
         --show-error -v --verbose -I --head -f --fail -L --location --search --json -l --list-only
         --urls --limit --text --raw --charset --whole --require-anchor --mbox -V --version",
    ),
    ("url parse", "--json"),
    ("url encode", "--component"),
    ("url decode", "--component"),
    ("url check", "--known --json"),
    ("url expand", "--cacert -x --connect-to -m -v"),
    ("demo", ""),
    (
        "mock",
        "--tls -u --user --transcript --port --refuse --fail-first --busy-above --cut-after --reset-after
         --stall-after --endless-line-after --trickle --delay --replace --fault-on --fault-times",
    ),
    (
        "gateway",
        "--listen --allow --allow-target --allow-port --host-name --charset --cacert --connect-to
         --connect-timeout --idle-timeout -v",
    ),
];

fn json_of(args: &[&str]) -> Value {
    serde_json::from_str(anyget(args).text()).unwrap()
}

/// Later releases may add keys.
#[track_caller]
fn assert_holds(found: &Value, expected: &Value) {
    match expected.as_object() {
        Some(keys) => keys
            .iter()
            .for_each(|(key, value)| assert_holds(&found[key], value)),
        None => assert_eq!(found, expected),
    }
}

#[test]
fn every_flag_is_still_offered() {
    for (subcommand, flags) in FLAGS {
        let help = anyget(["help"].into_iter().chain(subcommand.split_whitespace()));
        let defined = help
            .text()
            .lines()
            .map(str::trim_start)
            .filter(|line| line.starts_with('-'));
        let offered: Vec<_> = defined
            .flat_map(|line| line.split([' ', ',']).take(3))
            .collect();
        for flag in flags.split_whitespace() {
            assert!(
                offered.contains(&flag),
                "anyget {subcommand} has lost {flag}"
            );
        }
    }
}

#[test]
fn listings_and_metadata_keep_their_shape() {
    let (ftp, news) = (FtpMock::start(), NntpMock::start());
    ftp.file("/a b.txt", "Hello")
        .modified("/a b.txt", UNIX_EPOCH + Duration::from_secs(1_700_000_000));
    let (folder, url) = (ftp.url("/"), ftp.url("/a%20b.txt"));
    assert_eq!(anyget([&folder]).text(), format!("file\ta b.txt\t{url}\n"));
    let facts = json!({"url": url, "name": "a b.txt", "size": 5, "modified": "2023-11-14T22:13:20Z", "media_type": "text/plain"});
    assert_holds(&json_of(&["--json", &folder]), &facts);
    assert_holds(&json_of(&["-I", "--json", &url]), &facts);

    let article = Article::new("Re: Beans", "")
        .header("From", "ann@a.example")
        .header("Message-ID", "<2@a.example>");
    news.article("garden", article.header("References", "<1@a.example>"));
    let listed =
        run(command(["--json", "news:garden"]).env("NNTPSERVER", news.address().to_string()));
    let attributes = json!({"number": 1, "author": "ann@a.example", "message_id": "<2@a.example>", "references": ["<1@a.example>"]});
    let entry = serde_json::from_str(listed.text()).unwrap();
    assert_holds(
        &entry,
        &json!({"kind": "article", "name": "Re: Beans", "attributes": attributes}),
    );
}

#[test]
fn urls_keep_their_keys() {
    let url = "http://ann@xn--bcher-kva.example/a?q=x+y#top";
    let parts = json!({
        "scheme": "http", "user": "ann", "host": "xn--bcher-kva.example", "host_unicode": "bücher.example",
        "port": 80, "path": "/a", "query": "q=x+y", "params": [["q", "x y"]], "fragment": "top", "url": url,
        "display": "http://ann@bücher.example/a?q=x+y#top",
    });
    assert_holds(&json_of(&["url", "parse", "--json", url]), &parts);
    assert_eq!(
        anyget(["url", "normalize", "HTTP://A.example:80"]).text(),
        "http://a.example/\n"
    );
    assert_eq!(
        anyget(["url", "resolve", "ftp://a.example/b/c", "../d"]).text(),
        "ftp://a.example/d\n"
    );
}

#[test]
fn exit_codes_keep_their_meaning() {
    let (web, ftp) = (HttpMock::start(), FtpMock::start());
    web.file("/a", "Hello").redirect("/loop", "/loop");
    let cases: [(&[&str], i32); 12] = [
        (&[&web.url("/a")], 0),
        (&["nope://a.example/"], 1),
        (&["--no-such-flag"], 2),
        (&["http://[::1"], 3),
        (&[&web.url("/none")], 22),
        (&["-r", "9-", &web.url("/a")], 33),
        (&["--ssl-reqd", &ftp.url("/")], 35),
        (&["./no such file"], 37),
        (&[&web.url("/loop")], 47),
        (&["--max-filesize", "1", &web.url("/a")], 63),
        (&[&ftp.url("/none")], 78),
        (&["url", "check", "https://bank.example@evil.example/"], 120),
    ];
    for (args, code) in cases {
        assert_eq!(anyget(args).code, Some(code), "{args:?}");
    }
}
