//! Searches and retrievals, with the habits of freeWAIS-sf.

use std::fmt::Write;
use std::net::SocketAddr;
use std::ops::Range;

use super::codec::{Elements, diagnostic, element, number, tag};
use super::request::Unit;
use super::seed_words::Expression;
use crate::Document;
use crate::text::{lines, lossy};

const BEST_SCORE: u64 = 1000;

/// How many hits of earlier searches that rules answered can still be retrieved.
const MAX_KEPT_HITS: usize = 10_000;

/// The tags inside a doc-id.
const ORIGINAL_SERVER: u32 = 1;
const ORIGINAL_DATABASE: u32 = 2;
const ORIGINAL_LOCAL_ID: u32 = 3;
const DISTRIBUTOR_OFFSET: u32 = 3;
const COPYRIGHT: u32 = 7;

#[derive(Default)]
pub(super) struct Database {
    pub(super) name: String,
    pub(super) documents: Vec<Document>,
    pub(super) lacks_catalog: bool,
    /// How many documents it has dropped, so that no id is given twice.
    pub(super) dropped: usize,
}

/// The records of a reply, each encoded.
#[derive(Default)]
pub(super) struct Records {
    pub(super) hits: Vec<Vec<u8>>,
    pub(super) others: Vec<Vec<u8>>,
}

/// What a reply depends on, besides the database.
pub(super) struct ReplySettings {
    pub(super) address: SocketAddr,
    pub(super) lists_types: bool,
    pub(super) size_limit: u64,
}

impl Database {
    pub(super) fn add(&mut self, mut document: Document) {
        let place = format!(
            "0 {} /{}/{}",
            document.content.size,
            self.name,
            self.dropped + self.documents.len() + 1
        );
        let fields = [
            (ORIGINAL_SERVER, "mock.test:210"),
            (ORIGINAL_DATABASE, &self.name),
            (ORIGINAL_LOCAL_ID, &place),
        ];
        let ids = [0, DISTRIBUTOR_OFFSET].map(|offset| {
            fields
                .map(|(tag, value)| element(tag + offset, value))
                .concat()
        });
        document
            .id
            .get_or_insert([ids.concat(), number(COPYRIGHT, 0)].concat());
        self.documents.push(document);
    }

    /// Adds the hits that a rule has given for a search of `database`.
    pub(super) fn keep_hits(
        &mut self,
        database: &str,
        hits: Vec<Document>,
        settings: &ReplySettings,
    ) -> Records {
        let surplus = self.documents.len().saturating_sub(MAX_KEPT_HITS);
        self.documents.drain(..surplus);
        self.dropped += surplus;
        // This keeps their ids apart from those of the database's own documents.
        self.name = format!("{database}/given");
        let earlier = self.documents.len();
        hits.into_iter().for_each(|document| self.add(document));
        self.name = database.to_owned();
        let hit = |document| self.hit(document, BEST_SCORE, settings);
        Records {
            hits: self.documents[earlier..].iter().map(hit).collect(),
            others: Vec::new(),
        }
    }

    pub(super) fn search(
        &self,
        words: &[u8],
        examples: &[&[u8]],
        settings: &ReplySettings,
    ) -> Records {
        let mut records = Records::default();
        let is_blank = matches!(words, b"" | b"*") && examples.is_empty();
        if is_blank || words == b"?" {
            let about = [Some(self.description(settings.address)), self.catalog("")];
            records.hits.extend(
                about
                    .iter()
                    .flatten()
                    .map(|it| self.hit(it, BEST_SCORE, settings)),
            );
        }
        match Expression::parse(words) {
            _ if is_blank => {}
            Some(mut expression) => {
                for example in examples.iter().filter_map(|id| self.find(id)) {
                    expression.or_like(&example.words());
                }
                records.hits = self.ranked(&expression, settings);
            }
            None => {
                let message = [b"query syntax error: ", words].concat();
                records.others.push(diagnostic("S1", &message, false));
            }
        }
        if records.hits.is_empty() {
            let catalog = self.catalog("Search produced no result. Here's the ");
            records
                .hits
                .extend(catalog.map(|catalog| self.hit(&catalog, 0, settings)));
        }
        records
    }

    fn ranked(&self, expression: &Expression, settings: &ReplySettings) -> Vec<Vec<u8>> {
        let weighed = self
            .documents
            .iter()
            .map(|it| (expression.weigh(&it.words()) as u64, it));
        let mut found: Vec<_> = weighed.filter(|(weight, _)| *weight > 0).collect();
        found.sort_by_key(|(weight, _)| std::cmp::Reverse(*weight));
        let score = |weight: u64| (BEST_SCORE * weight).div_ceil(found[0].0);
        found
            .iter()
            .map(|(weight, document)| self.hit(document, score(*weight), settings))
            .collect()
    }

    fn hit(&self, document: &Document, score: u64, settings: &ReplySettings) -> Vec<u8> {
        let types = element(tag::TYPES, element(tag::TYPE, &document.wais_type));
        let fields = [
            element(tag::DOC_ID, document.id.as_deref().unwrap_or_default()),
            number(tag::SCORE, score),
            number(tag::LENGTH, document.content.size),
            number(tag::LINES, lines(&document.text()).count() as u64),
            if settings.lists_types {
                types
            } else {
                Vec::new()
            },
            element(tag::SOURCE, &self.name),
            element(tag::DATE, "0"),
            element(tag::HEADLINE, &document.title),
        ];
        element(tag::HIT, fields.concat())
    }

    pub(super) fn retrieve(
        &self,
        id: &[u8],
        (unit, range): (Unit, Range<u64>),
        settings: &ReplySettings,
    ) -> Records {
        let missing = || vec![diagnostic("SF", b"Missing DocID in request", true)];
        let document = self
            .find(id)
            .cloned()
            .or_else(|| self.find_own(id, settings.address));
        let part = document.and_then(|document| match unit {
            // One byte past the limit is enough to make the reply too large.
            Unit::Bytes => {
                let length = (range.end - range.start).min(settings.size_limit + 1);
                let size = document.content.size;
                Some((
                    document.content.read(range.start.min(size), length).ok()?,
                    size,
                ))
            }
            Unit::Lines => {
                let text = document.text();
                let all = (0..).zip(text.split_inclusive(|&byte| byte == b'\n'));
                let wanted = all.filter(|(number, _)| range.contains(number));
                Some((
                    wanted.flat_map(|(_, line)| line).copied().collect(),
                    lines(&text).count() as u64,
                ))
            }
        });
        let others = part.map_or_else(missing, |(text, size)| {
            let fields = [
                element(tag::DOC_ID, id),
                number(tag::DOC_VERSION, 0),
                element(tag::TEXT, text),
            ];
            let record = (range.start <= size).then(|| element(tag::TEXT_RECORD, fields.concat()));
            let overshoot =
                (range.end > size).then(|| diagnostic("SF", b"Request out of range", true));
            record.into_iter().chain(overshoot).collect()
        });
        Records {
            hits: Vec::new(),
            others,
        }
    }

    pub(super) fn find(&self, id: &[u8]) -> Option<&Document> {
        let wanted = local_id(id);
        self.documents.iter().find(|document| {
            let own = document.id.as_deref().unwrap_or_default();
            own == id || wanted.is_some() && local_id(own) == wanted
        })
    }

    /// The description or the catalog, whose ids end in their file names.
    fn find_own(&self, id: &[u8], address: SocketAddr) -> Option<Document> {
        let local = lossy(local_id(id)?);
        match local.rsplit_once(&format!("/{}.", self.name))?.1 {
            "src" => Some(self.description(address)),
            "cat" => self.catalog(""),
            _ => None,
        }
    }

    pub(super) fn description(&self, address: SocketAddr) -> Document {
        let (name, host, port) = (&self.name, address.ip(), address.port());
        let text = format!(
            "(:source\n   :version  3\n   :ip-address \"{host}\"\n   :ip-name \"{host}\"\n   :tcp-port {port}\n   \
             :database-name \"{name}\"\n   :cost 0.00\n   :cost-unit :free\n   :maintainer \"mock@mock.test\"\n   \
             :description \"A mock database of {} documents.\"\n)\n",
            self.documents.len()
        );
        Document::new(format!("Information on database: {name}"), text)
            .wais_type("WSRC")
            .id(self.own_id("src"))
    }

    fn catalog(&self, prefix: &str) -> Option<Document> {
        let heading = format!("Catalog for database: {}", self.name);
        let mut text = format!("{heading}\n{} total documents\n", self.documents.len());
        for (number, document) in (1..).zip(&self.documents) {
            let _ = write!(
                text,
                "\nDocument # {number}\nHeadline: {}\n",
                lossy(&document.title)
            );
        }
        (!self.lacks_catalog)
            .then(|| Document::new(format!("{prefix}{heading}"), text).id(self.own_id("cat")))
    }

    fn own_id(&self, ending: &str) -> Vec<u8> {
        let place = element(ORIGINAL_LOCAL_ID, format!("0 0 /{}.{ending}", self.name));
        [
            element(ORIGINAL_DATABASE, &self.name),
            place,
            number(COPYRIGHT, 0),
        ]
        .concat()
    }
}

fn local_id(id: &[u8]) -> Option<&[u8]> {
    Elements::parse(id)?.get(ORIGINAL_LOCAL_ID)
}
