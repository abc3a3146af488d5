//! The Z39.50 mock (version 3, ANSI/NISO Z39.50-2003).

mod association;
pub(crate) mod ber;
mod diagnostic;
mod query;
mod record;
mod request;
mod site;
mod tag;

use std::io;
use std::sync::Mutex;

use self::association::Association;
use self::ber::{Unreadable, Value};
pub use self::site::Z3950;
use crate::rule::answer::Kind;
use crate::server::{Client, Serve};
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

pub(crate) fn message_length(input: &[u8]) -> Option<usize> {
    if input.first()?.is_ascii() {
        return Some(find(input, b"\r\n\r\n")? + 4);
    }
    match Value::decode(input) {
        Ok((_, length)) => Some(length),
        Err(Unreadable::Unfinished) => None,
        Err(Unreadable::Malformed) => Some(input.len()),
    }
}

fn decode(message: &[u8]) -> Value {
    let decoded = Value::decode(message)
        .ok()
        .filter(|_| !message[0].is_ascii());
    decoded.map_or(Value::primitive(0, ""), |(request, _)| request)
}

/// The request as the transcript has it.
pub(crate) fn describe(message: &[u8]) -> String {
    request::describe(&decode(message))
}

impl Serve for Z3950 {
    const SCHEME: &str = "z39.50s";
    const MARKS_REPLY_ENDS: bool = true;

    fn can_send(answer: &Kind) -> bool {
        matches!(answer, Kind::Hits(_))
    }

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let mut association = Association::new(&client.shared);
        while let Some(message) = client.read_message(message_length).await? {
            let is_ascii = message[0].is_ascii();
            let request = decode(&message);
            if !client
                .begin_request(request::describe(&request), &message)
                .await?
            {
                continue;
            }
            if is_ascii {
                return client
                    .send("HTTP/1.1 400 Bad Request\r\nContent-Length: 0\r\n\r\n")
                    .await;
            }
            let reply = {
                let site = lock(site);
                association
                    .answer(&request, &site, client)
                    .encode(site.has_indefinite_lengths)
            };
            client.send(reply).await?;
            if !association.is_open {
                break;
            }
        }
        Ok(())
    }
}
