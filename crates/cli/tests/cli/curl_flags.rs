//! What the comparison with curl in `tests/interop` can't show: our own flags, and our errors.

use std::fs;

use anyget_testkit::{Fault, HttpMock};

use crate::harness::{Folder, anyget};

/// The digests of "abc", from FIPS 180 and RFC 1321.
const OF_ABC: [&str; 4] = [
    "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    "SHA-1:A9993E364706816ABA3E25717850C26C9CD0D89D",
    "md5:900150983cd24fb0d6963f7d28e17f72",
    "sha512:ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a\
     2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
];

fn serving() -> (HttpMock, Folder) {
    let web = HttpMock::start();
    web.file("/right", "abc").file("/wrong", "abd");
    (web, Folder::new())
}

#[test]
fn a_file_gets_its_name_only_with_the_right_checksum() {
    let (web, folder) = serving();
    let (right, wrong) = (&web.url("/right"), &web.url("/wrong"));
    for checksum in OF_ABC {
        folder.save(&["--checksum", checksum, "-o", "out", right]);
        let ran = folder.anyget(&["--checksum", checksum, "-o", "out", wrong]);
        ran.assert_failed(121, ", and not ");
        assert_eq!(
            (folder.names(), folder.read("out")),
            (vec!["out".into()], "abc".into())
        );
    }
    let checked = |args: &[&str]| folder.anyget(&[&["--checksum", OF_ABC[0]], args].concat());
    assert_eq!(checked(&[right]).text(), "abc");
    checked(&[wrong]).assert_failed(121, "sha256");
    checked(&["-o", "/dev/null", wrong]).assert_failed(121, "sha256");
    checked(&[right, wrong]).assert_failed(2, "one URL");
    fs::write(folder.path("old"), "abd").unwrap();
    checked(&["--skip-existing", "-o", "old", right]).assert_failed(121, "was there already");
    checked(&["-C", "-", "-o", "old", wrong]).assert_failed(121, "sha256");
    fs::write(folder.path("half.part"), "ab").unwrap();
    assert_eq!(checked(&["-C", "-", "-o", "half", right]).text(), "");
    assert_eq!(folder.read("half"), "abc");
    anyget(["--checksum", "sha256:12", right]).assert_failed(2, "64 hexadecimal digits");
}

#[test]
fn a_pattern_is_expanded_lazily_and_only_on_request() {
    let (web, folder) = serving();
    web.file("/1", "one");
    let endless = web.url("/[1-18446744073709551615]");
    let ran = folder.anyget(&["--glob", "--fail-early", "-o", "n#1", &endless]);
    ran.assert_failed(22, "/2: not found");
    assert_eq!(folder.names(), ["n1"]);
    let choice = &web.url("/{right,wrong}");
    assert_eq!(anyget(["--glob", choice]).text(), "abcabd");
    anyget([choice]).assert_failed(22, "not found");
    anyget(["--glob", "-g", choice]).assert_failed(22, "not found");
    for bad in ["/[2-1]", "/[a-Z]", "/[1-2:0]", "/{a", "/a}", "/[1-"] {
        anyget(["--glob", &web.url(bad)]).assert_failed(3, "at character");
    }
}

#[test]
fn files_that_are_there_are_not_harmed() {
    let (web, folder) = serving();
    fs::write(folder.path("right"), "x").unwrap();
    folder.save(&[
        "--skip-existing",
        "--parallel-max-host",
        "0",
        "-O",
        &web.url("/right"),
        &web.url("/wrong"),
    ]);
    assert_eq!([folder.read("right"), folder.read("wrong")], ["x", "abd"]);
    assert_eq!(web.transcript().len(), 1);

    let ran = folder.anyget(&["-C", "2", "-O", &web.url("/right")]);
    ran.assert_failed(33, "has 1 bytes, and not 2");
    let ran = folder.anyget(&["--no-fail", "-C", "-", "-o", "right", &web.url("/absent")]);
    ran.assert_failed(22, "not found");
    assert_eq!(folder.read("right"), "x");

    fs::write(folder.path("tag"), "\"old\"\n").unwrap();
    web.fault(Fault::refuse());
    let ran = folder.anyget(&["--etag-save", "tag", "-O", &web.url("/right")]);
    assert_ne!(ran.code, Some(0));
    assert_eq!(folder.read("tag"), "\"old\"\n");
    assert!(
        anyget(["-o", "-", "-o", "spare", "nope:x"])
            .stderr
            .contains("more -o than URLs")
    );
}

#[test]
fn a_bad_file_is_named_with_its_line() {
    let (web, folder) = serving();
    let cases = [
        (
            "-b",
            "# Jar\n\nwww.example TRUE / FALSE 0 a b\n",
            2,
            "given, line 3: a cookie needs seven",
        ),
        (
            "-K",
            "silent\nmax-time = soon\n",
            2,
            "given, line 2: the value of --max-time",
        ),
        (
            "-K",
            "\nbogus\n",
            2,
            "given, line 2: there is no flag --bogus",
        ),
        (
            "-K",
            "user-agent = a b\n",
            2,
            "given, line 1: a value that holds a blank",
        ),
        ("-K", "output\n", 2, "given, line 1: --output needs a value"),
        ("-K", "config given\n", 2, "without end"),
        (
            "--cert",
            "\n-----BEGIN CERTIFICATE-----\n!\n",
            58,
            "given, line 2: the certificate is damaged",
        ),
        (
            "--cacert",
            "\n-----BEGIN CERTIFICATE-----\n!\n",
            60,
            "at line 2 is damaged",
        ),
    ];
    for (flag, text, code, words) in cases {
        fs::write(folder.path("given"), text).unwrap();
        let ran = folder.anyget(&[flag, "given", "-c", "given", &web.url("/right")]);
        ran.assert_failed(code, words);
        assert_eq!(folder.read("given"), text);
    }
    fs::write(folder.path("given"), "A: b\nno colon\n").unwrap();
    folder
        .anyget(&["-H", "@given", &web.url("/right")])
        .assert_failed(2, "given, line 2: ");
    assert_eq!(web.transcript().len(), 0);
}

#[cfg(unix)]
#[test]
fn a_jar_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let (web, folder) = serving();
    let cookie = "www.example\tFALSE\t/\tFALSE\t0\ta\tb\n";
    fs::write(folder.path("jar"), cookie).unwrap();
    assert_eq!(
        folder
            .anyget(&["-b", "jar", "-c", "jar", &web.url("/right")])
            .text(),
        "abc"
    );
    let mode = folder.path("jar").metadata().unwrap().permissions().mode();
    assert_eq!((mode & 0o777, folder.names()), (0o600, vec!["jar".into()]));
    assert!(folder.read("jar").ends_with(cookie));
}

#[test]
fn a_flag_that_we_lack_gets_one_sentence() {
    let cases: [(&[&str], &str); 9] = [
        (&["-d", "a=b"], "anyget only fetches"),
        (&["-sF", "a=b"], "no -F: anyget only fetches"),
        (&["-T", "file"], "no -T: anyget only fetches"),
        (&["-X", "POST"], "no -X POST"),
        (&["--ntlm"], "--digest"),
        (&["--recursive"], "--mirror"),
        (&["-qO-"], "no -O-"),
        (&["--cert-status"], "curl's"),
        (&["--no-cache"], "wget's"),
    ];
    for (flags, words) in cases {
        let ran = anyget([flags, &["nope:x"]].concat());
        assert_eq!(ran.assert_failed(2, words).stderr.lines().count(), 1);
    }
    anyget(["--silnet", "nope:x"]).assert_failed(2, "--silent");
}

#[test]
fn the_table_of_flags_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/flags.md");
    let is_current = anyget(["man", "--markdown"]).text() == fs::read_to_string(path).unwrap();
    assert!(
        is_current,
        "run: cargo run -- man --markdown >docs/flags.md"
    );
}

#[test]
fn a_header_takes_the_place_of_what_another_flag_sends() {
    let web = HttpMock::start();
    web.file("/a", "a");
    let flags = [
        "-e",
        "http://old.example/",
        "-b",
        "old=1",
        "-H",
        "referer: new",
        "-H",
        "Cookie: new=1",
    ];
    assert_eq!(
        anyget(flags.into_iter().chain([&*web.url("/a")])).text(),
        "a"
    );
    web.assert_received("referer: new");
    web.assert_received("Cookie: new=1");
    web.assert_not_received("old");
}
