//! Source descriptions: the Lisp lists by which a directory of servers tells of a database.

use std::fmt::Write;

use anyget_core::{Format, MediaType, Metadata, Result};
use anyget_url::{Url, default_port, percent};

use crate::text;

pub(crate) const MEDIA_TYPE: MediaType = MediaType::from_static("application/x-wais-source");

/// The most keys that are read from one description. A dozen are usual.
const MAX_FIELDS: usize = 256;

/// The keys of `(:source :KEY VALUE …)` with their values. A list's items are joined by commas.
#[derive(Debug, Default)]
pub(crate) struct Description(Vec<(Vec<u8>, Vec<u8>)>);

enum Token {
    Open,
    Close,
    Key(Vec<u8>),
    Value(Vec<u8>),
}

impl Description {
    /// Reads as much as makes sense: these files were edited by hand.
    pub(crate) fn parse(mut input: &[u8]) -> Self {
        let mut fields: Vec<(Vec<u8>, Vec<u8>)> = Vec::new();
        let mut depth = 0usize;
        while let Some(token) = next_token(&mut input) {
            match (token, fields.last_mut()) {
                (Token::Open, _) => depth += 1,
                (Token::Close, _) if depth == 1 => break,
                (Token::Close, _) => depth = depth.saturating_sub(1),
                (Token::Key(key), _) if depth == 1 => fields.push((key, Vec::new())),
                (Token::Value(value), Some((_, values))) => {
                    values.extend_from_slice(if values.is_empty() { b"" } else { b", " });
                    values.extend(value);
                }
                _ => {}
            }
            if fields.len() == MAX_FIELDS {
                break;
            }
        }
        Self(fields)
    }

    /// The URL of the database that it describes, unless that is on no server.
    pub(crate) fn url(&self) -> Option<Url> {
        let database = percent::encode_segment(self.get("database-name")?);
        let port: u16 = match self.get("tcp-port") {
            Some(digits) => str::from_utf8(digits).ok()?.parse().ok()?,
            None => default_port("wais")?,
        };
        ["ip-name", "ip-address"].into_iter().find_map(|key| {
            let host = str::from_utf8(self.get(key)?).ok()?;
            let host = match host.parse::<std::net::Ipv6Addr>() {
                Ok(address) => format!("[{address}]"),
                Err(_) if host.contains(|c| "/?#@:\\".contains(c)) => return None,
                Err(_) => host.to_owned(),
            };
            Url::parse(&format!("wais://{host}:{port}/{database}")).ok()
        })
    }

    fn get(&self, key: &str) -> Option<&[u8]> {
        let (_, value) = self
            .0
            .iter()
            .find(|field| field.0.eq_ignore_ascii_case(key.as_bytes()))?;
        Some(value.trim_ascii()).filter(|value| !value.is_empty())
    }
}

fn next_token(input: &mut &[u8]) -> Option<Token> {
    loop {
        *input = input.trim_ascii_start();
        return Some(match input.split_off_first()? {
            b'(' => Token::Open,
            b')' => Token::Close,
            b'"' => Token::Value(take_string(input)),
            b':' => Token::Key(take_until(input, ends_word).to_vec()),
            b';' => {
                take_until(input, |byte| b"\r\n".contains(&byte));
                continue;
            }
            first => Token::Value([&[*first], take_until(input, ends_word)].concat()),
        });
    }
}

fn ends_word(byte: u8) -> bool {
    byte.is_ascii_whitespace() || b"()\"".contains(&byte)
}

fn take_until<'a>(input: &mut &'a [u8], is_end: impl Fn(u8) -> bool) -> &'a [u8] {
    let length = input
        .iter()
        .position(|&byte| is_end(byte))
        .unwrap_or(input.len());
    input.split_off(..length).unwrap_or_default()
}

fn take_string(input: &mut &[u8]) -> Vec<u8> {
    let mut string = Vec::new();
    while let Some(&byte) = input.split_off_first() {
        match byte {
            b'"' => break,
            b'\\' => string.extend(input.split_off_first()),
            _ => string.push(byte),
        }
    }
    string
}

pub(crate) fn format() -> Format {
    Format::new(MEDIA_TYPE, render)
}

fn render(content: &[u8], metadata: &Metadata) -> Result<String> {
    const LABELS: [(&str, &str); 3] = [
        ("Maintainer", "maintainer"),
        ("Subjects", "subjects"),
        ("Keywords", "keyword-list"),
    ];
    let description = Description::parse(content);
    let field = |key| {
        description
            .get(key)
            .map(|value| text::decode(value, metadata.charset()))
    };
    let Some(name) = field("database-name") else {
        // It describes nothing, but may still be worth reading.
        return Ok(text::decode(content, metadata.charset()).into_owned());
    };
    // Writing to a string can't fail.
    let mut page = format!("Database: {name}\n");
    if let Some(url) = description.url() {
        let _ = writeln!(page, "URL: {url}");
    }
    for (label, key) in LABELS {
        if let Some(value) = field(key) {
            let _ = writeln!(page, "{label}: {value}");
        }
    }
    if let Some(cost) = field("cost").filter(|cost| cost.parse() != Ok(0.0)) {
        let _ = writeln!(page, "Cost: {cost}");
    }
    if let Some(text) = field("description") {
        let _ = writeln!(page, "\n{}", text.replace("\r\n", "\n"));
    }
    Ok(page)
}
