//! A folder to mirror into, and a server made of a function.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyget::{
    ByteStream, Client, Context, Entry, EntryKind, Error, ErrorKind, Handler, Listing, MediaType,
    Metadata, Request, Response, Result, Url, async_trait,
};
use tempfile::TempDir;

use crate::{Mirror, MirrorOptions, Outcome, Report};

pub(super) struct Lab {
    pub(super) client: Client,
    pub(super) folder: TempDir,
}

/// The options of most tests, which spare them the host's folder.
pub(super) fn stripped() -> MirrorOptions {
    MirrorOptions::new().with_strip_prefix(true)
}

impl Lab {
    pub(super) fn new() -> Self {
        Self {
            client: Client::new(),
            folder: TempDir::new().unwrap(),
        }
    }

    /// A lab whose URLs of this scheme are answered by the function, and which reaches no network.
    pub(super) fn answering(
        scheme: &'static str,
        answer: impl Fn(&Url) -> Result<Response> + Send + Sync + 'static,
    ) -> Self {
        let handler = Answering([scheme], Box::new(answer));
        Self {
            client: Client::from_registry(anyget::Registry::new()).with_handler(handler),
            ..Self::new()
        }
    }

    pub(super) fn start(&self, url: &str, options: &MirrorOptions) -> Result<Mirror> {
        Mirror::start(&self.client, [Url::parse(url)?], &self.folder, options)
    }

    pub(super) async fn run(&self, url: &str, options: &MirrorOptions) -> Reports {
        let (mut mirror, mut reports) = (self.start(url, options).unwrap(), Vec::new());
        while let Some(report) = mirror.next_report().await.unwrap() {
            reports.push(report);
        }
        Reports(reports)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(super) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The files, and the empty folders with a closing slash.
    pub(super) fn names(&self) -> Vec<String> {
        tree(self.folder.path()).into_keys().collect()
    }
}

/// What a folder holds but for `.anyget`, by the paths with their other bytes escaped.
pub(super) fn tree(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    let name = |path: &Path| {
        let bytes = path
            .strip_prefix(root)
            .unwrap()
            .as_os_str()
            .as_encoded_bytes();
        anyget::url::percent::encode_invalid_utf8(bytes)
    };
    while let Some(folder) = folders.pop() {
        let paths: Vec<_> = fs::read_dir(&folder)
            .unwrap()
            .map(|it| it.unwrap().path())
            .collect();
        if paths.is_empty() && folder != root {
            found.insert(name(&folder) + "/", Vec::new());
        }
        for path in paths
            .into_iter()
            .filter(|path| *path != root.join(".anyget"))
        {
            match path.symlink_metadata().unwrap().is_dir() {
                true => folders.push(path),
                false => _ = found.insert(name(&path), fs::read(&path).unwrap_or_default()),
            }
        }
    }
    found
}

#[derive(Debug)]
pub(super) struct Reports(pub(super) Vec<Report>);

impl Reports {
    /// The URLs that had this outcome, from their paths on, in order.
    pub(super) fn with(&self, outcome: Outcome) -> Vec<String> {
        self.paths(|report| report.outcome() == outcome)
    }

    pub(super) fn cuts(&self) -> Vec<String> {
        self.paths(Report::is_cut)
    }

    #[track_caller]
    pub(super) fn assert_whole(&self) -> &Self {
        assert_eq!(
            Vec::from_iter(
                self.0
                    .iter()
                    .filter_map(Report::error)
                    .map(Error::to_string)
            ),
            [""; 0]
        );
        self
    }

    fn paths(&self, is_wanted: impl Fn(&Report) -> bool) -> Vec<String> {
        let path = |report: &Report| {
            let (url, query) = (report.url(), report.url().query());
            url.path().to_owned() + &query.map(|query| format!("?{query}")).unwrap_or_default()
        };
        let mut paths: Vec<_> = self.0.iter().filter(|it| is_wanted(it)).map(path).collect();
        paths.sort();
        paths
    }
}

type Answer = dyn Fn(&Url) -> Result<Response> + Send + Sync;

struct Answering([&'static str; 1], Box<Answer>);

#[async_trait]
impl Handler for Answering {
    fn schemes(&self) -> &[&str] {
        &self.0
    }

    async fn open(&self, request: Request, _: &Context) -> Result<Response> {
        self.1(request.url())
    }
}

/// A listing of these references. One that ends in a slash is a folder.
pub(super) fn folder<'a>(url: &Url, names: impl IntoIterator<Item = &'a str>) -> Result<Response> {
    let entry = |name: &str| {
        let kind = if name.ends_with('/') {
            EntryKind::Directory
        } else {
            EntryKind::File
        };
        Entry::new(kind, name).with_url(url.join(name).unwrap())
    };
    let listing = Listing::from_entries(names.into_iter().map(entry));
    Ok(Response::new(Metadata::new(url), listing))
}

/// It is HTML if it starts with a tag.
pub(super) fn document(url: &Url, text: &str) -> Result<Response> {
    let media_type = if text.starts_with('<') {
        MediaType::HTML
    } else {
        MediaType::TEXT
    };
    let metadata = Metadata::new(url).with_media_type(media_type);
    Ok(Response::new(
        metadata,
        ByteStream::from_bytes(text.to_owned()),
    ))
}

pub(super) fn missing() -> Result<Response> {
    Err(Error::new(ErrorKind::NotFound, "not found"))
}

/// Content by path, which a test changes between runs. The text `!` is a failure.
#[derive(Clone, Default)]
pub(super) struct Site(Arc<Mutex<BTreeMap<String, String>>>);

impl Site {
    pub(super) fn set(&self, files: &[(&str, &str)]) {
        let owned = files.iter().map(|&(path, text)| (path.into(), text.into()));
        *self.0.lock().unwrap() = owned.collect();
    }

    /// Over `ftp:`, the text of a folder is its names between blanks.
    pub(super) fn lab(&self, scheme: &'static str) -> Lab {
        let site = self.clone();
        Lab::answering(scheme, move |url| {
            let path = url.as_str().split_once(".test").unwrap().1;
            match site.0.lock().unwrap().get(path).map(String::as_str) {
                None => missing(),
                Some("!") => Err(Error::new(ErrorKind::Broken, "the connection broke")),
                Some(names) if scheme == "ftp" && path.ends_with('/') => {
                    folder(url, names.split_whitespace())
                }
                Some(text) => document(url, text),
            }
        })
    }
}
