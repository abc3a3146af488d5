//! The named fields at the start of a record.

use std::fmt::Display;
use std::io::{self, BufRead, Read};

/// The version of what anyget adds to WARC. Each run states it in its `warcinfo` record.
pub(super) const FORMAT_VERSION: u32 = 1;

/// The limit leaves room for the description of an article with very long headers.
pub(crate) const MAX_HEAD_SIZE: u64 = 16 << 20;

pub(super) const MAGIC: &[u8] = b"WARC/";

pub(crate) mod field {
    pub(crate) const TYPE: &str = "WARC-Type";
    pub(crate) const ID: &str = "WARC-Record-ID";
    pub(crate) const DATE: &str = "WARC-Date";
    pub(crate) const TARGET: &str = "WARC-Target-URI";
    pub(crate) const CONCURRENT_TO: &str = "WARC-Concurrent-To";
    pub(crate) const PROTOCOL: &str = "WARC-Protocol";
    pub(crate) const PROFILE: &str = "WARC-Profile";
    pub(crate) const TRUNCATED: &str = "WARC-Truncated";
    pub(crate) const SEGMENT: &str = "WARC-Segment-Number";
    pub(crate) const WARCINFO_ID: &str = "WARC-Warcinfo-ID";
    pub(crate) const BLOCK_DIGEST: &str = "WARC-Block-Digest";
    pub(crate) const PAYLOAD_DIGEST: &str = "WARC-Payload-Digest";
    pub(crate) const CONTENT_TYPE: &str = "Content-Type";
    pub(crate) const LENGTH: &str = "Content-Length";
    pub(crate) const FORMAT: &str = "Anyget-Format";
    pub(crate) const VARIANT: &str = "Anyget-Variant";
    pub(crate) const DESCRIPTION: &str = "Anyget-Response";
}

/// The fields, a line each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Head(String);

impl Head {
    /// Adds a field, whose value must be one line.
    #[must_use]
    pub(crate) fn with(mut self, name: &str, value: impl Display) -> Self {
        self.0 += &format!("{name}: {value}\r\n");
        self
    }

    #[must_use]
    pub(crate) fn with_some(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |head, it| head.with(name, it))
    }

    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.get_all(name).next()
    }

    pub(crate) fn get_all(&self, name: &str) -> impl Iterator<Item = &str> {
        let fields = self.0.lines().filter_map(|line| line.split_once(':'));
        fields
            .filter(move |field| field.0.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.trim_ascii())
    }

    /// Whether the block is an HTTP message.
    pub(crate) fn is_http(&self) -> bool {
        let content_type = self.get(field::CONTENT_TYPE).unwrap_or_default();
        let is_exchange = matches!(self.get(field::TYPE), Some("request" | "response"));
        is_exchange && (content_type.to_ascii_lowercase()).starts_with("application/http")
    }

    /// Whether the record says that it lacks some of the content.
    pub(crate) fn is_partial(&self) -> bool {
        (self.get(field::TRUNCATED).or(self.get(field::SEGMENT))).is_some()
    }

    pub(super) fn length(&self) -> io::Result<u64> {
        let length = self.get(field::LENGTH).and_then(|text| text.parse().ok());
        length.ok_or_else(|| damage("a record has no length"))
    }

    pub(super) fn to_text(&self) -> String {
        format!("WARC/1.1\r\n{}\r\n", self.0)
    }

    /// Reads up to the block. `None` if the input has no more records.
    pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Self>> {
        let mut input = input.take(MAX_HEAD_SIZE);
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            if input.read_until(b'\n', &mut line)? == 0 && input.limit() > 0 {
                return Ok(None);
            } else if line.is_empty() {
                break;
            }
        }
        if !line.starts_with(MAGIC) && !MAGIC.starts_with(&line) {
            return Err(damage("what stands there is not a WARC record"));
        }
        let mut text = String::new();
        loop {
            line.clear();
            input.read_until(b'\n', &mut line)?;
            match line[..] {
                [b'\n'] | [b'\r', b'\n'] => return Ok(Some(Self(text))),
                // It continues the line before.
                [b' ' | b'\t', .., b'\n'] => text.truncate(text.trim_ascii_end().len()),
                [.., b'\n'] => {}
                _ if input.limit() == 0 => return Err(damage("a record's head is over 16 MiB")),
                _ => return Err(io::ErrorKind::UnexpectedEof.into()),
            }
            text += &String::from_utf8_lossy(&line);
        }
    }
}

pub(super) fn damage(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}
