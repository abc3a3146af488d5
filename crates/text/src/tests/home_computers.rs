use super::url;
use crate::{Charset, Finder, Syntax};

const PETSCII: Charset = Charset::PETSCII;
const ATASCII: Charset = Charset::ATASCII;

fn on_terminal(charset: Charset, bytes: &[u8]) -> String {
    let mut decoder = charset.decoder().for_terminal();
    let pieces = bytes.chunks(1).map(|byte| decoder.decode(byte, false));
    pieces.collect::<String>().replace('\x1b', "^")
}

#[test]
fn text_goes_both_ways() {
    for (charset, text, bytes) in [
        (PETSCII, "Hello, 64!\n", &b"\xc8ELLO, 64!\r"[..]),
        (PETSCII, "£5 ↑ ┌─┐ ✓", b"\x5c5 \x5e \xb0\xc0\xae \xba"),
        (ATASCII, "Hello, 800!\n", b"Hello, 800!\x9b"),
        (ATASCII, "♥♦♠ ┌─┐▀\t", b"\x00\x60\x7b \x11\x12\x05\x95\x7f"),
    ] {
        assert_eq!(charset.decode(bytes), text);
        assert_eq!(charset.encode(text), bytes);
    }
}

#[test]
fn every_character_is_encoded_as_itself() {
    for charset in [PETSCII, ATASCII] {
        for byte in 0..=u8::MAX {
            let text = charset.decode(&[byte]).into_owned();
            assert!(text.chars().all(|c| charset.can_encode(c)), "{byte}");
            assert_eq!(charset.decode(&charset.encode(&text)), text, "{byte}");
        }
    }
}

#[test]
fn a_commodore_changes_between_its_two_sets() {
    assert_eq!(PETSCII.decode(b"A\xd3\x8eA\xd3\x73\xff\x0eA"), "aSA♥♥πa");
}

#[test]
fn plain_text_has_no_screen_codes() {
    let bytes = b"\x93\x1c\x12RED\x92\x1dON\x11\x07\r\n";
    assert_eq!(PETSCII.decode(bytes), "red on\n");
    assert_eq!(ATASCII.decode(b"\x7d\xc8i\xfd\x1b\x1c\x1c\x9b"), "Hi↑\n");
}

#[test]
fn keys_become_the_computers_own() {
    let keys = "a\x7f\x1b[A\x1bOD\x1b[3~\x03\r\n{_";
    assert_eq!(PETSCII.encode(keys), &b"A\x14\x91\x9d\x03\r?\xa4"[..]);
    assert_eq!(ATASCII.encode(keys), &b"a\x7e\x1c\x1e\xfe\x03\x9b?_"[..]);
}

#[test]
fn a_terminal_gets_colours_reverse_video_and_the_cursor() {
    assert_eq!(
        on_terminal(PETSCII, b"\x1c\x12A\rB\x14\x9d"),
        "^[38;5;124m^[7ma^[27m\r\nb^[1G^[P^[A^[40G"
    );
    assert_eq!(
        on_terminal(ATASCII, b"\x7d\xc1\xc2c\x7e\x7f\x1e"),
        "^[H^[2J^[7mAB^[27mc^[3G^[X^[9G^[8G"
    );
}

#[test]
fn a_terminal_wraps_at_forty_columns_and_a_file_does_not() {
    let expected = format!("{}\r\n1", "1".repeat(40));
    for charset in [PETSCII, ATASCII] {
        assert_eq!(on_terminal(charset, &[b'1'; 41]), expected);
        assert_eq!(charset.decode(&[b'1'; 41]), "1".repeat(41));
    }
}

#[test]
fn anchors_are_found_in_the_computers_bytes() {
    let bytes = b"\x05\xd4IDES\r\x1c\xc8IGH \x12WATER\r";
    for fragment in [":~:text=high%20water", "line=1"] {
        let mut finder = Finder::new(&url(fragment), Syntax::Plain, PETSCII).unwrap();
        let place = finder.feed(bytes).or_else(|| finder.finish()).unwrap();
        let rest = PETSCII.decode(&bytes[place.start() as usize..]);
        assert_eq!(rest, "High water\n", "{fragment}");
    }
}
