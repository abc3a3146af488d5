//! Reading back a listing that the queue has saved as JSON Lines.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use anyget::{Entry, EntryKind, Result, Timestamp, Url};
use serde_json::Value;

use crate::disk::file_error;

const KINDS: [EntryKind; 9] = {
    use EntryKind::*;
    [
        File, Directory, Link, Error, Search, Session, Group, Article, Hit,
    ]
};

/// The entries, one at a time, so that a listing of any length takes little memory.
pub(crate) fn entries(path: &Path) -> Result<impl Iterator<Item = Result<Entry>>> {
    let unreadable = |error| file_error("read", path, error);
    let lines = BufReader::new(File::open(path).map_err(unreadable)?).lines();
    let parse = |line: io::Result<String>| Ok(entry(&serde_json::from_str(&line?)?));
    Ok(lines.map(move |line| parse(line).map_err(unreadable)))
}

fn entry(object: &Value) -> Entry {
    let text = |key| object.get(key).and_then(Value::as_str);
    let kind = KINDS
        .into_iter()
        .find(|kind| Some(kind.as_str()) == text("kind"));
    let entry = Entry::new(
        kind.unwrap_or(EntryKind::Info),
        text("name").unwrap_or_default(),
    )
    .with_url(text("url").and_then(|url| Url::parse(url).ok()))
    .with_size(object.get("size").and_then(Value::as_u64))
    .with_modified(text("modified").and_then(|time| time.parse::<Timestamp>().ok()));
    let attributes = object.get("attributes").and_then(Value::as_object);
    (attributes.into_iter().flatten()).fold(entry, |entry, (name, value)| {
        match (value.as_str(), value.as_u64()) {
            (Some(text), _) => entry.with_attribute(name.clone(), text),
            (_, Some(number)) => entry.with_attribute(name.clone(), number),
            _ => entry,
        }
    })
}
