//! Markup, repertoires and the charsets of home computers.

use anyget::Charset;
use anyget::text::Repertoire;
use anyget::text::markup::{Attribute, Token, split_refresh, tokenize};

#[test]
fn html_is_split_into_tokens() {
    let (mut tags, mut attributes, mut rest) = (Vec::new(), Vec::new(), String::new());
    let describe =
        |it: Attribute<'_>| format!("{} {} {}", it.name(), it.written_value(), it.value());
    tokenize(
        "<!--x--><A HREF='?a&amp;b'>go</A><br/>",
        |token| match token {
            Token::Tag(tag) => {
                tags.push((tag.name().to_owned(), tag.is_end(), tag.is_self_closing()));
                attributes.extend(tag.attributes().map(describe));
                attributes.extend(tag.value("href").map(String::from));
            }
            Token::Text(text) | Token::Declaration(text) => rest += text,
            other => panic!("{other:?}"),
        },
    );
    let expected = [("A", false, false), ("A", true, false), ("br", false, true)];
    assert_eq!(
        tags,
        expected.map(|(name, end, closing)| (name.to_owned(), end, closing))
    );
    assert_eq!(attributes, ["HREF '?a&amp;b' ?a&b", "?a&b"]);
    assert_eq!(rest, "<!--x-->go");
    assert_eq!(split_refresh("5; URL='next.html'"), ("5", "next.html"));
}

#[test]
fn a_repertoire_transliterates_what_it_lacks() {
    assert_eq!(Repertoire::ASCII.transliterate("Café"), "Cafe");
    assert!(Repertoire::LATIN_1.contains('é') && !Repertoire::LATIN_1.contains('╔'));
    assert!(Repertoire::from(Charset::CP437).contains('╔'));
    assert_eq!(Repertoire::default(), Repertoire::UNICODE);

    let marked = Repertoire::ASCII.transliterate_with("Café", |c, ascii, out| {
        *out += &format!("[{:x} {}]", u32::from(c), ascii.unwrap());
    });
    assert_eq!(marked, "Caf[e9 e]");
}

#[test]
fn petscii_becomes_ansi_for_a_terminal() {
    let mut decoder = Charset::PETSCII.decoder().for_terminal();
    assert_eq!(
        decoder.decode(b"\x93\x12\xc8I\r", false),
        "\x1b[H\x1b[2J\x1b[7mHi\x1b[27m\r\n"
    );
}
