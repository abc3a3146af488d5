use crate::{Charset, NameCharsets};

/// Each group is a charset's label and names, a line each. All go into one listing.
#[track_caller]
fn assert_readable(groups: &[(&str, &str)]) {
    let mut listing = Vec::new();
    for (label, names) in groups {
        let charset = Charset::from_label(label).unwrap();
        listing.extend(names.lines().map(|name| (name, charset.encode(name))));
    }
    let mut charsets = NameCharsets::new(None);
    charsets.study(listing.iter().map(|(_, bytes)| &bytes[..]));
    let (written, read): (Vec<_>, Vec<_>) = listing
        .iter()
        .map(|(name, bytes)| (*name, charsets.decode(bytes)))
        .unzip();
    assert_eq!(read, written);
}

const WESTERN: (&str, &str) = (
    "latin1",
    "café.txt\nGröße\nBücher\nété\nnaïve\nação\nÜbung\nAÇÃO\nl’été\nseñor (£5)\nblåbær",
);
const KOREAN: (&str, &str) = (
    "euc-kr",
    "한글.txt\n한.txt\n대한민국\n1장\nDVD판\n자료 모음.zip",
);
const RUSSIAN: (&str, &str) = (
    "windows-1251",
    "Документы\nФотографии\nстарые письма.txt\nВВЕДЕНИЕ",
);
const JAPANESE: (&str, &str) = (
    "shift_jis",
    "日本語の資料.txt\nはじめに.txt\nソフトウェア\n本.txt",
);

#[test]
fn names_in_one_charset_show_it_together() {
    for group in [
        WESTERN,
        KOREAN,
        RUSSIAN,
        JAPANESE,
        ("euc-kr", "한글.txt\n대한민국의 문화\n사진 모음\n韓國 역사"),
        ("euc-jp", "日本語の資料.txt\nはじめに.txt\n漢字"),
        ("gbk", "软件下载\n说明文件.txt\n中文资料\n软件"),
        ("big5", "軟體下載\n說明文件.txt\n中文資料"),
        ("koi8-r", "документы\nфотографии\nстарые письма.txt\nя.txt"),
        ("windows-1253", "έγγραφα\nφωτογραφίες\nπαλιά γράμματα"),
        ("iso-8859-2", "zdjęcia\nksiążki\nŁódź\nmiłość\nwiadomości"),
        ("windows-1250", "příručka\nčeština\nměsto\nvečeře\nřešení"),
        ("cp437", "╔════════╗\n║ Menü   ║\n╚════════╝\n────"),
    ] {
        assert_readable(&[group]);
    }
}

#[test]
fn one_listing_may_mix_charsets() {
    let utf8 = ("utf-8", "naïve\n한글\nplain");
    for other in [KOREAN, RUSSIAN, JAPANESE] {
        assert_readable(&[WESTERN, other, utf8]);
    }
    assert_readable(&[WESTERN, ("euc-kr", "한글.txt"), RUSSIAN]);
}

#[test]
fn one_western_or_korean_name_is_enough() {
    for western in WESTERN.1.lines() {
        for korean in KOREAN.1.lines() {
            assert_readable(&[(WESTERN.0, western), (KOREAN.0, korean)]);
        }
    }
    for (label, names) in [WESTERN, KOREAN] {
        let charset = Charset::from_label(label).unwrap();
        for name in names.lines() {
            assert_eq!(Charset::detect(&charset.encode(name)), charset, "{name}");
        }
    }
}

#[test]
fn a_given_charset_holds_for_every_name() {
    let mut charsets = NameCharsets::new(Some(Charset::CP437));
    charsets.study([&b"caf\x82"[..]]);
    assert_eq!(charsets.decode(b"caf\x82"), "café");
    assert_eq!(charsets.decode("é".as_bytes()), "├⌐");
}
