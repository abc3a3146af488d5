//! A folder on disk, of which nothing outside is ever served.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::file::{Content, Node, Source, date_of, default_date};
use super::root::Root;

#[derive(Clone, Debug)]
pub(crate) struct Folder {
    root: Root,
}

impl Folder {
    pub(crate) fn new(path: &Path) -> io::Result<Self> {
        let root = path.canonicalize()?;
        fs::read_dir(&root)?;
        Ok(Self {
            root: Root(root.into()),
        })
    }

    pub(super) fn find(&self, segments: &[Vec<u8>]) -> Option<Node> {
        self.node(&self.path_of(segments)?)
    }

    pub(super) fn list(&self, segments: &[Vec<u8>]) -> Vec<(Vec<u8>, Node)> {
        self.path_of(segments).map_or_else(Vec::new, |path| {
            let entries = self.entries(&path);
            entries.map(|(name, _, node)| (name, node)).collect()
        })
    }

    /// Every file at any depth, in the order of their paths.
    pub(crate) fn files(&self) -> Vec<(Vec<u8>, Content)> {
        let mut files = Vec::new();
        let mut pending = vec![(Vec::new(), self.root.0.to_path_buf())];
        while let Some((prefix, folder)) = pending.pop() {
            for (name, path, node) in self.entries(&folder) {
                let name = [&prefix[..], &name].concat();
                match node {
                    Node::File(content) => files.push((name, content)),
                    // A link to a folder shows nothing new, and may lead in a circle.
                    Node::Directory if path.is_symlink() => {}
                    Node::Directory => pending.push(([&name[..], b"/"].concat(), path)),
                }
            }
        }
        files.sort_by(|a, b| a.0.cmp(&b.0));
        files
    }

    fn entries(&self, folder: &Path) -> impl Iterator<Item = (Vec<u8>, PathBuf, Node)> + use<'_> {
        let entries = self
            .root
            .confine(folder)
            .and_then(|folder| fs::read_dir(folder).ok());
        entries.into_iter().flatten().flatten().filter_map(|entry| {
            let node = self.node(&entry.path())?;
            Some((entry.file_name().into_encoded_bytes(), entry.path(), node))
        })
    }

    fn node(&self, path: &Path) -> Option<Node> {
        let stat = fs::metadata(self.root.confine(path)?).ok()?;
        if stat.is_dir() {
            return Some(Node::Directory);
        }
        stat.is_file().then(|| {
            Node::File(Content {
                source: Source::Disk(self.root.clone(), path.to_owned()),
                size: stat.len(),
                modified: stat.modified().map_or_else(|_| default_date(), date_of),
                _reservation: None,
            })
        })
    }

    fn path_of(&self, segments: &[Vec<u8>]) -> Option<PathBuf> {
        let mut path = self.root.0.to_path_buf();
        for segment in segments {
            let name = name_of(segment)?;
            let is_plain = |part| matches!(part, Component::Normal(_));
            name.components().all(is_plain).then(|| path.push(name))?;
        }
        Some(path)
    }
}

#[cfg(unix)]
fn name_of(bytes: &[u8]) -> Option<&Path> {
    use std::os::unix::ffi::OsStrExt;
    Some(Path::new(std::ffi::OsStr::from_bytes(bytes)))
}

#[cfg(not(unix))]
fn name_of(bytes: &[u8]) -> Option<&Path> {
    str::from_utf8(bytes).ok().map(Path::new)
}
