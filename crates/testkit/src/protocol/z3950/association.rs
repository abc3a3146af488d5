//! One client's session with the Z39.50 mock. Numbers are the tags of the standard's ASN.1.

use std::collections::HashMap;

use super::ber::{SEQUENCE, Tag, VISIBLE_STRING, Value};
use super::diagnostic::Diagnostic;
use super::query::Query;
use super::record::Syntax;
use super::site::Z3950;
use crate::Document;
use crate::rule::answer::Kind;
use crate::server::{Client, Shared};
use crate::text::{escaped, lossy, split_at_byte};

const INIT: Tag = Tag::Context(20);
const SEARCH: Tag = Tag::Context(22);
const PRESENT: Tag = Tag::Context(24);
const CLOSE: Tag = Tag::Context(48);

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
        let (tag, fields) = match request.tag {
            INIT => (21, self.init(request, &client.shared)),
            SEARCH if self.is_open => (23, self.search(request, site, client)),
            PRESENT if self.is_open => (25, self.present(request)),
            other => {
                const FINISHED: usize = 0;
                const PROTOCOL_ERROR: usize = 6;
                self.is_open = false;
                if other != CLOSE {
                    client.note_unexpected();
                }
                (
                    48,
                    vec![Value::integer(
                        211,
                        if other == CLOSE {
                            FINISHED
                        } else {
                            PROTOCOL_ERROR
                        },
                    )],
                )
            }
        };
        let reference_id = request.get(2).cloned();
        Value::constructed(tag, reference_id.into_iter().chain(fields))
    }

    fn init(&mut self, request: &Value, shared: &Shared) -> Vec<Value> {
        const VERSIONS_1_TO_3: [u8; 2] = [0, 0xe0];
        const SEARCH_PRESENT_AND_NAMED_SETS: [u8; 3] = [0, 0xc0, 0x02];

        let (user, password) = login(request).unwrap_or_default();
        self.is_open = shared.accepts_login(user, password);
        self.message_size = request.number(5).unwrap_or(MAX_SIZE).min(MAX_SIZE);
        self.record_size = request.number(6).unwrap_or(MAX_SIZE).min(MAX_SIZE);
        vec![
            Value::primitive(3, VERSIONS_1_TO_3),
            Value::primitive(4, SEARCH_PRESENT_AND_NAMED_SETS),
            Value::integer(5, self.message_size),
            Value::integer(6, self.record_size),
            Value::primitive(12, [u8::from(self.is_open)]),
            Value::primitive(111, env!("CARGO_PKG_NAME")),
            Value::primitive(112, env!("CARGO_PKG_VERSION")),
        ]
    }

    fn search(&mut self, request: &Value, site: &Z3950, client: &mut Client) -> Vec<Value> {
        let counts = |hits, returned, is_success: bool| {
            vec![
                Value::integer(23, hits),
                Value::integer(24, returned),
                Value::integer(25, returned + 1),
                Value::primitive(22, [u8::from(is_success)]),
            ]
        };
        let name = request
            .get(17)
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
                let why = vec![Value::integer(26, NO_RESULT_SET), diagnostic.value(130)];
                return [counts(0, 0, false), why].concat();
            }
        };
        // A small result comes with the reply, and so may the start of a medium one.
        let bound = |tag| request.number(tag).unwrap_or(0);
        let wanted = match hits.len() {
            all if all <= bound(13) => all,
            all if all < bound(14) => all.min(bound(15)),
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
            request.number(30).unwrap_or(0),
            request.number(29).unwrap_or(0),
        );
        let set = request
            .get(31)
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
                Value::integer(24, returned),
                Value::integer(25, start + returned),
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
                return (0, vec![Value::integer(27, FAILURE), diagnostic.value(130)]);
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
            vec![Value::integer(27, status), Value::constructed(28, records)],
        )
    }
}

fn database_names(request: &Value) -> impl Iterator<Item = String> {
    request
        .get(18)
        .into_iter()
        .flat_map(Value::children)
        .map(|name| lossy(&name.bytes))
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

/// The user and password of an init, as `user/password` or in fields of their own.
fn login(request: &Value) -> Option<(&[u8], &[u8])> {
    let authentication = request.get(7)?;
    if let Some(open) = authentication.get(VISIBLE_STRING) {
        return Some(split_at_byte(&open.bytes, b'/'));
    }
    let fields = authentication.get(SEQUENCE)?;
    let field = |tag| fields.get(tag).map_or(&[][..], |value| &value.bytes);
    Some((field(1), field(2)))
}

/// The request as the transcript has it.
pub(super) fn describe(request: &Value) -> String {
    let shown = |bytes| escaped(&lossy(bytes));
    match request.tag {
        INIT => match login(request) {
            Some((user, password)) => format!("init {}\npassword {}", shown(user), shown(password)),
            None => "init".to_owned(),
        },
        SEARCH => {
            let databases = escaped(&database_names(request).collect::<Vec<_>>().join("+"));
            let query = Query::of(request).map_or("unreadable".to_owned(), |it| it.to_string());
            format!("search {databases} {query}")
        }
        PRESENT => {
            let [start, count] = [30, 29].map(|tag| request.number(tag).unwrap_or(0));
            let syntax = Syntax::of(request).map_or("other".to_owned(), |it| format!("{it:?}"));
            let element_set = request.get(19).and_then(|names| names.get(0));
            let element_set =
                element_set.map_or(String::new(), |name| format!(" {}", shown(&name.bytes)));
            format!(
                "present {start}+{count} {}{element_set}",
                syntax.to_lowercase()
            )
        }
        CLOSE => "close".to_owned(),
        _ => "unreadable".to_owned(),
    }
}
