//! The WAIS mock (RFC 1625), after freeWAIS-sf 2.2.10.

pub(crate) mod codec;
mod database;
mod request;
mod seed_words;

use std::collections::BTreeMap;
use std::io;
use std::sync::Mutex;

use self::codec::{apdu, diagnostic, element, number, tag};
use self::database::{Database, Records, ReplySettings};
use self::request::{Query, Request};
use crate::rule::answer::Kind;
use crate::server::{Client, Serve};
use crate::text::lossy;
use crate::{Document, Mock, lock};

/// The largest reply. A client's init can only lower it.
const MAX_REPLY: u64 = 100_000;

/// Room for what a reply holds besides its records.
const REPLY_OVERHEAD: u64 = 100;

const SEARCH_OPTION: u8 = 0x80;
const VERSION_1: u8 = 0x80;

/// A WAIS server with the habits of freeWAIS-sf: a search that finds nothing gets the catalog, one
/// with no words gets the description, and a reply past 100,000 bytes is an empty packet.
///
/// The transcript reads `init`, `search DATABASE WORDS`, `retrieve DATABASE START..END ID`
/// or `unreadable`.
pub type WaisMock = Mock<Wais>;

/// The protocol of a [`WaisMock`].
#[derive(Default)]
pub struct Wais {
    databases: BTreeMap<String, Database>,
    /// The hits that rules have given, so that they can be retrieved.
    given: Database,
}

impl Mock<Wais> {
    /// Adds a database, which may stay empty.
    pub fn database(&self, name: &str) -> &Self {
        self.edit(|site| _ = site.database(name))
    }

    /// Adds a document to a database, and the database if it is new. Hits are ranked by how often
    /// the words occur.
    pub fn document(&self, database: &str, document: Document) -> &Self {
        self.edit(|site| site.database(database).add(document))
    }

    /// Takes away a database's catalog, so that a search can come back with no hit.
    pub fn without_catalog(&self, database: &str) -> &Self {
        self.edit(|site| site.database(database).lacks_catalog = true)
    }
}

impl Wais {
    fn database(&mut self, name: &str) -> &mut Database {
        let database = self.databases.entry(name.to_owned()).or_default();
        database.name = name.to_owned();
        database
    }

    /// The name of the database that a client means. `waisq` writes `./files` for `files`.
    fn resolve(&self, name: &[u8]) -> String {
        let name = lossy(name);
        match name.strip_prefix("./") {
            _ if name.is_empty() => "INFO".into(),
            Some(bare) if !self.databases.contains_key(&name) => bare.into(),
            _ => name,
        }
    }

    fn has(&self, name: &[u8]) -> bool {
        let name = self.resolve(name);
        name == "INFO" || self.databases.contains_key(&name)
    }

    /// `INFO`, the server's list of its databases.
    fn directory(&self, settings: &ReplySettings) -> Database {
        Database {
            name: "INFO".to_owned(),
            documents: self
                .databases
                .values()
                .map(|it| it.description(settings.address))
                .collect(),
            ..Database::default()
        }
    }

    /// The body of the reply, or `None` to close the connection.
    fn answer(
        &mut self,
        name: &[u8],
        reference: Option<&[u8]>,
        (query, given): (Query<'_>, Option<Kind>),
        settings: &ReplySettings,
    ) -> Option<Vec<u8>> {
        let name = self.resolve(name);
        let given = match given {
            Some(Kind::Hits(documents)) => Some(self.given.keep_hits(&name, documents, settings)),
            _ => None,
        };
        let directory = (name == "INFO").then(|| self.directory(settings));
        let database = self.databases.get(&name).or(directory.as_ref());
        let (records, is_success) = match (query, database) {
            (Query::Search { max_hits, .. }, _) if let Some(mut records) = given => {
                truncate_hits(&mut records, max_hits, settings.size_limit);
                (records, true)
            }
            (
                Query::Retrieval {
                    id,
                    part: Some(part),
                },
                _,
            ) if self.given.find(id).is_some() => (self.given.retrieve(id, part, settings), false),
            (
                Query::Search {
                    words,
                    examples,
                    max_hits,
                },
                Some(database),
            ) => {
                let mut records = database.search(words, &examples, settings);
                truncate_hits(&mut records, max_hits, settings.size_limit);
                let is_success = records.others.is_empty();
                (records, is_success)
            }
            (Query::Search { words: [], .. }, None) => (Records::default(), true),
            (Query::Search { .. }, None) => {
                let message = format!("The following database is not available: {name}");
                let others = vec![diagnostic("S1", message.as_bytes(), false)];
                (
                    Records {
                        hits: Vec::new(),
                        others,
                    },
                    false,
                )
            }
            (
                Query::Retrieval {
                    id,
                    part: Some(part),
                },
                database,
            ) => (database?.retrieve(id, part, settings), false),
            // Without a range, freeWAIS counts one record and sends none.
            (Query::Retrieval { part: None, .. }, _) => (
                Records {
                    hits: vec![Vec::new()],
                    others: Vec::new(),
                },
                false,
            ),
        };
        let records = [records.hits, records.others].concat();
        let head = [
            &[u8::from(is_success), 0, 0, 0][..],
            &(records.len() as u32).to_be_bytes()[1..],
            &[0, 0, 0],
            &number(tag::PRESENT_STATUS, 0),
            &reference.map_or_else(Vec::new, |id| element(tag::REFERENCE_ID, id)),
        ];
        let body = apdu(codec::SEARCH_RESPONSE, &head, &records.concat());
        Some(if body.len() as u64 > settings.size_limit {
            Vec::new()
        } else {
            body
        })
    }
}

fn truncate_hits(records: &mut Records, max_hits: u64, size_limit: u64) {
    let mut size = REPLY_OVERHEAD + records.others.concat().len() as u64;
    let fits = |hit: &&Vec<u8>| {
        size += hit.len() as u64;
        size <= size_limit
    };
    let fitting = records.hits.iter().take_while(fits).count();
    records.hits.truncate(max_hits.min(fitting as u64) as usize);
}

fn init_response(options: u8, size_limit: u64) -> Vec<u8> {
    let head = [
        &[u8::from(options & !SEARCH_OPTION == 0)][..],
        &element(tag::VERSION, [VERSION_1]),
        &element(tag::OPTIONS, [SEARCH_OPTION]),
        &number(tag::MESSAGE_SIZE, size_limit),
        &number(tag::RECORD_SIZE, size_limit),
        &element(tag::IMPLEMENTATION_ID, "mock"),
        &element(tag::IMPLEMENTATION_NAME, env!("CARGO_PKG_NAME")),
        &element(tag::IMPLEMENTATION_VERSION, env!("CARGO_PKG_VERSION")),
    ];
    let information = [number(tag::CHUNK_CODE, 0), number(tag::CHUNK_ID_LENGTH, 0)];
    apdu(codec::INIT_RESPONSE, &head, &information.concat())
}

/// The request as the transcript has it.
pub(crate) fn describe(packet: &[u8]) -> String {
    Request::parse(packet).to_string()
}

impl Serve for Wais {
    const SCHEME: &str = "wais";
    const MARKS_REPLY_ENDS: bool = true;

    fn can_send(answer: &Kind) -> bool {
        matches!(answer, Kind::Hits(_))
    }

    async fn serve(site: &Mutex<Self>, client: &mut Client) -> io::Result<()> {
        let mut size_limit = MAX_REPLY;
        while let Some(packet) = client.read_message(codec::packet_length).await? {
            let request = Request::parse(&packet);
            if !client.begin_request(request.to_string(), &packet).await? {
                continue;
            }
            let settings = ReplySettings {
                address: client.shared.address,
                lists_types: packet[11] != b'1',
                size_limit,
            };
            let is_served = match &request {
                Request::Init { .. } => true,
                Request::Query { database, .. } => lock(site).has(database),
                Request::Fatal | Request::NotUnderstood => false,
            };
            if !is_served {
                client.note_unexpected();
            }
            let body = match request {
                // freeWAIS hangs up on a client that pipelines.
                _ if !client.buffered().is_empty() => None,
                Request::Fatal => None,
                Request::NotUnderstood => Some(Vec::new()),
                Request::Init {
                    options,
                    record_size,
                } => {
                    size_limit = record_size.min(MAX_REPLY);
                    Some(init_response(options, size_limit))
                }
                Request::Query {
                    database,
                    reference,
                    query,
                } => lock(site).answer(
                    database,
                    reference,
                    (query, client.take_answer()),
                    &settings,
                ),
            };
            let Some(body) = body else { break };
            client.send(codec::packet(&packet, &body)).await?;
        }
        Ok(())
    }
}
