//! Encoded words in a header's field (RFC 2047), as in `=?utf-8?q?caf=C3=A9?=`.

use mail_parser::decoders::base64::base64_decode;
use mail_parser::decoders::charsets::map::charset_decoder;

/// The longest encoded word that is looked for. RFC 2047 allows 75 bytes; posters send more.
const MAX_LENGTH: usize = 2048;

struct Word<'a> {
    charset: &'a [u8],
    bytes: Vec<u8>,
}

/// Decodes the words at the start of `text`, and gives their length. Blanks between them are no text.
pub(super) fn decode_run(text: &[u8]) -> Option<(String, usize)> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some((word, after)) = parse(rest.trim_ascii_start()) {
        words.push(word);
        rest = after;
    }
    let alike = words.chunk_by(|a, b| a.charset.eq_ignore_ascii_case(b.charset));
    (!words.is_empty()).then(|| (alike.map(decode).collect(), text.len() - rest.len()))
}

/// Each word should hold whole letters, but many programs split one. Joining the bytes always
/// would spoil ISO-2022-JP, whose words each end with an escape sequence.
fn decode(words: &[Word<'_>]) -> String {
    let as_text = |bytes: &[u8]| match charset_decoder(words[0].charset) {
        Some(decode) => decode(bytes),
        None => String::from_utf8_lossy(bytes).into_owned(),
    };
    let bytes: Vec<_> = words.iter().flat_map(|word| &word.bytes).copied().collect();
    let apart = words.iter().map(|word| as_text(&word.bytes)).collect();
    let damage = |text: &String| text.matches(char::REPLACEMENT_CHARACTER).count();
    std::cmp::min_by_key(apart, as_text(&bytes), damage)
}

/// The word at the start of `text`, and what follows it.
fn parse(text: &[u8]) -> Option<(Word<'_>, &[u8])> {
    let inside = text[..text.len().min(MAX_LENGTH)].strip_prefix(b"=?")?;
    let (label, rest) = inside.split_at(memchr::memchr(b'?', inside)?);
    let [b'?', encoding, b'?', rest @ ..] = rest else {
        return None;
    };
    let encoded = &rest[..memchr::memmem::find(rest, b"?=")?];
    let bytes = match encoding.to_ascii_lowercase() {
        // Some programs leave the padding off.
        b'b' => base64_decode(&[encoded, &b"==="[..encoded.len().wrapping_neg() % 4]].concat())?,
        b'q' => decode_q(encoded),
        _ => return None,
    };
    // A language may follow the charset (RFC 2231).
    let charset = label
        .split(|&byte| byte == b'*')
        .next()
        .filter(|it| !it.is_empty())?;
    let length = "=??q??=".len() + label.len() + encoded.len();
    Some((Word { charset, bytes }, &text[length..]))
}

fn decode_q(mut encoded: &[u8]) -> Vec<u8> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16).map(|value| value as u8);
    let mut bytes = Vec::new();
    while let [first, rest @ ..] = encoded {
        encoded = rest;
        bytes.push(
            match (
                first,
                rest.first().and_then(digit),
                rest.get(1).and_then(digit),
            ) {
                (b'=', Some(high), Some(low)) => {
                    encoded = &rest[2..];
                    high * 16 + low
                }
                (b'_', ..) => b' ',
                _ => *first,
            },
        );
    }
    bytes
}
