//! The links of CSS: `url()`, `@import` and `image-set()`.

use std::ops::Range;

use anyget::Charset;

use super::link::{Link, Purpose};

/// The quotes of a string. The last three are how an attribute writes them.
const QUOTES: [&[u8]; 5] = [b"\"", b"'", b"&quot;", b"&#39;", b"&apos;"];

/// The links in this part of the source.
pub(super) fn links(
    source: &[u8],
    range: Range<usize>,
    charset: Charset,
    is_in_attribute: bool,
) -> Vec<Link> {
    let (css, mut at) = (&source[..range.end], range.start);
    let (mut places, mut wants_string, mut depth_in_set) = (Vec::new(), false, 0_usize);
    while at < css.len() {
        let has = |word: &[u8]| {
            (css[at..].get(..word.len())).is_some_and(|it| it.eq_ignore_ascii_case(word))
        };
        at = if has(b"/*") {
            let length = css[at + 2..].windows(2).position(|pair| pair == b"*/");
            length.map_or(css.len(), |length| at + length + 4)
        } else if let Some((text, end)) = string(css, at) {
            if std::mem::take(&mut wants_string) || depth_in_set == 1 {
                places.push(text);
            }
            end
        } else if has(b"url(") {
            let start = css.len() - css[at + 4..].trim_ascii_start().len();
            let (text, end) = string(css, start).unwrap_or_else(|| until(css, start, b")"));
            places.push(text);
            wants_string = false;
            depth_in_set += usize::from(depth_in_set > 0 && !css[..end].ends_with(b")"));
            end
        } else {
            match css[at] {
                b'@' => wants_string = has(b"@import"),
                b';' | b'}' => (wants_string, depth_in_set) = (false, 0),
                b'(' if depth_in_set > 0 || css[..at].ends_with(b"image-set") => depth_in_set += 1,
                b')' => depth_in_set = depth_in_set.saturating_sub(1),
                _ => {}
            }
            at + 1 + usize::from(css[at] == b'\\')
        };
    }
    let link = |place| {
        let mut link = Link::new(source, place, charset, Purpose::Requisite, is_in_attribute);
        link.reference = unescaped(&link.reference);
        link
    };
    places.into_iter().map(link).collect()
}

/// The text of the string that starts here, and where the string ends.
fn string(css: &[u8], at: usize) -> Option<(Range<usize>, usize)> {
    let quote = QUOTES.iter().find(|quote| css[at..].starts_with(quote))?;
    Some(until(css, at + quote.len(), quote))
}

/// A line end closes what was left open, so one fault does not hide the rest.
fn until(css: &[u8], start: usize, closing: &[u8]) -> (Range<usize>, usize) {
    let mut at = start;
    while at < css.len() && css[at] != b'\n' {
        if css[at..].starts_with(closing) {
            return (start..at, at + closing.len());
        }
        at += 1 + usize::from(css[at] == b'\\');
    }
    let end = at.min(css.len());
    (start..end, end)
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        plain += before;
        let digits = after
            .bytes()
            .take(6)
            .take_while(u8::is_ascii_hexdigit)
            .count();
        rest = match u32::from_str_radix(&after[..digits], 16) {
            Ok(code) => {
                plain.extend(char::from_u32(code));
                after[digits..]
                    .strip_prefix(' ')
                    .unwrap_or(&after[digits..])
            }
            Err(_) => {
                let mut chars = after.chars();
                plain.extend(chars.next());
                chars.as_str()
            }
        };
    }
    plain + rest
}
