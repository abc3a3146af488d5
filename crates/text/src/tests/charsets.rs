use super::*;
use crate::{PrintableLines, Sniffer, printable};

const KOREAN: &str = "대한민국의 문화는 오랜 역사와 전통을 가지고 있습니다.";
const FRENCH: &str = "Le cœur déçu mais l'âme plutôt naïve, il rêva d'un café.";
const RUSSIAN: &str = "Съешь же ещё этих мягких французских булок, да выпей чаю.";
const JAPANESE: &str = "日本語の文章は、漢字とひらがなとカタカナで書かれます。";

fn charset(label: &str) -> Charset {
    label.parse().unwrap()
}

#[test]
fn labels_are_read_as_people_write_them() {
    for (label, name) in [
        ("UTF8", "UTF-8"),
        ("\"ISO-8859-1\"", "windows-1252"),
        ("latin-1", "windows-1252"),
        ("ks_c_5601-1987", "EUC-KR"),
        ("CP-1251", "windows-1251"),
        ("cp437", "IBM437"),
        ("IBM850", "IBM850"),
        ("utf16", "UTF-16LE"),
    ] {
        assert_eq!(charset(label).name(), name);
        assert_eq!(charset(name), charset(label));
    }
    let error = "\x1bklingon".parse::<Charset>().unwrap_err().to_string();
    assert!(error.starts_with("unknown charset \"␛klingon\"; use a name"));
}

#[test]
fn dos_code_pages_keep_every_byte() {
    let bytes: Vec<u8> = (0..=255).collect();
    for page in [Charset::CP437, Charset::CP850] {
        assert_eq!(page.encode(&page.decode(&bytes)), bytes);
    }
    assert_eq!(Charset::CP437.decode(b"\x9b\xe1\xb5"), "¢ß╡");
    assert_eq!(Charset::CP850.decode(b"\x9b\xe1\xb5"), "øßÁ");
}

#[test]
fn a_sentence_is_enough_to_detect() {
    for (label, text) in [
        ("utf-8", KOREAN),
        ("euc-kr", KOREAN),
        ("latin1", FRENCH),
        ("utf-16le", FRENCH),
        ("utf-16be", FRENCH),
        ("koi8-u", RUSSIAN),
        ("windows-1251", RUSSIAN),
        ("shift_jis", JAPANESE),
        ("euc-jp", JAPANESE),
        ("iso-2022-jp", JAPANESE),
        ("cp437", "╔════════╗\r\n║ BBS    ║"),
    ] {
        assert_eq!(
            Charset::detect(&charset(label).encode(text)),
            charset(label)
        );
    }
}

#[test]
fn html_declares_its_charset() {
    for (html, label) in [
        ("<meta charset=euc-kr>", "euc-kr"),
        (
            "<META HTTP-EQUIV=Content-Type CONTENT='text/html; CHARSET = KOI8-R'>",
            "koi8-r",
        ),
        ("<?xml version='1.0' encoding='ISO-8859-2'?>", "iso-8859-2"),
        (
            "<!-- <meta charset=big5> --><meta charset=nonsense><meta charset=gbk>",
            "gbk",
        ),
        ("<meta name=about content='charset=big5'>", "utf-8"),
        ("<meta charset=utf-16>", "utf-8"),
        ("\u{feff}<meta charset=latin1>", "utf-8"),
    ] {
        assert_eq!(Charset::of_html(html.as_bytes()), charset(label), "{html}");
    }
}

#[test]
fn the_sniffer_chooses_at_the_first_byte_that_matters() {
    for (label, text) in [("euc-kr", KOREAN), ("iso-2022-jp", JAPANESE)] {
        let text = "\x1b[0m plain ".repeat(10_000) + text;
        let bytes = charset(label).encode(&text);
        let mut sniffer = Sniffer::new(Syntax::Plain);
        assert_eq!(sniffer.pass(&bytes), 110_000);
        assert_eq!(sniffer.choose(&bytes[110_000..]), Some(charset(label)));
    }
    let mut sniffer = Sniffer::new(Syntax::Html);
    assert_eq!(sniffer.pass(b"<meta charset=cp850>\x82"), 20);
    assert_eq!(sniffer.choose(b"\x82"), Some(Charset::CP850));
    assert_eq!(Sniffer::new(Syntax::Plain).pass(b"a\0b\0"), 0);
}

#[test]
fn anchors_are_found_in_the_documents_own_charset() {
    for (label, word) in [
        ("latin1", "café"),
        ("cp850", "café"),
        ("koi8-r", "чай"),
        ("euc-kr", "문화"),
        ("utf-16le", "문화😀"),
        ("utf-16be", "문화😀"),
        ("gb18030", "文化😀"),
        // The second byte of each of these is an ASCII one.
        ("shift_jis", "表ソ"),
        ("big5", "功許"),
    ] {
        let charset = charset(label);
        let before = format!("<b>x{word}x</b>\r\n");
        let tag = format!("<p id='{word}'>");
        let html = format!("{before}{tag}&lt; {word} end");
        let length = |text: &str| charset.encode(text).len() as u64;
        let find =
            |fragment: &str, syntax| locate(fragment, syntax, charset, &charset.encode(&html));

        assert_eq!(find(word, Syntax::Html).unwrap().start(), length(&before));
        assert_eq!(
            find("line=1", Syntax::Plain).unwrap().start(),
            length(&before)
        );
        let start = length(&format!("{before}{tag}&lt; "));
        let place = find(&format!(":~:text=<-,{word}"), Syntax::Html).unwrap();
        assert_eq!(
            place.matched(),
            Some(start..start + length(word)),
            "{label}"
        );
    }
}

#[test]
fn bad_bytes_do_not_shift_what_follows() {
    let find = |fragment, bytes| locate(fragment, Syntax::Html, Charset::UTF_8, bytes);
    assert_eq!(find("x", b"\xff\xe2\x82<p id=x>").unwrap().start(), 3);
    assert_eq!(
        find(":~:text=é", b"\xe2\xc3\xa9\xf0").unwrap().matched(),
        Some(1..3)
    );
}

#[test]
fn control_characters_become_harmless() {
    assert_eq!(printable("a\t\x7f\u{9b}\u{202e}é"), "a␉␡��é");
    let mut lines = PrintableLines::default();
    let shown = lines.convert("a\t\x1b[2J\r") + &lines.convert("\nb\rc\x0c\x07\n");
    assert_eq!(shown, "a\t␛[2J\nb\nc ␇\n");
}

#[test]
fn transliteration_keeps_the_meaning_of_numbers() {
    for (repertoire, text, expected) in [
        (
            crate::Repertoire::ASCII,
            "2³² H₂O 1½ ½ a≠b",
            "2^32 H_2O 1 1/2 1/2 a!=b",
        ),
        (
            crate::Repertoire::LATIN_1,
            "2²⁴ 1½\u{200f}\u{85}",
            "2²^4 1½?",
        ),
    ] {
        assert_eq!(repertoire.transliterate(text), expected);
    }
}

#[test]
fn art_is_cp437_and_letters_with_its_bytes_are_not() {
    for art in [
        "▄█▀▄ ░▒▓█ ▐█▌ ▀▄▀",
        "\x1b[1;31m▄\x1b[0m \x1b[41m▓\x1b[3C▀ hello █ ■\r\n",
        "\x1b[36m┌──┐ │\x10│ └─░▒┘",
        "\x1b[31m\x03\x04 \x10 menu",
    ] {
        let bytes = Charset::CP437.encode(art);
        assert_eq!(Charset::detect(&bytes), Charset::CP437, "{art}");
    }
    for (label, text) in [
        ("latin1", "\x1b[1mGröße\x1b[0m 20°, 21°, 22 °C, 5 m², ÜBER"),
        ("euc-kr", &format!("\x1b[1m{KOREAN} 그가 같다")),
        ("koi8-u", &format!("\x1b[1m{RUSSIAN}")),
        ("utf-8", "\x01\x1b[1m\x02$ \x0f"),
    ] {
        let bytes = charset(label).encode(text);
        assert_eq!(Charset::detect(&bytes), charset(label), "{text}");
    }
}
