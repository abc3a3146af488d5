//! Responses and entries as JSON, for the schemes whose own bytes don't tell all.

use anyget::{
    Attributes, Charset, Entry, EntryKind, Error, ErrorKind, MediaType, Metadata, Redirect, Url,
    Value,
};
use data_encoding::BASE64;
use serde_json::{Map, Value as Json, json};

/// The failures that are a server's answer about a URL. Others, such as timeouts, may pass.
const ANSWERS: [(ErrorKind, &str); 4] = [
    (ErrorKind::NotFound, "not_found"),
    (ErrorKind::AccessDenied, "access_denied"),
    (ErrorKind::Server, "server"),
    (ErrorKind::Status, "status"),
];

const ENTRY_KINDS: [EntryKind; 10] = {
    use EntryKind::*;
    [
        File, Directory, Link, Info, Error, Search, Session, Group, Article, Hit,
    ]
};

/// What a URL opened.
#[derive(Clone, Debug)]
pub(crate) enum Description {
    Stream(Metadata),
    Listing {
        metadata: Metadata,
        entries: u64,
        is_cut: bool,
    },
    Redirect(Metadata, Redirect),
    Failure(Error),
}

impl Description {
    /// `None` for a failure that is no answer about the URL, such as a timeout.
    pub(crate) fn of_failure(error: &Error) -> Option<Self> {
        let is_answer = answer_name(error).is_some() && !error.is_retryable();
        is_answer.then(|| Self::Failure(error.clone()))
    }

    /// One line of JSON.
    pub(crate) fn to_json(&self) -> String {
        let json = match self {
            Self::Stream(metadata) => {
                json!({"body": "stream", "metadata": metadata_json(metadata)})
            }
            Self::Listing {
                metadata,
                entries,
                is_cut,
            } => json!({
                "body": "listing",
                "metadata": metadata_json(metadata),
                "entries": entries,
                "cut": is_cut,
            }),
            Self::Redirect(metadata, redirect) => json!({
                "body": "redirect",
                "metadata": metadata_json(metadata),
                "url": redirect.url().without_password().as_str(),
                "hand_over": redirect.is_hand_over(),
            }),
            Self::Failure(error) => json!({
                "body": "error",
                "kind": answer_name(error),
                "message": error.message(),
                "code": error.server_code(),
                "words": error.server_words(),
            }),
        };
        without_nulls(json).to_string()
    }

    pub(crate) fn from_json(text: &str, url: &Url) -> Option<Self> {
        let json: Json = serde_json::from_str(text).ok()?;
        let metadata = read_metadata(&json["metadata"], url);
        Some(match json["body"].as_str()? {
            "stream" => Self::Stream(metadata),
            "listing" => Self::Listing {
                metadata,
                entries: json["entries"].as_u64()?,
                is_cut: json["cut"] == true,
            },
            "redirect" => {
                let url = Url::parse(json["url"].as_str()?).ok()?;
                match json["hand_over"] == true {
                    true => Self::Redirect(metadata, Redirect::hand_over(url)),
                    false => Self::Redirect(metadata, Redirect::to(url)),
                }
            }
            "error" => {
                let (kind, _) = ANSWERS.iter().find(|(_, name)| json["kind"] == *name)?;
                let code = json["code"].as_u64().and_then(|code| code.try_into().ok());
                let error = Error::new(*kind, json["message"].as_str()?);
                Self::Failure(error.with_reply(code, json["words"].as_str().unwrap_or_default()))
            }
            _ => return None,
        })
    }
}

fn answer_name(error: &Error) -> Option<&'static str> {
    let answer = ANSWERS.iter().find(|(kind, _)| *kind == error.kind());
    answer.map(|(_, name)| *name)
}

/// The entry as a line of JSON, with its line end.
pub(crate) fn entry_line(entry: &Entry) -> String {
    let is_respelled = entry.name_bytes() != entry.name().as_bytes();
    let json = without_nulls(json!({
        "kind": entry.kind().as_str(),
        "name": entry.name(),
        "name_base64": is_respelled.then(|| BASE64.encode(entry.name_bytes())),
        "url": entry.url().map(Url::as_str),
        "size": entry.size(),
        "modified": entry.modified().map(|time| time.to_string()),
        "media_type": entry.media_type().map(MediaType::as_str),
        "attributes": attributes_json(entry.attributes(), |_| true),
    }));
    format!("{json}\n")
}

/// With a `charset`, a name that is not in UTF-8 is decoded anew.
pub(crate) fn read_entry(line: &[u8], charset: Option<Charset>) -> Option<Entry> {
    let json: Json = serde_json::from_slice(line).ok()?;
    let kind = (ENTRY_KINDS.into_iter()).find(|kind| json["kind"] == kind.as_str())?;
    let name = json["name"].as_str()?;
    let entry = match json["name_base64"].as_str() {
        None => Entry::new(kind, name),
        Some(encoded) => {
            let bytes = BASE64.decode(encoded.as_bytes()).ok()?;
            let charset = charset.filter(|_| str::from_utf8(&bytes).is_err());
            let name = charset.map_or(name.into(), |charset| charset.decode(&bytes));
            Entry::new(kind, name).with_name_bytes(&bytes)
        }
    };
    let entry = entry
        .with_url(json["url"].as_str().map(Url::parse).transpose().ok()?)
        .with_size(json["size"].as_u64())
        .with_modified(json["modified"].as_str().and_then(|time| time.parse().ok()))
        .with_media_type(json["media_type"].as_str().and_then(MediaType::parse));
    let add = |entry: Entry, (name, value)| entry.with_attribute(name, value);
    Some(read_attributes(&json["attributes"]).fold(entry, add))
}

fn metadata_json(metadata: &Metadata) -> Json {
    // Headers are listed among the attributes, and may hold cookies.
    let is_fact = |name: &str| metadata.headers().is_none_or(|all| all.get(name).is_none());
    without_nulls(json!({
        "media_type": metadata.media_type().map(MediaType::as_str),
        "charset": metadata.charset().map(Charset::name),
        "size": metadata.size(),
        "offset": (metadata.offset() > 0).then(|| metadata.offset()),
        "modified": metadata.modified().map(|time| time.to_string()),
        "etag": metadata.etag(),
        "name": metadata.name(),
        "total_entries": metadata.total_entries(),
        "converted": metadata.is_converted().then_some(true),
        "attributes": attributes_json(metadata.attributes(), is_fact),
    }))
}

fn read_metadata(json: &Json, url: &Url) -> Metadata {
    let metadata = Metadata::new(url)
        .with_media_type(json["media_type"].as_str().and_then(MediaType::parse))
        .with_charset(json["charset"].as_str().and_then(Charset::from_label))
        .with_size(json["size"].as_u64())
        .with_offset(json["offset"].as_u64().unwrap_or(0))
        .with_modified(json["modified"].as_str().and_then(|time| time.parse().ok()))
        .with_etag(json["etag"].as_str().map(str::to_owned))
        .with_name(json["name"].as_str().map(str::to_owned))
        .with_total_entries(json["total_entries"].as_u64())
        .with_converted(json["converted"] == true);
    let add = |metadata: Metadata, (name, value)| metadata.with_attribute(name, value);
    read_attributes(&json["attributes"]).fold(metadata, add)
}

fn attributes_json(attributes: &Attributes, is_wanted: impl Fn(&str) -> bool) -> Option<Json> {
    let member = |(name, value): (&str, &Value)| {
        let value = match value {
            Value::Number(number) => json!(number),
            Value::List(items) => json!(items),
            text => json!(text.to_string()),
        };
        (name.to_owned(), value)
    };
    let wanted = attributes.iter().filter(|(name, _)| is_wanted(name));
    let members: Map<_, _> = wanted.map(member).collect();
    (!members.is_empty()).then(|| members.into())
}

fn read_attributes(json: &Json) -> impl Iterator<Item = (String, Value)> {
    /// Setting one looks through the others, so a file must not hold very many.
    const MAX_ATTRIBUTES: usize = 1000;
    let text = |item: &Json| item.as_str().map(str::to_owned);
    let members = json.as_object().into_iter().flatten().take(MAX_ATTRIBUTES);
    members.filter_map(move |(name, value)| {
        let value = match value {
            Json::Number(number) => Value::Number(number.as_u64()?),
            Json::Array(items) => Value::List(items.iter().filter_map(text).collect()),
            other => Value::Text(text(other)?),
        };
        Some((name.clone(), value))
    })
}

fn without_nulls(mut json: Json) -> Json {
    if let Some(members) = json.as_object_mut() {
        members.retain(|_, value| !value.is_null());
    }
    json
}
