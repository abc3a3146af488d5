//! The Z39.50 mock (version 3, ANSI/NISO Z39.50-2003).

mod association;
pub(crate) mod ber;
mod query;
mod record;

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use self::association::Association;
use self::ber::{INTEGER, OID, Tag, Unreadable, VISIBLE_STRING, Value};
use super::Serve;
use crate::server::Wire;
use crate::text::find;
use crate::{Document, Mock, lock};

/// A Z39.50 server with init, search, present and close, and records in USMARC, MARCXML and SUTRS.
///
/// A search finds words and phrases anywhere, in the title (use attribute 4) or in the author
/// (1003), or a record by its id (12, 1032). The transcript reads `init`, `search DATABASE PQF`,
/// `present START+COUNT SYNTAX`, `close` or `unreadable`.
///
/// Like YAZ, it takes a request in ASCII for HTTP: it waits for an empty line, and answers 400.
pub type Z3950Mock = Mock<Z3950>;

/// The protocol of a [`Z3950Mock`].
#[derive(Default)]
pub struct Z3950 {
    databases: BTreeMap<String, Vec<Document>>,
    has_indefinite_lengths: bool,
}

impl Mock<Z3950> {
    /// Adds a database, which may stay empty.
    pub fn database(&self, name: &str) -> &Self {
        self.edit(|site| _ = site.databases.entry(name.to_owned()).or_default())
    }

    /// Adds a record to a database, and the database if it is new. Hits keep this order.
    ///
    /// SUTRS is the content as it is. MARC has the id in field 001, the author in 100, the title in
    /// 245 and the start of the content in 520.
    pub fn document(&self, database: &str, mut document: Document) -> &Self {
        self.edit(|site| {
            let documents = site.databases.entry(database.to_owned()).or_default();
            document
                .id
                .get_or_insert((documents.len() + 1).to_string().into());
            documents.push(document);
        })
    }

    /// Writes BER's indefinite lengths, as YAZ does in large replies.
    pub fn indefinite_lengths(&self) -> &Self {
        self.edit(|site| site.has_indefinite_lengths = true)
    }
}

/// A condition of the Bib-1 set, and what it is about.
#[derive(Clone)]
struct Diagnostic(usize, String);

impl Diagnostic {
    const OUT_OF_RANGE: Self = Self(13, String::new());
    const UNREADABLE_RECORD: Self = Self(14, String::new());
    const RECORD_TOO_LARGE: Self = Self(17, String::new());
    const NO_SUCH_SET: Self = Self(30, String::new());
    const UNSUPPORTED_QUERY: Self = Self(107, String::new());
    const NO_SUCH_DATABASE: Self = Self(109, String::new());
    const UNSUPPORTED_USE: Self = Self(114, String::new());
    const UNSUPPORTED_SYNTAX: Self = Self(239, String::new());

    fn about(self, subject: String) -> Self {
        Self(self.0, subject)
    }

    fn value(&self, tag: impl Into<Tag>) -> Value {
        /// 1.2.840.10003.4.1
        const BIB_1: [u8; 7] = [0x2a, 0x86, 0x48, 0xce, 0x13, 4, 1];
        let fields = [
            Value::primitive(OID, BIB_1),
            Value::integer(INTEGER, self.0),
            Value::primitive(VISIBLE_STRING, &self.1),
        ];
        Value::constructed(tag, fields)
    }
}

fn message_length(input: &[u8]) -> Option<usize> {
    if input.first()?.is_ascii() {
        return Some(find(input, b"\r\n\r\n")? + 4);
    }
    match Value::decode(input) {
        Ok((_, length)) => Some(length),
        Err(Unreadable::Unfinished) => None,
        Err(Unreadable::Malformed) => Some(input.len()),
    }
}

impl Serve for Z3950 {
    const SCHEME: &str = "z39.50s";

    async fn serve(site: &Mutex<Self>, wire: &mut Wire) -> io::Result<()> {
        let mut association = Association::new(&wire.shared);
        while let Some(message) = wire.read_message(message_length).await? {
            let is_ascii = message[0].is_ascii();
            let decoded = Value::decode(&message).ok().filter(|_| !is_ascii);
            let request = decoded.map_or(Value::primitive(0, ""), |(request, _)| request);
            if !wire
                .admit(association::describe(&request), &message)
                .await?
            {
                continue;
            }
            if is_ascii {
                return wire
                    .send("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
                    .await;
            }
            let reply = {
                let site = lock(site);
                association
                    .answer(&request, &site, &wire.shared)
                    .encode(site.has_indefinite_lengths)
            };
            wire.send(reply).await?;
            if !association.is_open {
                break;
            }
        }
        Ok(())
    }
}
