//! Names in old charsets.

use anyget_core::{Charset, Url};

use crate::listing::{Entries, Style};

fn names(listing: &[u8], charset: Option<Charset>) -> Vec<String> {
    let mut entries = Entries::new(
        Style::Names,
        Url::parse("ftp://ftp.example/").unwrap(),
        charset,
    );
    entries.push(listing).unwrap();
    entries.finish();
    std::iter::from_fn(|| entries.pop())
        .map(|entry| entry.name().to_owned())
        .collect()
}

#[test]
fn one_folder_may_mix_charsets() {
    let listing = b"caf\xe9.txt\n\xc7\xd1\xb1\xdb.txt\nna\xc3\xafve.txt\nGr\xf6\xdfe\nB\xfccher";
    assert_eq!(
        names(listing, None),
        ["café.txt", "한글.txt", "naïve.txt", "Größe", "Bücher"]
    );
}

#[test]
fn several_names_show_their_charset() {
    for (label, text) in [
        (
            "windows-1251",
            "Документы\nФотографии\nстарые письма.txt\ncafe",
        ),
        ("shift_jis", "日本語の資料.txt\nはじめに.txt\nソフトウェア"),
        ("gbk", "软件下载\n说明文件.txt\n中文资料"),
        ("euc-kr", "한.txt"),
    ] {
        let listing = Charset::from_label(label).unwrap().encode(text);
        assert_eq!(names(&listing, None).join("\n"), text);
    }
}

#[test]
fn a_named_charset_wins() {
    assert_eq!(names(b"caf\x82", Some(Charset::CP437)), ["café"]);
}
