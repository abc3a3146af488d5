//! Files and directories by path.

use std::collections::BTreeMap;

use super::disk::Folder;
use super::file::{Node, date_of};

/// What the test has put in, over a folder on disk if there is one.
#[derive(Default)]
pub(crate) struct Tree {
    nodes: BTreeMap<Vec<Vec<u8>>, Node>,
    pub(crate) folder: Option<Folder>,
}

impl Tree {
    /// Adds a node, and the directories that lead to it.
    pub(crate) fn insert(&mut self, path: &[u8], node: Node) {
        let path = segments(path);
        for depth in 1..path.len() {
            self.nodes.insert(path[..depth].to_vec(), Node::Directory);
        }
        self.nodes.insert(path, node);
    }

    /// Dates a file. False if the test has put in none at that path.
    pub(crate) fn set_modified(&mut self, path: &[u8], time: std::time::SystemTime) -> bool {
        let Some(Node::File(content)) = self.nodes.get_mut(&segments(path)) else {
            return false;
        };
        content.modified = date_of(time);
        true
    }

    pub(crate) fn find(&self, path: &[u8]) -> Option<Node> {
        let path = segments(path);
        let on_disk = || self.folder.as_ref()?.find(&path);
        let root = || path.is_empty().then_some(Node::Directory);
        self.nodes
            .get(&path)
            .cloned()
            .or_else(on_disk)
            .or_else(root)
    }

    /// The entries of a directory by name.
    pub(crate) fn list(&self, path: &[u8]) -> BTreeMap<Vec<u8>, Node> {
        let path = segments(path);
        let on_disk = self.folder.iter().flat_map(|folder| folder.list(&path));
        let in_memory = self
            .nodes
            .range(path.clone()..)
            .take_while(|(other, _)| other.starts_with(&path))
            .filter(|(other, _)| other.len() == path.len() + 1)
            .map(|(other, node)| (other[path.len()].clone(), node.clone()));
        on_disk.chain(in_memory).collect()
    }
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
