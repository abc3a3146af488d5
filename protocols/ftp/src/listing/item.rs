//! What a line of a listing says.

use anyget_core::Timestamp;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    File,
    Directory,
    Link,
    /// A `device`, `pipe` or `socket`.
    Special(&'static str),
    /// The listed directory itself, or its parent.
    Dot,
    /// The line of this number was not understood. Its text stands as the name.
    Unparsed(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Item {
    pub(crate) kind: Kind,
    pub(crate) name: Vec<u8>,
    /// In bytes, and exact.
    pub(crate) size: Option<u64>,
    pub(crate) modified: Option<Timestamp>,
    pub(crate) target: Option<Vec<u8>>,
    pub(crate) permissions: Option<String>,
    /// The version of a VMS file.
    pub(crate) version: Option<u32>,
    /// The room that a file takes, on a system that does not count bytes.
    pub(crate) blocks: Option<u64>,
}

impl Item {
    pub(super) fn new(kind: Kind, name: &[u8]) -> Self {
        Self {
            kind,
            name: name.to_vec(),
            ..Self::default()
        }
    }

    /// An item without the slash that some servers put after a directory's name, or the path from
    /// the root that others put before any name.
    pub(super) fn from_path(kind: Kind, path: &[u8]) -> Self {
        let (kind, path) = match (kind, path.strip_suffix(b"/")) {
            (Kind::File | Kind::Directory, Some(path)) => (Kind::Directory, path),
            (_, stripped) => (kind, stripped.unwrap_or(path)),
        };
        let start = match path {
            [b'/', ..] | [b'.', b'/', ..] => memchr::memrchr(b'/', path).map_or(0, |at| at + 1),
            _ => 0,
        };
        Self::new(kind, &path[start..])
    }

    /// Sets the size of a file. That of anything else says nothing of its content.
    pub(super) fn with_size(mut self, size: Option<u64>) -> Self {
        // A negative number is sometimes printed as unsigned.
        self.size = size.filter(|&size| self.kind == Kind::File && i64::try_from(size).is_ok());
        self
    }

    pub(super) fn with_modified(mut self, modified: Option<Timestamp>) -> Self {
        self.modified = modified;
        self
    }
}

/// An octal mode in the letters of `ls`, so that it reads the same from every dialect.
pub(super) fn permissions(mode: u32) -> String {
    let class = |shift: u32, special: u32, marks: [char; 2]| {
        let letter = |bit: u32, letter| {
            if mode >> shift & bit != 0 {
                letter
            } else {
                '-'
            }
        };
        let execute = match mode & special {
            0 => letter(1, 'x'),
            _ => marks[(mode >> shift & 1) as usize],
        };
        [letter(4, 'r'), letter(2, 'w'), execute]
    };
    let user = class(6, 0o4000, ['S', 's']);
    let group = class(3, 0o2000, ['S', 's']);
    let others = class(0, 0o1000, ['T', 't']);
    String::from_iter([user, group, others].as_flattened())
}

pub(super) fn octal(text: &[u8]) -> Option<u32> {
    let digits = str::from_utf8(text.strip_prefix(b"0o").unwrap_or(text)).ok()?;
    u32::from_str_radix(digits, 8).ok()
}
