//! The files that flags name, however an editor has saved them.

use std::fs;

use anyget::Charset;
use anyget_testkit::HttpMock;

use crate::harness::Folder;

/// The flag, what goes before the file's name, two lines, and what the second puts into a request.
const FILES: [(&str, &str, [&str; 2], &str); 3] = [
    ("-K", "", ["# Flags", "header = \"X-A: b\""], "X-A: b"),
    ("-H", "@", ["X-Z: y", "X-A: b"], "X-A: b"),
    (
        "-b",
        "",
        ["# Jar", "127.0.0.1\tFALSE\t/\tFALSE\t0\ta\tb\t"],
        "Cookie: a=b",
    ),
];

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let folder = Folder::new();
    for (flag, prefix, [first, second], sent) in FILES {
        let joined = format!("\u{feff}{first}\r\n\u{feff}{second}\r\n");
        let forms = [
            format!("{first}\r{second}\r").into_bytes(),
            Charset::UTF_16BE.encode(&joined).into_owned(),
            joined.into_bytes(),
        ];
        let web = HttpMock::start();
        web.file("/a", "").expect_times(sent, forms.len());
        for bytes in forms {
            fs::write(folder.path("file"), bytes).unwrap();
            folder.save(&[flag, &format!("{prefix}file"), &web.url("/a")]);
        }
    }
}

#[test]
fn utf_16_without_a_mark_is_named_as_the_cause() {
    let (folder, web) = (Folder::new(), HttpMock::start());
    for (flag, prefix, lines, _) in FILES {
        let text = lines.join("\n");
        fs::write(folder.path("file"), Charset::UTF_16LE.encode(&text)).unwrap();
        let ran = folder.anyget(&[flag, &format!("{prefix}file"), &web.url("/a")]);
        ran.assert_failed(2, "file is binary, or UTF-16 with no byte order mark");
    }
}

#[test]
fn a_line_in_latin_1_spoils_no_other() {
    let (folder, web) = (Folder::new(), HttpMock::start());
    web.file("/café", "found");
    let url = format!("url = {}/café", web.url(""));
    fs::write(
        folder.path("file"),
        [b"# caf\xe9\n", url.as_bytes()].concat(),
    )
    .unwrap();
    assert_eq!(folder.anyget(&["-K", "file"]).text(), "found");
}
