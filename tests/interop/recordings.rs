//! Real servers are recorded, and replayed to curl and anyget with the same results.

use anyget_testkit::{RecordingMock, ReplayMock, Setup};

use crate::lab;
use crate::mock_clients::client;

/// What each line prints and its exit code. `$URL` is the server.
fn results(lines: &[&str], url: &str) -> Vec<(Option<i32>, String)> {
    let port = url.rsplit(':').next().unwrap();
    let run = |line: &&str| {
        let mut shell = client("bash");
        shell
            .env("URL", url)
            .env("LOGIN", lab::login())
            .env("ANYGET", lab::command().get_program());
        let output = shell
            .args(["-c", &format!("set -f; {line}")])
            .output()
            .unwrap();
        let printed = output.stdout.escape_ascii().to_string();
        (output.status.code(), printed.replace(port, "PORT"))
    };
    lines.iter().map(run).collect()
}

/// The replay has only the file's text, and so no way to the server.
fn assert_replayed(server: &str, lines: &[&str], codes: &[i32]) -> String {
    let direct = results(lines, &lab::url(server, ""));
    assert_eq!(
        Vec::from_iter(direct.iter().filter_map(|it| it.0)),
        codes,
        "{server}"
    );
    let relay = RecordingMock::relay_to(&lab::url(server, ""), Setup::new()).unwrap();
    let relayed = results(lines, &relay.url(""));
    let text = relay.recording().to_string();
    drop(relay);
    assert!(!text.contains(&lab::password()), "{server}");
    let replay = ReplayMock::replay(text.parse().unwrap(), Setup::new()).unwrap();
    let replayed = results(lines, &replay.strict().url(""));
    for (at, line) in lines.iter().enumerate() {
        assert!(relayed[at] == direct[at], "{server}, relayed: {line}");
        assert!(replayed[at] == direct[at], "{server}, replayed: {line}");
    }
    text
}

const FILES: [&str; 7] = [
    "curl -s $URL/binary.bin",
    "curl -s --disable-epsv $URL/pub/",
    "curl -s -r 1000-1999 $URL/binary.bin",
    "curl -sf $URL/absent",
    "$ANYGET -s $URL/binary.bin $URL/pub/files/long.txt",
    "$ANYGET -s --json $URL/pub/",
    "$ANYGET -s $URL/absent",
];

#[test]
fn ftp_servers_are_replayed() {
    for server in ["VSFTPD", "PUREFTPD"] {
        assert_replayed(server, &FILES, &[0, 0, 0, 78, 0, 0, 78]);
    }
    let logins = [
        "curl -s -u $LOGIN $URL/minutes.txt",
        "$ANYGET -s -u $LOGIN $URL/minutes.txt",
    ];
    assert_replayed("PROFTPD", &logins, &[0, 0]);
}

#[test]
fn what_one_client_fetched_is_replayed_to_the_other() {
    let lines = [
        "curl -s $URL/pub/files/long.txt",
        "$ANYGET -s $URL/pub/files/long.txt",
    ];
    for (recorded, replayed) in [(0, 1), (1, 0)] {
        let text = assert_replayed("VSFTPD", &[lines[recorded]], &[0]);
        let replay = ReplayMock::replay(text.parse().unwrap(), Setup::new()).unwrap();
        let fetch = |url: &str| results(&[lines[replayed]], url);
        assert!(
            fetch(&replay.url("")) == fetch(&lab::url("VSFTPD", "")),
            "{text:.3000}"
        );
    }
}

#[test]
fn gophernicus_is_replayed() {
    let lines = [
        "curl -s $URL/9/binary.bin",
        "curl -s $URL/1/pub",
        "$ANYGET -s --json $URL/1/menu",
        "$ANYGET -s --search tides $URL/7/cgi-bin/search",
        "$ANYGET -s $($ANYGET -s --urls $URL/1/pub/files)",
        "$ANYGET -s $URL/0/absent",
    ];
    assert_replayed("GOPHERNICUS", &lines, &[0, 0, 0, 0, 0, 78]);
}

#[test]
fn inn_is_replayed() {
    let lines = [
        "$ANYGET -s -u $LOGIN --json $URL/rec.gardening",
        "$ANYGET -s -u $LOGIN --mbox $URL/misc.bulk",
        "$ANYGET -s -u $LOGIN $URL/rec.gardening/3 $URL/misc.bulk/3",
        "$ANYGET -s -u $LOGIN $URL/rec.gardening/4",
        r#"printf 'AUTHINFO USER %s\nAUTHINFO PASS %s\nGROUP misc.bulk\nNEXT\nBODY\nQUIT\n' ${LOGIN/:/ } | curl -s --crlf telnet:${URL#*:}"#,
    ];
    assert_replayed("INN_LOGIN", &lines, &[0, 0, 0, 78, 0]);
}

#[test]
fn nginx_and_yaz_are_replayed() {
    let lines = [
        "curl -s $URL/binary.bin $URL/hello.txt",
        "curl -sf -u $LOGIN $URL/members/minutes.txt",
        "$ANYGET -s $URL/members/minutes.txt",
        "$ANYGET -s --compressed $URL/gzip/pub/files/long.txt",
        "$ANYGET -s $URL/redirect?to=/hello.txt",
    ];
    assert_replayed("NGINX", &lines, &[0, 0, 22, 0, 0]);
    assert_replayed(
        "YAZ",
        &["$ANYGET -s --json $URL/Default/search?query=3"],
        &[0],
    );
}
