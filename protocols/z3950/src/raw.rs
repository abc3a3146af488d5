//! The records of a search as one file.

use anyget_core::{Bytes, Charset, Error, ErrorKind, Result, Source, async_trait};

use crate::collection::Collection;
use crate::record::Record;
use crate::results::Results;
use crate::syntax::Family;
use crate::xml;

/// Gives every record that can be had, and then fails if any could not.
pub(crate) struct RawRecords {
    /// Gone after the last record.
    results: Option<Results>,
    family: Family,
    joiner: Joiner,
    charset: Option<Charset>,
    first_failure: Option<Error>,
}

/// What it takes to make the records one file of their media type.
enum Joiner {
    /// They mark their own ends, or there is only one.
    Nothing,
    Lines {
        is_line_open: bool,
    },
    JsonArray {
        is_open: bool,
    },
    Xml(Collection),
}

impl RawRecords {
    pub(crate) fn new(results: Results, count: u32, charset: Option<Charset>) -> Self {
        let family = results.family();
        let joiner = match family {
            _ if count < 2 => Joiner::Nothing,
            Family::Marc | Family::Opac | Family::Other => Joiner::Nothing,
            Family::Text | Family::Html => Joiner::Lines {
                is_line_open: false,
            },
            Family::Json => Joiner::JsonArray { is_open: false },
            Family::Xml => Joiner::Xml(Collection::default()),
        };
        Self {
            results: Some(results),
            family,
            joiner,
            charset,
            first_failure: None,
        }
    }

    fn add(&mut self, position: u32, record: Record) -> Result<Bytes> {
        let left_out = |reason: String| {
            let message = format!("record {position} is left out, as it is {reason}");
            Error::new(ErrorKind::Protocol, message)
                .with_hint(format!("fetch it alone, with record={position}"))
        };
        if record.syntax.family() != self.family {
            return Err(left_out(format!("{}, unlike the first", record.syntax)));
        }
        let content = record.content;
        let separator: &[u8] = match &mut self.joiner {
            Joiner::Nothing => return Ok(content),
            Joiner::Xml(collection) => {
                let added = collection.add(&xml::decode(&content, self.charset));
                return (added.map(Bytes::from))
                    .ok_or_else(|| left_out("not well-formed XML".into()));
            }
            Joiner::Lines { is_line_open } => {
                let was_open = std::mem::replace(is_line_open, !content.ends_with(b"\n"));
                if was_open { b"\n" } else { b"" }
            }
            Joiner::JsonArray { is_open } => match std::mem::replace(is_open, true) {
                true => b",\n",
                false => b"[\n",
            },
        };
        Ok([separator, &content].concat().into())
    }
}

#[async_trait]
impl Source for RawRecords {
    type Item = Bytes;

    async fn next(&mut self) -> Result<Option<Bytes>> {
        while let Some(results) = &mut self.results {
            let Some((position, item)) = results.next().await? else {
                self.results = None;
                return Ok(Some(Bytes::from(match &self.joiner {
                    Joiner::JsonArray { is_open: true } => "\n]\n",
                    Joiner::Xml(collection) => collection.end(),
                    _ => "",
                })));
            };
            let record = item.map_err(Error::from);
            match record.and_then(|record| self.add(position, record)) {
                Ok(bytes) => return Ok(Some(bytes)),
                Err(error) => _ = self.first_failure.get_or_insert(error),
            }
        }
        self.first_failure.take().map_or(Ok(None), Err)
    }
}
