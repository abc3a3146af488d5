//! What a `wais:` URL asks for (RFC 4156), and the URLs that lead on from it.

use std::num::NonZeroU32;

use anyget_core::{Error, ErrorKind, Result};
use anyget_url::{Url, percent};

use crate::doc_id;
use crate::wire::request::MAX_DATABASE_NAME;

/// The database in which a server lists its others.
const SERVER_INDEX: &[u8] = b"INFO";

#[derive(Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) database: Vec<u8>,
    pub(crate) wanted: Wanted,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Wanted {
    Database,
    Search(Vec<u8>),
    Document(Document),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Document {
    /// The WAIS type, such as `TEXT`.
    pub(crate) kind: Vec<u8>,
    pub(crate) id: Vec<u8>,
    /// The length that the URL claims, which may be out of date.
    pub(crate) stated_length: Option<u64>,
}

impl Target {
    pub(crate) fn parse(url: &Url) -> Result<Self> {
        let (database, rest) = split_path(url);
        let database = match database {
            "" => SERVER_INDEX.to_vec(),
            name => percent::decode(name).into_owned(),
        };
        if database.len() > MAX_DATABASE_NAME {
            let message = format!("the database's name is longer than {MAX_DATABASE_NAME} bytes");
            return Err(Error::new(ErrorKind::BadUrl, message));
        }
        let wanted = match rest {
            "" => words(url).map_or(Wanted::Database, Wanted::Search),
            _ => Wanted::Document(Document::parse(rest, url.query())?),
        };
        Ok(Self { database, wanted })
    }

    /// The same database or search on a server that speaks Z39.50 version 3.
    pub(crate) fn as_z3950(&self, url: &Url) -> Option<Url> {
        let database = percent::encode_component(&percent::decode(split_path(url).0));
        let (path, query) = match &self.wanted {
            Wanted::Database => (format!("/{database}"), None),
            Wanted::Search(words) => (
                format!("/{database}/search"),
                Some(match skipped_hits(url) {
                    0 => format!("query={}", percent::encode_component(words)),
                    skipped => format!(
                        "query={}&start={}",
                        percent::encode_component(words),
                        skipped + 1
                    ),
                }),
            ),
            Wanted::Document(_) => return None,
        };
        let url = url.with_scheme("z39.50s").ok()?;
        Some(url.with_path(&path).with_query(query.as_deref()))
    }

    /// The database's own URL, on the server of `url`.
    pub(crate) fn database_url(&self, url: &Url) -> Url {
        let url = url.with_query(None).without_fragment();
        url.with_path(&percent::encode_segment(&self.database))
    }
}

impl Document {
    /// The length that the URL states, or else the one that the id implies.
    pub(crate) fn likely_length(&self) -> Option<u64> {
        self.stated_length.or_else(|| doc_id::length(&self.id))
    }

    /// Reads `TYPE/ID`, or `TYPE/LENGTH/FIELDS` as lynx and libwww write it.
    fn parse(path: &str, query: Option<&str>) -> Result<Self> {
        let malformed = |message| {
            Error::new(ErrorKind::BadUrl, message).with_hint(
                "write wais://HOST/DATABASE/TYPE/ID, and any slash in the database's name as %2F",
            )
        };
        let (kind, id) = path
            .split_once('/')
            .filter(|(kind, id)| !kind.is_empty() && !id.is_empty())
            .ok_or_else(|| malformed("a document needs both a type and an id"))?;
        if query.is_some_and(|query| !query.is_empty()) {
            return Err(malformed("a document can't be searched"));
        }
        Ok(match split_length(id) {
            Some((length, fields)) => Self {
                // libwww lists every type that the document has.
                kind: percent::decode(kind)
                    .split(|&byte| byte == b',')
                    .next()
                    .unwrap_or_default()
                    .into(),
                id: doc_id::from_fields(fields)
                    .ok_or_else(|| malformed("the document's id is not a list of TAG=VALUE;"))?,
                stated_length: length.parse().ok().filter(|&length| length > 0),
            },
            None => Self {
                kind: percent::decode(kind).into(),
                id: percent::decode(id).into(),
                stated_length: None,
            },
        })
    }
}

/// The URL of a document in the database at `database`.
pub(crate) fn document_url(database: &Url, kind: &[u8], id: &[u8]) -> Url {
    let (kind, id) = (
        percent::encode_component(kind),
        percent::encode_component(id),
    );
    database.with_path(&format!("{}/{kind}/{id}", database.path()))
}

fn split_path(url: &Url) -> (&str, &str) {
    let path = url.path().strip_prefix('/').unwrap_or(url.path());
    path.split_once('/').unwrap_or((path, ""))
}

/// How many of the best hits a search's URL leaves out.
pub(crate) fn skipped_hits(url: &Url) -> u32 {
    split_start(url.query().unwrap_or_default())
        .1
        .map_or(0, |first| first.get() - 1)
}

/// Splits a query into its words and the rank of a final `&start=N`, which is our own addition.
fn split_start(query: &str) -> (&str, Option<NonZeroU32>) {
    let split = query.rsplit_once("&start=");
    let split = split.and_then(|(words, digits)| Some((words, Some(digits.parse().ok()?))));
    split.unwrap_or((query, None))
}

fn words(url: &Url) -> Option<Vec<u8>> {
    let query = split_start(url.query()?).0.replace('+', " ");
    let words = percent::decode(&query).trim_ascii().to_vec();
    (!words.is_empty()).then_some(words)
}

/// Splits `DIGITS/DIGITS=…` at its slash.
fn split_length(id: &str) -> Option<(&str, &str)> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let (length, fields) = id.split_once('/')?;
    let (first_tag, _) = fields.split_once('=')?;
    (is_number(length) && is_number(first_tag)).then_some((length, fields))
}
