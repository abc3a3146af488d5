//! Files and directories by path.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use jiff::Timestamp;

use super::disk::Folder;
use super::file::{Content, Node, date_of};
use crate::lock;

/// How many files, directories and removals clients may add.
const MAX_CHANGES: usize = 100_000;
const MAX_PATH_LENGTH: usize = 1024;

/// A handle to an [`Overlay`], which several mocks may share.
#[derive(Clone, Default)]
pub(crate) struct Tree(Arc<Mutex<Overlay>>);

impl Tree {
    pub(crate) fn over(folder: Folder) -> Self {
        Self(Arc::new(Mutex::new(Overlay {
            folder: Some(folder),
            ..Overlay::default()
        })))
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Overlay> {
        lock(&self.0)
    }

    pub(crate) fn find(&self, path: &[u8]) -> Option<Node> {
        self.lock().find(path)
    }

    /// The entries of a directory by name.
    pub(crate) fn list(&self, path: &[u8]) -> BTreeMap<Vec<u8>, Node> {
        self.lock().list(path)
    }

    pub(crate) fn read_file(&self, path: &[u8]) -> Option<Vec<u8>> {
        self.find(path)?.into_file()?.read(0, u64::MAX).ok()
    }

    /// Panics if there is no such file, which is a mistake in the test.
    #[track_caller]
    pub(crate) fn date_file(&self, path: &[u8], time: SystemTime) {
        let dated = self.lock().set_modified(path, date_of(time));
        assert!(dated.is_ok(), "no such file");
    }
}

/// What the test and its clients have changed, over a folder on disk that stays as it is.
#[derive(Default)]
pub(crate) struct Overlay {
    /// By [`key`].
    nodes: BTreeMap<Vec<u8>, Node>,
    /// The paths of the folder on disk that clients have removed, with all below them.
    removed: BTreeSet<Vec<u8>>,
    folder: Option<Folder>,
}

impl Overlay {
    /// Adds a node, and the directories that lead to it.
    pub(crate) fn insert(&mut self, path: &[u8], node: Node) {
        let path = key(path);
        for parent in parents(&path) {
            self.nodes.insert(parent.to_vec(), Node::Directory);
        }
        self.nodes.insert(path, node);
    }

    pub(crate) fn forget_changes(&mut self) {
        self.nodes.clear();
        self.removed.clear();
    }

    pub(crate) fn set_modified(&mut self, path: &[u8], modified: Timestamp) -> io::Result<()> {
        let mut file = self.file(path)?;
        file.modified = modified;
        self.nodes.insert(key(path), Node::File(file));
        Ok(())
    }

    /// Whether a client may write a file here. If so, it gives the file that is there now.
    pub(crate) fn check_store(&self, path: &[u8]) -> io::Result<Option<Content>> {
        self.check_new_name(path)?;
        match self.find(path) {
            Some(Node::Directory) => Err(ErrorKind::IsADirectory.into()),
            node => Ok(node.and_then(Node::into_file)),
        }
    }

    /// Writes a client's file, with the directories that lead to it. True if it replaced one.
    pub(crate) fn store(&mut self, path: &[u8], file: Content) -> io::Result<bool> {
        let earlier = self.check_store(path)?;
        self.insert(path, Node::File(file));
        Ok(earlier.is_some())
    }

    pub(crate) fn check_parent(&self, path: &[u8]) -> io::Result<()> {
        match self.find(&join(path, b"..")) {
            Some(Node::Directory) => Ok(()),
            _ => Err(ErrorKind::NotFound.into()),
        }
    }

    pub(crate) fn make_directory(&mut self, path: &[u8]) -> io::Result<()> {
        self.check_parent(path)?;
        self.check_new_name(path)?;
        if self.find(path).is_some() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        self.insert(path, Node::Directory);
        Ok(())
    }

    pub(crate) fn remove_file(&mut self, path: &[u8]) -> io::Result<()> {
        self.file(path)?;
        self.check_room(1)?;
        self.remove(key(path));
        Ok(())
    }

    pub(crate) fn remove_directory(&mut self, path: &[u8]) -> io::Result<()> {
        match self.find(path).ok_or(ErrorKind::NotFound)? {
            Node::File(_) => return Err(ErrorKind::NotADirectory.into()),
            _ if key(path).is_empty() => return Err(ErrorKind::PermissionDenied.into()),
            _ if !self.list(path).is_empty() => return Err(ErrorKind::DirectoryNotEmpty.into()),
            _ => self.check_room(1)?,
        }
        self.remove(key(path));
        Ok(())
    }

    /// Moves a file, or a directory with all that it holds. A file may replace a file.
    pub(crate) fn rename(&mut self, from: &[u8], to: &[u8]) -> io::Result<()> {
        let (from, to) = (key(from), key(to));
        let node = self.find(&from).ok_or(ErrorKind::NotFound)?;
        self.check_parent(&to)?;
        match (&node, self.check_store(&to)?) {
            (Node::Directory, Some(_)) => return Err(ErrorKind::AlreadyExists.into()),
            _ if from.is_empty() || parents(&to).any(|parent| parent == from) => {
                return Err(ErrorKind::InvalidInput.into());
            }
            _ => {}
        }
        // All is checked before anything moves. The bounds also end a circle of links.
        let (mut moved, mut pending) = (Vec::new(), vec![(Vec::new(), node)]);
        while let Some((rest, node)) = pending.pop() {
            let new_path = [&to[..], &rest].concat();
            check_name(&new_path)?;
            self.check_room(moved.len() + pending.len() + 2)?;
            if let Node::Directory = node {
                let children = self.list(&[&from[..], &rest].concat()).into_iter();
                pending.extend(children.map(|(name, it)| ([&rest[..], b"/", &name].concat(), it)));
            }
            moved.push((new_path, node));
        }
        self.remove(from);
        self.nodes.extend(moved);
        Ok(())
    }

    fn find(&self, path: &[u8]) -> Option<Node> {
        let path = key(path);
        let on_disk = || self.folder_at(&path)?.find(&segments(&path));
        let root = || path.is_empty().then_some(Node::Directory);
        let changed = self.nodes.get(&path).cloned();
        changed.or_else(on_disk).or_else(root)
    }

    fn file(&self, path: &[u8]) -> io::Result<Content> {
        let node = self.find(path).ok_or(ErrorKind::NotFound)?;
        node.into_file().ok_or(ErrorKind::IsADirectory.into())
    }

    fn list(&self, path: &[u8]) -> BTreeMap<Vec<u8>, Node> {
        let path = key(path);
        let start = [&path[..], b"/"].concat();
        let on_disk = (self.folder_at(&path).into_iter())
            .flat_map(|folder| folder.list(&segments(&path)))
            .filter(|(name, _)| !self.removed.contains(&[&start[..], name].concat()));
        let changed = (self.nodes.range(start.clone()..))
            .map_while(|(other, node)| Some((other.strip_prefix(&start[..])?, node)))
            .filter(|(name, _)| !name.contains(&b'/'))
            .map(|(name, node)| (name.to_vec(), node.clone()));
        on_disk.chain(changed).collect()
    }

    /// The folder, if it shows at this path.
    fn folder_at(&self, path: &[u8]) -> Option<&Folder> {
        let is_removed = |path: &[u8]| self.removed.contains(path);
        let is_hidden = parents(path).chain([path]).any(is_removed);
        self.folder.as_ref().filter(|_| !is_hidden)
    }

    fn remove(&mut self, path: Vec<u8>) {
        // `0` is the byte after `/`.
        let below = [&path[..], b"/"].concat()..[&path[..], b"0"].concat();
        self.nodes.extract_if(below, |_, _| true).for_each(drop);
        self.nodes.remove(&path);
        if self.find(&path).is_some() {
            self.removed.insert(path);
        }
    }

    fn check_new_name(&self, path: &[u8]) -> io::Result<()> {
        let path = key(path);
        check_name(&path)?;
        if parents(&path).any(|parent| matches!(self.find(parent), Some(Node::File(_)))) {
            return Err(ErrorKind::NotADirectory.into());
        }
        self.check_room(1)
    }

    fn check_room(&self, changes: usize) -> io::Result<()> {
        match self.nodes.len() + self.removed.len() + changes {
            ..=MAX_CHANGES => Ok(()),
            _ => Err(ErrorKind::QuotaExceeded.into()),
        }
    }
}

fn check_name(path: &[u8]) -> io::Result<()> {
    match path.len() > MAX_PATH_LENGTH || path.iter().any(|byte| b"\0\r\n".contains(byte)) {
        true => Err(ErrorKind::InvalidFilename.into()),
        false => Ok(()),
    }
}

/// The one spelling of a path: a slash before each name, and so nothing for the root.
fn key(path: &[u8]) -> Vec<u8> {
    let with_slash = |name: Vec<u8>| [&b"/"[..], &name].concat();
    segments(path).into_iter().flat_map(with_slash).collect()
}

/// The keys of the directories that lead to a key, without the root.
fn parents(key: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', key).skip(1).map(|at| &key[..at])
}

/// The names along a path, with `.` and `..` resolved. Nothing is above the root.
fn segments(path: &[u8]) -> Vec<Vec<u8>> {
    let mut segments = Vec::new();
    for segment in path.split(|&byte| byte == b'/') {
        match segment {
            b"" | b"." => {}
            b".." => drop(segments.pop()),
            name => segments.push(name.to_vec()),
        }
    }
    segments
}

/// The absolute path that `path` names, seen from `directory`.
pub(crate) fn join(directory: &[u8], path: &[u8]) -> Vec<u8> {
    let base = if path.starts_with(b"/") {
        &[]
    } else {
        directory
    };
    let segments = segments(&[base, b"/", path].concat());
    [&b"/"[..], &segments.join(&b'/')].concat()
}
