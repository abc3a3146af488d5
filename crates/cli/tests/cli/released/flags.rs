//! The flags of mirrors, archives, the reader, Usenet and the mock, and those that follow curl.

use std::fs;

use crate::harness::Folder;

/// Each line is a subcommand or `-`, the spellings of flags, and after `=` a value for each.
const FLAGS: &str = "
    - --glob -g --globoff -: --next -q --disable -N --no-buffer -# --progress-bar --links
    - --location-trusted --no-location --retry-all-errors --retry-connrefused --remote-name-all
    - --netrc-optional -1 --tlsv1 --tlsv1.0 --tlsv1.1 --tlsv1.2 --tlsv1.3 --ssl --ftp-ssl --ftp-ssl-reqd
    - -p --proxytunnel --basic --digest --anyauth -0 --http1.0 --http1.1 --http2 --tr-encoding -G --get
    - --ftp-pasv --disable-eprt --no-ftp-skip-pasv-ip -B --use-ascii -j --junk-session-cookies
    - -i --show-headers --include --fail-with-body --no-fail --fail-early --skip-existing
    - --remove-on-error --no-progress-meter --no-silent
    - -K --config -E --cert --key -b --cookie -c --cookie-jar -D --dump-header --stderr = file
    - --etag-compare --etag-save --newsrc = file
    - --capath --attachments --zmodem = folder
    - --url -e --referer = http://a.example/
    - --retry-delay --retry-max-time -y --speed-time = 0.5
    - -Y --speed-limit = 2K
    - --socks5 --socks5-hostname = proxy.example:1080
    - -U --proxy-user = ann:pw
    - --resolve = a.example:80:127.0.0.1
    - --oauth2-bearer -d --data --data-urlencode = a=b
    - -P --ftp-port = -
    - --ftp-method = multicwd
    - --ftp-method = singlecwd
    - --ftp-method = nocwd
    - -w --write-out = %{json}
    - -X --request = GET
    - -C = 5
    - --checksum = md5:8b1a9953c4611296a827abf8c47804d7
    - --charset = petscii
    - --charset = atascii
    mock --writable --control
    mock --replay = file
    mock --record = ftp://a.example file
    mock --listing = unix
    mock --listing = dos
    mock --listing = vms
    mock --listing = netware
    mock --listing = eplf";

/// The command stops at `--help` or `--version`, but only after it has read the flags before them.
fn assert_accepted(table: &str) {
    let folder = Folder::new();
    fs::write(folder.path("file"), "").unwrap();
    for line in table.trim().lines() {
        let (flags, value) = line.split_once(" = ").unwrap_or((line, ""));
        let mut flags = flags.split_whitespace();
        let (subcommand, last) = match flags.next().unwrap() {
            "-" => (None, "--version"),
            name => (Some(name), "--help"),
        };
        for flag in flags {
            let words = subcommand.into_iter().chain([flag]);
            let args = Vec::from_iter(words.chain(value.split_whitespace()).chain([last]));
            let ran = folder.anyget(&args);
            assert_eq!(ran.code, Some(0), "{args:?}: {}", ran.stderr);
        }
    }
}

#[test]
fn every_spelling_is_still_accepted() {
    assert_accepted(FLAGS);
    for unknown in [
        &["--no-such-flag", "--version"][..],
        &["mock", "--no-such-flag", "--help"],
    ] {
        Folder::new()
            .anyget(unknown)
            .assert_failed(2, "--no-such-flag");
    }
}

#[cfg(feature = "mirror")]
#[test]
fn the_mirrors_flags_are_still_accepted() {
    assert_accepted(
        "- --mirror --strip-prefix --convert-links --delete --dry-run --no-robots
         - --depth --wait = 1
         - --accept --reject = *.txt
         - --span-hosts = a.example,b.example
         - --manifest = file",
    );
}

#[cfg(feature = "warc")]
#[test]
fn the_flags_for_archives_are_still_accepted() {
    assert_accepted(
        "- --warc --archive = file
         gateway --archive = file",
    );
}

#[cfg(all(unix, feature = "reader"))]
#[test]
fn the_readers_flag_is_still_accepted() {
    assert_accepted("- --browse");
}
