use crate::BrowserCharset;

fn charset(name: &str) -> BrowserCharset {
    name.parse().unwrap()
}

#[test]
fn plain_text_is_transliterated() {
    let text = "“Café” — Łódź… 5€ ╔═╗ 한";
    for (name, expected) in [
        ("ascii", &b"\"Cafe\" -- Lodz... 5EUR +=+ ?"[..]),
        ("latin1", b"\"Caf\xe9\" -- L\xf3dz... 5EUR +=+ ?"),
        ("MacRoman", b"\xd2Caf\x8e\xd3 \xd1 L\x97dz\xc9 5\xdb +=+ ?"),
        ("cp1252", b"\x93Caf\xe9\x94 \x97 L\xf3dz\x85 5\x80 +=+ ?"),
        ("utf-8", text.as_bytes()),
    ] {
        assert_eq!(charset(name).encode_text(text), expected, "{name}");
    }
}

#[test]
fn html_gets_entities_where_they_are_known_or_nothing_is_near() {
    let html = charset("ascii").encode_html("<B>é ő 한</B>".into());
    assert_eq!(html, b"<B>&#233; o &#54620;</B>");
}

#[test]
fn no_transliteration_becomes_markup() {
    let others: String = ('\u{80}'..='\u{1FFFF}').collect();
    let html = BrowserCharset::ASCII.encode_html(others);
    assert!(html.is_ascii());
    assert!(!html.iter().any(|byte| b"<>\"'".contains(byte)));
}

#[test]
fn typed_words_are_utf8_or_else_in_the_browsers_charset() {
    assert_eq!(charset("macroman").decode_typed(b"caf\x8e"), "café");
    assert_eq!(charset("macroman").decode_typed(b"caf\xc3\xa9"), "café");
    assert_eq!(charset("utf-8").decode_typed(b"caf\xe9"), "café");
}

#[test]
fn names_are_read_strictly() {
    assert_eq!(charset("ISO_8859-1").to_string(), "ISO-8859-1");
    assert_eq!(charset("US-ASCII").to_string(), "US-ASCII");
    for name in ["klingon", "utf-16", "iso-2022-jp"] {
        let error = name.parse::<BrowserCharset>().unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
    }
}
