//! The replies: to an init, and to a search or retrieval.

use std::fmt;

use bytes::Bytes;

use super::diagnostic::Diagnostic;
use super::element::{Reader, number};
use super::error::{MAX_RECORDS, WireError};
use super::tag;

/// The most types that are kept for one hit.
const MAX_TYPES: usize = 16;

/// How much is kept of a headline, a type or a name.
const MAX_LABEL_LEN: usize = 4096;

const INIT_RESPONSE: u8 = 21;
const SEARCH_RESPONSE: u8 = 23;

#[derive(Debug, PartialEq)]
pub(crate) enum Reply {
    /// The request was not understood, or its answer would not fit the server's buffer.
    Empty,
    Init(InitReply),
    Records(Records),
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct InitReply {
    pub(crate) accepted: bool,
    /// The size that no later reply will pass.
    pub(crate) message_size: Option<u64>,
    pub(crate) name: Bytes,
    pub(crate) version: Bytes,
}

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Records {
    /// How many records the header says that there are. In a search, diagnostics count too.
    pub(crate) announced: u64,
    pub(crate) hits: Vec<Hit>,
    pub(crate) texts: Vec<Bytes>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Hit {
    pub(crate) id: Bytes,
    pub(crate) headline: Bytes,
    pub(crate) score: Option<u64>,
    pub(crate) length: Option<u64>,
    pub(crate) lines: Option<u64>,
    pub(crate) types: Vec<Bytes>,
    pub(crate) date: Option<Bytes>,
}

impl Reply {
    /// Decodes the body of a packet. Elements with unknown tags are skipped.
    pub(crate) fn decode(body: &Bytes) -> Result<Self, WireError> {
        if body.is_empty() {
            return Ok(Self::Empty);
        }
        let mut message = Reader::new(body);
        let header_len = number(message.take(2)?)?;
        let mut header = Reader::new(message.take(header_len)?);
        match header.byte()? {
            INIT_RESPONSE => InitReply::decode(header, body).map(Self::Init),
            SEARCH_RESPONSE => {
                // Servers fill in the status, the result count and the next position too loosely
                // to go by: a good retrieval has the status of a failed search.
                let _status_and_result_count = header.take(4)?;
                let announced = number(header.take(3)?)?;
                let _next_position = header.take(3)?;
                let mut records = Records {
                    announced,
                    ..Records::default()
                };
                // Z39.50-1988 puts diagnostics beside the user information; WAIS puts them in it.
                for mut part in [header, message] {
                    while let Some((tag, value)) = records.next_element(&mut part, body)? {
                        if tag == tag::USER_INFORMATION {
                            records.read(Reader::new(value), body)?;
                        }
                    }
                }
                Ok(Self::Records(records))
            }
            other => Err(WireError::UnknownMessage(other)),
        }
    }
}

impl InitReply {
    fn decode(mut header: Reader<'_>, body: &Bytes) -> Result<Self, WireError> {
        let mut reply = Self {
            accepted: header.byte()? != 0,
            ..Self::default()
        };
        while let Some((tag, value)) = header.element()? {
            match tag {
                tag::MAXIMUM_RECORD_SIZE => reply.message_size = Some(number(value)?),
                tag::IMPLEMENTATION_NAME => reply.name = label(value, body),
                tag::IMPLEMENTATION_VERSION => reply.version = label(value, body),
                _ => {}
            }
        }
        Ok(reply)
    }
}

impl Records {
    fn read(&mut self, mut reader: Reader<'_>, body: &Bytes) -> Result<(), WireError> {
        while let Some((tag, value)) = self.next_element(&mut reader, body)? {
            match tag {
                tag::HIT | tag::SHORT_HIT | tag::LONG_HIT => {
                    self.hits.push(Hit::decode(value, body)?)
                }
                tag::TEXT_RECORD => self.texts.extend(decode_text(value, body)?),
                _ => {}
            }
        }
        Ok(())
    }

    /// The next element, after collecting any diagnostics that come before it.
    fn next_element<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        body: &Bytes,
    ) -> Result<Option<(u64, &'a [u8])>, WireError> {
        while self.hits.len() + self.texts.len() + self.diagnostics.len() <= MAX_RECORDS {
            if reader.peek() != Some(tag::DIAGNOSTIC) {
                return reader.element();
            }
            self.diagnostics.push(Diagnostic::decode(reader, body)?);
        }
        Err(WireError::TooManyRecords)
    }
}

impl Hit {
    fn decode(record: &[u8], body: &Bytes) -> Result<Self, WireError> {
        let mut hit = Self::default();
        let mut reader = Reader::new(record);
        while let Some((tag, value)) = reader.element()? {
            match tag {
                tag::DOC_ID => hit.id = body.slice_ref(value),
                tag::HEADLINE => hit.headline = label(value, body),
                tag::SCORE => hit.score = Some(number(value)?),
                tag::DOCUMENT_LENGTH => hit.length = Some(number(value)?),
                tag::LINES => hit.lines = Some(number(value)?),
                tag::TYPE_LIST => hit.types = decode_types(value, body)?,
                tag::DATE => hit.date = Some(body.slice_ref(value)),
                _ => {}
            }
        }
        Ok(hit)
    }
}

fn label(value: &[u8], body: &Bytes) -> Bytes {
    body.slice_ref(&value[..value.len().min(MAX_LABEL_LEN)])
}

fn decode_types(list: &[u8], body: &Bytes) -> Result<Vec<Bytes>, WireError> {
    let mut types = Vec::new();
    let mut reader = Reader::new(list);
    while let Some((tag, value)) = reader.element()? {
        if tag == tag::TYPE && !value.is_empty() && types.len() < MAX_TYPES {
            types.push(label(value, body));
        }
    }
    Ok(types)
}

fn decode_text(record: &[u8], body: &Bytes) -> Result<Option<Bytes>, WireError> {
    let mut reader = Reader::new(record);
    while let Some((tag, value)) = reader.element()? {
        if tag == tag::DOCUMENT_TEXT {
            return Ok(Some(body.slice_ref(value)));
        }
    }
    Ok(None)
}

/// A summary for the trace.
impl fmt::Display for Records {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self
            .texts
            .iter()
            .map(Bytes::len)
            .reduce(|sum, length| sum + length)
        {
            Some(length) => write!(f, "bytes of text: {length}")?,
            None => write!(f, "hits: {}", self.hits.len())?,
        }
        self.diagnostics
            .iter()
            .try_for_each(|Diagnostic { code, message }| {
                write!(
                    f,
                    "; {} {}",
                    code.escape_ascii(),
                    message.trim_ascii().escape_ascii()
                )
            })
    }
}
