//! One client's session with the Z39.50 mock.

use std::collections::HashMap;

use super::ber::{SEQUENCE, Tag, Value};
use super::diagnostic::Diagnostic;
use super::query::Query;
use super::record::Syntax;
use super::request::{database_names, login};
use super::site::Z3950;
use super::tag;
use crate::Document;
use crate::rule::answer::Kind;
use crate::server::{Client, Shared};

/// The largest message and record: 16 MiB. A client's init can only lower it.
const MAX_SIZE: usize = 16 * 1024 * 1024;

/// How many result sets a client may have. One more drops them all.
const MAX_RESULT_SETS: usize = 1000;

/// Each hit, with the name of its database.
type ResultSet = Vec<(String, Document)>;

pub(super) struct Association {
    /// False until a required login is given, and once the connection is to be closed.
    pub(super) is_open: bool,
    message_size: usize,
    record_size: usize,
    result_sets: HashMap<Vec<u8>, ResultSet>,
}

impl Association {
    pub(super) fn new(shared: &Shared) -> Self {
        Self {
            // A fault may answer the init for us.
            is_open: !shared.wants_login(),
            message_size: MAX_SIZE,
            record_size: MAX_SIZE,
            result_sets: HashMap::new(),
        }
    }

    pub(super) fn answer(&mut self, request: &Value, site: &Z3950, client: &mut Client) -> Value {
        let (response, fields) = match request.tag {
            Tag::Context(tag::INIT) => (tag::INIT_RESPONSE, self.init(request, &client.shared)),
            Tag::Context(tag::SEARCH) if self.is_open => {
                (tag::SEARCH_RESPONSE, self.search(request, site, client))
            }
            Tag::Context(tag::PRESENT) if self.is_open => {
                (tag::PRESENT_RESPONSE, self.present(request))
            }
            other => {
                const FINISHED: usize = 0;
                const PROTOCOL_ERROR: usize = 6;
                self.is_open = false;
                if other != Tag::Context(tag::CLOSE) {
                    client.note_unexpected();
                }
                (
                    tag::CLOSE,
                    vec![Value::integer(
                        tag::CLOSE_REASON,
                        if other == Tag::Context(tag::CLOSE) {
                            FINISHED
                        } else {
                            PROTOCOL_ERROR
                        },
                    )],
                )
            }
        };
        let reference_id = request.get(tag::REFERENCE_ID).cloned();
        Value::constructed(response, reference_id.into_iter().chain(fields))
    }

    fn init(&mut self, request: &Value, shared: &Shared) -> Vec<Value> {
        const VERSIONS_1_TO_3: [u8; 2] = [0, 0xe0];
        const SEARCH_PRESENT_AND_NAMED_SETS: [u8; 3] = [0, 0xc0, 0x02];

        let (user, password) = login(request).unwrap_or_default();
        self.is_open = shared.accepts_login(user, password);
        self.message_size = request
            .number(tag::PREFERRED_MESSAGE_SIZE)
            .unwrap_or(MAX_SIZE)
            .min(MAX_SIZE);
        self.record_size = request
            .number(tag::EXCEPTIONAL_RECORD_SIZE)
            .unwrap_or(MAX_SIZE)
            .min(MAX_SIZE);
        vec![
            Value::primitive(tag::PROTOCOL_VERSION, VERSIONS_1_TO_3),
            Value::primitive(tag::OPTIONS, SEARCH_PRESENT_AND_NAMED_SETS),
            Value::integer(tag::PREFERRED_MESSAGE_SIZE, self.message_size),
            Value::integer(tag::EXCEPTIONAL_RECORD_SIZE, self.record_size),
            Value::primitive(tag::RESULT, [u8::from(self.is_open)]),
            Value::primitive(tag::IMPLEMENTATION_NAME, env!("CARGO_PKG_NAME")),
            Value::primitive(tag::IMPLEMENTATION_VERSION, env!("CARGO_PKG_VERSION")),
        ]
    }

    fn search(&mut self, request: &Value, site: &Z3950, client: &mut Client) -> Vec<Value> {
        let counts = |hits, returned, is_success: bool| {
            vec![
                Value::integer(tag::RESULT_COUNT, hits),
                Value::integer(tag::RECORDS_RETURNED, returned),
                Value::integer(tag::NEXT_POSITION, returned + 1),
                Value::primitive(tag::SEARCH_STATUS, [u8::from(is_success)]),
            ]
        };
        let name = request
            .get(tag::RESULT_SET_NAME)
            .map(|name| name.bytes.clone())
            .unwrap_or_default();
        self.result_sets.remove(&name);
        if self.result_sets.len() >= MAX_RESULT_SETS {
            self.result_sets.clear();
        }
        let found = match client.take_answer() {
            Some(Kind::Hits(documents)) => Ok(numbered(request, documents)),
            _ => find(request, site),
        };
        let hits = match found {
            Ok(hits) => hits,
            Err(diagnostic) => {
                client.note_unexpected();
                const NO_RESULT_SET: usize = 3;
                let why = vec![
                    Value::integer(tag::RESULT_SET_STATUS, NO_RESULT_SET),
                    diagnostic.value(tag::DIAGNOSTIC),
                ];
                return [counts(0, 0, false), why].concat();
            }
        };
        // A small result comes with the reply, and so may the start of a medium one.
        let bound = |tag| request.number(tag).unwrap_or(0);
        let wanted = match hits.len() {
            all if all <= bound(tag::SMALL_SET_BOUND) => all,
            all if all < bound(tag::LARGE_SET_BOUND) => all.min(bound(tag::MEDIUM_SET_NUMBER)),
            _ => 0,
        };
        let (returned, records) = match wanted {
            0 => (0, Vec::new()),
            _ => self.records(Ok(&hits[..wanted]), request),
        };
        let fields = [counts(hits.len(), returned, true), records].concat();
        self.result_sets.insert(name, hits);
        fields
    }

    fn present(&self, request: &Value) -> Vec<Value> {
        let (start, count) = (
            request.number(tag::START_POINT).unwrap_or(0),
            request.number(tag::RECORDS_REQUESTED).unwrap_or(0),
        );
        let set = request
            .get(tag::RESULT_SET_ID)
            .and_then(|name| self.result_sets.get(&name.bytes));
        let hits = set.ok_or(Diagnostic::NO_SUCH_SET).and_then(|set| {
            let wanted = start
                .checked_sub(1)
                .and_then(|skipped| set.get(skipped..)?.get(..count));
            wanted.ok_or(Diagnostic::OUT_OF_RANGE)
        });
        let (returned, records) = self.records(hits, request);
        [
            vec![
                Value::integer(tag::RECORDS_RETURNED, returned),
                Value::integer(tag::NEXT_POSITION, start + returned),
            ],
            records,
        ]
        .concat()
    }

    /// How many records fit a message, and the present status followed by them.
    fn records(
        &self,
        hits: Result<&[(String, Document)], Diagnostic>,
        request: &Value,
    ) -> (usize, Vec<Value>) {
        const SUCCESS: usize = 0;
        const MESSAGE_IS_FULL: usize = 2;
        const FAILURE: usize = 5;

        let hits = match hits {
            Ok(hits) => hits,
            Err(diagnostic) => {
                return (
                    0,
                    vec![
                        Value::integer(tag::PRESENT_STATUS, FAILURE),
                        diagnostic.value(tag::DIAGNOSTIC),
                    ],
                );
            }
        };
        let syntax = Syntax::of(request).ok_or(Diagnostic::UNSUPPORTED_SYNTAX);
        let (mut records, mut size) = (Vec::new(), 0);
        for (database, document) in hits {
            let record = match syntax
                .clone()
                .and_then(|it| it.record(document, self.record_size))
            {
                Ok(record) => Value::constructed(1, [record]),
                Err(diagnostic) => Value::constructed(2, [diagnostic.value(SEQUENCE)]),
            };
            let named = Value::constructed(
                SEQUENCE,
                [
                    Value::primitive(0, database),
                    Value::constructed(1, [record]),
                ],
            );
            size += named.encode(false).len();
            if size > self.message_size && !records.is_empty() {
                break;
            }
            records.push(named);
        }
        let status = if records.len() == hits.len() {
            SUCCESS
        } else {
            MESSAGE_IS_FULL
        };
        (
            records.len(),
            vec![
                Value::integer(tag::PRESENT_STATUS, status),
                Value::constructed(tag::RECORDS, records),
            ],
        )
    }
}

/// A rule's hits. Those with no id get their position.
fn numbered(request: &Value, documents: Vec<Document>) -> ResultSet {
    let database = database_names(request).next().unwrap_or_default();
    let hit = |(position, mut document): (u64, Document)| {
        document.id.get_or_insert(position.to_string().into());
        (database.clone(), document)
    };
    (1..).zip(documents).map(hit).collect()
}

fn find(request: &Value, site: &Z3950) -> Result<ResultSet, Diagnostic> {
    let query = Query::of(request).ok_or(Diagnostic::UNSUPPORTED_QUERY)?;
    let mut hits = Vec::new();
    for name in database_names(request) {
        let documents = site.databases.get(&name);
        for document in documents.ok_or_else(|| Diagnostic::NO_SUCH_DATABASE.about(name.clone()))? {
            if query.matches(document)? {
                hits.push((name.clone(), document.clone()));
            }
        }
    }
    Ok(hits)
}
