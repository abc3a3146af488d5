//! Splits PQF into tokens.

use std::fmt;

#[derive(Debug)]
pub(super) struct Token {
    pub(super) text: Vec<u8>,
    /// Whether it starts with an `@` that is neither quoted nor escaped.
    pub(super) is_keyword: bool,
}

impl Token {
    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.text).unwrap_or_default()
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", String::from_utf8_lossy(&self.text))
    }
}

/// Blanks separate tokens, but not inside `"…"` or `{…}`, or after a backslash.
pub(super) fn tokens(mut input: &[u8]) -> Result<Vec<Token>, String> {
    let mut tokens = Vec::new();
    loop {
        input = input.trim_ascii_start();
        let (closer, is_keyword) = match input.first() {
            None => return Ok(tokens),
            Some(b'"') => (Some(b'"'), false),
            Some(b'{') => (Some(b'}'), false),
            Some(&first) => (None, first == b'@'),
        };
        if closer.is_some() {
            input = &input[1..];
        }
        tokens.push(Token {
            text: take_text(&mut input, closer)?,
            is_keyword,
        });
    }
}

fn take_text(input: &mut &[u8], closer: Option<u8>) -> Result<Vec<u8>, String> {
    let mut text = Vec::new();
    while let Some(&byte) = input.split_off_first() {
        if closer.map_or(byte.is_ascii_whitespace(), |closer| byte == closer) {
            return Ok(text);
        }
        text.push(if byte == b'\\' {
            take_escape(input)
        } else {
            byte
        });
    }
    match closer {
        Some(closer) => Err(format!("a closing `{}` is missing", char::from(closer))),
        None => Ok(text),
    }
}

/// Takes what follows a backslash: a letter as in C, `xHH`, three octal digits, or any other byte.
fn take_escape(input: &mut &[u8]) -> u8 {
    let number =
        |digits: &[u8], radix| u8::from_str_radix(str::from_utf8(digits).ok()?, radix).ok();
    let coded = match input.first_chunk::<3>() {
        Some([b'x', digits @ ..]) => number(digits, 16),
        Some(digits @ [b'0'..=b'3', ..]) => number(digits, 8),
        _ => None,
    };
    if let Some(byte) = coded {
        *input = &input[3..];
        return byte;
    }
    match input.split_off_first() {
        Some(b't') => b'\t',
        Some(b'n') => b'\n',
        Some(b'r') => b'\r',
        Some(b'f') => b'\x0c',
        Some(&other) => other,
        None => b'\\',
    }
}
