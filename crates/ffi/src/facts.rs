//! Metadata and entries as named strings. The names are the keys of the command's JSON.

use std::ffi::{CString, c_char};
use std::fmt::Display;

use anyget::{Attributes, Download, DownloadState, Entry, EntryKind, Metadata};

use crate::guard::{c_path, c_text};

#[derive(Debug, Default)]
pub(crate) struct Facts(Vec<(String, CString)>);

impl Facts {
    pub(crate) fn of_metadata(metadata: &Metadata) -> Self {
        let mut facts = Self::default();
        facts.add("url", Some(metadata.url().as_str()));
        facts.add("media_type", metadata.media_type());
        facts.add("charset", metadata.charset());
        facts.add("size", metadata.size());
        facts.add("modified", metadata.modified());
        facts.add("name", metadata.name());
        facts.with_attributes(metadata.attributes())
    }

    pub(crate) fn of_entry(entry: &Entry) -> Self {
        let mut facts = Self::default();
        facts.add("kind", Some(entry.kind()));
        facts.add("name", Some(entry.name()));
        facts.add("url", entry.url().map(|url| url.as_str()));
        facts.add("size", entry.size());
        facts.add("modified", entry.modified());
        facts.add("media_type", entry.media_type());
        facts.with_attributes(entry.attributes())
    }

    /// A download that has ended, as a file or as an error.
    pub(crate) fn of_download(download: &Download) -> Self {
        let name = download.name().unwrap_or_default();
        let entry = match download.state() {
            DownloadState::Failed(error) => Entry::new(EntryKind::Error, error.to_string()),
            _ => Entry::new(EntryKind::File, name).with_size(download.received()),
        };
        let mut facts = Self::of_entry(&entry);
        if let DownloadState::Saved(path) = download.state() {
            facts.add_exact("path", c_path(path));
        }
        facts
    }

    pub(crate) fn add(&mut self, key: &str, value: Option<impl Display>) {
        if let Some(value) = value {
            self.add_exact(key, c_text(&value.to_string()));
        }
    }

    pub(crate) fn add_exact(&mut self, key: &str, value: CString) {
        self.0.push((key.to_owned(), value));
    }

    /// Null if there is no such fact. A string stays where it is when others are added.
    pub(crate) fn get(&self, key: &[u8]) -> *const c_char {
        let found = self.0.iter().find(|(name, _)| name.as_bytes() == key);
        found.map_or(std::ptr::null(), |(_, value)| value.as_ptr())
    }

    /// A server names its headers itself, so the prefix keeps them from posing as other facts.
    fn with_attributes(mut self, attributes: &Attributes) -> Self {
        for (name, value) in attributes.iter() {
            self.add(&format!("attributes.{name}"), Some(value));
        }
        self
    }
}
